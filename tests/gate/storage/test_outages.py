"""AWS misbehaving at one chosen call. The harness in tests/faults tries all the others."""

from dataclasses import replace

from greenroom.base.aws.model import Model
from greenroom.base.aws.table import Table
from greenroom.base.errors import Busy
from tests.faults.wire import response
from tests.harness.world import World


def test_a_reply_that_fails_its_checksum_is_asked_for_again(world):
    owner = world.workspace()
    damaged = [response({}, headers={"x-amz-crc32": "0"})]
    events = world.app.aws.client("dynamodb").meta.events
    events.register("before-send", lambda **_: damaged.pop() if damaged else None)

    assert world.app.workspaces.get(owner).id == "show"
    assert not damaged


def test_a_paid_answer_is_used_even_if_it_cannot_be_stored(world, agent, monkeypatch):
    world, write = World(replace(world.app.config, model="made-up")), Table.write

    def store_no_answer(table, change):
        if "answer" in change.values:
            raise Busy
        return write(table, change)

    monkeypatch.setattr(Model, "ask", lambda *_: {"title": "Paid for"})
    monkeypatch.setattr(Table, "write", store_no_answer)

    assert world.call(agent, "title_note", idempotency_key="k")["title"] == "Paid for"


def test_a_repeat_that_meets_a_commit_midway_waits_for_its_proposal(world, agent, monkeypatch):
    first = world.call(agent, "title_note", idempotency_key="k")
    get, hidden = Table.get, [first["proposal_id"]]

    def not_yet_readable(table, key):
        return hidden.clear() if key.sk in hidden else get(table, key)

    monkeypatch.setattr(Table, "get", not_yet_readable)

    again = world.call(agent, "title_note", idempotency_key="k")
    assert (again["proposal_id"], hidden) == (first["proposal_id"], [])


def test_overlapping_revocations_are_logged_once(world, owner, agent, monkeypatch):
    tokens = world.app.tokens
    as_both_saw_them = tokens.list(owner)
    monkeypatch.setattr(tokens, "list", lambda _: [t.model_copy() for t in as_both_saw_them])

    first = tokens.revoke(owner, agent.token_id)
    world.clock.advance(seconds=1)

    assert tokens.revoke(owner, agent.token_id) == first
    assert [row.tool for row in world.audit(owner)].count("token.revoke") == 1
