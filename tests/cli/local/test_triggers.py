"""The local event sources hand the worker what Lambda's would."""

from greenroom.app import App
from greenroom.cli.local.triggers import Triggers
from tests.harness.running import eventually


def put(app, name, **attributes):
    item = {"pk": name, "sk": "-", **attributes}
    typed = {key: {"S": value} for key, value in item.items()}
    app.aws.client("dynamodb").put_item(TableName=app.config.table, Item=typed)


def names(events):
    records = [record for event in events for record in event.get("Records", [])]
    return [record["dynamodb"]["Keys"]["pk"]["S"] for record in records]


def test_the_stream_passes_only_jobs_and_audit_entries_and_the_sweeper_runs(emulator_config):
    app, events = App(emulator_config), []
    with Triggers(app, lambda event, _: events.append(event)).running():
        put(app, "plain")
        put(app, "other", kind="other")
        put(app, "job", kind="job")
        key = {"pk": {"S": "job"}, "sk": {"S": "-"}}
        app.aws.client("dynamodb").delete_item(TableName=app.config.table, Key=key)
        put(app, "entry", kind="audit")
        eventually(lambda: "entry" in names(events))
    assert names(events) == ["job", "entry"]
    assert events.count({"sweep": True}) == 1


def test_a_failing_record_is_retried_three_times_and_then_blocks_nothing(emulator_config):
    app, events = App(emulator_config), []

    def worker(event, _):
        events.append(event)
        return {"batchItemFailures": [{"itemIdentifier": "1"}] if "bad" in names([event]) else []}

    with Triggers(app, worker).running():
        put(app, "bad", kind="job")
        eventually(lambda: names(events))
        put(app, "good", kind="job")
        eventually(lambda: "good" in names(events))
    assert names(events) == ["bad"] * 4 + ["good"]


def test_a_message_leaves_the_queue_only_if_the_worker_succeeds(emulator_config):
    app, bodies = App(emulator_config), []
    sqs, queue = app.aws.client("sqs"), {"QueueUrl": emulator_config.queue_url}

    def worker(event, _):
        for record in event.get("Records", []):
            bodies.append(record["body"])
            assert record["body"] == "good"

    for body in ("good", "bad"):
        sqs.send_message(**queue, MessageBody=body)
    with Triggers(app, worker).running():
        eventually(lambda: len(bodies) == 2)
    left = sqs.get_queue_attributes(**queue, AttributeNames=["All"])["Attributes"]
    assert left["ApproximateNumberOfMessagesNotVisible"] == "1"
