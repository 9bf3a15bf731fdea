"""An operator's laptop, which lacks a pack that the stack has."""

from contextlib import contextmanager
from datetime import UTC, datetime
from unittest.mock import patch

import pytest

from greenroom import Effects, Input, Model, Pack, Plan, Record
from greenroom.gate.proposals.autonomy import Evidence
from greenroom.gate.tools import catalogue
from tests.harness.world import FakeClock, World


class Ticket(Record):
    partition = "tickets"
    status: str


def follow(state, proposal):
    return Effects(save=[Ticket(status=proposal.status)])


pack = Pack()


@pack.write(Input, Model, "support", consequential=True, follow=follow)
def close_ticket(state, call):
    """Close the ticket."""
    return Plan(summary="Close the ticket")


@pytest.fixture
def emulator_environment(emulator_environment):
    return emulator_environment | {"GREENROOM_PACKS": "their_project.tickets"}


@contextmanager
def on_the_stack():
    usual = catalogue._load_checked
    with (
        patch.object(catalogue, "_is_installed", lambda _: True),
        patch.object(catalogue, "_load_checked", lambda m: pack if "their" in m else usual(m)),
    ):
        yield


@pytest.fixture
def desk(emulator_config):
    with on_the_stack():
        desk = World(emulator_config, FakeClock(datetime.now(UTC)))
        desk.owner = desk.workspace("desk", ["tickets", "board"])
        desk.asker = desk.agent(desk.owner)
        desk.id = desk.call(desk.asker, "close_ticket")["proposal_id"]
    return desk


def test_it_lists_shows_and_audits(greenroom, desk):
    assert [each["id"] for each in greenroom.json("inbox", "list", "desk")] == [desk.id]
    shown = greenroom.json("inbox", "show", "desk", desk.id)
    assert (shown["status"], shown["summary"]) == ("pending", "Close the ticket")
    assert "pip install" in shown["blocked"]
    assert greenroom.json("audit", "verify", "desk")["ok"]
    assert "close_ticket" in greenroom("audit", "list", "desk")
    assert greenroom.json("workspace", "list")[0]["packs"] == ["tickets", "board"]
    assert greenroom.json("token", "issue", "desk")["token"]
    assert greenroom.json("call", "desk", "get_board")["session"]


def test_a_rejection_counts_against_the_agent_and_the_worker_tells_the_pack(greenroom, desk):
    assert greenroom.json("inbox", "reject", "desk", desk.id, "--reason", "No.")["reason"] == "No."

    with on_the_stack():
        desk.run_jobs(minutes=1)
    state = desk.gate.view(desk.owner)
    assert state.get(Ticket.key()).status == "rejected"
    assert state.get(Evidence.key(token_id=desk.asker.token_id, tool="close_ticket")).verdicts


def test_what_needs_the_pack_says_how_to_install_it_and_changes_nothing(greenroom, desk):
    for command in (("inbox", "approve", "desk", desk.id), ("call", "desk", "close_ticket")):
        line = greenroom.fails(*command)
        assert "their_project.tickets, which is not installed here" in line
        assert "pip install" in line
    assert greenroom.json("inbox", "list", "desk")[0]["status"] == "pending"
