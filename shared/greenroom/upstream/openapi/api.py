"""Calling one HTTP API's operations."""

import hashlib
from contextlib import suppress
from functools import partial

import httpx2

from greenroom.base.net.addresses import Destinations
from greenroom.upstream.addresses import check_target
from greenroom.upstream.credentials import Credentials
from greenroom.upstream.exchange import Exchange
from greenroom.upstream.messages import (
    DIGESTED_BYTES,
    RESULT_BYTES,
    Call,
    Discover,
    Reply,
    Target,
    Unsent,
)
from greenroom.upstream.openapi.requests import build
from greenroom.upstream.results import http_result
from greenroom.upstream.transport import Transport, body_of, client


class HttpApi:
    def __init__(
        self, target: Target, destinations: Destinations, credentials: Credentials
    ) -> None:
        self._target = target
        self._destinations = destinations
        self._credentials = credentials
        self._http = client(Transport(destinations, partial(credentials.headers, target)))

    async def close(self) -> None:
        await self._http.aclose()

    async def discover(self, request: Discover) -> Reply:
        from greenroom.upstream.openapi.discovery import Discovery  # A call reads no description.

        return await Discovery(self._target, self._destinations, self._credentials).answer(request)

    async def probe(self) -> Reply:
        """Most APIs have nothing at their base URL, so a 404 or a 403 there is as good as a 200."""
        check_target(self._target.url, self._destinations)
        with Exchange().watching() as exchange, suppress(httpx2.RequestError, OSError):
            async with self._http.stream("HEAD", self._target.url) as response:
                if response.status_code not in (401, 502, 503, 504):
                    return Reply(status=response.status_code)
        raise exchange.before_the_call("The connection was lost before it answered.")

    async def call(self, call: Call, exchange: Exchange) -> Reply:
        if not (call.tool.operation and call.tool.operation.path.startswith("/")):
            raise Unsent("misconfigured", f"{call.tool.name} is not an operation of an API.")
        check_target(self._target.url, self._destinations)
        built = build(call.tool.operation, call.arguments)
        base, _, fixed = self._target.url.partition("?")
        query = "&".join(filter(None, [fixed, built.query]))
        url = f"{base.rstrip('/')}{built.path}?{query}".removesuffix("?")
        ours = {
            "idempotency-key": call.idempotency_key,
            "if-match": call.if_match,
            "traceparent": call.traceparent,
        }
        headers = {name: value for name, value in ours.items() if value} | built.headers
        try:
            request = self._http.build_request(
                call.tool.operation.method, url, headers=headers, content=built.content
            )
            with exchange.watching():
                response = await self._http.send(request, stream=True)
        except httpx2.InvalidURL as error:
            raise Unsent("invalid_arguments", f"The arguments make no valid URL: {error}") from None
        except (httpx2.RequestError, OSError):
            return exchange.unanswered("The connection was lost before it answered.")
        exchange.without_body = http_result(response, b"") | {"cut": "The body did not arrive."}
        try:
            content = await body_of(response, DIGESTED_BYTES if call.digest else RESULT_BYTES)
        except (httpx2.RequestError, OSError):
            return exchange.unanswered("The connection was lost before it had answered in full.")
        result = http_result(response, content[: RESULT_BYTES + 1])
        etag = response.headers.get("etag", "")
        # A weak ETag never satisfies If-Match.
        reply = exchange.answered(result, etag if etag.startswith('"') and etag.isascii() else None)
        if call.digest and reply.is_cut and len(content) <= DIGESTED_BYTES:
            return reply.model_copy(update={"digest": hashlib.sha256(content).hexdigest()})
        return reply
