"""Reading a thing again after a write, and comparing that with what its card predicted."""

from typing import Any

from greenroom.connections.accounts import NoAccount
from greenroom.connections.binding import ACTS_AS, Binding
from greenroom.connections.previews import card
from greenroom.connections.previews.prediction import Prediction, predict, unignored
from greenroom.connections.previews.reading import Read, Reading, Unreadable, read_for, reading_of
from greenroom.connections.previews.values import MISSING, FieldChange, at, record_changes, same
from greenroom.gate.context import Context
from greenroom.gate.model.calls import Card, Observation
from greenroom.gate.model.plans import StepCard
from greenroom.gate.storage.records import Record
from greenroom.upstream.messages import READ_ONLY, Json, Reply
from greenroom.upstream.outlines import outline_of

# A proposal keeps this much room for recording how it ended.
_OBSERVED_BYTES = 12_000


class Misses(Record):
    """How often an exact preview of this tool has not come true."""

    partition = "preview-misses#{connection_id}"
    sort = "{tool}"
    laned = True

    connection_id: str
    tool: str
    count: int = 0


def observe(tool: Binding, arguments: Json, before: Reply, after: Reply) -> Observation | None:
    """What the write changed. `before` was read just ahead of it, to leave out earlier changes."""
    try:
        if (read := read_for(tool, arguments)) is None:
            return None
        old, new = (reading_of(tool, arguments, read, each) for each in (before, after))
    except Unreadable:
        return None
    if old.digest or new.digest:
        return None  # It is too large to compare.
    prediction = predict(tool, arguments, read, old)
    was, now = (_record(tool, arguments, read, each) for each in (old, new))
    # What the card predicted comes ahead of the hashes and times that changed with it.
    predicted = {each.path for each in prediction.changes or ()}
    changes = sorted(record_changes(was, now), key=lambda each: each.path not in predicted)
    rows = card.change_rows(tool, changes, read, prediction)
    kept = card.within_size(tool, {"changes": rows}, _OBSERVED_BYTES)["changes"]
    return Observation(changes=kept, as_predicted=_came_true(tool, prediction, was, now))


def present_state(
    tool: Binding, state: Context, arguments: Json, shown: Card | StepCard
) -> Json | None:
    """For a write whose outcome is unknown: what is there now, and which side that matches."""
    # A dry run tells what a second call would do, and not what is there.
    if not (shown.snapshot and shown.snapshot.basis) or tool.entry.dry_run_with:
        return None
    try:
        tool = tool.as_person(state, shown.proposal_data.get(ACTS_AS))
        if (read := read_for(tool, arguments)) is None:
            return None
        reading = reading_of(tool, arguments, read, tool.ask(state, read.call))
    except (Unreadable, NoAccount) as error:
        return {
            "matches": None,
            "verdict": f"The present state cannot be read. {error}",
            "rows": [],
        }
    as_before = predict(tool, arguments, read, reading).basis == shown.snapshot.basis
    as_after, rows = None, []
    data = shown.proposal_data
    if "before" in data and not data.get("warning") and not reading.digest:
        old = Reading(MISSING if data.get("absent") else data["before"], {})
        prediction = predict(tool, arguments, read, old)
        was, now = (_record(tool, arguments, read, each) for each in (old, reading))
        as_after = _came_true(tool, prediction, was, now)
        rows = _side_by_side(prediction, was, now, read)
    matches = {(True, True): "both", (True, False): "before", (False, True): "after"}.get(
        (as_before, bool(as_after)), "neither"
    )
    verdict = _VERDICTS[matches]
    if shown.snapshot.kind != "exact":
        # Such a read may not show the effect at all, as a repository does not show a new comment.
        matches = "before" if as_before and not rows else "neither"
        verdict = _VERDICTS["unchanged" if matches == "before" else "changed"]
    elif matches == "neither" and as_after is None:
        verdict = _VERDICTS["changed"]
    kept = card.within_size(tool, {"changes": rows}, _OBSERVED_BYTES)["changes"]
    return {"matches": matches, "verdict": verdict, "rows": kept}


_VERDICTS = {
    "before": "The present state matches the one before the write. It may yet arrive late.",
    "after": "The present state matches the predicted one, though someone else could have set it.",
    "both": "The write would change nothing that can be read, so the present state cannot tell.",
    "neither": "The present state matches neither the one before the write nor the predicted one.",
    "changed": "The state has changed since before the write, whose effect was not predicted.",
    "unchanged": (
        "What was read is as it was before, but this read may not show the write's effect. "
        "Look in the system itself."
    ),
}


def _record(tool: Binding, arguments: Json, read: Read, reading: Reading) -> Any:
    return unignored(tool, reading.value, predict(tool, arguments, read, reading).record_path)


def _came_true(tool: Binding, prediction: Prediction, was: Any, now: Any) -> bool | None:
    """A system may change fields of its own, such as a time, but none that a write could set."""
    if prediction.changes is None:
        return None
    predicted = [each.path for each in prediction.changes]
    body = tool.definition.input_schema.get("properties", {}).get("body")
    writable = outline_of(body, {})
    declared = at(tool.reader.reply, prediction.record_path) if tool.reader else None

    def could_be_set(name: str) -> bool:
        """A body may also carry a field only to say which version it replaces."""
        is_value = f"body.{name}" not in (tool.entry.unrelated or ())
        offered = at(writable, [name]) not in (MISSING, READ_ONLY)
        return is_value and offered and at(declared, [name]) != READ_ONLY

    surprises = [
        each
        for each in record_changes(was, now)
        if not any(each.path[: len(path)] == path for path in predicted)
        and (each.after is MISSING or not each.path or could_be_set(each.path[0]))
    ]
    return not surprises and all(_holds(each, now) for each in prediction.changes)


def _holds(change: FieldChange, now: Any) -> bool:
    """A system with fixed fields removes one by emptying it."""
    found = at(now, change.path)
    emptied = change.after is MISSING and change.path and found in (None, "", [], {})
    return bool(emptied) or same(found, change.after)


def _side_by_side(prediction: Prediction, was: Any, now: Any, read: Read) -> list[Json]:
    """`after` is the predicted value, and `value` the present one. A missing field has no key."""
    rows, predicted = [], prediction.changes
    for each in record_changes(was, now) if predicted is None else predicted:
        after = MISSING if predicted is None else each.after
        sides = {"before": each.before, "after": after, "value": at(now, each.path)}
        known = {side: value for side, value in sides.items() if value is not MISSING}
        rows.append(card.row_about(each.path, read, prediction) | known)
    return rows
