"""Who is calling, and in which workspace."""

from dataclasses import dataclass, field
from typing import Any, Literal, Self

from pydantic import Field

from greenroom.gate.storage.recent_reads import RecentReads
from greenroom.gate.storage.records import Record


class Address(Record):
    """Where a workspace's items live. The scope is random, so a reused id revives nothing."""

    partition = "workspaces"
    sort = "{id}"
    shared = True

    id: str
    scope: str
    packs: list[str]
    connections: list[str] = Field(default_factory=list)
    # False if the policy has no deny rule, so that listing the tools need not read it.
    may_deny: bool = True

    @property
    def secrets(self) -> str:
        """Its folder in Parameter Store, which is emptied when the workspace is deleted."""
        return f"secrets/{self.scope}"


Access = Literal[
    "owner",
    "admin",
    "reviewer",
    "viewer",
    "moderator",
    "member",
    "agent",
    "chat",
    "timer",
    "anonymous",
]


@dataclass(frozen=True, kw_only=True)
class Principal:
    """Whoever is acting, in one workspace. `authorize` says what they may do there.

    No field has a default, so that nobody becomes the owner by an omission.
    """

    workspace: Address
    access: Access
    name: str
    # A person's groups in this workspace.
    groups: tuple[str, ...]
    # A token's id and scope. `agent_types` or `tools` of None means all.
    token_id: str | None
    agent_types: tuple[str, ...] | None
    # Names and patterns, as in a policy's rule.
    tools: tuple[str, ...] | None
    read_only: bool
    # The address of the person who answers for a token.
    sponsor: str | None
    # Whether its sponsor issued the token without an admin. It then sees only its own proposals.
    self_issued: bool
    # For the log, when a person acts from outside the console, or a runner sends a write.
    via: str | None
    # Whether a call may wait for a verdict. Not in a batch, as it would delay the others.
    may_wait: bool
    # The W3C trace context that came with the request.
    traceparent: str | None = field(compare=False)
    # What an agent has read lately.
    reads: RecentReads | None = field(compare=False)

    @classmethod
    def of(cls, workspace: Address, access: Access, name: str, **details: Any) -> Self:
        """In no group, with no token and narrowed by no scope, unless `details` say otherwise."""
        plain: dict[str, Any] = {
            "groups": (),
            **dict.fromkeys(("token_id", "agent_types", "tools", "sponsor")),
            **dict.fromkeys(("via", "traceparent", "reads")),
            "read_only": False,
            "self_issued": False,
            "may_wait": True,
        }
        return cls(workspace=workspace, access=access, name=name, **plain | details)

    @classmethod
    def owner(cls, workspace: Address) -> Self:
        return cls.of(workspace, "owner", "owner")

    @classmethod
    def timer(cls, workspace: Address) -> Self:
        """Greenroom itself, running a job."""
        return cls.of(workspace, "timer", "timer")

    @classmethod
    def anonymous(cls, workspace: Address) -> Self:
        return cls.of(workspace, "anonymous", "anonymous")

    @property
    def role(self) -> Literal["agent", "chat", "person", "timer", "anonymous"]:
        """The kind of caller, which is what a pack may want to know."""
        match self.access:
            case "agent" | "chat" | "timer" | "anonymous":
                return self.access
        return "person"

    @property
    def actor(self) -> str:
        """The name in the audit log. The prefix keeps a token from posing as a person."""
        return f"{self.role}:{self.name}" if self.token_id else self.name

    @property
    def sender(self) -> str | None:
        """The `via` of a send that this principal makes for someone else."""
        return self.via or ("worker" if self.access == "timer" else None)

    def has(self, agent_type: str) -> bool:
        return self.agent_types is None or agent_type in self.agent_types


# For shared records, which belong to no workspace.
NO_WORKSPACE = Address(id="", scope="", packs=[])
OUTSIDE = Principal.anonymous(NO_WORKSPACE)
