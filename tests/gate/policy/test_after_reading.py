"""Through the real handlers, since it is they that note a read as they count its request."""

import json

import pytest

from greenroom.access import meter, token_changes
from greenroom.access.token_records import Grant
from greenroom.access.tokens import Tokens
from greenroom.base.aws.table import Table
from greenroom.gate.reports.backtest import backtest
from tests.harness.http import Client

WARY = """rules:
  - {name: wary, after_reading: {tools: [read_*], within_minutes: %d}, effect: review}
  - {name: open, effect: auto_approve}
"""


class Reader:
    def __init__(self, world, policy=WARY % 30, **basics):
        self.world, self.owner = world, world.workspace("desk", ["notes"], policy, **basics)
        self.token, self.secret = world.app.tokens.issue(self.owner, rate_limit=10_000)
        self.client = Client(world.app, self.secret)

    def rest(self, tool, **arguments):
        return self.client.post(f"/api/v1/tools/{tool}", arguments).json

    def mcp(self, tool, **arguments):
        reply = self.client.rpc("tools/call", {"name": tool, "arguments": arguments})
        return json.loads(reply.json["result"]["content"][0]["text"])

    def like(self):
        return self.rest("like", idempotency_key=self.world.gate.new_id())

    def waits(self):
        return self.like()["proposal_status"] == "pending"


@pytest.mark.parametrize(("way", "lanes"), [("rest", False), ("mcp", True)])
def test_a_write_waits_for_so_long_after_a_read_which_costs_no_call(world, way, lanes):
    reader = Reader(world, lanes=lanes)
    assert not reader.waits()
    world.calls.clear()
    getattr(reader, way)("read_note")
    assert world.calls.count("UpdateItem") == 1
    # The write reaches another container.
    world.app.tokens = Tokens(world.gate)
    world.clock.advance(minutes=30)
    held = reader.like()
    assert held["held_because"].endswith("in the last 30 min, its token read read_note.")
    assert world.gate.look(reader.owner, held["proposal_id"]).recently_read == ["read_note"]
    assert world.call(world.agent(reader.owner), "like")["proposal_status"] == "executed"
    world.clock.advance(seconds=1)
    ran = reader.like()
    assert world.gate.look(reader.owner, ran["proposal_id"]).recently_read == []
    assert ran["proposal_status"] == "executed"


def test_reading_gets_no_call_past_a_denial_or_a_second_approval(world):
    reader = Reader(world)
    world.app.members.add(reader.owner, "ana@example.com", "reviewer", [])
    stricter = """\
  - {name: never, tools: [like], when: "arguments.times > `8`", effect: deny}
  - {name: two, tools: [like], when: "arguments.times > `4`", effect: review, approvals: 2}
  - {name: open"""
    world.app.workspaces.set_policy(reader.owner, (WARY % 30).replace("  - {name: open", stricter))
    reader.rest("read_note")

    assert "The policy rule never denies" in reader.rest("like", times=9)["error"]
    ids = [reader.rest("like", times=times)["proposal_id"] for times in (5, 1)]
    held = [world.gate.look(reader.owner, id) for id in ids]
    assert [(it.policy.rule, it.approvals_needed) for it in held] == [("wary", 2), ("wary", 1)]


def test_a_read_counts_however_it_came_in(world):
    reader = Reader(world)
    world.call(world.app.tokens.authenticate(f"Bearer {reader.secret}"), "read_note")
    assert reader.waits()


def test_a_write_in_the_same_batch_as_the_read_waits(world):
    calls = [{"name": "read_note"}, {"name": "like"}]
    batch = [
        {"jsonrpc": "2.0", "id": n, "method": "tools/call", "params": call}
        for n, call in enumerate(calls)
    ]
    answer = Reader(world).client.post("/mcp", batch).json[1]["result"]["content"][0]["text"]
    assert json.loads(answer)["proposal_status"] == "pending"


def test_changing_or_rotating_a_token_forgets_no_read(world):
    reader = Reader(world)
    reader.mcp("read_note")
    token_changes.update(world.app.tokens, reader.owner, reader.token.id, name="other")
    _, secret = token_changes.rotate(world.app.tokens, reader.owner, reader.token.id)
    reader.client = Client(world.app, secret)
    assert reader.waits()


def test_the_rule_still_routes_the_proposal_when_the_read_is_long_past(world):
    owner = (reader := Reader(world)).owner
    world.app.members.add(owner, "ana@example.com", "reviewer", [])
    world.app.workspaces.set_policy(owner, (WARY % 5).replace("review}", "review, approvals: 2}"))
    reader.mcp("read_note")
    held = reader.like()["proposal_id"]
    world.clock.advance(hours=1)
    assert world.gate.approve(owner, held).status == "pending"


def test_a_read_is_not_denied_for_coming_after_itself(world):
    rule = "{name: once, tools: [read_note], after_reading: {tools: [read_note]}, effect: deny}"
    reader = Reader(world, f"rules: [{rule}]")
    assert [reader.rest("read_note").get("code") for _ in range(2)] == [None, "denied"]


def test_the_tokens_item_stays_small_and_what_it_forgets_counts_as_any_tool(world):
    reader = Reader(world)
    table, key = Table(world.app.aws), Grant.key(id=reader.token.id).key
    counter = meter.Meter(table, key, 10_000, must_exist=True)

    def stored():
        return [name for name in table.get(key) if name.startswith("read ")]

    for tool in ["read_note", *(f"forge_get{n // 2}" for n in range(4 * meter.MOST_TOOLS))]:
        world.clock.advance(seconds=1)
        counter.spend(1, [tool])
    assert len(stored()) <= meter.MOST_TOOLS + 4
    assert "too many tools to tell which" in reader.like()["held_because"]
    world.clock.advance(days=1, seconds=1)
    counter.spend(1)
    assert stored() == []


def test_the_backtest_replays_the_half_hour_that_every_proposal_records(world):
    reader = Reader(world, "open")
    reader.like()
    reader.mcp("read_note")
    world.clock.advance(minutes=10)
    reader.like()

    def replay(minutes):
        draft = world.app.workspaces.read_policy(WARY % minutes)
        return backtest(world.gate.view(reader.owner), draft)

    assert [(replay(n).rules[0].held, replay(n).not_replayed) for n in (5, 30)] == [
        (0, []),
        (1, []),
    ]
    assert replay(60).not_replayed[0].startswith("For 1 call, the history may not hold all")
