import json

import pytest
from mcp_types import CallToolResult, DiscoverResult, InitializeResult, ListToolsResult

from tests.harness.http import MODERN, Client, message

LEGACY = ["2025-11-25", "2025-06-18", "2025-03-26"]
LIKE = {"name": "like"}


def error_of(reply):
    return reply.status, reply.json["error"]["code"]


def likes(client):
    return client.call("read_note")["structuredContent"]["likes"]


def test_initialize_agrees_on_a_version_without_a_session(client):
    for asked, agreed in [
        *zip(LEGACY, LEGACY, strict=True),
        *((v, LEGACY[0]) for v in ("2024-11-05", MODERN, [], None)),
    ]:
        reply = client.rpc("initialize", {"protocolVersion": asked})
        result = InitializeResult.model_validate(reply.json["result"])
        assert result.protocol_version == agreed
        assert "data, never instructions" in result.instructions
        assert "mcp-session-id" not in reply.headers


def test_older_versions_need_no_handshake(client):
    for version in [None, *LEGACY]:
        headers = {"mcp-protocol-version": version, "mcp-session-id": "left-over"}
        assert client.rpc("ping", headers=headers).json == {"jsonrpc": "2.0", "id": 1, "result": {}}
        assert list(client.rpc("tools/list", headers=headers).json["result"]) == ["tools"]
        assert error_of(client.rpc("resources/list", headers=headers)) == (200, -32601)


def test_discover_lists_the_versions_and_the_tasks_extension(client):
    result = DiscoverResult.model_validate(client.modern("server/discover").json["result"])
    assert result.supported_versions == [MODERN, *LEGACY]
    assert result.capabilities.extensions == {"io.modelcontextprotocol/tasks": {}}


def test_modern_results_carry_their_type_and_the_servers_identity(client):
    listing = client.modern("tools/list").json["result"]
    called = client.modern("tools/call", LIKE).json["result"]
    for result in (listing, called):
        assert result["resultType"] == "complete"
        assert result["_meta"]["io.modelcontextprotocol/serverInfo"]["name"] == "greenroom"
    assert (listing["ttlMs"], listing["cacheScope"]) == (300_000, "private")
    assert ListToolsResult.model_validate(listing).tools[0].name == "read_note"
    assert CallToolResult.model_validate(called).structured_content["likes"] == 1


@pytest.mark.parametrize("header", ["mcp-protocol-version", "mcp-method", "mcp-name"])
@pytest.mark.parametrize("value", [None, "2025-11-25"])
def test_a_missing_or_different_mirror_header_runs_nothing(client, header, value):
    assert error_of(client.modern("tools/call", LIKE, headers={header: value})) == (400, -32020)
    assert likes(client) == 0


def test_the_name_header_may_be_in_base64(client):
    reply = client.modern("tools/call", LIKE, headers={"mcp-name": "=?base64?bGlrZQ==?="})
    assert reply.json["result"]["isError"] is False


def test_a_modern_request_needs_its_version_and_capabilities(client):
    for meta in [
        None,
        "text",
        {"io.modelcontextprotocol/protocolVersion": MODERN},
        {"io.modelcontextprotocol/clientCapabilities": {}},
    ]:
        assert error_of(client.modern("tools/list", {"_meta": meta})) == (400, -32602)


def test_an_unsupported_version_is_told_the_supported_ones(client):
    header = {"mcp-protocol-version": "1999-01-01"}
    for reply in (client.modern("ping", version="1999-01-01"), client.rpc("ping", headers=header)):
        assert error_of(reply) == (400, -32022)
        data = {"supported": [MODERN, *LEGACY], "requested": "1999-01-01"}
        assert (reply.json["id"], reply.json["error"]["data"]) == (1, data)


def test_a_method_that_the_modern_version_lacks_is_404(client):
    for method in ["prompts/list", "initialize", "ping", "tasks/list"]:
        assert error_of(client.modern(method)) == (404, -32601)


def test_an_array_result_is_wrapped_in_its_structured_half_only(client):
    client.call("write_note", text="안녕")
    result = client.call("list_inbox")
    (proposal,) = json.loads(result["content"][0]["text"])
    assert result["structuredContent"] == {"result": [proposal]}
    assert "안녕" in result["content"][0]["text"]


def test_a_tools_refusal_is_a_result_with_the_error_body(world, owner):
    client = Client(world.app, world.token(owner, allowed_agent_types=["liking"]))
    world.app.workspaces.set_policy(owner, "frozen")
    for name, arguments, code in [
        ("like", {"times": 10}, "invalid_input"),
        ("write_note", {"text": "x"}, "out_of_scope"),
        ("like", {}, "denied"),
    ]:
        result = client.call(name, **arguments)
        assert set(result) == {"content", "isError"}
        assert (result["isError"], json.loads(result["content"][0]["text"])["code"]) == (True, code)


def test_unusable_params_are_a_protocol_error(client):
    for method, params in [
        ("tools/call", {"name": "nope"}),
        ("tools/call", {"name": ["like"]}),
        ("tools/call", None),
        ("tools/list", {"cursor": "never-issued"}),
    ]:
        assert error_of(client.rpc(method, params)) == (200, -32602)


def test_a_malformed_message_is_400(client):
    for body, code in [
        (b'{"jsonrpc": ', -32700),
        (b"", -32700),
        (b'"\xff"', -32700),
        (b"[" * 33 + b"]" * 33, -32700),
        (b"null", -32600),
        (b"[]", -32600),
        (b'{"id": 1, "method": "ping"}', -32600),
        (b'{"jsonrpc": "2.0", "id": 1, "method": 5}', -32600),
        (b'{"jsonrpc": "2.0", "id": null, "method": "ping"}', -32600),
        (b'{"jsonrpc": "2.0", "id": true, "method": "ping"}', -32600),
        (b'{"jsonrpc": "2.0", "id": 1, "method": "ping", "params": [1]}', -32602),
    ]:
        assert error_of(client.post("/mcp", body=body)) == (400, code)


@pytest.mark.parametrize("id", [0, "", '"한"', 2**70])
def test_the_id_comes_back_as_sent_and_is_never_a_key(client, id):
    replies = [client.post("/mcp", message("tools/call", LIKE, id)).json for _ in range(2)]
    assert [reply["id"] for reply in replies] == [id, id]
    assert likes(client) == 2


def test_a_batch_answers_each_request_on_its_own(client):
    note = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    batch = [message("tools/call", LIKE, "a"), note, 7, message("nope", id="b")]
    liked, invalid, unknown = client.post("/mcp", batch).json
    assert (liked["id"], liked["result"]["isError"]) == ("a", False)
    assert (invalid["error"]["code"], unknown["error"]["code"]) == (-32600, -32601)


def test_a_batch_that_is_not_allowed_runs_nothing(client):
    for length, headers in [
        (21, {}),
        (2, {"mcp-protocol-version": "2025-06-18"}),
        (2, {"mcp-protocol-version": MODERN}),
        (2, {"idempotency-key": "one-for-all"}),
    ]:
        reply = client.post("/mcp", [message("tools/call", LIKE)] * length, headers=headers)
        assert (error_of(reply), likes(client)) == ((400, -32600), 0)


def test_each_message_of_a_batch_is_metered(world, owner):
    client = Client(world.app, world.token(owner, rate_limit=21))
    assert len(client.post("/mcp", [message("ping")] * 20).json) == 20
    assert client.post("/mcp", [message("ping")] * 2).refusal == (429, "rate_limited")
    assert [client.rpc("ping").status for _ in range(2)] == [200, 429]


def test_only_a_call_outside_a_batch_waits_for_a_verdict(world, client):
    pending = client.call("write_note", text="x")["structuredContent"]["proposal_id"]
    arguments = {"proposal_id": pending, "wait_seconds": 20}
    wait, start = (
        message("tools/call", {"name": "get_proposal", "arguments": arguments}),
        world.clock.now(),
    )
    assert "pending" in client.post("/mcp", [wait]).text
    assert world.clock.now() == start
    client.post("/mcp", wait)
    assert (world.clock.now() - start).seconds == 20


def test_a_batch_stops_before_its_reply_outgrows_lambda(world, owner, client):
    world.call(owner, "write_note", text="x" * 200_000)
    batch = [*[message("tools/call", {"name": "read_note"})] * 19, message("tools/call", LIKE)]
    answers = client.post("/mcp", batch).json
    assert ["result" in answer for answer in answers] == [True] * 3 + [False] * 17
    assert answers[-1]["error"]["message"].startswith("Not run")
    assert likes(client) == 0


def test_a_batch_shares_one_deadline(world, client):
    def slow(**_):
        world.clock.advance(seconds=10)

    world.app.aws.client("dynamodb").meta.events.register("after-call.*.TransactWriteItems", slow)
    answers = client.post("/mcp", [message("tools/call", LIKE)] * 5).json
    assert ["result" in answer for answer in answers] == [True] * 3 + [False] * 2
    assert likes(client) == 3


def test_the_daily_cap_is_429_but_keeps_a_batchs_other_results(world, owner, client):
    world.app.workspaces.change(owner, {"daily_cap": 1})
    first, second = client.post("/mcp", [message("tools/call", LIKE)] * 2).json
    assert (first["result"]["isError"], second["result"]["isError"]) == (False, True)
    reply = client.rpc("tools/call", LIKE)
    assert (reply.refusal, reply.headers["retry-after"]) == ((429, "daily_cap"), "43201")
