"""YAML from outside as JSON values, in bounded time and memory.

They are built straight from the parser's events. PyYAML's own loader first builds a tree of nodes,
which takes fifty times a file's size in memory.
"""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

import yaml

from greenroom.base.errors import Refusal

# The line of each value, by the keys and list positions that lead to it.
Lines = dict[tuple[str, ...], int]

_DEPTH = 32
_SCALAR = re.compile(
    r"(?P<null>~|null|Null|NULL|)"
    r"|(?P<bool>true|True|TRUE|false|False|FALSE)"
    r"|(?P<int>[-+]?(?:0|[1-9][0-9]*))"
    r"|(?P<float>[-+]?(?:\.[0-9]+|[0-9]+\.[0-9]*|[0-9]+(?=[eE]))(?:[eE][-+]?[0-9]+)?)"
)
_READERS: dict[str | None, Callable[[str], Any]] = {
    "null": lambda _: None,
    "bool": lambda text: text.lower() == "true",
    "int": int,
    "float": float,
}
_STANDARD_TAG = "tag:yaml.org,2002:"


class TooManyValues(Exception):
    """An alias is a few bytes that stand for a whole tree, so a small file can hold a vast one."""


def as_text(source: str | bytes) -> str:
    return source if isinstance(source, str) else source.decode(json.detect_encoding(source))


def load(source: str | bytes, what: str) -> tuple[Any, Lines]:
    """A person's YAML 1.2, in which no slip may pass. `what` begins a refusal: "The policy"."""
    try:
        # Editors indent with tabs and web pages with no-break spaces. PyYAML takes neither.
        builder = _StrictBuilder(as_text(source).expandtabs(2).replace("\xa0", " "))
        return builder.document(), builder.lines
    except RecursionError:
        raise Refusal("invalid_input", f"{what} is nested too deeply.") from None
    except UnicodeError:
        raise Refusal("invalid_input", f"{what} is not Unicode. Save it as UTF-8.") from None
    except (yaml.YAMLError, ValueError, LookupError) as error:
        cause = " ".join(str(error).replace('in "<unicode string>",', "at").split())
        raise Refusal("invalid_input", f"{what} is not valid YAML: {cause}") from None


def load_large(content: bytes, most: int) -> Any:
    """YAML 1.2, in which the country NO is not false and 2031-03-04 is not a date.

    Raises `RecursionError` for a document that is too deep or that contains itself.
    """
    return _Builder(yaml.CSafeLoader(content), most).document()


class _Builder:
    def __init__(self, parser: Any, most: float) -> None:
        self._parser, self._room = parser, most
        self._events: Iterator[Any] = iter(parser.get_event, None)
        # Each anchor's value and the count of values in it, or None until its end is reached.
        self._anchors: dict[str, tuple[Any, float] | None] = {}

    def document(self) -> Any:
        starts = (event for event in self._events if isinstance(event, yaml.NodeEvent))
        value = next((self.build(event) for event in starts), None)
        if second := next(starts, None):
            raise _error("found a second document", second)
        return value

    def build(self, event: Any) -> Any:
        kind, room = type(event), self._room
        if kind is yaml.AliasEvent:
            return self._repeat(event)
        if event.tag and event.tag != "!" and not event.tag.startswith(_STANDARD_TAG):
            raise _error(f"found the unknown tag {event.tag:.40}", event)
        self._count(1)
        if event.anchor:
            self._anchors[event.anchor] = None
        if kind is yaml.ScalarEvent:
            value = self._scalar(event)
        elif kind is yaml.MappingStartEvent:
            value = self._mapping()
        else:
            value = self._sequence()
        if event.anchor:
            self._anchors[event.anchor] = value, room - self._room
        return value

    def _sequence(self) -> list[Any]:
        values: list[Any] = []
        while type(event := next(self._events)) is not yaml.SequenceEndEvent:
            values.append(self._member(len(values), event, event))
        return values

    def _mapping(self) -> dict[str, Any]:
        """Keys are text, as in JSON: a property can be called `200` or `null`."""
        values: dict[str, Any] = {}
        while type(key := next(self._events)) is not yaml.MappingEndEvent:
            is_plain = type(key) is yaml.ScalarEvent and not key.anchor
            name = key.value if is_plain else str(self.build(key))
            value = self._member(name, key, next(self._events))
            if not (name == "<<" and is_plain and not key.style):
                values[name] = value
                continue
            for merged in value if isinstance(value, list) else [value]:
                if not isinstance(merged, dict):
                    raise _error("expected a mapping to merge", key)
                values = merged | values
        return values

    def _repeat(self, alias: Any) -> Any:
        if alias.anchor not in self._anchors:
            raise _error("found an undefined alias", alias)
        if (anchored := self._anchors[alias.anchor]) is None:
            raise RecursionError
        self._count(anchored[1])
        return anchored[0]

    def _count(self, values: float) -> None:
        self._room -= values
        if self._room < 0:
            raise TooManyValues

    def _member(self, name: str | int, start: Any, event: Any) -> Any:
        return self.build(event)

    def _scalar(self, event: Any) -> Any:
        is_typed = event.implicit[0] or (event.tag or "").removeprefix(_STANDARD_TAG) in _READERS
        found = _SCALAR.fullmatch(event.value) if is_typed else None
        return _READERS[found.lastgroup](event.value) if found else event.value


class _StrictBuilder(_Builder):
    """It has no aliases, so the size of its text bounds it. It needs no C parser."""

    def __init__(self, text: str) -> None:
        super().__init__(yaml.SafeLoader(text), most=float("inf"))
        self._events = map(_with_whole_characters, self._events)
        self._path: tuple[str, ...] = ()
        self.lines: Lines = {}

    def _repeat(self, alias: Any) -> Any:
        raise yaml.YAMLError(f"aliases are not supported near line {alias.start_mark.line + 1}")

    def _member(self, name: str | int, start: Any, event: Any) -> Any:
        self._path = path = (*self._path, str(name))
        if len(path) > _DEPTH:
            raise RecursionError
        if path in self.lines:
            raise yaml.YAMLError(f"{path[-1]:.60} is given twice near line {self.lines[path]}")
        self.lines[path] = start.start_mark.line + 1
        value = self.build(event)
        self._path = path[:-1]
        return value

    def _scalar(self, event: Any) -> Any:
        # A key with nothing after it is a slip, which null would hide.
        value = super()._scalar(event) if event.value else ""
        kind = (event.tag or "!").removeprefix(_STANDARD_TAG)
        if isinstance(value, str) and kind not in ("!", "str"):
            raise _error(f"found a value that is no {kind:.40}", event)
        return value


def _with_whole_characters(event: Any) -> Any:
    """JSON escapes an emoji as two halves, which PyYAML leaves apart."""
    if type(event) is yaml.ScalarEvent:
        event.value = event.value.encode("utf-16", "surrogatepass").decode("utf-16")
    return event


def _error(problem: str, event: Any) -> yaml.YAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)
