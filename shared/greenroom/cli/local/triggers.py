"""Lambda's event sources in the local run: the table's stream, the queue and the sweeper."""

import json
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event, Thread
from typing import Any

from greenroom.app import App
from greenroom.base.aws.table import Table
from greenroom.cli.local.lambda_api import Context, Handler
from greenroom.cli.local.template import worker_event
from greenroom.gate.jobs.timers import Alarm
from greenroom.gate.model.jobs import DUE_SHARDS

log = logging.getLogger(__name__)

# Lambda also looks at a stream four times a second.
POLL_SECONDS = 0.25
STORAGE_POLL_SECONDS = 2
# A slow mail server or model must not hold up a timer.
WORKERS = 8
END_OF_TIME = 2**53


class Triggers:
    def __init__(
        self, app: App, worker: Handler, storage_problem: Callable[[], str | None] = lambda: None
    ) -> None:
        self._aws, self._timers = app.aws, app.timers
        self._worker = worker
        self._storage_problem = storage_problem
        self._stopped = Event()
        # Lambda takes a message as it arrives, so the queue is read whenever a worker has run.
        self._may_be_queued = Event()
        self._workers = ThreadPoolExecutor(WORKERS)
        self._position = self._start_of_stream()

    @contextmanager
    def running(self) -> Iterator[None]:
        self._workers.submit(self._restore_timers)
        sweep = worker_event("Sweep")
        minutes = int(sweep["ScheduleExpression"].removeprefix("rate(").split()[0])
        loops = [
            Thread(target=self._repeat, args=each)
            for each in [
                (self._read_stream, POLL_SECONDS),
                (self._read_queue, POLL_SECONDS, self._may_be_queued),
                (lambda: self._invoke(json.loads(sweep["Input"])), minutes * 60),
            ]
        ]
        for loop in loops:
            loop.start()
        try:
            yield
        finally:
            self._stopped.set()
            for loop in loops:
                loop.join()
            self._workers.shutdown(cancel_futures=True)

    def _repeat(
        self, step: Callable[[], object], seconds: float, sooner: Event | None = None
    ) -> None:
        while not self._stopped.is_set():
            try:
                step()
            except Exception:
                log.exception("An event source failed")
            (sooner or self._stopped).wait(seconds)

    def _invoke(self, event: dict[str, Any]) -> bool:
        try:
            reply = self._worker(event, Context("WorkerFunction"))
        except Exception:
            log.exception("The worker failed")
            return False
        self._may_be_queued.set()
        return not (reply or {}).get("batchItemFailures")

    def _start_of_stream(self) -> str:
        table = self._aws.client("dynamodb").describe_table(TableName=self._aws.config.table)
        streams, arn = self._aws.client("dynamodbstreams"), table["Table"]["LatestStreamArn"]
        [shard] = streams.describe_stream(StreamArn=arn)["StreamDescription"]["Shards"]
        start = streams.get_shard_iterator(
            StreamArn=arn, ShardId=shard["ShardId"], ShardIteratorType="TRIM_HORIZON"
        )
        return str(start["ShardIterator"])

    def _read_stream(self) -> None:
        [rule] = worker_event("Stream")["FilterCriteria"]["Filters"]
        pattern = json.loads(rule["Pattern"])
        while not self._stopped.is_set():
            page = self._aws.client("dynamodbstreams").get_records(ShardIterator=self._position)
            self._position = page["NextShardIterator"]
            if not page["Records"]:
                return
            for record in page["Records"]:
                if created := record["dynamodb"].get("ApproximateCreationDateTime"):
                    record["dynamodb"]["ApproximateCreationDateTime"] = created.timestamp()
            self._deliver([record for record in page["Records"] if matches(pattern, record)])

    def _deliver(self, records: list[dict[str, Any]]) -> None:
        source = worker_event("Stream")
        size = source["BatchSize"]
        for start in range(0, len(records), size):
            # What still fails after the retries is left to the sweeper, as on AWS.
            for _ in range(1 + source["MaximumRetryAttempts"]):
                if self._invoke({"Records": records[start : start + size]}):
                    break

    def _restore_timers(self) -> None:
        """The last run's queue and schedules are gone, but every job is in the table."""
        for shard in DUE_SHARDS:
            for job in Table(self._aws).due(shard, END_OF_TIME):
                self._timers.set(Alarm.of(job))

    def _read_queue(self) -> None:
        while not self._stopped.is_set():
            self._may_be_queued.clear()
            received = self._aws.client("sqs").receive_message(
                QueueUrl=self._aws.config.queue_url,
                MaxNumberOfMessages=10,
                MessageSystemAttributeNames=["All"],
            )
            if not received.get("Messages"):
                return
            for message in received["Messages"]:
                self._workers.submit(self._run, message)

    def _run(self, message: dict[str, Any]) -> None:
        config = self._aws.config
        record = {
            "eventSource": "aws:sqs",
            "eventSourceARN": config.queue_arn,
            "messageId": message["MessageId"],
            "receiptHandle": message["ReceiptHandle"],
            "body": message["Body"],
            "attributes": message["Attributes"],
            "messageAttributes": {},
        }
        while not self._invoke({"Records": [record]}):
            if not self._wait_out_storage_problem():
                return
        self._aws.client("sqs").delete_message(
            QueueUrl=config.queue_url, ReceiptHandle=message["ReceiptHandle"]
        )

    def _wait_out_storage_problem(self) -> bool:
        """Whether there was one that has passed. The queue's own retry would take minutes."""
        if not self._storage_problem():
            return False
        while not self._stopped.wait(STORAGE_POLL_SECONDS):
            if not self._storage_problem():
                return True
        return False


def matches(pattern: Any, value: Any) -> bool:
    """Lambda's event filter, as far as the template uses it: nested fields and allowed values."""
    if isinstance(pattern, list):
        return value in pattern
    return isinstance(value, dict) and all(matches(pattern[key], value.get(key)) for key in pattern)
