"""Keeping an inferred read from getting in a write's way.

Nobody chose that read. It may be one that the credential is not allowed, or a list of everything.
"""

import re
from http import HTTPStatus
from typing import Any

from greenroom.connections.binding import Binding
from greenroom.connections.previews.values import Path
from greenroom.gate.values.canonical import canonical
from greenroom.gate.values.sizes import shortened
from greenroom.upstream.messages import Json, Reply
from greenroom.upstream.openapi.routes import entries_of, steps_of
from greenroom.upstream.words import spelt_words, words_of

# A longer list tells a reviewer nothing, and some entry of it is always changing.
LIST_BYTES = 100_000
LAST_CHANGE = re.compile(r"(date|last)?_?(updated|modified)_?(at|on)?", re.IGNORECASE)
_REFUSALS = (HTTPStatus.FORBIDDEN, HTTPStatus.METHOD_NOT_ALLOWED, HTTPStatus.NOT_IMPLEMENTED)


def refusal(reply: Reply) -> str | None:
    """Why this read will never work, if it is so. A rate limit or an outage passes."""
    if reply.status in _REFUSALS and reply.cause != "unavailable":
        return f"is refused (HTTP {reply.status})"
    if reply.is_cut and not reply.digest and reply.outcome == "delivered":
        return "gives too much to compare"
    return "does not take these arguments" if reply.cause == "invalid_arguments" else None


def entries(tool: Binding, value: Any) -> list[Any] | None:
    """The entries of what was read, if it is a list."""
    assert tool.reader
    if (operation := tool.reader.operation) is None:
        return entries_of(value, tool.reader.name)
    return entries_of(value, "".join(steps_of(operation.path)[-1:]))


def is_long_list(tool: Binding, value: Any) -> bool:
    return entries(tool, value) is not None and len(canonical(value)) > LIST_BYTES


def narrowed(tool: Binding, arguments: Json, value: Any) -> tuple[Any, str] | None:
    """The entry that the write names in a list, and a note. Its neighbours may then change."""
    if not (tool.inferred and tool.inferred.entry) or (listed := entries(tool, value)) is None:
        return None
    argument = tool.inferred.entry
    wanted = str(arguments.get(argument))
    found = [each for each in listed if _is_called(each, argument, wanted)]
    name = shortened(wanted, 100)
    if not found:
        return [], (
            f"The list that was read does not show {name}, which may be new or on another page. "
            "Only that is checked."
        )
    note = f"This is the entry for {name} in the list that was read. The others are not checked."
    return found[0] if len(found) == 1 else found, note


def _is_called(entry: Any, argument: str, wanted: str) -> bool:
    """A number can be any count, so it names an entry only as its id. A word does in any field."""
    fields = entry if isinstance(entry, dict) else {"id": entry}
    names = {"id", "number", *words_of(argument)}
    return any(
        str(value) == wanted and (not wanted.isdecimal() or set(words_of(name)) <= names)
        for name, value in fields.items()
        if isinstance(value, str | int)
    )


def tallies(tool: Binding, parent: Any) -> list[Path]:
    """The fields that any addition to a collection changes in the thing which holds it.

    If they were checked, the first of twenty new issues would make the other nineteen stale.
    """
    if not (tool.inferred and (noun := tool.definition.adds_to) and isinstance(parent, dict)):
        return []
    thing = noun.split()[-1]

    def is_tally(name: str, value: Any) -> bool:
        counts = re.search(rf"(^| ){thing}(e?s|(e?s)? count(er)?)$", " ".join(spelt_words(name)))
        return type(value) is int if counts else bool(LAST_CHANGE.fullmatch(name))

    return [(name,) for name, value in parent.items() if is_tally(name, value)]
