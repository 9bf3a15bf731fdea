"""API Gateway's part in the local run: HTTP requests in, payload 2.0 events out."""

import asyncio
import base64
import logging
import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import Receive, Scope, Send

from greenroom.cli.local.lambda_api import Context, Handler
from greenroom.cli.local.template import routes

log = logging.getLogger(__name__)

# Lambda takes 6 MB, and base64 makes a body a third longer.
LARGEST_BODY = 6 * 2**20 * 3 // 4
# Requests that wait for a verdict hold a thread each, as they hold a container on AWS.
CONTAINERS = 64


class Gateway:
    def __init__(
        self,
        handlers: Mapping[str, Handler],
        storage_problem: Callable[[], str | None] = lambda: None,
    ) -> None:
        """`handlers` are keyed by the functions' names in the template."""
        self._handlers = handlers
        self._storage_problem = storage_problem
        self._containers = ThreadPoolExecutor(CONTAINERS)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            response = await self._answer(Request(scope, receive))
        except ClientDisconnect:
            return
        await response(scope, receive, send)

    async def _answer(self, request: Request) -> Response:
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > LARGEST_BODY:
                sentence = "The request is larger than a function can be sent."
                return JSONResponse({"error": sentence, "code": "too_large"}, 413)
        path = request.scope["path"]
        # The function's own health check makes no AWS call, and only here can a disk fill up.
        if path == "/api/health" and (problem := await asyncio.to_thread(self._storage_problem)):
            return JSONResponse({"error": problem, "code": "busy"}, 503)
        key = _route_key(path)
        function = routes()[key]
        context = Context(function)
        event = _event(request, bytes(body), key, context.aws_request_id)
        try:
            invoked = self._containers.submit(self._handlers[function], event, context)
            return _response(await asyncio.wrap_future(invoked))
        except Exception:
            log.exception("%s failed", function)
            return JSONResponse({"message": "Internal Server Error"}, 500)


def _route_key(path: str) -> str:
    for key in routes():
        pattern = key.removeprefix("ANY ")
        prefix, greedy, _ = pattern.partition("{proxy+}")
        if path.startswith(prefix) if greedy else path == pattern:
            return key
    return "$default"


def _event(request: Request, body: bytes, key: str, request_id: str) -> dict[str, Any]:
    headers = _joined(request.headers.items())
    headers.pop("cookie", None)
    cookies = [each for line in request.headers.getlist("cookie") for each in line.split("; ")]
    optional = {
        "cookies": cookies,
        "queryStringParameters": _joined(request.query_params.multi_items()),
        "body": base64.b64encode(body).decode(),
    }
    return {
        "version": "2.0",
        "routeKey": key,
        "rawPath": request.scope["raw_path"].decode("latin-1"),
        "rawQueryString": request.scope["query_string"].decode("latin-1"),
        "headers": headers | {"x-forwarded-proto": "http"},
        "requestContext": {
            "domainName": headers.get("host", ""),
            "http": {
                "method": request.method,
                "path": request.scope["path"],
                "protocol": f"HTTP/{request.scope['http_version']}",
                "sourceIp": "127.0.0.1",
                "userAgent": headers.get("user-agent", ""),
            },
            "requestId": request_id,
            "routeKey": key,
            "stage": "$default",
            "timeEpoch": int(time.time() * 1000),
        },
        "isBase64Encoded": bool(body),
        **{name: value for name, value in optional.items() if value},
    }


def _joined(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    joined: dict[str, str] = {}
    for name, value in pairs:
        joined[name] = f"{joined[name]},{value}" if name in joined else value
    return joined


def _response(reply: dict[str, Any]) -> Response:
    body = reply.get("body") or ""
    content = base64.b64decode(body) if reply.get("isBase64Encoded") else body
    response = Response(content, reply["statusCode"], reply.get("headers"))
    for cookie in reply.get("cookies", []):
        response.headers.append("set-cookie", cookie)
    return response
