"""Matching the inbox's new mail to the emails that were sent. The rest is never stored."""

from datetime import timedelta
from typing import NamedTuple

from imap_tools import MailMessage

from greenroom import Effects, State, Work, digest
from greenroom.packs.outreach.changes import ChangeSet
from greenroom.packs.outreach.mail import received
from greenroom.packs.outreach.mail.imap import Inbox, NotRead
from greenroom.packs.outreach.mail_records import (
    CHECK_EVERY,
    CheckInbox,
    InboxState,
    Mailbox,
    Reply,
)
from greenroom.packs.outreach.mailbox import imap_login
from greenroom.packs.outreach.profile import address_key
from greenroom.packs.outreach.records import Enrollment
from greenroom.packs.outreach.sent_emails import (
    SentEmail,
    note_bounce,
    note_outcome,
    note_unsubscribe,
)

# How far back the first check looks.
LOOK_BACK = timedelta(days=30)
# One run reads this many headers and this many whole messages, and the next goes on at once.
# Each match can change about eight items, of the 100 that a commit holds.
STEP_HEADERS, STEP_MESSAGES = 100, 10


class Match(NamedTuple):
    id: str
    sent: SentEmail
    message: received.Incoming


def receive(work: Work) -> None:
    state = work.state()
    mailbox = state.get(Mailbox.key())
    if not (mailbox and mailbox.imap_host):
        return
    position = state.get(InboxState.key()) or InboxState()
    matches: list[Match] = []
    try:
        with imap_login(state).inbox() as inbox:
            more = _read(state, mailbox, inbox, position, matches)
        position.checked_at, position.error = state.now, None
    except NotRead as failure:
        more, position.error = False, str(failure)

    def record(state: State) -> Effects:
        change_set = ChangeSet(state)
        for match in matches:
            _record(change_set, match)
        change_set.save.append(position)
        change_set.jobs.append(CheckInbox(due=None if more else state.now + CHECK_EVERY))
        return change_set.effects()

    work.finish(record)


def _read(
    state: State, mailbox: Mailbox, inbox: Inbox, position: InboxState, matches: list[Match]
) -> bool:
    """Adds to `matches`, and moves `position` past them. Returns whether more mail is waiting."""
    if position.uid_validity != inbox.uid_validity:
        position.uid_validity, position.last_uid = inbox.uid_validity, 0
    uids = inbox.uids(position.last_uid, (state.now - LOOK_BACK).date())
    messages, fetched = inbox.headers(uids[:STEP_HEADERS]), 0
    answered = {id for each in messages for id in received.answered_ids(each)}
    state.load(SentEmail.key(message_id=id) for id in answered)
    for message in messages:
        own = received.sender_of(message).lower() == address_key(mailbox.address)
        if received.is_report(message) or (not own and _sent_email(state, message)):
            match, fetched = _match(state, inbox.whole(message)), fetched + 1
            # A commit changes each person once, so their second message starts the next one.
            people = [each.sent.influencer_id for each in matches]
            if match and match.sent.influencer_id in people:
                return True
            matches += [match] if match else []
        position.last_uid = int(str(message.uid))
        if fetched == STEP_MESSAGES:
            return True
    position.last_uid = max([position.last_uid, *uids[:STEP_HEADERS]])
    return len(uids) > STEP_HEADERS


def _sent_email(state: State, message: MailMessage) -> SentEmail | None:
    found = state.get_many(SentEmail.key(message_id=id) for id in received.answered_ids(message))
    return found[0] if found else None


def _match(state: State, message: MailMessage) -> Match | None:
    sent = _sent_email(state, message)
    if sent is None or (read := received.read(message)) is None:
        return None
    headers = [str(message.obj[name]) for name in ("Message-ID", "Date")]
    return Match(digest([ascii(headers), read.kind, read.text])[:32], sent, read)


def _record(change_set: ChangeSet, match: Match) -> None:
    state, sent, message = change_set.state, match.sent, match.message
    reply = Reply(
        id=match.id,
        influencer_id=sent.influencer_id,
        campaign_id=sent.campaign_id,
        kind=message.kind,
        received_at=state.now,
        sender=message.sender,
        subject=message.subject,
        text=message.text,
    )
    if state.get(reply.ref):
        return
    # Nothing is kept of someone who was deleted, but their address can still be suppressed.
    if state.get(Enrollment.key(**dict(sent))):
        change_set.save.append(reply)
    if message.kind == "bounce":
        note_bounce(change_set, sent, hard=message.hard)
    elif message.kind == "unsubscribe":
        note_unsubscribe(change_set, sent)
    elif message.kind == "reply":
        note_outcome(change_set, sent, "replied")
