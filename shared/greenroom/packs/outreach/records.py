"""What the outreach pack stores."""

import hmac
from collections.abc import Iterable, Iterator
from datetime import date, datetime
from typing import Literal, Self
from uuid import NAMESPACE_URL, UUID, uuid5

from pydantic import Field, computed_field

from greenroom import Failure, Model, Record, Refusal, State
from greenroom.packs.outreach.profile import DO_NOT_CONTACT, Grade, Tier, address_key, tier_of

Channel = Literal["dm", "email"]
Generator = Literal["model", "template", "agent"]
DraftStatus = Literal["none", "pending", "approved", "sent", "rejected", "failed"]
Outcome = Literal["replied", "bounced", "unsubscribed"]
DeliveryState = Literal["ready", "queued", "sent", "failed"]


class Roster(Record):
    """The list's counters, and the namespace in which a handle gives an id."""

    partition = "roster"

    namespace: UUID
    influencers: int = 0
    campaigns: int = 0
    needing_check: int = 0
    directory_version: int = 0
    # While there is no `HandleRecord`, nobody needs to look for one.
    has_handle_records: bool = False
    # Whether the directory has every address, and the suppression list that of everyone graded X.
    # A list stored by version 0.1 has neither, until the `Reindex` job has been through it.
    index: Literal["incomplete", "building", "complete"] = "incomplete"

    @classmethod
    def of(cls, state: State) -> Self:
        # Stored once made, so that ids survive a move to another workspace.
        namespace = uuid5(NAMESPACE_URL, state.caller.workspace.scope)
        return state.get(cls.key()) or cls(namespace=namespace, index="complete")

    def handle_hash(self, handle: str) -> UUID:
        """Usually this is also the influencer's id, so handles are unique without an index."""
        return uuid5(self.namespace, handle.lower())

    def keyed_hash(self, text: str) -> str:
        return hmac.new(self.namespace.bytes, text.encode(), "sha256").hexdigest()[:32]

    def address_hash(self, address: str) -> str:
        return self.keyed_hash(address_key(address))

    def handles(self, state: State, handles: Iterable[str]) -> list["HandleRecord"]:
        """What each handle stands for, stored or not."""
        hashes = [self.handle_hash(handle) for handle in handles]
        keys = (HandleRecord.key(hash=each) for each in hashes)
        stored = {
            each.hash: each for each in state.get_many(keys if self.has_handle_records else ())
        }
        return [stored.get(each) or HandleRecord(hash=each, influencer_id=each) for each in hashes]


class HandleRecord(Record):
    """Stored only for a handle that was corrected, or that was graded X when it left the list."""

    partition = "handles"
    sort = "{hash}"

    hash: UUID
    influencer_id: UUID
    do_not_contact: bool = False
    # Who had this handle until it was corrected.
    former_id: UUID | None = None

    @property
    def holders(self) -> list[UUID]:
        """The ids of its present and its former holder. The first holder's id is the hash."""
        return [self.influencer_id, self.former_id or self.hash]

    def newcomer(self, handle: str) -> "Influencer":
        grade = DO_NOT_CONTACT if self.do_not_contact else None
        return Influencer(id=self.influencer_id, handle=handle, grade=grade)


class Influencer(Record):
    partition = "influencers"
    sort = "{id}"
    sparse = True

    id: UUID
    handle: str
    name: str | None = None
    email: str | None = None
    followers: int | None = None
    grade: Grade | None = None
    category: str | None = None
    bio: str | None = None
    notes: str | None = None
    needs_check: bool = Field(False, description="Nothing is sent until a person answers the notes")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def tier(self) -> Tier | None:
        return tier_of(self.followers)

    @classmethod
    def find(cls, state: State, id: UUID) -> Self:
        if found := state.get(cls.key(id=id)):
            return found
        message = f"There is no influencer {id}. Use list_influencers to find one."
        raise Refusal("not_found", message, details={"influencerId": str(id)})


class Campaign(Record):
    partition = "campaigns"
    sort = "{id}"

    id: UUID
    name: str
    brief: str
    product: str | None = None
    offer: str | None = None

    @classmethod
    def find(cls, state: State, id: UUID) -> Self:
        if found := state.get(cls.key(id=id)):
            return found
        raise Refusal("not_found", f"There is no campaign {id}. Use list_campaigns to find one.")


class Wait(Model):
    cause: str
    until: datetime
    for_limit: bool = False


class Sender(Model):
    address: str
    name: str = ""

    def __str__(self) -> str:
        return f"{self.name} <{self.address}>" if self.name else self.address


class Draft(Model):
    """One first message, from its proposal to its delivery."""

    id: UUID
    proposal_id: str | None
    status: DraftStatus
    channel: Channel
    variants: list[str]
    subject: str | None
    generator: Generator
    # The influencer's address when it was proposed, and a digest of what the caller asked for.
    email: str | None
    options: str
    expires_at: datetime | None = None
    text: str | None = None
    approved_at: datetime | None = None
    sent_at: datetime | None = None
    # Taken by the local emulator, and so never delivered.
    captured: bool = False
    error: Failure | None = None
    # As it was approved. Version 0.1 kept none, and its drafts take the mailbox's.
    signature: str | None = None
    # As it was approved. For an email that was stored without one, see `Mailbox.is_approved_for`.
    sender: Sender | None = None
    # The cause of the address's block, if a person has released this DM despite it.
    released_from: str | None = None
    # The address that was proposed, once it has been sent again to another.
    proposed_email: str | None = None
    # An email's place in the queue, and why it has not left.
    queued_for: datetime | None = None
    wait: Wait | None = None
    ignores_limit: bool = False
    # The day whose limit it counts against.
    counted_on: date | None = None

    @property
    def job_id(self) -> str | None:
        """Version 0.1 gave an email's job no id by which to find it."""
        return f"send.{self.id}.{self.queued_for:%Y%m%d%H%M%S%f}" if self.queued_for else None

    @property
    def delivery_state(self) -> DeliveryState | None:
        if self.status == "approved":
            return "ready" if self.channel == "dm" else "queued"
        return self.status if self.status in ("sent", "failed") else None

    @property
    def in_doubt(self) -> bool:
        return self.error is not None and self.error.code == Failure.UNKNOWN

    @property
    def may_arrive(self) -> bool:
        return self.in_doubt or self.status in ("approved", "sent")

    def end(self, failure: Failure | None, now: datetime) -> None:
        self.status, self.sent_at = ("failed", None) if failure else ("sent", now)
        self.error, self.wait = failure, None

    def readdress(self, email: str | None) -> None:
        if email != self.email:
            self.proposed_email, self.email = self.proposed_email or self.email, email


class Enrollment(Record):
    """It is kept after un-enrolling, so that enrolling again cannot send a second message."""

    partition = "enrollments#{influencer_id}"
    sort = "{campaign_id}"

    influencer_id: UUID
    campaign_id: UUID
    enrolled: bool = True
    draft: Draft | None = None
    # What came back. They stay when a bounced email is sent again.
    outcomes: list[Outcome] = Field(default_factory=list)

    @property
    def draft_status(self) -> DraftStatus:
        return self.draft.status if self.draft else "none"

    def indexes(self) -> Iterator[Record]:
        """The records that exist because of this one, and change in the same commit."""
        draft = self.draft
        ids = {"influencer_id": self.influencer_id, "campaign_id": self.campaign_id}
        if draft and draft.delivery_state and draft.approved_at:
            place = f"{draft.approved_at:%Y%m%d%H%M%S%f}.{draft.id}"
            yield DeliveryListing(shelf=draft.delivery_state, place=place, **ids)
        if draft and draft.channel == "email" and draft.email and draft.may_arrive:
            yield Addressee(address=address_key(draft.email), **ids)
        if draft and draft.wait and draft.wait.for_limit and draft.queued_for and draft.job_id:
            yield OverLimit(queued_for=draft.queued_for, job_id=draft.job_id)


class DeliveryListing(Record):
    """An approved message's place in one of the delivery lists."""

    partition = "deliveries#{shelf}"
    sort = "{place}"

    shelf: DeliveryState
    place: str
    influencer_id: UUID
    campaign_id: UUID


class OverLimit(Record):
    """An email's place among those that wait for the daily limit."""

    partition = "over-limit"
    sort = "{queued_for:%Y%m%d%H%M%S%f}"

    queued_for: datetime
    job_id: str


class Addressee(Record):
    """Reserves an address for one influencer in a campaign, since handles can share one."""

    partition = "addressees#{campaign_id}"
    sort = "{address}"

    campaign_id: UUID
    address: str
    influencer_id: UUID

    @classmethod
    def check_free(cls, state: State, campaign_id: UUID, influencer: Influencer) -> None:
        address = address_key(str(influencer.email))
        taken = state.get(cls.key(campaign_id=campaign_id, address=address))
        if taken and taken.influencer_id != influencer.id:
            raise Refusal(
                "conflict",
                f"Influencer {taken.influencer_id} has the same address, and this campaign's email "
                "to it is already approved. Nobody gets it twice: skip them, or use channel dm.",
            )


class Mention(Record):
    """A proposal that holds an influencer's details, and must be erased with them."""

    partition = "mentions#{influencer_id}"
    sort = "{proposal_id}"

    influencer_id: UUID
    proposal_id: str


class Lesson(Model):
    influencer_id: UUID
    drafted: str
    edited_to: str | None = None
    rejected_because: str | None = None


class Feedback(Record):
    """What reviewers last changed or turned down in a campaign, for the model's prompt."""

    partition = "feedback#{campaign_id}"

    campaign_id: UUID
    lessons: list[Lesson] = Field(default_factory=list)

    @classmethod
    def of(cls, state: State, campaign_id: UUID) -> Self:
        return state.get(cls.key(campaign_id=campaign_id)) or cls(campaign_id=campaign_id)

    def learn(self, lesson: Lesson) -> Self:
        return self.model_copy(update={"lessons": [*self.lessons[-4:], lesson]})
