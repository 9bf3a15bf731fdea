"""The methods, each from a checked message to its encoded result."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from greenroom.api import web
from greenroom.api.guidance import brief_entry, entry, instructions, page
from greenroom.api.mcp import results
from greenroom.api.mcp.protocol import (
    LEGACY,
    SUPPORTED,
    TASKS,
    Code,
    Dialect,
    Json,
    Message,
    ProtocolError,
)
from greenroom.app import App
from greenroom.base import telemetry
from greenroom.base.config import VERSION
from greenroom.base.errors import Refusal
from greenroom.base.exact_json import dumps
from greenroom.gate.context import ConnectedTool
from greenroom.gate.storage.principal import Principal
from greenroom.gate.tools.declarations import Tool

SERVER = {"name": "greenroom", "title": "Greenroom", "version": VERSION}
_MODERN_RESULT = {"resultType": "complete", "_meta": {"io.modelcontextprotocol/serverInfo": SERVER}}
_MODERN_START = dumps(_MODERN_RESULT)[:-1]
# Private, because what a token is offered depends on its scope.
_CACHEABLE = {"ttlMs": 300_000, "cacheScope": "private"}
# In a list with more connected writes than this, only the instructions describe their options.
MANY_WRITES = 50


class Call(NamedTuple):
    app: App
    request: web.Request
    caller: Principal
    message: Message
    dialect: Dialect
    # Whether to report a rate limit or daily cap as a tool error, instead of as HTTP 429.
    limits_are_errors: bool
    # The rate limit, if this request is past it.
    limit: Refusal | None

    @property
    def searches(self) -> bool:
        return "search" in self.request.asked("tools")

    def run(self) -> bytes:
        name, modern = self.message.method, self.dialect.modern
        method = (_MODERN_METHODS if modern else _LEGACY_METHODS).get(name)
        if method is None:
            sentence = f"There is no method {name[:60]!r} in this protocol version."
            raise ProtocolError(Code.METHOD_NOT_FOUND, sentence, status=404 if modern else 200)
        telemetry.note(method=name)
        # Some clients connect and list the tools again for every call, so those still work.
        if self.limit and name.startswith("tasks/"):
            raise self.limit
        result = method(self)
        return result if isinstance(result, bytes) else _encode(result, modern)


def _initialize(call: Call) -> Json:
    asked = call.message.params.get("protocolVersion")
    return {
        "protocolVersion": asked if asked in LEGACY else LEGACY[0],
        "capabilities": {"tools": {}},
        "serverInfo": SERVER,
        "instructions": _instructions(call),
    }


def _discover(call: Call) -> Json:
    return _CACHEABLE | {
        "supportedVersions": SUPPORTED,
        "capabilities": {"tools": {}, "extensions": {TASKS: {}}},
        "instructions": _instructions(call),
    }


def _instructions(call: Call) -> str:
    workspace = call.caller.workspace
    packs = call.app.catalogue.packs(workspace.packs)
    return instructions(packs, connected=bool(workspace.connections))


def _list_tools(call: Call) -> Json | bytes:
    if call.searches:
        from greenroom.api.mcp import search

        listing = {"tools": search.listing(call.app, call.caller)}
        return _CACHEABLE | listing if call.dialect.modern else listing
    tools, cursor = tuple(call.app.gate.offered(call.caller)), call.message.params.get("cursor")
    brief = _brief_options(call, tools)
    try:
        return _listing(tools, str(cursor or ""), call.dialect.modern, brief)
    except Refusal as refusal:
        raise ProtocolError(Code.INVALID_PARAMS, refusal.message, status=200) from None


def _brief_options(call: Call, offered: tuple[Tool, ...]) -> tuple[str, ...]:
    """For a long list, the options that matter even if a client drops every unlisted argument."""
    if len(offered) <= MANY_WRITES or sum(map(_is_connected_write, offered)) <= MANY_WRITES:
        return ()
    rules = call.app.gate.view(call.caller).workspace.policy.rules
    needs_reasons = any(rule.require_justification for rule in rules)
    return ("dry_run", "idempotency_key", *["justification"] * needs_reasons)


def _is_connected_write(tool: Tool) -> bool:
    return tool.writes and isinstance(tool, ConnectedTool)


@lru_cache(maxsize=64)
def _listing(offered: tuple[Tool, ...], cursor: str, modern: bool, brief: tuple[str, ...]) -> bytes:
    tools, following = page(offered, cursor)
    entries = [
        brief_entry(tool, brief) if brief and _is_connected_write(tool) else entry(tool)
        for tool in tools
    ]
    listing: Json = {"tools": entries}
    if following:
        listing["nextCursor"] = following
    return _encode(listing | _CACHEABLE if modern else listing, modern)


def _call_tool(call: Call) -> Json | bytes:
    app, caller = call.app, call.caller
    name, arguments = call.message.text("name"), call.message.params.get("arguments")
    try:
        if call.limit:
            raise call.limit
        if call.searches:
            from greenroom.api.mcp import search

            if name == search.SEARCH:
                return results.succeeded(search.found(app, caller, arguments))
            if name in (search.READ, search.WRITE):
                name, arguments = search.unwrapped(app, caller, name, arguments)
        tool = app.gate.admit(caller, name)
        result, pending = web.call_tool(app, call.request, caller, tool, arguments)
    except Refusal as refusal:
        if refusal.code == "unknown_tool":
            raise ProtocolError(Code.INVALID_PARAMS, refusal.message, status=200) from None
        if refusal.retry_after and not call.limits_are_errors:
            raise
        return results.failed(web.as_refusal(refusal))
    if pending and call.dialect.tasks:
        from greenroom.api.mcp import tasks

        # A repeat can report another token's proposal, which this one could not follow as a task.
        if own := tasks.find(app, caller, result["proposal_id"]):
            task = tasks.view(app, caller, own)
            return task.get("result") or task | {"resultType": "task"}
    if isinstance(tool, ConnectedTool):
        return results.relayed(result)
    return _framed(results.encoded(result), call.dialect.modern)


def _task_method(call: Call) -> Json:
    from greenroom.api.mcp import tasks

    if not call.dialect.tasks:
        data: Json = {"requiredCapabilities": {"extensions": {TASKS: {}}}}
        raise ProtocolError(Code.MISSING_CAPABILITY, f"Declare the extension {TASKS}.", data=data)
    proposal = tasks.find(call.app, call.caller, call.message.text("taskId"))
    if proposal is None:
        raise ProtocolError(Code.INVALID_PARAMS, "This token has no such task.", status=200)
    if call.message.method == "tasks/get":
        return tasks.view(call.app, call.caller, proposal)
    if call.message.method == "tasks/cancel":
        tasks.cancel(call.app, call.caller, proposal)
    # An update does nothing: no task asks for input, and answers to no request are to be ignored.
    return {}


def _encode(result: Json, modern: bool) -> bytes:
    return dumps(_MODERN_RESULT | result if modern else result)


def _framed(encoded: bytes, modern: bool) -> bytes:
    """As `_encode`, for a result that is JSON already."""
    return b"%b,%b" % (_MODERN_START, encoded[1:]) if modern else encoded


_Methods = dict[str, Callable[[Call], Json | bytes]]
_TOOL_METHODS: _Methods = {"tools/list": _list_tools, "tools/call": _call_tool}
_LEGACY_METHODS: _Methods = {**_TOOL_METHODS, "initialize": _initialize, "ping": lambda _: {}}
_MODERN_METHODS: _Methods = {
    **_TOOL_METHODS,
    "server/discover": _discover,
    **dict.fromkeys(("tasks/get", "tasks/update", "tasks/cancel"), _task_method),
}
