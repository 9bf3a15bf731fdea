"""Previewing a write on top of earlier ones to the same thing, and checking it after them."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from greenroom.connections.binding import Binding
from greenroom.connections.previews.prediction import Prediction, intent_of
from greenroom.connections.previews.reading import Read, Reading
from greenroom.connections.previews.values import MISSING, at, replaced, same
from greenroom.gate.model.calls import Observation
from greenroom.gate.values.canonical import digest
from greenroom.upstream.messages import Json

# An earlier write that has happened: its card, and what a read just afterwards found changed.
Done = tuple[Json, Observation | None]


def thing_of(tool: Binding, read: Read) -> str:
    """Two writes are to the same thing if the same read previews them."""
    return digest([tool.connection.id, read.call.tool.name, read.call.arguments])[:24]


def applied(tool: Binding, arguments: Json, reading: Reading, prediction: Prediction) -> Reading:
    """What the read would find after a write whose effect is predicted."""
    if intent_of(tool, arguments).action == "deletes":
        return _holding(reading, MISSING)
    value = reading.value
    for change in prediction.changes or ():
        value = replaced(value, (*prediction.record_path, *change.path), change.after)
    return _holding(reading, value)


def without_side_effects(reading: Reading, earlier: Iterable[Done]) -> Reading:
    """Take back what the system itself changed along with earlier writes, such as a version.

    A preview on top of those writes could not know that. Anyone else's change stays, and so still
    makes the later write stale.
    """
    value = reading.value
    for card, observed in reversed(list(earlier)):
        drawn = [row["path"] for name in ("changes", "unchanged") for row in card.get(name, ())]
        for row in observed.changes if observed else ():
            path = (*card.get("record_path", ()), *row["path"])
            predicted = any(row["path"][: len(each)] == each for each in drawn)
            left = MISSING if row["kind"] == "removed" else row["after"]
            if not predicted and value is not MISSING and same(at(value, path), left):
                value = replaced(value, path, MISSING if row["kind"] == "added" else row["before"])
    return reading if value is reading.value else _holding(reading, value)


def _holding(reading: Reading, value: Any) -> Reading:
    """The rest of an HTTP reply stays. The rest of an MCP result would repeat the old value."""
    is_http = "status" in reading.result and value is not MISSING
    return replace(reading, value=value, result=reading.result | {"body": value} if is_http else {})
