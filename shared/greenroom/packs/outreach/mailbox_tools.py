"""Tools for the mailbox's settings, and the job that looks for replies."""

from datetime import datetime

from pydantic import Field

from greenroom import Effects, Failure, Model, Plan, Refusal, State, Work
from greenroom.packs.outreach.changes import ChangeSet
from greenroom.packs.outreach.declaration import Arguments, Done, pack
from greenroom.packs.outreach.mail_queue import save_mailbox
from greenroom.packs.outreach.mail_records import (
    CHECK_EVERY,
    CheckInbox,
    InboxState,
    Mailbox,
    MailSettings,
    SendRate,
)


class InboxView(Model):
    checked_at: datetime | None
    error: str | None


class MailboxView(Model):
    mailbox: Mailbox | None
    sent_today: int = Field(serialization_alias="sentToday")
    inbox: InboxView | None = Field(description="How reading replies last went")


@pack.read(Arguments, MailboxView, people_only=True)
def get_mailbox(state: State, _: Arguments) -> MailboxView:
    """The connected mailbox, if any, and how many emails it has sent this UTC day."""
    state.load([Mailbox.key(), SendRate.key(), InboxState.key()])
    inbox = state.get(InboxState.key())
    return MailboxView(
        mailbox=state.get(Mailbox.key()),
        sent_today=SendRate.of(state).sent_on(state.now.date()),
        inbox=InboxView(**dict(inbox)) if inbox else None,
    )


@pack.write(MailSettings, Done, idempotent=True)
def update_mailbox(state: State, settings: MailSettings) -> Plan:
    """Change the mailbox's sender name, signature or daily limit. A higher limit releases the
    email that waits for it. Email that is already approved keeps its signature."""
    if (mailbox := state.get(Mailbox.key())) is None:
        raise Refusal("conflict", "No mailbox is connected. Connect one first.")
    change_set = ChangeSet(state)
    save_mailbox(change_set, settings.applied_to(mailbox))
    return change_set.plan("Update the mailbox")


def _check_later(state: State, _: CheckInbox, failure: Failure) -> Effects:
    """Even a run that breaks down must be followed by another."""
    inbox = state.get(InboxState.key()) or InboxState()
    inbox.error = failure.error
    return Effects(save=[inbox], jobs=[CheckInbox(due=state.now + CHECK_EVERY)])


@pack.job(CheckInbox, failed=_check_later)
def check_inbox(work: Work, _: CheckInbox) -> None:
    # The mail libraries stay out of the other functions' cold starts.
    from greenroom.packs.outreach.replies import receive

    receive(work)


@pack.write(Arguments, Done, idempotent=True)
def check_replies(state: State, _: Arguments) -> Plan:
    """Look for replies and bounces now, instead of within five minutes."""
    mailbox = state.get(Mailbox.key())
    if not (mailbox and mailbox.imap_host):
        raise Refusal("conflict", "Reading replies needs a mailbox that is connected with IMAP.")
    return Plan(result=Done(), summary="Check for replies", jobs=[CheckInbox()])
