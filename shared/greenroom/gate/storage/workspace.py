"""A workspace's configuration."""

from copy import deepcopy
from datetime import datetime
from functools import lru_cache
from typing import Any, Self

from pydantic import Field

from greenroom.base.aws.items import FORMAT, Item
from greenroom.gate.policy.rules import Policy
from greenroom.gate.storage.principal import Address
from greenroom.gate.storage.records import Record
from greenroom.gate.values.arguments import Input, Model, as_sent, validate


class Freeze(Model):
    """The stop switch, while it is on."""

    by: str
    at: datetime
    reason: str | None = None
    reads: bool = False

    def __str__(self) -> str:
        return f"{self.by} froze this workspace{f': {self.reason}' if self.reason else '.'}"


class Workspace(Record):
    partition = "workspace"
    sparse = True

    id: str
    name: str
    packs: list[str]
    policy: Policy
    policy_version: int = 1
    daily_cap: int = 10_000
    daily_model_calls: int = 1_000
    audit_reads: bool = False
    lanes: bool = False
    # Proposals are erased so many days after they end. 0 keeps them.
    retention_days: int = 0
    freeze: Freeze | None = None
    # False saves the worker from looking for each after every commit. None means unknown.
    has_webhook: bool | None = None
    has_slack: bool | None = None
    # When each of these tokens was revoked. Its last calls may still be on their way to a commit.
    recently_revoked: dict[str, datetime] | None = None
    # Each connection's revision. A removed one has an empty revision, so its proposals stay listed.
    connections: dict[str, str] = Field(default_factory=dict)
    settings: dict[str, Any] = Field(default_factory=dict)
    created_at: datetime

    @classmethod
    def from_item(cls, item: Item) -> Self:
        """Every call reads this item, so its policy is parsed once, and shared. None is changed."""
        parsed = cls._parsed(item["data"], item.get("v", FORMAT), item.get("exact"))
        return deepcopy(parsed, {id(parsed.policy): parsed.policy})

    @classmethod
    @lru_cache(maxsize=64)
    def _parsed(cls, data: str, version: int, exact: bool | None) -> Self:
        return super().from_item({"data": data, "v": version, "exact": exact})

    def address(self, scope: str) -> Address:
        return Address(
            id=self.id,
            scope=scope,
            packs=self.packs,
            connections=[*self.connections],
            may_deny=any(rule.effect == "deny" for rule in self.policy.rules),
        )

    @property
    def frozen(self) -> bool:
        """Whether the switch or the policy stops every write by an agent."""
        return self.freeze is not None or self.policy.frozen


class Settings(Input):
    """A pack's settings, each with a default. Only the owner changes them."""

    @classmethod
    def of(cls, workspace: Workspace) -> Self:
        return cls.model_validate(workspace.settings, extra="ignore")

    def changed(self, changes: dict[str, Any]) -> Self:
        return validate(type(self), as_sent(self) | changes)
