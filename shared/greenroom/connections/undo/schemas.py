"""Whether a tool takes a value, as far as its schema plainly says.

The connections function does the whole validation, and a card must be made without asking it.
"""

from typing import Any

from greenroom.connections.previews.values import Path, same
from greenroom.upstream.messages import Definition

_TYPES = {type(None): "null", bool: "boolean", str: "string", list: "array", dict: "object"}


def schema_at(tool: Definition, path: Path) -> Any:
    schema = tool.input_schema
    for name in path:
        fields = schema.get("properties") if isinstance(schema, dict) else None
        schema = (fields or {}).get(name, {})
    return schema


def accepts(schema: Any, value: Any) -> bool:
    if not isinstance(schema, dict):
        return schema is not False
    if not all(accepts(each, value) for each in schema.get("allOf", ())):
        return False
    choices = schema.get("anyOf") or schema.get("oneOf")
    if choices and not any(accepts(each, value) for each in choices):
        return False
    if "enum" in schema and not any(same(value, each) for each in schema["enum"]):
        return False
    if value == "" and (schema.get("minLength") or schema.get("format")):
        return False
    given = schema.get("type") or []
    types = {given} if isinstance(given, str) else set(given)
    own = {_TYPES[type(value)]} if type(value) in _TYPES else {"integer", "number"}
    return not types or bool(types & own)


def fitted_to(schema: Any, value: Any) -> Any:
    """Without the nulls that JMESPath makes of what is missing, and with ids in the right type."""
    if type(value) is int and not accepts(schema, value) and accepts(schema, str(value)):
        return str(value)
    if not (isinstance(value, dict) and isinstance(schema, dict)):
        return value
    fields = schema.get("properties") or {}
    return {
        name: fitted_to(fields.get(name), each)
        for name, each in value.items()
        if each is not None or (name in fields and accepts(fields[name], None))
    }
