"""Taking an approved change set from one step to the next."""

from typing import TYPE_CHECKING

from greenroom.gate.context import ChangeSetTool
from greenroom.gate.model.change_sets import outcome_of
from greenroom.gate.model.plans import Job, Move
from greenroom.gate.model.proposal import APPROVALS
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.proposals.attribution import about, connection_of

if TYPE_CHECKING:
    from greenroom.gate.proposals.transaction import Transaction


def send_next_step(tx: "Transaction", proposal: StoredProposal) -> None:
    step = next(each for each in proposal.set_steps() if each.is_waiting)
    proposal.step.at = step.number
    _hand_to(tx, proposal, _tool(tx, proposal).send(tx.state, proposal, step))


def goes_on(tx: "Transaction", proposal: StoredProposal, move: Move) -> bool:
    """Record that its step has happened. False if that was its last."""
    payload, steps = proposal.payload, proposal.set_steps()
    if not (proposal.in_doubt or proposal.status in APPROVALS):
        raise proposal.already_decided()
    if not (waiting := [each for each in steps if each.is_waiting]):
        return False  # It has been erased.
    done, *rest = waiting
    outcome = outcome_of(done.number, move.result, steps)
    outcome.observed, payload.observed = payload.observed, None
    payload.outcomes.append(outcome)
    said, connection = f"Step {done.number} of {len(steps)}.", connection_of(done.card.tool)
    fields = {"reason": said, "connection": connection}
    tx.log(done.card.tool, "step_executed", **about(tx.state, proposal, "step_executed", fields))
    if not rest:
        return False
    stopping, was_in_doubt = proposal.step.stopping, proposal.in_doubt
    if was_in_doubt:
        tx.advance(proposal, "approved", move.reason)
    if stopping:
        tx.fail(proposal, stopping)
    elif was_in_doubt:
        # Time has passed, so the rest is checked again first.
        _hand_to(tx, proposal, _tool(tx, proposal).check())
    else:
        send_next_step(tx, proposal)
    return True


def _hand_to(tx: "Transaction", proposal: StoredProposal, job: Job) -> None:
    proposal.step.job_id = tx.schedule(job, proposal_id=proposal.id).id
    proposal.step.delay = None
    tx.file(proposal)


def _tool(tx: "Transaction", proposal: StoredProposal) -> ChangeSetTool:
    tool = tx.state.tool(proposal.step.tool)
    assert isinstance(tool, ChangeSetTool)
    return tool
