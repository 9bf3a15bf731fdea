"""A rule's `when` as conditions that menus can hold, and back."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, Self

from jmespath.exceptions import JMESPathError
from pydantic import Field, model_validator

from greenroom.gate.policy.expressions import Node, leading_names, nodes, parse
from greenroom.gate.values.arguments import Input, Verbatim

# A `decimal` is a number that may be sent as text, as money often is.
Kind = Literal["number", "decimal", "text", "boolean"]

_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_NUMBERS: tuple[Kind, ...] = ("number", "decimal")


class Comparison(NamedTuple):
    words: str
    template: str
    # The kinds of argument that it is for. If there are none, it is for any and takes no value.
    kinds: tuple[Kind, ...]


COMPARISONS = {
    "under": Comparison("is less than", "{} < {}", _NUMBERS),
    "at_most": Comparison("is at most", "{} <= {}", _NUMBERS),
    "over": Comparison("is more than", "{} > {}", _NUMBERS),
    "at_least": Comparison("is at least", "{} >= {}", _NUMBERS),
    "is": Comparison("is", "{} == {}", (*_NUMBERS, "text", "boolean")),
    # A plain "is not main" would hide that a call may leave the branch out, and so write to main.
    "other": Comparison("is given and is not", "not_null({0}, {1}) != {1}", (*_NUMBERS, "text")),
    "is_not": Comparison("is left out or is not", "{} != {}", (*_NUMBERS, "text")),
    "starts_with": Comparison("starts with", "starts_with({}, {})", ("text",)),
    "ends_with": Comparison("ends with", "ends_with({}, {})", ("text",)),
    "contains": Comparison("contains", "contains({}, {})", ("text",)),
    "within": Comparison("is in the folder", "path_within({}, {})", ("text",)),
    "like": Comparison("fits the pattern", "glob({}, {})", ("text",)),
    "given": Comparison("is given", "{} != `null`", ()),
    "missing": Comparison("is left out", "{} == `null`", ()),
}


def expression_for(path: Sequence[str], kind: Kind | None) -> str:
    names = (name if name.isascii() and name.isidentifier() else _json(name) for name in path)
    argument = ".".join(["arguments", *names])
    return f"to_number({argument})" if kind == "decimal" else argument


class Condition(Input):
    path: list[Verbatim] = Field(min_length=1, max_length=10)
    comparison: str
    kind: Kind | None = None
    # As it is typed, so that a number keeps every digit.
    value: Verbatim = ""

    @model_validator(mode="after")
    def _fits(self) -> Self:
        known = COMPARISONS.get(self.comparison)
        if not (known and self.kind in (known.kinds or (None,))):
            raise ValueError("this comparison is not for this kind of argument")
        is_number = _NUMBER.fullmatch(self.value) and math.isfinite(float(self.value))
        if self.kind in _NUMBERS and not is_number:
            raise ValueError(f"{self.path[-1]} needs a number, such as 500 or 19.90")
        if self.kind == "boolean" and self.value not in ("true", "false"):
            raise ValueError(f"{self.path[-1]} is true or false")
        return self

    @property
    def expression(self) -> str:
        literal = _text(self.value) if self.kind == "text" else f"`{self.value}`"
        template = COMPARISONS[self.comparison].template
        return template.format(expression_for(self.path, self.kind), literal)

    @property
    def words(self) -> str:
        value = f"“{self.value}”" if self.kind == "text" else self.value
        return f"{'.'.join(self.path)} {COMPARISONS[self.comparison].words} {value}".strip()


class When(Input):
    """With no conditions, every call matches."""

    needs: Literal["all", "any"] = "all"
    conditions: list[Condition] = Field(default_factory=list, max_length=50)

    @property
    def expression(self) -> str | None:
        joint = " && " if self.needs == "all" else " || "
        return joint.join(each.expression for each in self.conditions) or None

    @property
    def words(self) -> str:
        joint = " and " if self.needs == "all" else " or "
        return joint.join(each.words for each in self.conditions)


def read_when(expression: str | None) -> When | None:
    """None if menus cannot say exactly this."""
    if expression is None:
        return When()
    try:
        tree = parse(expression)
    except (JMESPathError, RecursionError):
        return None
    is_any = tree["type"] == "or_expression"
    parts = _operands(tree, "or_expression" if is_any else "and_expression")
    conditions = [found for part in parts if (found := _condition(part))]
    if len(conditions) < len(parts):
        return None
    return When(needs="any" if is_any else "all", conditions=conditions)


def _operands(node: Node, operator: str) -> list[Node]:
    if node["type"] != operator:
        return [node]
    return [each for child in node["children"] for each in _operands(child, operator)]


def _condition(node: Node) -> Condition | None:
    """Only a condition that is written as this very tree, so reading can never change a meaning."""
    return next((each for each in _guesses(node) if parse(each.expression) == node), None)


def _guesses(node: Node) -> Iterator[Condition]:
    inner = [each for each, _ in nodes(node)]
    path = max(map(leading_names, inner), key=len)[1:]
    value = next((each["value"] for each in inner if each["type"] == "literal"), None)
    typed = value if isinstance(value, str) else "" if value is None else _json(value)
    for name, comparison in COMPARISONS.items():
        for kind in comparison.kinds or (None,):
            try:
                yield Condition(path=path, comparison=name, kind=kind, value=typed)
            except ValueError:
                continue


def _text(value: str) -> str:
    """Between single quotes, a backslash cannot always be told from an escape."""
    if "'" in value or "\\" in value:
        return "`" + _json(value).replace("`", "\\u0060") + "`"
    return f"'{value}'"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
