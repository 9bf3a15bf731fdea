"""A tool's arguments as an HTTP request, by each parameter's `style` and `explode`."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any
from urllib.parse import quote, unquote

from greenroom.base import exact_json
from greenroom.upstream.messages import Json, Operation, Parameter, Unsent
from greenroom.upstream.openapi.inputs import FORM

_DELIMITERS = {"spaceDelimited": "%20", "pipeDelimited": "%7C"}


@dataclass(frozen=True)
class HttpRequest:
    path: str
    query: str
    headers: dict[str, str]
    content: bytes | None


def build(operation: Operation, arguments: Json) -> HttpRequest:
    """Outside a JSON body, null has no spelling, and counts as absent."""
    template, _, fixed = operation.path.partition("?")
    segments: dict[str, str] = {}
    query = [fixed] if fixed else []
    headers = {"accept": operation.accept}
    for parameter in operation.parameters:
        if (value := arguments.get(parameter.argument)) is None:
            continue
        if parameter.style == "json":
            value = exact_json.formatted(value, separators=(",", ":"))
        elif parameter.location != "header":
            value = _without_point_zero(value)
        if parameter.location == "path":
            segments[parameter.name] = _in_path(parameter, value)
        elif parameter.location == "query":
            query += _in_query(parameter, value)
        else:
            headers[parameter.name.lower()] = _in_header(parameter, value)
    content = None
    if operation.body and "body" in arguments:
        headers["content-type"] = operation.body
        body = arguments["body"]
        content = (_form(operation, body) if operation.body == FORM else _json(body)).encode()
    return HttpRequest(_path(template, segments), "&".join(query), headers, content)


def _without_point_zero(value: Any) -> Any:
    """Some clients write every number as a float, and no server has the route /orders/7.0."""
    match value:
        case float() if whole := re.fullmatch(r"(-?[0-9]+)\.0+", repr(value)):
            return int(whole[1])
        case list():
            return list(map(_without_point_zero, value))
        case dict():
            return {name: _without_point_zero(each) for name, each in value.items()}
    return value


def _path(template: str, segments: dict[str, str]) -> str:
    def filled(part: str) -> str:
        text = re.sub(r"\{([^{}]+)\}", lambda found: segments.get(found[1], ""), part)
        # Some servers decode a path before they route it, so `a/../b` is refused as well.
        steps = re.split(r"[/\\]", unquote(text))
        if text != part and (not any(steps) or "." in steps or ".." in steps):
            problem = f"{part.strip('{}')}: a value in a path cannot be empty, or step by . or .."
            raise Unsent("invalid_arguments", problem)
        return text

    return "/".join(map(filled, template.split("/")))


def _in_path(parameter: Parameter, value: Any) -> str:
    if parameter.style == "matrix":
        return "".join(f";{each}".removesuffix("=") for each in _in_query(parameter, value))
    parts = _parts(value, parameter.explode, _escaped)
    if parameter.style == "label":
        return "." + ("." if parameter.explode else ",").join(parts)
    return ",".join(parts)


def _in_query(parameter: Parameter, value: Any) -> list[str]:
    name = _escaped(parameter.name)
    if parameter.style == "deepObject":
        return list(_bracketed(parameter.name, value))
    parts = _parts(value, parameter.explode, _escaped)
    if not parameter.explode:
        return [f"{name}={_DELIMITERS.get(parameter.style, ',').join(parts)}"]
    return parts if isinstance(value, dict) else [f"{name}={part}" for part in parts]


def _in_header(parameter: Parameter, value: Any) -> str:
    text = ",".join(_parts(value, parameter.explode, _text))
    if not (text.isascii() and text.isprintable()) or text != text.strip():
        problem = f"{parameter.argument}: a header is printable ASCII, with no space at its ends."
        raise Unsent("invalid_arguments", problem)
    return text


def _form(operation: Operation, body: Any) -> str:
    if not isinstance(body, dict):
        raise Unsent("invalid_arguments", "body: a form is an object.")
    styled = {field.name: field for field in operation.fields}
    pairs = []
    for name, value in body.items():
        if value is not None and name in styled:
            pairs += _in_query(styled[name], value)
        elif value is not None:
            values = value if isinstance(value, list) else [value]
            pairs += [f"{_escaped(name)}={_escaped(each)}" for each in values]
    return "&".join(pairs)


def _parts(value: Any, explode: bool, spell: Callable[[Any], str]) -> list[str]:
    if isinstance(value, dict):
        pairs = [(spell(name), spell(each)) for name, each in value.items() if each is not None]
        return list(map("=".join, pairs) if explode else chain.from_iterable(pairs))
    return [spell(each) for each in (value if isinstance(value, list) else [value])]


def _bracketed(name: str, value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _bracketed(f"{name}[{key}]", each)
    elif value is not None:
        yield f"{_escaped(name)}={_escaped(value)}"


def _escaped(value: Any) -> str:
    return quote(_text(value), safe="")


def _text(value: Any) -> str:
    return value if isinstance(value, str) else _json(value)


def _json(value: Any) -> str:
    return exact_json.formatted(value, separators=(",", ":"), ensure_ascii=False, allow_nan=False)
