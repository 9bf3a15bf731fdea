import re
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.system.browser.stage import MARKUP
from tests.system.browser.studio import host_of, overlay_of

BOSS, FEET, BACKWARDS = "Beat the boss in 2 minutes, 3 tries", "Feet on the floor", "Walk backwards"
RUDE = "No jumping for the whole of the match, not even once, and then say SOMETHING RUDE"


def test_two_people_run_a_show_in_which_everything_goes_wrong_and_is_put_right(space, visit):
    show = space()
    show.app.workspaces.change(show.owner, {"autoNext": True, "autoNextSeconds": 300})
    ana, ben = host_of(show, visit()), host_of(show, visit(show.moderator_link("Ben")))
    overlay = overlay_of(show, visit)
    scores = overlay.page.locator(".scores b")

    # A Cancel dialog is left open while the other person cancels.
    ben.click("Cancel round")
    ana.click("Cancel round")
    ana.submit("Cancel the round")
    ben.click("Cancel the round")
    ben.is_told("This has changed")
    expect(ben.front.locator(".outdated")).to_contain_text("Cancel round 1")
    ben.click("Cancel")
    overlay.sees("Round 2")

    ana.click("Open submissions")
    overlay.sees("Type !challenge and your idea")
    for name, text in (("Otter", BOSS), ("Heron", RUDE), ("Troll", "Sneaky insult")):
        ana.say(name, f"!challenge {text}")
    ben.click("Add an idea")
    ben.submit("Add idea", Text=BACKWARDS, Author="Moth")
    ben.sees("SOMETHING RUDE")

    # Both clean the same title.
    for host in (ana, ben):
        host.page.get_by_role("button", name="Edit No jumping").press("Enter")
    ana.submit("Save", Title="No jumping")
    ben.field("Title").fill(FEET)
    ben.click("Save")
    ben.is_told("This has changed")
    expect(ben.front.locator(".changes .before").first).to_contain_text("No jumping")
    ben.submit("Save")

    # The shortlist is shared, and grows under an open dialog.
    ana.shortlist(BOSS)
    ben.shortlist(FEET)
    ana.go(show, "rounds")
    ana.go(show, "control")
    ana.click("Put to a vote")
    expect(ana.front).to_contain_text(FEET)
    ben.shortlist("Sneaky insult")
    ben.shortlist(BACKWARDS)
    ana.sees("4 on the shortlist")
    ana.click("Open vote")
    ana.is_told("This has changed")
    expect(ana.front).to_contain_text(BACKWARDS)
    ana.field("Winners").fill("1")
    expect(ana.front.locator(".changes").first).to_contain_text(re.compile("Winners.*1$"))
    ana.submit("Open vote", Duration="600")

    # The only winner is rejected, and its voter votes again.
    ben.say("Cy", "!vote 4")
    ben.click("Close vote")
    ben.sees("Lineup")
    ben.click(f"Reject {BACKWARDS}")
    ben.submit("Reject")
    ana.sees("Every winner was rejected")
    ana.click("Reopen vote")
    expect(ana.field("Duration")).to_have_value("30")
    ana.submit("Reopen", Duration="600")
    ana.click("Add 30 seconds")
    expect(overlay.page.get_by_role("timer")).to_contain_text("10:")
    ben.say("Cy", "!vote 3")
    expect(overlay.page.locator(".votes")).to_have_text(["0", "0", "1"])
    ana.click("Close vote")

    # The insult gets as far as being played.
    ana.click("Start: Sneaky insult")
    ana.submit("Start")
    overlay.sees("Starts in")
    ben.sees("Now playing")
    ben.click("Take down Sneaky insult")
    ben.field("Also ban Troll").check()
    ben.sees("Can suggest and vote")
    ben.submit("Take down")
    overlay.sees("Voided")
    expect(overlay.page.locator("main")).not_to_contain_text("insult")
    ana.sees("Voided")
    ana.click("Complete round")
    ana.submit("Complete the round")
    ana.click("Start next round")

    # The next round is played from the Inbox, without a vote.
    ana.click("Open submissions")
    ana.field("List").select_option("inbox")
    for title in (BOSS, FEET):
        ana.click(f"Use in this round: {title}")
        ben.click(f"Queue: {title}")
    overlay.sees(FEET)
    overlay.sees("Type !challenge")
    assert (
        "RUDE"
        not in overlay.page.request.get(f"{show.dev.url}/api/public/state?channel={show.id}").text()
    )
    ben.click(f"Start now: {BOSS}")
    ben.submit("Start now")
    ana.button("One more attempt").evaluate("plus => { for (let n = 5; n--; ) plus.click(); }")
    overlay.sees("5 attempts, 2 over the limit")
    ana.click("Chat won")
    expect(scores).to_have_text(["0", "100"])
    overlay.sees("Next in")
    ben.click("Hold")
    expect(overlay.page.get_by_role("timer")).to_have_count(0)
    ben.click(f"Skip: {FEET}")
    for title in (FEET, BOSS):
        ben.click(f"Undo: {title}")
        ben.submit("Undo")
    expect(scores).to_have_text(["0", "0"])
    ben.click(f"Start: {BOSS}")
    ben.submit("Start")
    overlay.sees("5 attempts")
    ben.click("Pause")
    overlay.sees("Paused")
    ben.click("Streamer won")
    ben.click(f"Start: {FEET}")
    ben.submit("Start")
    ben.click("Chat won")

    # A result is corrected while the other person is about to complete the round.
    expect(ana.page.locator(".score b")).to_have_text(["100", "100"])
    ana.click("Complete round")
    ben.click(f"Change the result of {FEET}")
    ben.field("Result").select_option("Streamer won")
    ben.submit("Save")
    ana.click("Complete the round")
    ana.is_told("This has changed")
    expect(ana.front.locator(".changes").first).to_contain_text("200")
    ana.submit("Complete the round")
    overlay.sees("Streamer wins")
    expect(ana.page.locator(".empty p").first).to_have_text("The scores are banked.")

    ben.go(show, "rounds")
    ben.click(f"Take down {FEET}")
    ben.submit("Take down")
    expect(overlay.page.locator("main")).not_to_contain_text(FEET)
    expect(ben.page.locator("main")).not_to_contain_text("insult")
    ben.go(show, "bans")
    ben.click("Unban Troll")
    ben.sees("Nobody is banned")


def test_lineup_rows_keep_their_places_and_a_click_on_one_that_moved_is_dropped(space, visit):
    show = space()
    ids = show.ideas("One", "Two", "Three")
    for id in ids:
        show.call("set_challenge_status", challengeId=id, status="queued")
    host = host_of(show, visit())
    titles = host.page.locator("ol.rows .lines b")
    show.call("resolve_challenge", challengeId=ids[2], result="skipped")
    expect(host.button("Undo: Three")).to_be_visible()
    expect(titles).to_have_text(["One", "Two", "Three"])

    # With the clock stopped, every move is a recent one, however slow this machine is.
    host.page.clock.set_fixed_time(datetime.now(UTC))
    host.click("Close submissions")
    host.sees("Submissions are closed")
    aim = host.button("Skip: One").bounding_box()
    show.call("set_challenge_status", challengeId=ids[0], status="rejected")
    expect(titles).to_have_text(["Two", "Three"])
    host.page.mouse.click(aim["x"] + 10, aim["y"] + 10)

    host.sees("The page changed just as you clicked")
    assert show.call("get_board")["counts"]["skipped"] == 1


def test_in_a_flood_the_rows_under_the_pointer_stand_still(space, visit):
    show = space()
    show.ideas(*(f"Idea {n}" for n in range(42)))
    host = host_of(show, visit())
    titles = host.page.locator(".candidate .lines b")
    host.page.clock.set_fixed_time(datetime.now(UTC))
    host.shortlist("Idea 2")
    titles.first.hover()

    show.ideas("Newer", "Newest")
    expect(host.field("List")).to_contain_text("Candidates (44)")
    expect(titles.nth(1)).to_have_text("Idea 3")
    host.click("Reject: Idea 3")
    expect(titles.nth(1)).to_have_text("Idea 4")

    host.page.clock.set_fixed_time(datetime.now(UTC) + timedelta(minutes=1))
    expect(titles.last).to_have_text("Newest")
    expect(titles.first).to_have_text("Idea 2")


def test_people_read_refusals_and_rules_in_plain_words(space, visit):
    show = space()
    owner = host_of(show, visit())
    owner.go(show, "rules")
    owner.field("One word or phrase").fill("darn\nheck")
    owner.field("Scoring preset").select_option("Classic")
    expect(owner.field("Points for winning")).to_have_value("1")
    owner.field("Scoring preset").select_option("Custom")
    for card in ("Scoring", "Blocked words"):
        save = owner.page.locator(".card", has_text=card).get_by_role("button", name="Save")
        save.click()
        expect(save).to_be_disabled()
    owner.page.reload()
    expect(owner.field("Scoring preset").locator(":checked")).to_have_text("Custom")
    expect(owner.field("Points for winning")).to_have_value("1")

    show.call("open_vote", challengeIds=show.ideas("One", "Two"), durationSeconds=600)
    owner.go(show, "control")
    owner.click("Rename the round")
    expect(owner.field("Name")).to_have_value("Round 1")
    owner.field("Name").fill("What the h3ck")
    owner.click("Save")
    owner.is_told("blocked word “heck”")
    owner.field("Name").fill("Fine")
    show.call("set_round_name", name="Theirs")
    owner.click("Save")
    owner.is_told("This has changed")
    owner.sees("Theirs")
    owner.submit("Save")
    assert show.call("get_board")["session"]["name"] == "Fine"


def test_phase_labels_stay_apart_on_a_phone_with_large_text(space, visit):
    host = host_of(space(), visit(viewport={"width": 320, "height": 640}))
    host.page.locator(".phases").evaluate("list => { list.style.fontSize = '25px'; }")
    clipped = "all => all.filter((li) => li.scrollWidth > li.clientWidth).length"
    assert host.page.locator(".phases li").evaluate_all(clipped) == 0
    assert host.page.evaluate("document.documentElement.scrollWidth") == 320


def test_markup_in_names_and_ideas_is_text_everywhere(space, visit):
    show = space()
    played, _ = show.ideas(MARKUP, "Other", author=MARKUP)
    show.call("set_round_name", name=MARKUP)
    show.call("set_challenge_status", challengeId=played, status="approved")
    show.call("start_challenge", challengeId=played)
    show.propose("resolve_challenge", challengeId=played, result="chat_won")
    show.moderator_link(MARKUP)
    owner, overlay = visit(), overlay_of(show, visit)

    for page in ("control", "review", "history", "moderators", "audit"):
        owner.go(show, page)
        owner.sees(MARKUP)
        expect(owner.page.locator("img")).to_have_count(0)
    overlay.sees(MARKUP)
    expect(overlay.page.locator("img")).to_have_count(0)
