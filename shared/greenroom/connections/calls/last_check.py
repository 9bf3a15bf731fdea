"""Whether a write's card is still true, by a read that was made just before its send."""

from datetime import timedelta

from greenroom.connections.binding import Binding
from greenroom.connections.calls import plans
from greenroom.connections.calls.undo_parts import EarlierParts
from greenroom.connections.jobs import Send
from greenroom.connections.previews import stacking
from greenroom.connections.previews.prediction import predict
from greenroom.connections.previews.present import Present, card_of, unreadable_card
from greenroom.connections.previews.reading import Read, Reading, Unhelpful, Unreadable, reading_of
from greenroom.gate.context import Context
from greenroom.gate.jobs.final_check import Failed, NotDelivered, check_rules
from greenroom.gate.model.change_sets import NOT_YET_READ
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.policy.facts import Facts
from greenroom.gate.proposals import groups, rulings
from greenroom.upstream.messages import Reply

# A write that follows others may read their effects, which nothing can tell from a colleague's. So
# it is checked before the first of them instead, and that check is good for this long.
CHECK_LASTS = timedelta(minutes=10)
ON_TOP_OF_STEPS = "on_top_of_steps"
_STALE = "Not sent. What the system holds has changed since this was approved."


def check(state: Context, tool: Binding, job: Send, read: Read | None, seen: Reply | None) -> None:
    proposal = state.get(StoredProposal.key(id=state.proposal_id)) if state.proposal_id else None
    if proposal and proposal.call.at:
        _check_step_alone(state, proposal, tool, job, read, seen)
    if job.basis is None or (proposal and _was_checked_first(state, proposal)):
        return
    if seen is None or read is None:
        raise Failed("stale", f"Not sent. The preview of {job.tool} has changed.")
    try:
        reading = reading_of(tool, job.arguments, read, seen)
    except Unreadable as error:
        raise _unreadable(job, read, seen, error) from None
    reading = _as_previewed(state, proposal, tool, read, reading) if proposal else reading
    if predict(tool, job.arguments, read, reading).basis != job.basis:
        raise Failed("stale", _STALE)


def _check_step_alone(
    state: Context,
    proposal: StoredProposal,
    tool: Binding,
    job: Send,
    read: Read | None,
    seen: Reply | None,
) -> None:
    """Put a step to the rules with the card that it would have if it were proposed now."""
    facts = rulings.as_approved(state, proposal)[proposal.call.at or 0]
    rules = state.workspace.policy.covering(facts.tool, facts.token_id, facts.token_name)
    if not any(rule.reads_preview for rule in rules):
        return
    now, data = None, None
    if read and seen:
        try:
            reading = reading_of(tool, job.arguments, read, seen)
            now = Present(read, reading, predict(tool, job.arguments, read, reading))
        except Unreadable as error:
            # A person may have agreed to send it unread. Otherwise the rules must see it first.
            if not (isinstance(error, Unhelpful) or facts.preview_kind == "unread"):
                raise _unreadable(job, read, seen, error) from None
            data = unreadable_card(tool, job.arguments, error)
    data = plans.finished(tool, job.arguments, data or card_of(tool, job.arguments, now))
    check_rules(state, alone := facts._replace(proposal_data=data, unknown=()))
    _check_same_rule(state, proposal, facts, alone)


def _check_same_rule(state: Context, proposal: StoredProposal, shown: Facts, alone: Facts) -> None:
    """An earlier step can change what a rule reads, in a way that no preview foresaw."""
    foreseen, found = (list(state.workspace.policy.routing_rules(it)) for it in (shown, alone))
    asks_more = any(it.effect == "review" or it.routes for it in found if it not in foreseen)
    if asks_more if proposal.review.by_person else found != foreseen:
        raise Failed("stale", f"{_STALE} Another rule now applies to it.")


def _was_checked_first(state: Context, proposal: StoredProposal) -> bool:
    call = proposal.call
    if call.checked_at is None or state.now > call.checked_at + CHECK_LASTS:
        return False
    if call.at:
        return NOT_YET_READ in proposal.payload.card.steps[call.at - 1].proposal_data
    card = proposal.payload.card.proposal_data
    return card.get("preview_kind") == "context" and not card["changes"]


def _as_previewed(
    state: Context, proposal: StoredProposal, tool: Binding, read: Read, reading: Reading
) -> Reading:
    if proposal.call.at:
        earlier = EarlierParts(state, proposal.payload.arguments).done(tool, read)
        earlier += done_beneath(proposal, proposal.call.at)
    else:
        earlier = plans.done(groups.beneath(state, proposal.payload.card.snapshot))
    return stacking.without_side_effects(reading, earlier)


def done_beneath(proposal: StoredProposal, number: int) -> list[stacking.Done]:
    """The steps that this one was previewed on top of, and that have happened since."""
    cards = [each.proposal_data for each in proposal.payload.card.steps]
    beneath = cards[number - 1].get(ON_TOP_OF_STEPS, ())
    outcomes = (each for each in proposal.payload.outcomes if each.number in beneath)
    return [(cards[each.number - 1], each.observed) for each in outcomes]


def _unreadable(job: Send, read: Read, seen: Reply, error: Unreadable) -> Exception:
    if read.call.dry_run and seen.outcome == "upstream_error":
        return Failed("stale", f"Not sent. Its dry run fails now. {error}")
    why = f"Connection {job.connection}: its present state could not be read. {error}"
    return NotDelivered(why, seen.retry_after)
