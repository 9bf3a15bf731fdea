"""Answering a poll cheaply when nothing has changed."""

from collections.abc import Callable
from typing import Any

from fastapi import Request, Response

from greenroom.api.dependencies.routers import json_response
from greenroom.extension import Live
from greenroom.gate.audit import latest
from greenroom.gate.context import Context
from greenroom.gate.values.canonical import digest


def polled(request: Request, state: Context, read: Callable[[], Live]) -> Response:
    """Every commit moves the version, so an unchanged one spares the reading."""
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
