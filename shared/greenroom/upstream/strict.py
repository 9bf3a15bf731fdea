"""A schema as strict clients accept it: no references, and a plain object at the root."""

from contextlib import suppress
from typing import Any

from pydantic_core import to_json

from greenroom.upstream.messages import Json, Unsupported
from greenroom.upstream.schemas import DEFINITIONS, MOST_PARTS, PROSE, map_subschemas

SHOWN_BYTES = 60_000
# How deep the fields go, and how deep their descriptions. The first pair that fits is used.
_DEPTHS = ((32, 32), (32, 3), (8, 3), (6, 3), (4, 3), (3, 3), (2, 2), (1, 1))
_CHOICES = ("allOf", "anyOf", "oneOf")


class _TooLarge(Exception):
    pass


def for_strict_clients(whole: Json) -> Json:
    """Accepts whatever `whole` accepts. `whole` is as `self_contained` gives it."""
    for depths in _DEPTHS:
        with suppress(_TooLarge):
            shown = _plain_root(_inlined(whole, *depths))
            if len(to_json(shown)) <= SHOWN_BYTES:
                return shown
    raise Unsupported(f"Its arguments take more than {SHOWN_BYTES // 1000} KB to describe.")


def _inlined(whole: Json, deepest: int, described: int) -> Json:
    parts = cuts = 0

    def inline(node: Any, depth: int, inside: tuple[str, ...]) -> Any:
        nonlocal parts, cuts
        if (parts := parts + 1) > MOST_PARTS:
            raise _TooLarge
        if not isinstance(node, dict):
            return node
        if reference := node.get("$ref"):
            found = whole["$defs"][reference.removeprefix(DEFINITIONS)]
            if not isinstance(found, dict):
                return found
            beside = {word: each for word, each in node.items() if word != "$ref"}
            # A recursive schema is shown inside itself once.
            again = inside.count(reference) > 1
            if again and "$ref" in found:
                return {}
            depth = deepest if again else depth
            return inline(_merged(found, beside), depth, (*inside, reference))
        if depth > described:
            node = {word: each for word, each in node.items() if word not in PROSE}
        if depth >= deepest:
            cuts += 1
            kept = {word: node[word] for word in ("type", "description") if word in node}
            return _with_items(kept)
        before = cuts
        shown = map_subschemas(node, lambda each: inline(each, depth + 1, inside))
        return _with_items(_loosened(shown) if cuts > before else shown)

    root: Json = inline({word: each for word, each in whole.items() if word != "$defs"}, 0, ())
    return root


def _merged(found: Json, beside: Json) -> Json:
    if (found.keys() & beside.keys()) - {"title", "description", "default"}:
        return beside | {"allOf": [*beside.get("allOf", ()), found]}
    return found | beside


def _loosened(schema: Json) -> Json:
    """Loosen the keywords that would refuse valid values once the schemas below are truncated."""
    for word in "not", "if", "then", "else", "maxContains", "unevaluatedProperties":
        schema.pop(word, None)
    if "oneOf" in schema:
        schema["anyOf"] = schema.pop("oneOf")
    return schema


def _with_items(schema: Json) -> Json:
    kind = schema.get("type")
    is_array = "array" in kind if isinstance(kind, list) else kind == "array"
    return schema | {"items": {}} if is_array and schema.get("items", True) is True else schema


def _plain_root(root: Json) -> Json:
    """One object with every choice's properties. Those that all choices require stay required."""
    properties, required = dict(root.get("properties", {})), list(root.get("required", ()))
    offered: dict[str, list[Any]] = {}
    for word in _CHOICES:
        for choice in root.get(word, ()):
            plain = _plain_root(choice if isinstance(choice, dict) else {})
            required += plain.get("required", ()) if word == "allOf" else ()
            for name, each in plain["properties"].items():
                if each not in offered.setdefault(name, []):
                    offered[name].append(each)
    for name, options in offered.items():
        properties.setdefault(name, options[0] if len(options) == 1 else {"anyOf": options})
    shown: Json = {name: {} if each is True else each for name, each in properties.items()}
    plain = {"type": "object", "properties": {n: e for n, e in shown.items() if e is not False}}
    plain |= {w: root[w] for w in ("additionalProperties", "patternProperties") if w in root}
    return plain | {"required": list(dict.fromkeys(required))} if required else plain
