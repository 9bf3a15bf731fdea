import json
import socket

import pytest

from greenroom import Plan
from greenroom.api import worker
from tests.gate import notes
from tests.packs.board.show import refused


@pytest.fixture
def down():
    """The address of a port that is ours, and on which nothing listens."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{closed.getsockname()[1]}"


@pytest.fixture
def posting(world, desk, monkeypatch):
    """Approves a call whose job is this function, and returns a reader of its proposal."""

    def start(run, failed=None):
        runner = notes.pack.runners["notes.post"]._replace(run=run, failed=failed)
        monkeypatch.setitem(notes.pack.runners, "notes.post", runner)
        id = world.call(desk[1], "post_note")["proposal_id"]
        return lambda: world.gate.look(desk[0], id)

    return start


def broken(*_):
    raise KeyError("a made-up secret")


def test_an_error_after_the_claim_fails_at_once_and_a_person_sees_it_through(
    first_shop, payments, capsys, down
):
    shop = first_shop
    shop.point_at(down)
    id = shop.approved()

    assert shop.ending(id) == "delivery_unknown"
    assert "Connection refused" in shop.proposal(id).error.error
    logged = next(json.loads(x) for x in capsys.readouterr().out.splitlines() if "Failed" in x)
    assert (logged["workspace"], logged["proposal_id"], logged["job_kind"]) == (
        "shop",
        id,
        "refunds.pay",
    )
    assert shop.listed("attention") == [id]
    with refused("conflict", "You can resolve it"):
        shop.gate.retry(shop.owner, id)

    shop.gate.resolve(shop.owner, id, happened=False, note="Not in the statement.")
    assert shop.ending(id) == "not_delivered"
    shop.point_at(payments.url)
    shop.gate.retry(shop.owner, id)

    assert (shop.ending(id), payments.paid) == ("executed", [("A-1", 600)])
    assert shop.listed("attention") == shop.listed("failed") == []
    with refused("conflict", "already has a refund"):
        shop.refund(5)


def test_a_retry_does_not_refund_an_order_that_was_refunded_since(first_shop, payments):
    cancelled = first_shop.approved()
    first_shop.gate.cancel(first_shop.owner, cancelled)
    assert first_shop.ending(first_shop.approved(700)) == "executed"

    with refused("conflict", "already has a refund"):
        first_shop.gate.retry(first_shop.owner, cancelled)


def test_a_retry_runs_the_edit_and_not_the_agents_version(shop, payments):
    payments.script.append(402)
    id = shop.gate.approve(shop.owner, shop.refund()["proposal_id"], {"cents": 5}).id
    assert shop.ending(id) == "upstream_error"
    assert "data only: «" in shop.proposal(id).error.error

    shop.gate.retry(shop.owner, id)

    assert (shop.ending(id), payments.paid) == ("executed", [("A-1", 5)])
    assert [headers["Idempotency-Key"] for headers in payments.headers] == [id, f"{id}-2"]


def test_a_retry_does_not_repeat_records_that_nothing_undid(world, desk, posting, monkeypatch):
    def like_and_post(state, call):
        return Plan(save=notes.like(state, notes.Liking()).save, finish=notes.Post(name="first"))

    like_and_post.__name__ = "post_note"
    monkeypatch.setitem(vars(notes.pack.tools["post_note"]), "run", like_and_post)
    proposal = posting(lambda work, _: None)
    world.gate.cancel(desk[0], proposal().id)

    world.gate.retry(desk[0], proposal().id)
    world.run_jobs()

    assert (proposal().status, world.call(desk[0], "read_note")["likes"]) == ("executed", 1)


@pytest.mark.parametrize("answer", [None, 500, 302])
def test_a_send_in_doubt_waits_for_a_person(shop, payments, answer):
    payments.script.append(answer)
    id = shop.approved()
    assert shop.ending(id, hours=1) == "delivery_unknown"

    assert shop.gate.resolve(shop.owner, id, happened=True).status == "executed"

    assert (len(payments.headers), shop.listed("attention")) == (1, [])
    with refused("conflict"):
        shop.gate.resolve(shop.owner, id, happened=False)


def test_a_late_answer_about_one_attempt_does_not_resolve_the_next(shop, payments):
    payments.script += [500, 500]
    id = shop.approved()
    shop.ending(id)
    shop.gate.resolve(shop.owner, id, happened=False, attempt=1)
    shop.gate.retry(shop.owner, id)
    assert shop.ending(id) == "delivery_unknown"
    [listed] = shop.world.call(shop.owner, "list_inbox", status="attention")
    assert listed["attempt"] == 2

    with refused("conflict", "the one in doubt is attempt 2"):
        shop.gate.resolve(shop.owner, id, happened=False, attempt=1)
    with refused("conflict", "names no attempt, and the one in doubt is attempt 2, which owner"):
        shop.gate.resolve(shop.owner, id, happened=False)

    assert shop.gate.resolve(shop.owner, id, happened=True, attempt=2).status == "executed"


def test_a_429_is_tried_again_when_it_asks(shop, payments):
    payments.script.append(429)
    id = shop.approved()

    assert (shop.ending(id, seconds=44), shop.listed("unfinished")) == ("approved", [id])
    assert shop.ending(id, seconds=1) == "executed"


def test_a_refused_connection_is_not_delivered(world, posting, down):
    proposal = posting(lambda work, _: work.send("POST", down))

    world.run_jobs()
    assert "Connection refused" in proposal().delay.reason
    world.run_jobs(minutes=3)

    assert (proposal().error.code, proposal().ways_forward) == (
        "not_delivered",
        ["retry", "dismiss"],
    )


def test_a_claimed_job_cannot_be_cancelled(shop, payments):
    id, answers = shop.approved(), []

    def cancel():
        with refused("conflict", "too late"):
            shop.gate.cancel(shop.owner, id)
        answers.append("refused")

    payments.while_paying = cancel

    assert (shop.ending(id), answers) == ("executed", ["refused"])


def test_an_agent_can_withdraw_what_is_approved_and_not_yet_sent(shop, payments):
    id = shop.approved()

    assert shop.world.call(shop.agent, "withdraw_proposal", proposal_id=id)["status"] == "failed"

    assert (shop.ending(id), payments.paid, shop.listed("attention")) == ("cancelled", [], [])


def test_a_job_that_keeps_breaking_before_its_claim_stops(world, posting):
    proposal = posting(broken, failed=broken)

    world.run_jobs(minutes=13)

    assert proposal().error.error.endswith(
        "(KeyError). It was tried 5 times. Its pack could not take back its own records (KeyError)."
    )
    assert world.alarms() == []


def test_a_job_that_keeps_killing_the_worker_stops(world, posting):
    proposal = posting(pytest.fail)
    for _ in range(5):
        [alarm] = world.alarms()
        world.clock.advance(minutes=10)
        record = {"body": alarm.model_dump_json(), "attributes": {"ApproximateReceiveCount": "4"}}
        worker.handler(world.app)({"Records": [record]}, None)

    assert proposal().error.code == "not_delivered"


@pytest.mark.parametrize("result", [{"path": "a", "text": "가" * 500_000}, {"rows": [1] * 400_000}])
def test_a_result_too_large_to_keep_is_cut(world, posting, result):
    proposal = posting(lambda work, _: work.finish(lambda _: Plan(result=result)))

    world.run_jobs()

    assert proposal().status == "executed"
    assert proposal().result.keys() == {*result, "result_truncated"}


def test_what_happened_is_executed_even_if_recording_it_breaks(world, posting):
    proposal = posting(lambda work, _: (work.claim(), work.finish(broken)))

    world.run_jobs()

    assert proposal().status == "executed"
    assert "not recorded (KeyError)" in proposal().decisions[-1].reason


def test_an_agent_waits_for_the_end_and_not_only_the_verdict(shop, monkeypatch):
    id, started, sleep = shop.approved(), shop.clock.now(), shop.clock.sleep

    def wait():
        shop.world.calls.clear()
        return shop.world.call(shop.agent, "get_proposal", proposal_id=id, wait_seconds=8)["status"]

    assert (wait(), (shop.clock.now() - started).seconds) == ("approved", 8)

    def work_meanwhile(seconds):
        monkeypatch.setattr(shop.clock, "sleep", sleep)
        shop.world.run_jobs(seconds=seconds)

    monkeypatch.setattr(shop.clock, "sleep", work_meanwhile)
    assert (wait(), (shop.clock.now() - started).seconds) == ("executed", 8)
