"""The way from another function to the connections function."""

import pytest
from botocore.awsrequest import AWSHTTPConnection, AWSResponse
from botocore.exceptions import ConnectionClosedError, EndpointConnectionError, ReadTimeoutError

from tests.harness.in_process import Body
from tests.upstream.connected import Connected


def lambda_says(status, kind, **headers):
    return AWSResponse("", status, {"x-amzn-ErrorType": kind, **headers}, Body(b"{}"))


def failing(world, *failures):
    """The next invocations fail in these ways, and those after them go through."""
    waiting = list(failures)

    def fail(**_):
        failure = waiting.pop(0) if waiting else None
        if isinstance(failure, Exception):
            raise failure
        return failure

    world.app.aws.session.register("before-send.lambda", fail)
    world.app.aws._clients.clear()
    world.calls.clear()


def test_a_call_is_one_invocation(world, server):
    connected = Connected(world.app.upstream, server.url)
    world.calls.clear()

    reply = connected.write("note", {"no": None, "big": 2**70})

    assert reply.result["structuredContent"] == {"no": None, "big": 2**70}
    assert world.calls == ["Invoke"]


@pytest.mark.parametrize(
    "failure",
    [
        ConnectionClosedError(endpoint_url=""),
        ReadTimeoutError(endpoint_url=""),
        lambda_says(500, "ServiceException"),
        lambda_says(200, "", **{"X-Amz-Function-Error": "Unhandled"}),
    ],
)
def test_a_write_that_may_have_run_is_never_invoked_again(world, server, failure):
    connected = Connected(world.app.upstream, server.url)
    failing(world, failure)

    assert connected.write("note").outcome == "delivery_unknown"
    assert world.calls == ["Invoke"]


def test_a_write_that_certainly_did_not_run_is_invoked_again(world, server):
    connected = Connected(world.app.upstream, server.url)
    throttled = lambda_says(429, "TooManyRequestsException")
    failing(world, EndpointConnectionError(endpoint_url=""), throttled)

    assert (connected.write("note").outcome, len(server.calls)) == ("delivered", 1)


@pytest.mark.parametrize(
    ("call", "throttles", "outcome"),
    [("write", 7, "delivered"), ("write", 8, "not_delivered"), ("read", 3, "not_delivered")],
)
def test_a_write_outlasts_more_throttles_than_a_read(world, server, call, throttles, outcome):
    connected = Connected(world.app.upstream, server.url)
    failing(world, *(lambda_says(429, "TooManyRequestsException") for _ in range(throttles)))

    assert getattr(connected, call)("note").outcome == outcome
    assert len(server.calls) == (outcome == "delivered")


def test_a_missing_permission_is_named_and_nothing_is_in_doubt(world, server):
    connected = Connected(world.app.upstream, server.url)
    failing(world, lambda_says(403, "AccessDeniedException"))

    reply = connected.write("note")

    assert reply.outcome == "not_delivered"
    assert reply.problem == "The connections function did not run: AccessDeniedException."


def test_a_read_survives_a_connection_that_died_while_the_function_was_frozen(world, server):
    connected = Connected(world.app.upstream, server.url)
    failing(world, ConnectionClosedError(endpoint_url=""))

    assert connected.read("note").outcome == "delivered"


def test_a_write_keeps_only_a_connection_that_has_just_answered(world, server, monkeypatch):
    connected = Connected(world.app.upstream, server.url)
    failing(world)  # Any hook makes the calls go through botocore, and so through a socket.
    connected.read("note")
    opened, connect = [], AWSHTTPConnection.connect
    monkeypatch.setattr(AWSHTTPConnection, "connect", lambda it: opened.append(it) or connect(it))

    for seconds, so_far in (1, 0), (1.9, 0), (2, 1), (0, 1):
        world.clock.advance(seconds=seconds)
        assert (connected.write("note").outcome, len(opened)) == ("delivered", so_far)


def test_arguments_too_large_for_a_function_are_refused_at_once(world, server):
    connected = Connected(world.app.upstream, server.url)
    world.calls.clear()

    assert "larger than" in connected.write("note", {"text": "x" * 6_000_000}).problem
    assert world.calls == []
