"""A long list of tools, and `?tools=search` in its place."""

import json

import pytest

from greenroom.api.mcp import search
from greenroom.api.mcp.methods import MANY_WRITES
from greenroom.connections.admin.setup import MOST_CONNECTIONS
from tests.connections.conftest import TEXT, files, greenroom, ops, server, takes  # noqa: F401
from tests.harness.http import Client, message
from tests.upstream.fakes import tool

# ruff: noqa: F811
SEARCHING = "/mcp?tools=search"
OPTIONS = ("dry_run", "idempotency_key", "justification")
WRITE = {"name": "files_write", "arguments": {"path": "a.txt", "content": " two\n"}}


def call(client, name, /, **arguments):
    sent = message("tools/call", {"name": name, "arguments": arguments})
    return client.post(SEARCHING, sent).json["result"]


def error(result):
    assert result["isError"]
    return json.loads(result["content"][0]["text"])["error"]


def found(client, query, **more):
    return call(client, "search_tools", query=query, **more)["structuredContent"]["tools"]


def names(client):
    listed = client.post(SEARCHING, message("tools/list")).json["result"]["tools"]
    return [each["name"] for each in listed]


def test_among_many_writes_the_options_take_a_quarter_of_the_room_and_still_work(ops, server):
    def schema(name):
        listed = ops.client.rpc("tools/list").json["result"]["tools"]
        return next(each["inputSchema"] for each in listed if each["name"] == name)

    def size(name):
        options = {k: it for k, it in schema(name)["properties"].items() if k in OPTIONS}
        return len(json.dumps(options, separators=(",", ":"))) - 1

    closed = {"type": "object", "properties": {}, "additionalProperties": False}
    server.tools = [tool("note", inputSchema=closed), tool("own", **takes(dry_run=TEXT))]
    ops.cli("connection", "add", "few", "--mcp", server.url)
    described = size("few_note")
    server.tools = [tool(f"t{number}") for number in range(MANY_WRITES)]
    ops.cli("connection", "add", "many", "--mcp", server.url)

    assert size("few_note") <= described / 4
    assert list(schema("few_note")["properties"]) == ["dry_run", "idempotency_key"]
    assert "additionalProperties" not in schema("few_note")
    assert schema("few_own")["properties"]["dry_run"] == TEXT
    assert schema("few_own")["properties"]["greenroom_dry_run"]["description"]
    held = ops.client.call("few_note", justification="Asked for.")["structuredContent"]
    assert ops.gate.look(ops.owner, held["proposal_id"]).justification == "Asked for."
    assert "justification" in ops.client.rpc("initialize").json["result"]["instructions"]
    ops.set_policy("{name: why, effect: review, require_justification: true}")
    assert schema("few_note")["properties"]["justification"] == TEXT


def test_the_list_is_under_6_kb_with_as_many_connections_as_there_can_be(ops):
    for number in range(MOST_CONNECTIONS):
        ops.cli("connection", "add", f"{'x' * 22}{number:02}", "--runner")

    assert len(ops.client.post(SEARCHING, message("tools/list")).content) < 6000
    assert names(ops.client) == ["search_tools", "call_read_tool", "call_write_tool", *search.INBOX]


def test_a_tool_is_found_and_called_through_the_gate(ops, files):
    [best, *_] = found(ops.client, "writing files")
    read = call(ops.client, "call_read_tool", name="files_read", arguments='{"path": "a.txt"}')
    tried = call(ops.client, "call_write_tool", **WRITE, dry_run=True)["structuredContent"]
    options = {"idempotency_key": "k", "justification": "Asked for.", "toolCallId": "1"}
    held, again = (
        call(ops.client, "call_write_tool", **WRITE, **options)["structuredContent"]
        for _ in range(2)
    )

    assert (best["name"], best["access"]) == ("files_write", "write")
    assert list(best["inputSchema"]["properties"]) == ["path", "content"]
    assert read["content"] == [{"type": "text", "text": "one\n"}]
    assert (tried["proposal_id"], held["proposal_status"], files.written) == (None, "pending", [])
    assert (again["proposal_id"], again["replayed"]) == (held["proposal_id"], True)
    assert ops.approve(held).justification == "Asked for."
    assert (ops.ending(held), files.written) == ("executed", [WRITE["arguments"]])


def test_a_change_set_is_found_and_proposed_like_any_other_write(ops, files):
    step = {"tool": "files_write", "arguments": {"path": "b.txt", "content": "x" * 40_000}}
    steps = json.dumps({"title": "Fill the file", "steps": [step] * 8})

    held = call(ops.client, "call_write_tool", name="propose_changes", arguments=steps)

    assert held["structuredContent"]["proposal_status"] == "pending"
    for query in "propose_changes", "several writes together":
        assert "propose_changes" in [each["name"] for each in found(ops.client, query)]
    assert "propose_changes" not in names(ops.client)


def test_the_way_to_read_never_writes_even_if_the_tool_was_a_read_a_moment_ago(ops, files):
    assert not call(ops.client, "call_read_tool", name="files_picture")["isError"]
    ops.cli("connection", "tool", "files", "picture", "--access", "write")

    refused = call(ops.client, "call_read_tool", name="files_picture")

    assert error(refused) == "Call files_picture with call_write_tool."
    assert len(files.calls) == 1


@pytest.mark.parametrize(
    ("sent", "problem"),
    [
        ({"name": "files_wirte"}, "Find one with search_tools"),
        ({"name": "files_read"}, "with call_read_tool"),
        ({"name": "files_write", "path": "a.txt"}, "path:"),
        ({"name": "files_write", "arguments": [1]}, "must be a JSON object"),
        ({"name": "files_write", "arguments": {"dry_run": False}, "dry_run": True}, "given twice"),
    ],
)
def test_a_mistaken_call_says_what_to_change(ops, files, sent, problem):
    assert problem in error(call(ops.client, "call_write_tool", **sent))


def test_a_dry_run_stays_one_wherever_it_is_asked_for(ops, files):
    inside = {"name": "files_write", "arguments": {"path": "a.txt", "dry_run": True}}
    # This tool has a `dry_run` of its own, which must not stand in for the gate's.
    for sent in inside | {"dry_run": False}, {"name": "files_echo", "dry_run": True}:
        assert not call(ops.client, "call_write_tool", **sent)["structuredContent"]["proposal_id"]


def test_a_token_finds_and_calls_only_what_it_may(ops, files):
    ops.cli("connection", "tool", "files", "picture", "--access", "hidden")
    reader = Client(ops.world.app, ops.world.token(ops.owner, read_only=True))
    theirs = [each["name"] for each in found(reader, "files", limit=20)]

    assert [name for name in theirs if name.startswith("files_")] == ["files_read"]
    assert "call_write_tool" not in names(reader)
    assert "read-only" in error(call(reader, "call_write_tool", **WRITE))
    assert "no tool" in error(call(reader, "call_read_tool", name="files_picture"))
    assert names(Client(ops.world.app, ops.world.token(ops.owner, role="chat"))) == []


def test_a_long_schema_is_given_only_for_a_search_of_its_name(ops, server):
    long = takes(text={"type": "string", "description": "x" * search.RESULT_BYTES})
    server.tools = [tool("note_long", **long), tool("note", description="記録を追加する")]
    ops.cli("connection", "add", "docs", "--mcp", server.url)

    schemas = {each["name"]: "inputSchema" in each for each in found(ops.client, "docs", limit=2)}

    assert schemas == {"docs_note_long": False, "docs_note": True}
    assert [list(each)[-1] for each in found(ops.client, "docs_note_long")] == ["inputSchema"]
    assert [each["name"] for each in found(ops.client, "追加")] == ["docs_note"]
    assert found(ops.client, "zzz") == []
