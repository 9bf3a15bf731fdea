"""Policies made from the menus alone."""

import pytest
from playwright.sync_api import expect

from greenroom.access import policies

TYPED = """# Agreed with finance.
rules:
  # Nobody remembers why.
  - name: odd
    effect: deny
    tools: [give_credit]
    when: length(arguments.customer) > `40`   # probably a paste
    expires_after_seconds: 600

  - {name: rest, effect: review}  # always last
"""


@pytest.fixture
def shop(space):
    return space("shop", policy="rules: [{name: everything, effect: auto_approve}]")


def credit(shop, cents, customer="Ada"):
    shop.dev.call(shop.token, "give_credit", customer=customer, cents=cents)
    return shop.call("list_inbox", status="all")[0]


def begin_rule(owner, effect, comparison, cents):
    owner.click("Add a rule")
    owner.field(effect).check()
    owner.field("Search tools").fill("credit")
    owner.click("Add give_credit")
    owner.click("Add a condition")
    owner.field("Argument 1").select_option("cents")
    owner.field("Comparison 1").select_option(comparison)
    owner.field("Value 1").fill(cents)


def test_a_budgeted_rule_and_a_two_person_rule_are_built_from_menus_and_decide_calls(shop, visit):
    for name in ("cashier", "treasurer"):
        shop.app.members.add(shop.owner, f"{name}@example.com", "reviewer", ["Finance"])
    credit(shop, 700)
    owner = visit()
    owner.go(shop, "policy")

    begin_rule(owner, "Approve at once", "is less than", "500")
    owner.field("Limit how much").check()
    owner.field("What is counted").select_option("Total of cents")
    owner.field("Up to").fill("900")
    owner.field("Counted for").select_option("Each customer")
    owner.sees("Approve calls of give_credit at once if cents is less than 500. Up to a total of")
    owner.sees("would have saved 0 reviews, added 1, and")
    assert owner.serious_findings() == []
    owner.submit("Add to draft")
    begin_rule(owner, "Ask a person", "is at least", "10000")
    owner.field("Approvals needed").select_option("Two people")
    owner.click("Add finance")
    owner.submit("Add to draft", Name="large")
    owner.sees("if cents is at least 10000. 2 people from finance must approve.")
    expect(owner.page.locator(".stat").filter(has_text="Reviews added")).to_contain_text("1")
    assert owner.serious_findings() == []
    owner.click("Save policy")
    owner.sees("Version 2 in force")

    made = [credit(shop, cents) for cents in (499, 400, 2, 500, 10_000)]
    assert [(each["status"], each["approvals_needed"]) for each in made] == [
        ("executed", 0),
        ("executed", 0),
        ("pending", 1),
        ("pending", 1),
        ("pending", 2),
    ]
    assert made[-1]["routing"]["reviewers"] == ["finance"]
    assert credit(shop, 2, "Grace")["status"] == "executed"


def test_what_menus_cannot_say_is_kept_through_a_change_a_move_and_an_undo(space, visit):
    shop, owner = space("shop", policy=TYPED), visit()
    owner.go(shop, "policy")
    owner.sees("Its condition was written in YAML, and is kept as it is.")

    owner.click("Change odd")
    owner.sees("Menus cannot say this condition")
    owner.submit("Change draft", Name="long names")
    owner.click("Move long names down")
    expect(owner.page.locator(".rule-list li").last).to_contain_text("long names")
    owner.click("Undo")
    owner.click("Save policy")
    owner.sees("Version 2 in force")

    wanted = TYPED.replace("name: odd", "name: long names")
    assert policies.current(shop.app.gate.view(shop.owner)).source == wanted
    owner.click("Edit as YAML")
    expect(owner.field("Rules, in YAML")).to_have_value(wanted)


def test_a_tool_that_was_typed_and_not_chosen_does_not_make_a_rule_for_every_tool(shop, visit):
    owner = visit()
    owner.go(shop, "policy")
    owner.click("Add a rule")
    owner.field("Deny").check()
    owner.sees("Deny every write. Reads stay open.")

    owner.field("Search tools").fill("give")
    owner.click("Add to draft")
    owner.field("Search tools").press("Enter")
    owner.submit("Add to draft")

    expect(owner.page.locator(".rule-list li")).to_have_count(2)
    owner.sees("Deny calls of give_credit.")


def test_on_a_phone_a_new_rule_and_the_button_that_saves_it_come_into_view(shop, visit):
    owner = visit(viewport={"width": 390, "height": 800})
    owner.go(shop, "policy")

    begin_rule(owner, "Approve at once", "is less than", "500")
    owner.submit("Add to draft")

    added = owner.page.locator(".rule-list").get_by_text("if cents is less than 500")
    expect(added).to_be_in_viewport()
    expect(owner.button("Save policy")).to_be_in_viewport()


def test_a_rule_is_made_from_a_card_with_its_tool_and_values(space, visit):
    shop, owner = space("shop", policy="strict"), visit()
    credit(shop, 300)
    owner.go(shop, "review")

    owner.page.get_by_role("link", name="Make a rule from this").click()
    owner.click("Add a condition")
    owner.field("Argument 1").select_option("cents")
    owner.sees("Approve calls of give_credit at once if cents is at most 300.")
    owner.submit("Add to draft")
    owner.click("Save policy")
    owner.sees("Version 2 in force")

    assert [credit(shop, cents)["status"] for cents in (299, 301)] == ["executed", "pending"]
