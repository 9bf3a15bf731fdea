"""Streamable HTTP: who may post, how a body becomes messages, and which status answers them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from greenroom.api import web
from greenroom.api.mcp.methods import Call
from greenroom.api.mcp.protocol import (
    OLDEST,
    VERSION_HEADER,
    Code,
    Message,
    ProtocolError,
    dialect_of,
    has_null_ids,
)
from greenroom.api.web import Event, Request
from greenroom.app import App
from greenroom.base import telemetry
from greenroom.base.errors import Refusal
from greenroom.gate.model.plans import PROPOSE_CHANGES
from greenroom.gate.storage.principal import Principal
from greenroom.gate.values.arguments import BODY_BYTES, SET_BYTES, parse_json

PATHS = ("/mcp", "/api/mcp")
BATCH_LENGTH = 20
# Leaves room within Lambda's 6 MB for one more full page, which goes out twice.
BATCH_BYTES = 1_000_000

_PREFLIGHT = {
    "access-control-allow-methods": "POST",
    "access-control-allow-headers": "authorization, *",
    "access-control-max-age": "7200",
}


def handler(app: App) -> web.Handler:
    origins = {origin.lower() for origin in (app.config.url, *app.config.origins)}

    def answer(request: Request, _: Event) -> Event:
        origin = request.headers.get("origin")
        if not origin:
            return _route(app, request)
        # The Host header is no guide to our own origin: after DNS rebinding, the two agree.
        if origin.lower() not in origins:
            message = "Pages from this origin may not call Greenroom. The owner can allow it."
            raise Refusal("forbidden", message)
        preflight = request.method == "OPTIONS"
        response = web.reply(204, headers=_PREFLIGHT) if preflight else _route(app, request)
        response["headers"] |= {
            "access-control-allow-origin": origin,
            "access-control-expose-headers": "retry-after, www-authenticate",
        }
        return response

    return web.endpoint(app, "mcp", answer)


def _route(app: App, request: Request) -> Event:
    if request.path not in PATHS:
        return web.refused(Refusal("not_found", "There is nothing here. The endpoint is /mcp."))
    if request.method != "POST":
        message = "This endpoint has no stream and no session. Send each message by POST."
        return web.refused(Refusal("method_not_allowed", message), allow="POST")
    try:
        return _post(app, request)
    except Refusal as refusal:
        response = web.refused(web.as_refusal(refusal))
        if refusal.code == "unauthenticated":
            metadata = f"{app.config.url}/.well-known/oauth-protected-resource{request.path}"
            response["headers"]["www-authenticate"] = f'Bearer resource_metadata="{metadata}"'
        return response


def _post(app: App, request: Request) -> Event:
    # A batch costs one request for each message, so parse it before authenticating. Report a
    # malformed body only afterwards, to a caller with a valid token.
    try:
        sent = _read(request)
    except ProtocolError as error:
        web.authenticate(app, request)
        return web.reply(error.status, error.answering(None, null_id=has_null_ids(request.headers)))
    if isinstance(sent, list):
        return _batch(app, request, sent)
    try:
        caller, limit = web.authenticate(app, request, calls=_tools_called([sent])), None
    except Refusal as refusal:
        if refusal.code != "rate_limited" or not _wants_tool_errors(request):
            raise
        caller, limit = web.authenticate(app, request, cost=0), refusal
    return web.reply(*_answer(app, request, caller, sent, limit=limit))


def _tools_called(messages: list[Any]) -> Iterator[str]:
    for message in messages:
        match message:
            case {"params": {"name": "call_read_tool", "arguments": {"name": str(name)}}}:
                yield name
            case {"method": "tools/call", "params": {"name": str(name)}}:
                yield name


def _wants_tool_errors(request: Request) -> bool:
    """Some frameworks raise on HTTP 429 and other programs rely on it, so the client chooses."""
    return "tool_error" in request.asked("limits")


def _read(request: Request) -> Any:
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if media_type not in ("application/json", ""):
        message = "Send the header `Content-Type: application/json`."
        raise ProtocolError(Code.INVALID_REQUEST, message, status=415)
    try:
        sent = _parsed(request.body)
    except Refusal as refusal:
        if refusal.code == "too_large":
            raise
        raise ProtocolError(Code.PARSE_ERROR, refusal.message, data=refusal.body) from None
    if isinstance(sent, list) and (problem := _batch_problem(request, sent)):
        raise ProtocolError(Code.INVALID_REQUEST, problem)
    return sent


def _parsed(body: bytes) -> Any:
    """Only a change set may be larger than the usual limit."""
    if len(body) > BODY_BYTES and PROPOSE_CHANGES.encode() in body:
        match sent := parse_json(body, SET_BYTES):
            case {"params": {"name": name}} if name == PROPOSE_CHANGES:
                return sent
            case {"params": {"name": "call_write_tool", "arguments": {"name": name}}}:
                if name == PROPOSE_CHANGES:
                    return sent
    return parse_json(body)


def _batch_problem(request: Request, batch: list[Any]) -> str | None:
    if request.headers.get(VERSION_HEADER, OLDEST) != OLDEST:
        return f"Only version {OLDEST} has batches. Send one message at a time."
    if not 1 <= len(batch) <= BATCH_LENGTH:
        return f"A batch holds 1 to {BATCH_LENGTH} messages."
    if "idempotency-key" in request.headers:
        return "In a batch, give each call its own idempotency_key argument instead of the header."
    return None


def _batch(app: App, request: Request, batch: list[Any]) -> Event:
    caller = web.authenticate(app, request, len(batch), _tools_called(batch))
    caller = replace(caller, may_wait=False)
    answers: list[bytes] = []
    for sent in batch:
        room = sum(map(len, answers)) < BATCH_BYTES and app.clock.remaining() > 0
        if answer := _answer(app, request, caller, sent, batched=True, room=room)[1]:
            answers.append(answer)
    return web.reply(200, b"[%b]" % b",".join(answers)) if answers else web.reply(202)


def _answer(
    app: App,
    request: Request,
    caller: Principal,
    sent: Any,
    *,
    batched: bool = False,
    room: bool = True,
    limit: Refusal | None = None,
) -> tuple[int, bytes]:
    null_id = has_null_ids(request.headers)
    try:
        message = Message.read(sent)
        if message is None:
            return 202, b""
        if not room:
            sentence = "Not run: the batch ran out of time or space. Send this one again."
            raise ProtocolError(Code.INTERNAL_ERROR, sentence)
        dialect = dialect_of(message, request.headers)
        if isinstance(meta := message.params.get("_meta"), dict):
            caller = web.traced(caller, meta.get("traceparent"))
        # An HTTP status would hide a batch's other results.
        as_errors = batched or _wants_tool_errors(request)
        call = Call(app, request, caller, message, dialect, as_errors, limit)
        return 200, message.answer(call.run())
    except ProtocolError as error:
        telemetry.note(protocol_error=error.error["code"])
        return error.status, error.answering(sent, null_id=null_id)
    except Refusal:
        raise
    except Exception as error:
        refusal = web.as_refusal(error)
        internal = ProtocolError(Code.INTERNAL_ERROR, refusal.message, data=refusal.body)
        return refusal.status, internal.answering(sent, null_id=null_id)
