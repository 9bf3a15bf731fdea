import json
from datetime import timedelta

import pytest

from greenroom import Later, Refusal
from greenroom.api import worker
from greenroom.base.clock import millis
from greenroom.gate.jobs.timers import Alarm
from tests.gate import notes


class Died(BaseException):
    """The process is gone: nothing catches this."""


@pytest.fixture
def posting(world, agent, monkeypatch):
    monkeypatch.setattr(notes, "posted", [])
    monkeypatch.setattr(notes, "on_post", [lambda: None])
    result = world.call(agent, "post_note")
    assert result["proposal_status"] == "auto_approved"
    return lambda: world.call(agent, "get_proposal", proposal_id=result["proposal_id"])


def raising(error):
    def on_post():
        notes.on_post[0] = lambda: None
        raise error

    notes.on_post[0] = on_post


def test_a_job_runs_once_however_often_it_is_delivered(world, posting):
    (alarm,) = world.alarms()
    notes.on_post[0] = lambda: world.deliver(alarm)

    world.deliver(alarm)
    world.deliver(alarm)

    assert (notes.posted, posting()["status"], world.alarms()) == (["first"], "executed", [])


def test_a_worker_that_dies_after_its_claim_leaves_the_outcome_unknown(world, posting):
    raising(Died())
    with pytest.raises(Died):
        world.run_jobs()

    world.run_jobs(minutes=2)

    assert (posting()["status"], posting()["error"]["code"]) == ("failed", "delivery_unknown")
    assert notes.posted == []


def test_a_refusal_in_a_job_fails_its_proposal(world, posting):
    raising(Refusal("conflict", "The post office is shut."))

    world.run_jobs()

    assert posting()["error"] == {"code": "conflict", "error": "The post office is shut."}


def test_a_job_can_give_up_its_claim_until_later(world, posting):
    raising(Later(world.clock.now() + timedelta(hours=1)))

    world.run_jobs(minutes=59)
    assert notes.posted == []
    world.run_jobs(minutes=1)
    assert notes.posted == ["first"]


@pytest.fixture
def timers(world):
    """What the app has asked SQS and Scheduler for: each delay, and each schedule's time."""
    asked = []

    def note(params, **_):
        asked.append(params.get("DelaySeconds", params.get("ScheduleExpression")))

    for call in ("sqs.SendMessage", "scheduler.CreateSchedule"):
        world.app.aws.session.register(f"provide-client-params.{call}", note)
    return asked


@pytest.mark.parametrize(
    ("seconds", "expected"),
    [
        (-5, [0]),
        (10.7, [10, "at(2031-03-04T12:01:10)"]),
        # Its schedule could not fire earlier, and another at the same time would be a repeat.
        (179, [179, "at(2031-03-04T12:03:59)"]),
        (900, ["at(2031-03-04T12:13:00)"]),
    ],
)
def test_a_near_deadline_gets_a_delay_and_a_far_one_a_schedule(world, timers, seconds, expected):
    alarm = Alarm(scope="s", job="j", due_at=millis(world.clock.now()) + int(seconds * 1000))

    world.app.timers.set(alarm)
    world.app.timers.set(alarm)

    assert timers == expected * 2


def test_an_early_alarm_hands_over_and_runs_nothing(world, agent, timers):
    world.call(agent, "write_note", text="x")
    (alarm,) = world.alarms()
    world.clock.advance(hours=24, seconds=-100)

    world.deliver(alarm)
    world.deliver(alarm.model_copy(update={"due_at": 0}))

    assert timers == [100, "at(2031-03-05T12:01:00)"]
    assert world.alarms() == [alarm]


def test_the_sweeper_queues_what_is_due(world, agent, posting):
    world.call(agent, "write_note", text="not due until tomorrow")

    assert worker.handler(world.app)({"sweep": True}, None) == {"queued": 1}

    queue = world.app.aws.client("sqs").receive_message(QueueUrl=world.app.config.queue_url)
    world.deliver(Alarm(**json.loads(queue["Messages"][0]["Body"])))
    assert notes.posted == ["first"]


def test_a_bad_message_is_reported_for_retry(world):
    event = {"Records": [{"messageId": "m", "body": "{"}]}

    reply = worker.handler(world.app)(event, None)

    assert reply == {"batchItemFailures": [{"itemIdentifier": "m"}]}
