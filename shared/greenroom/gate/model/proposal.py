"""A proposal as callers see it: what an agent asked for, and what became of it."""

from datetime import datetime, timedelta
from typing import Any, ClassVar, Literal

from pydantic import Field

from greenroom.base.clock import millis
from greenroom.gate.audit.log import Row
from greenroom.gate.audit.seals import ERASED
from greenroom.gate.model.plans import PROPOSE_CHANGES, Snapshot, StepCard
from greenroom.gate.policy.routing import Routing
from greenroom.gate.values.arguments import Model
from greenroom.gate.values.canonical import digest

Decision = Literal["approved", "edited", "auto_approved", "rejected"]
Status = Literal["pending", Decision, "executed", "failed", "expired"]
# The lists of proposals: one for each status, and three more.
Shelf = Literal[Status, "all", "attention", "unfinished"]
StepStatus = Literal["waiting", "executed", "failed", "dropped"]
Way = Literal["cancel", "retry", "reopen", "resolve", "dismiss", "undo"]

APPROVALS = ("approved", "edited", "auto_approved")
ENDINGS = ("executed", "failed", "rejected", "expired")
OVERDUE = "Nobody reviewed it in time."
WITHDRAWN = "Withdrawn by the agent."
FROZEN = "The workspace is frozen. This waits until it is not."
POLICY = "policy"
# The key of a result that says that the other system has only promised to do what it was asked.
UNCONFIRMED = "unconfirmed"
REVOKED = "The token that proposed it was revoked."
# These reasons are logged as they are. Any other may quote someone, so it is sealed.
FIXED_REASONS = (OVERDUE, WITHDRAWN, REVOKED)
ID_LENGTH = 36
# How long after a proposal ends its secrets are erased. Until then a failed one can be retried.
SECRETS_KEPT = timedelta(days=7)


def id_at(moment: datetime) -> str:
    """How the ids of proposals made at this moment begin: with the time, in hexadecimal."""
    time = f"{max(0, millis(moment)):012x}"
    return f"{time[:8]}-{time[8:]}"


class Edit(Model):
    before: Any = None
    after: Any = None


class Failure(Model):
    # The code for an effect outside Greenroom that may or may not have happened.
    UNKNOWN: ClassVar[str] = "delivery_unknown"
    NOT_DELIVERED: ClassVar[str] = "not_delivered"
    CANCELLED: ClassVar[str] = "cancelled"
    STALE: ClassVar[str] = "stale"
    # It was approved to follow another proposal, which did not happen.
    STOPPED: ClassVar[str] = "stopped"

    code: str
    error: str


class PermitRef(Model):
    id: str
    by: str


class Ruling(Model):
    """The policy version that judged a proposal, and the rule that matched, if any."""

    version: int
    rule: str | None = None
    spot_check: bool = False
    # The permit that approved it, although that rule would have held it.
    permit: PermitRef | None = Field(None, exclude_if=lambda permit: permit is None)


class Preview(Model):
    """What a reviewer reads of a plan."""

    summary: str
    proposal_data: dict[str, Any]
    # Identifies an edit that waits for more approvals, so that even an invisible edit changes the
    # digest.
    revision: str | None = Field(None, exclude=True)
    # The proposal's salt, so that nobody can test a guess at a secret against the digest.
    salt: str | None = Field(None, exclude=True)
    # The digest of the unmasked, salted preview. Set on callers' copies, which cannot compute it.
    true_digest: str | None = Field(None, exclude=True)
    snapshot: Snapshot | None = Field(None, exclude=True)
    steps: list[StepCard] = Field(default_factory=list, exclude=True)

    @property
    def changes(self) -> list[dict[str, Any]]:
        changes: list[dict[str, Any]] = self.proposal_data.get("changes", [])
        return changes

    @property
    def is_unread(self) -> bool:
        return self.snapshot is not None and self.snapshot.kind == "unread"

    @property
    def digest(self) -> str:
        """What an approval is bound to. If a tool lists no changes, that is its summary."""
        read: Any = self.changes or self.summary
        if self.snapshot and "preview_kind" in self.proposal_data:
            read = _bound(self.summary, self.proposal_data, self.snapshot)
            read += [_bound(it.summary, it.proposal_data, it.snapshot) for it in self.steps]
        read = [read, self.revision] if self.revision else read
        return self.true_digest or digest([read, self.salt] if self.salt else read)[:32]


def _bound(summary: str, card: dict[str, Any], snapshot: Snapshot) -> list[Any]:
    """The basis stands for the state and for a failure's wording, which can differ at any read."""
    return [summary, card | {"before": snapshot.basis, "warning": None}]


class Delay(Model):
    """Why an approved proposal has not finished. `until` is its next try, if it has a time."""

    reason: str
    until: datetime | None = None

    def __str__(self) -> str:
        when = f" The next try is at {self.until:%Y-%m-%d %H:%M:%S} UTC." if self.until else ""
        return self.reason + when


class Approval(Model):
    by: str
    at: datetime


class Comment(Model):
    by: str
    at: datetime
    text: str


class ProposalStep(Model):
    """One connected write. The only step of a single write leaves the details to its proposal."""

    number: int
    tool: str
    status: StepStatus
    undoable: bool = False
    undo_reason: str | None = None
    arguments: dict[str, Any] | None = None
    summary: str | None = None
    proposal_data: dict[str, Any] | None = None
    dropped_because: str | None = None
    result: dict[str, Any] | None = None
    observed: list[dict[str, Any]] | None = None
    as_predicted: bool | None = None
    error: Failure | None = None


class History(Model):
    """Who asked and when, and each transition since. None of it is ever erased but the reasons."""

    id: str
    agent_type: str
    token_id: str
    token_name: str
    status: Status = "pending"
    policy: Ruling
    created_at: datetime
    expires_at: datetime
    decisions: list[Row] = Field(default_factory=list)
    # A warning on one that was open in a restored table, since it may have run after the backup.
    possibly_done: str | None = Field(None, exclude_if=lambda warning: warning is None)
    # Shared by a token's connected writes that came close together and waited for a person.
    group: str | None = Field(None, exclude_if=lambda group: group is None)

    @property
    def ended_at(self) -> datetime | None:
        endings = [row.at for row in self.decisions if row.transition in ENDINGS]
        return endings[-1] if endings and self.status in ENDINGS else None

    @property
    def opening(self) -> Row:
        """The audit row that last made it pending: its proposal or its reopening."""
        again = [row for row in self.decisions if row.transition == "reopened"]
        return again[-1] if again else self.decisions[0]

    @property
    def approval(self) -> Row:
        """The audit row that last approved it: a verdict or a retry."""
        return [row for row in self.decisions if row.transition in APPROVALS][-1]

    @property
    def ending(self) -> Row:
        return [row for row in self.decisions if row.transition in ENDINGS][-1]

    @property
    def was_retried(self) -> bool:
        """Whether it has been approved more than once since it was last pending."""
        since = self.decisions[self.decisions.index(self.opening) :]
        return sum(row.transition in APPROVALS for row in since) > 1

    def attempts(self) -> int:
        return sum(row.transition in APPROVALS for row in self.decisions)


class Proposal(History):
    tool: str
    arguments: dict[str, Any]
    # While it is pending, this describes what was last shown. Afterwards, what was approved.
    summary: str
    proposal_data: dict[str, Any]
    # Empty for a pack's tool.
    steps: list[ProposalStep] = Field(default_factory=list, exclude_if=lambda steps: not steps)
    # The preview of the agent's own version, if a reviewer changed it.
    original: Preview | None = None
    held_because: str | None = None
    # The tools that its token read in the half hour before, the latest first.
    recently_read: list[str] = Field(default_factory=list)
    # Why the agent says that it wants this. Nothing has checked it.
    justification: str | None = None
    routing: Routing | None = None
    approvals: list[Approval] = Field(default_factory=list)
    approvals_needed: int = 1
    comments: list[Comment] = Field(default_factory=list)
    decision: Decision | None = None
    decided_by: str | None = None
    reason: str | None = None
    edits: dict[str, Edit] | None = None
    result: dict[str, Any] | None = None
    # Of a connected write: what a read just afterwards found changed, in the form of `changes`,
    # and whether that is what an exact preview said.
    observed: list[dict[str, Any]] | None = None
    as_predicted: bool | None = None
    error: Failure | None = None
    delay: Delay | None = None
    # Of a connected write or a change set, as its card says.
    undoable: bool | None = Field(None, exclude_if=lambda known: known is None)
    # Of an undo, the proposals that it takes back.
    undoes: list[str] | None = Field(None, exclude_if=lambda ids: not ids)
    # The latest undo that is open, or that has reversed some of it.
    undone_by: str | None = None
    # What a person can do about it now that it is decided.
    ways_forward: list[Way] = Field(default_factory=list)
    decided_at: datetime | None = None
    # 1 once it is approved, and one more for each retry.
    attempt: int
    true_digest: str | None = Field(None, exclude=True)
    snapshot: Snapshot | None = Field(None, exclude=True)

    @property
    def is_set(self) -> bool:
        return self.tool == PROPOSE_CHANGES

    @property
    def reviewed(self) -> bool:
        """Whether a person gave the verdict."""
        return self.decision is not None and self.decided_by != POLICY

    @property
    def shown(self) -> Preview:
        return Preview.model_construct(
            summary=self.summary,
            proposal_data=self.proposal_data,
            revision=self.revision,
            true_digest=self.true_digest,
            snapshot=self.snapshot,
        )

    @property
    def revision(self) -> str | None:
        return digest(self.edits) if self.edits and self.status == "pending" else None

    @property
    def approved_arguments(self) -> dict[str, Any]:
        return self.arguments | {name: edit.after for name, edit in (self.edits or {}).items()}

    @property
    def is_erased(self) -> bool:
        return self.summary == ERASED

    @property
    def unconfirmed(self) -> str | None:
        """Why it is not certain to be done, although it is executed."""
        why = (self.result or {}).get(UNCONFIRMED)
        return why if self.status == "executed" and isinstance(why, str) else None

    @property
    def in_doubt(self) -> bool:
        return self.error is not None and self.error.code == Failure.UNKNOWN
