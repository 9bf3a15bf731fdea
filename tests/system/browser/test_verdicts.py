"""No verdict lands on something that the person did not read."""

import pytest
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True}
PRESS_A = "document.body.dispatchEvent(new KeyboardEvent('keydown', {key: 'a', bubbles: true}))"
TAP_APPROVE = "document.querySelector('.reading footer .primary').click()"


@pytest.fixture
def shop(space):
    return space("shop", policy="strict")


def statuses(space, ids):
    return [space.proposal(id)["status"] for id in ids]


def test_a_double_tap_on_a_phone_approves_one_proposal(shop, visit):
    ids = [shop.propose("give_credit", customer=name) for name in ("Ada", "Grace")]
    owner = visit(**PHONE)
    owner.page.goto(f"{owner.url}/#/{shop.id}/review/{ids[0]}")
    expect(owner.button("Approve")).to_be_enabled()
    box = owner.button("Approve").bounding_box()

    owner.at_once_after("Grace", TAP_APPROVE)
    with owner.holding("**/approve?*"):
        for _ in range(2):
            owner.page.touchscreen.tap(box["x"] + 20, box["y"] + 20)

    owner.reads("Grace")
    expect(owner.button("Approve")).to_be_enabled()
    assert statuses(shop, ids) == ["executed", "pending"]


def test_a_key_pressed_twice_approves_one_proposal(shop, visit):
    ids = [shop.propose("give_credit", customer=name) for name in ("Ada", "Grace")]
    owner = visit()
    owner.go(shop, "review")

    owner.at_once_after("Grace", PRESS_A)
    with owner.holding("**/approve?*"):
        owner.decide("a")
        owner.press("a")

    owner.reads("Grace")
    expect(owner.button("Approve")).to_be_enabled()
    assert statuses(shop, ids) == ["executed", "pending"]


def test_in_the_control_room_a_key_meant_for_what_another_approved_does_nothing(space, visit):
    show = space(policy="strict")
    ids = [show.propose("set_submissions", open=True), show.propose("cancel_round")]
    streamer, moderator = visit(), visit(show.moderator_link())
    streamer.go(show, "control")
    expect(streamer.button("Approve").nth(1)).to_be_enabled()
    expect(streamer.button("Approve").first).to_be_enabled()
    streamer.page.locator(".request").first.hover()
    place = streamer.page.locator(".request").last.bounding_box()

    moderator.decide("a")
    streamer.sees("by moderator Sam")
    streamer.press("a")

    expect(streamer.page.locator("dialog")).to_have_count(0)
    assert streamer.page.locator(".request").last.bounding_box() == place
    assert statuses(show, ids) == ["executed", "pending"]


def test_a_destructive_tool_asks_first(space, visit):
    show = space(policy="strict")
    cancelling = show.propose("cancel_round")
    owner = visit()
    owner.go(show, "review")

    owner.decide("a")
    owner.sees("can delete or overwrite things")
    assert statuses(show, [cancelling]) == ["pending"]
    expect(owner.button("Yes, approve")).to_be_enabled()
    owner.press("Enter")

    owner.sees("Nothing to review")
    assert statuses(show, [cancelling]) == ["executed"]


def test_the_card_shows_the_present_preview_and_what_it_replaced(shop, visit):
    shop.propose("give_credit", customer="Ada")
    owner = visit()
    owner.go(shop, "review")
    expect(owner.page.locator("article > .changes .after")).to_have_text("After: 500")

    shop.call("give_credit", customer="Ada", cents=100)

    expect(owner.page.locator("article > .changes .after")).to_have_text("After: 600")
    expect(owner.page.locator(".outdated .after")).to_have_text("After: 500")


def test_an_approval_of_a_preview_that_has_just_changed_runs_nothing_and_asks_again(shop, visit):
    credit = shop.propose("give_credit", customer="Ada")
    owner = visit()
    owner.go(shop, "review")

    def overtake(route):
        shop.call("give_credit", customer="Ada", cents=100)
        route.continue_()

    owner.page.route("**/approve?*", overtake, times=1)
    owner.decide("a")

    owner.sees("Nothing ran, because the plan has changed")
    expect(owner.front.locator(".after")).to_have_text("After: 600")
    assert statuses(shop, [credit]) == ["pending"]
    owner.submit("Yes, approve")
    assert statuses(shop, [credit]) == ["executed"]


def test_an_edit_shows_its_plan_first_and_only_allowed_fields(space, visit):
    shop = space("shop", policy="rules: [{name: credits, effect: review, editable: [cents]}]")
    credit = shop.propose("give_credit", customer="Ada")
    owner = visit()
    owner.go(shop, "review")

    owner.decide("e")
    owner.sees("The policy does not let you change: Customer, Remark.")
    owner.field("Cents").fill("99000")
    owner.click("Preview")
    owner.sees("Credit 99000 cents to Ada")
    assert statuses(shop, [credit]) == ["pending"]
    owner.click("Back")
    owner.approve_edit(Cents="990")

    owner.go(shop, "history")
    owner.reads("Credit 990 cents to Ada")
    owner.page.get_by_text("As the agent proposed it").click()
    owner.sees("Credit 500 cents to Ada")


def test_proposals_that_can_no_longer_run_leave_the_list(shop, visit):
    revoked = shop.agent("Gone")
    dead = [shop.app.gate.call(revoked, "ship", {"name": name})["proposal_id"] for name in "ab"]
    shop.propose("give_credit", customer="Ada")
    shop.app.tokens.revoke(shop.owner, revoked.token_id)
    owner = visit()
    owner.go(shop, "review")

    owner.sees("1 proposal waiting")
    owner.reads("Ada")
    assert statuses(shop, dead) == ["expired", "expired"]


def test_typing_on_after_a_comment_gives_no_verdict_and_the_draft_is_kept(shop, visit):
    ids = [shop.propose("give_credit", customer=name) for name in ("Ada", "Grace")]
    owner = visit()
    owner.go(shop, "review")
    expect(owner.button("Approve")).to_be_enabled()

    owner.field("Comment").press_sequentially("Too much\n")
    expect(owner.page.locator(".timeline").first).to_contain_text("Too much")
    owner.idle()
    owner.page.keyboard.type("and again")
    for key in ("Escape", "j"):
        owner.press(key)
    owner.reads("Grace")
    owner.press("k")

    expect(owner.field("Comment")).to_have_value("and again")
    assert statuses(shop, ids) == ["pending", "pending"]


def test_a_key_meant_for_ticked_proposals_that_another_decided_does_nothing(shop, visit):
    ids = [shop.propose("give_credit", customer=name) for name in ("Ada", "Grace")]
    owner = visit()
    owner.go(shop, "review")
    owner.field("Select: Credit 500 cents to Grace").check()
    expect(owner.button("Approve")).to_be_enabled()

    owner.at_once_when("!document.querySelector('.bulk.verdicts')", PRESS_A)
    shop.app.gate.reject(shop.owner, ids[1], "No")

    expect(owner.button("Approve 1")).to_have_count(0)
    expect(owner.button("Approve")).to_be_enabled()
    assert statuses(shop, ids) == ["pending", "rejected"]


def test_a_second_tap_on_cancel_does_not_reach_the_button_beneath(shop, visit):
    credit = shop.propose("give_credit", customer="Ada")
    owner = visit()
    owner.go(shop, "review")
    owner.decide("r")
    expect(owner.field("Reason")).to_be_visible()

    owner.at_once_when("!document.querySelector('dialog')", TAP_APPROVE)
    owner.click("Cancel")

    expect(owner.button("Approve")).to_be_enabled()
    assert statuses(shop, [credit]) == ["pending"]
