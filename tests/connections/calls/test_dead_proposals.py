"""Proposals that can never run end by themselves, with nobody looking at them."""

from datetime import timedelta

import pytest

from greenroom.gate.jobs import clearing
from greenroom.gate.model.proposal import REVOKED
from greenroom.gate.reports.counts import waiting
from greenroom.gate.storage.people import find_person

GONE = "The workspace no longer has the tool shop_delete."


@pytest.fixture(autouse=True)
def reviewed(ops):
    ops.set_policy("{name: all, effect: review}")


def revoke(ops):
    ops.cli("token", "revoke", ops.token.split("_")[1])


def listed(ops, status):
    return ops.world.call(ops.owner, "list_inbox", status=status, limit=200)


def counted(ops):
    return waiting(ops.gate.view(ops.owner)).pending


@pytest.mark.parametrize(
    ("kill", "reason"),
    [
        (revoke, REVOKED),
        (lambda ops: ops.cli("connection", "remove", "shop", "--yes"), GONE),
        (lambda ops: ops.cli("connection", "tool", "shop", "delete", "--access", "hidden"), GONE),
    ],
    ids=["token", "connection", "tool"],
)
def test_what_loses_its_token_or_tool_ends_with_the_reason(ops, orders, kill, reason):
    orders.script.append((429, {"Retry-After": 3000}, b""))
    for id in 1, 2:
        ops.approve(ops.call("shop_delete", id=id))
    ops.world.run_jobs()
    ops.call("shop_delete", id=3)
    ops.call(
        "propose_changes", title="Tidy", steps=[{"tool": "shop_delete", "arguments": {"id": 4}}]
    )
    alive = ops.world.call(ops.world.agent(ops.owner), "set_round_name", name="Alive")

    kill(ops)
    ops.world.run_jobs()

    assert ([it["id"] for it in listed(ops, "pending")], counted(ops)) == (
        [alive["proposal_id"]],
        1,
    )
    change_set, single = listed(ops, "expired")
    assert single["reason"] == reason
    assert reason == change_set["reason"] or "shop_delete" in change_set["reason"]
    assert [each["error"]["error"] for each in listed(ops, "failed")] == [f"Not sent. {reason}"] * 2
    assert (listed(ops, "unfinished"), len(orders.written)) == ([], 1)


def test_a_change_set_that_can_still_run_is_left_alone(ops, orders, files):
    steps = [{"tool": "shop_delete", "arguments": {"id": 1}}]
    change_set = ops.call("propose_changes", title="Tidy", steps=steps)
    ops.call("files_echo")

    ops.cli("connection", "remove", "files", "--yes")
    ops.world.run_jobs()

    assert [each["id"] for each in listed(ops, "pending")] == [change_set["proposal_id"]]
    assert not [each for each in ops.world.alarms() if each.job == "clearing"]


def test_more_than_one_commit_or_one_run_can_hold_all_end(ops, monkeypatch):
    monkeypatch.setattr(clearing, "_STINT", timedelta(0))
    other = ops.world.agent(ops.owner)
    for number in range(30):
        ops.call("set_round_name", name=f"Round {number}")
    ops.world.call(other, "set_round_name", name="Alive")

    revoke(ops)
    ops.world.run_jobs()

    assert (len(listed(ops, "expired")), counted(ops)) == (30, 1)
    assert ops.cli("audit", "verify")


def test_removing_a_person_ends_the_proposals_of_the_tokens_that_go_with_them(ops):
    ops.cli("person", "add", "ana@example.com", "--role", "admin")
    agent = ops.world.agent(find_person(ops.gate.view(ops.owner), "ana@example.com")[0])
    ops.world.call(agent, "set_round_name", name="Hers")

    ops.cli("person", "remove", "ana@example.com")
    ops.world.run_jobs()

    assert ([each["reason"] for each in listed(ops, "expired")], counted(ops)) == ([REVOKED], 0)


def test_a_proposal_that_outlives_its_tokens_expiry_can_still_run(ops):
    agent = ops.world.agent(ops.owner, expires_in_days=1)
    ops.world.clock.advance(hours=23, minutes=59)
    pending = ops.world.call(agent, "set_round_name", name="Late")
    ops.world.clock.advance(minutes=2)

    revoke(ops)
    ops.world.run_jobs()

    assert ops.approve(pending).status == "executed"
