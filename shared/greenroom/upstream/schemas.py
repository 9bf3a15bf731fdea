"""Any upstream's schema, of any dialect, as one self-contained JSON Schema 2020-12."""

from collections.abc import Callable, Collection
from functools import lru_cache, partial
from typing import Any

import jsonschema_rs

from greenroom.upstream.messages import Json, Unsupported
from greenroom.upstream.references import followed, parts_of, target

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
# The schemas under these describe the same object as the one that holds them.
_IN_PLACE = {"allOf", "anyOf", "oneOf", "then", "else", "dependentSchemas"}
# These say nothing about what is valid.
MARKS, PROSE = ("readOnly", "writeOnly"), ("title", "description")

Names = frozenset[str]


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


def without(whole: Json, words: Collection[str], *, read_only: bool = False) -> Json:
    """A self-contained schema less these keywords, and with `read_only`, less such fields too."""

    def stripped(node: Any) -> Any:
        if not isinstance(node, dict):
            return node
        kept = {word: each for word, each in node.items() if word not in words}
        if read_only and isinstance(fields := kept.get("properties"), dict):
            kept["properties"] = {
                name: each
                for name, each in fields.items()
                if not (isinstance(each, dict) and each.get("readOnly"))
            }
        return map_subschemas(kept, stripped)

    root: Json = stripped(whole)
    definitions = {name: stripped(each) for name, each in whole.get("$defs", {}).items()}
    return root | {"$defs": definitions} if definitions else root


def self_contained(schema: Json, document: Json) -> Json:
    """`schema`, with whatever it refers to in `document` gathered under `$defs`.

    It keeps the `MARKS`. A read-only field is required of replies only, even if one part of an
    `allOf` requires it and another part marks it.
    """
    numbers: dict[tuple[str, Names], int] = {}
    waiting: list[tuple[str, Names]] = []
    parts = 0

    def convert(node: Any, inherited: Names = frozenset()) -> Any:
        nonlocal parts
        if (parts := parts + 1) > MOST_PARTS:
            raise Unsupported(f"Its schema has more than {MOST_PARTS:,} parts.")
        if not isinstance(node, dict):
            return node
        converted = _modern(node, document)
        if read_only := inherited | _read_only(node, document):
            for word, value in list(converted.items()):
                inner = partial(convert, inherited=read_only) if word in _IN_PLACE else convert
                converted |= map_subschemas({word: value}, inner)
            _mark(converted, read_only)
        else:
            converted = map_subschemas(converted, convert)
        if node.get("writeOnly") is True:
            converted["writeOnly"] = True
        if isinstance(reference := converted.get("$ref"), str):
            key = reference, read_only and _news_to({"$ref": reference}, read_only, document)
            if key not in numbers:
                numbers[key] = len(numbers)
                waiting.append(key)
            converted["$ref"] = f"{DEFINITIONS}{numbers[key]}"
        return _or_null(converted) if node.get("nullable") is True else converted

    whole: Json = convert(schema)
    # Converting one definition can add others to the list.
    definitions = {str(numbers[it]): convert(target(document, it[0]), it[1]) for it in waiting}
    return whole | {"$defs": definitions} if definitions else whole


def _read_only(schema: Json, document: Json) -> Names:
    """The fields that any part of an object's schema marks so."""

    def is_marked(field: Any) -> bool:
        said = (it["readOnly"] for it in parts_of(field, document) if "readOnly" in it)
        return next(said, False) is True

    listed = (it.get("properties") for it in parts_of(schema, document))
    fields = (field for each in listed if isinstance(each, dict) for field in each.items())
    return frozenset(name for name, field in fields if is_marked(field))


def _news_to(schema: Json, read_only: Names, document: Json) -> Names:
    """Those that a shared schema names and does not mark. It is copied only if there are any."""
    listed = (it.get(w) for it in parts_of(schema, document) for w in ("required", "properties"))
    named = {name for each in listed if isinstance(each, list | dict) for name in each}
    return (read_only & named) - _read_only(schema, document)


def _mark(schema: Json, read_only: Names) -> None:
    if "required" in schema:
        schema["required"] = [name for name in schema["required"] if name not in read_only]
    for name, field in schema.get("properties", {}).items():
        if name in read_only and isinstance(field, dict):
            field["readOnly"] = True


def _modern(node: Json, document: Json) -> Json:
    """The keywords that say what is valid, as 2020-12 spells them."""
    if "$dynamicRef" in node or "$recursiveRef" in node:
        raise Unsupported("Its schema has a dynamic reference.")
    known = (_PLAIN, _SINGLES, _LISTS, _MAPS)
    schema = {word: each for word, each in node.items() if any(word in words for words in known)}
    if "properties" in schema:
        schema["properties"] = followed(document, schema["properties"])
    # Swagger 2 has no choice of types, so Kubernetes says this of a port or a percentage.
    if schema.get("format") == "int-or-string" and schema.get("type") == "string":
        schema["type"] = ["string", "integer"]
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
        schema["required"] = list(dict.fromkeys(schema["required"]))
    else:
        schema.pop("required", None)
    return schema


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
