"""Data as each storage format wrote it. Mend the code, and never the samples."""

import json
from dataclasses import replace
from datetime import datetime

import pytest

from greenroom.base.aws.items import FORMAT, Key, Put, Update
from greenroom.base.aws.parameters import Parameters
from greenroom.base.aws.table import Table
from greenroom.cli.operations.imports import import_workspace
from greenroom.gate.audit.verification import verify
from tests.compatibility.samples import HERE, KEYED_CALL, PACKS, answers, stored
from tests.harness.world import World
from tests.packs.board.show import refused


@pytest.fixture
def world(emulator_config):
    return World(replace(emulator_config, packs=PACKS))


@pytest.fixture(params=range(1, FORMAT + 1))
def folder(request):
    return HERE / f"format-{request.param}"


@pytest.fixture
def known(folder, world):
    known = json.loads((folder / "known.json").read_text())
    world.clock.time = datetime.fromisoformat(known["now"])
    return known


@pytest.fixture
def old(folder, known, world):
    """Today's code on that table."""
    aws = world.app.aws
    for line in (folder / "items.jsonl").read_text().splitlines():
        aws.client("dynamodb").put_item(TableName=aws.config.table, Item=stored(line))
    for name, value in known["parameters"].items():
        Parameters(aws).put(name, value)
    return world


def as_far_as(then, now):
    """`now` without the fields, and the board's tools, that were added since `then`."""
    if isinstance(then, dict) and isinstance(now, dict):
        if "nextActions" in then:
            now = now | {"nextActions": [t for t in now["nextActions"] if t in then["nextActions"]]}
        return {name: as_far_as(then[name], now[name]) for name in then.keys() & now.keys()}
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return list(map(as_far_as, then, now))
    return now


def status(world, workspace, proposal_id):
    owner = world.app.workspaces.owner(workspace)
    return world.call(owner, "get_proposal", proposal_id=proposal_id)["status"]


def test_stored_items_read_as_they_did(old, known):
    for workspace, then in known["answers"].items():
        assert as_far_as(then, answers(old, workspace)) == then
        state = old.gate.view(old.app.workspaces.owner(workspace))
        assert verify(state, known["checkpoints"][workspace]).ok


def test_tokens_sessions_and_idempotency_keys_still_hold(old, known):
    agent = old.app.tokens.authenticate(f"Bearer {known['token']}")
    assert old.call(agent, "set_round_name", **KEYED_CALL)["replayed"]
    session = old.app.people.session(known["cookie"])
    assert old.app.people.enter(session, "show").name == "moderator:Sam"


def test_pending_proposals_can_still_be_approved(old, known, folder):
    owner, proposals = old.app.workspaces.owner, known["proposals"]
    if folder.name == "format-1":
        # Both previews now list more, which the reviewer has yet to be shown.
        with refused("conflict", "Stunt 1 in 60s"):
            old.gate.approve(owner("show"), proposals["cancellation"])
        with refused("conflict", "made_up_hiker@example.com"):
            old.gate.approve(owner("brand"), proposals["draft"])
    assert old.gate.approve(owner("show"), proposals["cancellation"]).status == "executed"
    assert old.gate.approve(owner("brand"), proposals["draft"]).status == "approved"


def test_a_workspace_keeps_its_chain_when_it_opts_in_to_lanes(old, known):
    owner = old.app.workspaces.owner("show")
    listed = old.call(owner, "list_inbox", status="all")
    old.app.workspaces.change(owner, {"packs": ["board", "orders"], "lanes": True})
    owner = old.app.workspaces.owner("show")

    paid = old.call(old.agent(owner), "pay", order="a")

    newest, *older = old.call(owner, "list_inbox", status="all")
    assert (newest["id"], older) == (paid["proposal_id"], listed)
    assert newest["decisions"][0]["lane"] > 0
    assert verify(old.gate.view(owner), known["checkpoints"]["show"]).ok


def test_stored_jobs_still_run(old, known):
    old.run_jobs(minutes=2)
    ballot = answers(old, "show")["get_board"]["ballot"]
    assert (ballot["status"], [each["votes"] for each in ballot["entries"]]) == ("closed", [0, 1])
    assert status(old, "brand", known["proposals"]["email"]) == "executed"


def test_exports_still_import(folder, known, world):
    for workspace in known["answers"]:
        import_workspace(world.gate, folder / f"{workspace}.export.jsonl")
        then, now = known["answers"][workspace], answers(world, workspace)
        # Importing expires pending proposals, which the metrics count.
        del then["get_agent_first_metrics"]
        assert as_far_as(then, now) == then
        state = world.gate.view(world.app.workspaces.owner(workspace))
        assert verify(state, known["checkpoints"][workspace]).ok


def test_a_workspace_in_a_newer_format_is_not_written_to(old):
    owner, aws = old.app.workspaces.owner("show"), old.app.aws
    head = {"pk": {"S": f"{owner.workspace.scope}#head"}, "sk": {"S": "-"}}
    table = {"TableName": aws.config.table}
    item = aws.client("dynamodb").get_item(**table, Key=head)["Item"]
    aws.client("dynamodb").put_item(**table, Item=item | {"v": {"N": str(FORMAT + 1)}})
    old.calls.clear()

    with refused("busy", "Upgrade"):
        old.call(owner, "cancel_round")
    assert old.calls == ["GetItem"]


def test_a_counter_in_a_newer_format_keeps_its_format(world):
    table, key = Table(world.app.aws), Key("counter")
    table.write(Put(key, {"v": FORMAT + 1}))
    with refused("busy", "Upgrade"):
        table.write(Update(key, "ADD #calls :one", values={"one": 1}))
