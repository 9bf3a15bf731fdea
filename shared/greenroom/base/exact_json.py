"""JSON whose numbers keep the digits that they were written with.

A number that a float would spell differently, such as `1.10` or `1e400`, is read as a `Number`.
No JSON library that we use can write one, so it goes through them as a marked string, and the
quotes are then taken off. JSON without such a number takes the libraries' usual path.
"""

import json
import operator
import os
import re
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import Any

from pydantic import BaseModel
from pydantic_core import SchemaSerializer, core_schema, from_json, to_json, to_jsonable_python

# The same as the parser's limit on a whole number's digits.
MOST_DIGITS = 4300

# Random in each process, so that nobody's text passes for a number.
_MARK = os.urandom(16).hex()
_MARKED = re.compile(rf'"{_MARK}([-+.0-9eE]+)"')
# Digits that end a string, as in "jsonrpc": "2.0", are no number.
_MAY_HAVE_FRACTIONS = re.compile(rb'[0-9][.eE][-+0-9eE]++(?!")')
# Matches up to and including the next number with a fraction or exponent, skipping strings.
_NEXT_FRACTION = re.compile(
    r'((?:[^"0-9-]++|"(?:[^"\\]++|\\.)*+"?|-?[0-9]++(?![.eE]))*+)'
    r"(-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)?"
)


class _Marking:
    """The context of a serialization that takes marked strings, and learns if it has any."""

    found = False


def _serialized(number: "Number", info: core_schema.SerializationInfo[Any]) -> float | str:
    if isinstance(info.context, _Marking):
        info.context.found = True
        return _MARK + number.text
    # Outside this module's own functions, a number that a float would change is written as text.
    return float(number) if float(number) == number else number.text


def _comparison(holds: Callable[[Any, Any], bool]) -> Callable[["Number", object], bool]:
    def compare(number: "Number", other: object) -> bool:
        if not isinstance(other, int | float):
            return NotImplemented  # type: ignore[no-any-return]
        # By its digits, so that 0.10 equals the float 0.1, whose binary value is slightly more.
        return holds(number.value, Decimal(repr(other)) if isinstance(other, float) else other)

    return compare


class Number(float):
    """A float to calculate with, which is written as it was read and compared exactly."""

    __slots__ = ("text", "value")
    text: str
    value: Decimal

    def __new__(cls, text: str) -> "Number":
        number = super().__new__(cls, text)
        try:
            number.text, number.value = text, Decimal(text)
            if len(text) <= MOST_DIGITS and abs(number.value.adjusted()) < MOST_DIGITS:
                return number
        except InvalidOperation:
            pass
        raise ValueError(f"the number {text:.30} would take more than {MOST_DIGITS:,} digits")

    def __repr__(self) -> str:
        return self.text

    def __reduce__(self) -> tuple[Any, ...]:
        return _number, (self.text,)

    __hash__ = float.__hash__
    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)
    __pydantic_serializer__ = SchemaSerializer(
        core_schema.float_schema(
            serialization=core_schema.plain_serializer_function_ser_schema(
                _serialized, info_arg=True, when_used="json"
            )
        )
    )


# JMESPath's functions, such as `sum`, tell a number by the name of its class.
Number.__name__ = "float"


def _fits_a_float(text: str) -> bool:
    # Libraries disagree on how to write an exponent, so one is never left to them.
    return "e" not in text and repr(float(text)) == text


def _number(text: str) -> float:
    return float(text) if _fits_a_float(text) else Number(text)


def loads(text: str | bytes) -> Any:
    """Raises ValueError for what is not JSON, which includes NaN."""
    data = text.encode() if isinstance(text, str) else text
    value = from_json(data, allow_inf_nan=False)
    return json.loads(data, parse_float=_number) if _MAY_HAVE_FRACTIONS.search(data) else value


def dumps(value: Any, **options: Any) -> bytes:
    """Models are written too. The options are those of pydantic's `to_json`."""
    data = to_json(value, context=(marking := _Marking()), **options)
    return unmarked_text(data.decode()).encode() if marking.found else data


def model_text(model: BaseModel, **options: Any) -> tuple[str, bool]:
    """A model as JSON, and whether it holds a `Number`, so that only `loads` reads it whole."""
    text = model.model_dump_json(context=(marking := _Marking()), **options)
    return unmarked_text(text) if marking.found else text, marking.found


def model_fields(model: BaseModel, *, marked: bool = False, **options: Any) -> Any:
    """A model in JSON's types alone, with its numbers kept, or else marked."""
    simple = model.model_dump(mode="json", context=(marking := _Marking()), **options)
    return unmarked(simple) if marking.found and not marked else simple


def text_if_exact(value: Any, info: core_schema.SerializationInfo[Any]) -> Any:
    """Serializes a field that must cross someone else's parser, such as Lambda's, unrounded."""
    if isinstance(info.context, _Marking):
        return value
    data = to_json(value, context=(marking := _Marking()))
    return unmarked_text(data.decode()) if marking.found else value


def formatted(value: Any, **options: Any) -> str:
    """For a layout that `dumps` lacks. The options are those of `json.dumps`."""
    return unmarked_text(json.dumps(marked(value), **options))


def marked(value: Any) -> Any:
    """A value that any library can write. What it writes must go through `unmarked_text`."""
    return to_jsonable_python(value, context=_Marking())


def unmarked_text(text: str) -> str:
    return _MARKED.sub(r"\1", text) if _MARK in text else text


def marked_text(text: str) -> str:
    """Lines of JSON that any library can read. What it reads must go through `unmarked`."""

    def mark(found: re.Match[str]) -> str:
        before, number = found.groups()
        is_kept = number and not (number.lstrip("-").isdecimal() or _fits_a_float(number))
        return f'{before}"{_MARK}{number}"' if is_kept else found[0]

    return _NEXT_FRACTION.sub(mark, text)


def unmarked(value: Any, number: Callable[[str], Any] = Number) -> Any:
    match value:
        case str() if value.startswith(_MARK):
            with suppress(ValueError):
                return number(value.removeprefix(_MARK))
            return value.removeprefix(_MARK)  # It is past `MOST_DIGITS`, and stays text.
        case list():
            return [unmarked(each, number) for each in value]
        case dict():
            return {name: unmarked(each, number) for name, each in value.items()}
    return value
