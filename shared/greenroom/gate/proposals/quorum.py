"""Counting a proposal's approvals, and checking that each comes from someone who may give it."""

from collections.abc import Collection, Sequence
from datetime import datetime
from itertools import chain

from greenroom.base.errors import Refusal
from greenroom.gate.authorize import Routed, refusal
from greenroom.gate.context import Context
from greenroom.gate.model.change_sets import listed
from greenroom.gate.model.proposal import Proposal
from greenroom.gate.model.stored import Signature, StoredProposal
from greenroom.gate.policy import token_names
from greenroom.gate.policy.routing import SPONSOR, Requirement, Routing, StepRequirement
from greenroom.gate.proposals import lines, rulings, secret_masks
from greenroom.gate.storage.principal import Principal
from greenroom.gate.tools.catalogue import MissingPack
from greenroom.gate.values.canonical import canonical


def refresh(state: Context, proposal: StoredProposal, since: datetime | None = None) -> None:
    """Route a pending proposal by the policy as it is now, and drop approvals that do not count.

    A delay before escalation runs from `since`, by default the time of proposing.
    """
    review = proposal.review
    try:
        writes = rulings.as_approved(state, proposal) if state.workspace.policy.routes else {}
    except MissingPack:
        writes = {}  # The stored routing stands. Nothing can be approved without the pack.
    asked = {
        number: [
            rule.routing(since or proposal.opening.at, review.sponsor)
            for rule in state.workspace.policy.routing_rules(facts)
        ]
        for number, facts in writes.items()
    }
    routing = review.routing or Routing()
    if any(each.names(SPONSOR) for rules in asked.values() for each in rules):
        sponsor = _stand_in(state, proposal.belongs_to)
        asked = {number: [it.naming(sponsor) for it in rules] for number, rules in asked.items()}
    named = _named_sponsor(state, proposal, [routing, *chain(*asked.values())])
    unasked = {n for n, facts in writes.items() if named and rulings.needs_nobody(state, facts)}
    if proposal.is_set:
        routing = Routing(each=_of_steps(proposal, routing.each, asked, named, unasked))
    else:
        # Several rules apply if one's condition raised an error. The last one applied names the
        # reviewers, so end with the rule that needs most approvals, or the earliest of those.
        strictest_first = sorted(asked.get(1, ()), key=lambda each: each.approvals, reverse=True)
        for each in reversed(strictest_first):
            routing = routing.tightened(each)
        if named and not unasked:
            routing = routing.limited(named, strictest_first)
    review.routing = None if routing == Routing() else routing
    _count(state, proposal)


def present(state: Context, proposal: StoredProposal, now: datetime | None = None) -> Proposal:
    """As callers see it, with the approvals that still count and what it now waits for."""
    if proposal.status == "pending":
        refresh(state, proposal)
    secret_masks.note_paths(state, proposal)
    seen = proposal.as_of(now or state.now, state.caller)
    seen.delay = lines.delay(state, proposal) or seen.delay
    return seen


def check_decider(state: Context, proposal: StoredProposal, *, approving: bool) -> None:
    if barred := _barred(state, state.caller, proposal, approving=approving):
        raise barred


def check_decides_steps(
    state: Context, proposal: StoredProposal, numbers: Collection[int], *, approving: bool
) -> None:
    """Refuse what the caller could not do to one of these steps of a change set, were it alone."""
    for it in proposal.review.routing.each if proposal.review.routing else ():
        steps = [number for number in it.steps if number in numbers]
        if steps and (barred := _refusal(state, state.caller, proposal, it, approving)):
            message = f"{listed(steps).capitalize()}: {barred.message}"
            message += "" if approving else " So can an admin."
            raise Refusal(barred.code, message, proposal_id=proposal.id)


def why_not(state: Context, proposal: Proposal, *, approving: bool) -> Refusal | None:
    """Why the caller cannot approve this as it stands, or cannot reject it."""
    if barred := _barred(state, state.caller, proposal, approving=approving):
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
        return not _barred(state, state.caller, proposal, approving=True)
    if barred := why_not(state, proposal.as_of(state.now), approving=True):
        if edited:
            return False
        raise barred
    by, seat = state.caller.actor, _find_person(state, state.caller.actor)[1]
    mine = Signature(by=by, at=state.now, seat=seat, digest=proposal.shown.digest)
    proposal.review.signatures = [*(proposal.review.signatures or ()), mine]
    _count(state, proposal)
    if mine not in (proposal.review.signatures or ()):
        raise Refusal("forbidden", "Your role here has just changed, so nothing was approved.")
    return len(proposal.review.signatures) >= proposal.review.routing.approvals


def _named_sponsor(
    state: Context, proposal: StoredProposal, routings: Sequence[Routing]
) -> str | None:
    """The proposal's sponsor, if they are named and cannot approve it as just any reviewer.

    A rule that names nobody is then stricter than one that names them. So they must not keep their
    say through an edit, a new policy, or a change set that mixes the two.
    """
    name = proposal.belongs_to
    if not (name and any(it.names(name) for each in routings for it in each.requirements)):
        return None
    person, _ = _find_person(state, name)
    is_anyone = person and not _refusal(state, person, proposal, Requirement(), True)
    return None if is_anyone else name


def _of_steps(
    proposal: StoredProposal,
    earlier: list[StepRequirement],
    asked: dict[int, list[Routing]],
    named: str | None,
    unasked: set[int],
) -> list[StepRequirement]:
    """What the steps still to be sent ask. As for one write, that never becomes less."""
    found: dict[str, StepRequirement] = {}
    for number in (each.number for each in proposal.set_steps() if each.is_waiting):
        old = [_bare(each) for each in earlier if number in each.steps]
        new = [_bare(each) for each in asked.get(number, ()) if each != Routing()]
        # Every rule that may match applies, if a value that one reads is not known yet.
        if len(old) == len(new) == 1:
            new = [old[0].tightened(new[0])]
        elif not {*map(_who, new)} - {*map(_who, old)}:
            new = old
        else:
            new += [each for each in old if _who(each) not in map(_who, new)]
        if named and number not in unasked:
            new = [each.limited(named, asked.get(number, ())) for each in new or [Requirement()]]
        for each in dict(zip(map(canonical, new), new, strict=True)).values():
            found.setdefault(canonical(each), StepRequirement(**dict(each), steps=[]))
            found[canonical(each)].steps.append(number)
    return list(found.values())


def _bare(requirement: Requirement) -> Requirement:
    return Requirement(**{name: getattr(requirement, name) for name in Requirement.model_fields})


def _who(requirement: Requirement) -> str:
    return canonical(requirement.model_copy(update={"escalates_at": None}))


def _count(state: Context, proposal: StoredProposal) -> None:
    """Keep the signatures that still count, and see which of a set's requirements they meet."""
    review, approvers = proposal.review, {}
    shown = review.signatures and proposal.shown.digest
    for each in review.signatures or ():
        person, seat = _find_person(state, each.by)
        is_current = person and (seat, shown) == (each.seat, each.digest)
        if person and is_current and not _barred(state, person, proposal, approving=True):
            approvers[each.by] = each, person
    review.signatures = [signature for signature, _ in approvers.values()] or None
    if review.routing and (requirements := review.routing.each):
        for it in requirements:
            it.given = sum(
                not _refusal(state, who, proposal, it, True) for _, who in approvers.values()
            )
        review.routing = Routing.of_all(requirements, len(approvers))


def _barred(
    state: Context, person: Principal, proposal: Proposal | StoredProposal, *, approving: bool
) -> Refusal | None:
    """Whoever may decide any step of a change set has a say in it."""
    routing = proposal.routing if isinstance(proposal, Proposal) else proposal.review.routing
    requirements = (routing or Routing()).requirements
    refusals = [_refusal(state, person, proposal, each, approving) for each in requirements]
    return refusals[0] if all(refusals) else None


def _refusal(
    state: Context,
    person: Principal,
    proposal: Proposal | StoredProposal,
    requirement: Requirement,
    approving: bool,
) -> Refusal | None:
    issuer = token_names.issuer(proposal.token_name)
    routed = Routed(requirement.deciders(state.now), requirement.excluded, approving, issuer)
    return refusal(person, "proposals.decide", routed)


def _stand_in(state: Context, sponsor: str | None) -> str:
    from greenroom.gate.storage.people import stand_in  # Routine writes never load it.

    return stand_in(state, sponsor)


def _find_person(state: Context, name: str) -> tuple[Principal | None, str | None]:
    from greenroom.gate.storage.people import find_person  # Routine writes never load it.

    return find_person(state, name)
