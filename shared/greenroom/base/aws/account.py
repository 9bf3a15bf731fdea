"""Stacks, tables and schedules as an operator sees them in an AWS account."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from greenroom.base.aws.clients import Aws, AwsError
from greenroom.base.errors import Refusal

_KEYS = [{"AttributeName": "pk", "KeyType": "HASH"}, {"AttributeName": "sk", "KeyType": "RANGE"}]


@dataclass(frozen=True)
class Account:
    aws: Aws

    def stacks(self) -> dict[str, dict[str, str]]:
        """The outputs of each stack that exists."""
        return {
            stack["StackName"]: {o["OutputKey"]: o["OutputValue"] for o in stack.get("Outputs", [])}
            for stack in self.aws.listed("cloudformation", "describe_stacks", "Stacks")
            if stack["StackStatus"] != "DELETE_COMPLETE"
        }

    def tables_of(self, stack: str) -> list[str]:
        pages = self.aws.client("dynamodb").get_paginator("list_tables").paginate()
        return [name for name in pages.search("TableNames") if _named_by(stack, "Table", name)]

    def schedule_groups_of(self, stack: str) -> list[str]:
        groups = self.aws.listed("scheduler", "list_schedule_groups", "ScheduleGroups")
        names = [group["Name"] for group in groups if group.get("State") != "DELETING"]
        return [name for name in names if _named_by(stack, "ScheduleGroup", name)]

    def schedules(self, group: str) -> Iterator[str]:
        found = self.aws.listed("scheduler", "list_schedules", "Schedules", GroupName=group)
        return (schedule["Name"] for schedule in found)

    def delete_schedule_group(self, group: str) -> None:
        self.aws.call("scheduler", "delete_schedule_group", Name=group)

    def concurrency_quota(self) -> int:
        """How many functions may run at once in this region, those of other stacks included."""
        limits = self.aws.call("lambda", "get_account_settings")["AccountLimit"]
        return int(limits["UnreservedConcurrentExecutions"])

    def model_availability(self, model: str) -> dict[str, Any]:
        """Whether the account may use a model. Unlike a call, this subscribes to nothing."""
        # An inference profile's id is its model's, after a region such as `us.`.
        named = re.sub(r"^(us|us-gov|eu|apac|jp|au|ca|global)\.", "", model.rpartition("/")[2])
        return self.aws.call("bedrock", "get_foundation_model_availability", modelId=named)

    def dead_letters(self) -> int:
        def attribute(url: str, name: str) -> str:
            request = {"QueueUrl": url, "AttributeNames": [name]}
            return str(self.aws.call("sqs", "get_queue_attributes", **request)["Attributes"][name])

        policy = attribute(self.aws.config.queue_url, "RedrivePolicy")
        [name] = re.findall(r'"arn:[^"]+:([^":]+)"', policy)
        url = self.aws.call("sqs", "get_queue_url", QueueName=name)["QueueUrl"]
        return int(attribute(url, "ApproximateNumberOfMessages"))


@dataclass(frozen=True)
class TableSettings:
    """What the template sets on a table. A restored table has lost all three."""

    aws: Aws
    name: str

    def check_ours(self) -> None:
        try:
            table = self._describe()
        except AwsError as error:
            if error.code != "ResourceNotFoundException":
                raise
            raise Refusal("not_found", f"There is no table {self.name} in this region.") from None
        indexes = [index["IndexName"] for index in table.get("GlobalSecondaryIndexes", [])]
        if table["KeySchema"] != _KEYS or "due" not in indexes:
            message = f"{self.name} is not a Greenroom table, with keys pk and sk and an index due."
            raise Refusal("invalid_input", message)

    def stream(self) -> str | None:
        table = self._describe()
        enabled = table.get("StreamSpecification", {}).get("StreamEnabled")
        return table["LatestStreamArn"] if enabled else None

    def expires_items(self) -> bool:
        expiry = self._call("describe_time_to_live")["TimeToLiveDescription"]
        return expiry["TimeToLiveStatus"] in ("ENABLED", "ENABLING")

    def is_recoverable(self) -> bool:
        backups = self._call("describe_continuous_backups")["ContinuousBackupsDescription"]
        recovery = backups.get("PointInTimeRecoveryDescription", {})
        return bool(recovery.get("PointInTimeRecoveryStatus") == "ENABLED")

    def turn_on(self) -> str:
        """Whichever are off, and return the stream. It is last: it leaves the table busy."""
        if not self.expires_items():
            expiry = {"AttributeName": "ttl", "Enabled": True}
            self._call("update_time_to_live", TimeToLiveSpecification=expiry)
        if not self.is_recoverable():
            recovery = {"PointInTimeRecoveryEnabled": True}
            self._call("update_continuous_backups", PointInTimeRecoverySpecification=recovery)
        if arn := self.stream():
            return arn
        # From the reply, because a description read just after it may still be the old one.
        stream = {"StreamEnabled": True, "StreamViewType": "NEW_IMAGE"}
        table = self._call("update_table", StreamSpecification=stream)["TableDescription"]
        return str(table["LatestStreamArn"])

    def delete_table(self) -> None:
        self._call("delete_table")

    def _describe(self) -> dict[str, Any]:
        return dict(self._call("describe_table")["Table"])

    def _call(self, operation: str, **request: Any) -> dict[str, Any]:
        return self.aws.call("dynamodb", operation, TableName=self.name, **request)


def _named_by(stack: str, resource: str, name: str) -> bool:
    """Whether CloudFormation could have made up this name for the stack's resource."""
    return bool(re.fullmatch(f"{re.escape(stack)}-{resource}-[A-Za-z0-9]{{8,}}", name))
