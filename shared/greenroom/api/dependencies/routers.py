"""Routers whose routes are plain functions, and the responses that they give."""

import gzip
from collections.abc import Callable
from functools import wraps
from inspect import isawaitable
from typing import Any

from fastapi import APIRouter, Depends, Request, Response
from fastapi.routing import APIRoute

from greenroom.api import web
from greenroom.api.dependencies.principals import current_session
from greenroom.app import App
from greenroom.base.exact_json import dumps
from greenroom.extension import Live
from greenroom.gate.audit import latest
from greenroom.gate.context import Context
from greenroom.gate.storage.principal import Principal
from greenroom.gate.values.canonical import digest


def json_response(value: Any, status: int = 200) -> Response:
    return Response(dumps(value, by_alias=True), status, media_type="application/json")


def compressed(request: Request, content: bytes, media_type: str) -> Response:
    """An HTTP API compresses nothing by itself."""
    headers = {"Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("accept-encoding", ""):
        content, headers["Content-Encoding"] = gzip.compress(content, 6), "gzip"
    return Response(content, media_type=media_type, headers=headers)


def tool_response(
    app: App, request: web.Request, principal: Principal, name: str, arguments: Any
) -> Response:
    """Call a tool as its REST route does. The status is 202 while a person has yet to approve."""
    tool = app.gate.admit(principal, name)
    result, pending = web.call_tool(app, request, principal, tool, arguments)
    return json_response(result, 202 if pending else 200)


class _JsonRoute(APIRoute):
    """Calls its function without a thread, and builds no response model, which is slow to start."""

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        @wraps(endpoint)
        async def serve(**arguments: Any) -> Response:
            answer = endpoint(**arguments)
            answer = await answer if isawaitable(answer) else answer
            return answer if isinstance(answer, Response) else json_response(answer)

        options["response_model"] = None
        super().__init__(path, serve, **options)


def json_router(prefix: str = "") -> APIRouter:
    return APIRouter(prefix=prefix, route_class=_JsonRoute)


def workspace_router() -> APIRouter:
    """For the console's routes within a workspace. None of them answers without a session."""
    return APIRouter(
        prefix="/api/console/workspaces/{workspace}",
        route_class=_JsonRoute,
        dependencies=[Depends(current_session)],
    )


def polled(request: Request, state: Context, read: Callable[[], Live]) -> Response:
    """Answer a poll. Every commit raises the version, so if that is the same, nothing is read."""
    known = request.headers.get("if-none-match")
    version: list[Any] = [state.caller.workspace.scope, latest.version(state).seq]
    if known != _tag(version):
        answer, uncommitted = read()
        if uncommitted is not None:
            version.append(uncommitted)
    response = Response(status_code=304) if known == _tag(version) else json_response(answer)
    response.headers["ETag"] = _tag(version)
    return response


def _tag(version: list[Any]) -> str:
    return f'W/"{digest(version)[:24]}"'
