"""The load benchmark's checks find what they are meant to."""

from collections import Counter
from dataclasses import replace

import pytest

from greenroom import Plan
from tests.bench.load.accounts import Account
from tests.bench.load.callers import Record
from tests.bench.load.checks import discrepancies
from tests.harness.world import World


@pytest.fixture
def fleet(emulator_config):
    world = World(replace(emulator_config, packs=("tests.bench.load.accounts",)))
    world.owner, world.record = world.workspace("fleet", ["accounts"]), Record()
    world.caller = world.agent(world.owner)
    world.id = credit(world)
    world.record.writes["first"] = world.id, "executed"
    assert found(world) == []
    return world


def credit(world):
    return world.call(world.caller, "credit", account="a", cents=5, reference="first")[
        "proposal_id"
    ]


def found(world, **paid):
    return list(discrepancies(world.gate.view(world.owner), world.record, Counter(paid)))


def test_an_acknowledged_write_that_is_not_stored(fleet):
    fleet.record.writes["second"] = "an id", "executed"

    assert found(fleet) == ["second was acknowledged as an id, executed, and is None, None."]


def test_a_write_that_was_made_twice(fleet):
    credit(fleet)

    assert "first has two proposals." in found(fleet)


def test_a_balance_that_its_credits_do_not_explain(fleet):
    fleet.gate.commit(fleet.owner, "test", lambda _: Plan(save=[Account(name="a", cents=10)]))

    assert found(fleet) == ["a holds 10, and its credits come to 5."]


def test_a_payment_that_nobody_proposed(fleet):
    assert found(fleet, stray=1) == ["stray was paid, and has no proposal."]


def test_a_verdict_that_was_not_kept(fleet):
    fleet.record.verdicts[fleet.id].append("rejected")

    assert found(fleet) == ["first was given the verdicts ['rejected'], and is auto_approved."]
