"""A proposal as the gate keeps it: its history, its review and its call."""

import hashlib
from datetime import datetime
from typing import Self

from pydantic import Field

from greenroom.base import exact_json
from greenroom.base.aws.items import FORMAT, Item
from greenroom.base.errors import Refusal
from greenroom.gate.audit.seals import ERASED
from greenroom.gate.model.calls import Card, Payload, PayloadPiece, StoredCall
from greenroom.gate.model.change_sets import SetStep, steps_of, undo_of
from greenroom.gate.model.plans import PROPOSE_CHANGES
from greenroom.gate.model.proposal import (
    APPROVALS,
    ENDINGS,
    FIXED_REASONS,
    OVERDUE,
    POLICY,
    Approval,
    Comment,
    Decision,
    Failure,
    History,
    Preview,
    Proposal,
    ProposalStep,
    Way,
)
from greenroom.gate.model.transitions import Stage
from greenroom.gate.policy.facts import READS_SHOWN
from greenroom.gate.policy.routing import Routing
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.records import Record, Ref
from greenroom.gate.values.arguments import Model
from greenroom.gate.values.canonical import digest
from greenroom.gate.values.masks import Secrets, holds_erased

# Most writes are routine. One entry on this shelf stands for an entry on each of the other three.
ROUTINE, _ROUTINE_SHELVES = "routine", ("all", "auto_approved", "executed")
# Past this, a second item costs less than rewriting the payload with every change.
_INLINE_BYTES = 16_000
# An item holds 400 KB, and a transaction 4 MB.
_PIECE_BYTES, _MOST_PIECES = 390_000, 12


def shelves_of(name: str) -> list[str]:
    """The shelves that together make up a list."""
    return [name, ROUTINE] if name in _ROUTINE_SHELVES else [name]


class Signature(Approval):
    """One person's approval, with the digest of the preview that they saw and their seat."""

    digest: str
    seat: str | None = None


class Review(Model):
    sponsor: str | None = None
    routing: Routing | None = None
    # Kept only for a routed proposal. Any other has one approver, in `decided_by`.
    signatures: list[Signature] | None = None
    comments: list[Comment] = Field(default_factory=list, exclude_if=lambda each: not each)
    # The digest of the preview that the command line last showed, if an edit could replace it.
    printed: str | None = None
    # The digest of an edited change set's preview that was last given in place of running it.
    offered: str | None = None
    # The place in the log at which it was escalated, for as long as it is pending.
    escalated: int | None = None
    decision: Decision | None = None
    decided_by: str | None = None
    decided_at: datetime | None = None
    reason: str | None = None

    @property
    def by_person(self) -> bool:
        return self.decision is not None and self.decided_by != POLICY

    def approvals(self) -> list[Approval]:
        if self.signatures:
            return [Approval(by=each.by, at=each.at) for each in self.signatures]
        if self.by_person and self.decision != "rejected" and self.decided_by and self.decided_at:
            return [Approval(by=self.decided_by, at=self.decided_at)]
        return []


class EarlierRead(Model):
    tool: str
    seconds_before: int


class Reversed(Model):
    """The write that one step of an undo takes back."""

    proposal_id: str
    step: int
    # Whether its thing changed after the undo was proposed.
    went_stale: bool | None = None


class StoredProposal(History, Record):
    """Ids sort by the time they were made."""

    partition = "proposals"
    sort = "{id}"
    sparse = True
    laned = True

    review: Review = Field(default_factory=Review)
    call: StoredCall
    # The place in the log at which it began to need a person's attention, for as long as it does.
    attention: int | None = None
    # Whether a rule approved it and it ran, all in the commit that proposed it.
    routine: bool | None = None
    # The proposals of its group that came before it, and those that were approved to follow it.
    earlier: list[str] | None = None
    followers: list[str] | None = None
    # Of an undo, what each of its steps takes back.
    reverses: list[Reversed] | None = None
    # Of an undo, the one sponsor of all that it takes back. Its own sponsor is who asked for it.
    undone_for: str | None = None
    # By the number of a step, the undo that has reversed it or is open to do so.
    undos: dict[str, str] | None = None
    # What its token had read, as far back as a card or a rule looked. None if not recorded.
    reads: list[EarlierRead] | None = None

    @property
    def belongs_to(self) -> str | None:
        """The person who sees it as a member, and whom `$sponsor` names."""
        return self.undone_for if self.reverses else self.review.sponsor

    @property
    def read_ages(self) -> dict[str, int]:
        return {each.tool: each.seconds_before for each in self.reads or ()}

    @property
    def payload(self) -> Payload:
        return self.call.payload

    @property
    def is_set(self) -> bool:
        return self.call.tool == PROPOSE_CHANGES

    def set_steps(self) -> list[SetStep]:
        """A change set's steps, as they were last shown or approved."""
        payload = self.payload
        return steps_of(payload.approved_arguments, payload.card.steps, payload.outcomes)

    @property
    def tools(self) -> list[str]:
        """The tools that it would call, each named once."""
        kept = (each.tool for each in self.payload.card.steps if not each.dropped_because)
        return list(dict.fromkeys(kept)) or [self.call.tool]

    @property
    def stage(self) -> Stage:
        code = self.call.error and self.call.error.code
        if code == Failure.UNKNOWN:
            return "in doubt"
        if code == Failure.STALE and self.payload.card.snapshot:
            return "stale"
        if code and self.is_set:
            return "stopped set"
        ran_at_once = self.status == "executed" and not self.call.job_id
        return "executed with no job" if ran_at_once else self.status

    @property
    def in_doubt(self) -> bool:
        return self.stage == "in doubt"

    @property
    def goes_on_after_step(self) -> bool:
        """Whether it is a change set that would send more after its present step."""
        return not self.call.stopping and sum(it.is_waiting for it in self.set_steps()) > 1

    @property
    def has_ended(self) -> bool:
        """Whether all that it has done is known."""
        return self.status in ENDINGS and not self.in_doubt

    @property
    def undone_by(self) -> str | None:
        return max(self.undos.values()) if self.undos else None

    @property
    def is_erased(self) -> bool:
        return self.payload.card.summary == ERASED

    @property
    def idempotency_key(self) -> str:
        """Each retry gets a new key, since a server would answer the old one with its old error."""
        key = f"{self.id}.{self.call.at}" if self.call.at else self.id
        return f"{key}-{self.attempts()}" if self.attempts() > 1 else key

    @property
    def revision(self) -> str | None:
        edits = self.payload.edits
        return digest(edits) if edits and self.status == "pending" else None

    @property
    def shown(self) -> Preview:
        return self.payload.card.preview(self.payload.salt, self.revision)

    @property
    def original(self) -> Preview | None:
        return self.payload.original.preview(self.payload.salt) if self.payload.original else None

    def show(self, preview: Preview) -> None:
        self.payload.card = Card.of(preview)

    def overdue(self, now: datetime) -> bool:
        return self.status == "pending" and now >= self.expires_at

    def secrets(self) -> Secrets:
        """The arguments' secrets come first, so their masks are the same if the preview changes."""
        payload = self.payload
        return Secrets(payload.arguments, payload.edits, self, paths=self.call.secret_paths or ())

    def as_of(self, now: datetime, reader: Principal | None = None) -> Proposal:
        """As callers see it. Its secrets are masked, unless the reader's token made it."""
        seen = self.unmasked(now)
        if (reader and reader.token_id == self.token_id) or not (secrets := self.secrets()):
            return seen
        return secrets.masked(seen)

    def unmasked(self, now: datetime | None = None) -> Proposal:
        """With its secrets. An overdue proposal shows as expired even if its timer has not run."""
        review, needed = self.review, self.review.routing.approvals if self.review.routing else 1
        observed = self.payload.observed
        parts = (self, review, self.call, self.payload, self.payload.card)
        fields = {name: value for part in parts for name, value in vars(part).items()} | {
            "original": self.original,
            "steps": self._steps_seen(),
            "observed": observed and observed.changes,
            "as_predicted": observed and observed.as_predicted,
            "approvals": review.approvals(),
            "approvals_needed": 0 if review.decided_by == POLICY else needed,
            "undoable": self.payload.card.proposal_data.get("undoable"),
            "undoes": [*dict.fromkeys(each.proposal_id for each in self.reverses or ())] or None,
            "undone_by": self.undone_by,
            "ways_forward": [*self._ways_forward(), *["undo"] * self._can_be_undone()],
            "attempt": self.attempts(),
            "recently_read": [
                tool for tool, ago in self.read_ages.items() if ago <= READS_SHOWN.total_seconds()
            ],
            "true_digest": self.shown.digest,
        }
        if self.is_set:
            # Its steps have their arguments and their cards, which may be a megabyte.
            fields["arguments"] = {"title": self.payload.card.summary}
            fields["original"] = self.original and self.original.model_copy(update={"steps": []})
        if now and self.overdue(now):
            fields |= {"status": "expired", "reason": OVERDUE, "decided_at": self.expires_at}
        return Proposal(**{name: fields[name] for name in Proposal.model_fields})

    def erased(self) -> Self:
        """Who asked, who decided and how it ended are all that is left."""
        erased = self.model_copy(deep=True)
        review, call = erased.review, erased.call
        call.payload, call.delay, call.secret_paths = Payload.erased(), None, None
        review.comments, review.reason, review.printed, review.offered = [], None, None, None
        erased.possibly_done = None
        for row in erased.decisions:
            if row.reason and row.reason not in FIXED_REASONS:
                row.reason = ERASED
        if call.error and call.error.error not in FIXED_REASONS:
            call.error.error = ERASED
        return erased

    def already_decided(self) -> Refusal:
        review = self.review
        by = f" by {review.decided_by}" if review.decision else ""
        verdict = (review.decision or self.status).replace("_", "-")
        message = f"This proposal is already {verdict}{by}. {review.reason or ''}".strip()
        return Refusal("conflict", message, proposal_id=self.id, details={"status": self.status})

    def place(self, shelf: str) -> int:
        """Its place in a list: the audit row at which it was proposed, reopened or flagged."""
        if shelf == "escalated" and self.review.escalated:
            return self.review.escalated
        if shelf == "attention":
            return self.attention or self.decisions[-1].place
        return (self.opening if shelf == "pending" else self.decisions[0]).place

    def listings(self) -> list["Listing"]:
        status = "unfinished" if self.status in APPROVALS else self.status
        shelves = "all", self.review.decision, status, "attention" if self.attention else None
        more = "escalated" if self.review.escalated else None
        everyones = [
            Listing(
                agent_type=self.agent_type,
                shelf=shelf,
                seq=self.place(shelf),
                id=self.id,
                expires_at=self.expires_at,
                token_id=self.token_id if self.payload.card.snapshot else None,
            )
            for shelf in dict.fromkeys([ROUTINE] if self.routine else (*shelves, more))
            if shelf
        ]
        # Only someone with an address can be a member.
        if not (sponsor := self.belongs_to) or "@" not in sponsor:
            return everyones
        own = {"sponsor": sponsor, "token_id": self.token_id}
        return [*everyones, *(SponsorListing(**dict(each) | own) for each in everyones)]

    def attributes(self) -> Item:
        return {"zip": True}

    def _items(self) -> dict[Ref[Record], Item | None]:
        whole = self.to_item()
        # An erased one may have been staged in pieces earlier in the same commit.
        if len(whole["data"]) <= _INLINE_BYTES and not (self.call.apart or self.is_erased):
            return {self.ref: whole}
        gone: dict[Ref[Record], Item | None] = dict.fromkeys(self._piece_keys(_MOST_PIECES))
        if len(whole["data"]) <= _INLINE_BYTES:
            return gone | {self.ref: self._with_call(apart=None).to_item()}
        pieces = _in_pieces(self.payload)
        rest = self._with_call(payload=Payload.erased(), apart=[*map(_version, pieces)])
        return gone | {self.ref: rest.to_item()} | dict(zip(gone, pieces, strict=False))

    def _parts(self) -> list[Ref[Record]]:
        return self._piece_keys(len(self.call.apart)) if self.call.apart else []

    def _join(self, parts: list[Item]) -> bool:
        if [*map(_version, parts)] != self.call.apart:
            return False
        text = "".join(each["data"] for each in parts)
        self.call.payload = (
            Payload.model_validate(exact_json.loads(text))
            if parts[0].get("exact")
            else Payload.model_validate_json(text)
        )
        return True

    def _piece_keys(self, count: int) -> list[Ref[Record]]:
        return [PayloadPiece.key(proposal_id=self.id, number=each) for each in range(count)]

    def _steps_seen(self) -> list[ProposalStep]:
        call, card = self.call, self.payload.card
        # A step that was cancelled, or that waits for an earlier proposal, was never tried.
        untried = (Failure.CANCELLED, Failure.STOPPED)
        error = call.error if call.error and call.error.code not in untried else None
        if self.is_set or not card.snapshot:
            return [it.seen(error if it.number == call.at else None) for it in self.set_steps()]
        status = "executed" if self.status == "executed" else "failed" if error else "waiting"
        only = {"number": 1, "tool": call.tool, "status": status, **undo_of(card.proposal_data)}
        return [ProposalStep.model_construct(**only)]

    def _with_call(self, **changes: object) -> Self:
        return self.model_copy(update={"call": self.call.model_copy(update=changes)})

    def _can_be_undone(self) -> bool:
        card = self.payload.card
        cards = {each.number: card.steps[each.number - 1] for each in self.payload.outcomes}
        done = cards if self.is_set or self.status != "executed" else {1: card}
        left = (it for number, it in done.items() if str(number) not in (self.undos or {}))
        return self.has_ended and any(each.proposal_data.get("undoable") is True for each in left)

    def _unsent(self) -> object:
        if self.is_set:
            return [each.arguments for each in self.set_steps() if each.is_waiting]
        return self.payload.approved_arguments

    def _ways_forward(self) -> list[Way]:
        if self.status in APPROVALS:
            return ["cancel"]
        if self.call.error is None:
            return []
        if self.in_doubt:
            # Otherwise the only way out, even to an undo, would be to let the rest be sent.
            return ["resolve", "cancel"] if self.goes_on_after_step else ["resolve"]
        ways: list[Way] = ["reopen" if self.stage == "stale" else "retry"]
        if self.stage == "stopped set":
            ways.append("reopen")  # That is how its failed step can be edited or dropped.
        # Its later steps would build on ones that have been taken back.
        if self.undos or self.is_erased or holds_erased(self._unsent()):
            ways = []
        return [*ways, "dismiss"] if self.attention else ways


def _in_pieces(payload: Payload) -> list[Item]:
    text, exact = exact_json.model_text(payload, by_alias=False, exclude_none=True)
    rest, pieces = text.encode(), []
    while rest:
        # A character that the cut goes through belongs to the next piece.
        piece = rest[:_PIECE_BYTES].decode(errors="ignore")
        pieces.append(
            {"v": FORMAT, "data": piece, "zip": True, **({"exact": True} if exact else {})}
        )
        rest = rest[len(piece.encode()) :]
    return pieces


def _version(item: Item) -> str:
    return hashlib.sha256(item["data"].encode()).hexdigest()[:16]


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
    # Set for a connected write, so that an agent's list can skip other agents' without reading
    # them.
    token_id: str | None = Field(None, exclude_if=lambda token_id: token_id is None)


class SponsorListing(Listing):
    """The same in one person's lists, so that a member's page costs only what is theirs."""

    partition = "sponsored#{sponsor}#{agent_type}#{shelf}"

    sponsor: str
