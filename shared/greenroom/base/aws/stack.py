"""A deployed stack's configuration, for commands run with the operator's credentials."""

import os
import re

from botocore.exceptions import BotoCoreError, ClientError

from greenroom.base.aws.clients import Aws, AwsError
from greenroom.base.clock import Clock
from greenroom.base.config import Config
from greenroom.base.errors import Refusal

# Missing credentials, a missing permission and the like: for the operator to read and mend.
AWS_FAILURES = (AwsError, BotoCoreError, ClientError)

# The output or parameter of template.yaml that each of the functions' variables repeats.
SOURCES = {
    "GREENROOM_TABLE": "Table",
    "GREENROOM_PARAMETER_PATH": "ParameterPath",
    "GREENROOM_QUEUE_URL": "QueueUrl",
    "GREENROOM_QUEUE_ARN": "QueueArn",
    "GREENROOM_SCHEDULE_GROUP": "ScheduleGroup",
    "GREENROOM_SCHEDULER_ROLE_ARN": "SchedulerRoleArn",
    "GREENROOM_EVENT_BUS": "EventBus",
    "GREENROOM_CONNECTIONS_FUNCTION": "ConnectionsFunctionName",
    "GREENROOM_URL": "Url",
    "GREENROOM_ORIGINS": "ExtraOrigins",
    "GREENROOM_MODEL": "BedrockModel",
    "GREENROOM_PACKS": "ExtraPacks",
    "GREENROOM_WORKERS": "WorkerConcurrency",
}


def account_config(name: str, table: str = "") -> Config:
    """As much as is known of a stack that does not exist yet, or no longer."""
    # Anything else could name a folder of another stack's parameters, or all of them.
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9-]{0,127}", name):
        raise Refusal("invalid_input", "A stack's name is a letter, then letters, digits and -.")
    named = {"GREENROOM_TABLE": table, "GREENROOM_PARAMETER_PATH": f"/greenroom/{name}"}
    return Config.from_env({**os.environ, **named})


def deployed_config(name: str) -> Config:
    client = Aws(account_config(name), Clock()).client("cloudformation", read_timeout=10)
    where = f"{name} in {client.meta.region_name}"
    try:
        [stack] = client.describe_stacks(StackName=name)["Stacks"]
    except ClientError as error:
        if error.response["Error"]["Code"] != "ValidationError":
            raise
        message = f"There is no stack {where}. Check the name, AWS_REGION and AWS_PROFILE."
        raise Refusal("not_found", message) from None
    values = {each["OutputKey"]: each["OutputValue"] for each in stack.get("Outputs", [])}
    if "ParameterPath" not in values:
        message = f"The stack {where} ({stack['StackStatus']}) has none of Greenroom's outputs."
        raise Refusal("not_found", message)
    for parameter in stack.get("Parameters", []):
        values[parameter["ParameterKey"]] = parameter.get("ParameterValue", "")
    variables = {variable: values.get(source, "") for variable, source in SOURCES.items()}
    return Config.from_env({**os.environ, **variables})
