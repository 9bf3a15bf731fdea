"""A connected write's plan: its preview, and the job that will send it."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from greenroom.base.aws.items import Item
from greenroom.base.errors import Refusal
from greenroom.connections.binding import Binding
from greenroom.connections.calls import queue
from greenroom.connections.jobs import Send
from greenroom.connections.previews import card, quirks, surroundings
from greenroom.connections.previews.prediction import Prediction, predict, state_of
from greenroom.connections.previews.reading import (
    Read,
    Reading,
    Unhelpful,
    Unreadable,
    read_for,
    reading_of,
)
from greenroom.connections.previews.summaries import summary
from greenroom.connections.previews.values import MISSING, differences, label, same
from greenroom.gate.context import Context
from greenroom.gate.model.plans import Effects, Plan, Snapshot
from greenroom.gate.model.proposal import Preview, Proposal
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.proposals.replans import changed_arguments
from greenroom.gate.storage.records import Record
from greenroom.gate.tools.interfaces import State
from greenroom.gate.values.canonical import canonical, digest
from greenroom.gate.values.sizes import ITEM_BYTES
from greenroom.upstream.messages import Json, Validate

DUPLICATE_WINDOW = timedelta(hours=1)
# What a proposal has for its arguments and its preview, leaving room for the result.
_PROPOSAL_BYTES = 300_000
_CHANGED = "What the system holds has changed since this was proposed."


class Executed(Record):
    """The last time that exactly this write was made, or may have been."""

    partition = "executed-writes#{call}"
    guarded = False
    laned = True

    call: str
    proposal_id: str
    at: datetime

    def attributes(self) -> Item:
        return {"ttl": int((self.at + DUPLICATE_WINDOW).timestamp())}


class _Present(NamedTuple):
    read: Read
    reading: Reading
    prediction: Prediction


def plan(tool: Binding, state: Context, arguments: Json) -> Plan:
    if tool.entry.state != "pinned":
        why = f"{tool.entry.name} is {tool.entry.state} upstream. An admin must look at that first."
        raise Refusal("failed", why)
    if state.caller.role == "agent" and state.workspace.freeze:
        raise Refusal("denied", "Nothing is read for a write while the workspace is frozen.")
    earlier = _earlier(state.proposal, arguments)
    # Reuse the first reading: the reviewer approves that one, and the send checks it still holds.
    if earlier and earlier.snapshot and earlier.snapshot.holds:
        data, snapshot = dict(earlier.proposal_data), earlier.snapshot
    else:
        data, snapshot = preview(tool, state, arguments, earlier)
    data.pop("possible_duplicate_of", None)
    twin = state.get(Executed.key(call=digest([tool.entry.name, arguments])))
    if twin and state.now < twin.at + DUPLICATE_WINDOW:
        data["possible_duplicate_of"] = twin.proposal_id
    send = Send(
        job_id=queue.job_id(state, tool.connection.name),
        connection_id=tool.connection.id,
        tool=tool.entry.name,
        pinned=tool.entry.version,
        arguments={} if state.proposal_id else arguments,
        basis=snapshot.basis,
    )
    return Plan(
        summary=summary(tool, arguments),
        preview=data,
        snapshot=snapshot,
        basis=[send.connection_id, send.pinned],
        # The warning itself can quote the system, and the agent may be told why it waits.
        held_because=card.UNREAD if snapshot.kind == "unread" else data.get("warning"),
        finish=send,
    )


def recheck(tool: Binding, state: Context, proposal: StoredProposal) -> Json | None:
    """What to add to the card if the state has changed. None if it has not, or cannot be read."""
    snapshot = proposal.payload.card.snapshot
    basis = snapshot.basis if snapshot and snapshot.holds else None
    try:
        now = _present(tool, state, proposal.payload.approved_arguments) if basis else None
    except Unreadable:
        return None
    if now is None or now.prediction.basis == basis:
        return None
    since = _changed_since(tool, state, proposal.payload.approved_arguments, proposal.shown, now)
    return card.within_size(tool, since, 0)


def follow(state: State, proposal: Proposal) -> Effects | None:
    """An unknown outcome counts as a run, since that is when an agent tries the call again."""
    if proposal.status not in ("executed", "failed"):
        return None
    call = digest([proposal.tool, proposal.approved_arguments])
    if proposal.status == "executed" or proposal.in_doubt:
        return Effects(save=[Executed(call=call, proposal_id=proposal.id, at=state.now)])
    last = state.get(Executed.key(call=call))
    return Effects(delete=[last.ref]) if last and last.proposal_id == proposal.id else None


def _earlier(proposal: StoredProposal | None, arguments: Json) -> Preview | None:
    """The preview that the proposal already has for these arguments."""
    if proposal and same(arguments, proposal.payload.approved_arguments):
        return proposal.shown
    return proposal.original if proposal and same(arguments, proposal.payload.arguments) else None


def preview(
    tool: Binding, state: Context, arguments: Json, earlier: Preview | None
) -> tuple[Json, Snapshot]:
    checked = tool.ask(state, Validate(tool=tool.definition, arguments=arguments))
    if checked.outcome != "delivered":
        raise tool.refusal(state, checked)
    proposal, basis, shown = state.proposal, None, quirks.readable(tool.entry, arguments)
    edited = proposal if proposal and not earlier and _was_read(tool, proposal, arguments) else None
    try:
        now = _present(tool, state, arguments)
        if now and tool.inferred:
            _check_steady(tool, state, arguments, now)
    except Unreadable as error:
        if edited:
            # Without a reading, the edited write would be sent with no check at all.
            why = f"An edit is checked against the current state, which cannot be read. {error}"
            raise Refusal("upstream_error", f"Nothing ran. {why}", proposal_id=edited.id) from None
        if isinstance(error, Unhelpful):
            data = card.without_preview(shown) | {"notes": [str(error)]}
        else:
            data = card.unread(tool, shown, _read_or_none(tool, arguments), error)
    else:
        # An edit is read afresh, which must not hide a change to what the reviewer was shown.
        if edited and recheck(tool, state, edited) is not None:
            raise Refusal("conflict", f"Nothing ran. {_CHANGED}", proposal_id=edited.id)
        data = card.previewed(tool, shown, *now) if now else card.without_preview(shown)
        basis = now.prediction.basis if now else None
        if earlier and _still_true(earlier, data, basis):
            return dict(earlier.proposal_data), Snapshot(kind=data["preview_kind"], basis=basis)
        if now and earlier and earlier.snapshot and earlier.snapshot.outdated:
            data |= _changed_since(tool, state, arguments, earlier, now)
    if notes := quirks.notes(tool.entry, arguments):
        data["notes"] = [*data.get("notes", ()), *notes]
    data |= {"creates": tool.creates} if tool.creates else {}
    data = card.within_size(tool, data, _PROPOSAL_BYTES - _bytes_taken(proposal, arguments))
    return data, Snapshot(kind=data["preview_kind"], basis=basis)


def _check_steady(tool: Binding, state: Context, arguments: Json, now: _Present) -> None:
    """Give up on a list that changes at every read, since it would make every write stale."""
    if now.reading.digest or surroundings.entries(tool, now.reading.value):
        again = _present(tool, state, arguments, turn=2)
        if again and again.prediction.basis != now.prediction.basis:
            raise Unhelpful(tool, "gives another answer each time")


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


def _present(tool: Binding, state: Context, arguments: Json, turn: int = 1) -> _Present | None:
    if (read := read_for(tool, arguments)) is None:
        return None
    reading = reading_of(tool, arguments, read, tool.ask(state, read.call, turn=turn))
    return _Present(read, reading, predict(tool, arguments, read, reading))


def _changed_since(
    tool: Binding, state: Context, arguments: Json, earlier: Preview, now: _Present
) -> Json:
    """How the state differs from the one on an earlier card, and whether it ever holds still."""
    shown = earlier.proposal_data
    if "before" not in shown or shown.get("warning") or now.reading.digest:
        return {}  # One of the two is too large to compare.

    def record(reply: Any) -> Any:
        return state_of(tool, reply, now.prediction.record_path)

    was = MISSING if shown.get("absent") else record(shown["before"])
    changes = list(differences(was, record(now.reading.value)))
    found: Json = {"changed_since": card.change_rows(tool, changes, now.read, now.prediction)}
    last = {tuple(row["path"]): row["after"] for row in shown.get("changed_since", ())}
    restless = [each.path for each in changes if same(last.get(each.path, MISSING), each.before)]
    with suppress(Unreadable):
        again = _present(tool, state, arguments, turn=2)
        if again and again.prediction.basis != now.prediction.basis:
            moved = differences(record(now.reading.value), record(again.reading.value))
            restless += [each.path for each in moved]
    written = [each.path for each in now.prediction.changes or () if each.kind != "removed"]
    names = sorted({label(path) for path in restless if path and path not in written})
    advice = card.ignore_advice(tool, state.caller.workspace.id, names) if names else None
    return found | {"advice": advice or shown.get("advice")}


def _read_or_none(tool: Binding, arguments: Json) -> Read | None:
    try:
        return read_for(tool, arguments)
    except Unreadable:
        return None


def _was_read(tool: Binding, proposal: StoredProposal, edited: Json) -> bool:
    """Whether an edit acts on the same thing whose state the reviewer was shown."""
    shown, now = (
        _read_or_none(tool, each) for each in (proposal.payload.approved_arguments, edited)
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
