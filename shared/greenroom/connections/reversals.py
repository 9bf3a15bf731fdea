"""Finding the operation that reverses a create or a delete, from an API's paths alone.

It runs when a connection is saved, and gives what a profile's `undo` and `undo_with` would.
"""

import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Literal

from greenroom.connections.records import Entry, Reversal
from greenroom.upstream.messages import READ_ONLY, Definition
from greenroom.upstream.openapi.routes import PLACEHOLDER, VALUE, Route, route_of
from greenroom.upstream.outlines import outline_of
from greenroom.upstream.words import words_of

# To make one of these is to send it. Deleting its record afterwards calls nothing back.
_SENT = {
    *("mail", "email", "message", "sms", "fax", "call", "notification", "invitation", "invite"),
    *("payment", "charge", "refund", "transfer", "payout", "transaction", "merge"),
}
Operations = Mapping[Route, Mapping[str, Definition]]


def with_reversals(entries: Sequence[Entry], definitions: Mapping[str, Definition]) -> list[Entry]:
    """`definitions` has the pinned ones, by id."""
    pinned = {each.name: definitions[each.pinned] for each in entries if each.pinned}
    operations: dict[Route, dict[str, Definition]] = defaultdict(dict)
    for tool in pinned.values():
        if tool.operation:
            operations[route_of(tool.operation.path)][tool.operation.method] = tool
    found = {name: _reversal(tool, operations) for name, tool in pinned.items()}
    return [each.model_copy(update={"reversal": found.get(each.name)}) for each in entries]


def _reversal(write: Definition, operations: Operations) -> Reversal | None:
    if not write.operation or write.access == "read":
        return None
    route, method = route_of(write.operation.path), write.operation.method
    here = operations[route]
    if method == "DELETE":
        return _restore(write, here["PUT"]) if "PUT" in here else None
    if write.adds_to:
        delete = operations.get((*route, VALUE), {}).get("DELETE")
        return _delete_new(write, delete) if delete else None
    if method in ("PUT", "POST") and "DELETE" in here and route[-1:] == (VALUE,):
        return _call(here["DELETE"], _same_path(write, here["DELETE"]), "absent")
    return None


def _delete_new(create: Definition, delete: Definition) -> Reversal | None:
    """The name must say which field it is: an issue's `id` may be another issue's `index`."""
    noun, argument = str(create.adds_to).split(), _path_arguments(delete)[-1]
    if _SENT.intersection(noun):
        return None
    wanted = words_of(argument)
    for words in wanted, [word for word in wanted if word not in noun]:
        paths = [path.split(".") for path in create.answers_with]
        named = [path for path in paths if words_of(path[-1]) == words]
        if len(named) == 1:
            source = _expression("result", "body", *named[0])
            return _call(delete, _same_path(create, delete) | {argument: source}, "always")
    return None


def _restore(delete: Definition, put: Definition) -> Reversal | None:
    """Many a PUT only replaces what exists. One that can create says so with a 201."""
    held = delete.preview.reply if delete.preview else None
    takes = outline_of(put.input_schema.get("properties", {}).get("body"), {})
    if not (put.declares_201 and isinstance(held, dict) and isinstance(takes, dict)):
        return None
    fields = [name for name, each in takes.items() if each != READ_ONLY]
    named = {"id", *_path_arguments(delete)}
    lost = {name for name, each in held.items() if each != READ_ONLY} - named - set(fields)
    if lost or not fields or not held.keys() >= set(fields):
        return None
    body = _object({name: _expression("before", name) for name in fields})
    return _call(put, _same_path(delete, put) | {"body": body}, "deleted")


def _call(
    tool: Definition, arguments: Mapping[str, str], when: Literal["always", "absent", "deleted"]
) -> Reversal | None:
    if not arguments.keys() >= set(tool.input_schema.get("required", ())):
        return None
    return Reversal(tool=tool.name, arguments=_object(arguments), when=when)


def _same_path(write: Definition, reverse: Definition) -> dict[str, str]:
    """A value's place in the path says what it is, whatever each operation calls it."""
    pairs = zip(_path_arguments(reverse), _path_arguments(write), strict=False)
    return {theirs: _expression("arguments", ours) for theirs, ours in pairs}


def _path_arguments(tool: Definition) -> list[str]:
    assert tool.operation
    given = {it.name: it.argument for it in tool.operation.parameters if it.location == "path"}
    return [given.get(name, name) for name in re.findall(PLACEHOLDER, tool.operation.path)]


def _expression(*names: str) -> str:
    return ".".join(map(json.dumps, names))


def _object(fields: Mapping[str, str]) -> str:
    return "{" + ", ".join(f"{json.dumps(name)}: {it}" for name, it in fields.items()) + "}"
