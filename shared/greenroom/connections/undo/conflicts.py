"""Reversing several writes, newest first, without undoing anyone else's work.

Each thing is read once, and then followed backwards through the writes. Where a field is not as a
write left it, and no later one of these writes explains that, someone else has changed it.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from greenroom.connections.binding import Binding
from greenroom.connections.previews import quirks
from greenroom.connections.previews.prediction import intent_of
from greenroom.connections.previews.reading import Read, Unreadable, reading_of
from greenroom.connections.previews.surroundings import LAST_CHANGE
from greenroom.connections.previews.values import (
    MISSING,
    FieldChange,
    Path,
    at,
    differences,
    label,
    leaves,
    path_of,
    replaced,
    same,
    without,
)
from greenroom.connections.records import Entry
from greenroom.connections.undo.reverses import arguments_of, way_back
from greenroom.connections.undo.writes import Irreversible, Write, applied, effect_of, read_of
from greenroom.gate.context import Context
from greenroom.gate.values.canonical import digest
from greenroom.upstream.messages import Call, Json

_UNCHECKED = "Whether anyone has changed this since cannot be checked."


class Reverse(NamedTuple):
    tool: Binding
    arguments: Json
    # Why it is left out unless a reviewer puts it back in.
    conflict: str | None = None
    note: str | None = None


@dataclass
class _Thing:
    # As it would be without the writes that have been passed so far.
    unwritten: Any
    # As the next reverse will find it. That differs if a write stays, or its reverse is left out.
    expected: Any


class _Unknown(Exception):
    """Why a thing cannot be compared."""


class Rewind:
    """Give it executed writes, newest first. It must see those that stay, too."""

    def __init__(self, state: Context, binding_of: Callable[[Entry], Binding]) -> None:
        self._state, self._binding_of = state, binding_of
        self._things: dict[str, _Thing] = {}
        # The writes passed so far to things that have not had to be read yet.
        self._passed: dict[str, list[tuple[Write, bool]]] = {}

    def reverse(self, write: Write) -> Reverse:
        """Raises `Irreversible` for a write that stays."""
        reverse = None
        try:
            reverse = self._reverse(write)
            return reverse
        finally:
            self.skip(write, is_reversed=reverse is not None and not reverse.conflict)

    def skip(self, write: Write, *, is_reversed: bool = False) -> None:
        if not write.read:
            return
        if (key := _key(write.tool, write.read)) in self._things:
            _step_back(self._things[key], write, is_reversed)
        else:
            self._passed.setdefault(key, []).append((write, is_reversed))

    def _reverse(self, write: Write) -> Reverse:
        way = way_back(write)
        tool = self._binding_of(way.entry).beside(write.tool)
        arguments = arguments_of(write, way, tool, None if way.expression else write.after)
        try:
            if (read := _read_of_new_thing(write, tool, arguments)) and (
                found := self._of_new_thing(write, Reverse(tool, arguments), read)
            ):
                return found
            if not (write.read and (write.was_read or write.observed)):
                return Reverse(tool, arguments, note=_UNCHECKED)
            thing = self._thing(write.tool, write.arguments, write.read)
            if way.expression is None and thing.expected is not MISSING:
                arguments = arguments_of(write, way, tool, thing.expected)
            return Reverse(tool, arguments, _conflict(write, thing, Reverse(tool, arguments)))
        except _Unknown as why:
            return Reverse(tool, arguments, f"{_UNCHECKED} {why}")

    def _of_new_thing(self, write: Write, delete: Reverse, read: Read) -> Reverse | None:
        """A create's result is the first state of what it made."""
        thing = self._thing(delete.tool, delete.arguments, read)
        if thing.expected is MISSING or thing.expected == []:
            raise Irreversible("What it created is no longer there.")
        made = quirks.readable(delete.tool.entry, (write.result or {})["body"])
        if not (isinstance(thing.unwritten, dict) and made.keys() & thing.unwritten.keys()):
            return None
        # A create may answer with fewer fields than a read, or leave a related record out.
        moved = [
            each.path
            for each in differences(made, thing.unwritten)
            if each.after is not MISSING and (each.before is not MISSING or each.after)
        ]
        return delete._replace(conflict=_changed_since(delete.tool, moved, ()))

    def _thing(self, tool: Binding, arguments: Json, read: Read) -> _Thing:
        if (key := _key(tool, read)) not in self._things:
            try:
                reading = reading_of(tool, arguments, read, tool.ask(self._state, read.call))
            except Unreadable as error:
                raise _Unknown(str(error)) from None
            if reading.digest:
                raise _Unknown("It is too large to compare.")
            self._things[key] = _Thing(reading.value, reading.value)
            for write, is_reversed in self._passed.pop(key, ()):
                _step_back(self._things[key], write, is_reversed)
        return self._things[key]


def reads_needed(
    write: Write, binding_of: Callable[[Entry], Binding]
) -> Iterator[tuple[Binding, Call]]:
    """What `Rewind` will read for this write, so that many can be read side by side."""
    with suppress(Irreversible):
        way = way_back(write)
        tool = binding_of(way.entry).beside(write.tool)
        arguments = arguments_of(write, way, tool, None) if way.expression else None
        if arguments and (read := _read_of_new_thing(write, tool, arguments)):
            yield tool, read.call
        elif write.read:
            yield write.tool, write.read.call


def _key(tool: Binding, read: Read) -> str:
    """One operation may take an id as a number, and another as a text."""
    arguments = {name: str(each) for name, each in read.call.arguments.items()}
    return digest([tool.connection.id, read.call.tool.name, arguments])


def _read_of_new_thing(write: Write, reverse: Binding, arguments: Json) -> Read | None:
    """A create is previewed beside what will hold it, and its delete beside the thing itself."""
    read, body = read_of(reverse, arguments), (write.result or {}).get("body")
    if not (read and isinstance(body, dict) and intent_of(reverse, arguments).action == "deletes"):
        return None
    is_own = write.read and _key(write.tool, write.read) == _key(reverse, read)
    return None if is_own else read


def _changes_of(write: Write) -> list[FieldChange]:
    """What it is known to have done. What was read back outranks what was predicted."""
    predicted: list[FieldChange] = []
    with suppress(Irreversible):
        predicted = write.changed
    return [*{each.path: each for each in (*predicted, *write.seen)}.values()]


def _step_back(thing: _Thing, write: Write, is_reversed: bool) -> None:
    changes = _changes_of(write)
    ours = [it for it in changes if same(at(thing.unwritten, it.path), it.after)]
    thing.unwritten = applied(thing.unwritten, [_backwards(each) for each in ours])
    if is_reversed:
        thing.expected = applied(thing.expected, [_backwards(each) for each in changes])
    if write.absent and thing.unwritten == {}:
        thing.unwritten = MISSING
    if write.absent and is_reversed:
        thing.expected = MISSING


def _backwards(change: FieldChange) -> FieldChange:
    return FieldChange(change.path, change.after, change.before)


def _conflict(write: Write, thing: _Thing, reverse: Reverse) -> str | None:
    if write.predicted is None and not write.is_seen_whole:
        raise _Unknown("What it changed was not read back whole.")
    if not write.was_read:
        # It followed other steps, so only what was read back is known of the state.
        moved = [it.path for it in write.seen if not same(at(thing.unwritten, it.path), it.after)]
        return _changed_since(write.tool, moved, write.record_path)
    before, now = write.before, thing.unwritten
    if write.predicted is not None and intent_of(write.tool, write.arguments).action == "deletes":
        if same(thing.expected, before):
            raise Irreversible("It is already as it was before.")
        return None if now is MISSING else "It has been made again since."
    after = write.after
    if now is MISSING and after not in (MISSING, {}):
        raise Irreversible("What it wrote is no longer there.")
    own = [each.path for each in write.changed or write.seen if not _is_a_time(each.path)]
    if own and all(same(at(thing.expected, path), at(before, path)) for path in own):
        raise Irreversible("It is already as it was before.")
    if write.absent or not any(value for _, value in leaves(before)):
        # There was nothing, so the reverse takes away all that is there.
        moved = [each.path for each in differences(after, {} if now is MISSING else now)]
    else:
        touched = dict.fromkeys([*own, *_overwritten(write, reverse, thing.expected)])
        moved = [
            path
            for path in touched
            if not any(same(at(now, path), at(side, path)) for side in (after, before))
        ]
    return _changed_since(write.tool, moved, write.record_path)


def _overwritten(write: Write, reverse: Reverse, state: Any) -> list[Path]:
    """A reverse can change more than its write did, as a PUT removes a field added since."""
    read = read_of(reverse.tool, reverse.arguments)
    if not (read and write.read and _key(reverse.tool, read) == _key(write.tool, write.read)):
        return []
    changes = effect_of(reverse.tool, reverse.arguments, read, state) or ()
    return [each.path for each in changes if each.kind != "unchanged"]


def _is_a_time(path: Path) -> bool:
    return bool(path and LAST_CHANGE.fullmatch(path[-1]))


def _changed_since(tool: Binding, paths: list[Path], record_path: Path) -> str | None:
    ignored = [path_of(each) for each in tool.entry.ignore or ()]

    def matters(path: Path) -> bool:
        views = path, path[len(record_path) :]
        return not _is_a_time(path) and all(
            without(probe := replaced({}, each, True), ignored) == probe for each in views if each
        )

    names = [label(it[len(record_path) :])[:60] or "its content" for it in filter(matters, paths)]
    if not names:
        return None
    listed = ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
    return f"Since this write, something else has changed {listed}. Undoing it would lose that."
