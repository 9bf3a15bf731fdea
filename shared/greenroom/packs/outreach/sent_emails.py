"""Tracing an unsubscribe link, a reply or a bounce back to the email that was sent."""

from datetime import datetime
from hashlib import sha256
from typing import Self
from uuid import UUID

from greenroom import Failure, Plan, Record, Refusal, State
from greenroom.packs.outreach.changes import ChangeSet
from greenroom.packs.outreach.profile import DO_NOT_CONTACT
from greenroom.packs.outreach.records import Draft, Enrollment, Influencer, Outcome, Roster

BOUNCED = "bounced"


class SentEmail(Record):
    """It holds ids and hashes only, and stays after a deletion so that its link still works."""

    partition = "sent-emails"
    sort = "{message_id}"

    # The part of its Message-ID before the @.
    message_id: str
    influencer_id: UUID
    campaign_id: UUID
    address_hash: str
    approved_at: datetime | None

    @classmethod
    def of(cls, roster: Roster, enrollment: Enrollment, draft: Draft) -> Self:
        return cls(
            message_id=message_id_of(unsubscribe_token(roster, draft)),
            influencer_id=enrollment.influencer_id,
            campaign_id=enrollment.campaign_id,
            address_hash=roster.address_hash(str(draft.email)),
            approved_at=draft.approved_at,
        )

    @classmethod
    def with_token(cls, state: State, token: str) -> Self:
        if found := state.get(cls.key(message_id=message_id_of(token))):
            return found
        raise Refusal("not_found", "This link is not from an email that was sent here.")


def unsubscribe_token(roster: Roster, draft: Draft) -> str:
    """The same for every try of one approval."""
    return roster.keyed_hash(f"unsubscribe {draft.id} {draft.approved_at:%Y%m%d%H%M%S%f}")


def message_id_of(token: str) -> str:
    """Everyone in a thread sees the Message-ID, so it must not give the link away."""
    return sha256(token.encode()).hexdigest()[:32]


def unsubscribe(state: State, token: str) -> Plan:
    change_set = ChangeSet(state)
    note_unsubscribe(change_set, SentEmail.with_token(state, token))
    effects = change_set.effects()
    # With no summary and no effects, a second click commits nothing.
    return Plan(summary="A recipient unsubscribed." if effects.save else "", **vars(effects))


def note_unsubscribe(change_set: ChangeSet, sent: SentEmail) -> None:
    change_set.suppressions.add(sent.address_hash, "unsubscribed")
    influencer = change_set.state.get(Influencer.key(id=sent.influencer_id))
    if influencer and influencer.grade != DO_NOT_CONTACT:
        change_set.put_influencer(influencer.model_copy(update={"grade": DO_NOT_CONTACT}))
    note_outcome(change_set, sent, "unsubscribed")


def note_bounce(change_set: ChangeSet, sent: SentEmail, *, hard: bool) -> None:
    """The message moves to the failed list, from where it can go to a corrected address."""
    if hard:
        change_set.suppressions.add(sent.address_hash, "bounced")
    if (enrollment := change_set.state.get(Enrollment.key(**dict(sent)))) is None:
        return
    draft = enrollment.draft
    if draft and draft.status == "sent" and draft.approved_at == sent.approved_at:
        why = "The address does not exist." if hard else "The recipient's server turned it away."
        draft.status, draft.error = "failed", Failure(code=BOUNCED, error=f"It bounced. {why}")
    enrollment.outcomes = sorted({*enrollment.outcomes, "bounced"})
    change_set.put_enrollment(enrollment)


def note_outcome(change_set: ChangeSet, sent: SentEmail, outcome: Outcome) -> None:
    enrollment = change_set.state.get(Enrollment.key(**dict(sent)))
    if enrollment and outcome not in enrollment.outcomes:
        enrollment.outcomes = sorted([*enrollment.outcomes, outcome])
        change_set.put_enrollment(enrollment)
