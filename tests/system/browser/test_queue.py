"""A thousand pending proposals, from two agents of the same name."""

import re

import pytest
from playwright.sync_api import expect

from tests.api.console import crowd
from tests.system.browser.stage import Space


@pytest.fixture(scope="module")
def crowded(dev, app):
    shop = Space(dev, app, "crowded", ["shop"], "strict")
    shop.good, shop.rogue = shop.agent("Helper"), shop.agent("Helper")
    shop.ids = crowd.credits(app.gate, shop.good, 940)
    shop.rogue_ids = crowd.credits(app.gate, shop.rogue, 60, "rogue")
    return shop


def rows(console):
    return console.page.locator(".queue li")


def test_all_are_counted_paged_and_searched_and_the_address_keeps_the_view(crowded, visit):
    owner = visit()
    owner.go(crowded, "review")
    owner.sees("1–50 of 1,000")
    expect(owner.page.locator(".sidebar .count")).to_have_text("1,000")

    owner.click("Next")
    owner.reads("customer-50")
    owner.press("k")
    owner.reads("customer-49")
    owner.sees("1–50 of 1,000")
    owner.press("/")
    owner.page.keyboard.type("CUSTOMER-93\n")
    owner.sees("11 of 1,000 match")
    owner.press("j")
    owner.reads("customer-930")

    owner.page.reload()
    owner.sees("11 of 1,000 match")
    owner.reads("customer-930")


def test_a_link_to_any_proposal_opens_it_with_its_buttons_on_its_page(crowded, visit):
    owner = visit()
    owner.page.goto(f"{owner.url}/#/{crowded.id}/review/{crowded.ids[777]}")

    owner.reads("customer-777")
    expect(owner.button("Approve")).to_be_enabled()
    owner.sees("751–800 of 1,000")


def test_history_is_searched_to_its_end_and_its_pages_have_addresses(crowded, visit):
    owner = visit()
    owner.go(crowded, "history")
    owner.click("Older")
    owner.reads("rogue-9")
    owner.page.reload()
    owner.reads("rogue-9")

    owner.field("Search proposals").fill(crowded.ids[3])
    expect(rows(owner)).to_have_text([re.compile("customer-3Helper")])


def test_one_agents_proposals_are_all_rejected_with_a_stop_on_the_way(crowded, visit):
    owner = visit()
    owner.go(crowded, "review")
    owner.field("Agent").select_option(label=f"Helper #{crowded.rogue.token_id[:6]} (60)")
    owner.field("Select all on this page").check()
    owner.click("Select all 60 that match")

    with owner.holding(f"**/{crowded.rogue_ids[5]}/reject"):
        owner.click("Reject 60")
        owner.click("Not now")
        owner.sees("Rejecting: 5 of 60")
        owner.click("Stop")
    owner.sees("Rejected 6 of 60 proposals. Stopped, with 54 not tried.")

    owner.field("Select all on this page").check()
    owner.click("Select all 54 that match")
    owner.click("Reject 54")
    owner.click("Not now")
    owner.sees("Rejected 54 of 54 proposals.", patience=120)
    owner.sees("0 of 940 match")
