"""What MCP and REST share: API Gateway's events, bearer tokens, tool calls and error replies."""

import base64
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, Self
from urllib.parse import parse_qs, unquote

from pydantic_core import to_json

from greenroom.app import App
from greenroom.base import exact_json, telemetry
from greenroom.base.errors import Refusal
from greenroom.gate.storage.principal import Principal
from greenroom.gate.tools.declarations import Tool

Event = dict[str, Any]
Handler = Callable[[Event, Any], Event]

# Lambda's 6 MB, less room for the headers. Past it, the caller would get a bare 500.
REPLY_BYTES = 6_200_000

_TOKEN = re.compile(r"grn_[0-9a-f]{16}_[0-9a-f]{64}")
_HEADERS = {"cache-control": "no-store", "x-content-type-options": "nosniff"}


class Request(NamedTuple):
    """A payload 2.0 event. Header names are in lower case."""

    method: str
    path: str
    query: str
    headers: Mapping[str, str]
    body: bytes

    @classmethod
    def of(cls, event: Event) -> Self:
        http, body = event["requestContext"]["http"], event.get("body") or ""
        path, stage = http["path"], event["requestContext"].get("stage", "$default")
        # A named stage begins the path. `$default` never does.
        if f"{path}/".startswith(f"/{stage}/"):
            path = path.removeprefix(f"/{stage}")
        return cls(
            method=http["method"],
            path=path.rstrip("/") or "/",
            query=event.get("rawQueryString", ""),
            headers={name.lower(): value for name, value in event.get("headers", {}).items()},
            body=base64.b64decode(body) if event.get("isBase64Encoded") else body.encode(),
        )

    @property
    def channels(self) -> list[str]:
        return self.asked("channel")

    def asked(self, name: str) -> list[str]:
        """The values of one name in the query string."""
        return parse_qs(self.query).get(name, []) if self.query else []


def endpoint(app: App, function: str, answer: Callable[[Request, Event], Event]) -> Handler:
    """A Lambda handler that gives `answer` one deadline and turns its failures into replies."""

    def handle(event: Event, context: object) -> Event:
        with telemetry.Invocation(function, context), app.clock.deadline():
            try:
                request = Request.of(event)
                telemetry.trace(request.headers.get("traceparent"))
                _refuse_token_in_url(request)
                response = _sendable(request, answer(request, event))
            except Exception as error:
                response = refused(as_refusal(error))
            telemetry.note(status=response["statusCode"])
        return response | {"headers": _HEADERS | response.get("headers", {})}

    return handle


def authenticate(app: App, request: Request, cost: int = 1, calls: Iterable[str] = ()) -> Principal:
    """The bearer token's caller, after spending `cost` of its minute on calling these tools."""
    caller = app.tokens.authenticate(request.headers.get("authorization"), cost, calls)
    workspace = caller.workspace.id
    telemetry.note(workspace=workspace, token_id=caller.token_id)
    if any(channel != workspace for channel in request.channels):
        message = f"This token belongs to {workspace}. Use that as the channel, or leave it out."
        raise Refusal("wrong_workspace", message)
    return traced(caller, request.headers.get("traceparent"))


def traced(caller: Principal, traceparent: object) -> Principal:
    valid = telemetry.trace(traceparent)
    return replace(caller, traceparent=valid) if valid else caller


def call_tool(
    app: App, request: Request, caller: Principal, tool: Tool, arguments: Any
) -> tuple[Any, bool]:
    """An admitted tool's result, and whether it reports a proposal that waits for a person."""
    telemetry.note(tool=tool.name)
    telemetry.count("ToolCalls")
    ran, result = app.gate.run(caller, tool.name, arguments, request.headers.get("idempotency-key"))
    if not ran.writes:
        return result, False
    status = result["proposal_status"]
    telemetry.note(proposal_id=result["proposal_id"], proposal_status=status)
    return result, status == "pending"


def as_refusal(error: Exception) -> Refusal:
    """Record a failure, and return all that the caller may learn of it."""
    if not isinstance(error, Refusal):
        telemetry.fault(error)
        message = "Greenroom failed, and has logged why. Retry a write only with the same key."
        return Refusal("internal", message)
    if error.code == "failed" and isinstance(error.__cause__, Exception):
        telemetry.fault(error.__cause__)
    telemetry.note(refusal=error.code)
    telemetry.count("Refusals")
    return error


def refused(refusal: Refusal, **headers: str) -> Event:
    return reply(refusal.status, exact_json.dumps(refusal.body), refusal.headers | headers)


def reply(status: int, body: bytes = b"", headers: Mapping[str, str] | None = None) -> Event:
    named = {name.lower(): value for name, value in (headers or {}).items()}
    typed = {"content-type": "application/json"} if body else {}
    return {"statusCode": status, "headers": typed | named, "body": body.decode()}


def _sendable(request: Request, response: Event) -> Event:
    """The response, compressed if Lambda could not send it otherwise."""
    body = response.get("body", "")
    # In Lambda's JSON, a character takes at most six bytes.
    if len(body) * 6 <= REPLY_BYTES or len(to_json(body)) <= REPLY_BYTES:
        return response
    if "gzip" in request.headers.get("accept-encoding", "") and not response.get("isBase64Encoded"):
        import gzip

        packed = base64.b64encode(gzip.compress(body.encode(), 6)).decode()
        if len(packed) <= REPLY_BYTES:
            headers = response["headers"] | {"content-encoding": "gzip"}
            headers.pop("content-length", None)
            return response | {"headers": headers, "body": packed, "isBase64Encoded": True}
    message = "The answer is larger than 6 MB. Ask for less, or send Accept-Encoding: gzip."
    raise Refusal("too_large", message)


def _refuse_token_in_url(request: Request) -> None:
    if _TOKEN.search(unquote(f"{request.path}?{request.query}")):
        message = (
            "A token must not be in a URL, where others may have seen it. Replace it, and send "
            "the new one in the header `Authorization: Bearer <token>`."
        )
        raise Refusal("unauthenticated", message)
