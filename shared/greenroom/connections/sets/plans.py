"""A change set's plan: its steps' cards, and the jobs that check and send them."""

from datetime import timedelta

from greenroom.base.aws.table import Conflict
from greenroom.base.errors import Refusal
from greenroom.connections.binding import ACTS_AS, ask_together
from greenroom.connections.calls import plans, queue
from greenroom.connections.jobs import CheckSteps, Send
from greenroom.connections.names import account_name
from greenroom.connections.previews.present import changed_since
from greenroom.connections.previews.reading import Unhelpful
from greenroom.connections.previews.summaries import summary
from greenroom.connections.runner import relay
from greenroom.connections.sets.net_change import net_change
from greenroom.connections.sets.previews import Previewed, previewed
from greenroom.connections.sets.steps import Step, about_step, for_step, steps_to_send
from greenroom.gate.context import Context
from greenroom.gate.jobs.final_check import Failed, Later, NotDelivered
from greenroom.gate.jobs.work import JobRun
from greenroom.gate.model.change_sets import UNDO, SetStep, listed
from greenroom.gate.model.plans import Plan, Snapshot, StepCard
from greenroom.gate.model.proposal import Failure, Preview
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.proposals.transaction import Transaction
from greenroom.gate.values.canonical import canonical, digest
from greenroom.gate.values.references import references_in
from greenroom.upstream.messages import Json, Validate

# What the cards of all the steps may take together.
_CARD_BYTES = 600_000
_WENT_STALE = "What this acts on has changed since the undo was proposed."
_SOONEST, _LATEST = timedelta(seconds=2), timedelta(minutes=2)


def plan(state: Context, arguments: Json, *, is_undo: bool = False) -> Plan:
    title, steps = steps_to_send(state, arguments, is_undo=is_undo)
    proposal = state.proposal
    earlier = plans.earlier_preview(proposal, arguments)
    if proposal and earlier and _holds(state, proposal, earlier, steps):
        data, snapshot, cards = earlier.proposal_data, earlier.snapshot, earlier.steps
    else:
        if proposal and not earlier:
            _check_edit(state, proposal, steps)
        found = _previewed(state, steps, arguments)
        cards = _cards(state, found, earlier)
        if undo := arguments.get(UNDO):
            _note_conflicts(proposal, found, cards, undo)
        data = net_change([each for each in found if not each.step.dropped_because], cards)
        # The arguments too, since a card that was cut does not show all of an edit.
        basis = digest([[(it.snapshot.basis, it.pinned) for it in cards], arguments])[:24]
        snapshot = Snapshot(kind=data["preview_kind"], basis=basis)
        kept = (each.proposal_data for each in cards if not each.dropped_because)
        if people := sorted({each[ACTS_AS] for each in kept if ACTS_AS in each}):
            data[ACTS_AS] = " and ".join(people)
        if undo:
            data["cannot_undo"] = undo["cannot_undo"]
        if undo and undo["follows"]:
            snapshot.on_top_of, snapshot.needs_them = {undo["follows"]: ""}, True
    held = ((it.number, plans.why_held(cards[it.number - 1].proposal_data)) for it in steps)
    return Plan(
        summary=title,
        preview=data,
        snapshot=snapshot,
        steps=cards,
        held_because=next((f"Step {number}: {why}" for number, why in held if why), None),
        finish=CheckSteps(),
    )


def recheck(state: Context, proposal: StoredProposal) -> Json | None:
    """Which steps' things have changed, if any that can be read has."""
    snapshot = proposal.payload.card.snapshot
    if not (snapshot and not snapshot.outdated and (steps := _still_to_send(state, proposal))):
        return None
    stale = _stale(proposal, previewed(state, steps, proposal.payload.arguments, proposal))
    return {"stale_steps": stale} if stale else None


def check_steps(work: JobRun) -> None:
    state = work.state()
    proposal = state.get(StoredProposal.key(id=work.stored.proposal_id))
    if proposal is None or proposal.call.job_id != work.stored.id:
        raise Conflict  # The job became readable before its approval did.
    if (steps := _still_to_send(state, proposal)) is None:
        raise Failed(
            Failure.STALE, "Not sent. A tool of it was changed or removed since its approval."
        )
    for connection in {each.tool.connection.id: each.tool.connection for each in steps}.values():
        if connection.kind == "runner" and (offline := relay.offline_since(state, connection)):
            waited = state.now - proposal.approval.at
            raise Later(state.now + min(max(waited / 10, _SOONEST), _LATEST), reason=offline)
    found = previewed(state, steps, proposal.payload.arguments, proposal)
    if stale := _stale(proposal, found):
        why = f"What the system holds for {listed(stale)} has changed since this was approved."
        raise Failed(Failure.STALE, f"Not sent. {why}")
    for each in found:
        if each.error and proposal.payload.card.steps[each.step.number - 1].snapshot.basis:
            raise NotDelivered(
                f"The state for step {each.step.number} cannot be read. {each.error}"
            )

    def begin(tx: Transaction) -> None:
        for approved in tx.state.get_many([proposal.ref]):
            approved.call.checked_at = state.now
            tx.send_next_step(approved)

    work.commit(begin)


def send(state: Context, proposal: StoredProposal, step: SetStep) -> Send:
    card = step.card
    person = card.proposal_data.get(ACTS_AS)
    line = account_name(card.tool.partition("_")[0], person)
    return Send(
        job_id=queue.job_id(state, line, in_order=proposal.review.by_person),
        connection_id=card.pinned[0],
        tool=card.tool,
        pinned=card.pinned[1],
        arguments={},
        basis=card.snapshot.basis,
        is_step=True,
        person=person,
        token_id=proposal.token_id if person else None,
    )


def _holds(state: Context, proposal: StoredProposal, earlier: Preview, steps: list[Step]) -> bool:
    """Whether an earlier preview serves. The reviewer approves it, and the send checks it."""
    if not (earlier.snapshot and earlier.snapshot.holds and _is_pinned(earlier.steps, steps)):
        return False
    # A set that stopped midway has changed things itself, which its later steps may read.
    is_retry = proposal.status == "failed" and bool(proposal.payload.outcomes)
    return not (is_retry and recheck(state, proposal))


def _is_pinned(cards: list[StepCard], steps: list[Step]) -> bool:
    return all(cards[each.number - 1].pinned == _pinned(each) for each in steps)


def _pinned(step: Step) -> tuple[str, str]:
    return step.tool.connection.id, step.tool.entry.version


def _still_to_send(state: Context, proposal: StoredProposal) -> list[Step] | None:
    """None if a tool is no longer as it was previewed."""
    steps = []
    for each in (it for it in proposal.set_steps() if it.is_waiting):
        if (
            tool := plans.binding_of(state, each.card.tool)
        ) is None or tool.entry.state != "pinned":
            return None
        tool = for_step(state, tool, proposal.payload.arguments, each.number, proposal)
        steps.append(Step(each.number, tool, each.arguments, None))
    return steps if _is_pinned(proposal.payload.card.steps, steps) else None


def _stale(proposal: StoredProposal, found: list[Previewed]) -> list[int]:
    def is_stale(now: Previewed) -> bool:
        basis = proposal.payload.card.steps[now.step.number - 1].snapshot.basis
        # An outage passes. A read that will never work again, or a failing dry run, does not.
        passes = now.error and not (isinstance(now.error, Unhelpful) or now.is_refused)
        return basis is not None and now.basis != basis and not passes

    return [each.step.number for each in found if is_stale(each)]


def _check_edit(state: Context, proposal: StoredProposal, steps: list[Step]) -> None:
    if all(each.dropped_because for each in steps):
        message = "That would leave no step to send. Reject it instead."
        raise Refusal("invalid_input", message, proposal_id=proposal.id)
    # An edit is read afresh, which must not hide a change to what the reviewer was shown.
    if recheck(state, proposal):
        raise Refusal("conflict", f"Nothing ran. {plans.CHANGED}", proposal_id=proposal.id)


def _previewed(state: Context, steps: list[Step], arguments: Json) -> list[Previewed]:
    """No step is read for until every step's arguments have passed."""

    def request(step: Step) -> Validate:
        unknown = tuple(place for place, _ in references_in(step.arguments))
        return Validate(tool=step.tool.definition, arguments=step.shown, unknown=unknown)

    requests = [(step.tool, request(step)) for step in steps]
    ask_together(state, requests)
    for step, (tool, asked) in zip(steps, requests, strict=True):
        if (checked := tool.ask(state, asked)).outcome != "delivered":
            raise about_step(step.number, tool.refusal(checked))
    return previewed(state, steps, arguments)


def _note_conflicts(
    proposal: StoredProposal | None, found: list[Previewed], cards: list[StepCard], undo: Json
) -> None:
    """An undo's step says whose work it would lose, also once a reviewer has put it back in."""
    links = proposal.reverses if proposal else None
    for number in (each.step.number for each in found):
        card, went_stale = cards[number - 1], links and links[number - 1].went_stale
        if conflict := _WENT_STALE if went_stale else undo["conflicts"].get(str(number)):
            card.proposal_data["conflict"] = conflict
        if note := undo["notes"].get(str(number)):
            card.proposal_data["notes"] = [*card.proposal_data.get("notes", ()), note]


def _cards(state: Context, found: list[Previewed], earlier: Preview | None) -> list[StepCard]:
    """Every step's card, in order. A step that has happened keeps the one that it ran with."""
    shown = state.proposal.payload.card.steps if state.proposal else []
    cards, drawn = dict(enumerate(shown, 1)), {each.step.number: each.card() for each in found}
    state.load(
        plans.Executed.key(call=plans.call_of(tool.entry.name, sent, tool.connection.person))
        for tool, sent in ((it.step.tool, it.step.arguments) for it in found)
    )
    was_stale = earlier and earlier.snapshot and earlier.snapshot.outdated
    left = _CARD_BYTES
    # The smallest first, so that what one does not need goes to the others.
    by_size = sorted(found, key=lambda each: len(canonical(drawn[each.step.number])))
    for place, each in enumerate(by_size):
        step, data = each.step, drawn[each.step.number]
        if was_stale and earlier and each.now and not each.follows:
            old = earlier.steps[step.number - 1]
            if old.snapshot.basis != each.basis:
                data |= changed_since(step.tool, state, step.shown, old.proposal_data, each.now)
        data |= plans.twin_of(state, step.tool, step.arguments)
        data = plans.finished(step.tool, step.shown, data, left // (len(found) - place))
        left -= len(canonical(data).encode())
        cards[step.number] = StepCard(
            tool=step.tool.entry.name,
            summary=summary(step.tool, step.shown),
            proposal_data=data,
            snapshot=Snapshot(kind=data["preview_kind"], basis=each.basis),
            pinned=_pinned(step),
            dropped_because=step.dropped_because,
        )
    return [cards[number] for number in sorted(cards)]
