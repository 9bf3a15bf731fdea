import re

import pytest
from playwright.sync_api import expect


@pytest.fixture
def show(space):
    return space(policy="strict")


def test_proposals_are_approved_edited_and_rejected_by_keyboard(show, visit):
    (idea,) = show.ideas("Win with a pistol")
    opened = show.propose("set_submissions", open=False)
    edited = show.propose("update_challenge", challengeId=idea, updates={"title": "Pistols"})
    rejected = show.propose("cancel_round")
    owner = visit()
    owner.go(show, "review")

    owner.reads("submissions")
    owner.decide("a")
    owner.reads("Win with a pistol")
    owner.sees("Pistols")
    owner.decide("e")
    owner.approve_edit(Title="Sidearm only", Max_attempts="3")
    owner.reads("Cancel round")
    owner.decide("r")
    owner.page.keyboard.type("Stay a while\n")
    owner.sees("Nothing to review")

    assert show.proposal(opened)["decision"] == "approved"
    assert show.proposal(edited)["edits"]["updates"]["after"] == {
        "title": "Sidearm only",
        "maxAttempts": 3,
    }
    assert show.proposal(rejected)["reason"] == "Stay a while"
    owner.go(show, "history")
    expect(owner.page.locator(".timeline")).to_contain_text("Rejected by owner: Stay a while")


def test_a_refused_edit_keeps_the_form_and_what_was_typed(show, visit):
    proposal_id = show.propose("set_round_name", name="Short")
    owner = visit()
    owner.go(show, "review")
    owner.click("Edit")
    owner.sees("Edit: Set round name")
    owner.field("Name").fill("x" * 61)
    owner.click("Preview")

    expect(owner.front.get_by_role("alert")).to_contain_text("60 or fewer characters")
    expect(owner.field("Name")).to_have_value("x" * 61)
    assert show.proposal(proposal_id)["status"] == "pending"


def test_a_rejection_that_does_not_arrive_keeps_its_reason(show, visit):
    proposal_id = show.propose("cancel_round")
    owner = visit()
    owner.go(show, "review")
    owner.page.route("**/reject", lambda route: route.abort(), times=1)
    owner.click("Reject")
    owner.page.keyboard.type("Stay a while\n")

    expect(owner.front.get_by_role("alert")).to_contain_text("did not answer")
    owner.submit("Reject")
    assert show.proposal(proposal_id)["reason"] == "Stay a while"


def test_a_new_proposal_arrives_without_disturbing_what_is_being_typed(show, visit):
    owner = visit()
    owner.go(show, "control")
    owner.field("Chat message").press_sequentially("!challenge a rare")

    proposal_id = show.propose("cancel_round")
    owner.sees("Cancel round")
    owner.page.keyboard.type(" feat", delay=150)

    expect(owner.field("Chat message")).to_have_value("!challenge a rare feat")
    assert show.proposal(proposal_id)["status"] == "pending"


def test_the_second_reviewer_is_told_and_their_key_does_not_reach_the_next_one(show, visit):
    first, second = show.propose("cancel_round"), show.propose("set_submissions", open=True)
    owner, moderator = visit(), visit(show.moderator_link())
    owner.go(show, "review")
    owner.reads("Cancel round")

    moderator.click("Reject")
    moderator.click("Not now")
    owner.sees("Rejected by moderator Sam")
    owner.press("a")
    owner.click("Next")

    owner.reads("submissions")
    assert [show.proposal(id)["status"] for id in (first, second)] == ["rejected", "pending"]


def test_a_bulk_approval_carries_on_past_a_stale_proposal_and_says_so(show, visit):
    ids = [show.propose("set_round_name", name=name) for name in ("First", "Second")]
    ids.append(show.propose("set_submissions", open=True))
    owner = visit()
    owner.go(show, "review")

    owner.field("Select all").check()
    owner.click("Approve 3")
    owner.submit("Yes, approve")

    owner.sees("Approved 2 of 3 proposals.")
    owner.page.reload()
    owner.click("1 skipped")
    expect(owner.front).to_contain_text(re.compile("has expired.*Second"))
    assert [show.proposal(id)["status"] for id in ids] == ["executed", "expired", "executed"]


def test_a_link_opens_its_proposal_on_a_phone(show, visit):
    show.propose("cancel_round")
    linked = show.propose("set_submissions", open=True)
    owner = visit(viewport={"width": 375, "height": 667}, has_touch=True)
    owner.page.goto(f"{owner.url}/#/{show.id}/review/{linked}")

    expect(owner.button("Approve")).to_be_in_viewport()
    owner.button("Approve").tap()

    owner.reads("Cancel round")
    assert show.proposal(linked)["status"] == "executed"


def test_a_tool_that_the_console_has_never_heard_of_gets_a_form(space, visit):
    own = space("notes", policy="strict")
    proposal_id = own.propose("write_note", text="Hello", colour="red", tags=[1, 2])
    owner = visit()
    owner.go(own, "review")

    owner.click("Edit")
    owner.click("Remove Tags 1")
    owner.click("Add to Tags")
    owner.field("Loud").check()
    owner.approve_edit(Colour="", Tags_2="7")

    edits = {name: edit["after"] for name, edit in own.proposal(proposal_id)["edits"].items()}
    assert edits == {"colour": None, "tags": [2, 7], "loud": True}


def test_an_edit_keeps_the_line_breaks_in_a_short_text(space, visit):
    own = space("notes", policy="strict")
    proposal_id = own.propose("write_note", text="Hello", colour="red\nblue")
    owner = visit()
    owner.go(own, "review")

    owner.click("Edit")
    owner.field("Colour").press("Control+End")
    owner.page.keyboard.type("s")
    owner.approve_edit()

    assert own.proposal(proposal_id)["edits"]["colour"]["after"] == "red\nblues"
