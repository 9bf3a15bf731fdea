"""A Swagger 2 description as OpenAPI 3, as far as calling its operations needs."""

from collections.abc import Iterator
from typing import Any

from greenroom.upstream.messages import Json, Unsupported
from greenroom.upstream.openapi.files import FORM, MULTIPART
from greenroom.upstream.openapi.paths import BROKEN, METHODS, path_items
from greenroom.upstream.references import resolved

# References into `paths` expect them as they were written, so they are kept under this key.
_OLD_PATHS = "x-greenroom-swagger-paths"
_OF_A_PARAMETER = {"name", "in", "description", "required", "collectionFormat", "allowEmptyValue"}
_STYLES = {"ssv": "spaceDelimited", "tsv": "tabDelimited", "pipes": "pipeDelimited"}
_FLOWS = {"application": "clientCredentials", "accessCode": "authorizationCode"}


def as_openapi_3(swagger: Json) -> Json:
    """`definitions`, `parameters` and `responses` stay where references expect them."""
    for node in list(_objects(swagger)):
        _modernise(node)
    document = swagger | {_OLD_PATHS: swagger.get("paths")}
    schemes = document.get("securityDefinitions")
    schemes = schemes if isinstance(schemes, dict) else {}
    return document | {
        "openapi": "3.0.3",
        "servers": [{"url": _server(document)}],
        "paths": {path: _item(document, item) for path, item in path_items(document)},
        "components": {"securitySchemes": {name: _scheme(it) for name, it in schemes.items()}},
    }


def _objects(root: Json) -> Iterator[Json]:
    waiting: list[Any] = [root]
    while waiting:
        if isinstance(node := waiting.pop(), dict):
            yield node
        if isinstance(node, dict | list):
            waiting += node.values() if isinstance(node, dict) else node


def _modernise(node: Json) -> None:
    if node.get("x-nullable") is True:
        node["nullable"] = True
    if isinstance(reference := node.get("$ref"), str) and reference.startswith("#/paths/"):
        node["$ref"] = reference.replace("paths", _OLD_PATHS, 1)


def _server(document: Json) -> str:
    """With no host or no scheme, it is relative to wherever the description came from."""
    path = f"/{str(document.get('basePath') or '').lstrip('/')}"
    if not (host := document.get("host")):
        return path
    schemes = _texts(document.get("schemes"))
    scheme = next((f"{it}:" for it in ("https", "http") if it in schemes), "")
    return f"{scheme}//{str(host).rstrip('/')}{path}"


def _scheme(scheme: Any) -> Any:
    match scheme:
        case {"type": "basic"}:
            return scheme | {"type": "http", "scheme": "basic"}
        case {"type": "oauth2", "flow": str(flow)}:
            kept = {it: scheme[it] for it in ("authorizationUrl", "tokenUrl") if it in scheme}
            flows = {_FLOWS.get(flow, flow): kept | {"scopes": scheme.get("scopes") or {}}}
            return scheme | {"flows": flows}
    return scheme


def _item(document: Json, item: Json) -> Json:
    converted = {BROKEN: item[BROKEN]} if BROKEN in item else {}
    for method in (it for it in METHODS if it in item):
        try:
            converted[method] = _operation(document, item, item[method])
        except Unsupported as error:
            converted[method] = item[method] | {BROKEN: str(error)}
        except (AttributeError, LookupError, TypeError):
            converted[method] = item[method] | {BROKEN: "Its description is malformed."}
    return converted


def _operation(document: Json, item: Json, operation: Json) -> Json:
    listed = [*(item.get("parameters") or ()), *(operation.get("parameters") or ())]
    found = (resolved(document, each) for each in listed)
    given = list({(each["in"], each["name"]): each for each in found}.values())
    consumes, produces = (
        _texts(operation.get(word, document.get(word))) or ["application/json"]
        for word in ("consumes", "produces")
    )
    responses = operation.get("responses") or {}
    converted = operation | {
        "parameters": [_parameter(it) for it in given if it["in"] not in ("body", "formData")],
        "responses": {code: _response(document, it, produces) for code, it in responses.items()},
    }
    if bodies := [each for each in given if each["in"] == "body"]:
        content = {each: {"schema": bodies[-1].get("schema", {})} for each in consumes}
        converted["requestBody"] = bodies[-1] | {"content": content}
    elif fields := [each for each in given if each["in"] == "formData"]:
        converted["requestBody"] = _form(fields, consumes)
    return converted


def _parameter(given: Json) -> Json:
    kept = {
        word: given[word] for word in ("name", "in", "description", "required") if word in given
    }
    return kept | {"schema": _schema(given)} | _style(given)


def _schema(parameter: Json) -> Any:
    """Swagger 2 writes a parameter's schema in the parameter itself."""
    schema = {word: each for word, each in parameter.items() if word not in _OF_A_PARAMETER}
    if schema.get("type") == "file":
        return schema | {"type": "string", "format": "binary"}
    if isinstance(schema.get("items"), dict):
        return schema | {"items": _schema(schema["items"])}
    return schema if "type" in schema else parameter.get("schema", schema)


def _style(parameter: Json) -> Json:
    """A list is joined by commas unless it says otherwise, which is not OpenAPI 3's default."""
    if parameter.get("type") != "array":
        return {}
    joined = parameter.get("collectionFormat", "csv")
    return {"explode": joined == "multi"} | (
        {"style": _STYLES[joined]} if joined in _STYLES else {}
    )


def _form(fields: list[Json], consumes: list[str]) -> Json:
    properties = {
        it["name"]: _schema(it)
        | ({"description": it["description"]} if "description" in it else {})
        for it in fields
    }
    required = [it["name"] for it in fields if it.get("required") is True]
    schema = {"type": "object", "properties": properties}
    media = {
        "schema": schema | {"required": required} if required else schema,
        "encoding": {it["name"]: style for it in fields if (style := _style(it))},
    }
    has_file = any("file" in (it.get("type"), it.get("items", {}).get("type")) for it in fields)
    offered = {each.partition(";")[0] for each in consumes}
    is_multipart = has_file or (MULTIPART in offered and FORM not in offered)
    return {"required": bool(required), "content": {MULTIPART if is_multipart else FORM: media}}


def _response(document: Json, given: Any, produces: list[str]) -> Any:
    try:
        response = resolved(document, given)
    except Unsupported:
        return {}  # An operation can be called without knowing what it answers.
    if "schema" not in response:
        return response
    return {"content": {each: {"schema": response["schema"]} for each in produces}}


def _texts(value: Any) -> list[str]:
    values = value if isinstance(value, list) else [value]
    return [each for each in values if isinstance(each, str)]
