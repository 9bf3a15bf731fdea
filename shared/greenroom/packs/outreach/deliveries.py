"""The lists of approved messages, one for each state."""

from datetime import datetime
from uuid import UUID

from pydantic import Field

from greenroom import Model, State
from greenroom.packs.outreach.checks import OWN_NOTE, SHARED_ADDRESS
from greenroom.packs.outreach.declaration import Arguments, pack
from greenroom.packs.outreach.dispatch import dm_block, obstacle
from greenroom.packs.outreach.mail_records import Mailbox
from greenroom.packs.outreach.records import (
    Campaign,
    Channel,
    DeliveryListing,
    DeliveryState,
    Draft,
    Enrollment,
    Influencer,
    Outcome,
    Roster,
)
from greenroom.packs.outreach.suppression import Cause, Suppression

PAGE = 50


class DeliveryQuery(Arguments):
    state: DeliveryState = "ready"
    after: str | None = Field(None, max_length=100)


class Delivery(Model):
    influencer_id: UUID = Field(serialization_alias="influencerId")
    campaign_id: UUID = Field(serialization_alias="campaignId")
    handle: str
    name: str | None
    notes: str | None
    needs_check: bool
    campaign: str
    channel: Channel
    to: str | None
    link: str | None
    subject: str | None
    text: str | None
    proposal_id: str | None
    approved_at: datetime | None
    sent_at: datetime | None
    captured: bool
    error: str | None
    error_code: str | None
    outcomes: list[Outcome]
    waiting: str | None = Field(None, description="Why a queued email has not left")
    next_try: datetime | None = None
    resend_to: str | None = Field(None, description="Where resend_message would send a failed one")
    sender: str | None = Field(None, description="Whom an email was approved to go from")
    resend_from: str | None = Field(None, description="Whom resend_message would send it from")
    block: Cause | None = Field(None, description="For release_dm, if a blocked address holds it")
    obstacle: str | None = Field(None, description="Why it cannot go out as things stand")


class Deliveries(Model):
    deliveries: list[Delivery]
    held: int = Field(description="How many are in held_back")
    held_back: list[Delivery] = Field(description="This page's DMs that have an obstacle")
    next: str | None


@pack.read(DeliveryQuery, Deliveries, people_only=True)
def list_deliveries(state: State, page: DeliveryQuery) -> Deliveries:
    """Approved messages, newest first: DMs that are `ready` for a person to send, email that is
    `queued`, and what was `sent` or `failed`."""
    span = DeliveryListing.within(shelf=page.state)
    listed = list(state.query(span, reverse=True, after=page.after, limit=PAGE))
    enrollments = state.get_many(Enrollment.key(**dict(each)) for each in listed)
    people = {e.id: e for e in state.get_many(Influencer.key(id=e.influencer_id) for e in listed)}
    hashes = [Roster.of(state).address_hash(each.email) for each in people.values() if each.email]
    campaigns = [Campaign.key(id=each.campaign_id) for each in listed]
    state.load([Mailbox.key(), *campaigns, *(Suppression.key(hash=each) for each in hashes)])
    found = Deliveries(
        deliveries=[], held=0, held_back=[], next=listed[-1].place if len(listed) == PAGE else None
    )
    for enrollment in enrollments:
        if (influencer := people.get(enrollment.influencer_id)) and enrollment.draft:
            delivery = _delivery(state, influencer, enrollment, enrollment.draft)
            held = page.state == "ready" and delivery.obstacle
            (found.held_back if held else found.deliveries).append(delivery)
    found.held = len(found.held_back)
    return found


def _delivery(
    state: State, influencer: Influencer, enrollment: Enrollment, draft: Draft
) -> Delivery:
    by_email, campaign = draft.channel == "email", Campaign.find(state, enrollment.campaign_id)
    delivery = Delivery(
        influencer_id=influencer.id,
        campaign_id=campaign.id,
        handle=influencer.handle,
        name=influencer.name,
        notes=influencer.notes,
        needs_check=influencer.needs_check,
        campaign=campaign.name,
        to=draft.email if by_email else None,
        link=None if by_email else f"https://ig.me/m/{influencer.handle}",
        error=draft.error.error if draft.error else None,
        error_code=draft.error.code if draft.error else None,
        outcomes=enrollment.outcomes,
        obstacle=None if draft.status == "sent" else obstacle(state, influencer, enrollment),
        sender=str(draft.sender) if draft.sender else None,
        block=dm_block(state, influencer, draft),
        **draft.model_dump(exclude={"error", "sender"}),
    )
    if draft.status == "failed" and by_email:
        mailbox = state.get(Mailbox.key())
        delivery.resend_to = influencer.email
        delivery.resend_from = str(mailbox.sender_of(draft)) if mailbox else None
    elif draft.delivery_state == "ready" and state.workspace.frozen:
        delivery.obstacle = delivery.obstacle or "The workspace is frozen."
    elif draft.delivery_state == "queued" and delivery.obstacle in (OWN_NOTE, SHARED_ADDRESS):
        # The answer decides whether it will be sent.
        delivery.waiting, delivery.obstacle = delivery.obstacle, None
    elif draft.delivery_state == "queued" and state.workspace.frozen:
        delivery.waiting = "The workspace is frozen. This waits until it is not."
    elif draft.delivery_state == "queued":
        delivery.waiting = draft.wait.cause if draft.wait else "It is waiting for its turn."
        delivery.next_try = draft.wait.until if draft.wait else draft.queued_for
    return delivery
