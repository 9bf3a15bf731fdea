"""Create the template's table, queues, schedule group and event bus on an emulator."""

import json
from contextlib import suppress
from typing import Any

from greenroom.base.aws.clients import Aws
from greenroom.base.clock import Clock
from greenroom.base.config import Config
from greenroom.cli.local.loopback import TEST_KEY
from greenroom.cli.local.template import properties

REGION = "us-east-1"
ACCOUNT = "000000000000"


def stack_environment(endpoint: str, name: str, url: str, key: str = TEST_KEY) -> dict[str, str]:
    """The functions' environment for the stack called `name`, whose API answers at `url`."""
    return {
        "AWS_ACCESS_KEY_ID": key,
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_REGION": REGION,
        "AWS_ENDPOINT_URL": endpoint,
        "GREENROOM_TABLE": name,
        "GREENROOM_PARAMETER_PATH": f"/greenroom/{name}",
        "GREENROOM_QUEUE_URL": f"{endpoint}/{ACCOUNT}/{name}",
        "GREENROOM_QUEUE_ARN": _queue_arn(name),
        "GREENROOM_SCHEDULE_GROUP": name,
        "GREENROOM_SCHEDULER_ROLE_ARN": f"arn:aws:iam::{ACCOUNT}:role/{name}",
        "GREENROOM_EVENT_BUS": name,
        "GREENROOM_CONNECTIONS_FUNCTION": name,
        "GREENROOM_URL": url,
        "GREENROOM_ORIGINS": url.replace("127.0.0.1", "localhost"),
        "GREENROOM_MODEL": "",
        "GREENROOM_PACKS": "",
        "GREENROOM_WORKERS": "",
        "POWERTOOLS_SERVICE_NAME": name,
    }


def create_resources(config: Config, aws: Aws | None = None, *, stream: bool = True) -> None:
    """Create what `stack_environment` names. A table that is already there is kept."""
    aws, name = aws or Aws(config, Clock()), config.table
    _create_table(aws.client("dynamodb"), name, stream=stream)
    queue = properties("Queue")
    redrive = queue["RedrivePolicy"] | {"deadLetterTargetArn": _queue_arn(f"{name}-dead")}
    aws.client("sqs").create_queue(QueueName=f"{name}-dead")
    aws.client("sqs").create_queue(
        QueueName=name,
        Attributes={
            "VisibilityTimeout": str(queue["VisibilityTimeout"]),
            "RedrivePolicy": json.dumps(redrive),
        },
    )
    aws.client("scheduler").create_schedule_group(Name=name)
    aws.client("events").create_event_bus(Name=name)


def _create_table(dynamodb: Any, name: str, *, stream: bool) -> None:
    table = properties("Table")
    del table["PointInTimeRecoverySpecification"]
    expiry = table.pop("TimeToLiveSpecification")
    view = table.pop("StreamSpecification")
    if stream:
        table["StreamSpecification"] = view | {"StreamEnabled": True}
    with suppress(dynamodb.exceptions.ResourceInUseException):
        dynamodb.create_table(TableName=name, **table)
        dynamodb.update_time_to_live(TableName=name, TimeToLiveSpecification=expiry)


def _queue_arn(name: str) -> str:
    return f"arn:aws:sqs:{REGION}:{ACCOUNT}:{name}"
