"""Listing and calling the tools of one MCP server."""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, Self, TypeVar

from mcp.client.session import ClientSession
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError, MCPError, SessionNotFoundError
from mcp.types import PARSE_ERROR, PaginatedRequestParams
from pydantic import ValidationError

from greenroom.base import exact_json
from greenroom.base.net.addresses import Destinations
from greenroom.upstream.addresses import check_target
from greenroom.upstream.argument_names import for_upstream
from greenroom.upstream.definitions import completed, prose, selected, with_schema, within_limit
from greenroom.upstream.exchange import Exchange
from greenroom.upstream.mcp import sse
from greenroom.upstream.mcp.session import Opening, Session
from greenroom.upstream.mcp.streams import McpTransport
from greenroom.upstream.messages import Call, Definition, Discover, Json, Reply, Unsent, Unsupported
from greenroom.upstream.outlines import outline_of, secrets_in
from greenroom.upstream.results import mcp_result, text_block
from greenroom.upstream.transport import Authorize, client

if TYPE_CHECKING:
    from mcp.client.stdio import StdioServerParameters

T = TypeVar("T")

MOST_LISTED = 10_000


class _Forgotten(Exception):
    """The server has restarted, or has let the session go."""


class McpServer:
    def __init__(self, openings: Sequence[Opening], transport: McpTransport | None = None) -> None:
        self._openings = openings
        self._transport = transport
        self._sessions: list[Session] = []
        # For each tool, the listing and the pinned schema that last matched. Comparing these is
        # much quicker than making a definition of the listing again.
        self._matched: dict[str, tuple[Json, Json]] = {}

    @classmethod
    def over_http(cls, url: str, destinations: Destinations, authorize: Authorize) -> Self:
        check_target(url, destinations)
        http = client(transport := McpTransport(destinations, authorize))
        streamable = partial(
            streamable_http_client,
            url,
            http_client=http,
            max_sse_event_size=None,
            keep_open_on_network_error=True,
        )
        older = Opening(partial(sse.connect, url, transport), "legacy", needs_ping=True)
        return cls([Opening(streamable, "auto"), older], transport)

    @classmethod
    def over_stdio(cls, command: "StdioServerParameters") -> Self:
        from greenroom.upstream.mcp import pipes  # Only a runner starts a process.

        # Many older servers exit or hang on any first message but `initialize`, whereas a server
        # that is only stateless answers it with an error.
        connect = partial(pipes.connect, command)
        return cls([Opening(connect, "legacy"), Opening(connect, "auto")])

    async def close(self) -> None:
        for session in self._sessions:
            session.retire()
        await asyncio.gather(*(each.task for each in self._sessions), return_exceptions=True)
        if self._transport:
            await self._transport.aclose()

    async def discover(self, request: Discover) -> Reply:
        listed = await self._in_session(self._list)
        names = selected(dict.fromkeys(listed, ()), request.only, request.must_match)
        tools = await asyncio.to_thread(lambda: [definition(listed[name]) for name in names])
        return Reply(tools=within_limit(tools), server=await self._in_session(_name))

    async def probe(self) -> Reply:
        await self._in_session(self._list)
        return Reply()

    async def call(self, call: Call, exchange: Exchange) -> Reply:
        async def checked_call(session: Session) -> Reply:
            # A server that has dropped its dry-run argument would ignore it, and really write.
            if call.write or call.dry_run:
                self._check_pinned(call.tool, await self._list(session))
            elif not session.has_listed and "x-mcp-header" in call.tool.model_dump_json():
                # The client learns from the list which arguments to repeat as headers.
                await self._list(session)
            return await self._call(session, call, exchange)

        return await self._in_session(checked_call)

    def _check_pinned(self, pinned: Definition, listed: dict[str, Json]) -> None:
        if pinned.name not in listed:
            raise Unsent("schema_changed", f"It no longer has the tool {pinned.name}.")
        compared = listed[pinned.name], pinned.validated_by
        if self._matched.get(pinned.name) == compared:
            return
        now = definition(listed[pinned.name])
        if now.unsupported or now.validated_by != pinned.validated_by:
            raise Unsent(
                "schema_changed", f"The schema of {pinned.name} is not the one that is pinned."
            )
        self._matched[pinned.name] = compared

    async def _in_session(self, work: Callable[[Session], Awaitable[T]]) -> T:
        try:
            return await self._try(work)
        except _Forgotten:
            pass
        try:
            return await self._try(work)
        except _Forgotten:
            raise Unsent("unavailable", "The server keeps losing its session.") from None

    async def _try(self, work: Callable[[Session], Awaitable[T]]) -> T:
        if not (self._sessions and self._sessions[-1].is_usable):
            closing = [each for each in self._sessions if not each.task.done()]
            self._sessions = [*closing, Session(self._openings)]
        session = self._sessions[-1]
        with session.in_use():
            try:
                if not await session.is_alive():
                    session.retire()
                    raise _Forgotten
                return await work(session)
            except asyncio.CancelledError:
                # Ending a stdio session would kill the server, perhaps halfway through a write.
                if self._transport:
                    session.retire()
                raise
            finally:
                session.was_used = True

    async def _list(self, session: Session) -> dict[str, Json]:
        """Every page. A call could reach only one of two tools with one name, so one is kept."""
        client = await session.client()
        listed: dict[str, Json] = {}
        cursors: list[str | None] = [None]
        while True:
            with Exchange().watching() as exchange:
                try:
                    with suppress(ValidationError):
                        await client.list_tools(params=PaginatedRequestParams(cursor=cursors[-1]))
                except MCPError as error:
                    self._raise_if_forgotten(session, error, exchange)
                    problem = f"It did not list its tools: {error.message:.200}"
                    raise exchange.before_the_call(problem) from None
            # A schema's numbers are plain floats, as in the definitions that are pinned.
            page = exact_json.unmarked(exchange.result or {}, float)
            if not isinstance(page.get("tools"), list):
                raise Unsent("unavailable", "Its list of tools is malformed.")
            for tool in page["tools"]:
                if isinstance(tool, dict) and isinstance(tool.get("name"), str):
                    listed.setdefault(tool["name"], tool)
            if not (cursor := page.get("nextCursor")):
                session.has_listed = True
                return listed
            if cursor in cursors or max(len(listed), len(cursors) * 10) > MOST_LISTED:
                raise Unsent("misconfigured", "Its list of tools does not end.")
            cursors.append(str(cursor))

    async def _call(self, session: Session, call: Call, exchange: Exchange) -> Reply:
        client: ClientSession = await session.client()
        # Over stdio, we cannot tell how much the server has read, so assume that it was sent.
        exchange.sent = not self._transport
        trace: Any = {"traceparent": call.traceparent}
        try:
            with exchange.watching(), suppress(ValidationError):
                await client.call_tool(
                    call.tool.name,
                    exact_json.marked(for_upstream(call.tool, call.arguments)),
                    meta=trace if call.traceparent else None,
                    allow_input_required=True,
                    allow_claimed=True,
                )
        except MCPError as error:
            if not call.write:
                self._raise_if_forgotten(session, error, exchange)
            elif self._is_lost(error):
                session.retire()
            return _failed(error, exchange)
        return _answered(exact_json.unmarked(exchange.result or {}))

    def _raise_if_forgotten(self, session: Session, error: MCPError, exchange: Exchange) -> None:
        # Not every server says 404. The official TypeScript examples answer an unknown id with 400.
        if self._is_lost(error) or exchange.status in (400, 404):
            session.retire()
            if session.was_used:
                raise _Forgotten from None

    def _is_lost(self, error: MCPError) -> bool:
        return isinstance(error, SessionNotFoundError if self._transport else ConnectionClosedError)


async def _name(session: Session) -> str | None:
    server = (await session.client()).server_info
    return server.name[:200] if server else None


def _answered(raw: Json) -> Reply:
    if raw.get("resultType") == "input_required":
        return _refused("It asked for sampling or elicitation, which are not passed on.")
    if not raw.keys() & {"content", "structuredContent", "isError"} and raw.keys() - {"_meta"}:
        return Reply(outcome="delivery_unknown", problem="Its answer is not a tool's result.")
    result = mcp_result(raw)
    if result.get("isError"):
        return Reply(outcome="upstream_error", problem="The tool reported an error.", result=result)
    if not (reply := Reply(result=result)).is_cut:
        return reply
    whole = exact_json.formatted([raw.get("content"), raw.get("structuredContent")])
    return Reply(result=result, digest=hashlib.sha256(whole.encode()).hexdigest())


def _failed(error: MCPError, exchange: Exchange) -> Reply:
    if isinstance(error, SessionNotFoundError):
        return Unsent("unavailable", "The server had ended the session.").reply
    if exchange.status and exchange.status >= 300:
        return exchange.answered({"content": [text_block(exchange.words)], "isError": True})
    if exchange.too_large:
        return exchange.unanswered(exchange.too_large)
    if isinstance(error, ConnectionClosedError):
        return exchange.unanswered("The connection was lost before it answered.")
    # The client reports these two as JSON-RPC errors, but the server did not refuse anything.
    if error.code == PARSE_ERROR or exchange.status == 202:
        return exchange.unanswered("Its answer could not be read.")
    return _refused(f"It answered with the JSON-RPC error {error.code}.", error.message)


def _refused(problem: str, words: str | None = None) -> Reply:
    result = mcp_result({"content": [text_block(words or problem)], "isError": True})
    return Reply(outcome="upstream_error", problem=problem, result=result)


def definition(listed: Json) -> Definition:
    annotations = _object(listed, "annotations")
    outline = Definition(
        name=listed["name"],
        title=prose(listed.get("title") or annotations.get("title"))[:200] or None,
        description=prose(listed.get("description")),
        access="read" if annotations.get("readOnlyHint") is True else "write",
        destructive=annotations.get("destructiveHint") is True,
    )
    return completed(outline, lambda tool: _complete(tool, listed))


def _complete(tool: Definition, listed: Json) -> Definition:
    if _object(listed, "execution").get("taskSupport") == "required":
        raise Unsupported("It can run only as a task, and tasks are not passed on.")
    schema, output = _object(listed, "inputSchema"), _object(listed, "outputSchema")
    tool = tool.model_copy(update={"reply_secrets": secrets_in([output], output)})
    if tool.access == "read":
        tool = tool.model_copy(update={"reply": outline_of(output, output)})
    return with_schema(tool, schema, schema)


def _object(holder: Json, name: str) -> Json:
    value = holder.get(name)
    return value if isinstance(value, dict) else {}
