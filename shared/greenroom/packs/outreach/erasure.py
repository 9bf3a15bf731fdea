"""Deleting an influencer, and noting beforehand which proposals hold their details."""

from typing import Any
from uuid import UUID

from greenroom import Effects, Job, Move, Plan, Proposal, State, Work
from greenroom.packs.outreach.changes import ChangeSet
from greenroom.packs.outreach.declaration import Done, OneInfluencer, pack
from greenroom.packs.outreach.mail_records import Reply
from greenroom.packs.outreach.merges import starting_points
from greenroom.packs.outreach.records import Enrollment, Feedback, Influencer, Mention

# Each enrollment or proposal can change about twelve items, of the 100 that a commit holds.
STEP = 4


class Erase(Job):
    """Continues a deletion that did not fit in one commit."""

    kind = "erase_influencer"

    influencer_id: UUID


@pack.write(OneInfluencer, Done, destructive=True)
def delete_influencer(state: State, one: OneInfluencer) -> Plan:
    """Erase an influencer's details, drafts and replies. A grade X and a blocked address still
    hold afterwards. That they were written to is forgotten."""
    influencer, change_set = Influencer.find(state, one.influencer_id), ChangeSet(state)
    change_set.drop_influencer(influencer)
    _erase_some(change_set, influencer.id)
    # The grade decides whether a later import can bring them back.
    return change_set.plan(f"Delete @{influencer.handle}", basis=influencer.grade)


@pack.job(Erase)
def erase_rest(work: Work, job: Erase) -> None:
    def step(state: State) -> Effects | None:
        if state.get(Influencer.key(id=job.influencer_id)):
            return None  # They were added again, and what is left is theirs once more.
        change_set = ChangeSet(state)
        _erase_some(change_set, job.influencer_id)
        return change_set.effects()

    work.finish(step)


def _erase_some(change_set: ChangeSet, id: UUID) -> None:
    state = change_set.state
    enrollments = list(state.query(Enrollment.within(influencer_id=id), limit=STEP))
    # Proposals are erased last, because a remaining draft would add its mention again.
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
    change_set.erase += [mention.proposal_id for mention in mentions]


class NoteMentions(Job):
    """A job, because a commit that enrols fifty people has no room for their mentions too."""

    kind = "note_mentions"

    proposal_id: str
    influencer_ids: list[UUID]


def note_upsert(state: State, proposal: Proposal) -> Effects | None:
    if not (handle := _newly_asked(proposal).get("handle")):
        return None
    [known] = starting_points(state, [handle])
    return Effects(save=[Mention(influencer_id=known.id, proposal_id=proposal.id)])


def note_enrolment(_: State, proposal: Proposal) -> Effects | None:
    asked = _newly_asked(proposal)
    if one := asked.get("influencerId"):
        return Effects(save=[Mention(influencer_id=one, proposal_id=proposal.id)])
    if many := asked.get("influencerIds"):
        return Effects(jobs=[NoteMentions(proposal_id=proposal.id, influencer_ids=many)])
    return None


def redact_enrolment(state: State, proposal: Proposal) -> dict[str, Any] | None:
    """An enrolment of several keeps the handles of those who are still on the list."""
    ids = set(proposal.arguments.get("influencerIds", ()))
    changes = proposal.proposal_data.get("changes", [])
    # With one person the summary names them, and an edit keeps the old ids, so all of it goes.
    if len(ids) < 2 or proposal.edits:
        return None
    listed = {f"@{each.handle}" for each in state.get_many(Influencer.key(id=id) for id in ids)}
    return {
        "changes": [
            each if each["label"].split()[0] in listed else each | {"label": "(erased) enrolled"}
            for each in changes
        ]
    }


def _newly_asked(proposal: Proposal) -> dict[str, Any]:
    """Its arguments in the commit that makes it, and after that only a reviewer's edits."""
    if proposal.status == "pending" or proposal.decided_by == "policy":
        return proposal.arguments
    return {name: edit.after for name, edit in (proposal.edits or {}).items()}


@pack.job(NoteMentions)
def note_mentions(work: Work, job: NoteMentions) -> None:
    def step(state: State) -> Effects:
        found = state.get_many(Influencer.key(id=id) for id in job.influencer_ids)
        return Effects(
            save=[Mention(influencer_id=each.id, proposal_id=job.proposal_id) for each in found],
            # If one of them was deleted in the meantime.
            erase=[job.proposal_id] if len(found) < len(job.influencer_ids) else [],
        )

    work.finish(step)
