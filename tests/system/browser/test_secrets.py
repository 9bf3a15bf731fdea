"""Revealing a secret, editing around it, and erasing a proposal."""

from playwright.sync_api import expect

SECRET = "correct-horse-battery"
TEXT = f"DEBUG=1\nAPI_KEY={SECRET}\n"


def test_a_secret_is_revealed_kept_through_an_edit_and_erased(space, visit, app):
    shop = space("shop", policy="strict")
    id = shop.propose("set_terms", text=TEXT)
    app.members.add(shop.owner, "viewer@example.com", "viewer")
    viewer = visit(app.people.link_for(shop.owner, "viewer@example.com").url)
    owner = visit()
    for each in (viewer, owner):
        each.go(shop, "review")
        each.sees("1 secret masked.")
        assert SECRET not in each.page.content()
    expect(viewer.button("Reveal")).to_have_count(0)

    owner.click("Reveal")
    owner.sees(SECRET)
    assert owner.serious_findings() == []
    owner.click("Hide")
    expect(owner.page.get_by_text(SECRET)).to_have_count(0)
    owner.decide("e")
    expect(owner.button("Preview")).to_be_visible()
    owner.approve_edit(Text=owner.field("Text").input_value().replace("DEBUG=1", "DEBUG=0"))
    sent = app.gate.reveal(shop.owner, id).edits["text"].after
    assert sent == f"DEBUG=0\nAPI_KEY={SECRET}"

    viewer.go(shop, "history")
    viewer.reads("Change the terms")
    expect(viewer.button("Erase…")).to_have_count(0)
    owner.go(shop, "history")
    owner.sees("1 secret masked.")
    owner.click("Erase…")
    owner.submit("Erase")

    for each in (owner, viewer):
        each.reads("(erased)")
        expect(each.page.get_by_text("Change the terms")).to_have_count(0)
    expect(owner.button("Erase…")).to_have_count(0)
