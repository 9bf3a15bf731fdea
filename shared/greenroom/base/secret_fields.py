"""The fields that a JSON Schema says are secret."""

from collections.abc import Callable, Iterator
from typing import Any


def declared_in(schema: dict[str, Any], follow: Callable[[str], Any] | None = None) -> set[str]:
    """The names of the fields, at any depth, that have `format: password` or `writeOnly`.

    `follow` gives what a reference stands for. Without it, that is looked up in `$defs`.
    """
    definitions = schema.get("$defs", {})
    follow = follow or (lambda reference: definitions.get(reference.rpartition("/")[2]))

    def is_marked(field: Any, followed: set[str]) -> bool:
        if not isinstance(field, dict):
            return False
        if field.get("format") == "password" or field.get("writeOnly") is True:
            return True
        inner = [field.get("items"), field.get("additionalProperties")]
        inner += [each for word in ("allOf", "anyOf", "oneOf") for each in field.get(word) or ()]
        if isinstance(reference := field.get("$ref"), str) and reference not in followed:
            followed.add(reference)
            inner.append(follow(reference))
        return any(is_marked(each, followed) for each in inner)

    def names(node: Any) -> Iterator[str]:
        if isinstance(node, dict) and isinstance(fields := node.get("properties"), dict):
            yield from (name for name, field in fields.items() if is_marked(field, set()))
        if isinstance(node, dict | list):
            for each in node.values() if isinstance(node, dict) else node:
                yield from names(each)

    return set(names(schema))
