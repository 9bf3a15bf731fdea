"""The reverse of an exact update: the same tool, with the old values."""

from typing import Any

import jmespath

from greenroom.connections.previews import quirks
from greenroom.connections.previews.prediction import intent_of
from greenroom.connections.previews.values import (
    MISSING,
    FieldChange,
    Path,
    at,
    label,
    plain_path,
    replaced,
    same,
)
from greenroom.connections.undo.schemas import accepts, schema_at
from greenroom.connections.undo.writes import Irreversible, Write, effect_of
from greenroom.upstream.messages import Json


def with_old_values(write: Write, state: Any) -> Json:
    """The arguments that put back what it changed.

    A field that it sent unchanged, as a PUT must, gets its value in `state`. So someone's later
    change to that field stays.
    """
    assert write.predicted is not None
    _check_name_stays(write)
    arguments = _unconditional(write, quirks.readable(write.tool.entry, write.arguments))
    if intent_of(write.tool, arguments).action == "patches":
        arguments["body"] = [_operation(write, each) for each in write.changed]
    else:
        for change in write.predicted:
            value = at(state, change.path) if change.kind == "unchanged" else change.before
            if not same(value, change.after):
                arguments = _setting(write, arguments, change.path, value)
    return quirks.encoded(write.tool.entry, arguments)


def check_restores(write: Write) -> None:
    """The reverse must be exact too, or the system may not store the old values as they were."""
    assert write.read
    after = write.after
    if effect_of(write.tool, with_old_values(write, after), write.read, after) is None:
        raise Irreversible("This system may not store the old values as they were.")


def _check_name_stays(write: Write) -> None:
    assert write.read
    argument, name = write.read.subject or ("", MISSING)
    for change in write.changed:
        is_its_field = isinstance(name, str) or change.path[-1:] == (argument,)
        if change.path and is_its_field and same(change.before, name):
            raise Irreversible("It changes the name by which the thing is found.")


def _unconditional(write: Write, arguments: Json) -> Json:
    """These headers were about the first request, and would make a system refuse or replay it."""
    operation = write.tool.definition.operation
    spent = {
        each.argument
        for each in (operation.parameters if operation else ())
        if each.location == "header" and each.name.lower().startswith(("if-", "idempotency-"))
    }
    return {name: each for name, each in arguments.items() if name not in spent}


def _operation(write: Write, change: FieldChange) -> Json:
    steps = change.path[len(write.record_path) :]
    pointer = "".join("/" + each.replace("~", "~0").replace("/", "~1") for each in steps)
    if change.before is MISSING:
        return {"op": "remove", "path": pointer}
    kind = "add" if change.after is MISSING else "replace"
    return {"op": kind, "path": pointer, "value": change.before}


def _setting(write: Write, arguments: Json, path: Path, value: Any) -> Json:
    tool, field = write.tool, path[len(write.record_path) :]
    name = label(field) or "its content"
    if (place := _argument_for(write, field)) is None:
        raise Irreversible(f"No argument sets {name} as it is read.")
    operation = tool.definition.operation
    merges = operation is not None and "merge-patch" in (operation.body or "")
    schema = schema_at(tool.definition, place)
    if value is MISSING and merges and accepts(schema, None):
        value = None
    elif value is MISSING:
        if intent_of(tool, arguments).action != "replaces":
            raise Irreversible(f"There was no {name} before, and this tool cannot remove one.")
    elif (value is None and merges) or not accepts(schema, value):
        raise Irreversible(f"This tool does not take the old value of {name}.")
    changed: Json = replaced(arguments, place, value)
    return changed


def _argument_for(write: Write, field: Path) -> Path | None:
    """Follows the preview's `after` backwards, as far as that only copies values."""
    rule = write.tool.entry.preview
    if not (rule and rule.after):
        return ("body", *field)
    node = jmespath.compile(rule.after).parsed
    while node["type"] == "multi_select_dict" and field:
        inner = {each["value"]: each["children"][0] for each in node["children"]}
        if field[0] not in inner:
            return None
        node, field = inner[field[0]], field[1:]
    if (source := plain_path(node)) is None:
        return None
    # A plain value is compared with the record's field of the same name.
    is_plain = not isinstance(at(write.arguments, source), dict)
    return source if is_plain and field == source[-1:] else (*source, *field)
