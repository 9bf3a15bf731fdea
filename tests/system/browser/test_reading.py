"""A card shows what would be sent, however small or invisible the difference."""

import json

from playwright.sync_api import expect

from tests.upstream.connected import document, json_body
from tests.upstream.fakes import JSON, Api, serving

TEXT = "".join(f"Rule {n}: pay within 14 days.\n" for n in range(20))
PAGE = {"type": "object", "properties": {"title": {"type": "string"}, "text": {"type": "string"}}}
WIKI = document({"/terms": {"get": {}, "patch": {"operationId": "edit", **json_body(PAGE)}}})
FLAG = "\U0001f3f4\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"


def test_characters_that_reorder_or_hide_text_are_shown_by_their_code(space, visit):
    shop = space("shop", policy="strict")
    shop.propose("give_credit", customer=f"{FLAG} \u202e0001$\U000e0041")
    owner = visit()
    owner.go(shop, "review")

    owner.reads(f"{FLAG} [U+202E]0001$[U+E0041]")
    expect(owner.page.locator(".queue li")).to_contain_text("[U+202E]")


def test_a_connected_write_is_compared_by_word_edited_and_sent(space, visit, dev, tmp_path):
    desk = space("shop", policy="strict")
    (file := tmp_path / "wiki.json").write_text(json.dumps(WIKI))
    text = TEXT.replace("10: pay within 14", "10: pay within 41").removesuffix("\n")
    with serving(Api()) as wiki:
        wiki.answer = lambda _: (200, JSON, {"title": "Terms", "text": TEXT})
        dev.cli(
            "connection", "add", desk.id, "wiki", "--openapi", str(file), "--base-url", wiki.url
        )
        desk.token = dev.cli("token", "issue", desk.id, "Editor")["token"]
        desk.propose("wiki_edit", body={"title": "Terms", "text": text})
        owner = visit()
        owner.go(desk, "review")

        expect(owner.page.locator(".diff mark")).to_have_text(["14", "41", "LF", "no line break"])
        assert owner.serious_findings() == []
        owner.decide("e")
        expect(owner.button("Preview")).to_be_visible()
        owner.field("Title").fill("Our terms")
        owner.click("Preview")
        edits = owner.front.locator("h3 + .changes b")
        expect(edits).to_have_text(["Body \N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK} Title"])
        owner.click("Save and approve")
        owner.sees("Nothing to review")
        owner.go(desk, "history")
        owner.sees("What came back")

    sent = [each.json for each in wiki.received if each.method == "PATCH"]
    assert sent == [{"title": "Our terms", "text": text}]
