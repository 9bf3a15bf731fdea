"""A token that is narrowed to some tools, by its own scope or by the policy."""

import pytest

from greenroom import Refusal
from tests.harness.http import Client, message

WRITE = {"path": "a.txt", "content": "two\n"}
KEPT = {"list_inbox", "get_proposal", "withdraw_proposal", "propose_changes"}


def narrowed(ops, *patterns):
    flags = [word for each in patterns for word in ("--tool", each)]
    return Client(ops.world.app, ops.cli("token", "issue", *flags)["token"])


def listed(client):
    names = {each["name"] for each in client.rpc("tools/list").json["result"]["tools"]}
    assert names == {each["name"] for each in client.get("/api/v1/tools").json["tools"]}
    return names


def searching(client, tool, /, **arguments):
    call = message("tools/call", {"name": tool, "arguments": arguments})
    return client.post("/mcp?tools=search", call).json["result"]


def test_it_lists_finds_and_calls_only_its_tools(ops, files):
    client = narrowed(ops, "files_w*", "get_board")
    assert listed(client) == {"files_write", "get_board", *KEPT}
    assert client.tool("files_write", **WRITE).status == 202
    for tool in ("files_read", "files_echo", "cancel_round", "get_agent_first_metrics"):
        assert "limited to files_w*, get_board" in client.tool(tool).text

    found = searching(client, "search_tools", query="files read")["structuredContent"]["tools"]
    assert {each["name"] for each in found} <= listed(client)
    assert "out of scope" in str(searching(client, "call_read_tool", name="files_read"))
    assert "out of scope" in str(searching(client, "call_write_tool", name="files_echo"))


def test_each_step_of_a_change_set_must_be_in_scope(ops, files):
    steps = [{"tool": "files_write", "arguments": WRITE}, {"tool": "files_echo", "arguments": {}}]
    client = narrowed(ops, "files_write")
    assert (
        "files_echo is out of scope"
        in client.tool("propose_changes", title="Both", steps=steps).text
    )
    assert client.tool("propose_changes", title="One", steps=steps[:1]).status == 202


@pytest.mark.parametrize(("patterns", "sees"), [(["files_write"], False), (["files_*"], True)])
def test_a_preview_is_shown_only_if_its_read_is_in_scope(ops, files, patterns, sees):
    files.files["a.txt"] = "confidential\n"
    reply = narrowed(ops, *patterns).tool("files_write", dry_run=True, **WRITE)
    assert (reply.status, "confidential" in reply.text) == (200, sees)


@pytest.mark.parametrize(("pattern", "sees"), [("get_board", False), ("cancel_round", True)])
def test_it_shares_a_packs_inbox_only_if_it_can_add_to_it(ops, pattern, sees):
    held, client = ops.call("cancel_round")["proposal_id"], narrowed(ops, pattern)
    assert (held in client.tool("list_inbox").text) == sees
    assert (client.tool("get_proposal", proposal_id=held).status == 200) == sees


def test_the_limit_is_changed_and_lifted_and_a_slip_is_refused(ops, files):
    issued = ops.cli("token", "issue", "--tool", "files_read")
    client = Client(ops.world.app, issued["token"])
    ops.cli("token", "update", issued["id"], "--tool", "files_echo")
    assert listed(client) == {"files_echo", *KEPT}
    ops.cli("token", "update", issued["id"], "--all-tools")
    assert listed(client) == listed(ops.client)
    with pytest.raises(Refusal, match="No tool here matches 'file_"):
        ops.world.app.tokens.issue(ops.owner, allowed_tools=["file_*"])


def test_a_tool_that_the_policy_always_denies_is_not_listed(ops, files):
    everything, other = listed(ops.client), ops.world.token(ops.owner, name="other")
    ops.set_policy(
        """{name: sometimes, tools: [files_write], when: "arguments.path == 'a'", effect: review},
        {name: pictures, tools: [files_picture], when: "!arguments", effect: deny},
        {name: never, tokens: [agent], tools: ["files_[wer]*"], effect: deny}"""
    )
    assert everything - listed(ops.client) == {"files_echo", "files_read"}
    assert listed(Client(ops.world.app, other)) == everything
    assert "The policy rule never denies" in ops.client.tool("files_echo").text


def test_the_inbox_is_filtered_by_token_tool_and_time(ops, files):
    first = ops.call(
        "propose_changes", title="Set", steps=[{"tool": "files_write", "arguments": WRITE}]
    )
    ops.world.clock.advance(hours=1)
    since, other = ops.world.clock.now().isoformat(), ops.world.agent(ops.owner, name="other")
    second = ops.world.call(other, "files_echo")
    third = ops.call("cancel_round")

    def found(*words):
        ids = [each["id"] for each in ops.cli("inbox", "list", "--status", "all", *words)]
        return [each for each in (third, second, first) if each["proposal_id"] in ids]

    assert found("--tool", "files_write", "--limit", 1) == [first]
    assert found("--tool", "files_*") == [second, first]
    assert found("--token", "other") == found("--token", other.token_id) == [second]
    assert found("--since", since, "--limit", 2) == [third, second]
    assert found("--since", since, "--token", "agent") == [third]
