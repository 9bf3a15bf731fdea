"""Counting a proposal's approvals, and checking that each comes from someone who may give it."""

from datetime import datetime

from greenroom.base.errors import Refusal
from greenroom.gate.authorize import Routed, allows, authorize, refusal
from greenroom.gate.context import Context
from greenroom.gate.model.proposal import Proposal
from greenroom.gate.model.stored import Signature, StoredProposal
from greenroom.gate.policy.routing import Routing
from greenroom.gate.proposals import rulings, secret_masks
from greenroom.gate.storage.principal import Principal
from greenroom.gate.tools.catalogue import MissingPack


def refresh(state: Context, proposal: StoredProposal, since: datetime | None = None) -> None:
    """Route a pending proposal by the policy as it is now, and drop approvals that do not count.

    A delay before escalation runs from `since`, by default the time of proposing.
    """
    policy = state.workspace.policy
    try:
        tool = state.tool(proposal.step.tool) if policy.routes else None
    except MissingPack:
        tool = None  # The stored routing stands. Nothing can be approved without the pack.
    if tool:
        routing = proposal.review.routing or Routing()
        rules = policy.routing_rules(rulings.as_approved(proposal, tool))
        # Several rules apply if one's condition raised an error. The last one applied names the
        # reviewers, so end with the rule that needs most approvals, or the earliest of those.
        strictest_first = sorted(rules, key=lambda each: each.approvals or 1, reverse=True)
        for rule in reversed(strictest_first):
            routing = routing.tightened(
                rule.routing(since or proposal.opening.at, proposal.review.sponsor)
            )
        proposal.review.routing = None if routing == Routing() else routing
    counted = [each for each in proposal.review.signatures or () if _counts(state, proposal, each)]
    proposal.review.signatures = counted or None


def present(state: Context, proposal: StoredProposal, now: datetime | None = None) -> Proposal:
    """As callers see it, with the approvals that still count."""
    if proposal.status == "pending":
        refresh(state, proposal)
    secret_masks.note_paths(state, proposal)
    return proposal.as_of(now or state.now, state.caller)


def check_decider(state: Context, proposal: StoredProposal, *, approving: bool) -> None:
    routed = _routed(state, proposal.review.routing, approving=approving)
    authorize(state.caller, "proposals.decide", routed)


def why_not(state: Context, proposal: Proposal, *, approving: bool) -> Refusal | None:
    """Why the caller cannot approve this as it stands, or cannot reject it."""
    routed = _routed(state, proposal.routing, approving=approving)
    if barred := refusal(state.caller, "proposals.decide", routed):
        return barred
    signed = any(each.by == state.caller.actor for each in proposal.approvals)
    if approving and signed and proposal.status == "pending":
        missing = proposal.approvals_needed - len(proposal.approvals)
        message = f"You have already approved this. It needs {missing} more, from others."
        return Refusal("conflict", message, proposal_id=proposal.id)
    return None


def sign(state: Context, proposal: StoredProposal, *, edited: bool) -> bool:
    """Add the caller's approval of the preview shown, and say whether that is enough.

    An edit starts the count again. It may route the proposal away from its editor, whose approval
    then does not count.
    """
    if edited:
        proposal.review.signatures = None
    refresh(state, proposal, state.now if edited else None)
    if proposal.review.routing is None:
        return True
    if barred := why_not(state, proposal.as_of(state.now), approving=True):
        if edited:
            return False
        raise barred
    by, seat = state.caller.actor, _find_person(state, state.caller.actor)[1]
    mine = Signature(by=by, at=state.now, seat=seat, digest=proposal.shown.digest)
    if not _counts(state, proposal, mine):
        raise Refusal("forbidden", "Your role here has just changed, so nothing was approved.")
    proposal.review.signatures = [*(proposal.review.signatures or ()), mine]
    return len(proposal.review.signatures) >= proposal.review.routing.approvals


def _routed(state: Context, routing: Routing | None, *, approving: bool) -> Routed:
    routing = routing or Routing()
    return Routed(routing.deciders(state.now), routing.excluded, approving)


def _counts(state: Context, proposal: StoredProposal, signature: Signature) -> bool:
    approver, seat = _find_person(state, signature.by)
    if approver is None or seat != signature.seat or signature.digest != proposal.shown.digest:
        return False
    routed = _routed(state, proposal.review.routing, approving=True)
    return allows(approver, "proposals.decide", routed)


def _find_person(state: Context, name: str) -> tuple[Principal | None, str | None]:
    from greenroom.gate.storage.people import find_person  # Routine writes never load it.

    return find_person(state, name)
