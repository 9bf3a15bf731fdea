"""Asking a pack's `failed` function what to take back when one of its jobs fails."""

from typing import NamedTuple

from greenroom.base.aws.table import Conflict
from greenroom.base.errors import Busy
from greenroom.gate.context import Context
from greenroom.gate.model.jobs import StoredJob
from greenroom.gate.model.plans import Effects
from greenroom.gate.model.proposal import Failure


class Undoing(NamedTuple):
    effects: Effects
    # The failure to record, with a remark added if the pack's function raised.
    failure: Failure


def plan(state: Context, job: StoredJob, failure: Failure) -> Undoing:
    """If the function raises, nothing is undone, but a person can still stop the job."""
    found = state.store.job_kind(state.caller.workspace, job.kind)
    if not (found and (failed := found[1].failed)):
        return Undoing(Effects(), failure)
    # The function sees the same state whether the worker, a person or an agent ends the job.
    planning = state.proposal_id
    state.begin(job.id, proposal_id=job.proposal_id)
    try:
        return Undoing(failed(state, job.opened(found[1].job), failure) or Effects(), failure)
    except (Busy, Conflict):
        raise
    except Exception as error:
        job.log_fault(error, state)
        kept = f"Its pack could not take back its own records ({type(error).__name__})."
        return Undoing(Effects(), Failure(code=failure.code, error=f"{failure.error} {kept}"))
    finally:
        state.proposal_id = planning


def ignores_doubt(state: Context, job: StoredJob, undoing: Undoing) -> bool:
    """Whether the function undoes the same for an unknown outcome, so that it is undone already."""
    unknown = Failure(code=Failure.UNKNOWN, error=undoing.failure.error)
    return undoing.effects.changes_data and plan(state, job, unknown).effects == undoing.effects
