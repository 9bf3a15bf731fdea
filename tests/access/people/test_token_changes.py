"""Rotating and updating a token, as a container that already knows it sees them."""

import pytest

from greenroom.access.token_changes import rotate, update
from greenroom.access.tokens import Tokens


@pytest.fixture
def warm(world):
    """Authenticates in another container, which has only what it reads to go by."""
    tokens = Tokens(world.gate)
    return lambda text, cost=1: tokens.authenticate(f"Bearer {text}", cost)


@pytest.fixture
def issued(world, ops, warm):
    token, text = world.app.tokens.issue(ops, name="scribe", rate_limit=100)
    warm(text)
    return token.id, text


def test_both_secrets_are_one_token_until_the_overlap_ends(world, ops, warm, issued, refused):
    id, old = issued
    call = {"text": "x", "idempotency_key": "k"}
    first = world.call(warm(old), "write_note", **call)

    _, new = rotate(world.app.tokens, ops, id)

    assert warm(new) == warm(old)
    assert world.call(warm(new), "write_note", **call)["proposal_id"] == first["proposal_id"]
    world.clock.advance(minutes=60, seconds=-1)
    warm(old)
    world.clock.advance(seconds=1)
    refused("unauthenticated", warm, old)
    refused("unauthenticated", Tokens(world.gate).authenticate, f"Bearer {old}")
    assert Tokens(world.gate).authenticate(f"Bearer {new}").token_id == id
    assert world.gate.approve(ops, first["proposal_id"]).status == "executed"


def test_no_overlap_ends_every_earlier_secret_at_once(world, ops, warm, issued, refused):
    id, first = issued
    _, second = rotate(world.app.tokens, ops, id)
    warm(second)

    _, third = rotate(world.app.tokens, ops, id, overlap_minutes=0)

    for text in (first, second):
        refused("unauthenticated", warm, text)
    assert warm(third).token_id == id


def test_a_later_rotation_does_not_lengthen_an_overlap(world, ops, warm, issued, refused):
    id, first = issued
    rotate(world.app.tokens, ops, id, overlap_minutes=5)
    rotate(world.app.tokens, ops, id, overlap_minutes=60)
    world.clock.advance(minutes=5)

    refused("unauthenticated", warm, first)


def test_a_rotated_token_costs_one_call_and_its_old_secret_spends_nothing(
    world, ops, warm, issued, refused
):
    id, old = issued
    _, new = rotate(world.app.tokens, ops, id, overlap_minutes=0)
    warm(new)
    refused("unauthenticated", warm, old)
    world.calls.clear()

    warm(new)
    refused("unauthenticated", warm, old)

    assert world.calls == ["UpdateItem", "GetItem"]


def test_a_rotation_outlives_new_packs_and_revoking_ends_both(world, ops, warm, issued, refused):
    id, old = issued
    _, new = rotate(world.app.tokens, ops, id)
    world.app.workspaces.change(ops, {"packs": ["notes", "board"]})
    assert warm(new).workspace.packs == ["notes", "board"]

    world.app.tokens.revoke(ops, id)

    for text in (old, new):
        refused("unauthenticated", warm, text)
    refused("conflict", rotate, world.app.tokens, ops, id)


def test_an_update_holds_from_the_next_request(world, ops, warm, issued, refused):
    id, text = issued
    world.clock.advance(minutes=1)

    update(world.app.tokens, ops, id, name="clerk", read_only=True, rate_limit=2, expires_in_days=1)
    assert (warm(text).name, warm(text).read_only) == ("clerk", True)
    refused("rate_limited", warm, text)

    update(world.app.tokens, ops, id, rate_limit=50)
    assert warm(text, 48).read_only
    world.clock.advance(days=1)
    refused("unauthenticated", warm, text)

    update(world.app.tokens, ops, id, expires_in_days=None)
    assert warm(text).token_id == id


def test_a_new_name_cannot_slip_a_token_out_of_a_rule(world, ops, issued, refused):
    rule = {"name": "no-scribe", "tokens": ["scribe"], "effect": "deny"}
    world.app.workspaces.set_policy(ops, {"rules": [rule]})

    refusal = refused("conflict", update, world.app.tokens, ops, issued[0], name="clerk")

    assert "no-scribe" in refusal.message


def test_the_commands_rotate_and_update(greenroom, stack):
    greenroom("workspace", "create", "ops", "--pack", "board")
    id = greenroom.json("token", "issue", "ops", "--sponsor", "Ana@example.com")["id"]

    text = greenroom.json("token", "rotate", "ops", id, "--overlap-minutes", 0)["token"]
    greenroom("token", "update", "ops", id, "--agent-type", "board_show", "--read-only")

    agent = stack.tokens.authenticate(f"Bearer {text}")
    assert (agent.token_id, agent.sponsor) == (id, "ana@example.com")
    assert (agent.agent_types, agent.read_only) == (("board_show",), True)
    greenroom("token", "update", "ops", id, "--all-agent-types", "--no-read-only")
    agent = stack.tokens.authenticate(f"Bearer {text}")
    assert (agent.agent_types, agent.read_only) == (None, False)
    assert "Say what to change" in greenroom.fails("token", "update", "ops", id)


def test_emptying_a_limit_lifts_it_and_the_log_says_what_it_became(world, ops):
    kinds = world.app.catalogue.agent_types_of(ops.workspace)
    limits = {"rate_limit": 5, "allowed_agent_types": kinds, "expires_in_days": 1}
    token, _ = world.app.tokens.issue(ops, name="scribe", **limits)

    lifted = update(world.app.tokens, ops, token.id, **dict.fromkeys(limits))

    assert (lifted.rate_limit, lifted.allowed_agent_types, lifted.expires_at) == (120, None, None)
    row = world.audit(ops)[-1]
    assert '"writing"] to unset; rate_limit from 5 to 120; expires_at from "2031' in row.reason
    assert row.token_id == token.id
