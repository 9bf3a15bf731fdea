"""What becomes of approved outreach, as the person who manages it sees it."""

import pytest
from playwright.sync_api import expect

from greenroom.packs.outreach import mailbox
from tests.packs.outreach.post_office import AUTHORITY, PASSWORD, USER, post_office


@pytest.fixture
def office(tmp_path, monkeypatch):
    AUTHORITY.cert_pem.write_to_path(trusted := str(tmp_path / "authority.pem"))
    monkeypatch.setenv("SSL_CERT_FILE", trusted)
    with post_office() as running:
        yield running


def connect(brand, office, **settings):
    server = {"host": "127.0.0.1", "port": office.port, "password": PASSWORD}
    given = mailbox.Connection(provider="smtp", address=USER, **server, **settings)
    mailbox.connect(brand.app.gate, brand.owner, given)


def approved(brand, handle):
    brand.app.gate.approve(brand.owner, brand.draft(handle, email=f"{handle}@example.com"))


def test_a_dm_to_a_blocked_address_is_warned_of_in_bulk_then_held_and_released(space, visit):
    brand, owner = space("outreach"), visit(viewport={"width": 900, "height": 800})
    brand.call("import_influencers", optOuts=["manager@example.com"])
    campaign = brand.call("create_campaign", name="Autumn", brief="Outdoors")["campaign"]["id"]
    for profile in ({"handle": "sample_a"}, {"handle": "sample_b", "email": "manager@example.com"}):
        id = brand.call("add_influencer", **profile)["influencer"]["id"]
        brand.call("enroll_influencer", influencerId=id, campaignId=campaign)
        brand.propose("generate_dm", influencerId=id, campaignId=campaign, channel="dm")

    owner.go(brand, "review")
    owner.sees("2 proposals waiting")
    owner.field("Select all on this page").check()
    owner.click("Approve 2")
    expect(owner.front).to_contain_text("1 with a warning: They also have an email address.")
    expect(owner.front.get_by_role("listitem")).to_contain_text(["@sample_b"])
    owner.submit("Yes, approve")
    owner.sees("Approved 2 of 2")

    owner.go(brand, "ready")
    held = owner.page.get_by_role("region", name="Held back")
    expect(held).to_contain_text("This address opted out")
    expect(owner.button("Copy text")).to_have_count(1)
    assert owner.serious_findings() == []
    owner.click("Release")
    owner.submit("Release")
    expect(owner.button("Copy text")).to_have_count(2)


def test_mail_goes_from_another_mailbox_only_once_someone_has_chosen_that(space, visit, office):
    brand, owner = space("outreach"), visit(viewport={"width": 900, "height": 800})
    connect(brand, office, dailyLimit=1)
    for handle in ("sample_a", "sample_b"):
        approved(brand, handle)
    owner.go(brand, "waiting")
    owner.sees("The daily limit is reached")

    owner.go(brand, "mailbox")
    owner.click("Change password or server")
    office.login_refusal = "535 5.7.139 Authentication unsuccessful"
    owner.field("Send from").fill("other@brand.example")
    owner.field("App password").fill(PASSWORD)
    owner.click("Connect")
    owner.sees("Microsoft 365 refuses even the right password")
    office.login_refusal = None
    owner.submit("Connect")

    owner.go(brand, "waiting")
    owner.sees(f"It was approved to go from {USER}")
    brand.call("update_mailbox", dailyLimit=9)
    owner.go(brand, "failed")
    owner.sees("Not sent. It was approved")
    assert len(office.inbox) == 1
    owner.click("Send again to sample_b@example.com from other@brand.example")
    owner.go(brand, "sent")
    owner.sees("from other@brand.example")
    assert [mail["From"] for mail in office.inbox] == [USER, "other@brand.example"]


def test_a_persons_record_says_how_and_when_each_message_went(space, visit, office):
    brand, owner = space("outreach"), visit(viewport={"width": 900, "height": 800})
    connect(brand, office)
    office.script = ["250 OK", "hang up", "550 5.2.2 Mailbox full"]
    for _ in range(3):
        approved(brand, "sample_a")
    brand.call("add_influencer", handle="sample_other")

    owner.go(brand, "influencers")
    owner.field("Search by name").fill("example.com")
    expect(owner.page.locator("tbody tr")).to_have_count(1)
    owner.page.get_by_role("button", name="@sample_a").click()
    owner.sees(f"Email to sample_a@example.com · from {USER} · sent ")
    owner.sees("Outcome unknown")
    owner.sees("The server said: «5.2.2 Mailbox full»")
