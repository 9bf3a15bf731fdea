"""Running a job. Anyone may try, any number of times, and every way that it stops has an ending."""

from collections.abc import Callable
from contextlib import suppress

from greenroom.base.aws.table import Conflict
from greenroom.base.errors import Busy, Refusal, cause
from greenroom.base.net.delivery import LONGEST_WAIT
from greenroom.gate.context import Context, Store
from greenroom.gate.jobs import final_check
from greenroom.gate.jobs.final_check import (
    Behind,
    Failed,
    Frozen,
    Later,
    NotDelivered,
    Parked,
    Retry,
)
from greenroom.gate.jobs.work import JobRun, Overtaken
from greenroom.gate.model.jobs import StoredJob
from greenroom.gate.model.plans import Job, RetryPolicy
from greenroom.gate.model.proposal import Failure
from greenroom.gate.storage.principal import Principal

# For a job of any kind that breaks down before its claim, through no fault of another system.
BREAKDOWNS = RetryPolicy(5, 30, 120, 600)
_EXPECTED = (Later, NotDelivered, Behind, Frozen, Parked, Failed, Refusal)


def run_job(
    store: Store,
    caller: Principal,
    stored: StoredJob,
    *,
    crashed: bool = False,
    goes_on: bool = False,
    after: Context | None = None,
) -> JobRun:
    """`crashed` says that earlier workers took this job and never answered.

    With `goes_on`, the caller must run or queue the `successor`, which this job's end made due.
    """

    def run(work: JobRun) -> None:
        if stored.claimed:
            message = "The worker stopped midway, so this may or may not have happened."
            raise Failed(Failure.UNKNOWN, message)
        if stored.running:
            _try_again(work, "The worker stopped before the job had ended.")
            return
        if crashed:
            raise TimeoutError
        if work.kind is None:
            raise LookupError(f"No pack in this deployment runs jobs of kind {stored.kind}")
        kind = work.kind.job
        may_act = kind.external or (stored.proposal_id and not kind.inline)
        # Here as well as in the claim, so that a job which forgets to claim is stopped too.
        if may_act and (stored.proposal_id or stored.origin_id):
            final_check.check_allowed(work.view(), stored)
        if may_act and kind.marks_start:
            work.start()
        work.kind.run(work, stored.opened(kind))
        if not work.ended:
            work.finish()

    settle(work := JobRun(store, caller, stored, goes_on=goes_on, after=after), run)
    return work


def settle(work: JobRun, step: Callable[[JobRun], None]) -> None:
    """Run a step of a job, and commit whatever the way that it stopped calls for."""
    with suppress(Overtaken):
        try:
            step(work)
        except (Busy, Overtaken):
            raise
        except Exception as error:
            # A read that saw only part of another commit is retried, and is not logged as a fault.
            torn = isinstance(error, Conflict) and not work.stored.claimed
            expected = torn or isinstance(error, _EXPECTED)
            if not expected or work.happened:
                work.stored.log_fault(error, work.state())
            if not work.ended:
                _end(work, error)


def _end(work: JobRun, error: Exception) -> None:
    match error:
        case _ if work.happened:
            work.finish(note=f"It happened, but its result was not recorded ({_cause(error)}).")
        case Later():
            work.put_off(error)
        case NotDelivered():
            tries, policy = work.failures + 1, (work.kind.job if work.kind else Job).retry_policy
            if (wait := policy.wait(tries)) is None:
                _fail(
                    work, Failure.NOT_DELIVERED, f"Not delivered, after {tries} tries. {error.why}"
                )
            else:
                wait = max(wait, min(error.asked, LONGEST_WAIT))
                work.put_off(Retry(work.state().now + wait, reason=error.why))
        case Behind():
            work.stand_in_line()
        case Frozen():
            work.hold()
        case Parked():
            work.park(error.reason)
        case Failed():
            _fail(work, error.failure.code, error.failure.error)
        case Refusal():
            _fail(work, error.code, error.message)
        case _ if work.stored.claimed:
            message = f"It broke off ({_cause(error)}), so it may or may not have happened."
            _fail(work, Failure.UNKNOWN, message)
        case _:
            _try_again(work, f"It broke down before anything was sent ({_cause(error)}).")


def _try_again(work: JobRun, why: str) -> None:
    failures = work.failures + 1
    if wait := BREAKDOWNS.wait(failures):
        work.put_off(Retry(work.state().now + wait, reason=why))
    else:
        _fail(work, Failure.NOT_DELIVERED, f"{why} It was tried {failures} times.")


def _fail(work: JobRun, code: str, message: str) -> None:
    try:
        work.fail(code, message)
    except (Busy, Overtaken):
        raise
    except Exception as error:  # What `failed` returned cannot be committed. The job must end.
        work.stored.log_fault(error, work.state())
        work.fail(code, message, undo=False)


def _cause(error: Exception) -> str:
    return error.message if isinstance(error, Refusal) else cause(error)
