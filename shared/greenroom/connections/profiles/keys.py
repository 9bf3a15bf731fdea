"""The keys of a profile's entry, which are also the flags of `connection tool`."""

import re
from collections.abc import Iterator
from typing import Annotated, Any

import jmespath
from jmespath.exceptions import JMESPathError
from pydantic import AfterValidator, Field

from greenroom.connections.previews.values import Path, path_of, plain_path
from greenroom.gate.values.arguments import Input

# The later children of these nodes are evaluated against a part of the value, and not its root.
_DESCENDING = {"subexpression", "index_expression", "pipe"}
_PROJECTING = {"projection", "filter_projection", "value_projection"}


def fields_in(expression: str) -> list[Path]:
    """The paths from the root that an expression reads, as far as each is plain names."""

    def paths(node: Any) -> Iterator[Path]:
        kind, children = node["type"], node["children"]
        if kind == "subexpression" and children[0]["type"] == "not_expression":
            raise ValueError("JMESPath reads !a.b as (!a).b, which is always null. Write !(a.b)")
        if path := plain_path(node):
            yield path
        elif kind not in ("expref", "slice"):
            for child in children[:1] if kind in _DESCENDING | _PROJECTING else children:
                yield from paths(child)

    return list(paths(jmespath.compile(expression).parsed))


def placeholders(summary: str) -> list[str]:
    return re.findall(r"\{([^{}]*)\}", summary)


def _expression(text: str) -> str:
    try:
        fields_in(text or "@")
    except (JMESPathError, RecursionError):
        raise ValueError(f"{text!r} is not valid JMESPath") from None
    return text


def _over(*roots: str) -> AfterValidator:
    def check(text: str) -> str:
        for name, *_ in fields_in(text or "@"):
            if name not in roots:
                raise ValueError(f"it reads {name!r}, and can read only {', '.join(roots)}")
        return text

    return AfterValidator(check)


def _path(text: str) -> str:
    try:
        path_of(text or "*")
    except ValueError:
        raise ValueError(f"{text!r} is not a path, such as meta.fetched_at") from None
    return text


def _secret_path(text: str) -> str:
    if not text.strip("*.") or not re.fullmatch(r"[^.\[\]]+(\.[^.\[\]]+)*", text):
        form = "Write keys joined by dots, such as body.config.url, and leave out lists' indexes"
        raise ValueError(f"{text!r} is not the path of a field. {form}")
    return text


def _summary(text: str) -> str:
    parts = placeholders(text)
    if not text.count("{") == text.count("}") == len(parts) or "" in parts:
        raise ValueError("each { needs an expression and then a }, as in 'Close {body.title}'")
    for each in parts:
        _expression(each)
    return text


Text = Annotated[str, Field(max_length=300)]
Expression = Annotated[Text, AfterValidator(_expression)]
Paths = Annotated[list[Annotated[Text, AfterValidator(_path)]], Field(max_length=50)]
SecretPaths = Annotated[
    list[Annotated[str, Field(max_length=200), AfterValidator(_secret_path)]], Field(max_length=20)
]
Values = Annotated[dict[str, Any], Field(max_length=50)]


class Keys(Input):
    """`Settings` says what each means. As a flag, an empty one removes the setting."""

    # These four make a `PreviewRule`.
    preview: Annotated[Text, Field(min_length=1)] | None = None
    arguments: Expression | None = None
    after: Expression | None = None
    basis: Expression | None = None
    dry_run_with: Values | None = None
    absent_when: Expression | None = None
    ignore: Paths | None = None
    decode: Paths | None = None
    unordered: Paths | None = None
    unrelated: Paths | None = None
    resets: Values | None = None
    may_keep: bool | None = None
    exact_when: Annotated[Expression, _over("arguments", "before")] | None = None
    note: Text | None = None
    if_match: bool | None = None
    fails_when: Expression | None = None
    undo: Text | None = None
    undo_with: Annotated[Expression, _over("arguments", "before", "result")] | None = None
    irreversible: Text | None = None
    secrets: SecretPaths | None = None
    summary: Annotated[Text, AfterValidator(_summary)] | None = None
