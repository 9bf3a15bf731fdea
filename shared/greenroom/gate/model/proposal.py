"""Proposals: what an agent asked for and what became of it."""

from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, computed_field, model_validator

from greenroom.base.aws.items import Item
from greenroom.base.clock import millis
from greenroom.base.errors import Refusal
from greenroom.gate.audit.log import Row
from greenroom.gate.audit.seals import ERASED
from greenroom.gate.model.plans import Snapshot
from greenroom.gate.policy.routing import Routing
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.records import Record
from greenroom.gate.values.arguments import Model
from greenroom.gate.values.canonical import digest
from greenroom.gate.values.masks import Secrets, holds_erased

Decision = Literal["approved", "edited", "auto_approved", "rejected"]
Status = Literal["pending", Decision, "executed", "failed", "expired"]
# Beside each status, two lists that a person works from.
Shelf = Literal[Status, "all", "attention", "unfinished"]
Way = Literal["cancel", "retry", "reopen", "resolve", "dismiss"]

APPROVALS = ("approved", "edited", "auto_approved")
ENDINGS = ("executed", "failed", "rejected", "expired")
# Most writes are routine. One entry on this shelf stands for an entry on each of the other three.
ROUTINE, _ROUTINE_SHELVES = "routine", ("all", "auto_approved", "executed")
OVERDUE = "Nobody reviewed it in time."
WITHDRAWN = "Withdrawn by the agent."
POLICY = "policy"
# The key of a result that says that the other system has only promised to do what it was asked.
UNCONFIRMED = "unconfirmed"
REVOKED = "The token that proposed it was revoked."
# Any other reason may quote a person, an agent or another system.
FIXED_REASONS = (OVERDUE, WITHDRAWN, REVOKED)
ID_LENGTH = 36
# How long after a proposal ends its secrets are erased. Until then a failed one can be retried.
SECRETS_KEPT = timedelta(days=7)
# What erasing a proposal leaves. A field that is not named here goes.
_NOT_ERASED = {
    *("id", "tool", "agent_type", "token_id", "token_name", "sponsor", "policy", "routing"),
    *("status", "decision", "decided_by", "signatures", "error", "decisions"),
    *("created_at", "decided_at", "expires_at"),
    *("bases", "job_id", "undone", "spent", "attention", "escalated", "routine"),
}


def id_at(moment: datetime) -> str:
    """How the ids of proposals made at this moment begin: with the time, in hexadecimal."""
    time = f"{max(0, millis(moment)):012x}"
    return f"{time[:8]}-{time[8:]}"


def shelves_of(name: str) -> list[str]:
    """The shelves that together make up a list."""
    return [name, ROUTINE] if name in _ROUTINE_SHELVES else [name]


class Edit(Model):
    before: Any = None
    after: Any = None


class Failure(Model):
    # The code for an effect outside Greenroom that may or may not have happened.
    UNKNOWN: ClassVar[str] = "delivery_unknown"
    NOT_DELIVERED: ClassVar[str] = "not_delivered"
    CANCELLED: ClassVar[str] = "cancelled"
    STALE: ClassVar[str] = "stale"

    code: str
    error: str


class Ruling(Model):
    """The policy version that judged a proposal, and the rule that matched, if any."""

    version: int
    rule: str | None = None
    spot_check: bool = False


class Preview(Model):
    """What a reviewer reads of a plan."""

    summary: str
    proposal_data: dict[str, Any]
    # Marks an edit that waits for more approvals, which need not show in the changes.
    revision: str | None = Field(None, exclude=True)
    # Its proposal's, so that those who see the digest cannot test a guess at a secret against it.
    salt: str | None = Field(None, exclude=True)
    # Set on what callers see, which has no salt and may be masked. An approval covers true values.
    true_digest: str | None = Field(None, exclude=True)
    snapshot: Snapshot | None = Field(None, exclude=True)

    @property
    def changes(self) -> list[dict[str, Any]]:
        changes: list[dict[str, Any]] = self.proposal_data.get("changes", [])
        return changes

    @property
    def digest(self) -> str:
        """What an approval is bound to. If a tool lists no changes, that is its summary."""
        read: Any = self.changes or self.summary
        if self.snapshot and "preview_kind" in self.proposal_data:
            # The basis stands for the state, parts of which may differ at every read, as may the
            # words of a failure.
            card = self.proposal_data | {"before": self.snapshot.basis, "warning": None}
            read = [self.summary, card]
        read = [read, self.revision] if self.revision else read
        return self.true_digest or digest([read, self.salt] if self.salt else read)[:32]


class Delay(Model):
    """Why an approved proposal has not finished. `until` is its next try, if it has a time."""

    reason: str
    until: datetime | None = None


class Spent(Model):
    """What an automatic approval took from a budget."""

    window: str
    total: str
    amount: Decimal


class Approval(Model):
    by: str
    at: datetime


class Signature(Approval):
    """An approval, with the preview that it is of and the seat that its giver had."""

    digest: str
    seat: str | None = None


class Comment(Model):
    by: str
    at: datetime
    text: str


class Proposal(Model):
    id: str
    tool: str
    agent_type: str
    token_id: str
    token_name: str
    arguments: dict[str, Any]
    # Of what was last shown while it is pending, and afterwards of what was approved.
    summary: str
    proposal_data: dict[str, Any]
    # The preview of the agent's own version, if a reviewer changed it.
    original: Preview | None = None
    held_because: str | None = None
    # A warning on one that was open in a restored table, since it may have run after the backup.
    possibly_done: str | None = Field(None, exclude_if=lambda warning: warning is None)
    # Why the agent says that it wants this. Nothing has checked it.
    justification: str | None = None
    routing: Routing | None = None
    approvals: list[Approval] = Field(default_factory=list)
    approvals_needed: int = 1
    comments: list[Comment] = Field(default_factory=list)
    status: Status = "pending"
    decision: Decision | None = None
    decided_by: str | None = None
    reason: str | None = None
    edits: dict[str, Edit] | None = None
    result: dict[str, Any] | None = None
    error: Failure | None = None
    delay: Delay | None = None
    # What a person can do about it now that it is decided.
    ways_forward: list[Way] = Field(default_factory=list)
    policy: Ruling
    created_at: datetime
    decided_at: datetime | None = None
    expires_at: datetime
    decisions: list[Row] = Field(default_factory=list)
    true_digest: str | None = Field(None, exclude=True)
    snapshot: Snapshot | None = Field(None, exclude=True)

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

    @computed_field  # type: ignore[prop-decorator]
    @property
    def attempt(self) -> int:
        """1 once it is approved, and one more for each retry."""
        return sum(row.transition in APPROVALS for row in self.decisions)

    @property
    def ended_at(self) -> datetime | None:
        endings = [row.at for row in self.decisions if row.transition in ENDINGS]
        return endings[-1] if endings and self.status in ENDINGS else None

    @property
    def opening(self) -> Row:
        """The row with which it last became pending."""
        again = [row for row in self.decisions if row.transition == "reopened"]
        return again[-1] if again else self.decisions[0]

    @property
    def is_erased(self) -> bool:
        return self.summary == ERASED

    @property
    def unconfirmed(self) -> str | None:
        """Why it is not certain to be done, although it is executed."""
        why = (self.result or {}).get(UNCONFIRMED)
        return why if self.status == "executed" and isinstance(why, str) else None

    @property
    def is_unread(self) -> bool:
        return self.snapshot is not None and self.snapshot.kind == "unread"

    @property
    def in_doubt(self) -> bool:
        return self.error is not None and self.error.code == Failure.UNKNOWN


class StoredProposal(Proposal, Record):
    """A proposal with what only the gate needs. Ids sort by the time they were made."""

    partition = "proposals"
    sort = "{id}"
    sparse = True
    laned = True

    # Digests of the basis when proposed and, after an edit, as the edit left it.
    bases: list[str] = Field(default_factory=list)
    # Of a connected write: the readings behind its preview, and behind `original`.
    snapshot: Snapshot | None = None
    original_snapshot: Snapshot | None = None
    answer: dict[str, Any] | None = None
    # What a reviewer sent with the approval, so that a retry plans the same call.
    overrides: dict[str, Any] | None = None
    # The job that finishes it, and whether the plan's own records are absent or were undone.
    job_id: str | None = None
    undone: bool | None = None
    # What was approved, for as long as a retry's different preview is shown in its place.
    approved_preview: Preview | None = None
    spent: Spent | None = None
    # The place in the log at which it began to need a person's attention, for as long as it does.
    attention: int | None = None
    sponsor: str | None = None
    # Kept only for a routed proposal. Any other has one approver, in `decided_by`.
    signatures: list[Signature] | None = None
    # The model's answer for an edit that waits for more approvals.
    edit_answer: dict[str, Any] | None = None
    # The digest of the preview that the command line last showed, if an edit could replace it.
    printed: str | None = None
    # The place in the log at which it was escalated, for as long as it is pending.
    escalated: int | None = None
    # Whether a rule approved it and it ran, all in the commit that proposed it.
    routine: bool | None = None
    # Of the digests in its audit rows. It is empty once erased, and None from before there was one.
    salt: str | None = None
    # What its tool's schema and settings call secret.
    secret_paths: list[str] | None = None
    comments: list[Comment] = Field(default_factory=list, exclude_if=lambda each: not each)
    # These are worked out by `as_of`.
    approvals: list[Approval] = Field(default_factory=list, exclude=True)
    approvals_needed: int = Field(1, exclude=True)
    ways_forward: list[Way] = Field(default_factory=list, exclude=True)

    @computed_field(exclude_if=lambda _: True)  # type: ignore[prop-decorator]
    @property
    def attempt(self) -> int:
        """It follows from the history, so it is not stored."""
        return super().attempt

    def attributes(self) -> Item:
        return {"zip": True}

    @classmethod
    def from_item(cls, item: Item) -> Self:
        stored = super().from_item(item)
        # Format 2 had a connected write's basis in its preview, which could be a wrong guess.
        if "fingerprint" in stored.proposal_data and stored.tool.startswith(
            f"{stored.agent_type}_"
        ):
            stored.snapshot = _old_snapshot(stored)
            stored.original_snapshot = _old_snapshot(stored.original) if stored.original else None
        return stored

    @property
    def as_proposed(self) -> Preview | None:
        """The preview of the agent's own version, if a reviewer has changed it."""
        update = {"snapshot": self.original_snapshot}
        return self.original and self.original.model_copy(update=update)

    def show(self, preview: Preview) -> None:
        self.summary, self.proposal_data = preview.summary, preview.proposal_data
        self.snapshot = preview.snapshot

    def overdue(self, now: datetime) -> bool:
        return self.status == "pending" and now >= self.expires_at

    @property
    def shown(self) -> Preview:
        return super().shown.model_copy(update={"salt": self.salt})

    @model_validator(mode="after")
    def _salt_previews(self) -> Self:
        for preview in filter(None, (self.original, self.approved_preview)):
            preview.salt = self.salt
        return self

    def secrets(self) -> Secrets:
        """The arguments' come first, so that their masks stay the same while a preview changes."""
        return Secrets(self.arguments, self.edits, self, paths=self.secret_paths or ())

    def as_of(self, now: datetime, reader: Principal | None = None) -> Proposal:
        """As callers see it. Its secrets are masked, unless the reader's token made it."""
        seen = self.unmasked(now)
        if (reader and reader.token_id == self.token_id) or not (secrets := self.secrets()):
            return seen
        return secrets.masked(seen)

    def unmasked(self, now: datetime) -> Proposal:
        """Past its time it is expired, however late the timer is."""
        fields = {name: getattr(self, name) for name in Proposal.model_fields}
        fields["ways_forward"], fields["approvals"] = self._ways_forward(), self._approvals()
        needed = self.routing.approvals if self.routing else 1
        fields["approvals_needed"] = 0 if self.decided_by == POLICY else needed
        fields["true_digest"] = self.shown.digest
        if self.overdue(now):
            fields |= {"status": "expired", "reason": OVERDUE, "decided_at": self.expires_at}
        return Proposal(**fields)

    def erased(self) -> "StoredProposal":
        kept = self.model_dump(include=_NOT_ERASED)
        erased = StoredProposal(**kept, arguments={}, proposal_data={}, summary=ERASED)
        for row in erased.decisions:
            if row.reason and row.reason not in FIXED_REASONS:
                row.reason = ERASED
        if erased.error and erased.error.error not in FIXED_REASONS:
            erased.error.error = ERASED
        return erased

    def already_decided(self) -> Refusal:
        by = f" by {self.decided_by}" if self.decision else ""
        verdict = (self.decision or self.status).replace("_", "-")
        message = f"This proposal is already {verdict}{by}. {self.reason or ''}".strip()
        return Refusal("conflict", message, proposal_id=self.id, details={"status": self.status})

    def place(self, shelf: str) -> int:
        """Lists are in the order of proposing, except those of later calls for a person."""
        if shelf == "escalated" and self.escalated:
            return self.escalated
        if shelf == "attention":
            return self.attention or self.decisions[-1].place
        if shelf == "pending":
            return self.opening.place
        return self.decisions[0].place

    def listings(self) -> list["Listing"]:
        status = "unfinished" if self.status in APPROVALS else self.status
        shelves = "all", self.decision, status, "attention" if self.attention else None
        more = "escalated" if self.escalated else None
        return [
            Listing(
                agent_type=self.agent_type,
                shelf=shelf,
                seq=self.place(shelf),
                id=self.id,
                expires_at=self.expires_at,
                token_id=self.token_id if self.snapshot else None,
            )
            for shelf in dict.fromkeys([ROUTINE] if self.routine else (*shelves, more))
            if shelf
        ]

    def _approvals(self) -> list[Approval]:
        if self.signatures:
            return [Approval(by=each.by, at=each.at) for each in self.signatures]
        if self.reviewed and self.decision != "rejected" and self.decided_by and self.decided_at:
            return [Approval(by=self.decided_by, at=self.decided_at)]
        return []

    def _ways_forward(self) -> list[Way]:
        if self.status in APPROVALS:
            return ["cancel"]
        if self.error is None:
            return []
        if self.in_doubt:
            return ["resolve"]
        # Sending it again would only find the same change again.
        again: Way = "reopen" if self.snapshot and self.error.code == Failure.STALE else "retry"
        ways: list[Way] = [] if self.is_erased or holds_erased(self.approved_arguments) else [again]
        return [*ways, "dismiss"] if self.attention else ways


def _old_snapshot(preview: Preview | Proposal) -> Snapshot:
    basis = preview.proposal_data.pop("fingerprint", "").partition(":")[2]
    return Snapshot(kind="context" if basis else "none", basis=basis or None, outdated=True)


class Listing(Record):
    """A proposal's place in one list. Unlike an index, it is never behind the commit."""

    partition = "listing#{agent_type}#{shelf}"
    sort = "{seq:012d}"
    laned = True

    agent_type: str
    shelf: str
    seq: int
    id: str
    expires_at: datetime
    # Of a connected write, so that an agent's list can pass over others' without reading them.
    token_id: str | None = Field(None, exclude_if=lambda token_id: token_id is None)
