"""The blocking client and the asynchronous one."""

import asyncio
import time
from collections.abc import Mapping
from typing import Any, Self, TypeVar

import httpx2

from greenroom.base.config import VERSION
from greenroom.base.errors import Refusal
from greenroom.client.change_sets import ChangeSet
from greenroom.client.outcome import Outcome
from greenroom.client.protocol import TIMEOUT, Protocol, Steps

T = TypeVar("T")


class Client:
    """`url` is the stack's address. A request that fails is retried for `retry_for` seconds."""

    def __init__(self, url: str, token: str, *, retry_for: float = 120) -> None:
        self._http = httpx2.Client(**_settings(url, token))
        self._protocol = Protocol(self._http.build_request, time.monotonic, retry_for)

    def call(
        self,
        tool: str,
        arguments: Mapping[str, Any] | None = None,
        *,
        wait: float = 0,
        key: str | None = None,
    ) -> Outcome:
        """Call a tool, and wait up to `wait` seconds for its proposal to end.

        Every attempt carries one idempotency key. Pass your own as `key` to make the call safe to
        repeat after a crash too.
        """
        return self._run(self._protocol.call(tool, arguments or {}, wait, key))

    def propose(
        self, changes: ChangeSet, *, wait: float = 0, key: str | None = None, dry_run: bool = False
    ) -> Outcome:
        """As `call`, for several writes that take one approval. The outcome has their `steps`."""
        return self._run(self._protocol.propose(changes, wait, key, dry_run))

    def outcome(self, proposal_id: str, *, wait: float = 0) -> Outcome:
        """Pick up a proposal that this process or another one made."""
        return self._run(self._protocol.outcome(proposal_id, wait))

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self, steps: Steps[T]) -> T:
        reply: object = None
        while True:
            try:
                step = steps.send(reply)
            except StopIteration as done:
                result: T = done.value
                return result
            if not isinstance(step, httpx2.Request):
                time.sleep(step)
                continue
            try:
                reply = self._http.send(step)
            except httpx2.RequestError as error:
                reply = error


class AsyncClient:
    """`Client`, for asyncio."""

    def __init__(self, url: str, token: str, *, retry_for: float = 120) -> None:
        self._http = httpx2.AsyncClient(**_settings(url, token))
        self._protocol = Protocol(self._http.build_request, time.monotonic, retry_for)

    async def call(
        self,
        tool: str,
        arguments: Mapping[str, Any] | None = None,
        *,
        wait: float = 0,
        key: str | None = None,
    ) -> Outcome:
        return await self._run(self._protocol.call(tool, arguments or {}, wait, key))

    async def propose(
        self, changes: ChangeSet, *, wait: float = 0, key: str | None = None, dry_run: bool = False
    ) -> Outcome:
        return await self._run(self._protocol.propose(changes, wait, key, dry_run))

    async def outcome(self, proposal_id: str, *, wait: float = 0) -> Outcome:
        return await self._run(self._protocol.outcome(proposal_id, wait))

    async def aclose(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def _run(self, steps: Steps[T]) -> T:
        reply: object = None
        while True:
            try:
                step = steps.send(reply)
            except StopIteration as done:
                result: T = done.value
                return result
            if not isinstance(step, httpx2.Request):
                await asyncio.sleep(step)
                continue
            try:
                reply = await self._http.send(step)
            except httpx2.RequestError as error:
                reply = error


def _settings(url: str, token: str) -> dict[str, Any]:
    """A mistake here would otherwise look like an outage, and be retried as one."""
    url, token = url.strip().rstrip("/"), token.strip()
    if not url.startswith(("https://", "http://")):
        raise Refusal("invalid_input", "url is the stack's address, beginning with https://.")
    if not (token.isascii() and token.isprintable() and token):
        raise Refusal("invalid_input", "token is the text that `greenroom token issue` printed.")
    return {
        # The MCP endpoint is the address that people have at hand.
        "base_url": url.removesuffix("/mcp").removesuffix("/api"),
        "headers": {"Authorization": f"Bearer {token}", "User-Agent": f"greenroom/{VERSION}"},
        "timeout": TIMEOUT,
    }
