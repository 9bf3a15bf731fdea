"""Finding a value's mistakes against a schema, one at a time.

The validator says cheaply whether a value fits. Asked why not, it first gathers every error, in
every branch of every choice, each with a copy of its value. So this module follows the parts that
do not fit down to a single keyword, and asks the validator for its words on that alone.
"""

from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import jsonschema_rs

from greenroom.base.exact_json import dumps
from greenroom.upstream.messages import Json
from greenroom.upstream.schemas import DEFINITIONS, map_subschemas

Place = tuple[str | int, ...]

# The keywords that `_inner` follows.
_FOLLOWED = {"$ref", "$defs", "allOf", "if", "then", "else", "dependentSchemas", "propertyNames"}
_FOLLOWED |= {"properties", "patternProperties", "prefixItems", "items"}
_UNEVALUATED = {"unevaluatedItems", "unevaluatedProperties"}
_CONTAINS = {"contains", "minContains", "maxContains"}
# Whether a value meets one of these can turn on any value inside it.
_CHOICES = {"anyOf", "oneOf", "not", "enum", "const", *_CONTAINS, *_UNEVALUATED}


class Mistake(NamedTuple):
    place: Place
    message: str


class _Check(NamedTuple):
    schema: Any
    value: Any
    place: Place


@lru_cache(maxsize=256)
def validator(schema: bytes) -> jsonschema_rs.Draft202012Validator:
    return jsonschema_rs.Draft202012Validator(schema.decode(), validate_formats=False, offline=True)


class Parts:
    """A self-contained schema, of which any part can be tried on a value."""

    def __init__(self, whole: Json) -> None:
        self._whole, self._definitions = whole, whole.get("$defs", {})
        flat: Json = {}

        def hoisted(part: Any) -> Any:
            if not isinstance(part, dict):
                return part
            flat[_name(part)] = map_subschemas(_without(part, {"$defs"}), hoisted)
            return {"$ref": DEFINITIONS + _name(part)}

        hoisted(whole)
        named = {name: hoisted(each) for name, each in self._definitions.items()}
        # One validator serves them all: a value is tried as the property with its part's name.
        properties = {name: {"$ref": DEFINITIONS + name} for name in flat}
        self._validator = jsonschema_rs.Draft202012Validator(
            dumps({"properties": properties, "$defs": flat | named}).decode(),
            validate_formats=False,
            offline=True,
        )

    def mistakes(self, value: Any, unknown: Collection[Place] = ()) -> Iterator[Mistake]:
        """A value at an `unknown` place may be right, and may settle a choice above it."""
        above_unknown = {place[:end] for place in unknown for end in range(len(place))}
        waiting, seen = [iter([_Check(self._whole, value, ())])], set()
        while waiting:
            wrong = (it for it in waiting[-1] if not self._fits(it.schema, it.value))
            if (check := next(wrong, None)) is None:
                waiting.pop()
                continue
            # References can lead to one part by many ways, or in a circle.
            key = id(check.schema), id(check.value), check.place
            if key in seen or check.place in unknown:
                continue
            seen.add(key)
            for rule in self._rules(check, _CHOICES if check.place in above_unknown else ()):
                try:
                    validator(dumps(rule)).validate(check.value)
                except jsonschema_rs.ValidationError as error:
                    yield Mistake((*check.place, *error.instance_path), error.message)
            if isinstance(check.schema, dict):
                waiting.append(self._inner(check))

    def _fits(self, part: Any, value: Any) -> bool:
        return part if isinstance(part, bool) else self._validator.is_valid({_name(part): value})

    def _rules(self, check: _Check, skipped: Collection[str]) -> Iterator[Any]:
        """What a part asks of the value itself, as schemas whose first error costs little."""
        if check.schema is False:
            yield False
            return
        part, value = _without(check.schema, skipped), check.value
        definitions = {"$defs": self._definitions}
        for word, setting in _without(part, _FOLLOWED | _UNEVALUATED).items():
            match word:
                case "anyOf" | "oneOf":
                    fitting = sum(self._fits(each, value) for each in setting)
                    yield {word: [True] * fitting or [False]}
                case "required":
                    lacking = (it for it in setting if isinstance(value, dict) and it not in value)
                    yield from ({word: [name]} for name in lacking)
                case "not":
                    yield {word: setting} | definitions
                case "contains":
                    yield {it: part[it] for it in part.keys() & _CONTAINS} | definitions
                case "additionalProperties":
                    if setting is False:
                        lists = "properties", "patternProperties"
                        known = {it: dict.fromkeys(part.get(it, ()), True) for it in lists}
                        yield {word: False} | known
                case _:
                    yield {word: setting}
        if part.keys() & _UNEVALUATED:
            # These depend on all the other keywords, and are to blame only if those are met.
            others = _without(part, _UNEVALUATED) | definitions
            if validator(dumps(others)).is_valid(value):
                yield part | definitions

    def _inner(self, check: _Check) -> Iterator[_Check]:
        """The other parts that the value, or a value inside it, must fit."""
        part, value, place = check
        if "$ref" in part:
            yield _Check(self._definitions[part["$ref"].removeprefix(DEFINITIONS)], value, place)
        yield from (_Check(each, value, place) for each in part.get("allOf", ()))
        if "if" in part:
            branch = "then" if self._fits(part["if"], value) else "else"
            yield _Check(part.get(branch, True), value, place)
        if isinstance(value, list):
            first, rest = part.get("prefixItems", ()), part.get("items", True)
            for index, each in enumerate(value):
                yield _Check(first[index] if index < len(first) else rest, each, (*place, index))
        for name, each in value.items() if isinstance(value, dict) else ():
            yield _Check(part.get("propertyNames", True), name, place)
            yield _Check(part.get("dependentSchemas", {}).get(name, True), value, place)
            yield from (_Check(it, each, (*place, name)) for it in _for_property(part, name))


def _for_property(part: Json, name: str) -> list[Any]:
    patterns = part.get("patternProperties", {}).items()
    found = [each for it, each in patterns if validator(dumps({"pattern": it})).is_valid(name)]
    if name in part.get("properties", {}):
        found.append(part["properties"][name])
    # Names that are not allowed at all are one mistake of their object's.
    return found or [part.get("additionalProperties") or True]


def _name(part: Json) -> str:
    return f"part{id(part)}"


def _without(part: Json, words: Collection[str]) -> Json:
    return {word: each for word, each in part.items() if word not in words}
