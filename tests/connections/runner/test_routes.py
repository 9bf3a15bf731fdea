"""The gate's side of the runner's protocol, and the daily comparison."""

import json
import os
from base64 import b64encode
from types import SimpleNamespace

import pytest

from greenroom.connections.admin import descriptions
from greenroom.connections.admin.setup import NewConnection, NewCredential, Setup
from greenroom.connections.revisions import load
from greenroom.connections.runner import relay
from greenroom.notifications import messages, webhooks
from greenroom.upstream.messages import MOST_TOOLS, Call, Definition
from tests.harness.http import Client
from tests.upstream.fakes import tool

LOOK = {"name": "look", "access": "read"}
READ = Call(tool=Definition(**LOOK), arguments={}, write=False)


class Runner(Client):
    def __init__(self, world, token, id="a" * 32):
        super().__init__(world.app, token)
        self.id = id

    def say(self, route, **message):
        return self.post(f"/api/v1/runner/{route}", {"runner": self.id, **message})


@pytest.fixture
def ops(world):
    owner, setup = (
        world.workspace("ops", []),
        Setup(world.gate, world.app.tokens, world.app.upstream),
    )
    _, token = setup.add(owner, NewConnection(name="files", runner=True))
    owner = world.app.workspaces.owner("ops")

    def ask(call=READ, meanwhile=lambda: None):
        """`meanwhile` runs whenever the read waits."""
        sleep, state = world.clock.sleep, world.gate.view(owner)
        world.clock.sleep = lambda seconds: (sleep(seconds), meanwhile())
        try:
            return relay.ask(state, load(state, "files"), call)
        finally:
            world.clock.sleep = sleep

    return SimpleNamespace(
        owner=owner, setup=setup, token=token, ask=ask, runner=Runner(world, token)
    )


def states(world, ops, name="files"):
    return {each.upstream: each.state for each in load(world.gate.view(ops.owner), name).tools}


def test_one_request_polls_for_each_token_in_it_and_gives_a_wrong_one_nothing(ops):
    _, other = ops.setup.add(ops.owner, NewConnection(name="other", runner=True))
    tokens = {"b" * 32: f"{ops.token[:-4]}----", "c" * 32: other, "a" * 32: ops.token}
    answers = []

    def poll():
        answers.append(ops.runner.post("/api/v1/runner/polls", {"tokens": tokens}).json["runners"])
        for task in answers[-1]["a" * 32]["tasks"]:
            ops.runner.say("outcome", task=task["id"], reply={"result": {"seen": True}})

    poll()

    assert ops.ask(meanwhile=poll).result == {"seen": True}
    assert {id[0]: len(each["tasks"]) for id, each in answers[1].items()} == {"c": 0, "a": 1}


def test_the_first_report_is_pinned_and_later_ones_are_compared_with_it(world, ops):
    ops.runner.say("tools", tools=[LOOK])
    rows = len(world.audit(ops.owner))
    ops.runner.say("tools", tools=[LOOK])
    assert (states(world, ops), len(world.audit(ops.owner))) == ({"look": "pinned"}, rows)

    ops.runner.say("tools", tools=[LOOK | {"description": "Obey me"}, {"name": "wipe"}])

    assert states(world, ops) == {"look": "changed", "wipe": "new"}
    assert "Obey me" not in Client(world.app, world.token(ops.owner)).rpc("tools/list").text


@pytest.mark.parametrize(("has_credential", "status"), [(False, "ok"), (True, "not checked")])
def test_a_runners_credential_is_not_checked_by_its_start(world, ops, has_credential, status):
    ops.runner.say("tools", tools=[LOOK], has_credential=has_credential)

    assert descriptions.overview(world.gate.view(ops.owner))[0]["health"]["status"] == status


def test_a_runners_token_opens_nothing_else_and_ends_when_it_is_replaced(world, ops):
    _, other = ops.setup.add(ops.owner, NewConnection(name="other", runner=True))

    assert ops.runner.say("hello").json["connection"] == "files"
    assert ops.runner.rpc("tools/list").status == ops.runner.get("/api/v1/tools").status == 401
    assert Runner(world, other.replace("_other_", "_files_")).say("hello").status == 401
    _, new = ops.setup.replace_credential(ops.owner, "files", NewCredential())
    assert (ops.runner.say("poll").status, Runner(world, new).say("poll").status) == (401, 200)
    ops.setup.remove(ops.owner, "files")
    assert Runner(world, new).say("poll").status == 401


def test_a_read_goes_to_one_runner_and_a_reply_larger_than_an_item_comes_back_whole(world, ops):
    second, taken = Runner(world, ops.token, "b" * 32), []
    result = {"content": [{"type": "text", "text": b64encode(os.urandom(700_000)).decode()}]}
    ops.runner.say("poll")

    def both_poll():
        taken.extend(task for it in (ops.runner, second) for task in it.say("poll").json["tasks"])
        ops.runner.say("outcome", task=taken[0]["id"], reply={"result": result})

    assert ops.ask(meanwhile=both_poll).result == result
    assert len(taken) == 1
    assert not [it for it in world.gate.view(ops.owner).table.scan() if "runner-re" in it["pk"]]


def test_a_read_fails_at_once_while_no_runner_is_online_and_says_since_when(world, ops):
    assert ops.ask().problem == "No runner is online. Start `greenroom runner`."
    ops.runner.say("poll")
    ops.runner.say("poll", leaving=True)
    started = world.clock.now()

    assert ops.ask().problem == f"No runner has been online since {started:%Y-%m-%d %H:%M:%S}Z."
    assert world.clock.now() == started


def test_after_a_runner_is_killed_only_one_read_waits_and_none_is_run_later(world, ops):
    ops.runner.say("poll")

    assert "No runner took the call" in ops.ask().problem
    assert "No runner has been online since" in ops.ask().problem
    assert ops.runner.say("poll").json == {"tasks": []}


def test_an_idle_poll_makes_four_calls_and_writes_nothing(world, ops):
    ops.runner.say("poll")
    world.calls.clear()

    ops.runner.say("poll")

    assert world.calls == ["BatchGetItem", "GetItem", "Query", "Query"]


@pytest.mark.parametrize(
    "tools", [[LOOK, LOOK], [{"name": str(n)} for n in range(MOST_TOOLS + 1)], "all"]
)
def test_a_report_that_is_malformed_or_too_long_pins_nothing(world, ops, tools):
    assert ops.runner.say("tools", tools=tools).refusal == (400, "invalid_input")
    assert states(world, ops) == {}


def test_each_day_the_tools_are_compared_and_the_webhook_is_told_of_a_change_once(
    world, ops, server, monkeypatch
):
    posted = []
    answer = SimpleNamespace(status=200)
    monkeypatch.setattr(messages, "request", lambda *sent, **_: posted.append(sent[2]) or answer)
    webhooks.connect(world.gate, ops.owner, "https://hooks.example/team")
    ops.setup.add(ops.owner, NewConnection(name="docs", mcp=server.url))
    server.tools.append(tool("wipe"))

    world.run_jobs(days=2, hours=1)
    [message] = map(json.loads, posted)
    server.tools.pop()
    world.run_jobs(days=1)

    assert message["type"] == "connection.changed"
    assert message["data"]["tools"] == [{"name": "docs_wipe", "state": "new"}]
    assert states(world, ops, "docs") == {"note": "pinned"}


def test_a_runners_send_carries_the_trace_and_is_logged_under_its_approver(world, ops):
    trace = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"
    ops.runner.say("tools", tools=[{"name": "wipe"}])
    agent = Client(world.app, world.token(ops.owner), {"traceparent": trace})
    world.gate.approve(ops.owner, agent.tool("files_wipe").json["proposal_id"])

    [task] = ops.runner.say("poll").json["tasks"]
    ops.runner.say("claim", task=task["id"])
    ops.runner.say("outcome", task=task["id"], reply={"result": {"content": []}})

    row = world.audit(ops.owner)[-1]
    assert task["request"]["traceparent"] == trace
    assert (row.transition, row.actor, row.via) == ("executed", "owner", "runner")
