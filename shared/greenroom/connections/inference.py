"""Choosing the read that previews a write, where neither an admin nor a profile has named one.

It runs when a connection is saved, and a call only looks its choice up.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from greenroom.connections.names import deleted_noun
from greenroom.connections.records import Entry, Inference
from greenroom.upstream.messages import Definition
from greenroom.upstream.words import is_plural, singular, spelt_words, words_of

# In a read's name, these say that it reads, and not what it reads.
_READING = {"get", "read", "fetch", "show", "view", "describe", "retrieve", "lookup", "list", "by"}
# An argument that has only these words could name anything.
_ANY_THING = {"id", "name", "key", "uuid", "number"}


def inferred(entries: Sequence[Entry], definitions: Mapping[str, Definition]) -> list[Entry]:
    """The entries, each with its inference. `definitions` has the pinned ones, by id."""
    pinned = {each.upstream: definitions[each.pinned] for each in entries if each.pinned}
    usable = {
        each.upstream
        for each in entries
        if each.pinned and each.state != "gone" and each.reads(pinned[each.upstream])
    }
    # A GET that `--only` left out has no entry, and so nothing bars it.
    barred = {each.upstream for each in entries} - usable
    reads = _Reads(pinned[name] for name in usable if not pinned[name].operation)

    def choice(entry: Entry) -> Inference | None:
        if (write := pinned.get(entry.upstream)) is None or entry.reads(write):
            return None
        if not write.operation:
            return reads.best_for(write)
        if write.preview and write.preview.name not in barred & pinned.keys():
            return None  # The definition itself names the read.
        for near in write.nearby:
            if near.read.name not in barred:
                return Inference(tool=near.read.name, is_target=near.is_target, entry=near.entry)
        return None

    return [entry.model_copy(update={"inferred": choice(entry)}) for entry in entries]


@dataclass(frozen=True)
class _Shape:
    """What an MCP tool is compared by."""

    name: str
    # The words of its name without a plural's ending, and those of them that had one.
    words: frozenset[str]
    plurals: frozenset[str]
    # Each argument's name and type.
    takes: frozenset[tuple[str, str]]
    needs: frozenset[tuple[str, str]]

    @classmethod
    def of(cls, tool: Definition, *, without: Iterable[str] = ()) -> "_Shape":
        schema = tool.input_schema
        types = {name: _type(each) for name, each in schema.get("properties", {}).items()}
        needs = ((name, types.get(name, "")) for name in schema.get("required", ()))
        spelt = frozenset(spelt_words(tool.name)).difference(without)
        words, plurals = (frozenset(map(singular, it)) for it in (spelt, filter(is_plural, spelt)))
        return cls(tool.name, words, plurals, frozenset(types.items()), frozenset(needs))


def _type(schema: Any) -> str:
    """An optional argument may also be null, and that makes it no other type."""
    if not isinstance(schema, dict):
        return ""
    given = schema.get("type", [])
    choices = [*schema.get("anyOf", ()), *schema.get("oneOf", ())]
    types = {*([given] if isinstance(given, str) else given), *map(_type, choices)} - {"null", ""}
    return "|".join(sorted(types)).replace("array", f"array of {_type(schema.get('items'))}")


def _words(arguments: Iterable[tuple[str, str]]) -> frozenset[str]:
    return frozenset(word for name, _ in arguments for word in words_of(name))


class _Reads:
    """An MCP server's reads, grouped by what they need, so that a write meets only a few."""

    def __init__(self, tools: Iterable[Definition]) -> None:
        self._needing: dict[frozenset[tuple[str, str]], list[_Shape]] = defaultdict(list)
        for tool in tools:
            shape = _Shape.of(tool, without=_READING)
            self._needing[shape.needs].append(shape)

    def best_for(self, tool: Definition) -> Inference | None:
        write = _Shape.of(tool)
        met = (needs for needs in self._needing if needs <= write.takes)
        fits = [fit for needs in met for fit in self._fits(write, needs)]
        best = max((score for score, _ in fits), default=None)
        winners = [read for score, read in fits if score == best]
        if len(winners) != 1:
            return None
        [read] = winners
        # Only `delete_order(order_id)` plainly removes all that `get_order(order_id)` shows.
        same_thing = deleted_noun(tool.name) == set(read.words) and write.takes <= read.takes
        return Inference(
            tool=read.name,
            arguments=sorted(name for name, _ in read.takes & write.takes),
            is_target=same_thing and bool(read.needs),
        )

    def _fits(
        self, write: _Shape, needs: frozenset[tuple[str, str]]
    ) -> Iterable[tuple[tuple[int, ...], _Shape]]:
        """The reads that may show what the write acts on, and how well their names fit."""
        named, own_words = _words(needs) - _ANY_THING, write.words - _words(write.takes)
        most = 0
        for read in self._needing[needs]:
            if len(shared := read.words & write.words) < most:
                continue
            # `list_issues` shows the others, and would make every new issue outdate the next.
            if (read.plurals & shared) - write.plurals:
                continue
            hinted = (read.words & named) - shared
            # A name with no noun, as in `read(path)`, is of whatever its arguments name.
            if not (shared or hinted or (not read.words and read.takes & write.takes)):
                continue
            foreign = len(read.words) - len(shared) - len(hinted)
            # With only an `id` or nothing to go on, the names may differ by the write's verb alone.
            if named or (len(own_words - shared) <= 1 and (needs or not foreign)):
                most = len(shared)
                yield (most, -foreign, len(hinted)), read
