"""Which call takes a write back. It is claimed only on evidence, and nothing here calls out."""

from http import HTTPStatus
from typing import Any, NamedTuple

import jmespath

from greenroom.connections.binding import Binding
from greenroom.connections.previews import quirks
from greenroom.connections.previews.prediction import intent_of
from greenroom.connections.previews.values import at, label, leaves, replaced, search
from greenroom.connections.records import Entry
from greenroom.connections.undo import updates
from greenroom.connections.undo.schemas import fitted_to
from greenroom.connections.undo.writes import Irreversible, Write
from greenroom.gate.model.proposal import UNCONFIRMED
from greenroom.gate.values.canonical import canonical
from greenroom.gate.values.masks import Secrets, holds_erased
from greenroom.gate.values.sizes import TRUNCATED
from greenroom.upstream.messages import Json

_NOT_TEXT = "\N{REPLACEMENT CHARACTER}"


class Way(NamedTuple):
    entry: Entry
    # JMESPath to its arguments. None if it is the same tool, with the old values.
    expression: str | None
    # What it does, for the card.
    sentence: str


def claim(tool: Binding, arguments: Json, card: Json) -> Json:
    """What a card says of undo, before the write is approved."""
    try:
        way = way_back(Write(tool, arguments, card))
    except Irreversible as why:
        return {"undoable": False, "undo_reason": str(why)}
    return {"undoable": True, "undo_reason": way.sentence}


def way_back(write: Write) -> Way:
    entry = write.tool.entry
    if entry.irreversible:
        raise Irreversible(entry.irreversible)
    if entry.undo:
        reverse = _usable(write.tool, entry.undo)
        way = Way(reverse, entry.undo_with or "arguments", f"Undo calls {reverse.name}.")
    else:
        way = _inferred(write)
    if way.expression and not isinstance(_evaluated(write, way.expression, result=None), dict):
        raise Irreversible(f"In this case, {way.entry.name} would not restore what was there.")
    if way.expression is None or _reads(way.expression, "before"):
        return way._replace(sentence=way.sentence + _about_old_values(write, way))
    return way


def arguments_of(write: Write, way: Way, reverse: Binding, state: Any) -> Json:
    """For a write that has run. `state` is what the reverse will find, if that can be read."""
    result = write.result or {}
    if UNCONFIRMED in result:
        raise Irreversible("The system accepted it, and has not confirmed that it is done.")
    definition = write.tool.definition
    if definition.adds_to and definition.declares_201 and result.get("status") == HTTPStatus.OK:
        raise Irreversible("The system answered that this was there already.")
    if way.expression is None:
        arguments = updates.with_old_values(write, state)
    else:
        if _reads(way.expression, "result") and (not result or result.get(TRUNCATED)):
            raise Irreversible("Its result, which the reverse needs, was not kept whole.")
        found = _evaluated(write, way.expression, result)
        schema = reverse.definition.input_schema
        arguments = quirks.encoded(reverse.entry, fitted_to(schema, found or {}))
        if lacking := [name for name in schema.get("required", ()) if name not in arguments]:
            raise Irreversible(f"Its result does not give {reverse.entry.name} its {lacking[0]}.")
    if holds_erased([arguments, quirks.readable(reverse.entry, arguments)]):
        raise Irreversible("The reverse needs a secret that has been erased.")
    return arguments


def _inferred(write: Write) -> Way:
    tool, reversal = write.tool, write.tool.entry.reversal
    deletes = intent_of(tool, write.arguments).action == "deletes"
    is_exact = write.card.get("preview_kind") == "exact"
    if is_exact and not (deletes or write.absent) and write.predicted is not None:
        if not write.changed:
            raise Irreversible("It changes nothing, so there is nothing to undo.")
        updates.check_restores(write)
        return Way(tool.entry, None, "Undo writes the old values back.")
    if reversal and reversal.when == "deleted" and is_exact:
        entry = _usable(tool, reversal.tool)
        return Way(entry, reversal.arguments, f"Undo puts it back, with {entry.name}.")
    if reversal and (reversal.when == "always" or (reversal.when == "absent" and write.absent)):
        entry = _usable(tool, reversal.tool)
        return Way(entry, reversal.arguments, f"Undo deletes what this creates, with {entry.name}.")
    if deletes:
        raise Irreversible("No tool is known to put back what this deletes.")
    if write.absent or tool.definition.adds_to:
        raise Irreversible("No tool is known to take back what this creates.")
    raise Irreversible("Its effect is not predicted, and no tool is known to reverse it.")


def _usable(tool: Binding, upstream: str) -> Entry:
    entry = next((it for it in tool.connection.tools if it.upstream == upstream), None)
    if entry is None:
        raise Irreversible(f"Its reverse, {upstream}, is not among this connection's tools.")
    if entry.access != "write" or entry.state != "pinned":
        why = {"hidden": "hidden", "read": "set as a read"}.get(entry.access)
        raise Irreversible(f"Its reverse, {entry.name}, is {why or f'{entry.state} upstream'}.")
    return entry


def _evaluated(write: Write, expression: str, result: Json | None) -> Any:
    known = {"arguments": quirks.readable(write.tool.entry, write.arguments), "result": result}
    if _reads(expression, "before"):
        if write.absent:
            raise Irreversible("There is nothing before it to go back to.")
        known["before"] = at(write.before, write.record_path)
    return search(expression, known)


def _reads(expression: str, root: str) -> bool:
    def mentions(node: Any) -> bool:
        if not isinstance(node, dict):
            return False
        is_root = (node["type"], node.get("value")) == ("field", root)
        return is_root or any(map(mentions, node["children"]))

    return mentions(jmespath.compile(expression).parsed)


def _about_old_values(write: Write, way: Way) -> str:
    """Refuses old values that may not be the real ones. Returns a warning for the card, if any."""
    secrets = write.tool.secret_paths
    if way.expression:
        old = _evaluated(write, way.expression, None)
    else:
        old = quirks.readable(write.tool.entry, updates.with_old_values(write, write.after))
    new = quirks.readable(write.tool.entry, write.arguments)
    if _NOT_TEXT in canonical(old) and _NOT_TEXT in canonical(write.before):
        raise Irreversible("What was there before it was not all text, so it was not read whole.")
    for path, value in leaves(old):
        probe = replaced({}, path, "any value")
        if value and value != at(new, path) and Secrets(paths=secrets).masked(probe) != probe:
            # Many systems answer a read of a secret with stars, or with its last characters.
            raise Irreversible(f"{label(path)} is a secret, which a read may not give as it is.")
    has_secrets = Secrets(old, paths=secrets)
    return " That works until this proposal's secrets are erased." if has_secrets else ""
