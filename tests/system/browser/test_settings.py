from playwright.sync_api import expect

EARNED = "rules:\n- {name: trusted, tools: [cancel_round], effect: auto_approve, earned: {}}"


def test_a_policy_is_checked_as_it_is_typed_backtested_and_saved(space, visit):
    show, owner = space(), visit()
    show.app.gate.reject(show.owner, show.propose("cancel_round"), "Too soon")
    owner.go(show, "policy")
    owner.click("Edit as YAML")

    owner.field("Rules, in YAML").fill(EARNED.replace("cancel_round", "cancel"))
    owner.sees("Rule 1 (trusted): tools: ")
    owner.field("Writes run at once, unless").check()
    owner.sees("Too soon")
    owner.field("Rules, in YAML").fill(EARNED)
    owner.click("Save policy")
    owner.sees("Version 2 in force")

    owner.go(show, "insights")
    standing = owner.page.get_by_role("row").filter(has_text="Sample agent")
    expect(standing).to_contain_text("0 of 1")
    expect(standing).to_contain_text("52 more approvals in a row")
    expect(owner.page.locator(".plot i")).to_have_count(2)


def test_board_rules_follow_a_preset_and_keep_what_is_typed_in_another_form(space, visit):
    show, owner = space(), visit()
    owner.go(show, "rules")

    owner.field("Winners of a vote").fill("3")
    owner.field("Scoring preset").select_option("Classic")
    owner.click("Save changes")

    owner.sees("Saved.")
    expect(owner.field("Points for winning")).to_have_value("1")
    expect(owner.field("Winners of a vote")).to_have_value("3")
    assert show.call("get_board")["channel"]["scoringRules"]["preset"] == "classic"


def test_a_webhook_must_be_https_and_its_signing_secret_is_shown_once(space, visit):
    # With nothing pending, nothing is ever sent to the address.
    show, owner = space(), visit()
    owner.go(show, "webhook")
    owner.click("Set a webhook")
    owner.field("Address").fill("http://hooks.example.com/made-up")
    owner.click("Save")
    expect(owner.front.get_by_role("alert")).to_contain_text("https", ignore_case=True)

    owner.submit("Save", Address="https://hooks.example.com/made-up")
    owner.sees("whsec_")
    owner.click("Done")

    owner.sees("hooks.example.com")
    expect(owner.page.locator("body")).not_to_contain_text("whsec_")


def test_a_policy_draft_survives_another_page_an_outage_and_an_ended_session(space, visit):
    show, owner = space(), visit()
    owner.go(show, "policy")
    owner.click("Edit as YAML")
    owner.field("Rules, in YAML").fill(f"# Mine\n{EARNED}")

    owner.go(show, "tokens")
    owner.go(show, "policy")
    owner.page.context.set_offline(True)
    owner.click("Save policy")
    owner.sees("Greenroom did not answer")
    owner.page.context.set_offline(False)
    owner.page.context.clear_cookies()
    owner.sees("Sign in to Greenroom")
    again = owner.new_tab(show.app.people.owner_link().url)

    expect(again.field("Rules, in YAML")).to_have_value(f"# Mine\n{EARNED}")


def test_two_tabs_cannot_overwrite_each_other_and_a_version_can_be_restored(space, visit):
    show, first, second = space(), visit(), visit()
    for tab, comment in ((first, "# First"), (second, "# Second")):
        tab.go(show, "policy")
        tab.click("Edit as YAML")
        tab.field("Rules, in YAML").fill(f"{comment}\n{EARNED}")

    first.click("Save policy")
    second.sees("Version 2 was saved by owner after you began")
    expect(second.button("Save policy")).to_be_disabled()
    expect(second.page.locator(".diff .removed")).to_contain_text("# First")
    second.click("Keep my draft")
    second.click("Save policy")

    first.sees("Version 3 in force")
    first.click("Compare version 2")
    first.submit("Restore this version")
    expect(second.field("Rules, in YAML")).to_have_value(f"# First\n{EARNED}")


def test_what_is_typed_while_a_policy_is_being_saved_is_kept(space, visit):
    show, owner = space(), visit()
    owner.go(show, "policy")
    owner.click("Edit as YAML")
    owner.field("Rules, in YAML").fill(EARNED)

    with owner.holding("**/policy"):
        owner.button("Save policy").click()
        owner.field("Rules, in YAML").fill(f"# More\n{EARNED}")
    owner.idle()

    expect(owner.field("Rules, in YAML")).to_have_value(f"# More\n{EARNED}")
    owner.click("Save policy")
    owner.sees("Version 3 in force")


def test_insights_shows_how_much_of_a_budget_is_used(space, visit):
    budget = "{sum: arguments.cents, max: 2000, per: day}"
    shop = space("shop", policy=f"rules: [{{name: small, effect: auto_approve, budget: {budget}}}]")
    shop.propose("give_credit", customer="Ada")
    owner = visit()
    owner.go(shop, "insights")
    owner.sees("500 of 2,000 today")


def test_taking_away_a_pack_with_proposals_asks_first_and_keeps_other_cards_text(space, visit):
    policy = "rules: [{name: credits, tools: [give_credit], effect: review}]"
    both, owner = space("board", "shop", policy=policy), visit()
    both.propose("give_credit", customer="Ada")
    owner.go(both, "limits")
    owner.field("Model calls a day").fill("12")
    owner.field("Shop").uncheck()
    save = owner.button("Save changes").nth(1)

    save.click()
    owner.sees("1 pending proposal would leave Review")
    owner.sees("The policy names its tools, in “credits”.")
    owner.submit("Cancel")
    owner.sees("Nothing was saved")
    save.click()
    owner.submit("Take it away")

    expect(owner.page.locator(".sidebar .count")).to_have_count(0)
    expect(owner.field("Model calls a day")).to_have_value("12")


def test_agents_reads_are_listed_once_recording_is_turned_on(space, visit):
    own, owner = space("notes"), visit()
    owner.go(own, "limits")
    owner.field("Record agents' reads").check()
    owner.click("Save changes")
    owner.sees("Saved.")
    own.dev.call(own.token, "read_note", name="secret plans")

    owner.go(own, "reads")
    expect(owner.page.get_by_role("row").last).to_contain_text("secret plans")
