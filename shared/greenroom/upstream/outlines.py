"""A schema cut down to the names of its fields, which is all that a preview needs of it.

An object's outline is an object of outlines, and a list's is a list of one. A plain value's is "",
and it is null where the schema does not say. A field that only the system sets is `READ_ONLY`.
"""

from contextlib import suppress
from typing import Any

from greenroom.base.secret_fields import declared_in
from greenroom.upstream.messages import READ_ONLY, Json, Unsupported
from greenroom.upstream.references import parts_of, target, types_of

DEEPEST = 4
MOST_FIELDS = 300

# For each reference, the secret fields of its schema and the references in it.
Known = dict[str, tuple[set[str], set[str]]]


def outline_of(schema: Any, document: Json) -> Any:
    """The outer fields come first, so that a large schema loses only its deepest ones."""
    root: Json = {}
    level, count = [(root, "", schema)], 0
    for _ in range(DEEPEST + 1):
        below: list[tuple[Json, str, Any]] = []
        for holder, name, node in level:
            parts = parts_of(node, document)
            if (count := count + 1) > MOST_FIELDS or _says(parts, "writeOnly"):
                continue
            holder[name] = (
                READ_ONLY if name and _says(parts, "readOnly") else _bare(parts, document)
            )
            if isinstance(holder[name], dict):
                below += [(holder[name], *field) for field in _fields(parts).items()]
        level = below
    return root.get("")


def secrets_in(schemas: list[Any], document: Json, known: Known | None = None) -> tuple[str, ...]:
    """The names of the fields that these schemas, or any that they refer to, call secret.

    In some APIs every reply leads to every schema, so `known` keeps what one call has learnt.
    """
    known = {} if known is None else known

    def follow(reference: str) -> Any:
        with suppress(Unsupported):
            return target(document, reference)

    def look_at(node: Any) -> tuple[set[str], set[str]]:
        return declared_in({"allOf": [node]}, follow), _references_in(node)

    names, waiting = look_at(schemas)
    seen = set(waiting)
    while waiting:
        if (reference := waiting.pop()) not in known:
            known[reference] = look_at(follow(reference))
        found, further = known[reference]
        names |= found
        waiting |= further - seen
        seen |= further
    return tuple(sorted(names))


def _references_in(root: Any) -> set[str]:
    found, waiting = set(), [root]
    while waiting:
        if isinstance(node := waiting.pop(), dict) and isinstance(node.get("$ref"), str):
            found.add(node["$ref"])
        if isinstance(node, dict | list):
            waiting += node.values() if isinstance(node, dict) else node
    return found


def _bare(parts: list[Json], document: Json, *, in_list: bool = False) -> Any:
    types, has_fields = types_of(parts), bool(_fields(parts))
    if types == {"object"} or (has_fields and ("object" in types or not types)):
        return {}
    if types == {"array"}:
        items = next((it["items"] for it in parts if "items" in it), None)
        return [None if in_list else _bare(parts_of(items, document), document, in_list=True)]
    return "" if types and types.isdisjoint(("object", "array")) else None


def _fields(parts: list[Json]) -> Json:
    listed = [it["properties"] for it in parts if isinstance(it.get("properties"), dict)]
    return {name: schema for fields in listed for name, schema in fields.items()}


def _says(parts: list[Json], word: str) -> bool:
    return any(each.get(word) is True for each in parts)
