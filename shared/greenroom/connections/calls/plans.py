"""A connected write's plan: its preview, and the job that will send it."""

from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from greenroom.base.aws.items import Item
from greenroom.base.errors import Refusal
from greenroom.connections.binding import ACTS_AS, Binding, BoundTool
from greenroom.connections.calls import queue
from greenroom.connections.jobs import Send
from greenroom.connections.previews import card, quirks, stacking
from greenroom.connections.previews.present import (
    Present,
    card_of,
    changed_since,
    check_steady,
    present,
    read_or_none,
    unreadable_card,
)
from greenroom.connections.previews.reading import Unreadable
from greenroom.connections.previews.summaries import summary
from greenroom.connections.previews.values import same
from greenroom.connections.undo.reverses import claim
from greenroom.gate.context import Context
from greenroom.gate.model.plans import Effects, Plan, Snapshot
from greenroom.gate.model.proposal import APPROVALS, Preview, Proposal
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.proposals import groups
from greenroom.gate.proposals.replans import changed_arguments
from greenroom.gate.storage.records import Record
from greenroom.gate.tools.interfaces import State
from greenroom.gate.values.canonical import canonical, digest
from greenroom.gate.values.sizes import ITEM_BYTES
from greenroom.upstream.messages import Json, Validate

DUPLICATE_WINDOW = timedelta(hours=1)
# What a proposal has for its arguments and its preview, leaving room for the result.
_PROPOSAL_BYTES = 300_000
CHANGED = "What the system holds has changed since this was proposed."


class Executed(Record):
    """The last time that exactly this write was made, or may have been."""

    partition = "executed-writes#{call}"
    guarded = False
    laned = True

    call: str
    proposal_id: str
    at: datetime

    @classmethod
    def of(cls, state: Context, tool: str, arguments: Json, person: str | None) -> "Executed":
        call = call_of(tool, arguments, person)
        return cls(call=call, proposal_id=str(state.proposal_id), at=state.now)

    def attributes(self) -> Item:
        return {"ttl": int((self.at + DUPLICATE_WINDOW).timestamp())}


def call_of(tool: str, arguments: Json | None, person: str | None) -> str:
    """On a personal connection, someone else's write is another write, and their own business."""
    return digest([tool, arguments, person] if person else [tool, arguments])


def plan(tool: Binding, state: Context, arguments: Json) -> Plan:
    check_may_plan(tool, state)
    proposal = state.proposal
    earlier = earlier_preview(proposal, arguments)
    snapshot = earlier and earlier.snapshot
    # Reuse the first reading: the reviewer approves that one, and the send checks it still holds.
    if earlier and snapshot and snapshot.holds and groups.still_stand(state, snapshot):
        return _plan(tool, state, arguments, dict(earlier.proposal_data), snapshot)
    if proposal:
        beneath = _open(state, groups.beneath(state, proposal.payload.card.snapshot))
        return _plan(tool, state, arguments, *preview(tool, state, arguments, earlier, beneath))
    alone = _plan(tool, state, arguments, *preview(tool, state, arguments, None))
    return replace(alone, if_held=partial(_on_top, tool, state, arguments, alone.snapshot))


def check_may_plan(tool: Binding, state: Context) -> None:
    if tool.entry.state != "pinned":
        why = f"{tool.entry.name} is {tool.entry.state} upstream. An admin must look at that first."
        raise Refusal("failed", why)
    if state.caller.role == "agent" and state.workspace.freeze:
        raise Refusal("denied", "Nothing is read for a write while the workspace is frozen.")


def _on_top(tool: Binding, state: Context, arguments: Json, alone: Snapshot | None) -> Plan | None:
    """A write that waits will come after its token's earlier ones, unlike one that runs now."""
    thing, token_id = alone and alone.thing, state.caller.token_id
    beneath = groups.open_on(state, token_id, thing) if thing and token_id else []
    # A dry run of a call that is already waiting shows that call, and not a second one after it.
    if state.dry_run and beneath and same(beneath[-1].payload.arguments, arguments):
        beneath.pop()
    if not beneath:
        return None
    return _plan(tool, state, arguments, *preview(tool, state, arguments, None, beneath))


def _plan(tool: Binding, state: Context, arguments: Json, data: Json, snapshot: Snapshot) -> Plan:
    data.pop("possible_duplicate_of", None)
    data |= twin_of(state, tool, arguments)
    send = Send(
        job_id=queue.job_id(state, tool.connection.line, in_order=state.caller.role == "person"),
        connection_id=tool.connection.id,
        tool=tool.entry.name,
        pinned=tool.entry.version,
        arguments={} if state.proposal_id else arguments,
        basis=snapshot.basis,
    )
    if person := tool.connection.person:
        send.person = person
        send.token_id = state.proposal.token_id if state.proposal else state.caller.token_id
    return Plan(
        summary=summary(tool, arguments),
        preview=data,
        snapshot=snapshot.model_copy(update={"connection_id": tool.connection.id}),
        basis=[send.connection_id, send.pinned],
        held_because=why_held(data),
        finish=send,
    )


def why_held(data: Json) -> str | None:
    # The warning itself can quote the system, and the agent may be told why it waits.
    return card.UNREAD if data.get("preview_kind") == "unread" else data.get("warning")


def twin_of(state: Context, tool: Binding, arguments: Json) -> Json:
    twin = state.get(Executed.key(call=call_of(tool.entry.name, arguments, tool.connection.person)))
    is_recent = twin and state.now < twin.at + DUPLICATE_WINDOW
    return {"possible_duplicate_of": twin.proposal_id} if twin and is_recent else {}


def recheck(tool: Binding, state: Context, proposal: StoredProposal) -> Json | None:
    """What to add to the card if the state has changed. None if it has not, or cannot be read."""
    if (now := _read_again(tool, state, proposal)) is None or _is_as_shown(proposal, now):
        return None
    payload, tool = proposal.payload, tool.as_sponsor(state, proposal)
    since = changed_since(tool, state, payload.approved_arguments, payload.card.proposal_data, now)
    return card.within_size(tool, since, 0)


def is_fresh(tool: Binding, state: Context, proposal: StoredProposal) -> bool:
    return (now := _read_again(tool, state, proposal)) is not None and _is_as_shown(proposal, now)


def _is_as_shown(proposal: StoredProposal, now: Present) -> bool:
    snapshot = proposal.payload.card.snapshot
    return snapshot is not None and now.prediction.basis == snapshot.basis


def _read_again(tool: Binding, state: Context, proposal: StoredProposal) -> Present | None:
    """Its thing, on top of the same writes as in its preview. None if that cannot be known."""
    snapshot, arguments = proposal.payload.card.snapshot, proposal.payload.approved_arguments
    if not (snapshot and snapshot.basis and snapshot.holds and groups.still_stand(state, snapshot)):
        return None
    beneath = groups.beneath(state, snapshot)
    if any(each.status in APPROVALS for each in beneath):
        return None  # Nothing tells whether the read would show that one yet. The send checks.
    tool = tool.as_sponsor(state, proposal)
    try:
        now = present(tool, state, arguments)
    except Unreadable:
        return None
    if not (now and beneath):
        return now
    now = now._replace(reading=stacking.without_side_effects(now.reading, done(beneath)))
    return _after(state, _open(state, beneath), tool, arguments, now)[0]


def done(proposals: list[StoredProposal]) -> list[stacking.Done]:
    executed = (each.payload for each in proposals if each.status == "executed")
    return [(each.card.proposal_data, each.observed) for each in executed]


def _open(state: Context, proposals: list[StoredProposal]) -> list[StoredProposal]:
    return [each for each in proposals if groups.is_open(each, state.now)]


def _after(
    state: Context, beneath: list[StoredProposal], tool: Binding, arguments: Json, now: Present
) -> tuple[Present, list[StoredProposal]]:
    """The write on top of these proposals, and those of them whose effect on its thing is known."""
    reading, used = now.reading, []
    for proposal in beneath:
        other, sent = binding_of(state, proposal.call.tool), proposal.payload.approved_arguments
        other = other and other.beside(tool)
        read = other and read_or_none(other, sent)
        if other and read and stacking.thing_of(other, read) == stacking.thing_of(tool, now.read):
            first = now._replace(read=read).on(other, sent, reading)
            if first.is_exact:
                reading = stacking.applied(other, sent, reading, first.prediction)
                used.append(proposal)
    return now.on(tool, arguments, reading), used


def binding_of(state: Context, name: str) -> Binding | None:
    """The connected write of this name, if there is one."""
    tool = state.tool(name)
    return tool.binding if isinstance(tool, BoundTool) and tool.writes else None


def follow(state: State, proposal: Proposal) -> Effects | None:
    """An unknown outcome counts as a run, since that is when an agent tries the call again."""
    if proposal.status not in ("executed", "failed"):
        return None
    call = call_of(proposal.tool, proposal.approved_arguments, proposal.proposal_data.get(ACTS_AS))
    if proposal.status == "executed" or proposal.in_doubt:
        return Effects(save=[Executed(call=call, proposal_id=proposal.id, at=state.now)])
    last = state.get(Executed.key(call=call))
    return Effects(delete=[last.ref]) if last and last.proposal_id == proposal.id else None


def earlier_preview(proposal: StoredProposal | None, arguments: Json) -> Preview | None:
    """The preview that the proposal already has for these arguments."""
    if proposal and same(arguments, proposal.payload.approved_arguments):
        return proposal.shown
    return proposal.original if proposal and same(arguments, proposal.payload.arguments) else None


def preview(
    tool: Binding,
    state: Context,
    arguments: Json,
    earlier: Preview | None,
    beneath: list[StoredProposal] | None = None,
) -> tuple[Json, Snapshot]:
    checked = tool.ask(state, Validate(tool=tool.definition, arguments=arguments))
    if checked.outcome != "delivered":
        raise tool.refusal(checked)
    proposal, snapshot = state.proposal, Snapshot(kind="none")
    edited = proposal if proposal and not earlier and _was_read(tool, proposal, arguments) else None
    try:
        if now := present(tool, state, arguments):
            check_steady(tool, state, arguments, now)
    except Unreadable as error:
        if edited:
            # Without a reading, the edited write would be sent with no check at all.
            why = f"An edit is checked against the current state, which cannot be read. {error}"
            raise Refusal("upstream_error", f"Nothing ran. {why}", proposal_id=edited.id) from None
        data = unreadable_card(tool, arguments, error)
    else:
        # An edit is read afresh, which must not hide a change to what the reviewer was shown.
        if edited and recheck(tool, state, edited) is not None:
            raise Refusal("conflict", f"Nothing ran. {CHANGED}", proposal_id=edited.id)
        if now and beneath:
            alone, (now, beneath) = now, _after(state, beneath, tool, arguments, now)
            snapshot.on_top_of = {each.id: groups.version(each) for each in beneath} or None
            snapshot.needs_them = now.prediction.basis != alone.prediction.basis or None
        data = card_of(tool, arguments, now)
        if now:
            snapshot.basis = now.prediction.basis
            snapshot.thing = stacking.thing_of(tool, now.read) if now.is_exact else None
        if earlier and _still_true(earlier, data, snapshot.basis):
            snapshot.kind = data["preview_kind"]
            return dict(earlier.proposal_data), snapshot
        if now and earlier and earlier.snapshot and earlier.snapshot.outdated:
            data |= changed_since(tool, state, arguments, earlier.proposal_data, now)
    if snapshot.on_top_of:
        data["on_top_of"] = [*snapshot.on_top_of][-1]
    snapshot.kind = data["preview_kind"]
    room = _PROPOSAL_BYTES - _bytes_taken(proposal, arguments)
    return finished(tool, arguments, data, room), snapshot


def finished(tool: Binding, arguments: Json, data: Json, room: int = _PROPOSAL_BYTES) -> Json:
    """A card with what its tool's settings add to it, cut to `room` bytes."""
    if notes := quirks.notes(tool.entry, arguments):
        data = data | {"notes": [*data.get("notes", ()), *notes]}
    data = card.within_size(tool, data | ({"creates": tool.creates} if tool.creates else {}), room)
    data |= {ACTS_AS: tool.connection.person} if tool.connection.person else {}
    # After the cut, since an undo has only what the card has kept.
    return data | claim(tool, arguments, data)


def _still_true(earlier: Preview, data: Json, basis: str | None) -> bool:
    """Whether a card of format 2 says all that a new one would, so that its approvals can stand."""
    if "preview_kind" in earlier.proposal_data or "warning" in earlier.proposal_data:
        return False
    given = data.get("read", {}).get("arguments", {}) if data["changes"] else {}
    rows = [[None, it["value"]] for it in data["sent"] if it["label"] not in given]
    rows += [[it["before"], it["after"]] for it in (*data["changes"], *data.get("unchanged", ()))]
    shown = [[it["before"], it["after"]] for it in earlier.changes]
    unchanged = earlier.snapshot is not None and earlier.snapshot.basis == basis
    return unchanged and sorted(map(canonical, rows)) == sorted(map(canonical, shown))


def _was_read(tool: Binding, proposal: StoredProposal, edited: Json) -> bool:
    """Whether an edit acts on the same thing whose state the reviewer was shown."""
    shown, now = (
        read_or_none(tool, each) for each in (proposal.payload.approved_arguments, edited)
    )
    snapshot = proposal.payload.card.snapshot
    if not (shown and now and snapshot and snapshot.basis):
        return False
    return same(shown.call.arguments, now.call.arguments)


def _bytes_taken(stored: StoredProposal | None, arguments: Json) -> int:
    """What the proposal holds besides this preview."""
    if stored is None or not (edits := changed_arguments(stored.payload.arguments, arguments)):
        return len(
            canonical([arguments, stored and stored.payload.edits and stored.shown]).encode()
        )
    # An edit is kept as its before and after, and again as the reviewer sent it.
    sent = [edit.after for edit in edits.values()]
    taken = len(
        canonical([stored.payload.arguments, stored.original or stored.shown, edits, sent]).encode()
    )
    if taken > ITEM_BYTES:
        advice = "Reject it with a reason, so that the agent can propose it again."
        raise Refusal("too_large", f"This proposal is too large to keep with that edit. {advice}")
    return taken
