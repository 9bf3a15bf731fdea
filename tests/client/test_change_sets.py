"""Proposing a change set with both clients."""

import json

import pytest

from greenroom.client import ChangeSet, Refusal
from tests.client.test_client import desk  # noqa: F401
from tests.harness.demo_shop import connected_shop, move, refund


@pytest.fixture
def shop(desk, tmp_path):  # noqa: F811
    with connected_shop(desk.world.app, desk.owner, tmp_path) as shop:
        desk.owner = desk.world.app.workspaces.owner("desk")
        yield shop


def approves(desk):  # noqa: F811
    def verdict(gate, owner, id):
        gate.approve(owner, id)
        desk.world.run_jobs()

    desk.decides_at_poll(1, verdict)


def test_a_step_takes_a_value_from_an_earlier_result(desk, shop):  # noqa: F811
    changes = ChangeSet("Move both orders", justification="Ada has moved.")
    first = changes.add(*move(1))
    changes.add(*move(2, first.result("body.address")))

    with desk.client() as client:
        previewed = client.propose(changes, dry_run=True)
        approves(desk)
        outcome = client.propose(changes, wait=60, key="ticket-1")
        assert client.propose(changes, key="ticket-1") == outcome

    assert (previewed.status, len(previewed.result["things"])) == ("previewed", 2)
    assert (outcome.status, shop.addresses(1, 2)) == ("executed", ["New", "New"])
    assert [step["result"]["body"]["id"] for step in outcome.steps] == [1, 2]


def test_a_failed_set_tells_a_model_which_steps_happened(desk, shop):  # noqa: F811
    changes = ChangeSet("Refund too much")
    for step in move(1), refund(2, cents=5000), move(3):
        changes.add(*step)
    approves(desk)

    with desk.client() as client:
        told = json.loads(str(client.propose(changes, wait=60)))

    assert told["status"] == "failed"
    assert [step["status"] for step in told["steps"]] == ["executed", "failed", "waiting"]


def test_a_bad_step_is_refused_by_its_number(desk, shop):  # noqa: F811
    changes = ChangeSet("Move an order")
    changes.add(*move(1))
    changes.add("shop_update_order")

    with desk.client() as client, pytest.raises(Refusal, match=r"[Ss]tep 2"):
        client.propose(changes)


def test_a_step_keeps_its_arguments_when_the_callers_dictionary_is_used_again():
    changes, arguments = ChangeSet("Move two orders"), {"body": {}}
    for address in "One", "Two":
        arguments["body"]["address"] = address
        changes.add("shop_update_order", arguments)

    assert [step["arguments"]["body"]["address"] for step in changes.steps] == ["One", "Two"]
