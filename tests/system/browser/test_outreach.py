from playwright.sync_api import expect

from tests.system.browser.stage import MARKUP


def choose_file(console, text):
    console.click("Import")
    file = {"name": "list.csv", "mimeType": "text/csv", "buffer": text.encode("utf-8-sig")}
    console.field("Spreadsheet").set_input_files(file)


def test_a_spreadsheet_is_previewed_imported_in_chunks_searched_and_exported(space, visit):
    brand, owner = space("outreach"), visit()
    many = "".join(f"sample_{number},예시 {number},{number}\r\n" for number in range(100))
    owner.go(brand, "influencers")

    choose_file(
        owner, f"계정,이름,팔로워\r\nsample_top,{MARKUP},1.2만\r\nsample_bad,,lots\r\n{many}"
    )
    owner.sees("102 rows ready to import")
    owner.sees("Row 3: followers")
    owner.sees(MARKUP)
    assert brand.call("list_influencers")["total"] == 0
    owner.submit("Import")
    owner.sees("Imported 102 rows: 102 new")

    owner.field("Search by name").fill("@SAMPLE_TOP")
    expect(owner.page.locator("tbody tr")).to_contain_text([MARKUP])
    expect(owner.page.locator("tbody tr")).to_have_count(1)
    expect(owner.page.locator("img")).to_have_count(0)
    with owner.page.expect_download() as download:
        owner.click("Export")
    assert len(download.value.path().read_text("utf-8-sig").splitlines()) == 103


def test_a_file_with_unknown_titles_is_mapped_by_hand(space, visit):
    brand, owner = space("outreach"), visit()
    owner.go(brand, "influencers")
    choose_file(owner, "Who,Contact,Stop\nhiker,,\nTBD,quiet@example.com,yes\n")
    owner.sees("Choose that column")
    owner.field("Read Who as").select_option("handle")
    owner.sees("1 row will be left out")
    owner.field("Read Stop as").select_option("opt_out")
    owner.sees("1 more address opted out")
    owner.submit("Import")
    owner.sees("@hiker")


def test_filters_survive_a_reload_and_deletions_leave_no_dead_end(space, visit):
    brand, owner = space("outreach"), visit()
    rows = [{"handle": f"sample_{n:02}", "name": "Pérez", "category": "Food"} for n in range(26)]
    brand.call("import_influencers", rows=[*rows, {"handle": "other", "name": "Perez"}])
    campaign = brand.call("create_campaign", name="Autumn", brief="Outdoors")["campaign"]["id"]
    owner.go(brand, "influencers")
    owner.field("Search by name").fill("perez")
    owner.field("Category").select_option("Food")
    owner.sees("26 influencers")
    owner.click("Next")
    owner.page.reload()
    expect(owner.field("Search by name")).to_have_value("perez")

    owner.click("@sample_25 Pérez")
    owner.click("Delete")
    owner.submit("Delete")
    for handle in ("sample_00", "sample_01"):
        owner.field(f"Select @{handle}").check()
    [first] = brand.call("list_influencers", search="sample_00")["influencers"]
    brand.call("delete_influencer", influencerId=first["id"])
    owner.click("Enrol 2 in a campaign")
    owner.page.get_by_role("dialog").get_by_role("combobox").select_option("Autumn")
    owner.submit("Enrol")

    owner.sees("Left out 1 influencer")
    assert brand.call("list_influencers", campaignId=campaign)["total"] == 1


def test_an_influencer_is_added_enrolled_edited_and_erased(space, visit):
    brand, owner = space("outreach"), visit()
    owner.go(brand, "campaigns")
    owner.click("New campaign")
    owner.submit("Create campaign", Name="Autumn", Brief="Outdoors")
    owner.go(brand, "influencers")
    owner.click("Add")
    owner.submit("Save", Handle="@sample_hiker", Followers="900")

    owner.click("Add")
    owner.sees("Add an influencer")
    owner.field("Handle").fill("Sample_Hiker")
    owner.click("Save")
    owner.sees("@sample_hiker is already on the list")
    owner.click("Cancel")

    owner.field("Select @sample_hiker").check()
    owner.click("Enrol 1 in a campaign")
    owner.page.get_by_role("dialog").get_by_role("combobox").select_option("Autumn")
    owner.submit("Enrol")
    owner.click("@sample_hiker")
    owner.sees("No draft")
    owner.click("Edit")
    expect(owner.field("Followers")).to_have_value("900")
    owner.field("Grade").select_option("X")
    owner.submit("Save", Handle="sample_walker")
    owner.sees("Do not contact")

    owner.click("@sample_walker")
    owner.click("Delete")
    owner.sees("erased for good")
    owner.submit("Delete")
    owner.sees("No influencers yet")


def test_a_variant_is_picked_by_its_key_and_the_dm_is_marked_sent(space, visit):
    brand = space("outreach")
    proposal_id = brand.draft(variants=["One", MARKUP, "Three"])
    owner = visit()
    owner.go(brand, "review")

    owner.reads("Instagram DM")
    owner.press("2")
    owner.decide("a")
    owner.sees("Nothing to review")
    owner.go(brand, "ready")
    owner.sees(MARKUP)
    owner.click("Mark as sent")
    owner.sees("Nothing to send")
    owner.go(brand, "sent")
    owner.click("Mark as not sent")
    owner.go(brand, "ready")
    owner.click("Mark as sent")
    owner.sees("Nothing to send")
    owner.go(brand, "history")
    owner.sees("Variant 2 Sent")

    proposal = brand.proposal(proposal_id)
    assert (proposal["decision"], proposal["status"]) == ("approved", "executed")


def test_an_edited_email_goes_out_through_the_mailbox_that_was_connected(space, visit):
    brand, owner = space("outreach"), visit()
    owner.go(brand, "mailbox")
    owner.click("Connect Amazon SES")
    owner.submit("Connect", Send_from="hello@example.com")
    proposal_id = brand.draft(email="hiker@example.com")

    owner.go(brand, "review")
    owner.field("Variant 3").check()
    owner.click("Edit")
    expect(owner.field("Text")).to_have_value("Three")
    owner.approve_edit(Text="안녕하세요")

    owner.go(brand, "sent")
    owner.sees("Captured locally")
    assert brand.proposal(proposal_id)["edits"] == {
        "text": {"before": "Three", "after": "안녕하세요"}
    }
