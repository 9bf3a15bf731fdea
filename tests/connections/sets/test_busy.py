"""A table that is down while a proposal is planned says nothing about the proposal."""

from unittest.mock import patch

import pytest

from greenroom.base.errors import Busy
from greenroom.connections.binding import Binding
from greenroom.gate.proposals import replans
from tests.connections.sets.tracker import update


def test_an_outage_at_a_step_is_no_refusal_of_the_set(team):
    with patch.object(Binding, "as_sponsor", side_effect=Busy), pytest.raises(Busy):
        team.propose(update(1, cost=1), idempotency_key="once")

    assert team.propose(update(1, cost=1), idempotency_key="once")["proposal_status"] == "pending"


def test_an_outage_does_not_expire_an_edit_that_waits_for_a_second_approval(team):
    rule = {"name": "two", "tools": ["forge_update"], "effect": "review", "approvals": 2}
    ana, bo = team.person("ana"), team.person("bo")
    team.world.app.workspaces.set_policy(team.ops.owner, {"rules": [rule]})
    held = team.call(update(1, cost=1))
    team.approve(held, {"body": {"cost": 2}}, by=ana)

    def replan(state, proposal, edits, *rest, usual=replans.replan):
        if edits:
            raise Busy
        return usual(state, proposal, edits, *rest)

    with patch.object(replans, "replan", replan), pytest.raises(Busy):
        team.approve(held, by=bo)

    team.approve(held, by=bo)
    assert team.ended(held)[0] == "executed"
