"""The steps that would undo some proposals, and a reason for each write that has none."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from greenroom.connections.accounts import NoAccount
from greenroom.connections.binding import ACTS_AS, Binding, ask_together
from greenroom.connections.calls import plans
from greenroom.connections.previews import stacking
from greenroom.connections.previews.present import card_of, present
from greenroom.connections.previews.reading import Unreadable
from greenroom.connections.records import Entry
from greenroom.connections.undo.conflicts import Reverse, Rewind, reads_needed
from greenroom.connections.undo.writes import Irreversible, Write, read_of
from greenroom.gate.context import Context
from greenroom.gate.model.change_sets import MOST_STEPS
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.policy.facts import Facts
from greenroom.gate.proposals import rulings
from greenroom.gate.values.arguments import BODY_BYTES
from greenroom.gate.values.canonical import canonical
from greenroom.gate.values.references import references_in
from greenroom.gate.values.sizes import shortened
from greenroom.upstream.messages import Call, Json, Validate


class UndoStep(NamedTuple):
    # The write that it undoes.
    proposal_id: str
    step: int
    summary: str
    tool: str
    arguments: Json
    conflict: str | None
    note: str | None
    # The same for every step that one read previews.
    thing: str | None
    # As whom the write was made, if its connection is personal.
    person: str | None


class Found(NamedTuple):
    steps: list[UndoStep]
    cannot_undo: list[Json]


class _Done(NamedTuple):
    proposal_id: str
    step: int
    summary: str
    # Or why nothing can be said of it.
    write: Write | str


def steps_that_undo(state: Context, latest_first: list[StoredProposal]) -> Found:
    done = [each for proposal in latest_first for each in _done(state, proposal)]
    writes = [each.write for each in done if isinstance(each.write, Write)]
    binding_of = partial(_binding, state)
    _ask(state, [asked for each in writes for asked in reads_needed(each, binding_of)])
    stays: dict[int, str] = {}
    # A write that turns out to stay changes what the reverses of earlier ones will find.
    while True:
        rewind, reverses, reasons = Rewind(state, binding_of), {}, dict(stays)
        for place, each in enumerate(done):
            if isinstance(each.write, str):
                reasons[place] = each.write
            elif place in stays:
                rewind.skip(each.write)
            else:
                try:
                    reverses[place] = rewind.reverse(each.write)
                except Irreversible as error:
                    reasons[place] = str(error)
        _ask(state, [asked for each in reverses.values() for asked in _checks(each)])
        refused = {place: why for place, it in reverses.items() if (why := _refusal(state, it))}
        if not refused:
            break
        stays |= refused
    names = ("proposal_id", "step", "summary", "reason")
    return Found(
        [_step(done[place], reverse) for place, reverse in reverses.items()],
        [dict(zip(names, (*done[it][:3], reasons[it]), strict=True)) for it in sorted(reasons)],
    )


def _done(state: Context, proposal: StoredProposal) -> Iterator[_Done]:
    """Its writes that have happened and have no undo, the last first."""
    payload, secrets = proposal.payload, proposal.secrets()
    snapshot = payload.card.snapshot

    def about(number: int, summary: str, write: Write | str) -> Iterator[_Done]:
        if str(number) not in (proposal.undos or {}):
            yield _Done(proposal.id, number, shortened(secrets.masked(summary), 200), write)

    if proposal.is_erased or proposal.in_doubt:
        why = "Its outcome is unknown. Resolve that first." if proposal.in_doubt else None
        yield from about(1, payload.card.summary, why or "It has been erased.")
    elif not proposal.has_ended:
        if payload.outcomes:
            why = "It is still open. Cancel or reject it first."
            yield from about(1, payload.card.summary, why)
    elif proposal.is_set:
        for step in reversed(proposal.set_steps()):
            if outcome := step.outcome:
                seen = outcome.observed.changes if outcome.observed else None
                facts = step.arguments, step.card.proposal_data, outcome.result, seen
                write = _write(state, step.card.pinned[0], step.card.tool, *facts)
                yield from about(step.number, step.card.summary, write)
    elif proposal.status == "executed" and not snapshot:
        yield from about(1, payload.card.summary, "Only a connected write can be undone.")
    elif proposal.status == "executed" and snapshot:
        seen = payload.observed.changes if payload.observed else None
        facts = payload.approved_arguments, payload.card.proposal_data, payload.result, seen
        write = _write(state, snapshot.connection_id, proposal.call.tool, *facts)
        yield from about(1, payload.card.summary, write)


def _write(
    state: Context,
    connection_id: str | None,
    name: str,
    arguments: Json,
    card: Json,
    result: Json | None,
    observed: list[Json] | None,
) -> Write | str:
    if (tool := plans.binding_of(state, name)) is None:
        return f"{name} has been hidden or removed since."
    if tool.connection.id != str(connection_id).partition("~")[0]:
        return f"The connection {tool.connection.name} may lead to another system by now."
    try:
        tool = tool.as_person(state, card.get(ACTS_AS))
    except NoAccount as needed:
        return f"Only whoever made it can take it back. {needed.message}"
    if tool.connection.id != connection_id:
        return f"It was made as {tool.connection.person}, who has been removed since."
    return Write(tool, arguments, card, result, observed)


def _binding(state: Context, entry: Entry) -> Binding:
    if (tool := plans.binding_of(state, entry.name)) is None:
        raise Irreversible(f"Its reverse, {entry.name}, has been hidden or removed since.")
    return tool


def _checks(reverse: Reverse) -> Iterator[tuple[Binding, Call | Validate]]:
    yield reverse.tool, Validate(tool=reverse.tool.definition, arguments=reverse.arguments)
    if read := read_of(reverse.tool, reverse.arguments):
        yield reverse.tool, read.call


def _ask(state: Context, asked: list[tuple[Binding, Call | Validate]]) -> None:
    """In batches that are no larger than a change set's, which share one timeout."""
    for start in range(0, len(asked), MOST_STEPS):
        ask_together(state, asked[start : start + MOST_STEPS])


def _refusal(state: Context, reverse: Reverse) -> str | None:
    """Why this step would get its whole undo refused."""
    tool, arguments = reverse.tool, reverse.arguments
    if len(canonical(arguments).encode()) > BODY_BYTES:
        return f"Its reverse would be larger than the {BODY_BYTES // 1024} KB that a call may be."
    if any(references_in(arguments)):
        return "An old value would be taken for a reference to another step."
    checked = tool.ask(state, Validate(tool=tool.definition, arguments=arguments))
    if checked.cause == "invalid_arguments":
        # The problem itself can quote a value, and that may be a secret.
        return f"{tool.entry.name} does not take the arguments that would reverse it."
    if checked.outcome != "delivered":
        raise tool.refusal(checked)
    found, caller = state.tool(tool.entry.name), state.caller
    if not (found and any(it.effect == "deny" for it in state.workspace.policy.rules_for(found))):
        return None
    now = None
    with suppress(Unreadable):
        now = present(tool, state, arguments)
    card = plans.finished(tool, arguments, card_of(tool, arguments, now))
    facts = Facts(found, f"person:{caller.actor}", caller.name, arguments, card)
    rule = rulings.denying_rule(state, facts)
    return rule and f"The policy rule {rule} denies its reverse, {tool.entry.name}."


def _step(done: _Done, reverse: Reverse) -> UndoStep:
    read = read_of(reverse.tool, reverse.arguments)
    thing = stacking.thing_of(reverse.tool, read) if read else None
    tool, arguments, conflict, note = reverse
    return UndoStep(
        *done[:3], tool.entry.name, arguments, conflict, note, thing, tool.connection.person
    )
