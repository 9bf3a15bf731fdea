"""Telling more people about a proposal that has waited too long.

They can decide from the moment that it is due, however late this job runs.
"""

from datetime import datetime

from greenroom.gate.context import Context
from greenroom.gate.model.jobs import Escalation, StoredJob
from greenroom.gate.model.stored import StoredProposal


def set_timer(state: Context, before: StoredProposal | None, proposal: StoredProposal) -> None:
    if (due := _due(proposal)) == _due(before):
        return
    job_id, proposal.review.escalated = f"escalation.{proposal.id}", None
    if due is None:
        state.stage(delete=[StoredJob.key(id=job_id)])
    else:
        state.stage([StoredJob.of(Escalation(proposal_id=proposal.id, due=due), job_id, state.now)])


def _due(proposal: StoredProposal | None) -> datetime | None:
    if proposal and proposal.status == "pending" and proposal.review.routing:
        return proposal.review.routing.escalates_at
    return None
