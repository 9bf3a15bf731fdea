"""The one way out over HTTP: it guards the address, adds the credential, and knows what it sent."""

import ssl
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Any
from urllib.parse import quote, unquote_plus, urlencode

import httpcore2
import httpx2

from greenroom.base.config import VERSION
from greenroom.base.errors import Refusal
from greenroom.base.net.addresses import Destinations
from greenroom.base.net.delivery import is_rate_limit, retry_after
from greenroom.upstream.addresses import GuardedNetwork, check_address
from greenroom.upstream.exchange import Exchange
from greenroom.upstream.messages import Unsent

CONNECT_SECONDS = 5
# Node and uvicorn close an idle connection after 5 s.
_IDLE_SECONDS = 4
_DROPPED = (httpx2.ReadError, httpx2.WriteError, httpx2.RemoteProtocolError)

# Gives the credential's headers, and its keys for the query as `?name`. After a 401 it is handed
# those that were refused.
Authorize = Callable[[Mapping[str, str] | None], Awaitable[Mapping[str, str]]]


async def anonymous(refused: Mapping[str, str] | None) -> Mapping[str, str]:
    return {}


def client(transport: httpx2.AsyncBaseTransport) -> httpx2.AsyncClient:
    """The caller's own deadline bounds a call, so there is no fixed timeout for its answer."""
    return httpx2.AsyncClient(
        transport=transport,
        # Compression makes many servers weaken their ETags, which If-Match then cannot use.
        headers={"user-agent": f"greenroom/{VERSION}", "accept-encoding": "identity"},
        # Every agent shares this client, so nothing may carry over from one call to the next.
        cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
        timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
        trust_env=False,
    )


async def body_of(response: httpx2.Response, limit: int) -> bytes:
    """The body, or one byte more than `limit` of it."""
    content = bytearray()
    try:
        async for chunk in response.aiter_bytes():
            content += chunk
            if len(content) > limit:
                break
    finally:
        await response.aclose()
    return bytes(content[: limit + 1])


@cache
def _tls() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


class _Pool(httpx2.AsyncHTTPTransport):
    def __init__(self, destinations: Destinations, *, tls: bool, keep: int) -> None:
        # httpx2 has no argument for the network, so this replaces the pool that it would make.
        self._pool = httpcore2.AsyncConnectionPool(
            ssl_context=_tls() if tls else None,
            max_connections=None,
            max_keepalive_connections=keep,
            keepalive_expiry=_IDLE_SECONDS,
            network_backend=GuardedNetwork(destinations, tls=tls),
        )


class Transport(httpx2.AsyncBaseTransport):
    def __init__(self, destinations: Destinations, authorize: Authorize = anonymous) -> None:
        self._destinations = destinations
        self._authorize = authorize
        self._pools: dict[tuple[str, int], _Pool] = {}

    async def aclose(self) -> None:
        for pool in list(self._pools.values()):
            await pool.aclose()

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        exchange = Exchange.current()
        if exchange.ended or (exchange.write and exchange.begun):
            # A cancellation or a resumed stream, which says nothing about the call itself.
            exchange = Exchange(ended=exchange.ended and not exchange.begun)
        exchange.begun, exchange.status, exchange.unsent = True, None, None
        if request.url.userinfo:
            # The client has already turned this into an Authorization header.
            request.url = request.url.copy_with(userinfo=b"")
        try:
            check_address(str(request.url), self._destinations)
            response = await self._authorized(request, exchange)
        except (Unsent, httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            exchange.unsent = error if isinstance(error, Unsent) else _unreachable(request, error)
            # Any other kind of error would end the MCP client's whole session.
            raise httpx2.ConnectError(str(exchange.unsent)) from None
        exchange.status = response.status_code
        exchange.rate_limited = is_rate_limit(exchange.status, response.headers)
        exchange.retry_after = retry_after(exchange.status, response.headers, datetime.now(UTC))
        # Without its Location, no client can follow a redirect.
        if 300 <= response.status_code < 400 and (moved := response.headers.pop("location", "")):
            exchange.location = moved.partition("?")[0][:200]
        return response

    async def _authorized(self, request: httpx2.Request, exchange: Exchange) -> httpx2.Response:
        credential = await self._authorize(None)
        response = await self._send(_signed(request, credential), exchange)
        if response.status_code != 401:
            return response
        if exchange.write:
            # It is not sent again here, but a person's retry must not meet the same dead token.
            with suppress(Unsent, Refusal):
                await self._authorize(credential)
            return response
        try:
            if (renewed := await self._authorize(credential)) == credential:
                return response
        except BaseException:
            await response.aclose()
            exchange.sent = False
            raise
        await response.aclose()
        return await self._send(_signed(request, renewed), exchange)

    async def _send(self, request: httpx2.Request, exchange: Exchange) -> httpx2.Response:
        connected = False

        async def trace(event: str, _: Any) -> None:
            nonlocal connected
            connected |= event == "connection.connect_tcp.started"
            if event == "http11.send_request_headers.started":
                if exchange.ended:
                    raise httpcore2.ConnectError("The call has been given up.")
                exchange.sent = True

        request.extensions["trace"] = trace
        # A write uses a new connection. A reused one may have died, leaving its outcome unknown.
        if not exchange.write:
            try:
                return await self._pool(request, keep=10).handle_async_request(request)
            except _DROPPED:
                if connected:
                    raise
        return await self._pool(request, keep=0).handle_async_request(request)

    def _pool(self, request: httpx2.Request, keep: int) -> _Pool:
        """By scheme, because plain HTTP may reach fewer addresses and needs no certificates."""
        if (key := (scheme := request.url.scheme, keep)) not in self._pools:
            self._pools[key] = _Pool(self._destinations, tls=scheme == "https", keep=keep)
        return self._pools[key]


def _signed(request: httpx2.Request, credential: Mapping[str, str]) -> httpx2.Request:
    """A copy, so that nothing which the client keeps or reports holds the credential."""
    keys = {name[1:]: value for name, value in credential.items() if name.startswith("?")}
    url, headers = request.url, request.headers.copy()
    headers.update({name: value for name, value in credential.items() if not name.startswith("?")})
    if keys:
        # The other pairs keep their spelling. None of them may stand in for a key.
        pairs = filter(None, url.query.decode().split("&"))
        others = [pair for pair in pairs if unquote_plus(pair.partition("=")[0]) not in keys]
        url = url.copy_with(query="&".join([*others, urlencode(keys, quote_via=quote)]).encode())
    return httpx2.Request(
        request.method, url, headers=headers, stream=request.stream, extensions=request.extensions
    )


def _unreachable(request: httpx2.Request, error: Exception) -> Unsent:
    cause: BaseException = error
    while inner := cause.__cause__ or cause.__context__:
        cause = inner
    if isinstance(cause, ssl.SSLCertVerificationError):
        reason = f"its certificate is not trusted ({cause.verify_message})"
    elif isinstance(cause, ConnectionRefusedError | ExceptionGroup):
        reason = "the connection was refused"
    elif isinstance(error, httpx2.ConnectTimeout):
        reason = f"no connection was made within {CONNECT_SECONDS} s"
    else:
        reason = getattr(cause, "strerror", None) or "the connection failed"
    return Unsent("unavailable", f"{request.url.netloc.decode()} cannot be reached: {reason}.")
