"""The call that a proposal asks for. Its payload is all that anyone wrote or read for it."""

from datetime import datetime
from decimal import Decimal
from typing import Any, Self

from pydantic import Field

from greenroom.gate.audit.seals import ERASED
from greenroom.gate.model.plans import Snapshot, StepCard
from greenroom.gate.model.proposal import Delay, Edit, Failure, Preview
from greenroom.gate.storage.records import Record
from greenroom.gate.values.arguments import Model


class Card(Model):
    """A preview as it is kept."""

    summary: str
    proposal_data: dict[str, Any]
    snapshot: Snapshot | None = None
    steps: list[StepCard] = Field(default_factory=list, exclude_if=lambda steps: not steps)

    @classmethod
    def of(cls, preview: Preview) -> "Card":
        return cls.model_construct(**{name: getattr(preview, name) for name in cls.model_fields})

    def preview(self, salt: str | None, revision: str | None = None) -> Preview:
        return Preview.model_construct(**dict(self), salt=salt, revision=revision)


class Observation(Model):
    """What another system was found to hold just after a write."""

    changes: list[dict[str, Any]]
    # None if the preview was not exact.
    as_predicted: bool | None = None


class Outcome(Model):
    """A step of a change set that has happened."""

    number: int
    result: dict[str, Any] | None = None
    observed: Observation | None = None
    # What later steps take from the result, by their references' paths. The result may be cut.
    values: dict[str, Any] = Field(default_factory=dict)


class Payload(Model):
    arguments: dict[str, Any]
    # What was last shown while the proposal is pending, and afterwards what was approved.
    card: Card
    # The agent's own version, if a reviewer changed it.
    original: Card | None = None
    # What was approved, for as long as a retry's different preview is shown in its place.
    approved: Card | None = None
    justification: str | None = None
    held_because: str | None = None
    edits: dict[str, Edit] | None = None
    # What a reviewer sent with the approval, so that a retry plans the same call.
    overrides: dict[str, Any] | None = None
    # The model's answers: for the call, and for an edit that waits for more approvals.
    answer: dict[str, Any] | None = None
    edit_answer: dict[str, Any] | None = None
    result: dict[str, Any] | None = None
    observed: Observation | None = None
    # The salt of its digests. It is empty once its secrets are erased, and None if they never will
    # be.
    salt: str | None = None
    # These come last, so that each new one rewrites only the last piece of a large payload.
    outcomes: list[Outcome] = Field(default_factory=list, exclude_if=lambda each: not each)

    @classmethod
    def erased(cls) -> Self:
        return cls(arguments={}, card=Card(summary=ERASED, proposal_data={}))

    @property
    def approved_arguments(self) -> dict[str, Any]:
        return self.arguments | {name: edit.after for name, edit in (self.edits or {}).items()}


class PayloadPiece(Record):
    """A large payload is stored apart, so that a change of the proposal's status does not rewrite
    it. Each item's `data` is a piece of its JSON.
    """

    partition = "payload#{proposal_id}"
    sort = "{number}"
    laned = True
    # It changes only together with its proposal, whose own guard covers it.
    guarded = False

    proposal_id: str
    number: int


class Spent(Model):
    """What an automatic approval took from a budget."""

    window: str
    total: str
    amount: Decimal
    step: int = Field(1, exclude_if=lambda step: step == 1)


class StoredCall(Model):
    tool: str
    payload: Payload = Field(default_factory=Payload.erased)
    # The digest of each `PayloadPiece`, if the payload is stored apart.
    apart: list[str] | None = None
    # The digest of its basis when proposed and, if an edit ran, of its basis afterwards.
    bases: list[str] = Field(default_factory=list, exclude_if=lambda bases: not bases)
    # The job that finishes it.
    job_id: str | None = None
    # Whether the plan's own records are absent or were undone. None is "not known".
    undone: bool | None = None
    error: Failure | None = None
    delay: Delay | None = None
    spent: list[Spent] = Field(default_factory=list, exclude_if=lambda spent: not spent)
    # What its tool's schema and settings call secret.
    secret_paths: list[str] | None = None
    # Of a change set: the step that its job is sending, and a cancellation that came meanwhile.
    at: int | None = None
    stopping: Failure | None = None
    # The proposal that must be executed first, if they were approved together.
    after: str | None = None
    # When its previews were last found true, if other writes were to be sent ahead of it.
    checked_at: datetime | None = None
    # The trace that its agent's call was part of, which a connected write's send continues.
    traceparent: str | None = None
