"""`$ref`s, followed inside a document and the files that were gathered into it."""

from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from greenroom.upstream.messages import Json, Unsupported

# The keys under which a document holds its other files, and the reason for each one that it lacks.
FILES, UNREAD = "x-greenroom-files", "x-greenroom-unread"
# A schema can refer to itself, and can double at every level.
_MOST_PARTS = _MOST_HOPS = 40


def target(document: Json, reference: str) -> Any:
    node, steps = _start(document, reference)
    hops = 0
    try:
        while steps:
            # A path may lead through another reference, as when `components` is a file of its own.
            if isinstance(node, dict) and steps[-1] not in node and hops < _MOST_HOPS:
                node, first = _start(document, node["$ref"])
                steps, hops = steps + first, hops + 1
            else:
                node = node[int(steps.pop()) if isinstance(node, list) else steps.pop()]
    except (AttributeError, LookupError, TypeError, ValueError):
        raise Unsupported(f"It refers to {reference:.100}, which does not exist.") from None
    return node


def _start(document: Json, reference: str) -> tuple[Any, list[str]]:
    """The file that a reference names, and the steps into it with the last one first."""
    file, _, pointer = reference.partition("#")
    if pointer[:1] not in ("", "/") or (file and file not in document.get(FILES, ())):
        why = document.get(UNREAD, {}).get(file, "is not a path in its own file")
        raise Unsupported(f"It refers to {reference:.100}, which {why}.")
    steps = [it.replace("~1", "/").replace("~0", "~") for it in unquote(pointer).split("/")[1:]]
    return document[FILES][file] if file else document, steps[::-1]


def followed(document: Json, node: Any) -> Any:
    """A value that may be given by reference."""
    seen = set()
    while isinstance(node, dict) and isinstance(reference := node.get("$ref"), str):
        if reference in seen:
            raise Unsupported(f"Its reference {reference:.100} leads back to itself.")
        seen.add(reference)
        node = target(document, reference)
    return node


def resolved(document: Json, node: Any) -> Json:
    """An OpenAPI object that may be given by reference."""
    if not isinstance(found := followed(document, node), dict):
        raise Unsupported("Its description has something else where an object belongs.")
    return found


def parts_of(schema: Any, document: Json) -> list[Json]:
    """The schemas that certainly apply. A choice counts only if its alternatives are all null."""
    parts = [schema]
    for part in parts:
        if not isinstance(part, dict) or len(parts) > _MOST_PARTS:
            continue
        if part.keys().isdisjoint(("$ref", "allOf", "anyOf", "oneOf")):
            continue
        with suppress(Unsupported, AttributeError, TypeError):
            parts += [target(document, part["$ref"])] if "$ref" in part else []
            parts += part.get("allOf", [])
            choices = [*part.get("anyOf", []), *part.get("oneOf", [])]
            real = [each for each in choices if each.get("type") != "null"]
            parts += real if len(real) == 1 else []
    return [each for each in parts if isinstance(each, dict)]


def types_of(parts: list[Json]) -> set[str]:
    """The types that these parts of a schema name, apart from null."""
    given = [it.get("type") for it in parts]
    named = (each for it in given for each in (it if isinstance(it, list) else [it]))
    return {each for each in named if isinstance(each, str)} - {"null"}
