"""What MCP and REST must do alike."""

import json

import pytest
from botocore.exceptions import ClientError

from tests.harness.http import Client, message

PRIVATE = "words-that-stay-private"


@pytest.fixture(params=["mcp", "rest"])
def transport(request):
    return request.param


@pytest.fixture
def call(transport):
    def over(client, name="like", arguments=None, query="", **options):
        if transport == "rest":
            return client.post(f"/api/v1/tools/{name}{query}", arguments, **options)
        params = {"name": name, "arguments": arguments}
        return client.post(f"/mcp{query}", message("tools/call", params), **options)

    return over


def break_aws(world, operation, code, status):
    def fail(**_):
        response = {"Error": {"Code": code, "Message": PRIVATE}}
        raise ClientError(response | {"ResponseMetadata": {"HTTPStatusCode": status}}, operation)

    world.app.aws.client("dynamodb").meta.events.register(f"before-call.*.{operation}", fail)


def test_missing_wrong_and_revoked_tokens_look_alike(world, owner, call):
    token, text = world.app.tokens.issue(owner)
    wrong = call(Client(world.app, text[:-1] + ("0" if text[-1] != "0" else "1")))
    assert call(Client(world.app, text)).status == 200
    world.app.tokens.revoke(owner, token.id)
    assert (wrong.refusal, wrong.headers["www-authenticate"].split()[0]) == (
        (401, "unauthenticated"),
        "Bearer",
    )
    assert call(Client(world.app, text)) == call(Client(world.app), "nope") == wrong


def test_a_stranger_is_not_told_what_is_wrong_with_the_body(world):
    for path in ("/mcp", "/api/v1/tools/like", "/api/v1/board/chat", "/api/ballots/1/vote"):
        assert Client(world.app).post(path, body=b"{").status == 401


def test_the_channel_must_be_the_tokens_workspace(client, call):
    assert call(client, query="?channel=desk").status == 200
    for query in ("?channel=other", "?channel=other&channel=desk"):
        assert call(client, query=query).refusal == (403, "wrong_workspace")


def test_a_token_in_the_url_is_refused_and_not_logged(world, owner, client, call, capsys):
    token = world.token(owner)
    for query in (f"?token={token}", f"?key={token.replace('_', '%5F')}", f"/{token}"):
        reply = call(client, query=query)
        assert reply.refusal == (401, "unauthenticated")
        assert token[-64:] not in reply.text + capsys.readouterr().out


def test_the_rate_limit_says_when_to_return(world, owner, call):
    client = Client(world.app, world.token(owner, rate_limit=1))
    world.clock.advance(seconds=45)
    first, second = call(client), call(client)
    assert (first.status, second.refusal) == (200, (429, "rate_limited"))
    assert second.headers["retry-after"] == "15"


def test_a_body_over_the_limit_is_413(client, call):
    assert call(client, "write_note", {"text": "x" * 256 * 1024}).refusal == (413, "too_large")


def test_the_key_header_makes_a_retry_safe(client, call):
    for _ in range(2):
        call(client, headers={"Idempotency-Key": "once"})
    assert client.tool("read_note").json["likes"] == 1


def test_throttling_is_503_within_the_deadline(world, client, call):
    start = world.clock.now()
    break_aws(world, "TransactWriteItems", "ThrottlingException", 400)
    reply = call(client)
    assert (reply.refusal, reply.headers["retry-after"]) == ((503, "busy"), "1")
    assert (world.clock.now() - start).total_seconds() < 26


def test_a_fault_is_logged_by_its_kind_and_hidden_from_the_caller(
    world, client, call, capsys, caplog
):
    break_aws(world, "BatchGetItem", "AccessDeniedException", 400)
    reply, logged = call(client), capsys.readouterr().out
    failure, line = map(json.loads, logged.splitlines())
    assert reply.status == 500
    assert '"code":"internal"' in reply.text
    assert "AccessDenied" not in reply.text
    assert PRIVATE not in reply.text + logged + caplog.text
    assert (failure["aws_error"], failure["tool"]) == ("AccessDeniedException", "like")
    assert line["Faults"] == 1


def test_a_request_logs_one_line_and_its_metrics_but_nothing_that_was_sent(
    client, call, transport, capsys
):
    call(client, "write_note", {"text": PRIVATE})
    call(client, "like", {PRIVATE: PRIVATE})
    call(client, PRIVATE, query=f"?{PRIVATE}")
    client.rpc(PRIVATE)
    client.get(f"/{PRIVATE}")
    logged = capsys.readouterr().out
    line, refused, *rest = map(json.loads, logged.splitlines())
    assert len(rest) == 3
    assert (line["workspace"], line["tool"]) == ("desk", "write_note")
    assert (line["proposal_status"], refused["refusal"]) == ("pending", "invalid_input")
    assert (line["function"], line["ToolCalls"]) == (transport, 1)
    [metrics] = line["_aws"]["CloudWatchMetrics"]
    assert (metrics["Namespace"], metrics["Dimensions"]) == ("Greenroom", [["service", "function"]])
    assert {"Name": "ToolCalls", "Unit": "Count"} in metrics["Metrics"]
    assert PRIVATE not in logged
    assert client.headers["authorization"][-64:] not in logged
