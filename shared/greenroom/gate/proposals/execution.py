"""Carrying out a plan, in the commit that approves it."""

from typing import NamedTuple

from greenroom.gate.model.jobs import StoredJob
from greenroom.gate.model.plans import Plan
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.proposals.idempotency import basis_of
from greenroom.gate.proposals.transaction import Transaction


class Unfinished(NamedTuple):
    """Committed, with a job that the caller should run, or else wait for, before answering."""

    job: StoredJob
    inline: bool


def execute(tx: Transaction, proposal: StoredProposal, plan: Plan, actor: str) -> Unfinished | None:
    tx.apply(plan, proposal.id)
    tx.set_result(proposal, plan.result)
    if plan.finished and not plan.finish:
        tx.advance(proposal, "executed", actor=actor)
        return None
    proposal.step.undone = not plan.changes_data
    if not plan.finish:
        return None
    job = tx.schedule(plan.finish, proposal_id=proposal.id, basis=basis_of(plan))
    proposal.step.job_id = job.id
    return (
        Unfinished(job, plan.finish.inline) if plan.finish.inline or plan.finish.awaited else None
    )
