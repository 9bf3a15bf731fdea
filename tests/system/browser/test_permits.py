"""Approving a call and allowing more like it, and what a card says of the agent's reads."""

from playwright.sync_api import expect


def test_a_permit_is_given_covers_pending_calls_is_used_and_is_revoked(space, visit):
    shop, owner = space("shop", policy="strict"), visit(viewport={"width": 390, "height": 800})

    def credit(cents, remark="Late"):
        shop.dev.call(
            shop.token, "give_credit", customer=f"no. {cents}", cents=cents, remark=remark
        )
        return shop.call("list_inbox", status="all")[0]["id"]

    def statuses(*ids):
        return [shop.proposal(id)["status"] for id in ids]

    first, covered, large, other = credit(500), credit(400), credit(900), credit(1, "Gift")
    # Signing in may open this same card, whose dialog the change of address would then close.
    owner.go(shop, "permits")
    owner.page.goto(f"{owner.url}/#/{shop.id}/review/{first}")
    owner.click("Approve and allow more")
    owner.sees("Also approve 3 other pending proposals")
    owner.field("Later remark").select_option("Only Late")
    owner.field("Later cents").select_option("At most")
    owner.field("Also approve 1 other pending proposal").check()
    expect(owner.page.locator(".covered")).to_have_text("Credit 400 cents to no. 400")
    assert owner.serious_findings() == []
    owner.click("Approve and allow")
    owner.submit("Yes, approve")
    owner.sees("Approved 1 of 1 other proposal.")

    allowed = credit(300)
    assert statuses(first, covered, allowed) == ["executed"] * 3
    assert statuses(large, other, credit(501)) == ["pending"] * 3
    owner.page.goto(f"{owner.url}/#/{shop.id}/history/{allowed}")
    owner.sees("owner allowed this in advance")

    owner.go(shop, "permits")
    owner.sees("1 of 20")
    owner.click("Revoke the permit of Sample agent for give_credit")
    owner.submit("Revoke")
    owner.sees("No permits")
    assert statuses(credit(200)) == ["pending"]


def test_a_card_lists_recent_reads_and_offers_no_permit_where_the_rule_forbids_one(space, visit):
    own = space("notes", policy="rules: [{name: all, effect: review, permits: false}]")
    own.dev.call(own.token, "read_note", name="from a stranger")
    own.propose("write_note", text="Hi")
    owner = visit()

    owner.go(own, "review")

    owner.sees("In the half hour before, this agent read: Read note.")
    expect(owner.button("Approve and allow more")).to_have_count(0)
