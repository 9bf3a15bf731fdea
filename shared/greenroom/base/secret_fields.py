"""The fields that a JSON Schema says are secret."""

from collections.abc import Iterator
from typing import Any


def declared_in(schema: dict[str, Any]) -> set[str]:
    """The names of the fields, at any depth, that have `format: password` or `writeOnly`."""
    definitions = schema.get("$defs", {})

    def is_marked(field: Any, followed: set[str]) -> bool:
        if not isinstance(field, dict):
            return False
        if field.get("format") == "password" or field.get("writeOnly") is True:
            return True
        inner = [field.get("items"), field.get("additionalProperties")]
        inner += [each for word in ("allOf", "anyOf", "oneOf") for each in field.get(word) or ()]
        if (target := str(field.get("$ref", "")).rpartition("/")[2]) not in followed:
            followed.add(target)
            inner.append(definitions.get(target))
        return any(is_marked(each, followed) for each in inner)

    def names(node: Any) -> Iterator[str]:
        if isinstance(node, dict) and isinstance(fields := node.get("properties"), dict):
            yield from (name for name, field in fields.items() if is_marked(field, set()))
        if isinstance(node, dict | list):
            for each in node.values() if isinstance(node, dict) else node:
                yield from names(each)

    return set(names(schema))
