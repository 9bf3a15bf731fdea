"""The worker's event sources, set up as in the template, that repeat, delay and drop."""

import heapq
import json
from datetime import timedelta
from functools import partial
from itertools import count

from greenroom.api import worker
from greenroom.cli.local.template import properties, worker_event
from greenroom.cli.local.triggers import matches

STREAM, QUEUE = worker_event("Stream"), properties("Queue")
FILTER = json.loads(STREAM["FilterCriteria"]["Filters"][0]["Pattern"])
SWEEP = timedelta(minutes=5)
MISHAPS = ["repeated", "delayed", "dropped"]
DELAYS = (0.5, 5, 100, 400)
TIMEOUT = properties("WorkerFunction")["Timeout"]


def stored(record):
    return json.loads(record["dynamodb"]["NewImage"]["data"]["S"])


class Sources:
    def __init__(self, functions):
        self.functions, self.cloud, self.dice = functions, functions.cloud, functions.dice
        self.clock = functions.clock
        # What the stream gave up on, and how much of it is still on its way.
        self.lost, self.streaming = [], 0
        # Every change to the table, in the order of its commits.
        self.changes = []
        self._worker = worker.handler(functions.app)
        # Each job's kind, by its id.
        self.kinds = {}
        self._agenda, self._order = [], count()
        self._plan_sweep()

    def run(self, seconds=0):
        """Let time pass, delivering whatever falls due."""
        end = self.clock.now() + timedelta(seconds=seconds)
        self._collect()
        while self._agenda and self._agenda[0][0] <= end:
            when, _, deliver = heapq.heappop(self._agenda)
            self.clock.time = max(self.clock.now(), when)
            deliver()
            self._collect()
        self.clock.time = max(self.clock.now(), end)

    def place(self):
        """How many changes the table has had."""
        self._collect()
        return len(self.changes)

    def _collect(self):
        now, batch = self.clock.now(), []
        self.changes += (records := self.cloud.take_stream())
        for record in records:
            kind = "audit"
            if "due_at" in record["dynamodb"].get("NewImage", ()):
                job = stored(record)
                kind = self.kinds[job["id"]] = job["kind"]
            if not matches(FILTER, record):
                continue
            times = self._arrivals(("stream record", kind), now)
            self.lost += [] if times else [record]
            for when in times:
                if when == now:
                    batch.append(record)
                else:
                    self._plan_batch(when, [record])
        for start in range(0, len(batch), STREAM["BatchSize"]):
            self._plan_batch(now, batch[start : start + STREAM["BatchSize"]])
        queue = self.cloud.memory.queue
        for source, waiting in ("message", queue.messages), ("schedule", queue.schedules):
            for due, body in waiting:
                # Scheduler is precise to a minute only.
                due += timedelta(seconds=self.dice.random.uniform(0, 60) * (source == "schedule"))
                self._send(due, (source, self._kind(body)), partial(self._receive, body))
            waiting.clear()

    def _arrivals(self, site, due):
        if not (mishap := self.dice.roll(site, MISHAPS)):
            return [due]
        later = due + timedelta(seconds=self.dice.random.choice(DELAYS))
        return {"repeated": [due, later], "delayed": [later], "dropped": []}[mishap]

    def _send(self, due, site, deliver):
        """The dice wait until it is due, so a delivery that the run never reaches is no fault."""

        def fall_due():
            for when in self._arrivals(site, self.clock.now()):
                self._plan(when, deliver)

        self._plan(due, fall_due)

    def _plan(self, when, deliver):
        heapq.heappush(self._agenda, (when, next(self._order), deliver))

    def _plan_batch(self, when, records):
        self.streaming += 1
        self._plan(when, partial(self._stream, records))

    def _plan_sweep(self):
        due = self.clock.now() + SWEEP
        self._plan(due, self._plan_sweep)
        sweep = partial(self._invoke, "sweep", "sweep", {"sweep": True})
        self._send(due, ("schedule", "sweep"), sweep)

    def _stream(self, records):
        for _ in range(1 + STREAM["MaximumRetryAttempts"]):
            if reply := self._invoke("stream", "stream", {"Records": records}):
                # Lambda starts again from the first record that failed.
                failed = {each["itemIdentifier"] for each in reply["batchItemFailures"]}
                bad = [each["dynamodb"]["SequenceNumber"] in failed for each in records]
                records = records[bad.index(True) :] if failed else []
            if not records:
                break
        self.lost += records
        self.streaming -= 1

    def _receive(self, body, received=1):
        event = {"Records": [{"messageId": "1", "body": body}]}
        reply = self._invoke(f"job {self._kind(body)}", json.loads(body)["job"], event)
        failed = reply is None or reply["batchItemFailures"]
        if failed and received < QUEUE["RedrivePolicy"]["maxReceiveCount"]:
            visible = self.clock.now() + timedelta(seconds=QUEUE["VisibilityTimeout"])
            self._plan(visible, partial(self._receive, body, received + 1))

    def _kind(self, body):
        return self.kinds[json.loads(body)["job"]]

    def _invoke(self, path, subject, event):
        again = partial(self._invoke, path, subject, event)
        return self.functions.invoke(
            path, subject, lambda: self._worker(event, None), again, TIMEOUT
        )
