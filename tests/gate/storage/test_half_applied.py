"""A transaction's items become readable one by one, and a reader can come in between."""

from dataclasses import replace
from unittest.mock import patch

import pytest

from greenroom.base.aws.table import Conflict
from greenroom.base.errors import Refusal
from greenroom.gate.jobs.work import JobRun
from greenroom.gate.model.jobs import StoredJob
from greenroom.gate.model.plans import Job
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.proposals.idempotency import IdempotencyRecord
from tests.conftest import NOTES
from tests.harness.memory.aws import CONFIG, Memory
from tests.harness.world import World

ORDERS = ("tests.gate.storage.lanes.orders",)


def half_applied(packs):
    """A world, and a function that hides the last commit's change to one kind of record."""
    world, unseen = World(replace(CONFIG, packs=packs)), {}
    memory = Memory(world.clock)

    def around(service, operation, request, send):
        if operation == "transact_write_items":
            unseen.clear()  # DynamoDB lets it through only once the other is whole.
        with memory.table.showing(unseen):
            return send(request)

    def hide(kind):
        partition = f"#{kind.partition.partition('{')[0]}"
        unseen.update({k: old for k, old in memory.table.replaced.items() if partition in k[0]})
        assert len(unseen) == 1

    memory.attach(world.app.aws, around)
    return world, hide


def printer_off():
    return patch.object(JobRun, "claim", side_effect=Refusal("failed", "The printer is off."))


@pytest.mark.parametrize(
    ("cap", "text"), [(100, "locked"), (1, "hello")], ids=["by its tool", "by the daily cap"]
)
def test_a_repeat_is_not_refused_because_of_its_own_effect(cap, text):
    world, hide = half_applied(NOTES)
    owner = world.workspace("desk", ["notes"], "open")
    world.app.workspaces.change(owner, {"daily_cap": cap})
    agent = world.agent(owner)
    first = world.call(agent, "write_note", text=text, idempotency_key="k")
    assert first["proposal_status"] == "executed"
    hide(IdempotencyRecord)

    again = world.call(agent, "write_note", text=text, idempotency_key="k")

    assert (again["proposal_id"], again["replayed"]) == (first["proposal_id"], True)


def test_a_job_that_reads_half_a_commit_runs_again_and_raises_no_alarm():
    world, _ = half_applied(ORDERS)
    owner = world.workspace("shop", ["orders"], "open")
    proposed = world.call(world.agent(owner), "pay_with_receipt", order="A")

    with patch("greenroom.base.telemetry.fault") as fault:
        with patch.object(JobRun, "claim", side_effect=Conflict) as read:
            world.run_jobs()
        world.run_jobs(minutes=10)

    proposal = world.call(owner, "get_proposal", proposal_id=proposed["proposal_id"])
    assert (read.call_count, fault.call_count, proposal["status"]) == (1, 0, "executed")


def test_a_retried_job_is_not_refused_because_its_proposal_still_reads_as_failed():
    world, hide = half_applied(ORDERS)
    owner = world.workspace("shop", ["orders"], "open")
    id = world.call(world.agent(owner), "pay_with_receipt", order="A")["proposal_id"]
    with printer_off():
        world.run_jobs()
    world.gate.retry(owner, id)
    hide(StoredProposal)

    with patch.object(JobRun, "claim"):
        world.run_jobs()

    assert world.call(owner, "get_proposal", proposal_id=id)["status"] == "executed"


def test_a_failed_job_that_still_reads_as_waiting_raises_no_alarm(monkeypatch):
    # Without the commit that marks its start, the job gets as far as its claim.
    monkeypatch.setattr(Job, "marks_start", False)
    world, hide = half_applied(ORDERS)
    owner = world.workspace("shop", ["orders"], "open")
    world.call(world.agent(owner), "pay_with_receipt", order="A")
    with printer_off():
        world.run_jobs()
    hide(StoredJob)

    with patch("greenroom.base.telemetry.fault") as fault, printer_off() as claim:
        world.run_jobs()

    assert (claim.call_count, fault.call_count) == (1, 0)
