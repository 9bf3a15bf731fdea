"""`purge` and `adopt`, on resources named as CloudFormation names them."""

import io
import json
from dataclasses import replace
from uuid import uuid4

import pytest

from greenroom.access.token_changes import rotate
from greenroom.base.aws.account import Account, TableSettings
from greenroom.base.aws.parameters import Parameters
from greenroom.cli.local.template import properties
from greenroom.cli.main import main
from greenroom.gate.reports.search import Search, search
from tests.access.oauth.application import Application
from tests.api.console.visitors import SESSION, Browser, member
from tests.gate.limits.test_permits import Office
from tests.harness.http import Client
from tests.harness.world import World
from tests.packs.outreach.brand import Brand


@pytest.fixture
def aws(world, emulator_endpoint, greenroom, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", emulator_endpoint)
    return world.app.aws


@pytest.fixture
def stack():
    return f"s{uuid4().hex[:8]}"


def restored_table(aws, name):
    kept = ("BillingMode", "AttributeDefinitions", "KeySchema", "GlobalSecondaryIndexes")
    aws.client("dynamodb").create_table(TableName=name, **{k: properties("Table")[k] for k in kept})
    return name


def leave_behind(aws, stack):
    aws.client("scheduler").create_schedule_group(Name=f"{stack}-ScheduleGroup-1A2B3C4D5E6F")
    for number in range(12):
        name = f"/greenroom/{stack}/tokens/{number}"
        aws.client("ssm").put_parameter(Name=name, Value="hash", Type="String")
    return restored_table(aws, f"{stack}-Table-1A2B3C4D5E6F")


def deploy(aws, stack, table):
    topic = {"Topic": {"Type": "AWS::SNS::Topic"}}
    body = json.dumps({"Resources": topic, "Outputs": {"Table": {"Value": table}}})
    cloudformation = aws.client("cloudformation")
    cloudformation.create_stack(StackName=stack, TemplateBody=body)
    waiter = cloudformation.get_waiter("stack_create_complete")
    waiter.wait(StackName=stack, WaiterConfig={"Delay": 0.05, "MaxAttempts": 200})


def sizes(listed):
    return [len(listed[kind]) for kind in ("parameters", "schedule_groups", "tables")]


def test_purge_removes_one_stacks_leftovers_and_not_its_namesakes(aws, stack, greenroom):
    leave_behind(aws, stack)
    leave_behind(aws, f"{stack}-two")

    assert sizes(greenroom.json("purge", "--stack", stack, "--dry-run")) == [12, 1, 1]
    assert sizes(greenroom.json("purge", "--stack", stack, "--yes")) == [12, 1, 1]
    assert greenroom("purge", "--stack", stack) == "Nothing is left.\n"
    assert sizes(greenroom.json("purge", "--stack", f"{stack}-two", "--dry-run")) == [12, 1, 1]


@pytest.mark.parametrize(("answer", "left"), [("", 1), ("n\n", 1), (" Yes\r\n", 0)])
def test_purge_asks_first(aws, stack, monkeypatch, capsys, answer, left):
    table = leave_behind(aws, stack)
    monkeypatch.setattr("sys.stdin", io.StringIO(answer))
    assert main(["purge", "--stack", stack]) == left
    assert f"table {table}" in capsys.readouterr().err
    assert len(Account(aws).tables_of(stack)) == left


def test_purge_spares_a_live_stack_and_a_table_that_another_has_adopted(aws, stack, greenroom):
    table, heir = leave_behind(aws, stack), f"{stack}-heir"
    deploy(aws, heir, table)

    assert "sam delete" in greenroom.fails("purge", "--stack", heir, "--yes")
    assert "is using" in greenroom.fails("purge", "--stack", stack, "--table", table, "--yes")
    assert "is using" in greenroom.fails("adopt", table, "--stack", stack)
    assert sizes(greenroom.json("purge", "--stack", stack, "--yes")) == [12, 1, 0]
    assert "stack's name" in greenroom.fails("purge", "--stack", "/", "--yes")


def test_a_strangers_table_is_neither_purged_nor_adopted(aws, stack, greenroom):
    aws.client("dynamodb").create_table(
        TableName=stack,
        BillingMode="PAY_PER_REQUEST",
        AttributeDefinitions=[{"AttributeName": "id", "AttributeType": "S"}],
        KeySchema=[{"AttributeName": "id", "KeyType": "HASH"}],
    )
    assert "not a Greenroom" in greenroom.fails("purge", "--stack", stack, "--table", stack, "-y")
    assert "not a Greenroom" in greenroom.fails("adopt", stack, "--stack", stack)
    assert "no table missing" in greenroom.fails("adopt", "missing", "--stack", stack)


def test_a_dry_run_on_the_local_stack_removes_nothing(show, world, greenroom):
    world.token(show.owner)
    assert sizes(greenroom.json("purge", "--dry-run")) == [1, 1, 1]
    assert len(Parameters(world.app.aws).names()) == 1


def test_adopting_a_restored_table_turns_its_settings_on_and_sends_nothing_twice(
    aws, stack, greenroom
):
    table = TableSettings(aws, restored_table(aws, stack))
    brand = Brand(World(replace(aws.config, table=table.name)))
    brand.connect()
    approved = brand.approved(brand.enrolled())

    printed = greenroom("adopt", table.name, "--stack", stack)

    assert f"ExistingTable={table.name} ExistingTableStreamArn={table.stream()}" in printed
    assert (table.expires_items(), table.is_recoverable()) == (True, True)
    assert brand.proposal(approved)["error"]["code"] == "delivery_unknown"


@pytest.fixture
def restored(aws, stack):
    return World(replace(aws.config, table=restored_table(aws, stack)))


def test_adopting_a_restored_table_ends_its_sessions_links_grants_and_runner_tokens(
    restored, stack, greenroom, capsys
):
    owner, application = restored.workspace("ops"), Application(restored)
    ana = member(restored, owner, "ana@example.com", "admin")
    link, grant = restored.app.people.owner_link(), application.connect(ana)
    added = ana.post("/api/console/workspaces/ops/connections", {"name": "files", "runner": True})
    runner = Client(restored.app, added.json["token"])
    token, first = restored.app.tokens.issue(owner)
    _, latest = rotate(restored.app.tokens, owner, token.id)
    capsys.readouterr()

    done = greenroom.json("adopt", stack, "--stack", stack)

    assert (done["ended_sessions"], done["ended_grants"]) == (2, 1)
    assert done["ended_runner_tokens"] == ["ops files"]
    assert (ana.get(SESSION).status, Browser(restored).open(link).status) == (401, 401)
    assert (application.works(grant), application.refresh(grant).status) == (False, 400)
    assert runner.post("/api/v1/runner/hello", {"runner": "0" * 32}).status == 401
    deployed = World(restored.app.config).app
    listings = [Client(deployed, text).get("/api/v1/tools") for text in (first, latest)]
    assert [each.status for each in listings] == [401, 200]


@pytest.mark.parametrize("lanes", [False, True])
def test_adopting_a_restored_table_ends_its_permits(restored, stack, greenroom, lanes):
    office = Office(restored, lanes=lanes)
    office.permit()
    assert office.runs()

    greenroom("adopt", stack, "--stack", stack)

    assert (office.runs(), office.live()) == (False, [])
    assert "Ended the permits of scribe." in [row.reason for row in restored.audit(office.owner)]


def test_adopting_a_restored_table_flags_what_may_have_been_done_since(restored, stack, greenroom):
    brand = Brand(restored)
    brand.connect()
    pending, rejected = (brand.propose(brand.enrolled(name)) for name in ("hiker", "diver"))
    approved = brand.approved(brand.enrolled("rower"))
    brand.reject(rejected)

    done = greenroom.json("adopt", stack, "--stack", stack)

    assert sorted(done["possibly_done"]) == sorted(f"brand {id}" for id in (pending, approved))
    card = restored.gate.look(brand.owner, pending)
    assert (card.status, "possibly done already" in card.possibly_done) == ("pending", True)
    assert brand.proposal(approved)["possibly_done"] == card.possibly_done
    assert "possibly_done" not in brand.proposal(rejected)
    [row] = search(restored.gate.view(brand.owner), Search()).proposals
    assert row.warning == row.possibly_done == card.possibly_done


def test_adopting_prints_the_stream_before_dynamodb_describes_it(
    aws, stack, greenroom, monkeypatch
):
    table = restored_table(aws, stack)
    monkeypatch.setattr(TableSettings, "stream", lambda _: None)
    assert f"{table}/stream/" in greenroom.json("adopt", table, "--stack", stack)["stream_arn"]


def test_adopting_a_retained_table_keeps_its_queued_mail(aws, brand, stack, greenroom):
    approved = brand.approved(brand.enrolled())
    assert greenroom.json("adopt", aws.config.table, "--stack", stack)["failed_jobs"] == 0
    assert brand.proposal(approved)["status"] == "approved"
