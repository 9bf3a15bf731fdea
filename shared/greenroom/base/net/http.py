"""One HTTP request, sent at most once and within one deadline. No redirect is followed."""

import logging
import socket
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field
from http.client import HTTPException
from threading import Timer
from time import monotonic
from typing import Any
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

from pydantic_core import from_json
from urllib3 import HTTPHeaderDict, HTTPResponse, make_headers
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import HTTPError
from urllib3.util import parse_url

from greenroom.base.config import VERSION
from greenroom.base.errors import Refusal, cause
from greenroom.base.net import addresses

REPLY_BYTES = 1_000_000
_PORTS = {"http": 80, "https": 443}
_FAILURES = (OSError, HTTPException, HTTPError)

# Its warning about a reply's malformed headers quotes the URL, and a webhook's URL is a secret.
logging.getLogger("urllib3.connection").setLevel(logging.ERROR)


class NotSent(ConnectionError):
    """No connection was made, so the request had no effect. Any other failure leaves a doubt."""


@dataclass(frozen=True)
class Response:
    status: int
    # Names are in lower case.
    headers: Mapping[str, str]
    received: bytes = field(repr=False)
    # Why `received` is not the whole body, if it is not.
    incomplete: str | None = None

    @property
    def body(self) -> bytes:
        if self.incomplete:
            raise Refusal("upstream_error", self.incomplete)
        return self.received

    def json(self) -> Any:
        return from_json(self.body)


def is_well_formed(method: str, url: str, headers: Mapping[str, str]) -> bool:
    """For a caller who must know before sending. These calls only fill a buffer."""
    try:
        rehearsal = HTTPConnection(*_host_and_port(url))
        rehearsal.putrequest(method, _target(url))
        for name, value in headers.items():
            rehearsal.putheader(name, value)
    except (ValueError, HTTPException):
        return False
    return True


def request(
    method: str,
    url: str,
    body: bytes | None = None,
    headers: Mapping[str, str] | None = None,
    *,
    destinations: addresses.Destinations = "public",
    subject: str = "The address",
    timeout: float = 5,
    most: int = REPLY_BYTES,
    proxied: bool = False,
) -> Response:
    """The reply, whatever its status, with up to `most` bytes of its body.

    Without a status it raises a `ConnectionError`, whose words hold no secret. An address that
    is not allowed is a `Refusal` that calls it `subject`. `proxied` obeys `https_proxy`.
    """
    deadline = monotonic() + timeout
    if not is_well_formed(method, url, headers or {}):
        raise NotSent("the address or a header is malformed")
    host, port = _host_and_port(url)
    sent = HTTPHeaderDict({"User-Agent": f"Greenroom/{VERSION}"})
    if guarded := addresses.is_guarded(host, destinations):
        addresses.public_host(url, subject)
        sent["Host"] = urlsplit(url).netloc
    for name, value in (headers or {}).items():
        sent[name] = value

    def connect() -> HTTPConnection:
        *others, last = addresses.resolve(host, port, subject)[:4] if guarded else [host]
        for address in others:
            with suppress(*_FAILURES):
                return _connect(url, address, timeout / (len(others) + 1), proxied)
        return _connect(url, last, timeout, proxied)

    # In a thread, because a name lookup has no timeout. One that is left behind sends nothing.
    pool = ThreadPoolExecutor(1)
    connecting = pool.submit(connect)
    pool.shutdown(wait=False)
    try:
        connection = connecting.result(timeout)
    except (*_FAILURES, ValueError) as error:
        connecting.add_done_callback(_close_unused)
        raise NotSent(cause(error.__cause__ or error)) from None

    # A socket's timeout starts again with every byte, so a reply that drips would outlast it.
    hang_up = Timer(deadline - monotonic(), _shut, [connection.sock])
    hang_up.start()
    connection.timeout = timeout
    try:
        connection.request(method, _target(url), body, sent, preload_content=False)
        with closing(connection.getresponse()) as reply:
            return _read(reply, most, deadline)
    except _FAILURES as error:
        late = f"it did not answer within {timeout:g} seconds"
        raise ConnectionError(late if monotonic() >= deadline else cause(error)) from None
    finally:
        hang_up.cancel()
        connection.close()


def _host_and_port(url: str) -> tuple[str, int]:
    parts = urlsplit(url)
    if parts.scheme not in _PORTS or not parts.hostname:
        raise ValueError("Not an http or https URL.")
    return parts.hostname, parts.port or _PORTS[parts.scheme]


def _target(url: str) -> str:
    parts = urlsplit(url)
    return (parts.path or "/") + (parts.query and f"?{parts.query}")


def _connect(url: str, address: str, timeout: float, proxied: bool) -> HTTPConnection:
    host, port = _host_and_port(url)
    if urlsplit(url).scheme == "http":
        connection = HTTPConnection(address, port, timeout=timeout)
    elif proxied and "https" in getproxies() and not proxy_bypass(host):
        proxy = parse_url(getproxies()["https"])
        login = make_headers(proxy_basic_auth=proxy.auth and unquote(proxy.auth))
        connection = HTTPSConnection(proxy.host or "", proxy.port or 80, timeout=timeout)
        connection.set_tunnel(host, port, login)
    else:
        connection = HTTPSConnection(address, port, timeout=timeout, server_hostname=host)
    try:
        connection.connect()
    except BaseException:
        connection.close()
        raise
    return connection


def _close_unused(connecting: Future[HTTPConnection]) -> None:
    if not connecting.exception():
        connecting.result().close()


def _shut(connected: socket.socket) -> None:
    with suppress(OSError):
        # A TLS socket's own method would switch encryption off under a send in progress.
        socket.socket.shutdown(connected, socket.SHUT_RDWR)


def _read(reply: HTTPResponse, most: int, deadline: float) -> Response:
    """The status has said what happened, so trouble with the body raises nothing."""
    body, incomplete = bytearray(), None
    try:
        while len(body) <= most and (piece := reply.read1(most + 1, decode_content=False)):
            body += piece
    except _FAILURES:
        incomplete = "Its reply broke off."
    if len(body) > most:
        incomplete = f"Its reply is longer than {most:,} bytes."
    elif monotonic() >= deadline:
        incomplete = "Its reply did not end in time."
    headers = {name.lower(): value for name, value in reply.headers.items()}
    return Response(reply.status, headers, bytes(body[:most]), incomplete)
