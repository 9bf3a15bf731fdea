"""A member's say in change sets and undos, and what they see of a preview."""

import json

import pytest

from tests.connections.sets.conftest import refused
from tests.connections.sets.tracker import create, delete, update

MIA = "mia@example.com"
UPDATES = "{name: own, tools: [forge_update], effect: review, reviewers: [$sponsor]}"


@pytest.fixture
def mia(team):
    """A member, whose token is the one that the team's agent uses."""
    app, owner = team.world.app, team.ops.owner
    person = app.members.add(owner, MIA, "member").principal(owner.workspace)
    team.ops.token = app.tokens.issue(person)[1]
    team.ops.set_policy(f"{UPDATES}, {{name: new, tools: [forge_create], effect: auto_approve}}")
    return person


def test_they_approve_a_set_whose_other_steps_need_nobody(team, mia):
    team.approve(held := team.propose(update(1, cost=1), create(title="Bug")), by=mia)
    assert team.ended(held)[0] == "executed"


def test_a_step_that_needs_a_reviewer_does_not_ride_along_with_their_own(team, mia):
    held = team.propose(update(1, cost=1), delete(2))

    team.approve(held, by=mia)
    assert (team.ended(held)[0], team.forge.written) == ("pending", [])

    team.approve(held, by=team.person("sam"))
    assert team.ended(held)[0] == "executed"


def test_an_undo_goes_to_the_sponsor_of_what_it_undoes_whoever_asks(team, mia):
    team.approve(held := team.call(update(1, cost=1)), by=mia)
    team.ended(held)

    undo = team.gate.undo(sam := team.person("sam"), held["proposal_id"])

    refused("forbidden", team.approve, undo, by=sam)
    assert [each["id"] for each in team.world.call(mia, "list_inbox")] == [undo["proposal_id"]]
    team.approve(undo, by=mia)
    assert (team.ended(undo)[0], team.forge.issues[1]["cost"]) == ("executed", 0)


def test_they_can_undo_their_own_agents_work_and_no_others(team, mia):
    start, other = team.world.clock.now(), team.world.agent(team.ops.owner)
    theirs = team.world.call(other, "forge_update", **update(2, cost=2)["arguments"])
    team.approve(theirs)
    team.approve(own := team.call(update(1, cost=1)), by=mia)
    team.ended(own)
    [token] = team.world.app.tokens.list(mia)

    refused("not_found", team.gate.undo, mia, theirs["proposal_id"])
    nothing = team.gate.undo_token(mia, other.token_id, start)
    assert (nothing["steps"], nothing["cannot_undo"]) == ([], [])
    assert len(team.gate.undo_token(mia, token.id, start)["steps"]) == 1


def test_a_denied_read_is_shown_only_to_a_member_who_must_decide_the_write(team, mia):
    team.ops.set_policy(f"{{name: shut, tools: [forge_get], effect: deny}}, {UPDATES}")
    own, others = (team.call(it)["proposal_id"] for it in (update(1, title="New"), delete(2)))

    listed = json.dumps(team.world.call(mia, "list_inbox"))

    assert "Issue 1" in team.gate.look(mia, own).model_dump_json()
    assert "Issue 2" in team.gate.look(team.ops.owner, others).model_dump_json()
    assert "Issue 2" not in team.gate.look(mia, others).model_dump_json() + listed
