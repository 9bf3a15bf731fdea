"""Reading one HTTP API's description, and calling its operations."""

import asyncio
import hashlib
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from urllib.parse import urljoin, urlsplit

import httpx2

from greenroom.base.net.addresses import Destinations
from greenroom.upstream.addresses import check_target, origin
from greenroom.upstream.credentials import Credentials
from greenroom.upstream.definitions import prose, within_limit
from greenroom.upstream.exchange import Exchange
from greenroom.upstream.messages import (
    DESCRIPTION_BYTES,
    DIGESTED_BYTES,
    RESULT_BYTES,
    Call,
    Cause,
    Definition,
    Discover,
    Json,
    Reply,
    Target,
    Unsent,
    unpacked,
)
from greenroom.upstream.openapi import document, security
from greenroom.upstream.openapi.bundle import Bundle
from greenroom.upstream.openapi.operations import Operations
from greenroom.upstream.openapi.requests import build
from greenroom.upstream.results import http_result
from greenroom.upstream.transport import Authorize, Transport, anonymous, client

_FETCHED_AT_ONCE = 8
_LIKELY_CAUSES = {
    404: "no file is there, or it is private. Give the address of the JSON or YAML file itself, "
    "such as /openapi.json, or download it and give the file",
    405: "that address serves no file, and may be the API's own or an MCP server's",
}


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
        target = self._target
        described = await self._describe(request.description)
        url = document.base_url(described, target.description_url, target.url)
        check_target(url, self._destinations)
        if request.ask and (choices := security.choices(described, url)):
            return Reply(security=choices)
        target = target.model_copy(update={"url": url})
        await self._credentials.bind(target)
        supplied = await self._credentials.headers(target)
        tools = await asyncio.to_thread(_tools, described, url, supplied, request)
        about = described.get("info")
        title = prose(about.get("title"))[:200] if isinstance(about, dict) else None
        return Reply(tools=tools, url=url, server=title)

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
            content = await _read(response, DIGESTED_BYTES if call.digest else RESULT_BYTES)
        except (httpx2.RequestError, OSError):
            return exchange.unanswered("The connection was lost before it had answered in full.")
        result = http_result(response, content[: RESULT_BYTES + 1])
        etag = response.headers.get("etag", "")
        # A weak ETag never satisfies If-Match.
        reply = exchange.answered(result, etag if etag.startswith('"') and etag.isascii() else None)
        if call.digest and reply.is_cut and len(content) <= DIGESTED_BYTES:
            return reply.model_copy(update={"digest": hashlib.sha256(content).hexdigest()})
        return reply

    async def _describe(self, file: str | None) -> Json:
        if file:
            return await asyncio.to_thread(document.read, unpacked(file, DESCRIPTION_BYTES))
        target = self._target
        if not (url := target.description_url):
            raise Unsent("misconfigured", "Its description came from a file. Give the file again.")
        check_target(url, self._destinations)
        authorize = partial(self._credentials.headers, target)
        if target.url:
            return await self._read(
                url, authorize if origin(target.url) == origin(url) else anonymous
            )
        # Whose host this is, only the description can say. It may be a stranger's.
        try:
            return await self._read(url, anonymous)
        except Unsent as failure:
            if not (target.credential and failure.reply.cause == "credential"):
                raise
        return await self._read(url, authorize)

    async def _read(self, url: str, authorize: Authorize) -> Json:
        async with client(Transport(self._destinations, authorize)) as http:
            content = await _fetch(http, url, "The description")
            root = await asyncio.to_thread(document.parsed, content)
            if isinstance(root, dict):
                bundle = await asyncio.to_thread(Bundle, root, len(content), url, urljoin(url, "/"))
                root = await _completed(bundle, http)
        return await asyncio.to_thread(document.understood, root)


async def _completed(bundle: Bundle, http: httpx2.AsyncClient) -> Json:
    """A file that is missing costs only its operations. An outage must not change any tool."""

    async def add(address: str) -> None:
        try:
            content = await _fetch(http, address, f"Its file {urlsplit(address).path:.100}")
        except _Refused as refusal:
            bundle.lacks(address, f"could not be fetched (HTTP {refusal.status})")
        else:
            bundle.add(address, content)

    while batch := bundle.wanted(_FETCHED_AT_ONCE):
        for failure in await asyncio.gather(*map(add, batch), return_exceptions=True):
            if failure:
                raise failure
    return bundle.document


class _Refused(Unsent):
    """The server answered, and would answer the same again."""

    def __init__(self, cause: Cause, problem: str, status: int) -> None:
        super().__init__(cause, problem)
        self.status = status


async def _fetch(http: httpx2.AsyncClient, url: str, subject: str) -> bytes:
    with Exchange().watching() as exchange:
        try:
            response = await http.send(http.build_request("GET", url), stream=True)
            content = await _read(response, DESCRIPTION_BYTES)
        except httpx2.InvalidURL:
            raise Unsent("misconfigured", f"{subject} has no valid address.") from None
        except (httpx2.RequestError, OSError):
            pass
        else:
            if response.is_success:
                return content
    failure = exchange.before_the_call("The connection was lost.", _LIKELY_CAUSES)
    status = exchange.status or 0
    assert failure.reply.cause
    problem = f"{subject} could not be fetched. {failure}"
    if 300 <= status < 500 and status not in (401, 408) and not exchange.rate_limited:
        raise _Refused(failure.reply.cause, problem, status)
    raise Unsent(failure.reply.cause, problem)


def _tools(
    described: Json, url: str, supplied: Collection[str], request: Discover
) -> tuple[Definition, ...]:
    return within_limit(
        Operations(described, url, supplied).tools(request.only, request.must_match)
    )


async def _read(response: httpx2.Response, limit: int) -> bytes:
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
