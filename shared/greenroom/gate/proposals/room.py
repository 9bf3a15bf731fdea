"""Refusing early what no later commit could hold."""

from greenroom.base.aws.table import TRANSACTION_ITEMS
from greenroom.base.errors import Refusal
from greenroom.gate.context import Context
from greenroom.gate.model.plans import Plan
from greenroom.gate.model.proposal import APPROVALS
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.values.sizes import OPEN_PROPOSAL_BYTES, OPEN_SET_BYTES

# How many items a plan may change. The gate needs the rest of a transaction for its own.
PLAN_ITEMS = TRANSACTION_ITEMS - 12
# An approval takes a proposal off two of its sponsor's own lists, and puts it on two.
_SPONSOR_ITEMS = 4


def check_room(proposal: StoredProposal) -> None:
    """Refuse a proposal so large that its item would have no room for a verdict or an outcome."""
    most = OPEN_SET_BYTES if proposal.is_set else OPEN_PROPOSAL_BYTES
    # Once a step has happened, the next must be free to follow.
    if proposal.status in APPROVALS and proposal.payload.outcomes:
        return
    if (size := len(proposal.to_item()["data"].encode())) > most:
        sizes = f"{size // 1000} KB, and one can hold {most // 1000} KB"
        raise Refusal("too_large", f"With its preview and history, the proposal would be {sizes}.")


def check_items(state: Context, plan: Plan, sponsor: str | None) -> None:
    """Refuse a plan too large for one transaction now, since no approval could ever commit it."""
    records = {ref.key for ref in (*plan.delete, *(record.ref for record in plan.save))}
    items = len(records) + len(plan.jobs) + len(plan.writes)
    most = PLAN_ITEMS - state.other_heads - (_SPONSOR_ITEMS if sponsor else 0)
    if items > most:
        message = f"This call changes {items} items, and one can change {most}. Split it up."
        raise Refusal("too_large", message)
