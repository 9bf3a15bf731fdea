"""A streamer at a desk and a moderator on a phone, each acting on what the other has changed."""

import re
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from tests.system.browser.studio import host_of, overlay_of

PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def show(space):
    return space()


@pytest.fixture
def streamer(show, visit):
    return host_of(show, visit())


@pytest.fixture
def moderator(show, visit):
    return host_of(show, visit(show.moderator_link("Ben"), **PHONE))


def status(show, id):
    return next(each for each in show.call("get_board")["challenges"] if each["id"] == id)["status"]


def start(show, id):
    show.call("set_challenge_status", challengeId=id, status="queued")
    show.call("start_challenge", challengeId=id)


def save(host, card):
    button = host.page.locator(".card", has_text=card).get_by_role("button", name="Save")
    button.click()
    host.idle()
    return button


def test_take_down_does_not_void_what_has_started_since_even_on_a_double_tap(
    show, streamer, moderator
):
    [id] = show.ideas("Rude words")
    moderator.click("Take down Rude words")
    streamer.click("Edit Rude words")
    streamer.submit("Save", Title="Kind words")
    streamer.click("Approve: Kind words")
    streamer.click("Start now: Kind words")
    streamer.submit("Start now")

    moderator.at_once_when(
        "document.querySelector('dialog [role=alert]')",
        "document.querySelector('dialog footer button').click()",
    )
    moderator.button("Take down").tap()
    moderator.is_told("This has changed")
    expect(moderator.button("Take down")).to_be_enabled()
    expect(moderator.front.locator(".changes").first).to_contain_text("Voided")
    expect(moderator.front.locator(".outdated")).to_contain_text("Awaiting review")
    assert moderator.serious_findings() == []
    assert status(show, id) == "active"
    moderator.submit("Take down")
    assert status(show, id) == "voided"


def test_also_ban_names_the_running_challenge_that_it_would_void(show, moderator):
    running, _ = show.ideas("Fair dare", "Rude words", author="Troll")
    start(show, running)
    moderator.click("Take down Rude words")
    expect(moderator.front).not_to_contain_text("Fair dare")
    moderator.field("Also ban Troll").tap()
    expect(moderator.front.get_by_text("which voids “Fair dare”")).to_be_in_viewport()
    moderator.submit("Take down")
    assert status(show, running) == "voided"


def test_a_suggested_name_does_not_replace_one_that_was_just_typed(show, streamer, moderator):
    start(show, *show.ideas("Fair dare"))
    moderator.click("Suggest a name")
    streamer.click("Rename the round")
    streamer.submit("Save", Name="Charity Night")
    moderator.click("Use it")
    moderator.is_told("This has changed")
    moderator.sees("Charity Night")
    moderator.click("Cancel")
    assert show.call("get_board")["session"]["name"] == "Charity Night"


def test_a_result_can_be_changed_after_a_conflict_and_a_past_round_renamed(show, streamer):
    [id] = show.ideas("Fair dare")
    start(show, id)
    show.call("resolve_challenge", challengeId=id, result="skipped")
    streamer.click("Change the result of Fair dare")
    show.call("correct_result", challengeId=id, result="chat_won")
    streamer.field("Result").select_option("Streamer won")
    streamer.click("Save")
    streamer.is_told("This has changed")
    assert status(show, id) == "chat_won"
    streamer.submit("Save")
    assert status(show, id) == "streamer_won"

    show.call("complete_round")
    show.call("start_next_round")
    streamer.go(show, "rounds")
    streamer.click("Rename Round 1")
    streamer.submit("Save", Name="Opening night")
    expect(streamer.page.get_by_role("heading", name="Opening night")).to_be_visible()


def test_two_saves_of_the_rules_lose_nothing_and_an_empty_box_saves_nothing(show, streamer, visit):
    def saved(name):
        return show.app.workspaces.settings(show.app.workspaces.get(show.owner))[name]

    show.app.workspaces.change(show.owner, {"blockedWords": ["old", "gone"], "scoring": "classic"})
    other = host_of(show, visit())
    for host, words, bonus in ((streamer, "old\ndarn", "5"), (other, "old\ngone\nheck", "7")):
        host.go(show, "rules")
        host.field("One word or phrase").fill(words)
        host.field("Bonus").fill(bonus)
    with other.holding("**/settings"):
        other.page.locator(".card", has_text="Blocked").get_by_role("button", name="Save").click()
        save(streamer, "Blocked words")
    expect(other.field("One word or phrase")).to_have_value("old\ndarn\nheck")
    assert saved("blockedWords") == ["old", "darn", "heck"]

    save(streamer, "Scoring preset")
    save(other, "Scoring preset")
    other.sees("“Bonus for winning the round” to 5")
    assert saved("roundBonus") == 5
    expect(save(other, "Scoring preset")).to_be_disabled()
    assert saved("roundBonus") == 7

    other.field("Points for winning").fill("")
    save(other, "Scoring preset")
    expect(other.field("Points for winning")).to_be_focused()
    assert saved("challengePoints") == 1


def test_failure_conditions_are_labelled_and_an_undone_clock_goes_on(show, streamer, visit):
    [id] = show.ideas("Fair dare")
    show.call("update_challenge", challengeId=id, updates={"failureConditions": ["You fall"]})
    start(show, id)
    expect(streamer.page.locator(".running p", has_text="You fall")).to_contain_text("Fails if")
    clock = streamer.page.locator(".running .clock")
    expect(clock).to_contain_text(re.compile("Elapsed(?!0:0[012])"))
    streamer.click("Chat won")
    streamer.click("Undo: Fair dare")
    streamer.submit("Undo")
    streamer.click("Start: Fair dare")
    streamer.submit("Start")
    # Paused, the clock shows the same time on every page and however slow this machine is.
    streamer.click("Pause")
    attempt = show.call("get_board")["activeRound"]
    paused, started = (datetime.fromisoformat(attempt[name]) for name in ("pausedAt", "startedAt"))
    assert attempt["secondsPlayed"] >= 2
    expected = attempt["secondsPlayed"] + (paused - started).total_seconds()
    for each in (clock, overlay_of(show, visit).page.get_by_role("timer")):
        expect(each).to_contain_text("Paused")
        minutes, seconds = map(int, each.locator("b").inner_text().split(":"))
        assert 60 * minutes + seconds == pytest.approx(expected, abs=1)


def test_an_error_leaves_with_the_next_success_or_after_a_while(show, streamer):
    streamer.page.clock.install(time=datetime.now(UTC))
    error = streamer.page.locator(".toast.bad")

    def fail(button):
        streamer.page.route("**/preview", lambda route: route.abort(), times=1)
        streamer.click(button)
        expect(error).to_contain_text("Nothing was done")

    fail("Open submissions")
    streamer.click("Open submissions")
    assert error.count() == 0
    fail("Close submissions")
    streamer.page.clock.fast_forward(15_000)
    expect(error).to_have_count(0)


def test_a_conflict_below_a_long_form_comes_into_view_on_a_phone(show, moderator):
    [id] = show.ideas("Fair dare")
    moderator.click("Edit Fair dare")
    moderator.field("Title").fill("Mine")
    show.call("update_challenge", challengeId=id, updates={"title": "Theirs", "maxAttempts": 3})
    moderator.button("Save").tap()
    expect(moderator.front.get_by_role("alert")).to_be_in_viewport()
    moderator.submit("Save")
    [saved] = show.call("get_board")["challenges"]
    assert (saved["title"], saved["maxAttempts"]) == ("Mine", 3)


def test_a_plain_button_asks_if_its_plan_changes_on_the_way(show, streamer):
    [id] = show.ideas("Fair dare")
    start(show, id)
    with streamer.holding("**/adjust_attempts?digest=*"):
        with streamer.page.expect_response("**/adjust_attempts/preview"):
            streamer.button("One more attempt").press("Enter")
        show.call("adjust_attempts", challengeId=id, delta=1)
    streamer.is_told("This has changed")
    assert show.call("get_board")["activeRound"]["attemptsUsed"] == 1
    streamer.submit("Adjust attempts")
    assert show.call("get_board")["activeRound"]["attemptsUsed"] == 2
