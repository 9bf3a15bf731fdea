"""An operation's parameters and request body, as its description gives them."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from greenroom.upstream.definitions import prose
from greenroom.upstream.messages import Json, Parameter, Unsupported
from greenroom.upstream.references import resolved

FORM = "application/x-www-form-urlencoded"

# The first style of each place is its default.
_STYLES = {
    "path": ("simple", "label", "matrix"),
    "query": ("form", "spaceDelimited", "pipeDelimited", "deepObject"),
    "header": ("simple",),
}
# OpenAPI says to ignore the first three. The others could send a call elsewhere, or are ours.
_RESERVED = re.compile(
    r"accept|content-type|authorization|host|cookie|connection|upgrade|te|expect|forwarded"
    r"|content-(length|encoding)|(accept|transfer)-encoding|idempotency-key|proxy-.*"
    r"|x-(forwarded-.*|original-url|rewrite-url|(http-)?method(-override)?)"
)


@dataclass(frozen=True)
class Input:
    name: str
    location: Any
    schema: Any
    required: bool
    style: str = ""
    explode: bool = False

    def parameter(self, argument: str) -> Parameter:
        return Parameter(
            argument=argument,
            name=self.name,
            location=self.location,
            style=self.style,
            explode=self.explode,
        )


def parameters_of(
    document: Json, path: str, given: Iterable[Any], supplied: Collection[str]
) -> list[Input]:
    """Those of the path come first. A later one replaces an earlier one of its name and place."""
    placeholders = re.findall(r"\{([^{}]+)\}", path)
    described = {("path", name): {"schema": {"type": "string"}} for name in placeholders}
    for each in given:
        parameter = resolved(document, each)
        described[parameter["in"], parameter["name"]] = parameter
    inputs = []
    for (location, name), parameter in described.items():
        if location == "cookie" and parameter.get("required"):
            raise Unsupported(f"It needs the cookie {name}.")
        ours = location == "header" and (
            name.lower() in supplied or _RESERVED.fullmatch(name.lower())
        )
        if not (ours or location == "cookie" or (location == "path" and name not in placeholders)):
            inputs.append(_parameter(name, location, parameter))
    return inputs


def _parameter(name: str, location: str, described: Json) -> Input:
    if location not in _STYLES:
        raise Unsupported(f"Its parameter {name} is in `{location}`, which OpenAPI 3 lacks.")
    if location == "header" and not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII):
        raise Unsupported(f"Its header {name} has a name that HTTP does not allow.")
    style, schema = described.get("style", _STYLES[location][0]), described.get("schema", {})
    if style not in _STYLES[location]:
        raise Unsupported(f"Its {location} parameter {name} has the style {style}.")
    for media_type, content in described.get("content", {}).items():
        style, schema = "json" if _is_json(media_type) else style, content.get("schema", {})
    required = location == "path" or described.get("required") is True
    explode = bool(described.get("explode", style == "form"))
    return Input(name, location, _described(schema, described), required, style, explode)


def body_of(
    document: Json, operation: Json
) -> tuple[Input | None, str | None, tuple[Parameter, ...]]:
    """The argument `body`, its media type, and the fields of a form that have a style."""
    body = resolved(document, operation.get("requestBody") or {})
    content = body.get("content") or {}
    if not content:
        return None, None, ()
    usable = [it for it in content if _is_json(it) or it == "*/*" or it.startswith(FORM)]
    if not usable:
        raise Unsupported(f"Its body is {', '.join(content):.100}, not JSON or a form.")
    chosen = min(usable, key=lambda it: (it != "application/json", not _is_json(it)))
    media = content[chosen] or {}
    schema = _described(media.get("schema", {}), body)
    argument = Input("body", "body", schema, body.get("required") is True)
    if not chosen.startswith(FORM):
        return argument, "application/json" if "*" in chosen else chosen, ()
    styled = [
        _parameter(name, "query", encoding).parameter(name)
        for name, encoding in media.get("encoding", {}).items()
        if encoding.keys() & {"style", "explode"}
    ]
    return argument, FORM, tuple(styled)


def _described(schema: Any, holder: Json) -> Any:
    text = prose(holder.get("description"))
    return schema | {"description": text} if text and isinstance(schema, dict) else schema


def _is_json(media_type: str) -> bool:
    return bool(re.fullmatch(r"[\w.-]+/([\w.*+-]+\+)?json(;[ -~]*)?", media_type, re.ASCII))
