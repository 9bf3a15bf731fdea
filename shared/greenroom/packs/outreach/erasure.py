"""Deleting an influencer, with everything that holds their details."""

from uuid import UUID

from greenroom import Effects, Job, Move, Plan, State, Work
from greenroom.packs.outreach.changes import ChangeSet
from greenroom.packs.outreach.declaration import Done, OneInfluencer, pack
from greenroom.packs.outreach.records import Enrollment, Feedback, Influencer, Mention
from greenroom.packs.outreach.replies import Reply

# Each enrollment or proposal can change about eight items, of the 100 that a commit holds.
STEP = 5


class Erase(Job):
    """Goes on where one commit was not enough."""

    kind = "erase_influencer"

    influencer_id: UUID


@pack.write(OneInfluencer, Done, destructive=True)
def delete_influencer(state: State, one: OneInfluencer) -> Plan:
    """Erase an influencer's details, drafts and replies. A grade X and a blocked address still
    hold afterwards. That they were written to is forgotten."""
    influencer, change_set = Influencer.find(state, one.influencer_id), ChangeSet(state)
    change_set.drop_influencer(influencer)
    erase = _erase_some(change_set, influencer.id)
    summary = f"Delete @{influencer.handle}"
    # The grade decides whether a later import can bring them back.
    basis = influencer.grade
    return Plan(result=Done(), summary=summary, basis=basis, erase=erase, **change_set.effects())


@pack.job(Erase)
def erase_rest(work: Work, job: Erase) -> None:
    def step(state: State) -> Effects | None:
        if state.get(Influencer.key(id=job.influencer_id)):
            return None  # They were added again, and what is left is theirs once more.
        change_set = ChangeSet(state)
        erase = _erase_some(change_set, job.influencer_id)
        return Effects(erase=erase, **change_set.effects())

    work.finish(step)


def _erase_some(change_set: ChangeSet, id: UUID) -> list[str]:
    """Returns the proposals to erase."""
    state = change_set.state
    enrollments = list(state.query(Enrollment.within(influencer_id=id), limit=STEP))
    # Proposals go last, because a draft that is still there notes its proposal again.
    more = len(enrollments) == STEP
    mentions = [] if more else list(state.query(Mention.within(influencer_id=id), limit=STEP))
    replies = list(state.query(Reply.within(influencer_id=id), limit=STEP))
    if more or STEP in (len(mentions), len(replies)):
        change_set.jobs.append(Erase(influencer_id=id))
    for enrollment in enrollments:
        change_set.drop_enrollment(enrollment)
        feedback = Feedback.of(state, enrollment.campaign_id)
        feedback.lessons = [each for each in feedback.lessons if each.influencer_id != id]
        change_set.save.append(feedback)
        draft = enrollment.draft
        # A queued email is left to its job, which alone knows whether it is already on its way.
        if draft and draft.job_id and draft.delivery_state == "queued":
            change_set.reschedule[draft.job_id] = state.now
        if draft and draft.proposal_id and draft.delivery_state == "ready":
            reason = "Not sent. The influencer was deleted."
            change_set.moves.append(Move(draft.proposal_id, "failed", reason, "not_found"))
    change_set.delete += [each.ref for each in (*mentions, *replies)]
    return [mention.proposal_id for mention in mentions]
