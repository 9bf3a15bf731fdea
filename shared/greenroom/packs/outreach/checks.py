"""Holding every message to someone until a person has read their note and answered it."""

from pydantic import Field

from greenroom import Plan, Refusal, State
from greenroom.packs.outreach import directory
from greenroom.packs.outreach.changes import ChangeSet, changes_between
from greenroom.packs.outreach.declaration import Done, OneInfluencer, pack
from greenroom.packs.outreach.profile import DO_NOT_CONTACT, Notes, address_key
from greenroom.packs.outreach.records import Channel, Enrollment, Influencer, Roster

# They name nobody, because the audit log may quote them.
OWN_NOTE = "A note may be a wish about contact, and a person must answer it first."
SHARED_ADDRESS = "Someone else with this address has a note that a person must answer first."


def unanswered(state: State, influencer: Influencer, channel: Channel | None) -> str | None:
    """Why a message to them has to wait for an answer, if it does."""
    if influencer.needs_check:
        return OWN_NOTE
    shares = channel == "email" and influencer.email and Roster.of(state).needing_check
    if shares and address_key(str(influencer.email)) in directory.current(state).held_addresses:
        return SHARED_ADDRESS
    return None


class Answer(OneInfluencer):
    may_contact: bool = Field(description="False grades them X")
    notes: Notes | None = Field(description="As you read them. Refuse if they have changed since.")


@pack.write(Answer, Done, title="Answer a note")
def answer_check(state: State, answer: Answer) -> Plan:
    """Say whether someone with `needs_check` may be contacted. If so, their approved messages go
    ahead. If not, they are graded X."""
    change_set, before = ChangeSet(state), Influencer.find(state, answer.influencer_id)
    after = before.model_copy(update={"needs_check": False})
    if not answer.may_contact:
        after.grade = DO_NOT_CONTACT
    elif (answer.notes or None) != before.notes:
        message = f"The notes on @{before.handle} have changed. Read them again."
        raise Refusal("conflict", message, details={"notes": before.notes})
    elif before.grade == DO_NOT_CONTACT:
        raise Refusal("conflict", f"@{before.handle} is now graded X. Nothing was changed.")
    change_set.put_influencer(after)
    for enrollment in state.query(Enrollment.within(influencer_id=before.id)):
        draft = enrollment.draft
        waits = draft and draft.wait and draft.wait.cause == OWN_NOTE
        if waits and draft and draft.job_id:
            change_set.reschedule[draft.job_id] = state.now
    return change_set.plan(
        f"{'Allow' if answer.may_contact else 'Stop'} messages to @{before.handle}",
        changes=changes_between(before, after),
    )
