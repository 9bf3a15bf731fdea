"""Which addresses a call may go to."""

import asyncio
from typing import Any
from urllib.parse import urlsplit

import httpcore2
import httpx2

from greenroom.base.errors import Refusal
from greenroom.base.net.addresses import Destinations, is_guarded, public_host, ranges_of, resolve
from greenroom.upstream.address_keys import without_user
from greenroom.upstream.messages import Unsent

_SUBJECT = "The address"
_ADVICE = "For a private network, use a runner, or name its range in the stack's PrivateRanges."


def check_address(url: str, destinations: Destinations) -> None:
    """Nothing is looked up, and no refusal repeats the URL, whose query could hold a secret."""
    try:
        parsed = httpx2.URL(url)
        if is_guarded(parsed.host, destinations):
            public_host(url, _SUBJECT, ranges_of(destinations))
    except httpx2.InvalidURL:
        raise Unsent("misconfigured", f"{_SUBJECT} is not a valid URL.") from None
    except Refusal as refusal:
        raise Unsent("misconfigured", f"{refusal.message} {_ADVICE}") from None
    if parsed.scheme not in ("http", "https") or not parsed.host or (parsed.port or 0) > 65535:
        raise Unsent("misconfigured", f"{_SUBJECT} must look like https://example.com/path.")
    if parsed.userinfo:
        raise Unsent("misconfigured", f"{_SUBJECT} cannot hold a user name or password.")


def check_target(url: str, destinations: Destinations) -> None:
    """As `check_address`, for one that the owner gave, whose user part is a credential."""
    check_address(without_user(url), destinations)


def origin(url: str) -> str:
    parts = urlsplit(without_user(url))
    return f"{parts.scheme}://{parts.netloc}".lower()


class GuardedNetwork(httpcore2.AnyIOBackend):
    """Connects to the very addresses that it checked, since a second lookup could differ."""

    def __init__(self, destinations: Destinations, *, tls: bool) -> None:
        self._destinations = destinations
        self._tls = tls

    async def connect_tcp(
        self, host: str, port: int, *settings: Any, **named: Any
    ) -> httpcore2.AsyncNetworkStream:
        if not is_guarded(host, self._destinations):
            return await super().connect_tcp(host, port, *settings, **named)
        try:
            *others, last = await asyncio.to_thread(
                resolve, host, port, _SUBJECT, ranges_of(self._destinations), tls=self._tls
            )
        except Refusal as refusal:
            raise Unsent("misconfigured", f"{refusal.message} {_ADVICE}") from None
        except OSError as error:
            raise httpcore2.ConnectError(error) from None
        for address in others:
            try:
                return await super().connect_tcp(address, port, *settings, **named)
            except (httpcore2.ConnectError, httpcore2.ConnectTimeout):
                continue
        return await super().connect_tcp(last, port, *settings, **named)
