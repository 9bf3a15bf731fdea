"""A step is one write of a proposal. Its payload is all that anyone wrote or read for it."""

from decimal import Decimal
from typing import Any, Self

from pydantic import Field

from greenroom.base.aws.items import Item
from greenroom.gate.audit.seals import ERASED
from greenroom.gate.model.plans import Snapshot
from greenroom.gate.model.proposal import Delay, Edit, Failure, Preview
from greenroom.gate.storage.records import Record
from greenroom.gate.values.arguments import Model


class Card(Model):
    """A preview as it is kept."""

    summary: str
    proposal_data: dict[str, Any]
    snapshot: Snapshot | None = None

    @classmethod
    def of(cls, preview: Preview) -> "Card":
        data, snapshot = preview.proposal_data, preview.snapshot
        return cls.model_construct(summary=preview.summary, proposal_data=data, snapshot=snapshot)

    def preview(self, salt: str | None, revision: str | None = None) -> Preview:
        return Preview.model_construct(**dict(self), salt=salt, revision=revision)


class Observation(Model):
    """What another system was found to hold just after a write."""

    changes: list[dict[str, Any]]
    # None if the preview was not exact.
    as_predicted: bool | None = None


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

    @classmethod
    def erased(cls) -> Self:
        return cls(arguments={}, card=Card(summary=ERASED, proposal_data={}))

    @property
    def approved_arguments(self) -> dict[str, Any]:
        return self.arguments | {name: edit.after for name, edit in (self.edits or {}).items()}


class LargePayload(Record):
    """An item of its own, so that each change of the proposal's status does not rewrite it."""

    partition = "payload#{proposal_id}"
    sparse = True
    laned = True
    # It changes only together with its proposal, whose own guard covers it.
    guarded = False

    proposal_id: str
    payload: Payload

    def attributes(self) -> Item:
        return {"zip": True}


class Spent(Model):
    """What an automatic approval took from a budget."""

    window: str
    total: str
    amount: Decimal


class Step(Model):
    tool: str
    payload: Payload = Field(default_factory=Payload.erased)
    # The digest of its `LargePayload`, if the payload is stored as one.
    apart: str | None = None
    # The digest of its basis when proposed and, if an edit ran, of its basis afterwards.
    bases: list[str] = Field(default_factory=list, exclude_if=lambda bases: not bases)
    # The job that finishes it.
    job_id: str | None = None
    # Whether the plan's own records are absent or were undone. None is "not known".
    undone: bool | None = None
    error: Failure | None = None
    delay: Delay | None = None
    spent: Spent | None = None
    # What its tool's schema and settings call secret.
    secret_paths: list[str] | None = None
