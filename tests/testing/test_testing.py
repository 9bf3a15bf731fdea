"""`greenroom.testing`, as a pack's author uses it."""

import os
from datetime import timedelta

import pytest

from greenroom import Refusal
from greenroom.testing import Preview, Workspace
from tests.testing import orders

ORDER = {"order_id": "A-1"}


@pytest.fixture
def shop(monkeypatch):
    monkeypatch.setattr(orders, "totals", {"A-1": 500, "B-2": 70})
    monkeypatch.setattr(orders, "paid", [])
    with Workspace("tests.testing.orders") as shop:
        shop.set_secret("orders_key", "for-reading")
        shop.set_secret("payments_key", "for-paying")
        yield shop


def test_a_call_is_previewed_edited_and_finished_by_its_job(shop):
    shop.configure(currency="EUR")
    asked = shop.call("refund", ORDER, key="k")

    assert shop.preview(asked) == Preview(
        "Refund 500 in EUR", [("Refunded", 0, 500)], {"order": "A-1"}
    )
    assert (shop.approve(asked, {"order_id": "B-2"}).status, orders.paid) == ("approved", [])
    shop.run_jobs()

    outcome = shop.call("refund", ORDER, key="k")
    assert (outcome.status, outcome.result) == ("executed", {"cents": 70})
    assert outcome.edits == {"order_id": {"before": "A-1", "after": "B-2"}}
    assert orders.paid == [("B-2", "for-paying")]
    assert shop.state().get(orders.Refund.key(order_id="B-2"))
    assert [row["transition"] for row in shop.audit()[-3:]] == ["proposed", "edited", "executed"]


def test_a_rejection_and_an_expiry_are_outcomes(shop):
    shop.reject(shop.call("refund", ORDER), "No.")
    assert shop.call("refund", ORDER).reason == "No."

    started, asked = shop.now, shop.call("refund", {"order_id": "B-2"})
    shop.advance(minutes=59)
    assert not shop.outcome(asked).ended
    shop.advance(minutes=1)
    assert (shop.outcome(asked).status, shop.now - started) == ("expired", timedelta(hours=1))


def test_an_unknown_outcome_is_resolved_and_retried(shop):
    shop.set_secret("payments_key", "drops")
    asked = shop.approve(shop.call("refund", ORDER))
    shop.run_jobs()
    assert shop.outcome(asked).code == "delivery_unknown"

    shop.set_secret("payments_key", "works")
    shop.retry(shop.resolve(asked, happened=False))
    shop.run_jobs()
    assert (shop.outcome(asked).status, orders.paid) == ("executed", [("A-1", "works")])


def test_it_ignores_the_shells_aws_settings_and_gives_them_back(monkeypatch):
    monkeypatch.setenv("AWS_PROFILE", "no-such-profile")
    with Workspace("board", "outreach", policy="strict") as show:
        show.call_as_owner("set_submissions", {"open": True})
        assert show.call("get_board").result["session"]["submissionsOpen"] is True
        assert show.call("upsert_influencer", {"handle": "sample"}).status == "pending"
        with pytest.raises(Refusal, match="handle"):
            show.call("upsert_influencer")
    assert os.environ["AWS_PROFILE"] == "no-such-profile"
