"""The load benchmark's checks find what they are meant to."""

from collections import Counter
from dataclasses import replace
from types import SimpleNamespace as Fake

import pytest

from greenroom import Plan
from tests.bench.load.accounts import Account
from tests.bench.load.callers import Record
from tests.bench.load.checks import _of_change_sets, _of_permits, discrepancies
from tests.bench.load.forge import Forge
from tests.harness.receiver import Post
from tests.harness.world import World


@pytest.fixture
def fleet(emulator_config):
    world = World(replace(emulator_config, packs=("tests.bench.load.accounts",)))
    world.owner, world.record = world.workspace("fleet", ["accounts"]), Record()
    world.forge = Forge()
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
    return list(
        discrepancies(world.gate.view(world.owner), world.record, Counter(paid), world.forge)
    )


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


def test_a_read_with_another_persons_key(fleet):
    for person in "m0", "m1":
        key = {"authorization": f"Bearer {person}@example.com"}
        fleet.forge.answer(Post("/issues/1", key, b"", "GET"))

    assert found(fleet) == ["GET /issues/1 was made as Bearer m1@example.com."]


@pytest.mark.parametrize(
    ("numbers", "complaint"),
    [
        ([1, 2], None),
        ([2, 1], "out of order"),
        ([1, 2, 2], "written 2 times"),
        ([1], "written 0 times"),
        ([1, 2, 3], "executed in 0 steps"),
    ],
)
def test_a_change_set_whose_steps_are_not_what_was_written(numbers, complaint):
    steps = [
        Fake(status="executed", arguments={"number": n, "body": {"title": "a"}}) for n in (1, 2)
    ]
    proposal = Fake(id="set", decision="approved", steps=steps)

    said = " ".join(_of_change_sets([proposal], [(number, "a") for number in numbers]))

    assert complaint in said if complaint else not said


def test_a_permit_that_is_used_past_its_terms_or_was_never_given():
    def proposal(id, permit=None, cents=600):
        call = {"token_id": "t", "tool": "credit", "arguments": {"cents": cents}}
        return Fake(id=id, decision="approved", policy=Fake(permit=permit), **call)

    given, permit = proposal("given"), Fake(id="given")
    uses = [proposal("a", permit), proposal("b", permit, cents=901), proposal("c", permit)]

    assert [each[:6] for each in _of_permits([given, *uses], {"given"})] == ["b went", "c went"]
    assert "nobody gave" in next(_of_permits([given, uses[0]], set()))
