"""Writes that wait: what that costs, what they say, and how they get going again."""

from datetime import timedelta

import pytest

from greenroom.access import freeze
from greenroom.base.aws.items import Delete
from greenroom.connections import health
from greenroom.gate.model.jobs import StoredJob
from greenroom.gate.model.proposal import FROZEN
from greenroom.gate.reports.counts import waiting

LIMITED = 429, {"Retry-After": 3000}, b""
BEHIND = "It waits for earlier writes to the same connection."
CAUSE = "Connection shop: It answered HTTP 429: its rate limit has been reached."


@pytest.fixture
def shop(ops, orders):
    ops.cli("connection", "tool", "shop", "update", "--no-preview")
    return orders


def propose(ops, count):
    return [ops.call("shop_update", id=1, body={"n": n}) for n in range(count)]


def backlog(ops, shop, count):
    shop.script.append(LIMITED)
    for each in (proposed := propose(ops, count)):
        ops.approve(each)
    ops.world.run_jobs()
    return [each["proposal_id"] for each in proposed]


def sent(shop):
    return [each.json["n"] for each in shop.written]


def sends(ops):
    return [each for each in ops.world.alarms() if each.job.startswith("send.")]


def test_a_long_line_costs_no_more_to_wait_in_than_a_short_one(ops, shop):
    def cost():
        ops.world.calls.clear()
        ops.world.run_jobs(minutes=20)
        return len(ops.world.calls)

    backlog(ops, shop, 2)
    short = cost()
    for each in propose(ops, 6):
        ops.approve(each)
    ops.world.run_jobs()

    assert (cost(), len(sends(ops))) == (short, 1)
    ops.world.run_jobs(minutes=11)
    assert sent(shop) == [0, 0, 1, 0, 1, 2, 3, 4, 5]


def test_a_line_drains_without_reading_again_what_the_last_commit_wrote(ops, shop):
    def reads_to_drain(count):
        backlog(ops, shop, count)
        ops.world.clock.advance(seconds=3000)
        [first] = sends(ops)
        ops.world.calls.clear()
        ops.world.deliver(first)
        return sum(each in ("GetItem", "BatchGetItem") for each in ops.world.calls)

    short, long = reads_to_drain(2), reads_to_drain(5)

    assert sent(shop) == [0, 0, 1, 0, 0, 1, 2, 3, 4]
    # Each write's proposal, and whether its token has been revoked.
    assert long - short <= 3 * 2


@pytest.mark.parametrize("lanes", ["on", "off"])
@pytest.mark.parametrize("stop", ["freeze", "revocation", "deny rule"])
def test_a_stop_between_two_writes_of_a_line_holds_back_the_second(
    ops, shop, monkeypatch, stop, lanes
):
    ops.cli("workspace", "set", f"lanes={lanes}")
    first, _, _ = backlog(ops, shop, 3)
    other, owner = type(ops.world)(ops.world.app.config, ops.world.clock), ops.owner
    token_id = ops.world.call(owner, "get_proposal", proposal_id=first)["token_id"]
    denying = "rules: [{name: none, effect: deny}]"
    stops = {
        "freeze": lambda: freeze.freeze(other.gate, owner, freeze.FreezeRequest()),
        "revocation": lambda: other.app.tokens.revoke(owner, token_id),
        "deny rule": lambda: other.app.workspaces.set_policy(owner, denying),
    }
    # This runs just after an outcome is committed, and the next write starts from that commit.
    monkeypatch.setattr(health, "note_call", lambda *_: stops.pop(stop, lambda: None)())

    ops.world.run_jobs(minutes=60)

    assert (stop in stops, sent(shop)) == (False, [0, 0])


def test_each_says_why_it_waits_and_until_when(ops, shop, greenroom):
    until = ops.world.clock.now() + timedelta(seconds=3000)
    first, _, last = backlog(ops, shop, 3)

    delays = [each["delay"] for each in ops.call("list_inbox", status="unfinished")]

    assert [each["reason"] for each in delays] == [f"{BEHIND} {CAUSE}"] * 2 + [CAUSE]
    assert ops.call("get_proposal", proposal_id=last)["delay"] == delays[0]
    assert {ops.gate.look(ops.owner, id).delay.until for id in (first, last)} == {until}
    said = f"{BEHIND} {CAUSE} The next try is at {until:%Y-%m-%d %H:%M:%S} UTC."
    assert said in greenroom("inbox", "list", "ops", "--status", "unfinished")
    assert said in greenroom("inbox", "show", "ops", last)
    greenroom("freeze", "ops")
    assert ops.gate.look(ops.owner, last).delay.reason == FROZEN


def test_writes_approved_together_say_what_holds_up_the_first(ops, shop):
    shop.script.append(LIMITED)
    ids = [each["proposal_id"] for each in propose(ops, 3)]
    ops.cli("inbox", "approve", *ids)
    ops.world.run_jobs()

    first, last = (ops.gate.look(ops.owner, id).delay for id in (ids[0], ids[2]))

    assert last.reason == f"It waits for {ids[1]}, which was approved together with it. {CAUSE}"
    assert last.until == first.until


def test_a_line_that_is_held_up_needs_attention_at_once_and_until_it_moves(ops, shop):
    def shown():
        listed = [each["id"] for each in ops.call("list_inbox", status="attention")]
        [connection] = ops.cli("connection", "list")
        return listed, waiting(ops.gate.view(ops.owner)).attention, connection["health"]["status"]

    first, *_ = backlog(ops, shop, 3)

    assert shown() == ([first], 1, "writes wait")
    ops.world.run_jobs(hours=1)
    assert shown() == ([], 0, "ok")


def test_a_short_wait_needs_no_attention(ops, shop):
    shop.script.append((429, {"Retry-After": 5}, b""))
    ops.approve(*propose(ops, 1))
    ops.world.run_jobs()

    assert (len(shop.written), ops.call("list_inbox", status="attention")) == (1, [])


def test_cancelling_the_first_lets_the_rest_go_in_one_invocation(ops, shop):
    first, _, third, _ = backlog(ops, shop, 4)
    for id in third, first:
        ops.gate.cancel(ops.owner, id)

    [alarm] = sends(ops)
    ops.world.deliver(alarm)

    assert sent(shop) == [0, 1, 3]


def test_a_worker_that_has_had_its_time_queues_the_next_write(ops, shop, monkeypatch):
    def slowly(request):
        ops.world.clock.advance(seconds=2)
        return answer(request)

    first, *_ = backlog(ops, shop, 3)
    answer = shop.answer
    monkeypatch.setattr(shop, "answer", slowly)
    ops.gate.cancel(ops.owner, first)
    ops.world.calls.clear()

    ops.world.deliver(*sends(ops))

    assert (sent(shop), ops.world.calls.count("SendMessage")) == ([0, 1], 1)
    assert ops.world.app.timers.sweep() == 1


def test_a_line_whose_first_job_went_without_waking_the_next_is_found_by_the_sweep(ops, shop):
    backlog(ops, shop, 3)
    [alarm] = sends(ops)
    ops.gate.view(ops.owner).table.write(Delete(StoredJob.key(id=alarm.job).key))

    ops.world.clock.advance(minutes=5)
    assert ops.world.app.timers.sweep() == 1
    ops.world.run_jobs(minutes=5)

    assert sent(shop) == [0, 1, 2]
    assert not [each for each in ops.world.alarms() if each.job.startswith("watch.")]


@pytest.mark.parametrize("lanes", ["off", "on"])
def test_of_automatic_writes_that_were_turned_away_one_tries_for_all(ops, shop, monkeypatch, lanes):
    ops.cli("workspace", "set", f"lanes={lanes}")
    ops.set_policy("{name: all, effect: auto_approve}")
    ops.work_while_waiting(monkeypatch)
    shop.script.extend([(429, {"Retry-After": 60}, b"")] * 6)
    answers = propose(ops, 4)
    assert CAUSE in answers[-1]["next_step"]

    ops.world.run_jobs(seconds=130)
    assert (sent(shop), len(sends(ops))) == ([0, 1, 2, 3, 0, 0], 1)
    ops.world.run_jobs(seconds=60)

    assert sent(shop)[6:] == [0, 1, 2, 3]
    assert {ops.ending(each) for each in answers} == {"executed"}
