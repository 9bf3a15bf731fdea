"""Taking out of an agent's arguments what its client put there without meaning anything."""

import re
from contextlib import suppress
from typing import Any

from greenroom.base.errors import Refusal
from greenroom.gate.values.arguments import parse_json
from greenroom.gate.values.schemas import Schema, without_null

# What some clients send beside every call's arguments. A tool that declares one still gets it.
BOOKKEEPING = (
    "toolCallId",
    "tool_call_id",
    "sessionId",
    "chatInput",
    "random_string",
    "wait_for_previous",
)
# A model may mean something by `action`, so it is dropped only with a chat workflow's fixed value.
_CHAT_TRIGGER = ("action", "sendMessage")
_WORDS_FOR_NOTHING = ("null", "none", "nil", "undefined", "n/a")
# A longer list is no filler, and trying each of its items against each choice would be slow.
_MOST_FILLERS = 100


def tidy(arguments: dict[str, Any], schema: Schema) -> dict[str, Any]:
    """The arguments without bookkeeping, and without optional ones that say "no value"."""
    declared = schema.get("properties", {})
    meant = {
        name: value
        for name, value in arguments.items()
        if name in declared or not (name in BOOKKEEPING or (name, value) == _CHAT_TRIGGER)
    }
    tidied: dict[str, Any] = _without_blanks(meant, schema)
    return tidied


def _without_blanks(value: Any, schema: Schema) -> Any:
    schema = without_null(schema)
    value = _decoded(value, schema)
    if isinstance(value, list):
        return [_without_blanks(each, schema.get("items", {})) for each in value]
    if not isinstance(value, dict):
        return value
    declared, required = schema.get("properties", {}), schema.get("required", ())
    return {
        name: _without_blanks(each, declared.get(name, {}))
        for name, each in value.items()
        if name not in declared or name in required or not _is_blank(each, declared[name])
    }


def _decoded(value: Any, schema: Schema) -> Any:
    """An object or an array may come as JSON text, with the same blanks in it."""
    if isinstance(value, str) and schema.get("type") in ("object", "array"):
        with suppress(Refusal):
            if isinstance(parsed := parse_json(value.encode()), dict | list):
                return parsed
    return value


def _is_blank(value: Any, schema: Schema) -> bool:
    """Whether it can only mean "no value"."""
    if value is None:
        # Where the schema admits null, it means "clear".
        return "type" in schema and schema["type"] != "null"
    if "anyOf" in schema:
        options = [option for option in schema["anyOf"] if option.get("type") != "null"]
        return all(_is_blank(value, option) for option in options)
    kind, declared = schema.get("type"), schema.get("properties")
    if kind is None or value in schema.get("enum", ()):
        return False
    match value := _decoded(value, schema):
        case str() if not value.strip():
            # A minimum length of 0 is how an argument says that empty text is a value.
            return schema.get("minLength") != 0
        case str():
            return value.strip().lower() in _WORDS_FOR_NOTHING and not _could_be(value, schema)
        case []:
            return kind != "array" or bool(schema.get("minItems"))
        case list() if len(value) <= _MOST_FILLERS:
            items = schema.get("items", {})
            return all(_is_blank(each, items) and not _could_be(each, items) for each in value)
        case dict() if declared:
            return all(n in declared and _is_blank(each, declared[n]) for n, each in value.items())
        case dict():
            return not value and kind != "object"
    return False


def _could_be(value: Any, schema: Schema) -> bool:
    """Whether the schema would take a value that looks blank."""
    if "anyOf" in schema:
        return any(_could_be(value, option) for option in schema["anyOf"])
    if isinstance(value, dict):
        return schema.get("type") == "object" and not schema.get("required")
    if not isinstance(value, str) or schema.get("type") != "string":
        return False
    if schema.keys() & {"enum", "format"} or len(value) < schema.get("minLength", 0):
        return False
    try:
        return bool(re.search(schema.get("pattern", ""), value.strip()))
    except re.error:  # Pydantic's patterns have syntax that Python's lack.
        return True
