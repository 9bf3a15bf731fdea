"""The order and pace in which approved email leaves."""

from datetime import UTC, datetime, time, timedelta
from uuid import UUID

from greenroom import Job, RetryPolicy, State
from greenroom.packs.outreach.changes import ChangeSet
from greenroom.packs.outreach.mail_records import Mailbox, SendRate
from greenroom.packs.outreach.records import Draft, Enrollment, OverLimit, Wait

GAP = timedelta(seconds=1)


class Send(Job):
    kind = "send_email"
    external = True
    marks_start = False
    retry_policy = RetryPolicy(5, 20, 60)

    influencer_id: UUID
    campaign_id: UUID
    approved_at: datetime | None


def enqueue(change_set: ChangeSet, enrollment: Enrollment, draft: Draft) -> Send | None:
    """Store a draft as approved now. An email's job is due a gap after the one before it."""
    now, send = change_set.state.now, None
    draft.status, draft.approved_at, draft.error = "approved", now, None
    draft.sent_at = draft.released_from = None
    if draft.channel == "email":
        rate = SendRate.of(change_set.state)
        rate.booked_at = max(now, rate.booked_at + GAP) if rate.booked_at else now
        change_set.save.append(rate)
        draft.queued_for, draft.counted_on, draft.ignores_limit = rate.booked_at, None, False
        ids = enrollment.model_dump(include={"influencer_id", "campaign_id"})
        send = Send(**ids, approved_at=now, due=draft.queued_for, job_id=draft.job_id)
    change_set.put_enrollment(enrollment.model_copy(update={"draft": draft}))
    return send


def wait_for_limit(state: State, mailbox: Mailbox, draft: Draft) -> Wait | None:
    """Why the daily limit holds this email back, if it does."""
    today = state.now.date()
    if draft.ignores_limit:
        return None
    if SendRate.of(state).sent_on(today) >= mailbox.daily_limit:
        midnight = datetime.combine(today + timedelta(days=1), time(), UTC)
        return Wait(cause="The daily limit is reached.", until=midnight, for_limit=True)
    first = next(state.query(OverLimit.within(), limit=1), None)
    if first and draft.queued_for and first.queued_for < draft.queued_for:
        cause = "Earlier email that waited for the daily limit goes first."
        return Wait(cause=cause, until=state.now + timedelta(minutes=1), for_limit=True)
    return None


def wake_next(change_set: ChangeSet, mailbox: Mailbox | None, rate: SendRate) -> None:
    """If the limit has room, wake the email that has waited longest. It wakes the next in turn."""
    state = change_set.state
    if mailbox and rate.sent_on(state.now.date()) < mailbox.daily_limit:
        leaving = set(change_set.delete) - {record.ref for record in change_set.save}
        waiting = state.query(OverLimit.within(), limit=2)
        if first := next((each for each in waiting if each.ref not in leaving), None):
            due = max(state.now, rate.sent_at + GAP) if rate.sent_at else state.now
            change_set.reschedule[first.job_id] = due


def record_outcome(change_set: ChangeSet, enrollment: Enrollment | None) -> None:
    """Store a draft that a try has just sent, failed or put off, and let the queue move on."""
    state, rate = change_set.state, SendRate.of(change_set.state)
    if enrollment and (draft := enrollment.draft):
        # Mail that certainly did not leave gives its place in the day's count back.
        left = draft.status == "sent" or draft.in_doubt
        if draft.counted_on and not left:
            if rate.sent_on(draft.counted_on):
                rate.sent_that_day -= 1
                change_set.save.append(rate)
            draft.counted_on = None
        change_set.put_enrollment(enrollment)
    wake_next(change_set, state.get(Mailbox.key()), rate)


def save_mailbox(change_set: ChangeSet, mailbox: Mailbox) -> None:
    change_set.save.append(mailbox)
    wake_next(change_set, mailbox, SendRate.of(change_set.state))
