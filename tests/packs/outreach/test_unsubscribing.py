import re
from dataclasses import replace

import pytest

from tests.harness.http import Client
from tests.harness.world import World
from tests.packs.outreach.brand import Brand, refused

URL = "https://greenroom.example"
ONE_CLICK = {
    "body": b"List-Unsubscribe=One-Click",
    "headers": {"content-type": "application/x-www-form-urlencoded"},
}


@pytest.fixture
def brand(world):
    return Brand(World(replace(world.app.config, url=URL)))


@pytest.fixture
def pair(mailing):
    mailing.by_owner("update_mailbox", senderName="<b>Brand</b>")
    mailing.approved(pair := mailing.enrolled())
    mailing.world.run_jobs()
    return pair


@pytest.fixture
def link(pair, office):
    [mail] = office.inbox
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    return re.match(f"<{URL}(.*?)>, <mailto:", mail["List-Unsubscribe"])[1]


@pytest.fixture
def stranger(brand):
    return Client(brand.world.app)


def test_opening_the_link_changes_nothing(brand, link, stranger):
    before = brand.stored()
    page = stranger.get(link)
    assert (page.status, page.headers["content-type"]) == (200, "text/html; charset=utf-8")
    assert "&lt;b&gt;Brand" in page.text
    assert "hiker" not in page.text
    assert brand.stored() == before


def test_one_click_unsubscribes_once_and_for_every_handle(brand, pair, link, stranger):
    for _ in range(2):
        assert "You are unsubscribed" in stranger.post(link, **ONE_CLICK).text
    assert [row.tool for row in brand.world.audit(brand.owner)].count("mail.unsubscribe") == 1
    assert brand.handles(grade="X", campaignId=brand.campaign, outcome="unsubscribed") == ["hiker"]
    [result] = brand.by_agent("get_campaign_results")["results"]
    assert (result["sent"], result["unsubscribed"]) == (1, 1)

    brand.add(grade="A")
    brand.campaign = brand.new_campaign()
    with refused("conflict", "unsubscribed"):
        brand.propose(brand.enrolled("twin", email="Hiker@example.com"))


def test_the_link_works_after_a_deletion_and_during_a_freeze(brand, pair, link, stranger):
    brand.by_owner("delete_influencer", influencerId=pair["influencerId"])
    brand.set_policy("frozen")
    assert stranger.post(link, **ONE_CLICK).status == 200
    again = brand.add(email="hiker@example.com")
    assert brand.by_owner("get_influencer", influencerId=again)["suppressed"] == "unsubscribed"


def test_a_link_that_was_not_sent_does_nothing(brand, link, stranger, office):
    Brand(brand.world, "other")
    message_id = office.inbox[0]["Message-ID"][1:33]
    others = [link[:-1], link[:-32] + message_id, link.replace("brand", "other")]
    for wrong in (*others, link.replace("brand", "nobody")):
        assert stranger.post(wrong, **ONE_CLICK).status == 404
    assert brand.handles(grade="X") == []


def test_mail_that_went_still_counts_after_its_person_leaves_the_campaign(brand, pair):
    brand.by_agent("enroll_influencer", **pair, enrolled=False)
    [result] = brand.by_agent("get_campaign_results")["results"]
    assert (result["enrolled"], result["sent"]) == (0, 1)
    assert brand.handles(campaignId=brand.campaign) == []
