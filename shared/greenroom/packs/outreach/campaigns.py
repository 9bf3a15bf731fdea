"""Tools for campaigns and who is enrolled in them."""

from itertools import accumulate
from typing import Annotated, Self
from uuid import UUID

from pydantic import Field, model_validator

from greenroom import Change, Clearable, Model, Plan, Refusal, Repeat, State
from greenroom.packs.outreach.changes import ChangeSet, changes_between
from greenroom.packs.outreach.declaration import Arguments, Done, pack
from greenroom.packs.outreach.erasure import note_enrolment, redact_enrolment
from greenroom.packs.outreach.profile import AS_LINE, AS_PARAGRAPHS, fold
from greenroom.packs.outreach.records import Campaign, Enrollment, Influencer, Roster

# `list_campaigns` reads them all at once.
MAX_CAMPAIGNS = 400
# MCP sends a result twice, and Lambda sends 6 MB.
PAGE_BYTES = 2_500_000

Title = Annotated[str, Field(min_length=1, max_length=200), AS_LINE]
Brief = Annotated[str, Field(min_length=1, max_length=4000), AS_PARAGRAPHS]
Detail = Annotated[str, Field(max_length=500), AS_LINE]


class Campaigns(Model):
    campaigns: list[Campaign]
    next_cursor: UUID | None = None


class CampaignPage(Arguments):
    cursor: UUID | None = None


class Saved(Model):
    campaign: Campaign


@pack.read(CampaignPage, Campaigns)
def list_campaigns(state: State, page: CampaignPage) -> Campaigns:
    """Every campaign, by name. Past 2.5 MB, pass next_cursor as cursor for the rest."""
    listed = sorted(state.query(Campaign.within()), key=lambda c: fold(c.name))
    if page.cursor:
        listed = listed[listed.index(Campaign.find(state, page.cursor)) :]
    sizes = accumulate(len(each.model_dump_json().encode()) for each in listed)
    count = sum(size <= PAGE_BYTES for size in sizes)
    return Campaigns(
        campaigns=listed[:count], next_cursor=next((c.id for c in listed[count:]), None)
    )


class NewCampaign(Arguments):
    name: Title
    brief: Brief = Field(description="Goals and style, for whoever drafts the messages")
    product: Detail | None = None
    offer: Detail | None = Field(None, description="What the influencer gets")


@pack.write(NewCampaign, Saved, "campaign_management")
def create_campaign(state: State, new: NewCampaign) -> Plan:
    """Create a campaign. Check list_campaigns first: each call makes another one."""
    roster = Roster.of(state)
    roster.campaigns += 1
    if roster.campaigns > MAX_CAMPAIGNS:
        raise Refusal("conflict", f"A workspace holds up to {MAX_CAMPAIGNS} campaigns.")
    campaign = Campaign(id=UUID(state.new_id()), **dict(new))
    return Plan(
        result=Saved(campaign=campaign),
        summary=f"Create the campaign “{campaign.name}”",
        changes=changes_between(None, campaign),
        save=[campaign, roster],
    )


class CampaignChanges(Arguments):
    campaign_id: UUID
    name: Title | None = None
    brief: Brief | None = None
    product: Clearable[Detail] = None
    offer: Clearable[Detail] = None


@pack.write(CampaignChanges, Saved, "campaign_management", idempotent=True)
def update_campaign(state: State, given: CampaignChanges) -> Plan:
    """Change a campaign's fields. Those left out are kept, and existing drafts stay as they are."""
    fields = given.model_dump(exclude_unset=True, exclude={"campaign_id"})
    if not fields:
        raise Refusal("invalid_input", "Give at least one of name, brief, product and offer.")
    before = Campaign.find(state, given.campaign_id)
    after = before.model_copy(update=fields)
    changes = changes_between(before, after)
    return Plan(
        result=Saved(campaign=after),
        summary=f"Update the campaign “{before.name}”",
        changes=changes,
        basis=[(change.label, change.before) for change in changes],
        save=[after],
    )


class Enrolling(Arguments):
    campaign_id: UUID
    influencer_id: UUID | None = None
    influencer_ids: Annotated[list[UUID], Field(min_length=1, max_length=50)] | None = None
    enrolled: bool = Field(True, description="False takes them out")

    @model_validator(mode="after")
    def _names_someone(self) -> Self:
        if (self.influencer_id is None) == (self.influencer_ids is None):
            raise ValueError("give either influencerId or influencerIds")
        return self


@pack.write(
    Enrolling,
    Done,
    "campaign_management",
    idempotent=True,
    follow=note_enrolment,
    redact=redact_enrolment,
)
def enroll_influencer(state: State, given: Enrolling) -> Plan | Repeat:
    """Enrol one influencer, or up to 50, in a campaign. generate_dm needs this first. Repeating
    it changes nothing."""
    ids = dict.fromkeys(id for id in (given.influencer_id, *(given.influencer_ids or ())) if id)
    blanks = [
        Enrollment(influencer_id=id, campaign_id=given.campaign_id, enrolled=False) for id in ids
    ]
    people = [Influencer.key(id=id) for id in ids]
    state.load([Campaign.key(id=given.campaign_id), *people, *(blank.ref for blank in blanks)])
    campaign = Campaign.find(state, given.campaign_id)
    change_set, changes = ChangeSet(state), []
    for blank in blanks:
        handle = Influencer.find(state, blank.influencer_id).handle
        enrollment = state.get(blank.ref) or blank
        if enrollment.enrolled != given.enrolled:
            changes.append(Change(f"@{handle} enrolled", enrollment.enrolled, given.enrolled))
            enrollment.enrolled = given.enrolled
            change_set.put_enrollment(enrollment)
    if not changes:
        return Repeat(Done())
    who = f"@{handle}" if len(ids) == 1 else f"{len(changes)} of {len(ids)} influencers"
    action = f"Enrol {who} in" if given.enrolled else f"Take {who} out of"
    summary = f"{action} “{campaign.name}”"
    return change_set.plan(summary, changes=changes)
