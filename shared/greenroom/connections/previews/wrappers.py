"""Finding the record inside a reply such as `{"result": {…}, "success": true}`."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from greenroom.connections.previews.values import Path, at, leaves
from greenroom.upstream.words import words_of

# Words that say nothing about what they hold, so a field of that name is likely to be a wrapper's.
_GENERIC = {"data", "result", "record", "item", "value", "response", "payload", "object"}
_DEEPEST = 3


@dataclass(frozen=True)
class Clues:
    """What is known of the record before the reply is looked at."""

    # The fields that the write sets.
    fields: Collection[str]
    # The argument that names it, and that argument's value.
    subject: tuple[str, Any] | None
    # The words of the read's name and path.
    nouns: Collection[str]


def record_path(reply: Any, outline: Any, clues: Clues) -> Path:
    """Where the record plainly is. In any doubt it is the whole reply, which checks more."""
    path: Path = ()
    while len(path) < _DEEPEST and (step := _inner(at(reply, path), at(outline, path), clues)):
        path = (*path, step)
    return path


def _inner(holder: Any, outline: Any, clues: Clues) -> str | None:
    if isinstance(holder, list):
        return "0" if len(holder) == 1 and _is_subject(holder[0], clues) else None
    if not isinstance(holder, dict) or any(name in holder for name in clues.fields):
        return None
    found = [name for name in holder if _is_record(holder, name, at(outline, [name]), clues)]
    return found[0] if len(found) == 1 else None


def _is_record(holder: dict[str, Any], name: str, outline: Any, clues: Clues) -> bool:
    """Require two signs, since one alone could also fit the record's owner or its settings."""
    inner = holder[name]
    if isinstance(inner, list) and len(inner) == 1 and _is_subject(inner[0], clues):
        inner, outline = inner[0], at(outline, ["0"])
    if not isinstance(inner, dict):
        return False
    rest = {other: each for other, each in holder.items() if other != name}
    if not rest:
        return True
    if _is_subject(rest, clues) or _is_subject(rest.get("metadata"), clues):
        return False
    known = inner.keys() | (outline if isinstance(outline, dict) else {})
    named = set(words_of(name)) <= {*_GENERIC, *clues.nouns}
    has_fields = bool(clues.fields) and all(field in known for field in clues.fields)
    only_flags = all(isinstance(each, bool) or not each for _, each in leaves(rest))
    return named + has_fields + _is_subject(inner, clues) + (named and only_flags) >= 2


def _is_subject(record: Any, clues: Clues) -> bool:
    """Whether it has the id that was asked for: under the argument's name, or a part of that."""
    if not (isinstance(record, dict) and clues.subject):
        return False
    argument, value = clues.subject
    names = {"id", "name", *words_of(argument)}
    return any(
        set(words_of(name)) <= names and isinstance(each, str | int) and str(each) == str(value)
        for name, each in record.items()
    )
