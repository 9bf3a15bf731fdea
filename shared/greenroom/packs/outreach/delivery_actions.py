"""What a person can do about an approved message.

Where it has a proposal, these take the same steps as the inbox's cancel, retry and resolve. A
message that the owner drafted has none, and only these tools reach it.
"""

from datetime import datetime

from pydantic import AwareDatetime, Field

from greenroom import Failure, Move, Plan, Refusal, State
from greenroom.packs.outreach.changes import ChangeSet
from greenroom.packs.outreach.declaration import Done, OneDraft, pack
from greenroom.packs.outreach.dispatch import dm_block, obstacle
from greenroom.packs.outreach.drafts import Drafted
from greenroom.packs.outreach.mail_queue import enqueue, record_outcome
from greenroom.packs.outreach.mail_records import Mailbox
from greenroom.packs.outreach.profile import Email
from greenroom.packs.outreach.records import Addressee, DeliveryState, Draft, Enrollment, Influencer
from greenroom.packs.outreach.sent_emails import BOUNCED
from greenroom.packs.outreach.suppression import Cause


class _Message:
    """An approved message in the state that an action needs, and the changes made to it."""

    def __init__(self, state: State, one: OneDraft, *states: DeliveryState) -> None:
        self.influencer = Influencer.find(state, one.influencer_id)
        enrollment = state.get(Enrollment.key(**dict(one)))
        if not (enrollment and enrollment.draft):
            raise Refusal("not_found", f"@{self.influencer.handle} has no draft in this campaign.")
        self.state, self.enrollment, self.change_set = state, enrollment, ChangeSet(state)
        self.draft: Draft = enrollment.draft
        # A person's answer is about this try at this draft, and not about a later one.
        self.found = [self.draft.id, self.draft.approved_at]
        if self.draft.delivery_state not in states:
            now = self.draft.delivery_state or self.draft.status
            raise Refusal("conflict", f"This message is {now}, not {' or '.join(states)}.")

    def check_may_go(self) -> None:
        if why := obstacle(self.state, self.influencer, self.enrollment):
            raise Refusal("conflict", why)
        if self.state.workspace.frozen:
            raise Refusal("conflict", "The workspace is frozen.")

    def check_attempt(self, approved_at: datetime | None) -> None:
        if approved_at not in (None, self.draft.approved_at):
            why = "This message has been sent again since you looked. Check your sent mail again."
            raise Refusal("conflict", why)

    def plan(self, summary: str) -> Plan:
        summary = summary.format(f"@{self.influencer.handle}")
        return self.change_set.plan(summary, basis=self.found)


@pack.write(OneDraft, Done, title="Mark a DM sent")
def mark_dm_sent(state: State, one: OneDraft) -> Plan:
    """Record that you sent a DM from the ready-to-send list."""
    message = _Message(state, one, "ready")
    message.check_may_go()
    message.draft.end(None, state.now)
    message.change_set.put_enrollment(message.enrollment)
    if proposal_id := message.draft.proposal_id:
        message.change_set.moves.append(Move(proposal_id, "executed", "Marked as sent."))
    return message.plan("Mark the DM to {} as sent")


@pack.write(OneDraft, Done, title="Mark a DM not sent")
def unmark_dm_sent(state: State, one: OneDraft) -> Plan:
    """Undo mark_dm_sent, which puts the DM back on the ready-to-send list."""
    message = _Message(state, one, "sent")
    if message.draft.channel != "dm":
        raise Refusal("conflict", "This is an email, and the mail service has accepted it.")
    message.draft.status, message.draft.sent_at = "approved", None
    message.change_set.put_enrollment(message.enrollment)
    if proposal_id := message.draft.proposal_id:
        message.change_set.moves.append(Move(proposal_id, "approved", "Marked as not sent."))
    return message.plan("Mark the DM to {} as not sent")


class Release(OneDraft):
    block: Cause = Field(description="As list_deliveries gave it")


@pack.write(Release, Done, title="Release a held DM")
def release_dm(state: State, given: Release) -> Plan:
    """Let a DM go although the influencer's email address is blocked, as when the wish was that of
    someone else who shares it. The address stays blocked for email."""
    message = _Message(state, given, "ready")
    if dm_block(state, message.influencer, message.draft) != given.block:
        raise Refusal("conflict", "That is not what holds this DM now. Look at it again.")
    message.draft.released_from = given.block
    message.change_set.put_enrollment(message.enrollment)
    return message.plan("Release the DM to {}, whose address is blocked")


@pack.write(OneDraft, Done, external=True)
def send_message_now(state: State, one: OneDraft) -> Plan:
    """Try a queued email at once, even past the daily limit."""
    message = _Message(state, one, "queued")
    message.check_may_go()
    if (job_id := message.draft.job_id) is None:
        why = "An earlier version queued this email. Cancel it, then send it again."
        raise Refusal("conflict", why)
    message.draft.ignores_limit, message.draft.wait = True, None
    message.change_set.put_enrollment(message.enrollment)
    message.change_set.reschedule[job_id] = state.now
    return message.plan("Email {} now")


@pack.write(OneDraft, Done)
def cancel_message(state: State, one: OneDraft) -> Plan:
    """Stop a queued email or a ready DM. It goes to the failed list, where it can be resent."""
    message, reason = _Message(state, one, "queued", "ready"), f"Cancelled by {state.caller.actor}."
    draft, change_set = message.draft, message.change_set
    if draft.proposal_id:
        change_set.moves.append(Move(draft.proposal_id, "failed", reason, Failure.CANCELLED))
    elif draft.job_id:
        change_set.cancel.append(draft.job_id)
    elif draft.counted_on:
        # Version 0.1's job has no id, so only the draft shows that the worker has claimed it.
        raise Refusal("conflict", "It is being sent right now, so it is too late to cancel.")
    else:
        draft.end(Failure(code=Failure.CANCELLED, error=reason), state.now)
        record_outcome(change_set, message.enrollment)
    return message.plan("Cancel the message to {}")


class OneAttempt(OneDraft):
    approved_at: AwareDatetime | None = Field(
        None, description="As list_deliveries gave it. Refuse if it has been sent again since."
    )


class Resolution(OneAttempt):
    happened: bool = Field(description="Whether you found it in the mailbox's sent mail")


@pack.write(Resolution, Done)
def resolve_message(state: State, given: Resolution) -> Plan:
    """Say whether an email that failed with `delivery_unknown` was really sent."""
    message = _Message(state, given, "failed")
    draft, change_set = message.draft, message.change_set
    if not draft.in_doubt:
        raise Refusal("conflict", "It is already known that this message did not arrive.")
    message.check_attempt(given.approved_at)
    reason = f"{state.caller.actor} found that it was {'sent' if given.happened else 'not sent'}."
    if draft.proposal_id:
        sent = Move(draft.proposal_id, "executed", reason)
        not_sent = Move(draft.proposal_id, "failed", reason, Failure.NOT_DELIVERED)
        change_set.moves.append(sent if given.happened else not_sent)
    else:
        failure = Failure(code=Failure.NOT_DELIVERED, error=reason)
        draft.end(None if given.happened else failure, state.now)
        record_outcome(change_set, message.enrollment)
    return message.plan("Resolve the email to {}")


class Resending(OneAttempt):
    to: Email | None = Field(None, description="Refuse if this is no longer their address")
    sender: str | None = Field(
        None, max_length=400, description="The listed resend_from. Needed for another mailbox."
    )


@pack.write(Resending, Done, external=True)
def resend_message(state: State, given: Resending) -> Plan:
    """Approve a failed message again, for the influencer's current address. After
    `delivery_unknown`, look in the mailbox's sent mail first: it may have arrived."""
    message = _Message(state, given, "failed")
    draft, change_set, influencer = message.draft, message.change_set, message.influencer
    message.check_may_go()
    message.check_attempt(given.approved_at)
    if given.to not in (None, influencer.email):
        raise Refusal("conflict", f"Their address is now {influencer.email}. Nothing was sent.")
    reason = "Sent again."
    if draft.channel == "email" and (mailbox := state.get(Mailbox.key())):
        sender = mailbox.sender_of(draft)
        if given.sender != str(sender) and (given.sender or not mailbox.is_approved_for(draft)):
            why = f"It would go from {sender}, which is not the sender that you gave or approved."
            raise Refusal("conflict", f"{why} Nothing was sent.", details={"sender": str(sender)})
        Addressee.check_free(state, given.campaign_id, influencer)
        reason = reason if sender == draft.sender else f"Sent again, from {sender}."
        draft.readdress(influencer.email)
        draft.sender = sender
    # The proposal of an email that bounced has been executed, and stays so.
    if draft.error and draft.error.code == BOUNCED:
        draft.proposal_id = None
    send = enqueue(change_set, message.enrollment, draft)
    if draft.proposal_id:
        result = Drafted.of(draft, influencer)
        change_set.moves.append(
            Move(draft.proposal_id, "approved", reason, result=result, finish=send)
        )
    elif send:
        change_set.jobs.append(send)
    return message.plan("Write to {} again")
