import pytest
from playwright.sync_api import expect

ORDER = {
    "reference": 9007199254740993,
    "amount": "19.90",
    "due": "2031-03-04",
    "pickup": "2031-03-04T09:30:00+09:00",
    "payment": {"kind": "card", "last_four": "0042"},
    "lines": [{"sku": "mug", "remark": ""}, {"sku": "cap", "quantity": 2}],
    "extras": {"gift": True},
}


@pytest.fixture
def shop(space):
    return space("shop", policy="strict")


def editing(shop, visit):
    proposal_id = shop.propose("place_order", **ORDER)
    owner = visit()
    owner.go(shop, "review")
    owner.click("Edit")
    expect(owner.field("Reference")).to_have_value("9007199254740993")
    return owner, proposal_id


def edits(shop, proposal_id):
    return {name: edit["after"] for name, edit in shop.proposal(proposal_id)["edits"].items()}


def test_each_kind_of_argument_has_a_field_and_only_what_was_touched_changes(shop, visit):
    owner, proposal_id = editing(shop, visit)

    owner.field("Priority").select_option("3")
    owner.field("Kind of Payment").select_option("Transfer")
    owner.approve_edit(
        Reference="9007199254740995",
        Amount="20.10",
        Due="2031-04-01",
        Pickup="2031-03-05T10:00",
        Iban="XX00",
        Quantity="5",
    )

    assert edits(shop, proposal_id) == {
        "reference": 9007199254740995,
        "amount": "20.10",
        "priority": 3,
        "due": "2031-04-01",
        "pickup": "2031-03-05T10:00:00+09:00",
        "payment": {"kind": "transfer", "iban": "XX00"},
        "lines": [
            {"sku": "mug", "quantity": 5, "remark": ""},
            {"sku": "cap", "quantity": 2, "remark": ""},
        ],
    }


def test_json_is_checked_as_it_is_typed(shop, visit):
    owner, proposal_id = editing(shop, visit)

    for text, problem in [('{"gift": ', "not valid JSON"), ("[1]", "must be an object")]:
        owner.field("Extras").fill(text)
        owner.sees(problem)
        assert not owner.field("Extras").evaluate("box => box.form.checkValidity()")
    owner.approve_edit(Extras='{"gift": false, "card": ""}')

    assert edits(shop, proposal_id) == {"extras": {"gift": False, "card": ""}}


def test_a_long_text_is_shown_as_a_line_diff(shop, visit):
    lines = [f"Clause {number}" for number in range(40)]
    shop.call("set_terms", text="\n".join(lines))
    shop.propose("set_terms", text="\n".join([*lines[:20], "No refunds", *lines[21:]]))
    owner = visit()
    owner.go(shop, "review")

    expect(owner.page.locator(".diff .removed")).to_have_text(["−Removed: Clause 20"])
    expect(owner.page.locator(".diff .added")).to_have_text(["+Added: No refunds"])
    expect(owner.page.locator(".diff .kept")).to_have_count(6)
    owner.click("Show 17 unchanged lines")
    expect(owner.page.locator(".diff .kept")).to_have_count(23)
