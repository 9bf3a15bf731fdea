import hashlib

import pytest

from greenroom.base.aws.parameters import Parameters


@pytest.fixture
def enter(world):
    return lambda token, cost=1: world.app.tokens.authenticate(f"Bearer {token}", cost)


def wrong_secret(token):
    return token[:-1] + ("1" if token.endswith("0") else "0")


def test_only_a_hash_is_stored(world, owner):
    token, text = world.app.tokens.issue(owner, name="scribe")

    stored = Parameters(world.app.aws).get(f"tokens/{token.id}")

    assert stored == hashlib.sha256(text.encode()).hexdigest()
    table = world.app.aws.client("dynamodb").scan(TableName=world.app.config.table)
    assert text[-64:] not in str(table)


def test_missing_wrong_expired_and_revoked_tokens_look_alike(world, owner, enter, refused):
    good, expired, revoked = (world.token(owner, expires_in_days=days) for days in (9, 1, 9))
    enter(expired)
    world.app.tokens.revoke(owner, enter(revoked).token_id)
    world.clock.advance(days=1)

    bad = ["", wrong_secret(good), f"grn_{'0' * 16}_{'0' * 64}", expired, revoked]

    assert len({refused("unauthenticated", enter, token).message for token in bad}) == 1
    assert enter(good).workspace.id == "desk"


def test_a_warm_token_costs_one_call_and_an_unknown_one_never_reaches_ssm(
    world, owner, enter, refused
):
    token = world.token(owner)
    enter(token)
    world.calls.clear()

    enter(token)
    refused("unauthenticated", enter, wrong_secret(token))
    refused("unauthenticated", enter, f"grn_{'0' * 16}_{'0' * 64}")

    assert world.calls == ["UpdateItem", "GetItem"]


def test_the_rate_limit_is_exact_for_each_clock_minute(world, owner, enter, refused):
    token = world.token(owner, rate_limit=3)
    refused("rate_limited", enter, token, 4)
    world.clock.advance(seconds=15)

    for _ in range(4):
        enter(token, 2)
        refused("rate_limited", enter, token, 2)
        enter(token)
        assert refused("rate_limited", enter, token).retry_after == 45
        world.clock.advance(minutes=1)

    table = world.app.aws.client("dynamodb").scan(TableName=world.app.config.table)
    assert str(table).count("'minute") == 2


def test_a_list_shows_the_last_use(world, owner, enter):
    token = world.token(owner)
    world.clock.advance(hours=1)
    enter(token)

    (listed,) = world.app.tokens.list(owner)

    assert (listed.last_four, listed.last_used_at) == (token[-4:], world.clock.now())


@pytest.mark.parametrize(
    ("fields", "writes"),
    [
        ({"allowed_agent_types": ["liking"]}, ["like", "withdraw_proposal"]),
        ({"read_only": True}, []),
    ],
)
def test_scope_limits_the_write_tools(world, owner, refused, fields, writes):
    caller = world.agent(owner, **fields)

    assert [tool.name for tool in world.app.gate.offered(caller) if tool.writes] == writes
    assert world.call(caller, "read_note")["likes"] == 0
    refused("out_of_scope", world.call, caller, "write_note", text="x")


def test_a_chat_token_has_no_tools(world, owner, refused):
    caller = world.agent(owner, role="chat")

    assert world.app.gate.offered(caller) == []
    refused("out_of_scope", world.call, caller, "list_inbox")


@pytest.mark.parametrize(
    "fields", [{"allowed_agent_types": ["nope"]}, {"name": "webmcp"}, {"name": "a\x1b[2J"}]
)
def test_a_bad_token_request_issues_nothing(world, owner, refused, fields):
    refused("invalid_input", world.app.tokens.issue, owner, **fields)

    assert world.app.tokens.list(owner) == []


def test_the_agent_in_the_browser_is_metered(world, owner, refused):
    for _ in range(120):
        caller = world.app.tokens.page_agent(owner.workspace)

    refused("rate_limited", world.app.tokens.page_agent, owner.workspace)
    assert world.call(caller, "write_note", text="x")["proposal_status"] == "pending"
