"""A pack's secrets are treated like a connection's, at no cost in calls."""

from dataclasses import replace

import pytest

from tests.gate.privacy.locks import Lock
from tests.harness.world import World


@pytest.fixture
def world(emulator_config):
    return World(replace(emulator_config, packs=("tests.gate.privacy.locks",)))


def test_a_secret_string_is_masked_for_others_and_approved_as_it_came(world):
    owner = world.workspace("door", ["locks"], "strict")
    world.call(owner, "set_code", code="1357")
    id = world.call(world.agent(owner), "set_code", code="8642")["proposal_id"]

    seen = world.call(world.agent(owner, name="Other"), "get_proposal", proposal_id=id)
    world.gate.approve(owner, id)

    mask = "[secret, 4 characters]"
    assert (seen["summary"], seen["arguments"]) == (f"Set it to {mask}", {"code": mask})
    [change] = seen["proposal_data"]["changes"]
    assert (change["before"], change["after"]) == ("[secret 2, 4 characters]", mask)
    assert world.gate.view(owner).get(Lock.key()).code == "8642"


def test_a_routine_write_with_a_secret_is_four_calls_and_one_commit(world):
    token = f"Bearer {world.token(world.workspace('door', ['locks'], 'open'))}"
    world.call(world.app.tokens.authenticate(token), "set_code", code="1357")
    world.calls.clear()

    world.call(world.app.tokens.authenticate(token), "set_code", code="8642")

    assert (len(world.calls), world.calls.count("TransactWriteItems")) == (4, 1), world.calls
