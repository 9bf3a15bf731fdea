"""Removing a person ends the secrets that they were shown."""

import io

import pytest

from greenroom.access.sso import mappings
from greenroom.access.token_changes import rotate
from greenroom.access.token_records import hash_parameter
from greenroom.base.aws.parameters import Parameters
from greenroom.cli.main import main
from greenroom.gate.model.plans import Plan
from tests.api.console.visitors import member
from tests.harness.http import Client

ANA, OPS = "ana@example.com", "/api/console/workspaces/ops"


@pytest.fixture
def ana(world, ops):
    return member(world, ops, ANA, "admin")


@pytest.fixture
def works(world):
    return lambda text: Client(world.app, text).get("/api/v1/tools").status == 200


def issue(person, name):
    return person.post(f"{OPS}/tokens", {"name": name}).json


def named(secrets):
    return [(each["kind"], each["name"]) for each in secrets]


def test_the_tokens_that_they_issued_or_rotated_are_listed_and_then_revoked(world, ops, ana, works):
    issued = issue(ana, "issued")
    taken, _ = world.app.tokens.issue(ops, name="rotated")
    rotated = ana.post(f"{OPS}/tokens/{taken.id}/rotate", {}).json
    _, unseen = world.app.tokens.issue(ops, name="sponsored", sponsor=ANA)
    bo = member(world, ops, "bo@example.com", "admin")

    listed = bo.post(f"{OPS}/people/departure", {"address": ANA}).json
    assert sorted(named(listed["revokes"])) == [("token", "issued"), ("token", "rotated")]
    assert works(issued["token"])
    removed = bo.post(f"{OPS}/people/remove", {"address": ANA}).json

    assert removed["revoked"] == listed["revokes"]
    assert [works(it) for it in (issued["token"], rotated["token"], unseen)] == [False, False, True]
    assert Parameters(world.app.aws).get(hash_parameter(issued["id"])) is None


def test_rotating_beforehand_keeps_a_token_and_ends_only_their_overlap(world, ops, ana, works):
    theirs = issue(ana, "kept")
    _, second = rotate(world.app.tokens, ops, theirs["id"])
    _, third = rotate(world.app.tokens, ops, theirs["id"])
    assert works(theirs["token"])

    left = world.app.members.remove(ops, ANA)

    assert [each.kind for each in left.revokes] == ["earlier secret"]
    assert [works(it) for it in (theirs["token"], second, third)] == [False, True, True]


def test_a_runners_token_ends_too(world, ops, ana):
    token = ana.post(f"{OPS}/connections", {"name": "files", "runner": True}).json["token"]
    runner, hello = Client(world.app, token), ("/api/v1/runner/hello", {"runner": "0" * 32})
    assert runner.post(*hello).status == 200

    world.app.members.remove(ops, ANA)

    assert runner.post(*hello).status == 401


def test_more_tokens_than_one_commit_holds_are_all_revoked(world, ops, ana, works):
    texts = [issue(ana, f"agent {number}")["token"] for number in range(51)]

    assert len(world.app.members.remove(ops, ANA).revokes) == 51
    assert not any(map(works, texts))
    assert world.app.members.list(ops) == []


def test_a_request_that_began_before_the_removal_gets_no_secret(world, ops, ana, refused):
    token, _ = world.app.tokens.issue(ops)
    admitted = world.app.members.principal(ops.workspace, ANA, "test")
    world.app.members.remove(ops, ANA)

    refused("forbidden", world.app.tokens.issue, admitted)
    refused("forbidden", rotate, world.app.tokens, admitted, token.id)


def test_leaving_the_providers_group_is_a_removal_like_any_other(world, ops, works):
    mappings.add(world.gate, ops, "Leads", "admin")
    mappings.apply(world.gate, ops, ANA, ["Leads"])
    _, text = world.app.tokens.issue(world.app.members.principal(ops.workspace, ANA, "test"))

    mappings.apply(world.gate, ops, ANA, [])

    assert (works(text), world.app.members.list(ops)) == (False, [])


def test_a_token_with_no_known_holder_is_named_and_stays(world, ops, ana, works, greenroom):
    token, text = world.app.tokens.issue(ops, name="old")
    earlier = token.model_copy(update={"shown_to": None})
    world.gate.write_apart(ops, lambda _: Plan(save=[earlier]))

    printed = greenroom("person", "remove", "ops", ANA)

    assert "It is not known who was shown these" in printed
    assert f"token: old ({token.id})" in printed
    assert works(text)


@pytest.mark.parametrize(("answer", "stays"), [("n\n", True), ("y\n", False)])
def test_the_command_lists_them_and_asks(ana, works, greenroom, monkeypatch, capsys, answer, stays):
    text = issue(ana, "scribe")["token"]
    capsys.readouterr()
    assert "token: scribe" in greenroom("person", "remove", "ops", ANA, "--dry-run")
    monkeypatch.setattr("sys.stdin", typed := io.StringIO(answer))
    typed.isatty = lambda: True

    assert main(["person", "remove", "ops", ANA]) == int(stays)

    asked = capsys.readouterr().err
    assert asked.index("token: scribe") < asked.index("token rotate") < asked.index("[y/N]")
    assert works(text) == stays
