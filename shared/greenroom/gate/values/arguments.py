"""From what a client sent to validated arguments, or to a sentence on what is wrong."""

import re
from contextlib import suppress
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, SecretStr, StringConstraints, ValidationError
from pydantic_core import ErrorDetails

from greenroom.base import exact_json
from greenroom.base.errors import Refusal
from greenroom.base.nesting import is_deeper
from greenroom.gate.values.canonical import plain
from greenroom.gate.values.first_errors import failing_fast
from greenroom.gate.values.schemas import CLEARABLE, Schema, admits_null, input_schema, without_null
from greenroom.gate.values.wording import for_people

BODY_BYTES = 256 * 1024
# A change set holds many calls.
SET_BYTES = 1024 * 1024
BODY_DEPTH = 32
_PROBLEMS_SHOWN = 5
# Pydantic gathers every error before it reports one, which is cheap only for this many values.
_FEW_VALUES = 500

T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)

# An argument whose null means "clear it". Check `model_fields_set` to tell that from absence.
Clearable = Annotated[T | None, Field(json_schema_extra={CLEARABLE: True})]
# Text that arrives exactly as it was sent: nothing is trimmed, and empty text is a value.
Verbatim = Annotated[str, StringConstraints(strip_whitespace=False, min_length=0)]


class Model(BaseModel):
    """A model whose validator is built on first use, which keeps cold starts short."""

    model_config = ConfigDict(defer_build=True)


class Input(Model):
    """A tool's arguments. Unknown names are refused and text is trimmed."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, allow_inf_nan=False)


def parse_json(body: bytes, limit: int = BODY_BYTES) -> Any:
    if len(body) > limit:
        raise Refusal("too_large", f"The body is larger than {limit // 1024} KB.")
    try:
        value = exact_json.loads(body.removeprefix(b"\xef\xbb\xbf"))
        if not is_deeper(value, BODY_DEPTH):
            return value
    except ValueError as error:
        if not str(error).startswith("recursion limit"):
            raise Refusal("invalid_input", f"The body is not valid JSON: {error}.") from None
    raise Refusal("invalid_input", f"The body is nested more than {BODY_DEPTH} levels deep.")


def validate(model: type[M], sent: Any) -> M:
    """Convert what loses nothing by converting, then validate strictly."""
    converted = _convert(sent, input_schema(model)) if sent not in (None, {}) else {}
    text = exact_json.dumps(converted)
    is_large = text.count(b",") > _FEW_VALUES
    read = failing_fast(model).validate_json if is_large else model.model_validate_json
    try:
        validated: M = read(text, strict=True, by_name=False)
    except ValidationError as error:
        found = error.errors(include_url=False, include_input=False)[:_PROBLEMS_SHOWN]
        details = [_explain(problem, input_schema(model)) for problem in found]
        sentence = " ".join(f"{each['field']}: {each['problem']}." for each in details)
        raise Refusal("invalid_input", sentence, details=details) from None
    # Pydantic reads every fraction as a float. A model with no fields keeps them as they were sent.
    if validated.model_extra and not model.model_fields:
        validated.model_extra.update(plain(converted))
    return validated


def as_sent(arguments: BaseModel) -> dict[str, Any]:
    """Arguments with their defaults filled in, keeping only the nulls that were meant."""

    def merge(filled: Any, given: Any) -> Any:
        if isinstance(given, dict):
            return filled | {name: merge(filled.get(name), each) for name, each in given.items()}
        if isinstance(given, list):
            return [merge(*pair) for pair in zip(filled, given, strict=True)]
        return given

    merged: dict[str, Any] = merge(
        exact_json.model_fields(arguments, by_alias=True, exclude_none=True),
        exact_json.model_fields(arguments, by_alias=True, exclude_unset=True),
    )
    if _has_secrets(type(arguments)):
        merged = _unstarred(merged, arguments.model_dump(by_alias=True))
    return merged


@cache
def _has_secrets(model: type[BaseModel]) -> bool:
    return b'"writeOnly":true' in exact_json.dumps(input_schema(model))


def _unstarred(sent: Any, held: Any) -> Any:
    """pydantic dumps a `SecretStr` as asterisks, and an approval must run with the real value."""
    if isinstance(held, SecretStr):
        return held.get_secret_value()
    if isinstance(sent, dict) and isinstance(held, dict):
        return {name: _unstarred(each, held.get(name)) for name, each in sent.items()}
    if isinstance(sent, list) and isinstance(held, list | tuple):
        return [_unstarred(*pair) for pair in zip(sent, held, strict=True)]
    return sent


def _convert(value: Any, schema: Schema) -> Any:
    schema = without_null(schema)
    kind = schema.get("type")
    if isinstance(value, str) and kind in ("object", "array", "number"):
        with suppress(Refusal):
            value = parse_json(value.encode())
    match kind, value:
        case "integer", str() if re.fullmatch(r"\s*[-+]?[0-9]{1,18}(\.0+)?\s*", value):
            return int(value.partition(".")[0])
        case "integer", float() if value.is_integer():
            return int(value)
        case "boolean", str():
            return {"true": True, "false": False}.get(value.strip().lower(), value)
        case "string", int() if not isinstance(value, bool):
            return str(value)
        case "array", list():
            return [_convert(each, schema.get("items", {})) for each in value]
        case "object", dict():
            known = schema.get("properties", {})
            return {
                name: _convert(each, known.get(name, {}))
                for name, each in value.items()
                if each is not None or name not in known or admits_null(known[name])
            }
    return value


def _explain(problem: ErrorDetails, schema: Schema) -> dict[str, str]:
    parent = schema
    for step in problem["loc"]:
        parent = schema
        inner = schema.get("items") if isinstance(step, int) else _fields(schema).get(step)
        schema = without_null(inner or {})
    if problem["type"] == "extra_forbidden":
        text = f"unknown name; the names here are {', '.join(_fields(parent)) or 'none'}"
    else:
        text = problem["msg"].removeprefix("Value error, ").rstrip(".") + _bounds(schema)
    # An unknown name is the caller's text, and may be of any length.
    field = ".".join(str(step)[:60] for step in problem["loc"])
    return {"field": field or "arguments", "problem": text, "plain": for_people(problem)}


def _fields(schema: Schema) -> dict[str, Schema]:
    fields: dict[str, Schema] = schema.get("properties", {})
    return fields


def _bounds(schema: Schema) -> str:
    for low, high, unit in (
        ("minimum", "maximum", ""),
        ("minLength", "maxLength", " characters"),
        ("minItems", "maxItems", " items"),
    ):
        if low in schema and high in schema:
            return f" ({schema[low]} to {schema[high]}{unit})"
    return ""
