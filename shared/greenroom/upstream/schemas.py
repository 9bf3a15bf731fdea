"""Any upstream's schema, of any dialect, as one self-contained JSON Schema 2020-12."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import jsonschema_rs

from greenroom.upstream.messages import Json, Unsupported
from greenroom.upstream.references import resolved, target

DEFINITIONS = "#/$defs/"
MOST_PARTS = 5000

_LISTS = {"allOf", "anyOf", "oneOf", "prefixItems"}
_MAPS = {"properties", "patternProperties", "dependentSchemas"}
_SINGLES = {"items", "additionalProperties", "contains", "propertyNames", "not", "if", "then"}
_SINGLES |= {"else", "unevaluatedItems", "unevaluatedProperties"}
_PLAIN = {"type", "enum", "const", "required", "dependentRequired", "pattern", "format"}
_PLAIN |= {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}
_PLAIN |= {"minLength", "maxLength", "minItems", "maxItems", "uniqueItems", "minContains"}
_PLAIN |= {"maxContains", "minProperties", "maxProperties", "contentEncoding", "contentMediaType"}
_PLAIN |= {"title", "description", "default", "deprecated", "$ref", "x-mcp-header"}


def map_subschemas(schema: Json, change: Callable[[Any], Any]) -> Json:
    changed = dict(schema)
    for word, value in schema.items():
        if word in _SINGLES:
            changed[word] = change(value)
        elif word in _LISTS and isinstance(value, list):
            changed[word] = [change(each) for each in value]
        elif word in _MAPS and isinstance(value, dict):
            changed[word] = {name: change(each) for name, each in value.items()}
    return changed


def self_contained(schema: Json, document: Json, *, write_only: bool = False) -> Json:
    """`schema`, with whatever it refers to in `document` gathered under `$defs`.

    `writeOnly` says nothing about what is valid, so it is kept only if asked for.
    """
    numbers: dict[str, int] = {}
    waiting: list[str] = []
    parts = 0

    def convert(node: Any) -> Any:
        nonlocal parts
        if (parts := parts + 1) > MOST_PARTS:
            raise Unsupported(f"Its schema has more than {MOST_PARTS:,} parts.")
        if not isinstance(node, dict):
            return node
        converted = map_subschemas(_modern(node, document), convert)
        if write_only and node.get("writeOnly") is True:
            converted["writeOnly"] = True
        if isinstance(reference := converted.get("$ref"), str):
            if reference not in numbers:
                numbers[reference] = len(numbers)
                waiting.append(reference)
            converted["$ref"] = f"{DEFINITIONS}{numbers[reference]}"
        return _or_null(converted) if node.get("nullable") is True else converted

    whole: Json = convert(schema)
    # Converting one definition can add others to the list.
    definitions = {str(numbers[each]): convert(target(document, each)) for each in waiting}
    return whole | {"$defs": definitions} if definitions else whole


def _modern(node: Json, document: Json) -> Json:
    """The keywords that say what is valid, as 2020-12 spells them."""
    if "$dynamicRef" in node or "$recursiveRef" in node:
        raise Unsupported("Its schema has a dynamic reference.")
    known = (_PLAIN, _SINGLES, _LISTS, _MAPS)
    schema = {word: each for word, each in node.items() if any(word in words for words in known)}
    if isinstance(schema.get("items"), list):
        schema |= {"prefixItems": schema["items"], "items": node.get("additionalItems", {})}
    for name, each in node.get("dependencies", {}).items():
        word = "dependentRequired" if isinstance(each, list) else "dependentSchemas"
        schema[word] = schema.get(word, {}) | {name: each}
    for flag, bound in ("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum"):
        if isinstance(schema.get(flag), bool) and schema.pop(flag) and bound in schema:
            schema[flag] = schema.pop(bound)
    # A discriminator's choices often overlap, so without it `oneOf` would refuse valid values.
    if "discriminator" in node and "oneOf" in schema and "anyOf" not in schema:
        schema["anyOf"] = schema.pop("oneOf")
    # The upstream still checks a pattern that is written for another engine.
    if isinstance(schema.get("pattern"), str) and not _compiles(schema["pattern"]):
        del schema["pattern"]
    if isinstance(schema.get("required"), list):
        schema["required"] = list(dict.fromkeys(_required(schema, document)))
    else:
        schema.pop("required", None)
    return schema


def _required(schema: Json, document: Json) -> Iterator[str]:
    """A `readOnly` property is required of replies only."""
    for name in schema["required"]:
        field = schema.get("properties", {}).get(name)
        if not (isinstance(field, dict) and field.get("readOnly", _inherits(field, document))):
            yield name


def _inherits(field: Json, document: Json) -> bool:
    try:
        return resolved(document, field).get("readOnly") is True
    except Unsupported:
        return False


def _or_null(schema: Json) -> Json:
    """OpenAPI 3.0's `nullable`."""
    if schema.keys() & {"$ref", "allOf", "anyOf", "oneOf"}:
        return {"anyOf": [schema, {"type": "null"}]}
    if isinstance(schema.get("type"), str) and schema["type"] != "null":
        schema["type"] = [schema["type"], "null"]
    if "enum" in schema and None not in schema["enum"]:
        schema["enum"] = [*schema["enum"], None]
    return schema


@lru_cache(maxsize=1024)
def _compiles(pattern: str) -> bool:
    try:
        jsonschema_rs.Draft202012Validator({"pattern": pattern}, offline=True)
    except ValueError:
        return False
    return True
