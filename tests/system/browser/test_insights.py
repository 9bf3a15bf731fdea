"""Insights' figures, the History behind them, and the words that both use."""

from contextlib import suppress

from playwright.sync_api import expect

from greenroom.base.errors import Refusal
from tests.harness.running import eventually

POLICY = """
rules:
  - {name: large, tools: [give_credit], when: "arguments.cents > `9000`", effect: deny}
  - {name: tiny, tools: [give_credit], when: "arguments.cents < `9`", effect: auto_approve}
"""


def test_every_figure_opens_as_many_rows_as_it_says(space, visit):
    shop = space("shop", policy=POLICY)
    gate, agent = shop.app.gate, shop.agent("Helper")

    def credit(name, cents=500):
        with suppress(Refusal):
            return gate.call(agent, "give_credit", {"customer": name, "cents": cents})[
                "proposal_id"
            ]

    for name, cents in zip("abcdef", [1, 1, 1, 9001, 9001, 500], strict=True):
        credit(name, cents)
    gate.approve(shop.owner, credit("g"))
    gate.approve(shop.owner, credit("h"))
    gate.approve(shop.owner, credit("i"), {"cents": 7})
    gate.reject(shop.owner, credit("j"), "No")
    gate.call(agent, "withdraw_proposal", {"proposal_id": credit("k")})
    shop.call("set_terms", text="not_delivered")
    gate.approve(shop.owner, shipment := shop.propose("ship", name="the mug"))
    eventually(lambda: shop.proposal(shipment)["status"] == "failed")
    owner = visit()
    owner.go(shop, "insights")

    links = owner.page.locator(".stats a, table a")
    figures = dict(links.evaluate_all("all => all.map((each) => [each.href, each.text])"))
    # Any count but zero is a link. Model calls are not proposals.
    counts = owner.page.locator(".stat > b, .wide-table td").filter(has_not=links.page.locator("a"))
    assert not [text for text in counts.all_inner_texts() if text.isdigit() and text != "0"]
    assert len(figures) > 20
    for address, figure in figures.items():
        owner.page.goto(address)
        expect(owner.page.locator(".queue li")).to_have_count(int(figure))
        expect(owner.page.locator(".queue .loading")).to_have_count(0)


def test_history_offers_agents_with_no_row_on_the_page_and_names_a_withdrawal(space, visit):
    shop, owner = space("shop", policy="strict"), visit()
    shop.agent("Quiet one")
    credit = shop.propose("give_credit", customer="Ada")
    shop.dev.call(shop.token, "withdraw_proposal", proposal_id=credit)

    owner.go(shop, "history")

    expect(owner.page.locator(".queue li")).to_contain_text("Withdrawn")
    expect(owner.page.locator(".timeline")).to_contain_text("Withdrawn by agent Sample agent")
    expect(owner.page.locator("article")).not_to_contain_text("xpired")
    owner.field("Agent").select_option("Quiet one")
    owner.field("Tool").select_option("Place order")
    owner.sees("Nothing matches")


def test_a_quick_reason_keeps_what_was_typed(space, visit):
    shop, owner = space("shop", policy="strict"), visit()
    credit = shop.propose("give_credit", customer="Ada")
    owner.go(shop, "review")

    owner.click("Reject")
    owner.field("Reason").fill("Ask again on Monday")
    owner.submit("Not now")

    assert shop.proposal(credit)["reason"] == "Not now. Ask again on Monday"


def test_a_group_may_have_a_space_and_a_mistake_is_told_in_plain_words(space, visit):
    shop, owner = space("shop"), visit()
    owner.go(shop, "moderators")
    owner.click("Add a person")
    owner.field("Email address").fill("seller@example.com")
    owner.field("Groups").fill("sales@example.com")
    owner.click("Add")
    owner.sees("Groups: a group's name cannot have an @")
    owner.submit("Add", Groups="Sales  Team, leads")
    owner.go(shop, "sso")
    owner.click("Map a group")
    owner.field("Role").select_option("reviewer")
    owner.submit("Save", **{"Provider's group": "emea", "Groups here": "Sales Team, leads"})

    owner.sees("leads, sales team")
    assert shop.app.members.list(shop.owner)[0].groups == ["leads", "sales team"]

    owner.go(shop, "tokens")
    owner.click("Issue a token")
    owner.field("Name").fill("zero\u200bwidth")
    owner.click("Issue token")
    expect(owner.front.get_by_role("alert")).to_have_text(
        "Name: it has a character or a form that is not allowed here."
    )
