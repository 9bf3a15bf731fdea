"""What is stored of a token, and the form of its secret."""

import hashlib
import secrets
from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal

from pydantic import Field

from greenroom.base.aws.items import Item, Update
from greenroom.gate.context import Context
from greenroom.gate.storage.principal import Address, Principal
from greenroom.gate.storage.recent_reads import RecentReads
from greenroom.gate.storage.records import Record
from greenroom.gate.values.arguments import Input

WEBMCP = "webmcp"
RATE_LIMITS = {"agent": 120, "chat": 30_000}

ToolPattern = Annotated[str, Field(min_length=1, max_length=64)]


class TokenRequest(Input):
    name: str = Field("agent", min_length=1, max_length=64, pattern=r"^\P{C}*$")
    role: Literal["agent", "chat"] = "agent"
    allowed_agent_types: Annotated[list[str], Field(max_length=50)] | None = None
    allowed_tools: Annotated[list[ToolPattern], Field(max_length=50)] | None = None
    read_only: bool = False
    rate_limit: Annotated[int, Field(ge=1, le=1_000_000)] | None = None
    expires_in_days: Annotated[float, Field(gt=0, le=3650)] | None = None
    sponsor: str | None = None

    def expires_at(self, now: datetime) -> datetime | None:
        return now + timedelta(days=self.expires_in_days) if self.expires_in_days else None


class Token(Record):
    partition = "tokens"
    sort = "{id}"
    _logged_as = (("token_id", "id"), ("sponsor", "sponsor"))

    id: str
    name: str
    last_four: str
    role: Literal["agent", "chat"]
    allowed_agent_types: list[str] | None
    allowed_tools: list[str] | None = None
    read_only: bool
    rate_limit: int
    created_at: datetime
    expires_at: datetime | None
    last_used_at: datetime | None = None
    revoked_at: datetime | None = None
    rotated_at: datetime | None = None
    # The address of the person who answers for it.
    sponsor: str | None = None
    # Whether its sponsor issued it as a member or a reviewer, so that no admin chose its terms.
    self_issued: bool = Field(False, exclude_if=lambda self_issued: not self_issued)
    # The OAuth client that it was granted to, if it was.
    client: str | None = None
    # When that client's secrets were ended, until its sponsor consents again.
    signed_out_at: datetime | None = None
    # Who was shown its present secret, if that is known.
    shown_to: str | None = None


class RunnerKey(Record):
    """The hash of the token with which a connection's runners authenticate."""

    partition = "runner-keys"
    sort = "{name}"
    _logged_as = (("connection", "connection"),)

    # The connection's name or, for a person's own runner, their account's.
    name: str
    hash: str
    shown_to: str | None = None

    @property
    def connection(self) -> str:
        return self.name.partition("~")[0]


class Grant(Record):
    """Finds a token's workspace from its id, and carries its meter. Revoking deletes it."""

    partition = "grant#{id}"
    shared = True

    id: str
    token: Token
    workspace: Address
    # The hash of each secret, and when it stops working. None until the first rotation, while the
    # only hash is the one in SSM.
    hashes: dict[str, datetime | None] | None = None
    # Who was shown each secret that a rotation replaced, by its hash.
    shown_to: dict[str, str] = Field(default_factory=dict, exclude_if=lambda each: not each)

    @staticmethod
    def last_use(item: Item | None) -> datetime | None:
        used_at = item and item.get("used_at")
        return datetime.fromtimestamp(used_at / 1000, UTC) if used_at else None

    def accepts(self, hashed: str, now: datetime) -> bool:
        """Whether a secret that was once this token's still works."""
        ends = [self.token.expires_at]
        ends += [] if self.hashes is None else [self.hashes.get(hashed, now)]
        return all(end is None or now < end for end in ends)

    def earlier_secrets(self, person: str, now: datetime) -> set[str]:
        """The hashes of the replaced secrets that this person was shown, and that still work."""
        ends = self.hashes or {}
        return {h for h, to in self.shown_to.items() if to == person and now < (ends.get(h) or now)}

    def rewrite(self, state: Context) -> Update:
        """Saving it whole would lose its count and its recent reads, which lie beside its data."""
        values = self.to_item() | {"before": (state.seen[self.ref.key] or {})["data"]}
        return Update(self.ref.key, "SET #data = :data", condition="#data = :before", values=values)

    def caller(self, reads: RecentReads | None = None) -> Principal:
        token, types = self.token, self.token.allowed_agent_types
        return Principal.of(
            self.workspace,
            token.role,
            token.name,
            token_id=token.id,
            agent_types=tuple(types) if types else None,
            tools=tuple(token.allowed_tools) if token.allowed_tools else None,
            read_only=token.read_only,
            sponsor=token.sponsor,
            self_issued=token.self_issued,
            reads=reads,
        )


def new_secret(token_id: str) -> str:
    return f"grn_{token_id}_{secrets.token_hex(32)}"


def hash_of(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def hash_parameter(token_id: str) -> str:
    return f"tokens/{token_id}"
