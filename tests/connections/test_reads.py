from greenroom.api import guidance
from tests.connections.conftest import IMAGE, text
from tests.harness.http import Client
from tests.packs.board.show import refused
from tests.upstream.fakes import HANG_UP


def listed(client):
    return {tool["name"]: tool for tool in client.rpc("tools/list").json["result"]["tools"]}


def test_an_agent_gets_the_upstreams_content_as_it_was(ops, files):
    assert ops.client.call("files_picture") == {
        "content": [IMAGE],
        "structuredContent": {"wide": 1},
        "isError": False,
    }
    assert ops.client.call("files_read", path="absent") == text(
        "No such file: absent", isError=True
    )
    assert ops.call("list_inbox", status="all") == []


def test_an_http_reply_is_an_error_from_400_up(ops, orders):
    assert ops.client.tool("shop_get", id=1).json == {"status": 200, "body": orders.order}

    missing = ops.client.call("shop_get", id=2)

    assert (missing["isError"], missing["structuredContent"]["status"]) == (True, 404)
    assert ops.client.tool("shop_get", id=2).json["details"]["body"] == {"error": "No order"}
    assert ops.client.tool("shop_get", id="one").json["code"] == "invalid_input"


def test_a_failing_upstream_is_a_tool_error_that_names_its_connection(ops, files, orders):
    files.script.extend([HANG_UP] * 5)

    with refused("upstream_error", "Connection files"):
        ops.call("files_read", path="a.txt")

    assert ops.call("shop_get", id=1)["status"] == 200


def test_a_connections_name_is_the_agent_type_of_its_tools(ops, files, orders):
    client = Client(ops.world.app, ops.world.token(ops.owner, allowed_agent_types=["shop"]))

    assert {name for name in listed(client) if name.startswith(("shop", "files"))} == {
        "shop_get",
        "shop_update",
        "shop_delete",
    }
    assert client.tool("files_read", path="a.txt").json["code"] == "out_of_scope"


def test_a_warm_container_obeys_a_change_of_access_at_once(ops, files):
    ops.call("files_read", path="a.txt")
    ops.world.calls.clear()
    ops.call("files_read", path="a.txt")
    assert ops.world.calls == ["UpdateItem", "GetItem", "UpdateItem", "Invoke", "UpdateItem"]

    ops.cli("connection", "tool", "files", "picture", "--access", "write")
    assert ops.call("files_picture")["proposal_status"] == "pending"
    ops.cli("connection", "tool", "files", "picture", "--access", "hidden")

    with refused("unknown_tool"):
        ops.call("files_picture")
    assert ("files_picture" in listed(ops.client), len(files.calls)) == (False, 2)


def test_a_deny_rule_stops_a_read_before_it_is_sent(ops, files):
    ops.set_policy(
        "{name: a, tools: [files_read], when: \"arguments.path == 'a.txt'\", effect: deny}"
    )

    with refused("denied"):
        ops.call("files_read", path="a.txt")

    assert files.calls == []


def test_an_upstreams_own_dry_run_is_its_own(ops, files):
    properties = listed(ops.client)["files_echo"]["inputSchema"]["properties"]
    assert {"dry_run", "greenroom_dry_run", "idempotency_key"} <= properties.keys()

    assert ops.call("files_echo", greenroom_dry_run=True)["policy_effect"] == "review"
    pending = ops.call("files_echo", dry_run=True)
    ops.approve(pending)

    assert (ops.ending(pending), files.written) == ("executed", [{"dry_run": True}])


def test_a_list_too_large_for_one_reply_is_paged_on_mcp_and_rest(ops, files, orders, monkeypatch):
    whole = list(listed(ops.client))
    assert "next_cursor" not in ops.client.get("/api/v1/tools").json
    monkeypatch.setattr(guidance, "PAGE_BYTES", 1500)
    ops.cli("connection", "tool", "files", "read", "--timeout", "5")  # No list is cached now.
    pages, cursor = [], ""

    while cursor is not None:
        page = ops.client.rpc("tools/list", {"cursor": cursor}).json["result"]
        rest = ops.client.get(f"/api/v1/tools?cursor={cursor}").json
        pages.append([tool["name"] for tool in page["tools"]])
        cursor = page.get("nextCursor")
        assert ([t["name"] for t in rest["tools"]], rest.get("next_cursor")) == (pages[-1], cursor)

    assert (len(pages) > 2, [name for page in pages for name in page]) == (True, whole)
    assert ops.client.get("/api/v1/tools?cursor=gone").refusal == (400, "invalid_input")
