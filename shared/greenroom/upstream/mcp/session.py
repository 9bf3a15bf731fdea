"""One session with an MCP server, which many calls share."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from mcp import Client, ClientSession, ConnectionClosedError, Implementation, MCPError

from greenroom.base.config import VERSION
from greenroom.upstream.exchange import Exchange
from greenroom.upstream.messages import Json, Unsent

# Returns one of the official client's transports.
Connect = Callable[[], Any]

_CLOSING_SECONDS = 6


class Session:
    """The client must be opened and closed by one task, so each session has its own."""

    def __init__(self, connect: Connect) -> None:
        self.was_used = False
        self.has_listed = False
        self._users = 0
        self._retired = False
        self._opened: asyncio.Future[ClientSession | Unsent] = asyncio.Future()
        self._unused = asyncio.Event()
        self.task = asyncio.create_task(self._hold(connect))

    @property
    def is_usable(self) -> bool:
        return not (self._retired or self.task.done())

    @contextmanager
    def in_use(self) -> Iterator[None]:
        self._users += 1
        try:
            yield
        finally:
            self._users -= 1
            if self._retired or not self._opened.done():
                self.retire()

    async def client(self) -> ClientSession:
        opened = await asyncio.shield(self._opened)
        if isinstance(opened, Unsent):
            raise opened
        return opened

    def retire(self) -> None:
        """Take no more calls, and close once those under way have ended."""
        self._retired = True
        if not self._users:
            self._unused.set()
            if not self._opened.done():
                self._opened.cancel()
                self.task.cancel()

    async def _hold(self, connect: Connect) -> None:
        with Exchange().watching() as exchange:
            try:
                async with asyncio.timeout(None) as closing, _client(connect) as client:
                    self._opened.set_result(client.session)
                    await self._unused.wait()
                    closing.reschedule(asyncio.get_running_loop().time() + _CLOSING_SECONDS)
            except Exception as error:
                if not self._opened.done():
                    self._retired = True
                    self._opened.set_result(exchange.before_the_call(_handshake_problem(error)))


def _client(connect: Connect) -> Client:
    return Client(
        connect(),
        client_info=Implementation(name="greenroom", version=VERSION),
        cache=None,
        validate_tool_results=False,
        middleware=[_keep_result],
    )


async def _keep_result(message: Any, call_next: Any) -> Json:
    """The client's models would refuse a whole result for one part that they do not know."""
    result: Json = await call_next(message)
    if not message.is_notification:
        Exchange.current().result = result
    return result


def _handshake_problem(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename} cannot be started: {error.strerror}."
    if isinstance(error, ConnectionClosedError):
        return "The server stopped during the MCP handshake."
    if isinstance(error, MCPError) and not error.message.startswith("Failed to parse"):
        return f"The MCP handshake failed: {error.message:.200}"
    return "It does not answer as an MCP server does."
