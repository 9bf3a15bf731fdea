from playwright.sync_api import expect

from tests.system.browser.stage import MARKUP
from tests.system.browser.test_outreach import choose_file

LIST = f"""Handle,Name,Notes,Leave alone
DO NOT CONTACT,,,
@sample_iris,Iris,,

New leads,,,
@sample_jade,Jade,Not before May {MARKUP},no
@sample_kelp,Kelp,Asked for a fee,no
@sample_lark,Lark,Likes hiking,yes
Count,4,,
"""


def test_the_preview_asks_and_the_notes_that_it_holds_are_answered_together(space, visit):
    brand, owner = space("outreach"), visit()
    owner.go(brand, "influencers")
    choose_file(owner, LIST)
    owner.sees("Answer 3 questions")
    owner.click("Import")
    owner.sees("Nothing was imported")
    assert owner.serious_findings() == []
    owner.field("under 'Leave alone'").select_option("opt_out")
    owner.field("Rows 6-8").select_option("people")
    owner.field("Row 9").select_option("ignore")
    owner.sees("2 will be graded X")
    owner.sees("2 will get nothing until")
    owner.submit("Import")
    owner.sees("2 held for a check")

    owner.click("Show them")
    expect(owner.page.locator("tbody tr")).to_have_count(2)
    for handle in ("sample_jade", "sample_kelp"):
        owner.field(f"Select @{handle}").check()
    owner.click("Allow contact with 2")
    owner.sees("Notes on @sample_kelp")
    brand.call("import_influencers", rows=[{"handle": "sample_kelp", "notes": "Paid in June"}])
    owner.click("Allow contact")
    owner.sees("have changed")
    expect(owner.front).to_contain_text("Paid in June")
    expect(owner.front).not_to_contain_text("Notes on @sample_jade")
    owner.submit("Allow contact")
    owner.sees("Every note is answered")
    expect(owner.page.locator("img")).to_have_count(0)


def test_a_whole_file_is_declared_opt_outs(space, visit):
    brand, owner = space("outreach"), visit()
    brand.call("upsert_influencer", handle="sample_ash", grade="A")
    owner.go(brand, "influencers")
    choose_file(owner, "sample_ash\nash@example.com\n")
    owner.sees("Choose that column")
    owner.field("Kind of list").select_option("file")
    owner.sees("1 more address opted out")
    with owner.holding("**/import_influencers/preview"):
        owner.button("Import").click()
        expect(owner.field("Kind of list")).to_have_count(0)
    owner.sees("Imported 1 row")
    assert brand.call("list_influencers", grade="X")["total"] == 1


def test_a_note_is_answered_on_the_draft_and_holds_an_approved_dm(space, visit):
    brand, owner = space("outreach"), visit()
    brand.draft()
    brand.call("import_influencers", rows=[{"handle": "sample_hiker", "notes": "Not on Mondays"}])
    owner.go(brand, "review")
    owner.sees("Not on Mondays")
    owner.click("May be contacted")
    owner.submit("Allow contact")
    expect(owner.button("May be contacted")).to_have_count(0)
    owner.decide("a")
    owner.sees("Nothing to review")
    owner.go(brand, "ready")
    owner.sees("Not on Mondays")

    brand.call("import_influencers", rows=[{"handle": "sample_hiker", "notes": "Please stop"}])
    expect(owner.button("Mark as sent")).to_have_count(0)
    owner.page.set_viewport_size({"width": 390, "height": 800})
    owner.go(brand, "influencers")
    owner.page.locator("button.lines").click()
    owner.click("Do not contact")
    owner.submit("Grade X")
    assert brand.call("list_influencers", grade="X")["total"] == 1
