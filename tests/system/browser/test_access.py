from playwright.sync_api import expect


def test_the_printed_link_signs_in_once_and_leaves_no_secret_behind(dev, space, visit):
    space()
    link = next(word for word in dev.printed.split() if "#login=" in word)

    owner = visit(link)
    expect(owner.button("Sign out")).to_be_visible()
    assert "login" not in owner.page.url
    assert owner.page.evaluate("document.cookie") == ""
    visit(link).sees("This sign-in link has been used")

    owner.click("Sign out")
    owner.sees("Sign in to Greenroom")


def test_a_link_that_names_a_page_opens_it(dev, app, space, visit):
    _, second = space(), space()
    second.propose("cancel_round")

    owner = visit(f"{app.people.owner_link().url}/{second.id}/review")

    owner.sees("1 proposal waiting")
    assert owner.page.url == f"{dev.url}/#/{second.id}/review"


def test_a_token_is_issued_copied_used_and_revoked(dev, visit, space):
    show, owner = space(), visit(permissions=["clipboard-read", "clipboard-write"])
    owner.go(show, "tokens")
    owner.click("Issue a token")
    owner.field("Board show").check()
    owner.submit("Issue token", Name="Host")
    owner.click("Copy Token")
    owner.sees("Copied.")
    token = owner.page.evaluate("navigator.clipboard.readText()")
    owner.click("Done")

    expect(owner.page.locator("body")).not_to_contain_text(token)
    assert dev.post(token, "/api/v1/tools/get_board", {}).status_code == 200
    assert dev.post(token, "/api/v1/tools/set_submissions", {"open": True}).status_code == 403

    owner.click("Revoke Host")
    owner.submit("Revoke")
    owner.sees("Revoked")
    assert dev.post(token, "/api/v1/tools/get_board", {}).status_code == 401


def test_a_token_is_narrowed_to_some_tools_and_widened_again(app, visit, space):
    show, owner = space(), visit()
    owner.go(show, "tokens")
    owner.click("Issue a token")
    owner.field("Name").fill("Host")
    owner.field("Only these tools").fill("get_bord")
    owner.click("Issue token")
    owner.sees("No tool here matches 'get_bord'")
    owner.field("Only these tools").fill("get_board, set_*")
    owner.click("Issue token")
    owner.click("Done")
    owner.sees("get_board, set_*")

    owner.click("Change Host")
    owner.submit("Save", Only_these_tools="")
    owner.sees("All tools")
    assert [each.allowed_tools for each in app.tokens.list(show.owner)] == [None]
    owner.go(show, "audit")
    owner.sees("allowed_tools from")


def test_a_moderator_sees_only_their_pages_and_is_out_when_removed(dev, space, visit):
    show, _, owner = space(), space(), visit()
    link = dev.cli("login", "--moderator", "Sam", "--workspace", show.id)["url"]
    moderator = visit(link)

    sections = moderator.page.get_by_role("navigation", name="Sections").get_by_role("link")
    expect(sections).to_have_text(["Review", "Control room"])
    expect(moderator.field("Workspace").get_by_role("option")).to_have_text([show.id])

    owner.go(show, "moderators")
    owner.click("Remove Sam")
    owner.submit("Remove")
    moderator.sees("Sign in to Greenroom")
    moderator.sees("Your session has ended")


def test_the_owner_creates_a_workspace_and_invites_a_moderator(space, visit):
    space()
    owner = visit()
    owner.click("New workspace")
    owner.submit("Create workspace", Name="By hand", ID="by-hand")
    owner.sees("No tokens yet")

    owner.page.get_by_role("link", name="People").click()
    owner.click("Add a moderator")
    owner.submit("Add and make a link", Name="Robin")

    visit(owner.front.locator("code").inner_text()).sees("Robin, moderator")


def test_a_link_opens_a_workspace_that_is_newer_than_the_tab(space, visit):
    space()
    owner = visit()
    expect(owner.button("Sign out")).to_be_visible()
    later = space()

    owner.page.goto(f"{owner.url}/#/{later.id}/review/{later.propose('cancel_round')}")

    owner.reads("Cancel round")
    expect(owner.field("Workspace")).to_have_value(later.id)


def test_a_lost_workspace_is_not_swapped_for_another_under_the_reviewers_key(app, space, visit):
    lost, kept = sorted([space(), space()], key=lambda each: each.id)
    waiting = kept.propose("cancel_round")
    moderator = visit(kept.moderator_link())
    moderator.reads("Cancel round")
    moderator.page.goto(lost.moderator_link())
    moderator.sees("Nothing to review")

    app.people.remove(lost.owner, "Sam")
    moderator.sees("That workspace is not open to you")
    moderator.press("a")
    moderator.page.get_by_role("link", name=kept.id).click()

    moderator.reads("Cancel round")
    assert kept.proposal(waiting)["status"] == "pending"


def test_a_link_for_someone_else_asks_first_and_stays_unused_if_declined(space, visit):
    show, owner = space(), visit()
    owner.go(show, "review")
    link = show.moderator_link()

    owner.page.goto(link)
    owner.sees("This link signs you in as Sam. You would be signed out as owner.")
    owner.click("Cancel")
    expect(owner.page.locator(".account")).to_contain_text("Owner")

    owner.page.goto(link)
    owner.submit("Switch")
    owner.sees("Sam, moderator")


def test_a_proposals_link_survives_signing_in_from_another_tab(space, visit):
    show = space(policy="strict")
    show.propose("cancel_round")
    linked = show.propose("set_submissions", open=True)
    stranger = visit(f"{show.dev.url}/#/{show.id}/review/{linked}")
    stranger.sees("Sign in to Greenroom")

    signed_in = stranger.new_tab(show.moderator_link())

    signed_in.reads("submissions")
    expect(signed_in.button("Approve")).to_be_enabled()
