"""The order in which a connection's writes are sent: the order of their jobs' ids."""

from datetime import datetime, timedelta

from greenroom.gate.context import Context
from greenroom.gate.jobs.final_check import Later
from greenroom.gate.model.jobs import StoredJob

# What people approved goes one at a time, in that order. What a rule approved need not wait.
_IN_ORDER, _ANY_ORDER = "0", "1"
# The job ahead wakes the next as it ends. These waits only cover a wake-up that came too early.
_NEXT_WAIT, _LONG_WAIT = timedelta(seconds=2), timedelta(minutes=1)
PAGE = 20


def job_id(state: Context, connection: str, *, in_order: bool) -> str:
    line = _IN_ORDER if in_order else _ANY_ORDER
    return f"{prefix(connection)}{line}.{state.serial:012d}"


def prefix(connection: str) -> str:
    return f"send.{connection}."


def wait_for_turn(state: Context, connection: str, job: StoredJob) -> None:
    if not job.id.startswith(prefix(connection) + _IN_ORDER):
        return
    ahead = [each for each in _line(state, connection, 2) if each.id < job.id]
    if ahead:
        raise Later(state.now + (_NEXT_WAIT if len(ahead) == 1 else _LONG_WAIT))


def wake(state: Context, connection: str) -> dict[str, datetime]:
    """As a job ends, make the next in line due now, unless it is waiting to retry."""
    if state.lane:
        return {}  # Other lanes hold only automatic approvals, which have no order.
    waiting = (each for each in _line(state, connection, 1) if not (each.tries or each.failures))
    return {each.id: state.now for each in waiting if each.due > state.now}


def ready(state: Context, connection: str) -> list[StoredJob]:
    """What a runner could claim now, oldest first."""
    jobs = list(state.query(StoredJob.within(id=prefix(connection)), limit=PAGE))
    line = prefix(connection) + _IN_ORDER
    turn = [job for place, job in enumerate(jobs) if not (place and job.id.startswith(line))]
    free = [job for job in turn if not job.claimed and (job.held or job.due <= state.now)]
    return sorted(free, key=lambda job: job.id.rpartition(".")[2])


def _line(state: Context, connection: str, limit: int) -> list[StoredJob]:
    line = StoredJob.within(id=prefix(connection) + _IN_ORDER)
    return list(state.query(line, limit=limit, all_lanes=False))
