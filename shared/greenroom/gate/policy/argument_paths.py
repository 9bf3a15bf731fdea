"""What tools' schemas say of an argument at a path such as `body.cents`."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from difflib import get_close_matches
from heapq import nlargest
from itertools import islice, pairwise
from typing import Any

from greenroom.gate.values.schemas import Schema

# A schema can contain itself, and a real one can have thousands of fields.
_DEPTH, _MOST_PATHS = 5, 300
_MOST_COMPARED, _COMPARED_LENGTH = 50, 100


def at(root: Schema, path: Sequence[str]) -> list[Schema]:
    """The schemas that the argument may have. There are none if there is no such argument."""
    found = list(_alternatives(root, root))
    for name in path:
        listed = [each["properties"] for each in found if each.get("properties")]
        if not (listed or any(map(_is_open, found))):
            return []
        if not listed:
            return [{}]
        found = [it for each in listed if name in each for it in _alternatives(each[name], root)]
    return found


def every(root: Schema) -> list[str]:
    """The dotted paths of its arguments, the outer ones first."""

    def walk() -> Iterator[str]:
        level = [("", root)]
        for _ in range(_DEPTH):
            outer, level = level, []
            for prefix, schema in outer:
                for each in _alternatives(schema, root):
                    for name, inner in each.get("properties", {}).items():
                        yield prefix + name
                        level.append((f"{prefix}{name}.", inner))

    return list(islice(walk(), _MOST_PATHS))


def ending_in(path: str, real: Collection[str]) -> list[str]:
    return [path] if path in real else [each for each in real if each.endswith(f".{path}")]


def nearest(path: str, real: Collection[str]) -> list[str]:
    """Up to three, beginning with those that have the same last name."""
    alike = ending_in(path.rpartition(".")[2], real)
    return list(dict.fromkeys([*alike, *closest(path, real)]))[:3]


def closest(name: str, real: Iterable[str]) -> list[str]:
    """Up to three. Comparing two names takes quadratic time, so only likely ones are compared."""
    name, whole = name[:_COMPARED_LENGTH], {each[:_COMPARED_LENGTH]: each for each in real}
    pairs = set(pairwise(name))

    def likeness(other: str) -> float:
        return len(pairs.intersection(pairwise(other))) / (len(name) + len(other) + 1)

    likely = nlargest(_MOST_COMPARED, whole, key=likeness)
    return [whole[each] for each in get_close_matches(name, likely, cutoff=0)]


def types(schemas: Iterable[Schema]) -> set[str] | None:
    """JMESPath's names for the types that these allow, or None if one allows any."""
    found: set[str] = set()
    for schema in schemas:
        if not (declared := schema.get("type")):
            return None
        found.update([declared] if isinstance(declared, str) else declared)
    return {"number" if each == "integer" else each for each in found} - {"null"} or None


def _is_open(schema: Schema) -> bool:
    """Whether it takes fields that it does not list."""
    kinds = types([schema]) if schema.get("type") != "null" else set()
    is_object = kinds is None or "object" in kinds
    is_closed = "properties" in schema or schema.get("additionalProperties") is False
    return is_object and not is_closed


def _alternatives(schema: Any, root: Schema, depth: int = _DEPTH) -> Iterator[Schema]:
    """A schema with its references followed, and each of its branches as a schema of its own."""
    if not isinstance(schema, dict) or not depth:
        yield {}
        return
    parts = [part for word in ("anyOf", "oneOf", "allOf") for part in schema.get(word, ())]
    if isinstance(reference := schema.get("$ref"), str):
        target: Any = root
        for step in reference.split("/")[1:]:
            target = target.get(step) if isinstance(target, dict) else None
        parts.append(target)
    if not parts or "properties" in schema or "type" in schema:
        yield schema
    for part in parts:
        yield from _alternatives(part, root, depth - 1)
