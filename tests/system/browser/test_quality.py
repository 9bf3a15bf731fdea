import pytest
from playwright.sync_api import expect

from tests.system.browser.test_forms import ORDER

FIRST_LOAD_BYTES = 150_000
SIZES = """() => ['navigation', 'resource'].flatMap((kind) => performance.getEntriesByType(kind))
  .map((entry) => [entry.transferSize, entry.decodedBodySize])"""
HIDE = """(hidden) => {
  Object.defineProperty(document, 'hidden', {value: hidden, configurable: true});
  document.dispatchEvent(new Event('visibilitychange'));
}"""
TOO_WIDE = """[...document.querySelectorAll('html, .page, article')]
  .some((each) => each.scrollWidth > each.clientWidth)"""


@pytest.fixture
def busy(space):
    """A workspace with something on its pages."""
    both = space("board", "outreach")
    ids = both.ideas("Win in 2 minutes", "No jumping", "w" * 200)
    both.app.gate.approve(both.owner, both.draft())
    both.app.gate.reject(both.owner, both.propose("cancel_round"), "Not now")
    both.call("set_challenge_status", challengeId=ids[2], status="approved")
    both.call("start_challenge", challengeId=ids[2])
    both.propose("resolve_challenge", challengeId=ids[2], result="chat_won")
    both.moderator_link()
    return both


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_every_page_fits_and_has_no_accessibility_finding(busy, visit, scheme, width):
    owner = visit(color_scheme=scheme, viewport={"width": width, "height": 800})
    findings = []
    for page in owner.pages(busy):
        owner.go(busy, page)
        findings += owner.findings()
        assert not owner.page.evaluate(TOO_WIDE), page
    assert findings == []


@pytest.mark.parametrize(("scheme", "width"), [("dark", 1280), ("light", 360)])
def test_each_state_of_review_fits_and_has_no_accessibility_finding(space, visit, scheme, width):
    shop = space("shop", policy="strict")
    terms = shop.propose("set_terms", text="One\nTwo")
    order = shop.propose("place_order", **ORDER)
    shop.call("set_terms", text="One\nThree")
    owner, findings = visit(color_scheme=scheme, viewport={"width": width, "height": 800}), []

    def check(text):
        owner.sees(text)
        findings.extend(owner.findings())
        assert not owner.page.evaluate(TOO_WIDE), text

    owner.go(shop, "review")
    owner.field("Select all").check()
    owner.click("Approve 2")
    check("Approve 2 proposals?")
    owner.page.goto(f"{owner.url}/#/{shop.id}/review/{order}")
    owner.click("Edit")
    check("In UTC+09:00")
    owner.click("Preview")
    check("This is what will run")
    owner.page.goto(f"{owner.url}/#/{shop.id}/review/{terms}")
    check("What it showed earlier")
    owner.click("Freeze")
    owner.submit("Freeze")
    shop.app.gate.reject(shop.owner, terms, "No")
    check("no longer waiting")
    assert findings == []


def test_dialogs_drafts_sign_in_and_the_overlay_have_no_serious_finding(space, visit):
    both = space("board", "outreach")
    ids = both.ideas("Win 3 fights without healing", "No jumping")
    both.draft()
    owner, findings = visit(), []
    for page, button in [
        ("review", "Reject"),
        ("control", "Edit Win 3 fights without healing"),
        ("tokens", "Issue a token"),
        ("influencers", "Import"),
    ]:
        owner.go(both, page)
        findings += owner.serious_findings()
        owner.click(button)
        expect(owner.page.locator("dialog :focus")).to_be_visible()
        findings += owner.serious_findings()
    both.call("open_vote", challengeIds=ids, durationSeconds=600)
    for path, text in (("/", "Sign in"), (f"/overlay?channel={both.id}", "Type !vote")):
        stranger = visit(f"{owner.url}{path}")
        stranger.sees(text)
        findings += stranger.serious_findings()
    assert findings == []


@pytest.mark.parametrize("page", ["review", "control"])
def test_the_first_load_is_small(busy, visit, page):
    signed_in = visit().page.context.storage_state()
    fresh = visit(f"{busy.dev.url}/#/{busy.id}/{page}", storage_state=signed_in)
    fresh.sees("won by chat")

    sent, unpacked = map(sum, zip(*fresh.page.evaluate(SIZES), strict=True))

    print(f"{page}: {sent} bytes sent, {unpacked} unpacked")
    assert sent < FIRST_LOAD_BYTES


def test_a_hidden_tab_stops_polling_and_catches_up_when_shown(space, visit):
    show, owner, polls = space(), visit(), []
    owner.go(show, "review")
    page = owner.page
    with page.expect_response(lambda reply: reply.status == 304):
        pass

    page.evaluate(HIDE, True)
    page.on("request", lambda request: polls.append(request.url))
    show.propose("cancel_round")
    page.wait_for_timeout(2500)
    assert polls == []

    page.evaluate(HIDE, False)
    owner.reads("Cancel round")


def test_an_outage_is_announced_and_the_page_recovers_by_itself(space, visit):
    show, owner = space(), visit()
    owner.go(show, "review")

    owner.page.context.set_offline(True)
    owner.sees("Greenroom is not answering")
    show.propose("cancel_round")
    owner.page.context.set_offline(False)

    owner.reads("Cancel round")
    expect(owner.page.get_by_role("alert")).to_have_count(0)
