"""One limit, and how it is tried in a process of its own."""

import os
import pickle
import resource
import signal
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from greenroom.cli.local.template import template

FUNCTION = template()["Globals"]["Function"]
MEMORY = FUNCTION["MemorySize"] * 2**20
# Lambda gives a whole processor at 1,769 MB, and less in proportion.
SHARE = min(1, FUNCTION["MemorySize"] / 1769)
REQUEST_SECONDS = int(FUNCTION["Timeout"] * SHARE)
# For a case that waits for ever, and so uses no processor time.
CASE_SECONDS = 180

CASES = []


class Refused(Exception):
    """The product's own words for why it refused, cut or set aside what it was sent."""


class Case(NamedTuple):
    name: str
    attempt: Callable
    # The size that must work, and the size that must be refused with these words. None skips one.
    bound: int | None
    past: int | None
    words: str


class Outcome(NamedTuple):
    refusal: str | None = None
    fault: str | None = None
    # Processor time, of the slowest request and of the last.
    slowest: float = 0
    last: float = 0
    peak: int = 0


def limit(name, bound, words, past=None):
    """Declares `attempt(site, size)`, which works at `bound` and is refused just past it."""
    return _declare(name, bound, past or bound + 1, words)


def fits(name, size):
    """For input that is within every limit, but of the shape that costs most."""
    return _declare(name, size, None, "")


def refused(name, size, words):
    """For input that is far past a limit, which must be refused before it does harm."""
    return _declare(name, None, size, words)


def _declare(name, bound, past, words):
    def add(attempt):
        CASES.append(Case(name, attempt, bound, past, words))
        return attempt

    return add


def allow_one_request():
    """The kernel ends the process if it uses more processor time than one invocation has."""
    used = int(sum(resource.getrusage(resource.RUSAGE_SELF)[:2])) + 1
    resource.setrlimit(resource.RLIMIT_CPU, (used + REQUEST_SECONDS, resource.RLIM_INFINITY))


def in_a_fork(site, attempt, size):
    """The child has a copy of the emulator's data, so no attempt sees another's."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        with suppress(BaseException):
            os.write(writing, pickle.dumps(_capped(site, attempt, size)))
        os._exit(0)
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        answer = pipe.read()
    _, status, usage = os.wait4(child, 0)
    if answer:
        outcome = pickle.loads(answer)
    elif os.WIFSIGNALED(status):
        outcome = Outcome(fault=signal.strsignal(os.WTERMSIG(status)))
    else:
        outcome = Outcome(fault="It ended without an answer")
    return outcome._replace(peak=usage.ru_maxrss * 1024)


def _capped(site, attempt, size):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    signal.alarm(CASE_SECONDS)
    site.times.clear()
    try:
        attempt(site, size)
        outcome = Outcome()
    except Refused as refusal:
        outcome = Outcome(refusal=str(refusal)[:500])
    except Exception:
        outcome = Outcome(fault=traceback.format_exc(-3)[-900:])
    finally:
        site.held.close()
    # A fault that the product logged counts, even if its answer looked orderly.
    fault = next(iter(site.faults), outcome.fault)
    times = site.times or [0]
    return outcome._replace(fault=fault, slowest=max(times), last=times[-1])
