"""One log line for each invocation, which carries its metrics and holds nobody's text."""

import logging
import os
import re
import sys
import time
import traceback
from contextvars import ContextVar
from functools import cache
from typing import TYPE_CHECKING

from pydantic_core import to_json

from greenroom.base.aws.clients import AwsError

if TYPE_CHECKING:
    from aws_lambda_powertools import Logger

NAMESPACE = "Greenroom"

# W3C Trace Context. An id of all zeros is not valid.
_TRACEPARENT = re.compile(r"00-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}")
_SERVICE = os.environ.get("POWERTOOLS_SERVICE_NAME", "service_undefined")


class Invocation:
    """Collects what `note`, `count` and `fault` are told, and writes it out at the end."""

    def __init__(self, function: str, context: object, *, counted: bool = True) -> None:
        request_id = getattr(context, "aws_request_id", None)
        self.facts: dict[str, object] = {"function": function, "request_id": request_id}
        self.counts = {"Invocations": 1} if counted else {}

    def __enter__(self) -> None:
        self._started, self._outer = time.perf_counter(), _current.set(self)

    def __exit__(self, *_: object) -> None:
        _current.reset(self._outer)
        line = {
            "level": "INFO",
            "message": "Handled",
            "service": _SERVICE,
            **self.facts,
            "duration_ms": int((time.perf_counter() - self._started) * 10_000) / 10,
            **self.counts,
        }
        if self.counts:
            line["_aws"] = _as_metrics(self.counts)
        sys.stdout.write(f"{to_json(line).decode()}\n")


_current: ContextVar[Invocation] = ContextVar("invocation")


def note(**facts: object) -> None:
    """Add to the log line. Pass only names and ids of our own making, never what was sent."""
    if current := _current.get(None):
        current.facts.update(facts)


def trace(traceparent: object) -> str | None:
    """Add a caller's `traceparent` to the log line and return it, if it is valid."""
    if not (isinstance(traceparent, str) and _TRACEPARENT.fullmatch(traceparent)):
        return None
    note(traceparent=traceparent)
    return traceparent


def count(metric: str) -> None:
    counts = _current.get().counts
    counts[metric] = counts.get(metric, 0) + 1


def fault(error: Exception, **facts: object) -> None:
    """Log what failed and where. The message is left out, since it may quote any value."""
    if _current.get(None) is None:
        return  # A command ran a job, and its output is no log. The proposal has the cause.
    frames = traceback.extract_tb(error.__traceback__)
    cause = {
        "error": type(error).__name__,
        "aws_error": error.code if isinstance(error, AwsError) else None,
        "frames": [f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in frames],
    }
    _logger().error("Failed", extra=_current.get().facts | facts | cause)
    count("Faults")


def _as_metrics(counts: dict[str, int]) -> dict[str, object]:
    """What makes a line's counts metrics, in CloudWatch's embedded metric format."""
    directive = {
        "Namespace": NAMESPACE,
        "Dimensions": [["service", "function"]],
        "Metrics": [{"Name": name, "Unit": "Count"} for name in counts],
    }
    return {"Timestamp": time.time_ns() // 1_000_000, "CloudWatchMetrics": [directive]}


class _Stdout(logging.Handler):
    """Looks standard output up for each line, because the local run redirects it."""

    def emit(self, record: logging.LogRecord) -> None:
        sys.stdout.write(f"{self.format(record)}\n")


@cache
def _logger() -> "Logger":
    from aws_lambda_powertools import Logger  # Most containers never see a fault.

    return Logger(_SERVICE, logger_handler=_Stdout(), location=None)
