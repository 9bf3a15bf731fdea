"""One session with an MCP server, which many calls share."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from typing import Any, Literal, NamedTuple

from mcp.client._probe import negotiate_auto
from mcp.client.session import ClientSession
from mcp.shared.exceptions import ConnectionClosedError, MCPError
from mcp.types import Implementation
from pydantic import ValidationError

from greenroom.base.config import VERSION
from greenroom.upstream.exchange import Exchange
from greenroom.upstream.messages import Json, Unsent

PING_SECONDS = 2
_CLOSING_SECONDS = 6
# How an address says that it does not speak the transport that was tried.
_OTHER_TRANSPORT = (400, 404, 405)
_LIKELY_CAUSES = {
    404: "no MCP server is at that path. Check the address, which usually ends in /mcp or /sse",
    405: "what is at that path takes no MCP messages, and may be a web page or a plain API. "
    "Check the address, which usually ends in /mcp or /sse",
}


class Opening(NamedTuple):
    """One way to begin a session."""

    # Returns one of the official client's transports.
    connect: Callable[[], Any]
    # `legacy` begins with `initialize`, and `auto` first asks for the stateless protocol.
    mode: Literal["auto", "legacy"]
    # Whether answers come on a connection that can die unseen, as when a function is frozen.
    needs_ping: bool = False


class Session:
    """The client must be opened and closed by one task, so each session has its own."""

    def __init__(self, openings: Sequence[Opening]) -> None:
        """Each opening is tried if the server turns the one before it down."""
        self._needs_ping = False
        self.was_used = False
        self.has_listed = False
        self._users = 0
        self._retired = False
        self._opened: asyncio.Future[ClientSession | Unsent] = asyncio.Future()
        self._unused = asyncio.Event()
        self.task = asyncio.create_task(self._hold(openings))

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

    async def is_alive(self) -> bool:
        # While another call is under way, a slow answer may only mean that the server is busy.
        if not (self._needs_ping and self.was_used) or self._users > 1:
            return True
        with Exchange().watching():
            try:
                async with asyncio.timeout(PING_SECONDS):
                    await (await self.client()).send_ping()
            except (TimeoutError, MCPError, ValidationError) as error:
                # A server that does not know the method has answered all the same.
                return not isinstance(error, TimeoutError | ConnectionClosedError)
        return True

    def retire(self) -> None:
        """Take no more calls, and close once those under way have ended."""
        self._retired = True
        if not self._users:
            self._unused.set()
            if not self._opened.done():
                self._opened.cancel()
                self.task.cancel()

    async def _hold(self, openings: Sequence[Opening]) -> None:
        failures: list[Unsent] = []
        for opening in openings:
            with Exchange().watching() as exchange:
                try:
                    await self._hold_open(opening)
                    return
                except Exception as error:
                    if self._opened.done():
                        return
                    failures.append(_failure(cause := _first(error), exchange))
            if not _was_turned_down(cause, exchange):
                failures = failures[-1:]
                break
        self._retired = True
        # If every way was turned down, the answer to the usual one says most.
        self._opened.set_result(failures[0])

    async def _hold_open(self, opening: Opening) -> None:
        async with asyncio.timeout(None) as closing, _client(opening) as client:
            self._needs_ping = opening.needs_ping
            self._opened.set_result(client)
            await self._unused.wait()
            closing.reschedule(asyncio.get_running_loop().time() + _CLOSING_SECONDS)


@asynccontextmanager
async def _client(opening: Opening) -> AsyncIterator[ClientSession]:
    """What the SDK's `Client` does for a transport. Importing that would load the SDK's server."""
    async with (
        opening.connect() as (reading, writing),
        ClientSession(
            reading,
            writing,
            client_info=Implementation(name="greenroom", version=VERSION),
            validate_tool_results=False,
            middleware=[_keep_result],
        ) as client,
    ):
        await (client.initialize() if opening.mode == "legacy" else negotiate_auto(client))
        yield client


async def _keep_result(message: Any, call_next: Any) -> Json:
    """The client's models would refuse a whole result for one part that they do not know."""
    result: Json = await call_next(message)
    if not message.is_notification:
        Exchange.current().result = result
    return result


def _first(error: BaseException) -> BaseException:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error


def _was_turned_down(error: BaseException, exchange: Exchange) -> bool:
    if exchange.begun:
        return exchange.status in _OTHER_TRANSPORT
    return isinstance(error, MCPError) and not isinstance(error, ConnectionClosedError)


def _failure(error: BaseException, exchange: Exchange) -> Unsent:
    if isinstance(error, Unsent):
        return error
    return exchange.before_the_call(_handshake_problem(error), _LIKELY_CAUSES)


def _handshake_problem(error: BaseException) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename} cannot be started: {error.strerror}."
    if isinstance(error, ConnectionClosedError):
        return "The server stopped during the MCP handshake."
    if isinstance(error, MCPError) and not error.message.startswith("Failed to parse"):
        return f"The MCP handshake failed: {error.message:.200}"
    return "It does not answer as an MCP server does."
