"""The OpenAPI document: one operation for each tool in the catalogue, and the fixed routes."""

import re
from functools import cache
from typing import Any, get_args

from greenroom.api.guidance import instructions
from greenroom.api.rest.replies import Health, Offer
from greenroom.base.config import VERSION
from greenroom.base.errors import STATUS, Code
from greenroom.extension import Operation
from greenroom.gate.calls.results import result_schema
from greenroom.gate.tools.catalogue import Catalogue
from greenroom.gate.tools.declarations import Tool
from greenroom.gate.tools.extensions import Extensions
from greenroom.gate.values.schemas import Schema, input_schema, output_schema

Json = dict[str, Any]

_TEXT = {"type": "string"}
_CHANNEL = {"name": "channel", "in": "query", "schema": _TEXT, "description": "A workspace id."}
_CURSOR = {"name": "cursor", "in": "query", "schema": _TEXT, "description": "A `next_cursor`."}
_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "The same as the argument idempotency_key.",
    "schema": _TEXT | {"minLength": 1, "maxLength": 255},
}
_ERROR = {
    "type": "object",
    "required": ["error", "code"],
    "properties": {
        "error": _TEXT | {"description": "The cause and the way forward."},
        "code": _TEXT | {"enum": get_args(Code)},
        "details": {},
        "proposal_id": _TEXT,
    },
}
_ERROR_HEADERS = {401: "WWW-Authenticate", 405: "Allow", 429: "Retry-After", 503: "Retry-After"}
_ERROR_STATUSES = sorted(set(STATUS.values()))


@cache
def document(catalogue: Catalogue) -> Json:
    tools = {tool.name: tool for tool in catalogue.tools(catalogue.names) if not tool.people_only}
    tool_paths = {f"/api/v1/tools/{name}": {"post": _tool(tool)} for name, tool in tools.items()}
    paths = tool_paths | _fixed_paths()
    for _, operations in Extensions(catalogue).parts("openapi"):
        for each in operations:
            paths.setdefault(each.path, {})[each.method] = _pack_route(each)
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Greenroom",
            "version": VERSION,
            "description": instructions(catalogue.packs(catalogue.names), connected=True),
        },
        "security": [{"bearer": []}],
        "paths": paths,
        "components": {
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
            "schemas": {"Error": _ERROR},
            "responses": {str(status): _error(status) for status in _ERROR_STATUSES},
        },
    }


def _tool(tool: Tool) -> Json:
    result = result_schema(tool)
    operation = _operation(tool.name, tool.title, result, tool.input_schema)
    if tool.writes:
        operation["parameters"].append(_KEY)
        operation["responses"]["202"] = _reply("Waiting for a person's approval.", result)
    tag = tool.agent_type or ("write" if tool.writes else "read")
    return operation | {"description": tool.description, "tags": [tag]}


def _fixed_paths() -> dict[str, Json]:
    tools = _operation("list_tools", "List what this token can call", output_schema(Offer))
    tools["parameters"].append(_CURSOR)
    health = _operation("health", "Check liveness", output_schema(Health))
    itself = _operation("openapi", "Read this document", {"type": "object"})
    public: Json = {"security": [], "parameters": []}
    return {
        "/api/v1/tools": {"get": tools},
        "/api/health": {"get": health | public},
        "/api/v1/openapi.json": {"get": itself | public},
    }


def _pack_route(route: Operation) -> Json:
    body = input_schema(route.body) if route.body else None
    operation = _operation(route.name, route.summary, output_schema(route.result), body)
    if route.description:
        operation["description"] = route.description
    if route.public:
        operation |= {"security": [], "parameters": [_CHANNEL | {"required": True}]}
    if route.polled:
        current = {"description": "The ETag in If-None-Match is still current."}
        operation["responses"]["304"] = current
    operation["parameters"][:0] = [
        {"name": name, "in": "path", "required": True, "schema": _TEXT | {"minLength": 1}}
        for name in re.findall(r"\{(\w+)\}", route.path)
    ]
    return operation


def _operation(name: str, summary: str, result: Schema, body: Schema | None = None) -> Json:
    errors = {str(each): {"$ref": f"#/components/responses/{each}"} for each in _ERROR_STATUSES}
    operation = {
        "operationId": name,
        "summary": summary,
        "parameters": [_CHANNEL],
        "responses": {"200": _reply("The result.", result)} | errors,
    }
    if body is None:
        return operation
    return operation | {"requestBody": {"required": "required" in body, "content": _json(body)}}


def _error(status: int) -> Json:
    codes = ", ".join(code for code, each in STATUS.items() if each == status)
    reply = _reply(f"Refused: {codes}.", {"$ref": "#/components/schemas/Error"})
    header = _ERROR_HEADERS.get(status)
    return reply | {"headers": {header: {"schema": _TEXT}}} if header else reply


def _reply(description: str, schema: Schema) -> Json:
    return {"description": description, "content": _json(schema)}


def _json(schema: Schema) -> Json:
    return {"application/json": {"schema": schema}}
