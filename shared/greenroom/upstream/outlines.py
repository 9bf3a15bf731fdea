"""A schema cut down to the names of its fields, which is all that a preview needs of it.

An object's outline is an object of outlines, and a list's is a list of one. A plain value's is "",
and it is null where the schema does not say. A field that only the system sets is `READ_ONLY`.
"""

from contextlib import suppress
from typing import Any

from greenroom.base.secret_fields import declared_in
from greenroom.upstream.messages import READ_ONLY, Json, Unsupported
from greenroom.upstream.references import target

DEEPEST = 4
MOST_FIELDS = 300
# A schema can refer to itself, and can double at every level.
_MOST_PARTS = 40


def outline_of(schema: Any, document: Json) -> Any:
    """The outer fields come first, so that a large schema loses only its deepest ones."""
    root: Json = {}
    level, count = [(root, "", schema)], 0
    for _ in range(DEEPEST + 1):
        below: list[tuple[Json, str, Any]] = []
        for holder, name, node in level:
            parts = _parts(node, document)
            if (count := count + 1) > MOST_FIELDS or _says(parts, "writeOnly"):
                continue
            holder[name] = (
                READ_ONLY if name and _says(parts, "readOnly") else _bare(parts, document)
            )
            if isinstance(holder[name], dict):
                below += [(holder[name], *field) for field in _fields(parts).items()]
        level = below
    return root.get("")


def secrets_in(schemas: list[Any], document: Json) -> tuple[str, ...]:
    """The names of the fields that these schemas, or any that they refer to, call secret."""
    referred: Json = {}
    waiting = list(schemas)
    while waiting:
        node = waiting.pop()
        reference = node.get("$ref") if isinstance(node, dict) else None
        if isinstance(reference, str) and reference not in referred:
            with suppress(Unsupported):
                referred[reference] = target(document, reference)
                waiting.append(referred[reference])
        if isinstance(node, dict | list):
            waiting += node.values() if isinstance(node, dict) else node
    by_name = {reference.rpartition("/")[2]: each for reference, each in referred.items()}
    return tuple(sorted(declared_in({"allOf": [*schemas, *referred.values()], "$defs": by_name})))


def _bare(parts: list[Json], document: Json, *, in_list: bool = False) -> Any:
    given = [it.get("type") for it in parts]
    types = {each for it in given for each in (it if isinstance(it, list) else [it])}
    types -= {None, "null"}
    if types <= {"object"} and (types or _fields(parts)):
        return {}
    if types == {"array"}:
        items = next((it["items"] for it in parts if "items" in it), None)
        return [None if in_list else _bare(_parts(items, document), document, in_list=True)]
    return "" if types and types.isdisjoint(("object", "array")) else None


def _parts(schema: Any, document: Json) -> list[Json]:
    """The schemas that certainly apply. A choice counts only if its alternatives are all null."""
    parts = [schema]
    for part in parts:
        if not isinstance(part, dict) or len(parts) > _MOST_PARTS:
            continue
        with suppress(Unsupported, AttributeError, TypeError):
            parts += [target(document, part["$ref"])] if "$ref" in part else []
            parts += part.get("allOf", [])
            choices = [*part.get("anyOf", []), *part.get("oneOf", [])]
            real = [each for each in choices if each.get("type") != "null"]
            parts += real if len(real) == 1 else []
    return [each for each in parts if isinstance(each, dict)]


def _fields(parts: list[Json]) -> Json:
    listed = [it["properties"] for it in parts if isinstance(it.get("properties"), dict)]
    return {name: schema for fields in listed for name, schema in fields.items()}


def _says(parts: list[Json], word: str) -> bool:
    return any(each.get(word) is True for each in parts)
