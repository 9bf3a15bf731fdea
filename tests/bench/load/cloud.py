"""AWS as the functions meet it under load: slow, with conflicts, and now and then down."""

import heapq
import json
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from datetime import timedelta
from random import Random
from threading import Lock

from botocore.exceptions import EndpointConnectionError, ReadTimeoutError

from greenroom.base.clock import Clock
from greenroom.base.errors import Busy
from greenroom.cli.local.template import properties, worker_event
from greenroom.cli.local.triggers import POLL_SECONDS, matches
from tests.harness.memory.aws import CONFIG
from tests.harness.memory.dynamodb import key_of
from tests.harness.memory.errors import cancelled, error

# As in the cost model: for each call, and for a transaction on top of that.
CALL_SECONDS, TRANSACTION_SECONDS = 0.005, 0.010
SINGLE_WRITES = ("put_item", "update_item", "delete_item")
LOST_REPLIES = 0.002
WORKERS = 16
SWEEP_SECONDS = 300


class Network:
    def __init__(self, memory):
        self.is_down, self.events = False, Counter()
        self._memory, self._random = memory, Random(0)
        self._lock, self._held = Lock(), set()

    def answer(self, service, operation, request):
        time.sleep(CALL_SECONDS)
        # In an outage, half of the calls still take effect, and their callers cannot tell which.
        lost = service == "dynamodb" and (self.is_down or self._random.random() < LOST_REPLIES)
        if lost and self._random.random() < 0.5:
            raise EndpointConnectionError(endpoint_url=CONFIG.endpoint)
        if operation == "transact_write_items":
            reply = self._transact(request)
        elif operation in SINGLE_WRITES and key_of(request) in self._held:
            raise error("TransactionConflictException")
        else:
            reply = self._memory.answer(service, operation, request)
        if lost:
            raise ReadTimeoutError(endpoint_url=CONFIG.endpoint)
        return reply

    def _transact(self, request):
        """It holds its items while it runs, and cancels any other that names one of them."""
        keys = [key_of(*action.values()) for action in request["TransactItems"]]
        with self._lock:
            self.events["transactions"] += 1
            if not self._held.isdisjoint(keys):
                self.events["conflicts"] += 1
                codes = ("TransactionConflict" if key in self._held else "None" for key in keys)
                raise cancelled([{"Code": code} for code in codes])
            self._held.update(keys)
        try:
            time.sleep(TRANSACTION_SECONDS)
            return self._memory.answer("dynamodb", "transact_write_items", request)
        finally:
            with self._lock:
                self._held.difference_update(keys)


class EventSources:
    """The stream, the queue and the sweep, with the template's filter, batches and retries."""

    def __init__(self, memory, worker):
        self._memory, self._worker, self._clock = memory, worker, Clock()
        self._messages = []

    def stream(self, stopped):
        source = worker_event("Stream")
        patterns = [json.loads(rule["Pattern"]) for rule in source["FilterCriteria"]["Filters"]]
        while not stopped.wait(POLL_SECONDS):
            with self._memory.lock:
                records = self._memory.table.take_stream()
                self._memory.bus.events.clear()
            records = [each for each in records if any(matches(p, each) for p in patterns)]
            size = source["BatchSize"]
            for start in range(0, len(records), size):
                for _ in range(1 + source["MaximumRetryAttempts"]):
                    if self._works(records[start : start + size]):
                        break

    def queue(self, stopped):
        queue, under_way = self._memory.queue, set()
        with ThreadPoolExecutor(WORKERS) as pool:
            while not stopped.wait(POLL_SECONDS / 5):
                with self._memory.lock:
                    for sent in queue.messages, queue.schedules:
                        while sent:
                            heapq.heappush(self._messages, sent.pop())
                while self._messages and self._messages[0][0] <= self._clock.now():
                    under_way.add(pool.submit(self._deliver, heapq.heappop(self._messages)[1]))
                done, under_way = wait(under_way, timeout=0)
                for each in done:
                    each.result()
            pool.shutdown(cancel_futures=True)

    def sweep(self, stopped):
        while not stopped.wait(SWEEP_SECONDS):
            # A sweep that meets the outage fails, and the next one finds its jobs.
            with suppress(Busy):
                self._worker({"sweep": True})

    def _deliver(self, body):
        if not self._works([{"messageId": "1", "body": body}]):
            hidden = timedelta(seconds=properties("Queue")["VisibilityTimeout"])
            with self._memory.lock:
                self._memory.queue.messages.append((self._clock.now() + hidden, body))

    def _works(self, records):
        return not self._worker({"Records": records})["batchItemFailures"]
