"""One request to an address that someone else chose. It reaches only the public internet."""

import socket
import ssl
from collections.abc import Mapping
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from threading import Timer
from typing import NamedTuple
from urllib.parse import urlsplit

from greenroom.base.config import VERSION
from greenroom.base.net import addresses as address

TIMEOUT_SECONDS = 5
UNREACHABLE = (OSError, HTTPException)


class Reply(NamedTuple):
    status: int
    body: bytes


def request(
    url: str,
    body: bytes | None = None,
    headers: Mapping[str, str] | None = None,
    *,
    subject: str,
    read: int = 0,
    loopback: bool = False,
) -> Reply:
    """GET, or POST a body, and read up to `read` bytes of the reply. Redirects are not followed.

    Raises one of `UNREACHABLE`, or a `Refusal` that calls the address `subject`. `loopback` also
    allows plain HTTP to this machine, which only the local run may do.
    """
    if loopback and address.is_loopback(url):
        connection = HTTPConnection(urlsplit(url).netloc, timeout=TIMEOUT_SECONDS)
        connection.connect()
    else:
        connection = _connect(url, subject)
    # The socket's timeout alone would let a server hold us for ever, a byte at a time.
    hang_up = Timer(TIMEOUT_SECONDS, _shut, [connection.sock])
    parts = urlsplit(url)
    target = f"{parts.path or '/'}?{parts.query}".removesuffix("?")
    sent = {"User-Agent": f"Greenroom/{VERSION}", **(headers or {})}
    with closing(connection):
        hang_up.start()
        try:
            connection.request("GET" if body is None else "POST", target, body, sent)
            with connection.getresponse() as response:
                return Reply(response.status, response.read(read))
        finally:
            hang_up.cancel()


def _connect(url: str, subject: str) -> HTTPConnection:
    host, port = address.public_host(url, subject), urlsplit(url).port or 443
    tls = ssl.create_default_context()
    connection = HTTPSConnection(host, port, context=tls)
    plain = _first_to_answer(address.resolve(host, port, subject)[:4], port)
    connection.sock = tls.wrap_socket(plain, server_hostname=host)
    return connection


def _first_to_answer(addresses: list[str], port: int) -> socket.socket:
    for each in addresses[:-1]:
        with suppress(OSError):
            return socket.create_connection((each, port), TIMEOUT_SECONDS)
    return socket.create_connection((addresses[-1], port), TIMEOUT_SECONDS)


def _shut(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
