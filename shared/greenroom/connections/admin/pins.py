"""Comparing the tools that an upstream offers with those that were accepted. No I/O is done."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from pydantic import BaseModel

from greenroom.connections.names import tool_names
from greenroom.connections.records import Connection, Entry
from greenroom.gate.values.canonical import canonical
from greenroom.upstream.argument_names import with_safe_names
from greenroom.upstream.messages import Definition

# Withheld from agents until the owner accepts them.
WAITING = ("new", "changed", "gone")
_UNSAFE_NAMES = (
    "Some models refuse its arguments' names. Accept this tool by name to give them safe ones, "
    "and change any rule that names them."
)


def compared(
    connection: Connection,
    found: Mapping[str, Definition],
    pinned: Mapping[str, Definition],
    taken: Collection[str],
) -> list[Entry]:
    """A connection's first list is pinned as it is.

    `found` has each definition under its id, and `pinned` the accepted ones that it lacks.
    """
    known = {entry.upstream: entry for entry in connection.tools}
    newcomers = [each.name for each in found.values() if each.name not in known]
    names = tool_names(connection.name, newcomers, [*taken, *(e.name for e in connection.tools)])
    entries = []
    for id, definition in found.items():
        entry = known.pop(definition.name, None) or Entry(
            name=names[definition.name],
            upstream=definition.name,
            access=definition.access,
            state="new",
            pinned=None if connection.listed or definition.unsupported else id,
        )
        stored = pinned.get(entry.pinned or "")
        if stored and _is_unchanged(stored, definition):
            if definition.renamed != stored.renamed:
                # Rules and programs know the pinned names, so only an admin may change them.
                offer = {"state": "pinned", "found": id, "reason": _UNSAFE_NAMES}
                entries.append(entry.model_copy(update=offer))
                continue
            entry = entry.model_copy(update={"pinned": id, "accepted_as": entry.version})
        entries.append(_seen(entry, id, definition))
    gone = {"state": "gone", "found": None, "reason": None}
    entries += [entry.model_copy(update=gone) for entry in known.values() if entry.pinned]
    return sorted(entries, key=lambda entry: entry.name)


def _is_unchanged(stored: Definition, found: Definition) -> bool:
    """Whether the upstream says what it said, even if an earlier release made less of that."""
    if stored.edition >= found.edition:
        return _only_adds(stored, found)

    def as_said(tool: Definition) -> Definition:
        schemas = {"input_schema": _declared(tool.validated_by), "whole_schema": None}
        return tool.model_copy(update=schemas)

    return _only_adds(as_said(with_safe_names(stored)), as_said(found))


def _declared(schema: Any) -> Any:
    """A schema without what the first edition misread: what is required, and a port's type."""
    if isinstance(schema, list):
        return list(map(_declared, schema))
    if not isinstance(schema, dict):
        return schema
    misread = {"required"} if isinstance(schema.get("required"), list) else set()
    misread |= {"type"} if schema.get("format") == "int-or-string" else set()
    return {word: _declared(each) for word, each in schema.items() if word not in misread}


def _only_adds(stored: Any, found: Any) -> bool:
    """Whether they differ only in fields that Greenroom did not keep when it stored the first.

    A later release may learn more from the same description, and that is no change upstream.
    """
    if isinstance(stored, BaseModel) and isinstance(found, BaseModel):
        # No agent reads a reply's outline, and an API may add a field to its replies any day.
        # What is inferred from a write's neighbours is no change to the write either.
        kept = stored.model_fields_set - {"reply", "reply_secrets", "answers_with", "declares_201"}
        kept -= {"nearby", "adds_to"}
        return all(_only_adds(getattr(stored, name), getattr(found, name)) for name in kept)
    if isinstance(stored, tuple) and isinstance(found, tuple):
        return len(stored) == len(found) and all(map(_only_adds, stored, found))
    return canonical(stored) == canonical(found)


def _seen(entry: Entry, id: str, definition: Definition) -> Entry:
    if definition.unsupported:
        state, found = "unsupported", None
    elif entry.pinned == id:
        state, found = "pinned", None
    else:
        state, found = "changed" if entry.pinned else "new", id
    update = {"state": state, "found": found, "reason": definition.unsupported}
    return entry.model_copy(update=update)


def accepted(entry: Entry, definitions: Mapping[str, Definition]) -> Sequence[Entry]:
    """The entry once its change is accepted, or nothing for a tool that has gone."""
    if not entry.found:
        return []
    was_read = not entry.pinned or definitions[entry.pinned].access == "read"
    # A tool that no longer says it only reads must not go on skipping review.
    update: dict[str, Any] = {"state": "pinned", "pinned": entry.found, "found": None}
    if was_read and definitions[entry.found].access == "write":
        update |= {"hidden_as" if entry.access == "hidden" else "access": "write"}
    return [entry.model_copy(update=update | {"accepted_as": None, "reason": None})]


def withheld(entry: Entry) -> Entry:
    """A pinned entry, as it would be if it had not been accepted."""
    waiting = {"state": "new", "pinned": None, "found": entry.pinned}
    return entry.model_copy(update=waiting) if entry.pinned else entry
