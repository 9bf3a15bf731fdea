"""A tool's arguments as an HTTP request, by each parameter's `style` and `explode`."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any
from urllib.parse import quote, unquote

from urllib3 import encode_multipart_formdata
from urllib3.fields import RequestField

from greenroom.base import exact_json
from greenroom.upstream.messages import Json, Operation, Parameter, Unsent
from greenroom.upstream.openapi.files import FORM, MEDIA_TYPE, File, file_of, part_of

_DELIMITERS = {"spaceDelimited": "%20", "pipeDelimited": "%7C", "tabDelimited": "%09"}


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
        headers["content-type"], content = _body(operation, arguments["body"])
    return HttpRequest(_path(template, segments), "&".join(query), headers, content)


def _body(operation: Operation, body: Any) -> tuple[str, bytes]:
    media_type = operation.media_type(body)
    if operation.raw == "file":
        file = file_of(body, "body")
        return _label(file, media_type, "body"), file.content
    if operation.raw == "text":
        return media_type, b"" if body is None else _text(body).encode()
    if media_type != FORM and not media_type.startswith("multipart/"):
        return media_type, _json(body).encode()
    if not isinstance(body, dict):
        raise Unsent("invalid_arguments", "body: a form is an object.")
    fields = {name: value for name, value in body.items() if value is not None}
    if media_type == FORM:
        return media_type, _form(operation, fields).encode()
    parts = [part for name, value in fields.items() for part in _in_parts(operation, name, value)]
    content, label = encode_multipart_formdata(parts)
    return f"{media_type};{label.partition(';')[2]}", content


def _in_parts(operation: Operation, name: str, value: Any) -> Iterator[RequestField]:
    """A list is a part for each of its values, unless it is to be sent as JSON."""
    part, values = part_of(operation, name), value if isinstance(value, list) else [value]
    if part and part.is_file:
        for file in (file_of(each, f"body.{name}") for each in values):
            label = _label(file, part.media_type, f"body.{name}")
            # Many servers take a part for a file only if it has a name.
            yield _part(name, file.content, label, file.filename or name)
    elif styled := next((it for it in operation.fields if it.name == name), None):
        for pair in _in_query(styled, value):
            key, text = map(unquote, pair.split("=", 1))
            yield _part(key, text.encode(), None)
    elif part and "json" in part.media_type and isinstance(value, list):
        yield _part(name, _json(value).encode(), part.media_type)
    else:
        for each in values:
            usual = "application/json" if isinstance(each, dict | list) else None
            yield _part(name, _text(each).encode(), part.media_type if part else usual)


def _part(name: str, content: bytes, label: str | None, file: str | None = None) -> RequestField:
    part = RequestField(name, content, file)
    part.make_multipart(content_type=label)
    return part


def _label(file: File, usual: str, where: str) -> str:
    if file.media_type is not None and not re.fullmatch(MEDIA_TYPE, file.media_type):
        raise Unsent("invalid_arguments", f"{where:.100}: its content_type is not a media type.")
    return file.media_type or usual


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


def _form(operation: Operation, fields: Json) -> str:
    styled = {field.name: field for field in operation.fields}
    pairs = []
    for name, value in fields.items():
        if name in styled:
            pairs += _in_query(styled[name], value)
        else:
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
