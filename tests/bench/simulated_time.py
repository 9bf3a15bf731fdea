"""A clock on which every thread has a processor to itself, as Lambda's containers do."""

import heapq
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import count
from threading import Event, local

from greenroom.base.clock import Clock
from tests.bench.model import PROCESSORS
from tests.harness.world import START


class SimulatedTime(Clock):
    """One thread runs at a time. The processor time that it used is added to its next sleep.

    None may sleep while it holds a lock, as `cached_property` does before Python 3.12.
    """

    def __init__(self):
        self.seconds = 0.0
        self._sleepers, self._order, self._thread = [], count(), local()

    def now(self):
        return START + timedelta(seconds=self.seconds)

    def sleep(self, seconds):
        if not hasattr(self._thread, "since"):
            self.seconds += seconds
            return
        worked = (time.thread_time() - self._thread.since) / PROCESSORS
        alarm = self._set(self.seconds + worked + seconds)
        self._wake_next()
        self._await(alarm)

    def together(self, tasks):
        """Run them side by side, and return what each returned."""

        def run(task, alarm):
            self._await(alarm)
            try:
                return task()
            finally:
                self._wake_next()

        with ThreadPoolExecutor(len(tasks)) as threads:
            running = [threads.submit(run, task, self._set(self.seconds)) for task in tasks]
            self._wake_next()
            return [each.result() for each in running]

    def _set(self, seconds):
        heapq.heappush(self._sleepers, (seconds, next(self._order), alarm := Event()))
        return alarm

    def _await(self, alarm):
        alarm.wait()
        self._thread.since = time.thread_time()

    def _wake_next(self):
        if self._sleepers:
            self.seconds, _, alarm = heapq.heappop(self._sleepers)
            alarm.set()
