import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.system.browser.studio import host_of, overlay_of

TEXTS = {
    "wide": "W",
    "korean": "보스를 맨손으로 잡고 살아남기 ",
    "thai": "ชนะด้วยปืนพกเท่านั้นที่นี่",
    "arabic": "اهزم الزعيم بدون قفز! ",
    "stacked": "Z" + "\u0301\u0316\u0308\u0317" * 4,
}
# Every box that leaves its parent or the screen, or overlaps a sibling.
MISPLACED = """() => {
  const box = (element) => element.getBoundingClientRect();
  const within = (a, b) =>
    a.left >= b.left - 1 && a.right <= b.right + 1 &&
    a.top >= b.top - 1 && a.bottom <= b.bottom + 1;
  const apart = (a, b) =>
    a.right <= b.left + 1 || b.right <= a.left + 1 ||
    a.bottom <= b.top + 1 || b.bottom <= a.top + 1;
  const isBlock = (element) =>
    element.tagName !== "I" && getComputedStyle(element).display !== "inline";
  const screen = new DOMRect(0, 0, innerWidth, innerHeight);
  const misplaced = (element) =>
    !within(box(element), screen) ||
    !within(box(element), box(element.parentElement)) ||
    [...element.parentElement.children].some(
      (other) => other !== element && isBlock(other) && !apart(box(element), box(other)));
  const blocks = [...document.querySelectorAll("main *")].filter(isBlock);
  return blocks.filter(misplaced).map((element) => element.outerHTML.slice(0, 80));
}"""


def longest(kind, length, start=""):
    return (start + TEXTS[kind] * length)[:length].strip()


def fits(overlay, text):
    overlay.page.reload()
    overlay.sees(text)
    assert overlay.page.evaluate(MISPLACED) == []


@pytest.mark.parametrize("kind", ["wide", "mixed"])
def test_nothing_overlaps_or_leaves_the_screen_in_any_phase_at_the_limits(space, visit, kind):
    show, kinds = space(), [*TEXTS] if kind == "mixed" else [kind]
    rules = {"challengePoints": 100_000, "sweepEnabled": True, "sweepPercent": 1000}
    show.app.workspaces.change(show.owner, rules | {"autoNext": True, "autoNextSeconds": 300})
    texts = [longest(kinds[n % len(kinds)], 500, f"{n} ") for n in range(21)]
    ids = show.ideas(*texts, author=longest(kinds[-1], 40))
    limits = {"game": longest(kinds[0], 100), "timeLimitSeconds": 3600, "maxAttempts": 99}
    show.call("update_challenge", challengeId=ids[10], updates=limits)
    show.call("set_round_name", name=longest(kinds[-2 % len(kinds)], 60))
    overlay = overlay_of(show, visit)

    for id in ids[:10]:
        show.call("set_challenge_status", challengeId=id, status="queued")
    fits(overlay, "Type !challenge")
    for id in ids[:10]:
        show.call("resolve_challenge", challengeId=id, result="skipped")
        show.call("correct_result", challengeId=id, result="streamer_won")
    vote = show.call("open_vote", challengeIds=ids[10:20], durationSeconds=900, winnersCount=9)
    fits(overlay, "Type !vote")
    show.call("close_vote", ballotId=vote["id"])
    show.call("resolve_challenge", challengeId=ids[11], result="skipped")
    fits(overlay, "Next in")
    show.call("start_challenge", challengeId=ids[10])
    fits(overlay, "0 of 99 attempts")
    for id in (ids[10], *ids[12:19]):
        show.call("resolve_challenge", challengeId=id, result="skipped")
    show.call("complete_round")
    fits(overlay, "Streamer wins")


def test_the_longest_lineup_fits(space, visit):
    show = space()
    ids = show.ideas(*(longest("wide", 64, f"{n} ") for n in range(21)))
    show.call("set_round_name", name=longest("wide", 60))
    for id in ids[:20]:
        show.call("set_challenge_status", challengeId=id, status="queued")
        show.call("resolve_challenge", challengeId=id, result="skipped")
    show.call("set_challenge_status", challengeId=ids[20], status="approved")
    show.call("start_challenge", challengeId=ids[20])
    show.call("resolve_challenge", challengeId=ids[20], result="chat_won")

    fits(overlay_of(show, visit), "Chat won")


def test_each_script_is_drawn_with_a_real_font_in_its_own_direction(space, visit):
    show, kinds = space(), ("korean", "thai", "arabic", "stacked")
    ids = show.ideas(*(TEXTS[kind] for kind in kinds))
    show.call("open_vote", challengeIds=ids, durationSeconds=900)
    page = overlay_of(show, visit).page
    titles = page.locator("li .words")

    expect(titles.nth(2)).to_have_css("direction", "rtl")
    expect(titles.nth(0)).to_have_css("direction", "ltr")
    assert len(titles.nth(3).text_content()) == 4
    # A font that lacks two letters draws the same empty box for both.
    drawn = """(letter) => {
      const canvas = document.createElement("canvas"), pen = canvas.getContext("2d");
      pen.font = getComputedStyle(document.querySelector("li .words")).font;
      pen.fillText(letter, 10, 40);
      return canvas.toDataURL();
    }"""
    assert len({page.evaluate(drawn, letter) for letter in "보스ชนهز"}) == 6


def test_no_code_of_an_invisible_character_goes_on_air_or_into_the_control_room(space, visit):
    show = space()
    [idea] = show.ideas("No\u200bjumping in 90 seconds", author="SampleOtter")
    show.call("set_challenge_status", challengeId=idea, status="approved")
    show.call("start_challenge", challengeId=idea)

    for screen in (overlay_of(show, visit), host_of(show, visit())):
        screen.sees("SampleOtter · 1:30 limit")
        expect(screen.page.locator("main")).not_to_contain_text("[U+")


def test_the_overlay_keeps_the_servers_time_rides_out_an_outage_and_blanks_when_private(
    space, visit
):
    show = space()
    show.call("open_vote", challengeIds=show.ideas("One", "Two"), durationSeconds=600)
    overlay = overlay_of(show, visit)
    page = overlay.page
    page.clock.set_system_time(datetime.now(UTC) + timedelta(hours=3))
    page.reload()
    expect(page.get_by_role("timer")).to_contain_text(re.compile(r"9:\d\d"))
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgba(0, 0, 0, 0)"

    with page.expect_event("requestfailed"):
        page.context.set_offline(True)
    show.call("set_round_name", name="Back again")
    overlay.sees("Type !vote")
    page.context.set_offline(False)
    overlay.sees("Back again")

    show.app.workspaces.change(show.owner, {"publicPage": False})
    expect(page.locator("main")).to_be_empty()
