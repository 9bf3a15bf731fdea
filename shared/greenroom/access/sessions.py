"""The records of one-use links and of the sessions that they become."""

import hashlib
from datetime import datetime, timedelta

from pydantic import Field

from greenroom.base.aws.items import Item
from greenroom.gate.storage.principal import NO_WORKSPACE, Principal
from greenroom.gate.storage.records import Record

LINK_LIFE = timedelta(minutes=15)
SESSION_LIFE = timedelta(days=14)


class Credential(Record):
    """Stored under the hash of its secret."""

    sort = "{hash}"
    shared = True

    hash: str
    expires_at: datetime
    # Whose it is: a person's, by their address, or a moderator's. With neither, it is the owner's.
    address: str | None = None
    moderator: str | None = None
    # The holder's seat in each of their workspaces when it was made, by the workspace's scope.
    seats: dict[str, str] = Field(default_factory=dict)
    # Whether it also opens the person's other workspaces. An admin's link does not, or one
    # workspace's admin could enter another as someone who belongs to both.
    everywhere: bool = False
    # Who made the link.
    issued_by: str | None = None

    @property
    def name(self) -> str:
        return self.address or self.moderator or "owner"

    @property
    def is_owner(self) -> bool:
        return self.address is None and self.moderator is None

    def same_holder(self, other: "Credential") -> bool:
        mine, theirs = (each.moderator and each.moderator.casefold() for each in (self, other))
        return mine == theirs and self.address == other.address

    def attributes(self) -> Item:
        return {"ttl": int(self.expires_at.timestamp())}


class Link(Credential):
    partition = "links"


class Session(Credential):
    partition = "sessions"

    created_at: datetime | None = None
    single_sign_on: bool = False

    @property
    def id(self) -> str:
        return self.hash[:16]

    @property
    def principal(self) -> Principal:
        """Its holder outside any workspace, where a person has no role."""
        if self.is_owner:
            return Principal.owner(NO_WORKSPACE)
        return Principal.of(NO_WORKSPACE, "anonymous" if self.address else "moderator", self.name)

    def covers(self, other: "Session") -> bool:
        """Whether `other` is the same holder's, and opens nothing that this one does not."""
        within = not other.everywhere and other.seats.items() <= self.seats.items()
        return self.same_holder(other) and (self.everywhere or within)


def hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
