"""An approved change set's steps: recording one that has happened, and the job that comes next."""

from typing import Any

from greenroom.gate.audit import log as audit
from greenroom.gate.context import ChangeSetTool, Context
from greenroom.gate.model.change_sets import outcome_of
from greenroom.gate.model.plans import Job
from greenroom.gate.model.proposal import APPROVALS
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.proposals.attribution import about, connection_of


def record_step(state: Context, log: audit.Writer, proposal: StoredProposal, result: Any) -> bool:
    """Returns whether any step is left."""
    payload, steps = proposal.payload, proposal.set_steps()
    if not (proposal.in_doubt or proposal.status in APPROVALS):
        raise proposal.already_decided()
    if not (waiting := [each for each in steps if each.is_waiting]):
        return False  # It has been erased.
    done, *rest = waiting
    outcome = outcome_of(done.number, result, steps)
    outcome.observed, payload.observed = payload.observed, None
    payload.outcomes.append(outcome)
    said, connection = f"Step {done.number} of {len(steps)}.", connection_of(done.card.tool)
    fields = {"reason": said, "connection": connection}
    log.append(done.card.tool, "step_executed", **about(state, proposal, "step_executed", fields))
    return bool(rest)


def begin_step(state: Context, proposal: StoredProposal) -> Job:
    step = next(each for each in proposal.set_steps() if each.is_waiting)
    proposal.call.at = step.number
    return _tool(state, proposal).send(state, proposal, step)


def check(state: Context, proposal: StoredProposal) -> Job:
    return _tool(state, proposal).check()


def _tool(state: Context, proposal: StoredProposal) -> ChangeSetTool:
    tool = state.tool(proposal.call.tool)
    assert isinstance(tool, ChangeSetTool)
    return tool
