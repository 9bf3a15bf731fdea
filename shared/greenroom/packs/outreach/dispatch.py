"""Sending an approved email at most once."""

from datetime import datetime, timedelta
from functools import partial

from greenroom import Effects, Failure, Later, Refusal, State, Work
from greenroom.packs.outreach.changes import ChangeSet
from greenroom.packs.outreach.checks import unanswered
from greenroom.packs.outreach.declaration import pack
from greenroom.packs.outreach.mail_queue import GAP, Send, record_outcome, wait_for_limit
from greenroom.packs.outreach.mail_records import Mailbox, SendRate
from greenroom.packs.outreach.profile import DO_NOT_CONTACT
from greenroom.packs.outreach.records import Draft, Enrollment, Influencer, Roster, Wait
from greenroom.packs.outreach.sent_emails import SentEmail
from greenroom.packs.outreach.suppression import REASONS, Cause, suppressed

# Mail that waits for the daily limit wakes over this long, instead of all at midnight.
SPREAD_SECONDS = 600
# An answer wakes only that person's mail, so mail to a shared address checks again this often.
LOOK_AGAIN = timedelta(hours=1)


def obstacle(state: State, influencer: Influencer, enrollment: Enrollment) -> str | None:
    """Why an approved message must not go out to them as things stand."""
    channel = enrollment.draft.channel if enrollment.draft else None
    return _bar(state, influencer, enrollment) or unanswered(state, influencer, channel)


def _bar(state: State, influencer: Influencer, enrollment: Enrollment) -> str | None:
    """An obstacle that fails a queued email. An unanswered note only makes it wait."""
    if influencer.grade == DO_NOT_CONTACT:
        return "The influencer is graded X, do not contact."
    if not enrollment.enrolled:
        return "The influencer was taken out of the campaign."
    if (draft := enrollment.draft) is None:
        return None
    if draft.channel == "dm":
        block = dm_block(state, influencer, draft)
        return f"They also have an email address. {REASONS[block]}" if block else None
    if draft.status == "approved" and influencer.email != draft.email:
        return "The address changed after the approval."
    if not influencer.email:
        return "The influencer has no email address."
    if cause := suppressed(state, influencer.email):
        return REASONS[cause]
    if (mailbox := state.get(Mailbox.key())) is None:
        return "No mailbox is connected."
    if draft.status == "approved" and not mailbox.is_approved_for(draft):
        approved = draft.sender.address if draft.sender else "an earlier mailbox"
        return f"It was approved to go from {approved}, and the mailbox is {mailbox.address}."
    return None


def dm_block(state: State, influencer: Influencer, draft: Draft) -> Cause | None:
    """The block on their address that holds an approved DM until a person releases it.

    The wish may be theirs, or that of someone who shares the address. A bounce is nobody's wish,
    and their own X cannot be released.
    """
    if draft.delivery_state != "ready" or influencer.grade == DO_NOT_CONTACT:
        return None
    cause = suppressed(state, influencer.email)
    return None if cause in ("bounced", draft.released_from) else cause


def _record_failure(state: State, job: Send, failure: Failure) -> Effects:
    change_set, enrollment = ChangeSet(state), _awaiting(state, job)
    if enrollment and enrollment.draft:
        enrollment.draft.end(failure, state.now)
    record_outcome(change_set, enrollment)
    return change_set.effects()


@pack.job(Send, failed=_record_failure)
def send_email(work: Work, job: Send) -> None:
    # The mail libraries stay out of the other functions' cold starts.
    from greenroom.packs.outreach.mail.letter import MaybeSent, NotSent
    from greenroom.packs.outreach.mailbox import letter, mail_service

    before = work.state()
    _, draft, mailbox = _cleared(before, job)
    service, message = mail_service(before, mailbox), letter(before, mailbox, draft)
    work.claim(partial(_take_turn, job=job))
    try:
        message_id = service.send(message)
    except NotSent as refusal:
        if refusal.temporary and (wait := job.retry_policy.wait(work.tries)):
            until = before.aws.clock.now() + wait
            raise _later(job, Wait(cause=str(refusal), until=until), until) from None
        work.fail(Failure.NOT_DELIVERED, str(refusal))
    except MaybeSent:
        reason = "The mail service did not answer, so this may or may not have been sent."
        work.fail(Failure.UNKNOWN, reason)
    else:
        work.finish(partial(_record_sent, job=job, message_id=message_id, mailbox=mailbox))


def _awaiting(state: State, job: Send) -> Enrollment | None:
    """The job's enrollment, unless it was erased, and perhaps made again, in the meantime."""
    enrollment = state.get(Enrollment.key(**dict(job)))
    draft = enrollment and enrollment.draft
    waiting = draft and draft.status == "approved" and draft.approved_at == job.approved_at
    return enrollment if waiting else None


def _cleared(state: State, job: Send) -> tuple[Enrollment, Draft, Mailbox]:
    person = Influencer.key(id=job.influencer_id)
    state.load([person, Enrollment.key(**dict(job)), Mailbox.key(), SendRate.key(), Roster.key()])
    influencer, enrollment = state.get(person), _awaiting(state, job)
    if influencer and not enrollment and state.get(Enrollment.key(**dict(job))):
        raise Refusal("not_found", "Not sent. It was cancelled or replaced.")
    if not (influencer and enrollment and enrollment.draft):
        raise Refusal("not_found", "Not sent. The influencer was deleted.")
    mailbox, why = state.get(Mailbox.key()), _bar(state, influencer, enrollment)
    if why or mailbox is None:
        draft = enrollment.draft
        same = mailbox and mailbox.is_approved_for(draft) and influencer.email == draft.email
        raise Refusal("denied" if same else "conflict", f"Not sent. {why}")
    return enrollment, enrollment.draft, mailbox


def _take_turn(state: State, job: Send) -> Effects:
    """Checks again inside the claim's commit, so that a grade X set a moment ago still counts."""
    enrollment, draft, mailbox = _cleared(state, job)
    if why := unanswered(state, Influencer.find(state, job.influencer_id), "email"):
        # It checks once more after recording the wait, or it could miss an answer given between.
        until = state.now + (LOOK_AGAIN if draft.wait and draft.wait.cause == why else GAP)
        raise _later(job, Wait(cause=why, until=until), until)
    if wait := wait_for_limit(state, mailbox, draft):
        # It joins the queue, and checks once more before the long wait. Otherwise it could miss
        # a wake-up that came between this check and the commit that postpones it.
        in_line = draft.wait is not None and draft.wait.for_limit
        spread = timedelta(seconds=draft.id.int % SPREAD_SECONDS)
        raise _later(job, wait, wait.until + spread if in_line else state.now + GAP)
    change_set, rate, today = ChangeSet(state), SendRate.of(state), state.now.date()
    if rate.sent_at and state.now < rate.sent_at + GAP:
        raise Later(rate.sent_at + GAP)
    rate.sent_that_day, rate.sent_at = rate.sent_on(today) + 1, state.now
    draft.wait, draft.counted_on = None, today
    change_set.put_enrollment(enrollment)
    # Before the send, so that the link works even if its outcome is never known.
    change_set.save += [rate, SentEmail.of(change_set.roster, enrollment, draft)]
    return change_set.effects()


def _later(job: Send, wait: Wait, until: datetime) -> Later:
    def record_wait(state: State) -> Effects:
        change_set, enrollment = ChangeSet(state), _awaiting(state, job)
        if enrollment and enrollment.draft:
            enrollment.draft.wait = wait
            record_outcome(change_set, enrollment)
        return change_set.effects()

    return Later(until, record_wait, reason=wait.cause)


def _record_sent(state: State, job: Send, message_id: str, mailbox: Mailbox) -> Effects:
    change_set, enrollment = ChangeSet(state), _awaiting(state, job)
    if enrollment and (draft := enrollment.draft):
        draft.end(None, state.now)
        draft.captured = mailbox.captured
        sent = SentEmail.of(change_set.roster, enrollment, draft)
        if message_id != sent.message_id:
            change_set.save.append(sent.model_copy(update={"message_id": message_id}))
    record_outcome(change_set, enrollment)
    return change_set.effects()
