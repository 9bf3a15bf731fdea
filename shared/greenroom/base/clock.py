"""Time, and the deadline that all of a request's waits and retries share."""

import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime, timedelta

from greenroom.base.errors import Busy

# API Gateway hangs up at 30 s; this leaves time to say why.
REQUEST_SECONDS = 25.0

_deadline: ContextVar[datetime | None] = ContextVar("deadline", default=None)


class Clock:
    """The real clock. Tests replace `now` and `sleep`."""

    def now(self) -> datetime:
        return datetime.now(UTC)

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    @contextmanager
    def deadline(self) -> Iterator[None]:
        """Start the request's deadline, unless it is already running."""
        outer = _deadline.set(self.now() + timedelta(seconds=self.remaining()))
        try:
            yield
        finally:
            _deadline.reset(outer)

    @property
    def has_deadline(self) -> bool:
        """A function has one, and a command has not."""
        return _deadline.get() is not None

    def remaining(self) -> float:
        deadline = _deadline.get()
        return (deadline - self.now()).total_seconds() if deadline else REQUEST_SECONDS

    def attempts(self, most: int = 1000, pause: float = 0.02) -> Iterator[int]:
        """Count attempts with a jittered, growing pause between them, then raise `Busy`."""
        end = self.now() + timedelta(seconds=self.remaining())
        for attempt in range(most):
            if attempt:
                self.sleep(backoff(attempt - 1, pause, 32 * pause, least=0.2))
                if self.now() >= end:
                    break
            yield attempt
        raise Busy


def backoff(attempt: int, first: float, longest: float, least: float = 0.5) -> float:
    """Seconds that double from `first` with each attempt, jittered down to a share of `least`."""
    return min(first * 2.0 ** min(attempt, 20), longest) * random.uniform(least, 1)


def millis(moment: datetime) -> int:
    return round(moment.timestamp() * 1000)
