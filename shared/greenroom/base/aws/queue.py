"""The worker's queue, reached now, after an SQS delay or through a one-time schedule."""

import hashlib
from dataclasses import dataclass
from datetime import datetime

from greenroom.base.aws.clients import Aws, AwsError


@dataclass(frozen=True)
class Queue:
    aws: Aws

    def send(self, body: str, delay: int = 0) -> None:
        url = self.aws.config.queue_url
        self.aws.call("sqs", "send_message", QueueUrl=url, MessageBody=body, DelaySeconds=delay)

    def send_at(self, body: str, moment: datetime) -> None:
        config = self.aws.config
        expression = f"at({moment:%Y-%m-%dT%H:%M:%S})"
        try:
            self.aws.call(
                "scheduler",
                "create_schedule",
                # Named by its content, so that a repeat finds the schedule already there.
                Name=hashlib.sha256(f"{expression}{body}".encode()).hexdigest(),
                GroupName=config.schedule_group,
                ScheduleExpression=expression,
                ScheduleExpressionTimezone="UTC",
                FlexibleTimeWindow={"Mode": "OFF"},
                ActionAfterCompletion="DELETE",
                Target={
                    "Arn": config.queue_arn,
                    "RoleArn": config.scheduler_role_arn,
                    "Input": body,
                },
            )
        except AwsError as error:
            if error.code != "ConflictException":
                raise
