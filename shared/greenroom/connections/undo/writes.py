"""A write as its proposal keeps it, and what that says of the state before and after it."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from greenroom.connections.binding import Binding
from greenroom.connections.previews.prediction import predict
from greenroom.connections.previews.present import read_or_none
from greenroom.connections.previews.reading import Read, Reading
from greenroom.connections.previews.values import MISSING, FieldChange, Path, at, replaced
from greenroom.upstream.messages import Json


class Irreversible(Exception):
    """Its message tells a reviewer why."""


@dataclass(frozen=True)
class Write:
    """Every path here starts at the read's reply, and not at the record inside that."""

    tool: Binding
    arguments: Json
    card: Json
    # These two are known once it has run. `observed` stays None if nothing was read back.
    result: Json | None = None
    observed: list[Json] | None = None

    @cached_property
    def read(self) -> Read | None:
        return read_of(self.tool, self.arguments)

    @property
    def was_read(self) -> bool:
        """Whether the card was made from the state just ahead of this very write."""
        shown = self.card.get("preview_kind") in ("exact", "context")
        return shown and self.read is not None and not self.card.get("not_yet_read")

    @property
    def absent(self) -> bool:
        return self.was_read and bool(self.card.get("absent"))

    @property
    def before(self) -> Any:
        if not self.was_read:
            raise Irreversible("What was there before it is not known.")
        if "before" not in self.card or self.card.get("warning"):
            raise Irreversible("What was there before it is too large to keep whole.")
        return MISSING if self.absent else self.card["before"]

    @property
    def record_path(self) -> Path:
        return tuple(self.card.get("record_path", ()))

    @cached_property
    def predicted(self) -> list[FieldChange] | None:
        """Each field that an exact write sets, changed or not. The card's rows may be cut."""
        if self.card.get("preview_kind") != "exact" or not self.read:
            return None
        return effect_of(self.tool, self.arguments, self.read, self.before)

    @property
    def changed(self) -> list[FieldChange]:
        return [each for each in self.predicted or () if each.kind != "unchanged"]

    @property
    def seen(self) -> list[FieldChange]:
        """What the read-back found changed, where its rows hold the whole values."""
        return [
            FieldChange(
                (*self.record_path, *row["path"]),
                MISSING if row["kind"] == "added" else row["before"],
                MISSING if row["kind"] == "removed" else row["after"],
            )
            for row in self.observed or ()
            if _is_whole(row)
        ]

    @property
    def is_seen_whole(self) -> bool:
        return self.observed is not None and all(map(_is_whole, self.observed))

    @property
    def after(self) -> Any:
        """The state that it left. A system may store a value otherwise than was predicted."""
        return applied(self.before, [*self.changed, *self.seen])


def read_of(tool: Binding, arguments: Json) -> Read | None:
    """A dry run tells what a call would do, and not what is there."""
    return None if tool.entry.dry_run_with else read_or_none(tool, arguments)


def effect_of(tool: Binding, arguments: Json, read: Read, state: Any) -> list[FieldChange] | None:
    prediction = predict(tool, arguments, read, Reading(state, {}))
    if prediction.changes is None:
        return None
    where = prediction.record_path
    return [FieldChange((*where, *it.path), it.before, it.after) for it in prediction.changes]


def applied(state: Any, changes: list[FieldChange]) -> Any:
    for each in changes:
        if each.after is not MISSING or at(state, each.path) is not MISSING:
            state = replaced(state, each.path, each.after)
    return state


def _is_whole(row: Json) -> bool:
    ends = [each[-40:] for each in (row["before"], row["after"]) if isinstance(each, str)]
    return "line" not in row and not any(re.search(r"… \(\d+ more cut\)$", it) for it in ends)
