"""Where a webhook, or any address that we are given, may point: HTTPS on the public internet."""

import re
import socket
from contextlib import suppress
from ipaddress import IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Literal
from urllib.parse import urlsplit

from greenroom.base.errors import Refusal

Ranges = tuple[IPv4Network | IPv6Network, ...]
# A deployed stack reaches public HTTPS. Its connections add any private ranges that its owner
# names, and the local run adds loopback. A runner, a pack's job and a command reach anything, since
# nobody else chooses their addresses.
Destinations = Literal["public", "loopback", "any"] | Ranges

WEBHOOK = "The webhook's address"

_LOOPBACK = ("127.0.0.1", "::1", "localhost")
_NAME = r"([a-z0-9_-]{1,63}\.)+[a-z][a-z0-9-]{1,62}"
_ANY_NAME = r"([a-z0-9_-]{1,63}\.)*[a-z][a-z0-9-]{0,62}"
_PRIVATE_NAMES = (".localhost", ".local", ".localdomain", ".internal", ".lan", ".home.arpa")
# Outside this range, and in 6to4, an IPv6 address can stand for a private IPv4 one.
_UNICAST = ip_network("2000::/3")
# All that a named range can open. Loopback and link-local addresses are not among these.
_PRIVATE = tuple(
    map(ip_network, ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "fc00::/7"])
)
# AWS serves over IPv6 here what it serves at link-local addresses over IPv4, such as credentials.
_AWS_LOCAL = ip_network("fd00:ec2::/32")


def is_guarded(host: str, destinations: Destinations) -> bool:
    """Whether an address at this host must pass `public_host` and `resolve`."""
    return destinations != "any" and not (destinations == "loopback" and host in _LOOPBACK)


def ranges_of(destinations: Destinations) -> Ranges:
    return () if isinstance(destinations, str) else destinations


def public_host(url: str, subject: str = WEBHOOK, ranges: Ranges = ()) -> str:
    """The host of an acceptable address. Nothing is looked up, and no refusal repeats the URL."""
    if not re.fullmatch(r"[!-~]+", url):
        raise _refusal(subject, "must be ASCII, with no spaces")
    try:
        parts = urlsplit(url)
        host, _ = (parts.hostname or "").removesuffix("."), parts.port
    except ValueError:
        raise _refusal(subject, "has a malformed host or port") from None
    # Where a name leads is not known yet, so `resolve` has the last word on these.
    is_name = re.fullmatch(_ANY_NAME, host) and not f".{host}".endswith(".localhost")
    may_be_inside = is_within(host, ranges) or (ranges and is_name)
    if parts.scheme != "https" and not (parts.scheme == "http" and may_be_inside):
        raise _refusal(subject, "must begin with https://")
    if "@" in parts.netloc:
        raise _refusal(subject, "cannot hold a user name or password")
    named = re.fullmatch(_NAME, host) and not host.endswith(_PRIVATE_NAMES)
    if not (named or is_public(host) or may_be_inside):
        raise _refusal(subject, "must be on the public internet")
    return host


def resolve(
    host: str, port: int, subject: str = WEBHOOK, ranges: Ranges = (), *, tls: bool = True
) -> list[str]:
    """The host's addresses now, all allowed. Connect to these: a second lookup could differ."""
    found = [str(each[4][0]) for each in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    outside = [each for each in found if not is_within(each, ranges)]
    if not all(map(is_public, outside)):
        raise _refusal(subject, "resolves to a private network")
    if outside and not tls:
        raise _refusal(subject, "must begin with https://")
    return found


def is_within(text: str, ranges: Ranges) -> bool:
    with suppress(ValueError):
        address = ip_address(text)
        is_private = any(address in each for each in _PRIVATE) and address not in _AWS_LOCAL
        return is_private and any(address in each for each in ranges)
    return False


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
