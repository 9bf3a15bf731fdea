from greenroom.base.config import VERSION
from tests.harness.http import Client


def test_a_write_is_200_when_done_and_202_while_it_waits(world, owner, client):
    assert (
        client.tool("like").status
        == client.tool("write_note", text="x", dry_run=True).status
        == 200
    )
    pending = client.tool("write_note", text="x", idempotency_key="k")
    assert (pending.status, "ok" in pending.json) == (202, False)
    assert client.tool("get_proposal", proposal_id=pending.json["proposal_id"]).status == 200
    world.gate.approve(owner, pending.json["proposal_id"])
    done = client.tool("write_note", text="x", idempotency_key="k")
    assert (done.status, done.json["ok"], done.json["replayed"]) == (200, True, True)


def test_both_tool_routes_take_an_empty_body_and_any_media_type(client):
    form = {"content-type": "application/x-www-form-urlencoded"}
    assert client.post("/api/v1/tools/like").json["likes"] == 1
    assert client.post("/api/v1/board/tools/like", body=b" \r\n").json["likes"] == 2
    assert client.post("/api/v1/tools/like", {"times": "3"}, headers=form).json["likes"] == 5
    assert client.tool("list_inbox").json == []


def test_a_bad_body_is_400_and_changes_nothing(client):
    for body in (
        b"{",
        b"[]",
        b"7",
        b"\xff",
        b'{"times": NaN}',
        b'{"name": "\\ud800"}',
        b"[" * 9999,
    ):
        assert client.post("/api/v1/tools/like", body=body).refusal == (400, "invalid_input")
    assert client.tool("like", times=10).json["error"].endswith("(1 to 9).")
    assert client.tool("read_note").json["likes"] == 0


def test_unknown_tools_paths_and_methods_get_the_error_body(client):
    assert (
        client.tool("nope").refusal == client.get("/api/v1/board").refusal == (404, "unknown_tool")
    )
    assert client.get("/docs").refusal == (404, "not_found")
    wrong = client.get("/api/v1/tools/like")
    assert (wrong.refusal, wrong.headers["allow"]) == ((405, "method_not_allowed"), "POST")


def test_the_catalogue_is_the_one_that_mcp_lists(client):
    tools = client.get("/api/v1/tools").json["tools"]
    consequential = [tool["name"] for tool in tools if tool.pop("consequential")]
    assert consequential == ["write_note", "add_pad"]
    assert tools == client.rpc("tools/list").json["result"]["tools"]


def test_health_needs_neither_a_token_nor_aws(world):
    world.calls.clear()
    assert Client(world.app).get("/api/health").json == {"status": "ok", "version": VERSION}
    assert world.calls == []
