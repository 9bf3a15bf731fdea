"""The worker function: the table's stream, the queue and the sweeper's schedule all end here."""

from collections.abc import Callable
from typing import Any

from pydantic_core import from_json

from greenroom.app import App
from greenroom.base import telemetry
from greenroom.base.aws.bus import Bus
from greenroom.base.aws.items import decode
from greenroom.gate.jobs.timers import Alarm
from greenroom.gate.storage.principal import Address, Principal
from greenroom.notifications.stream import notify

Event = dict[str, Any]

# If a message is delivered this often, its job must be hanging or killing the worker. That is
# counted as a failed try here, because the worker that died could not count it.
CRASHED = 4


def handler(app: App) -> Callable[[Event, object], Event]:
    bus = Bus(app.aws)

    def handle(event: Event, context: object) -> Event:
        # CloudWatch bills a metric for each hour in which it is written, and the sweep never stops.
        with telemetry.Invocation("worker", context, counted=not event.get("sweep")):
            if event.get("sweep"):
                queued = app.timers.sweep()
                telemetry.note(swept=queued)
                return {"queued": queued}
            telemetry.note(records=len(event["Records"]))
            bus.start_batch()
            failures = []
            # Timers first: they must not wait for the event bus.
            for record in sorted(event["Records"], key=_is_audit):
                try:
                    _process(app, bus, record)
                except Exception as error:
                    telemetry.fault(error)
                    name = record.get("messageId") or record["dynamodb"]["SequenceNumber"]
                    failures.append({"itemIdentifier": name})
            return {"batchItemFailures": failures}

    return handle


def _process(app: App, bus: Bus, record: Event) -> None:
    if "dynamodb" not in record:
        if "slack" in (message := from_json(record["body"])):
            _do_slack_work(app, message)
            return
        deliveries = int(record.get("attributes", {}).get("ApproximateReceiveCount", 1))
        app.timers.ring(Alarm.model_validate_json(record["body"]), crashed=deliveries >= CRASHED)
        return
    # Even a job that is due goes through the queue, so that slow work never holds up the stream.
    item = decode(record["dynamodb"].get("NewImage", {}))
    if item.get("kind") == "job":
        app.timers.set(Alarm.of(item))
    elif _is_audit(record):
        notify(app.gate, bus, item)


def _do_slack_work(app: App, message: Event) -> None:
    # Imported here, so that only a stack that uses Slack loads slack-sdk.
    from greenroom.api.slack import clicks
    from greenroom.notifications.slack import turns

    if message["slack"] == "click":
        clicks.handle(app, clicks.Click.model_validate(message))
    else:
        # The queue can hold a refresh from before those were stored as jobs.
        caller = Principal.timer(Address(id="", scope=message["scope"], packs=[]))
        refresh = turns.Refresh(proposal_id=message["proposal_id"], new=message["new"])
        turns.book(app.gate, caller, [refresh], message["failures"])


def _is_audit(record: Event) -> bool:
    return bool(record.get("dynamodb", {}).get("NewImage", {}).get("kind") == {"S": "audit"})
