"""An operation's parameters, as its description gives them."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from greenroom.upstream.definitions import prose
from greenroom.upstream.messages import Json, Parameter, Unsupported
from greenroom.upstream.references import resolved

# The first style of each place is its default. `tabDelimited` is ours, for Swagger 2's `tsv`.
_STYLES = {
    "path": ("simple", "label", "matrix"),
    "query": ("form", "spaceDelimited", "pipeDelimited", "tabDelimited", "deepObject"),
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
    found = {("path", name): {"schema": {"type": "string"}} for name in placeholders}
    for each in given:
        parameter = resolved(document, each)
        found[parameter["in"], parameter["name"]] = parameter
    inputs = []
    for (location, name), parameter in found.items():
        if location == "cookie" and parameter.get("required"):
            raise Unsupported(f"It needs the cookie {name}.")
        ours = location == "header" and (
            name.lower() in supplied or _RESERVED.fullmatch(name.lower())
        )
        ours = ours or (location == "query" and f"?{name.lower()}" in supplied)
        if not (ours or location == "cookie" or (location == "path" and name not in placeholders)):
            inputs.append(parameter_of(name, location, parameter))
    return inputs


def parameter_of(name: str, location: str, given: Json) -> Input:
    if location not in _STYLES:
        raise Unsupported(f"Its parameter {name} is in `{location}`, which OpenAPI 3 lacks.")
    if location == "header" and not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII):
        raise Unsupported(f"Its header {name} has a name that HTTP does not allow.")
    style, schema = given.get("style", _STYLES[location][0]), given.get("schema", {})
    if style not in _STYLES[location]:
        raise Unsupported(f"Its {location} parameter {name} has the style {style}.")
    for media_type, content in given.get("content", {}).items():
        style, schema = "json" if is_json(media_type) else style, content.get("schema", {})
    required = location == "path" or given.get("required") is True
    explode = bool(given.get("explode", style == "form"))
    schema = described(schema, prose(given.get("description")))
    return Input(name, location, schema, required, style, explode)


def described(schema: Any, text: str) -> Any:
    """An argument's schema. It may be that of a read-only field, such as an id, but is not one."""
    if not isinstance(schema, dict):
        return schema
    return schema | {"readOnly": False} | ({"description": text} if text else {})


def is_json(media_type: str) -> bool:
    return bool(re.fullmatch(r"[\w.-]+/([\w.*+-]+\+)?json(;[ -~]*)?", media_type, re.ASCII))
