"""What a reviewer may change in a change set."""

from greenroom.base.errors import Refusal
from greenroom.gate.context import Context
from greenroom.gate.model.change_sets import DROP, steps_of
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.policy.facts import Facts
from greenroom.gate.policy.rules import Policy
from greenroom.gate.proposals import quorum, rulings
from greenroom.gate.proposals.replans import Replan, changed_arguments


def check(
    state: Context, proposal: StoredProposal, proposed: Replan, current: Replan, chosen: Replan
) -> None:
    """A step can be edited as it could be alone, and nothing can change up to the last one sent."""
    outcomes = proposal.payload.outcomes
    asked, before, after = (
        steps_of(each.arguments, each.plan.steps, outcomes) for each in (proposed, current, chosen)
    )
    sent = max((each.number for each in outcomes), default=0)
    toggled = {*current.arguments.get(DROP, ())} ^ {*chosen.arguments.get(DROP, ())}
    for old, new in zip(before[:sent], after[:sent], strict=True):
        if changed_arguments(old.written, new.written) or str(new.number) in map(str, toggled):
            why = f"Step {sent} has happened, so step {new.number} can no longer be changed."
            raise Refusal("conflict", why, proposal_id=proposal.id)
    policy, writes = state.workspace.policy, chosen.writes(state, proposal)
    pairs = zip(before, after, strict=True)
    edited = {new.number for old, new in pairs if changed_arguments(old.written, new.written)}
    _check_editor(state, proposal, edited & writes.keys())
    for first, old, new in zip(asked, before, after, strict=True):
        names = changed_arguments(first.written, new.written)
        if not (names and (facts := writes.get(new.number))):
            continue
        unedited = facts._replace(
            arguments=first.arguments, proposal_data=first.card.proposal_data, unknown=first.unknown
        )
        if old.card.dropped_because:
            _check_put_back(policy, proposal, new.number, unedited)
        for allowed in (*_limits(policy, unedited), *_limits(policy, facts)):
            if barred := [name for name in names if name not in allowed]:
                may = f"only {', '.join(allowed)}" if allowed else "nothing"
                message = (
                    f"The policy lets a reviewer change {may} in step {new.number}, not "
                    f"{barred[0][:60]}. The proposal is still pending."
                )
                raise Refusal("denied", message, proposal_id=proposal.id)


def _check_editor(state: Context, proposal: StoredProposal, numbers: set[int]) -> None:
    """An edit can route a step away from its reviewers, so only they may make one.

    A step that several rules may apply to keeps all their reviewers, however it is edited.
    """
    quorum.refresh(state, routed := proposal.model_copy(deep=True))
    asked = routed.review.routing.each if routed.review.routing else []
    certain = [number for number in numbers if sum(number in it.steps for it in asked) == 1]
    quorum.check_decides_steps(state, routed, certain, approving=True)


def _check_put_back(policy: Policy, proposal: StoredProposal, number: int, unedited: Facts) -> None:
    """While a step is left out, nothing keeps what its rule asks, which no edit may lessen."""
    if any(rule.routes for rule in policy.routing_rules(unedited)):
        why = f"Step {number} was left out, so it can be put back only as it was proposed."
        raise Refusal("conflict", why, proposal_id=proposal.id)


def _limits(policy: Policy, facts: Facts) -> list[list[str]]:
    """What each rule that may decide the step lets a reviewer change. See `Policy.editable`."""
    rules = policy.covering(facts.tool, facts.token_id, facts.token_name)
    asking = (it for it in rules if it.editable is not None or it.effect != "auto_approve")
    return [it.editable for it in rulings.may_decide(facts, asking) if it.editable is not None]
