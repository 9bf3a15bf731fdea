"""Habits of real clients, each of which has broken some MCP server."""

import json
from dataclasses import replace

from greenroom.app import App
from tests.harness.http import Client, event, message

PONG = {"jsonrpc": "2.0", "id": 1, "result": {}}
PATHS = ["/mcp", "/mcp/", "/api/mcp", "/api/mcp/"]


def test_what_needs_no_answer_gets_202_with_no_body(client):
    for sent in [
        {"jsonrpc": "2.0", "method": "notifications/initialized"},
        {"jsonrpc": "2.0", "method": "notifications/unheard-of", "params": None},
        {"jsonrpc": "2.0", "id": 4, "result": {}},
        [{"jsonrpc": "2.0", "method": "notifications/cancelled"}],
        {"jsonrpc": "2.0", "method": "tools/call", "params": {"name": "like"}},
    ]:
        reply = client.post("/mcp", sent)
        assert (reply.status, reply.content, reply.headers.get("content-type")) == (202, b"", None)
        assert client.tool("read_note").json["likes"] == 0


def test_methods_other_than_post_are_405_with_or_without_a_token(client):
    for path in PATHS:
        for method in ("GET", "DELETE", "PUT", "HEAD", "OPTIONS"):
            for headers in ({}, {"authorization": None}):
                reply = client.request(method, path, headers=headers)
                assert (reply.status, reply.headers["allow"]) == (405, "POST")


def test_a_trailing_slash_is_served_without_a_redirect(client):
    assert [client.post(path, message("ping")).json for path in PATHS] == [PONG] * 4
    assert client.post("/api/v1/tools/like/").status == 200


def test_any_accept_header_gets_json(client):
    for accept in (None, "application/json", "*/*", "text/event-stream"):
        reply = client.rpc("ping", headers={"accept": accept})
        assert (reply.json, reply.headers["content-type"]) == (PONG, "application/json")


def test_the_media_type_is_parsed(client):
    for given in ("application/json; charset=utf-8", 'Application/JSON ;charset="UTF-8"', None):
        assert client.rpc("ping", headers={"content-type": given}).json == PONG
    assert client.rpc("ping", headers={"content-type": "text/plain"}).status == 415


def test_probes_for_other_oauth_addresses_get_a_json_404(client):
    for path in (
        "/.well-known/openid-configuration",
        "/mcp/.well-known/oauth-authorization-server",
        "/register",
    ):
        for method in ("GET", "POST"):
            reply = client.request(method, path, headers={"authorization": None})
            assert reply.refusal == (404, "not_found")
            assert reply.headers["content-type"] == "application/json"


def test_omitted_and_null_arguments_count_as_absent(client):
    nulls = {"times": None, "name": None, "dry_run": None, "idempotency_key": None}
    for count, params in enumerate([{}, {"arguments": None}, {"arguments": nulls}], start=1):
        result = client.rpc("tools/call", {"name": "like", "_meta": None} | params).json["result"]
        assert result["structuredContent"]["likes"] == count


def test_null_is_kept_where_it_means_clear(world, owner, client):
    world.app.workspaces.set_policy(owner, "open")
    colours = []
    for colour in ({"colour": "red"}, {}, {"colour": None}):
        client.call("write_note", text="x", **colour)
        colours.append(client.tool("read_note").json["colour"])
    assert colours == ["red", "red", None]


def test_values_sent_as_strings_are_converted_before_the_key_sees_them(client):
    typed = {"text": "x", "tags": [5], "loud": True, "idempotency_key": "k"}
    first = client.call("write_note", **typed)["structuredContent"]
    for arguments in (typed | {"tags": '["5"]', "loud": "true"}, json.dumps(typed)):
        reply = client.rpc("tools/call", {"name": "write_note", "arguments": arguments})
        again = reply.json["result"]["structuredContent"]
        assert again == first | {"replayed": True}


def test_values_sent_as_strings_are_converted_before_the_policy_sees_them(world, owner, client):
    rules = [{"name": "few", "tools": ["like"], "when": "arguments.times > `4`", "effect": "deny"}]
    world.app.workspaces.set_policy(owner, {"rules": rules})
    for times, code in (("5", "denied"), ("5.5", "invalid_input")):
        assert json.loads(client.call("like", times=times)["content"][0]["text"])["code"] == code


def test_both_halves_of_a_result_hold_the_proposal_id_and_next_step(client):
    result = client.call("write_note", text="x")
    structured = result["structuredContent"]
    assert json.loads(result["content"][0]["text"]) == structured
    assert structured["proposal_id"] in structured["next_step"]
    assert (result["isError"], structured["proposal_status"]) == (False, "pending")


def test_a_body_reads_the_same_in_base64_in_plain_text_and_after_a_bom(client):
    body = json.dumps(message("ping", id="한글"), ensure_ascii=False)
    encoded = event("POST", "/mcp", body.encode(), client.headers)
    marked = event("POST", "/mcp", body.encode("utf-8-sig"), client.headers)
    for each in (encoded, marked, encoded | {"body": body, "isBase64Encoded": False}):
        assert client.send(each).json["id"] == "한글"


def test_the_sign_in_cookie_opens_the_rest_tools_but_not_mcp(world, owner):
    session = world.app.people.redeem(world.app.people.owner_link().url[-43:])
    headers, cookies = {"origin": world.app.config.url}, [f"__Host-greenroom={session}"]
    page = Client(world.app, headers=headers, cookies=cookies)
    assert page.post("/api/v1/tools/like?channel=desk").status == 200
    assert page.post("/mcp?channel=desk", message("ping")).refusal == (401, "unauthenticated")


def test_pages_may_call_only_from_our_origin_or_a_configured_one(world, owner):
    app = App(replace(world.app.config, origins=("https://Agent.example",)), world.clock)
    client = Client(app, world.token(owner))
    for origin in (app.config.url, "https://agent.example"):
        reply = client.rpc("ping", headers={"origin": origin})
        assert (reply.json, reply.headers["access-control-allow-origin"]) == (PONG, origin)
        preflight = client.request("OPTIONS", "/mcp", headers={"origin": origin})
        assert preflight.status == 204
        assert "authorization" in preflight.headers["access-control-allow-headers"]
    for origin in ("null", "http://agent.example", "https://agent.example.other.example"):
        rebound = {"origin": origin, "host": origin.rpartition("/")[2]}
        assert client.rpc("ping", headers=rebound).refusal == (403, "forbidden")
