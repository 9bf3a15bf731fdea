"""A write's thing as it is now, with the write's effect on it."""

from contextlib import suppress
from typing import Any, NamedTuple

from greenroom.connections.binding import Binding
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
from greenroom.connections.previews.values import MISSING, differences, label, same
from greenroom.gate.context import Context
from greenroom.upstream.messages import Json
from greenroom.upstream.openapi import files


class Present(NamedTuple):
    read: Read
    reading: Reading
    prediction: Prediction

    @property
    def is_exact(self) -> bool:
        """Whether what the read would find afterwards is known. A dry run does not tell that."""
        return self.prediction.changes is not None and not self.read.call.dry_run

    def on(self, tool: Binding, arguments: Json, reading: Reading) -> "Present":
        """The same write, on another state of its thing."""
        return Present(self.read, reading, predict(tool, arguments, self.read, reading))


def present(tool: Binding, state: Context, arguments: Json, turn: int = 1) -> Present | None:
    if (read := read_for(tool, arguments)) is None:
        return None
    reading = reading_of(tool, arguments, read, tool.ask(state, read.call, turn=turn))
    return Present(read, reading, predict(tool, arguments, read, reading))


def may_be_restless(tool: Binding, now: Present) -> bool:
    is_list = tool.inferred and (
        now.reading.digest or surroundings.entries(tool, now.reading.value)
    )
    return bool(is_list)


def check_steady(tool: Binding, state: Context, arguments: Json, now: Present) -> None:
    """Give up on a list that changes at every read, since it would make every write stale."""
    again = present(tool, state, arguments, turn=2) if may_be_restless(tool, now) else None
    if again and again.prediction.basis != now.prediction.basis:
        raise Unhelpful(tool, "gives another answer each time")


def unreadable_card(tool: Binding, arguments: Json, error: Unreadable) -> Json:
    shown = _shown(tool, arguments)
    if isinstance(error, Unhelpful):
        return card.without_preview(shown) | {"notes": [str(error)]}
    return card.unread(tool, shown, read_or_none(tool, arguments), error)


def card_of(tool: Binding, arguments: Json, now: Present | None) -> Json:
    shown = _shown(tool, arguments)
    return card.previewed(tool, shown, *now) if now else card.without_preview(shown)


def _shown(tool: Binding, arguments: Json) -> Json:
    shown: Json = quirks.readable(tool.entry, files.readable(tool.definition.operation, arguments))
    return shown


def read_or_none(tool: Binding, arguments: Json) -> Read | None:
    try:
        return read_for(tool, arguments)
    except Unreadable:
        return None


def changed_since(
    tool: Binding, state: Context, arguments: Json, shown: Json, now: Present
) -> Json:
    """How the state differs from the one on an earlier card, and whether it ever holds still."""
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
        again = present(tool, state, arguments, turn=2)
        first = present(tool, state, arguments)
        if first and again and again.prediction.basis != first.prediction.basis:
            moved = differences(record(first.reading.value), record(again.reading.value))
            restless += [each.path for each in moved]
    written = [each.path for each in now.prediction.changes or () if each.kind != "removed"]
    names = sorted({label(path) for path in restless if path and path not in written})
    advice = card.ignore_advice(tool, state.caller.workspace.id, names) if names else None
    return found | {"advice": advice or shown.get("advice")}
