"""A draft from request to verdict, through `greenroom.testing` as a team's own pack would be."""

import pytest

from greenroom.packs.outreach import mailbox
from greenroom.packs.outreach.templates import VOICES, fill
from greenroom.testing import Workspace
from tests.packs.outreach.brand import Steps, refused
from tests.packs.outreach.post_office import PASSWORD, USER

OWN = ["One", "Two", "Three"]


class Brand(Steps):
    def __init__(self, workspace):
        self.workspace = workspace
        self.campaign = self.new_campaign()

    def by_agent(self, tool, **arguments):
        return self.workspace.reply(tool, arguments)

    def by_owner(self, tool, **arguments):
        return self.workspace.call_as_owner(tool, arguments).result

    def approved(self, pair):
        return self.workspace.approve(self.propose(pair)).proposal_id

    def connect(self, office):
        server = {"host": "127.0.0.1", "port": office.port, "password": PASSWORD}
        smtp = mailbox.Connection(provider="smtp", address=USER, **server)
        mailbox.connect(self.workspace.gate, self.workspace.owner, smtp)

    def stored(self):
        return list(self.workspace.state().table.scan())


@pytest.fixture
def workspace():
    with Workspace("outreach") as workspace:
        yield workspace


@pytest.fixture
def brand(workspace):
    return Brand(workspace)


@pytest.mark.parametrize("voice", VOICES, ids="-".join)
@pytest.mark.parametrize("offer", ["가" * 100, "가" * 500, None], ids=["long", "too long", "none"])
def test_templates_are_three_different_texts_that_fit_a_dm(voice, offer):
    texts, subject = fill(
        VOICES[voice], name="🌲" * 100, topic="{0}가" * 99, category="가" * 60, offer=offer
    )
    assert len(set(texts)) == 3
    assert max(len(text.encode()) for text in texts) <= 1000
    assert len(subject) <= 200


def test_a_dry_run_shows_the_variants_and_stores_nothing(brand):
    pair = brand.enrolled(name="가상 인물")
    before = brand.stored()
    preview = brand.by_agent("generate_dm", **pair, language="ko", dry_run=True)
    assert all("가상 인물님" in text for text in preview["variants"])
    assert (preview["draft_id"], preview["subject"]) == (None, None)
    assert (preview["channel"], preview["generator"]) == ("dm", "template")
    assert brand.stored() == before


def test_the_refusal_says_what_to_do(brand):
    outsider = {"influencerId": brand.add("outsider"), "campaignId": brand.campaign}
    with refused("conflict", "Call enroll_influencer"):
        brand.propose(outsider)
    with refused("conflict", "graded X"):
        brand.propose(brand.enrolled("quiet", grade="X"))
    with refused("conflict", "No mailbox"):
        brand.propose(brand.enrolled(), channel="email")


def test_email_needs_a_mailbox_and_an_address(brand, office):
    brand.connect(office)
    email = brand.by_agent("generate_dm", **brand.enrolled(), variants=OWN, subject="Hello")
    assert (email["channel"], email["subject"], email["generator"]) == ("email", "Hello", "agent")
    unlisted = brand.enrolled("unlisted", email=None)
    assert brand.by_agent("generate_dm", **unlisted)["channel"] == "dm"
    with refused("conflict", "no email address"):
        brand.propose(unlisted, channel="email")


@pytest.mark.parametrize("variants", [OWN[:2], ["Hi", "hi ", "Bye"], ["가" * 334, *OWN[1:]]])
def test_an_agents_own_variants_are_validated(brand, variants):
    with refused("invalid_input", "variants"):
        brand.propose(brand.enrolled(), variants=variants)


def test_a_repeat_reports_the_same_proposal_until_and_after_it_is_sent(brand, workspace):
    pair = brand.enrolled()
    id = brand.propose(pair)
    assert brand.propose(pair, tone="friendly") == id
    workspace.approve(id)
    assert brand.propose(pair) == id
    brand.by_owner("mark_dm_sent", **pair)
    assert brand.propose(pair) == id


def test_a_keyed_repeat_replays_the_draft_as_the_reviewer_left_it(brand, workspace):
    pair = brand.enrolled()
    id = brand.propose(pair)
    assert brand.propose(pair, idempotency_key="k") == id
    workspace.approve(id, {"text": "Mine"})
    assert brand.by_agent("generate_dm", **pair, idempotency_key="k")["text"] == "Mine"


def test_other_options_supersede_a_pending_draft_and_keep_its_id(brand):
    pair = brand.enrolled()
    first = brand.by_agent("generate_dm", **pair)
    second = brand.by_agent("generate_dm", **pair, tone="casual")
    assert second["draft_id"] == first["draft_id"]
    assert "superseded" in brand.proposal(first["proposal_id"])["reason"]
    assert brand.standing(pair)["draft"]["variants"] == second["variants"]


def test_a_denied_call_leaves_the_pending_draft_alone(brand, workspace):
    pair = brand.enrolled()
    id = brand.propose(pair)
    workspace.set_policy("frozen")
    with refused("denied"):
        brand.propose(pair, tone="casual")
    assert brand.standing(pair)["draft"]["proposal_id"] == id


def test_nobody_gets_it_twice_even_by_enrolling_again(brand):
    pair = brand.enrolled()
    brand.approved(pair)
    brand.by_agent("enroll_influencer", **pair, enrolled=False)
    brand.by_agent("enroll_influencer", **pair)
    with refused("conflict", "twice"):
        brand.propose(pair, tone="casual")


def test_a_rejection_or_an_expiry_allows_a_new_draft(brand, workspace):
    pair = brand.enrolled()
    workspace.reject(rejected := brand.propose(pair), "Too stiff.")
    overdue = brand.propose(pair)
    workspace.advance(days=7, run_jobs=False)
    assert len({rejected, overdue, brand.propose(pair)}) == 3
    workspace.advance(days=7)
    assert brand.standing(pair)["draftStatus"] == "none"


@pytest.mark.parametrize(
    ("edits", "decision", "text"),
    [
        ({}, "approved", "One"),
        ({"variant": 3}, "approved", "Three"),
        ({"text": "Two"}, "approved", "Two"),
        ({"variant": 2, "text": "Mine"}, "edited", "Mine"),
    ],
)
def test_picking_a_variant_approves_and_changing_the_text_edits(
    brand, workspace, edits, decision, text
):
    workspace.approve(id := brand.propose(brand.enrolled(), variants=OWN), edits)
    proposal = brand.proposal(id)
    assert (proposal["status"], proposal["result"]["text"]) == (decision, text)
    assert [each["text"] for each in brand.deliveries("ready")] == [text]


@pytest.mark.parametrize(
    "edit", [{"variant": 4}, {"text": "가" * 334}, {"subject": "A"}, {"tone": "casual"}]
)
def test_a_bad_edit_leaves_the_draft_pending(brand, workspace, edit):
    id = brand.propose(brand.enrolled())
    with refused("invalid_input"):
        workspace.approve(id, edit)
    assert brand.proposal(id)["status"] == "pending"


def test_the_text_that_was_reviewed_is_the_text_that_is_approved(brand, workspace):
    drafted = brand.by_agent("generate_dm", **brand.enrolled(name="Before"))
    brand.add(name="After")
    workspace.approve(id := drafted["proposal_id"])
    assert brand.proposal(id)["result"]["text"] == drafted["variants"][0]


@pytest.mark.parametrize("change", [{"email": "moved@example.com"}, {"grade": "X"}])
def test_a_changed_address_or_a_new_x_makes_it_stale(brand, workspace, office, change):
    brand.connect(office)
    id = brand.propose(brand.enrolled())
    brand.add(**change)
    with refused("expired", "stale"):
        workspace.approve(id)


def test_an_approved_dm_waits_until_a_person_marks_it_sent(brand, workspace):
    pair = brand.enrolled()
    id = brand.approved(pair)
    workspace.advance(days=30)
    assert [each["link"] for each in brand.deliveries("ready")] == ["https://ig.me/m/hiker"]
    brand.by_owner("mark_dm_sent", **pair)
    assert (brand.proposal(id)["status"], brand.deliveries("ready")) == ("executed", [])
    with refused("conflict", "is sent"):
        brand.by_owner("mark_dm_sent", **pair)


def test_the_ready_list_holds_back_for_x_and_for_frozen(brand, workspace):
    brand.approved(brand.enrolled("quiet"))
    brand.approved(brand.enrolled("hiker"))
    brand.add("quiet", grade="X")
    assert [each["handle"] for each in brand.deliveries("ready")] == ["hiker"]
    workspace.set_policy("frozen")
    listed = brand.by_owner("list_deliveries")
    assert (listed["deliveries"], listed["held"]) == ([], 2)
    assert {each["handle"]: each["obstacle"] for each in listed["held_back"]} == {
        "hiker": "The workspace is frozen.",
        "quiet": "The influencer is graded X, do not contact.",
    }
