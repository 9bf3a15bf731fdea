"""Fetching one HTTP API's description, and listing its operations as tools."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass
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
from greenroom.upstream.transport import Authorize, Transport, anonymous, body_of, client

_FETCHED_AT_ONCE = 8
_LIKELY_CAUSES = {
    404: "no file is there, or it is private. Give the address of the JSON or YAML file itself, "
    "such as /openapi.json, or download it and give the file",
    405: "that address serves no file, and may be the API's own or an MCP server's",
}


@dataclass(frozen=True)
class Discovery:
    target: Target
    destinations: Destinations
    credentials: Credentials

    async def answer(self, request: Discover) -> Reply:
        target = self.target
        described = await self._describe(request.description)
        url = document.base_url(described, target.description_url, target.url)
        check_target(url, self.destinations)
        if request.ask and (choices := security.choices(described, url)):
            return Reply(security=choices)
        target = target.model_copy(update={"url": url})
        await self.credentials.bind(target)
        supplied = await self.credentials.headers(target)
        tools = await asyncio.to_thread(_tools, described, url, supplied, request)
        about = described.get("info")
        title = prose(about.get("title"))[:200] if isinstance(about, dict) else None
        return Reply(tools=tools, url=url, server=title)

    async def _describe(self, file: str | None) -> Json:
        if file:
            return await asyncio.to_thread(document.read, unpacked(file, DESCRIPTION_BYTES))
        target = self.target
        if not (url := target.description_url):
            raise Unsent("misconfigured", "Its description came from a file. Give the file again.")
        check_target(url, self.destinations)
        authorize = partial(self.credentials.headers, target)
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
        async with client(Transport(self.destinations, authorize)) as http:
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
            content = await body_of(response, DESCRIPTION_BYTES)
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
