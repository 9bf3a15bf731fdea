"""What a reviewer may change in a change set."""

from greenroom.base.errors import Refusal
from greenroom.gate.context import Context
from greenroom.gate.model.change_sets import DROP, steps_of
from greenroom.gate.model.stored import StoredProposal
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
    writes = chosen.writes(state, proposal)
    for first, new in zip(asked, after, strict=True):
        names = changed_arguments(first.written, new.written)
        if not (names and (facts := writes.get(new.number))):
            continue
        unedited = facts._replace(
            arguments=first.arguments, proposal_data=first.card.proposal_data, unknown=first.unknown
        )
        for allowed in map(state.workspace.policy.editable, (unedited, facts)):
            if allowed is not None and (barred := [name for name in names if name not in allowed]):
                may = f"only {', '.join(allowed)}" if allowed else "nothing"
                message = (
                    f"The policy lets a reviewer change {may} in step {new.number}, not "
                    f"{barred[0][:60]}. The proposal is still pending."
                )
                raise Refusal("denied", message, proposal_id=proposal.id)
