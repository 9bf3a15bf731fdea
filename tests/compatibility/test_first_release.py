"""Workspaces stored by release a3242da, and its refunds pack. Mend the code, and never these."""

import json
from dataclasses import replace
from datetime import datetime
from importlib import import_module
from pathlib import Path

import pytest

from greenroom import Change, Plan, Refusal
from greenroom.base.aws.parameters import Parameters
from greenroom.gate.audit.verification import verify
from tests.compatibility.refunds import first_refunds_pack
from tests.compatibility.test_formats import as_far_as
from tests.faults.invariants import state_agrees_with_the_log
from tests.harness.receiver import receiving
from tests.harness.world import FakeClock, World

STORED = {
    path.stem: json.loads(path.read_text())
    for path in sorted(Path(__file__).with_name("a3242da").glob("*.json"))
}
PENDING = [
    (workspace, name)
    for workspace, stored in STORED.items()
    for name, proposal in stored["proposals"].items()
    if proposal["status"] == "pending" and name != "REVOKED"
]


class Restored(World):
    """Today's code on a table that holds one of the stored workspaces."""

    def __init__(self, config, workspace):
        stored = self.stored = STORED[workspace]
        now = datetime.fromisoformat(stored["now"])
        super().__init__(replace(config, packs=(first_refunds_pack(),)), FakeClock(now))
        for item in stored["items"]:
            self.app.aws.call("dynamodb", "put_item", TableName=config.table, Item=item)
        for name, value in stored["parameters"].items():
            Parameters(self.app.aws).put(name, value)
        self.workspace_id = workspace
        # Ids are the time and a seeded number, so at the same moment they would be the stored ones.
        self.clock.advance(milliseconds=1)

    @property
    def owner(self):
        return self.app.workspaces.owner(self.workspace_id)

    def id(self, name):
        return self.stored["proposals"][name]["id"]

    def proposal(self, name):
        return self.call(self.owner, "get_proposal", proposal_id=self.id(name))

    def approve(self, name, edits=None):
        """A later release may word a preview differently, and then asks for a second look."""
        try:
            return self.gate.approve(self.owner, self.id(name), edits)
        except Refusal as refusal:
            if refusal.code != "conflict":
                raise
        return self.gate.approve(self.owner, self.id(name), edits)


@pytest.fixture
def payments():
    with receiving() as running:
        yield running


@pytest.fixture
def restore(emulator_config, payments):
    def load(workspace):
        old = Restored(emulator_config, workspace)
        if "refunds" in old.owner.workspace.packs:
            url = f"http://127.0.0.1:{payments.port}/"
            old.app.workspaces.change(old.owner, {"payments_url": url})
        return old

    return load


def paid(payments):
    return [(post.json["order_id"], post.json["cents"]) for post in payments.posts]


@pytest.mark.parametrize("workspace", STORED)
def test_a_workspace_opens_with_its_proposals_and_its_log(restore, workspace):
    old = restore(workspace)

    for name, then in old.stored["proposals"].items():
        # An open proposal shows today's preview, or that it can no longer run.
        if then["status"] == "pending":
            then = {field: then[field] for field in ("id", "tool", "arguments", "created_at")}
        assert as_far_as(then, old.proposal(name)) == then
    assert verify(old.gate.view(old.owner), old.stored["checkpoint"]).ok
    state_agrees_with_the_log(old, old.owner)


@pytest.mark.parametrize(("workspace", "name"), PENDING)
def test_a_pending_proposal_can_be_approved_and_runs(restore, workspace, name):
    old = restore(workspace)

    old.approve(name)
    old.run_jobs(seconds=1)

    assert old.proposal(name)["status"] == "executed"


def test_a_pending_proposal_can_be_rejected_and_expires_if_left(restore):
    old = restore("gathering")

    assert old.gate.reject(old.owner, old.id("cancel_round"), "No.").status == "rejected"
    old.run_jobs(hours=25)

    assert old.proposal("open_vote")["status"] == "expired"


def test_the_waiting_job_runs_and_the_one_whose_worker_died_is_not_repeated(restore, payments):
    old = restore("shop")

    old.run_jobs(minutes=5)

    assert paid(payments) == [("WAITING", 100)]
    assert payments.posts[0].headers["Authorization"] == "made-up"
    assert old.proposal("WAITING")["status"] == "executed"
    assert old.proposal("CLAIMED")["error"]["code"] == "delivery_unknown"


def test_an_edited_refund_pays_the_new_amount(restore, payments):
    old = restore("shop")

    old.approve("PENDING", {"cents": 1000})
    old.run_jobs(minutes=5)

    assert sorted(paid(payments)) == [("PENDING", 1000), ("WAITING", 100)]


def test_the_stored_policy_and_refunds_still_decide_new_calls(restore):
    old = restore("shop")
    agent = old.agent(old.owner)

    def refund(order, cents):
        return old.call(agent, "refund_order", order_id=order, cents=cents)["proposal_status"]

    assert (refund("DECLINED", 500), refund("NEW", 501)) == ("auto_approved", "pending")
    with pytest.raises(Refusal, match="already has a refund"):
        refund("PAID", 100)


def test_a_revoked_tokens_proposal_expires_when_someone_looks(restore):
    old = restore("shop")

    seen = old.gate.look(old.owner, old.id("REVOKED"))

    assert (seen.status, "revoked" in seen.reason) == ("expired", True)


def test_a_job_in_a_frozen_workspace_waits_for_a_new_policy(restore, payments):
    old = restore("frozen")

    old.run_jobs(minutes=10)
    assert (paid(payments), old.proposal("WAITING")["status"]) == ([], "approved")
    unfinished = old.call(old.owner, "list_inbox", status="unfinished")
    assert [each["id"] for each in unfinished] == [old.id("WAITING")]

    old.app.workspaces.set_policy(old.owner, "supervised")
    old.run_jobs(minutes=1)
    assert (paid(payments), old.proposal("WAITING")["status"]) == ([("WAITING", 700)], "executed")


def test_a_waiting_job_can_be_cancelled_and_then_retried(restore, payments):
    old = restore("shop")

    old.gate.cancel(old.owner, old.id("WAITING"))
    old.run_jobs(minutes=5)
    assert paid(payments) == []

    old.gate.retry(old.owner, old.id("WAITING"))
    old.run_jobs(minutes=5)
    assert paid(payments) == [("WAITING", 100)]


@pytest.mark.parametrize("order", ["DECLINED", "CLAIMED"])
def test_a_refund_that_failed_can_be_paid_after_all(restore, payments, order):
    old = restore("shop")
    old.run_jobs(minutes=5)
    if order != "DECLINED":
        old.gate.resolve(old.owner, old.id(order), happened=False)

    old.gate.retry(old.owner, old.id(order))
    old.run_jobs(minutes=5)

    assert (paid(payments).count((order, 100)), old.proposal(order)["status"]) == (1, "executed")


def test_an_unknown_outcome_can_be_resolved_as_having_happened(restore):
    old = restore("shop")

    assert old.gate.resolve(old.owner, old.id("UNKNOWN"), happened=True).status == "executed"
    state_agrees_with_the_log(old, old.owner)


def test_an_old_unknown_outcome_that_did_not_happen_is_closed_and_its_records_stay(restore):
    """That release deleted a failed job, so there is nothing to give the pack's `failed`."""
    old = restore("shop")

    old.gate.resolve(old.owner, old.id("UNKNOWN"), happened=False)

    with pytest.raises(Refusal, match="already has a refund"):
        old.gate.retry(old.owner, old.id("UNKNOWN"))
    closed = old.gate.dismiss(old.owner, old.id("UNKNOWN"))
    assert (closed.error.code, closed.ways_forward) == ("not_delivered", ["retry"])
    state_agrees_with_the_log(old, old.owner)


@pytest.mark.parametrize("order", ["DECLINED", "UNKNOWN"])
def test_an_old_failure_is_not_retried_over_records_that_may_stand(restore, monkeypatch, order):
    old, refunds = restore("shop"), import_module(first_refunds_pack())

    def add_up(state, call):
        total = state.get(refunds.Refund.key(order_id=order))
        refund = refunds.Refund(order_id=order, cents=call.cents)
        added = refund.model_copy(update={"cents": call.cents + (total.cents if total else 1)})
        changes = [Change("Refunded cents", 0, call.cents)]
        return Plan(changes=changes, save=[added], finish=refunds.Pay(refund=refund))

    monkeypatch.setitem(vars(refunds.pack.tools["refund_order"]), "run", add_up)
    if order == "UNKNOWN":
        old.gate.resolve(old.owner, old.id(order), happened=False)
    else:
        runner = refunds.pack.runners["refunds.pay"]._replace(failed=None)
        monkeypatch.setitem(refunds.pack.runners, "refunds.pay", runner)

    with pytest.raises(Refusal, match="records may still stand"):
        old.gate.retry(old.owner, old.id(order))
