"""An email that the first release queued stays in view, and leaves at most once."""

import pytest

from tests.compatibility.samples import HERE
from tests.compatibility.test_formats import known, old, status, world  # noqa: F401
from tests.packs.outreach.brand import refused


class Queued:
    def __init__(self, world, proposal_id):  # noqa: F811
        self.world, self.id = world, proposal_id
        self.owner = world.app.workspaces.owner("brand")
        [queued] = self.call("list_deliveries", state="queued")["deliveries"]
        self.pair = {name: queued[name] for name in ("influencerId", "campaignId")}

    def call(self, tool, **arguments):
        return self.world.call(self.owner, tool, **arguments)

    def after(self, **time):
        """The lists that it is on, its proposal's status, and the day's count."""
        self.world.run_jobs(**time)
        states = ("queued", "sent", "failed")
        lists = [each for each in states if self.call("list_deliveries", state=each)["deliveries"]]
        return lists, status(self.world, "brand", self.id), self.call("get_mailbox")["sentToday"]


@pytest.fixture
def folder():
    return HERE / "format-1"


@pytest.fixture
def mail(old, known):  # noqa: F811
    return Queued(old, known["proposals"]["email"])


@pytest.mark.parametrize("cancel_in", ["inbox", "list"])
@pytest.mark.parametrize("retry_in", ["inbox", "list"])
def test_it_is_cancelled_and_sent_again(mail, cancel_in, retry_in):
    gate = mail.world.gate
    if cancel_in == "inbox":
        gate.cancel(mail.owner, mail.id)
    else:
        mail.call("cancel_message", **mail.pair)
    assert mail.after(seconds=5) == (["failed"], "failed", 0)
    if retry_in == "inbox":
        # That release showed no recipient or sender, so they are shown first.
        with refused("conflict", "made_up_cook@example.com"):
            gate.retry(mail.owner, mail.id)
        gate.retry(mail.owner, mail.id)
    else:
        mail.call("resend_message", **mail.pair)
    assert mail.after(minutes=1) == (["sent"], "executed", 1)


def test_it_waits_out_a_freeze(mail):
    workspaces = mail.world.app.workspaces
    workspaces.set_policy(mail.owner, "frozen")
    assert mail.after(minutes=1) == (["queued"], "approved", 0)
    workspaces.set_policy(mail.owner, "supervised")
    assert mail.after(minutes=1) == (["sent"], "executed", 1)


def test_an_x_on_its_address_stops_it(mail):
    mail.call("upsert_influencer", handle="twin", email="MADE_UP_COOK@example.com", grade="X")
    assert mail.after(minutes=1) == (["failed"], "failed", 0)
    with refused("conflict", "graded X"):
        mail.call("resend_message", **mail.pair)
    with refused("conflict", "graded X"):
        mail.world.gate.retry(mail.owner, mail.id)
