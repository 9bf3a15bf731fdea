"""The parts of an address that can hold a key: its user part and its query."""

import base64
import re
from urllib.parse import unquote, unquote_plus

# Sent in place of a key, to learn whether the upstream tells a wrong one from ours.
DECOY = "greenroom-checks-a-wrong-key"

_USER = re.compile(r"(?<=://)([^/?#]*)@")
_KEY_NAME = re.compile(r"key|token|secret|auth|pass|sig|cred|code|^$", re.IGNORECASE)
# A value this long is taken for a key whatever its name.
_KEY_LENGTH = 16


def without_user(url: str) -> str:
    start, question, query = url.partition("?")
    return _USER.sub("", start, count=1) + question + query


def bare(url: str) -> str:
    """What may be shown of an address. All of a query goes, since any of it could be a key."""
    return without_user(url).partition("?")[0]


def keys_in(url: str) -> list[str]:
    """Each key in each spelling in which an upstream might quote it.

    A setting such as `api-version=2024-10-01` is no key, and striking it would damage results.
    """
    written = [pair.split("=", 1)[-1] for pair in _pairs(url) if _is_key(pair)]
    keys = [*written, *map(unquote, written), *map(unquote_plus, written)]
    if user := _USER.search(url.partition("?")[0]):
        name, _, password = map(unquote, user[1].partition(":"))
        keys += keys_of_user(name, password)
    return [each for each in keys if each]


def basic(name: str, password: str) -> str:
    return base64.b64encode(f"{name}:{password}".encode()).decode()


def keys_of_user(name: str, password: str) -> list[str]:
    """Some APIs take their key as the name. A name that is an account's id stays readable."""
    is_key = not password or (len(name) >= _KEY_LENGTH > len(password) and "@" not in name)
    return [password, basic(name, password), *[name] * is_key]


def with_decoys(url: str) -> str:
    start = _USER.sub(f"{DECOY}:{DECOY}@", url.partition("?")[0], count=1)
    pairs = [re.sub(r"^([^=]*=)?.*", rf"\g<1>{DECOY}", p) if _is_key(p) else p for p in _pairs(url)]
    return f"{start}?{'&'.join(pairs)}".removesuffix("?")


def _pairs(url: str) -> list[str]:
    return [pair for pair in url.partition("?")[2].split("&") if pair]


def _is_key(pair: str) -> bool:
    name, value = pair.split("=", 1) if "=" in pair else ("", pair)
    return bool(_KEY_NAME.search(name)) or len(value) >= _KEY_LENGTH
