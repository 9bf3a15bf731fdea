"""Where a webhook, or any address that we are given, may point: HTTPS on the public internet."""

import re
import socket
from contextlib import suppress
from ipaddress import IPv6Address, ip_address, ip_network
from typing import Literal
from urllib.parse import urlsplit

from greenroom.base.errors import Refusal

# A deployed stack reaches public HTTPS, and the local run adds loopback. A runner, a pack's job and
# a command reach anything, since nobody else chooses their addresses.
Destinations = Literal["public", "loopback", "any"]

WEBHOOK = "The webhook's address"

_LOOPBACK = ("127.0.0.1", "::1", "localhost")
_NAME = r"([a-z0-9_-]{1,63}\.)+[a-z][a-z0-9-]{1,62}"
_PRIVATE_NAMES = (".localhost", ".local", ".localdomain", ".internal", ".lan", ".home.arpa")
# Outside this range, and in 6to4, an IPv6 address can stand for a private IPv4 one.
_UNICAST = ip_network("2000::/3")


def is_guarded(host: str, destinations: Destinations) -> bool:
    """Whether an address at this host must pass `public_host` and `resolve`."""
    return destinations == "public" or (destinations == "loopback" and host not in _LOOPBACK)


def public_host(url: str, subject: str = WEBHOOK) -> str:
    """The host of an acceptable address. Nothing is looked up, and no refusal repeats the URL."""
    if not re.fullmatch(r"[!-~]+", url):
        raise _refusal(subject, "must be ASCII, with no spaces")
    try:
        parts = urlsplit(url)
        host, _ = (parts.hostname or "").removesuffix("."), parts.port
    except ValueError:
        raise _refusal(subject, "has a malformed host or port") from None
    if parts.scheme != "https":
        raise _refusal(subject, "must begin with https://")
    if "@" in parts.netloc:
        raise _refusal(subject, "cannot hold a user name or password")
    named = re.fullmatch(_NAME, host) and not host.endswith(_PRIVATE_NAMES)
    if not (named or is_public(host)):
        raise _refusal(subject, "must be on the public internet")
    return host


def resolve(host: str, port: int, subject: str = WEBHOOK) -> list[str]:
    """The host's addresses now, all public. Connect to these: a second lookup could differ."""
    found = [str(each[4][0]) for each in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    if not all(map(is_public, found)):
        raise _refusal(subject, "resolves to a private network")
    return found


def is_public(text: str) -> bool:
    with suppress(ValueError):
        address = ip_address(text)
        if isinstance(address, IPv6Address) and (address not in _UNICAST or address.sixtofour):
            return False
        return address.is_global and not address.is_multicast
    return False


def is_loopback(url: str) -> bool:
    """Whether it is plain HTTP to the machine that opens it."""
    return bool(re.match(r"http://(127\.0\.0\.1|\[::1\]|localhost)(:\d{1,5})?([/?]|$)", url))


def _refusal(subject: str, problem: str) -> Refusal:
    return Refusal("invalid_input", f"{subject} {problem}.")
