"""Change sets, writes that are approved together, and undo."""

import re

import pytest
from playwright.sync_api import expect

from tests.harness.demo_shop import ORDERS, address_from, change_set, connected_shop, move, refund
from tests.harness.running import eventually
from tests.system.browser.test_write_cards import PHONE, open_on


@pytest.fixture
def team(space, app, tmp_path):
    made = space()
    with connected_shop(app, made.owner, tmp_path) as made.shop:
        made.owner = app.workspaces.owner(made.id)
        yield made


def propose_set(team, *steps):
    return team.propose("propose_changes", **change_set(*steps))


def propose_each(team, *steps):
    return [team.propose(tool, **arguments) for tool, arguments in steps]


def ends(team, id, status="executed"):
    eventually(lambda: team.proposal(id)["status"] == status)


def things(console):
    return console.page.locator("article .thing")


def steps(console):
    return console.page.locator("article .steps > li")


def test_a_step_is_dropped_and_another_edited_with_each_new_preview_in_place(team, visit):
    id = propose_set(team, move(1, "Halfway"), move(1), move(2), move(3, address_from(3)), move(4))
    owner = open_on(visit, team, id)
    expect(things(owner).first).to_contain_text('Before: "Old"After: "New"')
    expect(steps(owner).nth(3)).to_contain_text("Uses body.address from step 3")
    assert owner.serious_findings() == []

    owner.click("Drop step 2")
    expect(things(owner).first).to_contain_text('After: "Halfway"')
    owner.click("Put back step 2")
    expect(owner.button("Discard")).to_have_count(0)
    owner.click("Drop step 3")
    expect(steps(owner).nth(3)).to_contain_text("Dropped")
    owner.click("Edit step 5")
    owner.submit("Preview", Address="Mine")
    expect(things(owner)).to_have_text([re.compile('"New"'), re.compile('"Mine"')])
    assert team.proposal(id)["status"] == "pending"
    owner.decide("a")

    ends(team, id)
    assert team.shop.addresses(1, 2, 3, 4) == ["New", "Old", "Old", "Mine"]


def test_neither_a_hasty_key_nor_a_bulk_approval_runs_a_step_that_was_dropped(team, visit):
    id = propose_set(team, move(1), move(2))
    owner = open_on(visit, team, id)

    with owner.holding("**/preview"):
        owner.button("Drop step 2").click()
        owner.press("a")
    owner.sees("Your version")
    owner.field("Select all on this page").check()
    owner.click("Approve 1")
    owner.submit("Yes, approve")

    ends(team, id)
    assert team.shop.addresses(1, 2) == ["New", "Old"]


def test_a_colleagues_drop_is_kept_when_it_arrives_under_a_draft(team, visit, app):
    app.members.add(team.owner, "ada@example.com", "reviewer", [])
    app.workspaces.set_policy(team.owner, "rules: [{name: two, effect: review, approvals: 2}]")
    ada = app.members.principal(team.owner.workspace, "ada@example.com", via="console")
    id = propose_set(team, move(1), move(2), move(3))
    owner = open_on(visit, team, id)
    owner.click("Drop step 1")

    theirs = {"drop": [3]}
    app.gate.approve(ada, id, theirs, app.gate.preview_edit(ada, id, theirs)["digest"])

    owner.sees("1 step, and 2 dropped")
    owner.decide("a")
    owner.sees("It has 1 of 2 approvals")
    assert team.proposal(id)["edits"]["drop"]["after"] == [1, 3]


def test_fifty_steps_fit_a_phone_and_a_double_tap_drops_one(team, visit):
    owner = open_on(visit, team, propose_set(team, *map(move, ORDERS)), **PHONE)
    expect(things(owner)).to_have_count(50)

    owner.button("Drop step 40").dblclick()

    owner.sees("49 steps, and 1 dropped")
    expect(steps(owner).nth(39)).to_be_in_viewport()
    expect(steps(owner).nth(39).locator(".fold")).to_be_focused()
    expect(owner.button("Approve")).to_be_in_viewport()
    assert owner.page.locator("article").evaluate("it => it.scrollWidth <= it.clientWidth")


def test_a_failed_set_says_what_happened_and_goes_on_without_the_step_that_failed(team, visit):
    id = propose_set(team, move(1), refund(2, cents=5000), move(3))
    team.app.gate.approve(team.owner, id)
    ends(team, id, "failed")
    owner = visit()
    owner.go(team, "attention")

    happened = owner.page.get_by_label("What happened").locator("li")
    expect(happened).to_have_text(["Happened step 1", "Failed step 2", "Not sent step 3"])
    expect(owner.button("Continue")).to_be_visible()
    owner.click("Review again")
    owner.submit("Review again")
    owner.click("Drop step 2")
    expect(owner.button("Drop step 1")).to_have_count(0)
    owner.decide("a")

    ends(team, id)
    assert [team.shop.order(each)["version"] for each in (1, 2, 3)] == [2, 1, 2]


def test_a_group_is_approved_in_order_and_what_a_failure_stopped_is_continued(team, visit):
    ids = propose_each(team, move(1, "Halfway"), move(1), refund(2, cents=5000))
    other = team.agent("Another agent")
    team.app.gate.call(other, *move(9))
    ids += propose_each(team, move(3), move(4))
    owner = open_on(visit, team, ids[1])
    owner.sees("Decide that one first")
    link = owner.page.get_by_role("link", name="an earlier proposal")
    expect(link).to_have_attribute("href", f"#/{team.id}/review/{ids[0]}")
    expect(owner.page.locator(".queue li").last).to_contain_text("Another agent")

    owner.field("5 sent together by Sample agent").check()
    owner.click("Approve 5")
    owner.submit("Yes, approve")
    ends(team, ids[-1], "failed")
    assert team.shop.addresses(1, 3, 4) == ["New", "Old", "Old"]
    owner.go(team, "attention")
    owner.click("Continue all")
    owner.submit("Continue them")

    ends(team, ids[-1])
    assert team.shop.addresses(3, 4, 9) == ["New", "New", "Old"]


def test_the_keep_going_box_sends_what_comes_after_a_failure(team, visit):
    ids = propose_each(team, refund(1, cents=5000), move(2))
    owner = visit(**PHONE)
    owner.go(team, "review")

    owner.field("Select all on this page").check()
    owner.click("Approve 2")
    owner.field("Keep going if one fails").check()
    owner.submit("Yes, approve")

    ends(team, ids[0], "failed")
    ends(team, ids[1])


def test_a_card_and_a_bulk_approval_warn_of_an_earlier_write_that_was_rejected(team, visit):
    ids = propose_each(team, move(1), move(2), move(3))
    team.app.gate.reject(team.owner, ids[0], "Not that one")
    owner = open_on(visit, team, ids[1])
    owner.sees("1 was rejected")

    owner.field("2 sent together").check()
    owner.click("Approve 2")

    expect(owner.front).to_contain_text("They may depend on 1 earlier write")
    expect(owner.front.locator("li")).to_have_text(["Update order 1: address New Rejected"])


def test_a_write_says_beside_approve_whether_it_can_be_undone(team, visit):
    propose_each(team, move(1), refund(2))
    propose_set(team, move(3), refund(4))
    owner = visit()
    owner.go(team, "review")

    for words in "Can be undone", "Cannot be undone", "Can be partly undone":
        expect(owner.page.locator(".reading > footer")).to_contain_text(words)
        owner.press("j")


def test_an_undo_keeps_a_colleagues_change_unless_its_step_is_put_back(team, visit):
    id = propose_set(team, move(1), move(2), move(3), refund(4))
    team.app.gate.approve(team.owner, id)
    ends(team, id)
    for order in 2, 3:
        team.shop.change(order, address="A colleague's")
    owner = visit(**PHONE)
    owner.page.goto(f"{owner.url}/#/{team.id}/history/{id}")

    owner.button("Undo").dblclick()

    owner.sees("Left out, to keep what someone has changed since")
    expect(things(owner)).to_have_count(1)
    expect(owner.page.locator("article")).to_contain_text("Not undone by thisRefund order 4")
    assert owner.serious_findings() == []
    owner.click("Put back step 1")
    owner.sees("Put back, so it overwrites")
    owner.click("Approve")
    ends(team, undo := team.proposal(id)["undone_by"])
    assert team.shop.addresses(1, 2, 3) == ["Old", "A colleague's", "Old"]
    owner.page.goto(f"{owner.url}/#/{team.id}/history/{id}")
    owner.page.get_by_role("link", name="an undo").click()
    owner.sees("This undoes an earlier proposal")
    assert owner.page.url.endswith(undo)
