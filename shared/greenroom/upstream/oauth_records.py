"""The official client's OAuth records, as far as a call reads them.

Importing its own classes would load the whole MCP SDK. Fields that are not named here are kept as
they are, for `oauth` to hand back to it.
"""

import time
from collections.abc import Iterator
from typing import Any

from pydantic import ConfigDict

from greenroom.upstream.messages import Message

# A token is renewed this long before it expires, or halfway through a shorter life.
_MARGIN_SECONDS = 30


class _Record(Message):
    model_config = ConfigDict(extra="allow")

    def __repr_args__(self) -> Iterator[tuple[str | None, Any]]:
        """Any field may be a secret."""
        return iter(())


class Client(_Record):
    client_secret: str | None = None


class Server(_Record):
    issuer: str


class PendingSignIn(_Record):
    url: str
    client: Client


class Tokens(_Record):
    access_token: str
    refresh_token: str | None = None
    issued_at: float
    expires_at: float | None = None
    authorization_server: Server
    client: Client | None = None

    @property
    def expired(self) -> bool:
        return self.expires_at is not None and time.time() >= self.expires_at

    @property
    def expires_soon(self) -> bool:
        if self.expires_at is None:
            return False
        life = max(self.expires_at - self.issued_at, 0)
        return time.time() >= self.expires_at - min(_MARGIN_SECONDS, life / 2)
