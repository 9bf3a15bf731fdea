"""Noting which proposals hold an influencer's details, so that deleting them can find each."""

from typing import Any
from uuid import UUID

from greenroom import Effects, Job, Proposal, State, Work
from greenroom.packs.outreach.declaration import pack
from greenroom.packs.outreach.merging import starting_points
from greenroom.packs.outreach.records import Influencer, Mention


class NoteMentions(Job):
    """Fifty enrollments leave their commit no room for fifty mentions."""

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
    # Otherwise its summary, or the version before an edit, may name the person.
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
