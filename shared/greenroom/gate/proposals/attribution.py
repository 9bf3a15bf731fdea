"""Whom and what a proposal's audit rows name."""

from typing import Any

from greenroom.gate.audit.log import Transition
from greenroom.gate.context import Context
from greenroom.gate.model.stored import StoredProposal

_OUTCOMES: tuple[Transition, ...] = ("step_executed", "executed", "failed")


def about(
    state: Context, proposal: StoredProposal, transition: Transition, given: dict[str, Any]
) -> dict[str, Any]:
    """A row's fields, of which some are `given`."""
    fields: dict[str, Any] = {"proposal_id": proposal.id, "agent_type": proposal.agent_type}
    if not proposal.token_id.startswith("person:"):
        fields |= {"token_id": proposal.token_id, "sponsor": proposal.review.sponsor}
    if proposal.payload.card.snapshot or proposal.agent_type in state.workspace.connections:
        fields["connection"] = proposal.agent_type
    fields |= given
    is_own_job = state.caller.access == "timer" and state.proposal_id == proposal.id
    if is_own_job and transition in _OUTCOMES and proposal.attempts():
        # As for a write that runs at once, in the commit that approves it.
        fields |= {"actor": proposal.approval.actor, "via": state.caller.sender}
    return fields


def connection_of(tool: str) -> str:
    """A connected tool's name begins with its connection's, which has no underscore."""
    return tool.partition("_")[0]
