"""The HTTP+SSE transport of MCP 2024-11-05, in which every answer comes on one long stream."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

import httpx2
from mcp.client.sse import sse_client
from mcp.shared._per_request_error import PerRequestError
from mcp.shared.exceptions import ConnectionClosedError
from mcp.types import CONNECTION_CLOSED

from greenroom.upstream.exchange import Exchange
from greenroom.upstream.mcp.streams import McpTransport
from greenroom.upstream.messages import Unsent
from greenroom.upstream.transport import client

ENDPOINT_SECONDS = 8


class _NotAccepted(ConnectionClosedError, PerRequestError):
    """After any other kind of error, the official client leaves the call waiting for ever."""


@asynccontextmanager
async def connect(url: str, transport: McpTransport) -> AsyncIterator[Any]:
    def own_client(*_: Any, **__: Any) -> httpx2.AsyncClient:
        return client(_Messages(transport))

    opening = sse_client(url, httpx_client_factory=own_client, max_sse_event_size=None)
    async with AsyncExitStack() as held:
        try:
            async with asyncio.timeout(ENDPOINT_SECONDS):
                streams = await held.enter_async_context(opening)
        except TimeoutError:
            # The official client waits for ever if the address is missing or leads elsewhere.
            problem = "It names no address for messages on its own origin."
            raise Unsent("unavailable", problem) from None
        yield streams


class _Messages(httpx2.AsyncBaseTransport):
    """Closing it leaves `transport` open, for the next session."""

    def __init__(self, transport: McpTransport) -> None:
        self._transport = transport

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        if request.method == "GET":
            return await self._transport.open_stream(request)
        try:
            response = await self._transport.handle_async_request(request)
        except (httpx2.RequestError, OSError):
            raise _NotAccepted(CONNECTION_CLOSED, "The connection was lost.") from None
        await response.aclose()
        if not response.is_success:
            raise _NotAccepted(CONNECTION_CLOSED, "The message was refused.")
        # Every message gets 202, which says nothing of the answer that is to come.
        Exchange.current().status = None
        return httpx2.Response(202)
