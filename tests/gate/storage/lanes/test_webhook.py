"""A webhook hears of each proposal once, in whatever order the lanes' commits land."""

import pytest

from greenroom.api import worker
from greenroom.notifications import announcements, webhooks
from tests.gate.storage.lanes.conftest import A, B, C


@pytest.fixture
def told(shop, monkeypatch):
    told = []
    monkeypatch.setattr(webhooks, "public_host", lambda _: "hooks.example")
    monkeypatch.setattr(
        announcements, "_tell", lambda _, topic, batch: told.extend((topic, i.id) for i in batch)
    )
    shop.set_rule("effect: review")
    webhooks.connect(shop.gate, shop.owner, "https://hooks.example", on=["pending", "ended"])
    work(shop)
    return told


def work(shop, seconds=11):
    records = [each for each in shop.memory.table.take_stream() if "audit" in str(each)]
    assert worker.handler(shop.app)({"Records": records}, None) == {"batchItemFailures": []}
    shop.run_jobs(seconds=seconds)


def propose(shop, order):
    return shop.call(shop.payer, "pay", order=order)["proposal_id"]


def test_a_slow_commit_is_not_left_behind_the_cursor(shop, told):
    quick = []

    def overtake():
        shop.clock.advance(seconds=1)
        quick.append(propose(shop, B))
        work(shop)

    shop.meanwhile(overtake)
    slow = propose(shop, A)
    work(shop)
    shop.gate.reject(shop.owner, slow, "No.")
    work(shop)

    assert told == [("pending", quick[0]), ("pending", slow), ("ended", slow)]


def test_what_arrives_as_the_announcement_ends_is_announced(shop, told, monkeypatch):
    ids, deliver = [propose(shop, A)], announcements._tell

    def arrive():
        ids.append(propose(shop, C))
        # The stream finds the job that is ending, and so starts none.
        shop.memory.table.take_stream()

    def deliver_first(*message):
        monkeypatch.setattr(announcements, "_tell", deliver)
        shop.meanwhile(arrive)
        deliver(*message)

    monkeypatch.setattr(announcements, "_tell", deliver_first)
    work(shop, seconds=30)

    assert told == [("pending", id) for id in ids]


def test_the_cursor_stops_where_the_log_has_settled(shop, told, monkeypatch):
    ids, deliver = [], announcements._tell

    def deliver_as_another_arrives(*message):
        monkeypatch.setattr(announcements, "_tell", deliver)
        ids.append(propose(shop, C))
        deliver(*message)

    def overtake():
        shop.clock.advance(seconds=0.5)
        ids.append(propose(shop, B))
        work(shop, seconds=0)

    monkeypatch.setattr(announcements, "_tell", deliver_as_another_arrives)
    # This settles the log, and starts an announcement.
    webhooks.connect(shop.gate, shop.owner, "https://hooks.example")
    shop.meanwhile(overtake)
    ids.append(propose(shop, A))
    work(shop, seconds=30)

    assert sorted(told) == [("pending", id) for id in sorted(ids)]
