"""A clock on which every thread has a processor to itself, as Lambda's containers do."""

import heapq
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, nullcontext
from datetime import timedelta
from itertools import count
from threading import Event, local
from unittest.mock import patch

from greenroom.base.clock import Clock
from greenroom.gate.storage.view import View
from tests.bench.model import PROCESSORS
from tests.harness.world import START


class SimulatedTime(Clock):
    """One thread runs at a time. The processor time that it used is added to its next sleep.

    With `charged` off it is not, so that the machine's speed has no bearing on what happens.
    """

    def __init__(self, *, charged=True):
        self.seconds, self._charged = 0.0, charged
        self._failure = None
        self._sleepers, self._order, self._thread = [], count(), local()

    def now(self):
        return START + timedelta(seconds=self.seconds)

    def sleep(self, seconds):
        if not hasattr(self._thread, "since"):
            self.seconds += seconds
            return
        worked = (time.thread_time() - self._thread.since) / PROCESSORS * self._charged
        alarm = self._set(self.seconds + worked + seconds)
        self._wake_next()
        self._await(alarm)

    def together(self, tasks):
        """Run them side by side, and return what each returned."""

        def run(task, alarm):
            try:
                self._await(alarm)
                return task()
            except Exception as error:
                self._failure = self._failure or error
                raise
            finally:
                self._wake_next()

        with ExitStack() as held:
            # Before Python 3.12, all views share a lock that these hold while they wait for a read.
            for each in View.workspace, View.head, View.tick:
                held.enter_context(patch.object(each, "lock", nullcontext(), create=True))
            threads = held.enter_context(ThreadPoolExecutor(len(tasks)))
            running = [threads.submit(run, task, self._set(self.seconds)) for task in tasks]
            self._wake_next()
            return [each.result() for each in running]

    def _set(self, seconds):
        heapq.heappush(self._sleepers, (seconds, next(self._order), alarm := Event()))
        return alarm

    def _await(self, alarm):
        alarm.wait()
        if self._failure:
            raise self._failure  # The others may be waiting for what the task that failed would do.
        self._thread.since = time.thread_time()

    def _wake_next(self):
        if self._sleepers:
            self.seconds, _, alarm = heapq.heappop(self._sleepers)
            alarm.set()
