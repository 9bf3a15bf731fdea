"""Limits and answers that AWS has and the emulators lack."""

from datetime import timedelta

import pytest

from greenroom.base.aws.items import Key, Put
from greenroom.base.aws.parameters import Parameters
from greenroom.base.aws.table import Table
from tests.faults.wire import error

KEY = Key("things", "one")


def intercept(world, service, reply):
    """Answer the service's calls with what `reply` returns, unless that is None."""
    world.app.aws.client(service).meta.events.register_first("before-send", lambda **_: reply())


@pytest.mark.parametrize("key", [Key("things", ""), Key("things", "가" * 342), Key("x" * 2048)])
def test_a_key_that_dynamodb_would_refuse_is_the_callers_fault(world, refused, key):
    table = Table(world.app.aws)
    refused("invalid_input", table.get, key)
    refused("invalid_input", table.commit, [Put(key, {})])
    refused("invalid_input", table.query, key, "힣")
    refused("invalid_input", table.query, KEY, "x" * 1025)
    assert world.calls == []


@pytest.mark.parametrize(
    "message",
    [
        "Transaction request cannot be larger than 4 MB",
        "Item size has exceeded the maximum allowed size",
    ],
)
def test_a_commit_over_a_size_limit_is_too_large(world, refused, message):
    intercept(world, "dynamodb", lambda: error("ValidationException", message=message))
    refused("too_large", Table(world.app.aws).commit, [Put(KEY, {})])


def test_a_stalled_transaction_is_resent_until_dynamodb_revives_it(world):
    clock, table = world.clock, Table(world.app.aws)
    revived, stalled = clock.now() + timedelta(seconds=5), "TransactionInProgressException"
    intercept(world, "dynamodb", lambda: error(stalled) if clock.now() <= revived else None)
    table.commit([Put(KEY, {"kept": True})])
    assert table.get(KEY)["kept"]


@pytest.mark.parametrize("secret", ["", "가" * 1366, "pass{{word}}"])
def test_a_secret_that_parameter_store_would_refuse_is_explained(world, refused, secret):
    refused("invalid_input", Parameters(world.app.aws).put, "secrets/x", secret, secret=True)


def test_a_full_parameter_store_is_named_as_the_cause(world, owner, refused):
    intercept(world, "ssm", lambda: error("ParameterLimitExceeded"))
    assert "full" in refused("conflict", world.app.tokens.issue, owner).message
