"""What was approved and did not end well, and the stop switch."""

import pytest
from playwright.sync_api import expect

from tests.harness.running import eventually


@pytest.fixture
def shop(space):
    return space("shop", policy="strict")


def approved_shipment(shop, answer):
    shop.call("set_terms", text=answer)
    shipment = shop.propose("ship", name="the mug")
    shop.app.gate.approve(shop.owner, shipment)
    return shipment


def test_an_unknown_outcome_is_counted_resolved_and_retried(shop, visit):
    owner = visit()
    owner.go(shop, "attention")
    shipment = approved_shipment(shop, "delivery_unknown")

    expect(owner.page.get_by_role("link", name="Needs attention")).to_contain_text("1")
    owner.sees("The carrier did not take it.")
    expect(owner.button("Retry")).to_have_count(0)
    owner.click("It did not happen")
    owner.submit("It did not happen", Note="Rang the depot")
    shop.call("set_terms", text="")
    owner.click("Retry")
    owner.submit("Retry")

    eventually(lambda: shop.proposal(shipment)["status"] == "executed")
    owner.sees("Nothing here")
    expect(owner.page.locator(".timeline")).to_contain_text("Rang the depot")


def test_an_answer_is_refused_if_someone_retried_while_its_dialog_was_open(shop, visit):
    def in_doubt():
        return (shop.proposal(shipment)["error"] or {}).get("code") == "delivery_unknown"

    shipment, owner = approved_shipment(shop, "delivery_unknown"), visit()
    eventually(in_doubt)
    owner.go(shop, "attention")
    owner.click("It did not happen")
    shop.app.gate.resolve(shop.owner, shipment, happened=False)
    shop.app.gate.retry(shop.owner, shipment)
    eventually(in_doubt)

    owner.click("It did not happen")

    owner.sees("the one in doubt is attempt 2")
    assert in_doubt()
    owner.click("Back")
    owner.sees("This is attempt 2.")
    owner.click("It happened")
    expect(owner.page.get_by_role("dialog")).to_contain_text("This is attempt 2.")
    owner.submit("It happened")
    eventually(lambda: shop.proposal(shipment)["status"] == "executed")


def test_a_failure_leads_from_insights_to_history_and_can_be_dismissed(shop, visit):
    shipment = approved_shipment(shop, "not_delivered")
    eventually(lambda: shop.proposal(shipment)["status"] == "failed")
    shop.propose("give_credit", customer="Ada")
    owner = visit()
    owner.go(shop, "insights")

    owner.page.locator(".stat").filter(has_text="Failed").get_by_role("link", name="1").click()
    expect(owner.page.locator(".queue li")).to_have_count(1)
    owner.click("Dismiss")
    owner.submit("Dismiss")

    expect(owner.page.get_by_role("link", name="Needs attention")).to_have_text("Needs attention")


def test_a_freeze_is_shown_to_everyone_and_stops_approvals_until_it_is_lifted(shop, visit):
    credit = shop.propose("give_credit", customer="Ada")
    owner, moderator = visit(), visit(shop.moderator_link())
    owner.go(shop, "tokens")

    owner.click("Freeze")
    owner.submit("Freeze", Reason="Looking into it")
    moderator.sees("Frozen by owner just now: Looking into it")
    moderator.sees("It cannot be approved now")
    expect(moderator.button("Approve")).to_be_disabled()
    expect(moderator.button("Unfreeze")).to_have_count(0)
    moderator.press("x")
    expect(moderator.button("Approve 1")).to_be_disabled()
    moderator.press("x")

    owner.click("Unfreeze")
    owner.submit("Unfreeze")
    moderator.click("Approve")
    moderator.sees("Nothing to review")
    assert shop.proposal(credit)["status"] == "executed"
