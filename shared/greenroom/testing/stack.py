"""A whole Greenroom in one process, on a clock that the test moves."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from random import Random
from unittest.mock import patch

from greenroom.app import App
from greenroom.base.aws.items import decode
from greenroom.base.clock import Clock, millis
from greenroom.base.config import Config
from greenroom.cli.local.emulator import enter
from greenroom.cli.local.resources import ACCOUNT, REGION, create_resources, stack_environment
from greenroom.gate.jobs.timers import Alarm

START = datetime(2031, 3, 4, 12, tzinfo=UTC)


class FakeClock(Clock):
    def __init__(self, now: datetime = START) -> None:
        self.time = now

    def now(self) -> datetime:
        return self.time

    def sleep(self, seconds: float) -> None:
        self.time += timedelta(seconds=seconds)

    def advance(self, **delta: float) -> None:
        self.time += timedelta(**delta)


class Stack:
    def __init__(self, config: Config, clock: FakeClock | None = None) -> None:
        self.clock = clock or FakeClock()
        self.app = App(config, self.clock, Random(7))

    def alarms(self) -> list[Alarm]:
        """An alarm for every stored job, earliest first."""
        scan = self.app.aws.client("dynamodb").get_paginator("scan")
        pages = scan.paginate(TableName=self.app.config.table, IndexName="due")
        alarms = [Alarm.of(decode(item)) for page in pages for item in page["Items"]]
        return sorted(alarms, key=lambda alarm: alarm.due_at)

    def deliver(self, alarm: Alarm) -> None:
        self.app.timers.ring(alarm)

    def run_jobs(self, **delta: float) -> None:
        """Let time pass, running each job as it falls due."""
        end = self.clock.now() + timedelta(**delta)
        while (alarms := self.alarms()) and alarms[0].due_at <= millis(max(end, self.clock.now())):
            due = datetime.fromtimestamp(alarms[0].due_at / 1000, UTC)
            self.clock.time = max(self.clock.now(), due)
            self.deliver(alarms[0])
        self.clock.time = max(self.clock.now(), end)


@contextmanager
def mocked_stack(packs: Sequence[str]) -> Iterator[Stack]:
    """moto answers every AWS call in this process, the pack's own included."""
    try:
        from moto import mock_aws
    except ModuleNotFoundError as error:
        error.add_note("greenroom.testing needs Greenroom installed with its `testing` extra.")
        raise
    # moto intercepts the usual addresses, so nothing is sent to them.
    queues = f"https://sqs.{REGION}.amazonaws.com"
    environment = stack_environment(queues, "test", "http://127.0.0.1:3000")
    del environment["AWS_ENDPOINT_URL"]
    with patch.dict(os.environ):
        enter(environment | {"AWS_DEFAULT_REGION": REGION, "MOTO_ACCOUNT_ID": ACCOUNT})
        with mock_aws():
            stack = Stack(replace(Config.from_env(environment), packs=tuple(packs)))
            stack.app.check_packs()
            # Nothing here reads the stream, and moto would copy all of it in every transaction.
            create_resources(stack.app.config, stack.app.aws, stream=False)
            yield stack
