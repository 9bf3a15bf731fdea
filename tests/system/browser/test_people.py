from playwright.sync_api import expect

from tests.system.browser.stage import MARKUP

ANA = "ana@example.com"
SPONSORS = "rules: [{name: own, effect: review, reviewers: [$sponsor]}]"


def sections(console):
    return console.page.get_by_role("navigation", name="Sections").get_by_role("link")


def test_a_person_is_added_signs_in_and_follows_their_role(space, visit):
    show, owner = space(), visit()
    owner.go(show, "moderators")
    owner.click("Add a person")
    owner.submit("Add", Email_address="Ana@example.com", Groups="Finance, leads")
    owner.sees("finance, leads")
    owner.click(f"Link for {ANA}")
    ana = visit(owner.front.locator("code").inner_text())
    owner.click("Done")

    ana.sees(f"{ANA}, reviewer")
    expect(sections(ana)).to_have_text(["Review", "Insights", "Settings"])
    assert owner.serious_findings() == []

    owner.click(f"Change {ANA}")
    owner.field("Role").select_option("admin")
    owner.submit("Save")
    ana.page.reload()
    expect(sections(ana)).to_have_text(["Review", "Control room", "Insights", "Settings"])

    owner.click(f"Remove {ANA}")
    owner.submit("Remove")
    ana.sees("Sign in to Greenroom")


def test_a_member_issues_a_token_and_approves_only_their_own_agent(app, space, visit):
    show = space("notes", "board", policy=SPONSORS)
    app.members.add(show.owner, ANA, "member")
    others = show.propose("write_note", text="Someone else's")
    ana = visit(app.people.link_for(show.owner, ANA).url)
    expect(sections(ana)).to_have_text(["Review", "Settings"])
    ana.sees("Nothing to review")

    ana.go(show, "tokens")
    ana.click("Issue a token")
    expect(ana.field("Sponsor")).to_have_count(0)
    ana.submit("Issue token", Name="laptop")
    token = ana.front.locator("code").first.inner_text()
    ana.click("Done")
    expect(ana.page.locator("tbody tr")).to_contain_text([f"{ANA}/laptop"])
    assert ana.serious_findings() == []

    own = show.dev.call(token, "write_note", text="Mine")["proposal_id"]
    ana.go(show, "review")
    ana.sees(f"Needs an approval from {ANA}")
    ana.decide("a")
    ana.sees("Nothing to review")
    assert [show.proposal(id)["status"] for id in (own, others)] == ["executed", "pending"]
    for page in list(ana.pages(show)):
        ana.go(show, page)
        expect(ana.page.get_by_role("alert")).to_have_count(0)
        assert "Sample agent" not in ana.page.content()


def test_removing_an_admin_lists_their_tokens_first(app, space, visit):
    show, owner = space(), visit(viewport={"width": 390, "height": 800})
    app.members.add(show.owner, ANA, "admin")
    app.tokens.issue(app.members.principal(show.owner.workspace, ANA, "test"), name=MARKUP)
    owner.go(show, "moderators")

    owner.click(f"Remove {ANA}")
    expect(owner.front.get_by_role("listitem")).to_have_text([f"{MARKUP} token"])
    assert owner.serious_findings() == []
    owner.submit("Remove and revoke 1")

    assert [bool(each.revoked_at) for each in app.tokens.list(show.owner)] == [True]


def test_a_person_ends_their_session_on_another_device(app, space, visit):
    show = space()
    app.members.add(show.owner, "cy@example.com", "viewer")
    laptop, phone = (visit(app.people.link_for(show.owner, "cy@example.com").url) for _ in "ab")
    phone.sees("Nothing to review")

    laptop.click("Your sessions")
    laptop.click("End")

    phone.sees("Sign in to Greenroom")
    expect(laptop.button("End")).to_have_count(0)


def test_a_token_is_changed_and_rotated(dev, app, space, visit):
    show, owner = space(), visit()
    _, old = app.tokens.issue(show.owner, name="Host")
    owner.go(show, "tokens")

    owner.click("Change Host")
    owner.field("Read-only").check()
    owner.submit("Save", Sponsor=ANA)
    owner.sees(f"Sponsor: {ANA}")
    owner.click("Rotate Host")
    owner.submit("Rotate", Minutes="0")
    new = owner.front.locator("code").first.inner_text()

    assert dev.post(old, "/api/v1/tools/get_board", {}).status_code == 401
    assert dev.post(new, "/api/v1/tools/get_board", {}).status_code == 200
    assert dev.post(new, "/api/v1/tools/set_submissions", {"open": True}).status_code == 403


TWO_FOR_BIG = """
rules:
  - {name: big, tools: [like], when: "arguments.times > `5`", effect: review,
     reviewers: [finance], approvals: 2, escalate: {after_seconds: 900, to: [leads]}}
"""


def staffed(app, space, visit):
    """A workspace under that policy, and a way to sign its people in."""
    desk = space("notes")
    for name, groups in {"ana": ["finance"], "bo": ["finance"], "sam": []}.items():
        app.members.add(desk.owner, f"{name}@{desk.id}.example", "reviewer", groups)
    app.workspaces.set_policy(desk.owner, TWO_FOR_BIG)
    link = app.people.link_for
    return desk, lambda name, **how: visit(link(desk.owner, f"{name}@{desk.id}.example").url, **how)


def test_an_admins_own_click_waits_for_a_second_person(app, space, visit):
    show = space()
    for name, role in {"ada": "admin", "bo": "reviewer"}.items():
        app.members.add(show.owner, f"{name}@{show.id}.example", role)
    rule = "{name: two, tools: [set_submissions], effect: review, approvals: 2}"
    app.workspaces.set_policy(show.owner, f"rules: [{rule}]")
    ada, bo = (
        visit(app.people.link_for(show.owner, f"{name}@{show.id}.example").url)
        for name in ("ada", "bo")
    )

    ada.go(show, "control")
    ada.click("Open submissions")
    ada.sees("This needs several approvals, so it has not run yet.")
    ada.go(show, "review")
    ada.sees("Needs 2 approvals")
    ada.decide("a")
    ada.sees("It has 1 of 2 approvals, so it has not run")
    bo.sees("Approved so far by ada@")
    bo.decide("a")

    bo.sees("Nothing to review")
    assert [each["status"] for each in show.call("list_inbox", status="all")] == ["executed"]


def test_removing_someone_whom_a_rule_needs_warns(app, space, visit):
    desk, _ = staffed(app, space, visit)
    owner = visit(viewport={"width": 390, "height": 760})
    owner.go(desk, "moderators")

    owner.click(f"Remove bo@{desk.id}.example")
    owner.click("Remove")

    owner.sees("The rule big needs 2 approvals from finance or leads, and only 1 person can")
    expect(owner.page.locator("dialog")).to_have_count(1)
    assert owner.serious_findings() == []
    owner.click("Done")
    expect(owner.button(f"Remove bo@{desk.id}.example")).to_have_count(0)


def test_an_edit_goes_to_finance_and_runs_at_the_second_approval(app, space, visit):
    desk, sign_in = staffed(app, space, visit)
    id = desk.propose("like", times=1, justification="It made me <b>laugh</b>.")
    sam, ana = sign_in("sam"), sign_in("ana")
    sam.sees("It made me <b>laugh</b>.")
    sam.field("Comment").fill("a nine is fairer")
    sam.click("Add comment")
    ana.sees("a nine is fairer")

    sam.decide("e")
    sam.approve_edit(Times="9")
    sam.sees("Nothing is waiting for you")
    sam.click("All (1)")
    sam.sees("Only finance can approve this.")
    expect(sam.button("Approve")).to_be_disabled()

    ana.sees("Needs 2 approvals from finance.")
    assert ana.serious_findings() == []
    ana.decide("a")
    ana.sees("It has 1 of 2 approvals, so it has not run")
    expect(ana.button("Waiting for me (0)")).to_be_visible()
    bo = sign_in("bo")
    bo.sees("Approved so far by ana@")
    bo.decide("a")

    bo.sees("Nothing to review")
    assert (desk.proposal(id)["status"], desk.call("read_note")["likes"]) == ("executed", 9)
