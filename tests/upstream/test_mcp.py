import itertools
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from greenroom.upstream.messages import RESULT_BYTES
from tests.harness.running import eventually
from tests.upstream.connected import Connected
from tests.upstream.fakes import HANG_UP, JSON, STALL, Mcp, refusing, serving, tool

STREAM = {"Content-Type": "text/event-stream"}


def methods(server):
    return [each.json.get("method") for each in server.received if each.body]


def test_a_paged_list_is_read_whole(function, server):
    server.tools, server.page = [tool(f"t{number}") for number in range(25)], 4

    assert list(Connected(function, server.url).tools) == [f"t{number}" for number in range(25)]


def test_a_list_that_never_ends_is_refused(function, server):
    server.listing = lambda start: {"tools": server.tools, "nextCursor": "1"}

    assert Connected(function, server.url).found.problem == "Its list of tools does not end."


@pytest.mark.parametrize("as_stream", [False, True])
@pytest.mark.parametrize("label", ["application/json", "text/event-stream", "text/plain", None])
def test_a_reply_is_read_by_what_it_holds_whatever_its_label(function, server, label, as_stream):
    server.label, server.as_stream = label, as_stream

    reply = Connected(function, server.url).write("note", {"a": 1})

    assert reply.result == {"content": [], "structuredContent": {"a": 1}}


def test_arguments_arrive_exactly_as_they_came(function, server):
    fields = {"text": {"type": "string"}, "unset": {"type": "integer", "default": 3}}
    server.tools = [tool("note", inputSchema={"type": "object", "properties": fields})]
    arguments = {"text": "    indented\r\n", "no": None, "big": 2**70 + 1, "deep": [{"x": None}]}
    arguments |= {"whole": 1.0, "small": 1e-320}

    reply = Connected(function, server.url).write("note", arguments)

    assert json.dumps(server.calls[0]["arguments"]) == json.dumps(arguments)
    assert json.dumps(reply.result["structuredContent"]) == json.dumps(arguments)


def test_content_is_passed_on_as_it_was_even_of_a_kind_that_the_client_does_not_know(
    function, server
):
    image = {"type": "image", "data": "aGk=", "mimeType": "image/png", "extra": None}
    server.result = {"content": [image, {"type": "hologram"}], "isError": False}

    reply = Connected(function, server.url).write("note")

    assert (reply.outcome, reply.result) == ("delivered", server.result)


def test_only_a_tool_that_says_it_is_read_only_starts_as_a_read(function, server):
    hints = {"yes": True, "no": False, "text": "true"}
    server.tools = [tool(name, annotations={"readOnlyHint": it}) for name, it in hints.items()]
    server.tools.append(tool("silent"))

    tools = Connected(function, server.url).tools

    assert [name for name in tools if tools[name].access == "read"] == ["yes"]


def test_a_tool_that_cannot_be_offered_has_its_reason_and_hides_no_other(function, server):
    server.tools = [
        tool("task", execution={"taskSupport": "required"}),
        tool("broken", inputSchema={"type": "object", "properties": {"a": {"$ref": "#/$defs/A"}}}),
        tool("odd", inputSchema={"type": "object", "properties": {"a": {"type": "text"}}}),
        {"name": "schemaless"},
        "not a tool",
    ]

    tools = Connected(function, server.url).tools

    assert "only as a task" in tools["task"].unsupported
    assert tools["broken"].unsupported == "It refers to #/$defs/A, which does not exist."
    assert tools["odd"].unsupported.startswith("Its schema is not valid: properties.a.type")
    assert tools["schemaless"].input_schema == {"type": "object", "properties": {}}
    assert tools["schemaless"].unsupported is None


def test_invalid_arguments_are_named_and_not_sent(function, server):
    schema = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n", "m"]}
    server.tools = [tool("note", inputSchema=schema)]

    reply = Connected(function, server.url).write("note", {"n": "1"})

    assert (reply.cause, server.calls) == ("invalid_arguments", [])
    assert 'n: "1" is not of type "integer"' in reply.problem
    assert '"m" is a required property' in reply.problem


def test_calls_share_one_session_and_a_read_is_one_request(function, server):
    connected = Connected(function, server.url)
    server.received.clear()

    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda n: connected.read("note", {"n": n}), range(8)))

    assert [reply.result["structuredContent"]["n"] for reply in replies] == list(range(8))
    assert methods(server) == ["tools/call"] * 8


@pytest.mark.parametrize("status", [404, 400])
@pytest.mark.parametrize("kind", ["read", "write"])
def test_a_server_that_restarted_is_called_once_in_a_new_session(function, server, kind, status):
    connected = Connected(function, server.url)
    server.sessions.clear()
    server.unknown_session = status

    assert getattr(connected, kind)("note").outcome == "delivered"
    assert len(server.calls) == 1


@pytest.mark.parametrize("now", [[], [tool("note", inputSchema={"required": ["force"]})]])
def test_a_write_is_not_sent_to_a_tool_that_has_gone_or_changed(function, server, now):
    connected = Connected(function, server.url)
    server.tools = now

    reply = connected.write("note")

    assert (reply.outcome, reply.cause, server.calls) == ("not_delivered", "schema_changed", [])


def test_a_write_that_matched_before_is_stopped_once_either_schema_differs(function, server):
    connected = Connected(function, server.url)
    assert connected.write("note").outcome == "delivered"
    pinned = connected.tools["note"]

    connected.tools["note"] = pinned.model_copy(update={"whole_schema": {"maxProperties": 9}})
    assert connected.write("note").cause == "schema_changed"

    connected.tools["note"] = pinned
    server.tools = [tool("note", inputSchema={"required": ["force"]})]
    assert (connected.write("note").cause, len(server.calls)) == ("schema_changed", 1)


def error(code):
    return {"jsonrpc": "2.0", "id": None, "error": {"code": code, "message": "No such order"}}


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        ((200, JSON, error(-32000)), "upstream_error"),
        ((400, JSON, error(-32602)), "upstream_error"),
        ((403, {}, b"No such order"), "upstream_error"),
        ((429, {}, b""), "not_delivered"),
        ((404, {}, b""), "not_delivered"),
        ((500, JSON, error(-32603)), "delivery_unknown"),
        ((307, {"Location": "/elsewhere"}, b""), "delivery_unknown"),
        ((202, {}, b""), "delivery_unknown"),
        ((200, JSON, b"<html>"), "delivery_unknown"),
        ((200, STREAM, b"event: message\ndata: {"), "delivery_unknown"),
        ((200, JSON | {"Content-Length": 99}, iter([b'{"jsonrpc":'])), "delivery_unknown"),
        (HANG_UP, "delivery_unknown"),
    ],
)
def test_a_write_is_sent_once_and_its_ending_is_sorted(function, server, answer, outcome):
    connected = Connected(function, server.url)
    server.script.append(answer)

    reply = connected.write("note")

    assert (reply.outcome, len(server.calls)) == (outcome, 1)
    assert outcome != "upstream_error" or "No such order" in reply.result["content"][0]["text"]
    assert connected.write("note").outcome == "delivered"


def test_a_result_that_is_an_error_keeps_the_upstreams_words(function, server):
    server.result = {"content": [{"type": "text", "text": "Nothing to commit"}], "isError": True}

    reply = Connected(function, server.url).write("note")

    assert (reply.outcome, reply.result) == ("upstream_error", server.result)


def test_a_tool_that_asks_for_a_persons_input_fails_and_is_not_called_again(function, server):
    server.result = {"resultType": "input_required", "requestState": "waiting"}

    reply = Connected(function, server.url).write("note")

    assert (reply.outcome, len(server.calls)) == ("upstream_error", 1)
    assert "elicitation" in reply.problem


def test_retry_after_is_passed_on(function, server):
    server.script.append((429, {"Retry-After": "17"}, b""))

    reply = Connected(function, server.url).write("note")

    assert (reply.cause, reply.retry_after) == ("unavailable", 17)


def test_a_stalled_server_ends_at_the_calls_own_timeout_and_holds_up_no_other(function, server):
    with serving(Mcp()) as stalled, ThreadPoolExecutor(1) as pool:
        slow, quick = Connected(function, stalled.url), Connected(function, server.url)
        stalled.script.append(STALL)
        waiting = pool.submit(slow.write, "note", timeout=2)
        eventually(lambda: stalled.calls, pause=0.01)

        assert quick.read("note").outcome == "delivered"
        assert waiting.result().outcome == "delivery_unknown"
        assert waiting.result().problem == "It did not answer within 2 s."
        assert slow.read("note").outcome == "delivered"


def test_a_write_that_runs_out_of_time_in_the_handshake_was_not_sent(containers, server):
    connected = Connected(containers(), server.url)
    connected.function, server.answer = containers(), lambda request: STALL

    assert connected.write("note", timeout=0.2).outcome == "not_delivered"
    assert "tools/call" not in methods(server)


def test_a_long_result_is_cut_and_says_so(function, server):
    text = "\0é" * 600_000
    server.result = {"content": [{"type": "text", "text": text}], "structuredContent": {"a": text}}

    reply = Connected(function, server.url).read("note")

    start, note = reply.result["content"]
    assert RESULT_BYTES * 0.9 < len(reply.model_dump_json().encode()) <= RESULT_BYTES
    assert text.startswith(start["text"])
    assert "is cut" in note["text"]


def test_a_reply_that_never_ends_is_given_up(function, server):
    endless = itertools.chain([b'{"result": "'], itertools.repeat(b"x" * 2**20))
    server.script.append((200, JSON, endless))

    reply = Connected(function, server.url).write("note")

    assert (reply.outcome, reply.problem) == (
        "delivery_unknown",
        "Its answer is larger than 32 MB.",
    )


@pytest.mark.parametrize(
    ("answer", "cause", "problem"),
    [
        ((404, {}, b"Not found"), "unavailable", "HTTP 404: no MCP server is at that path."),
        ((405, {}, b""), "unavailable", "HTTP 405: what is at that path takes no MCP messages"),
        ((401, {}, b""), "credential", "the credential is missing or was refused"),
        ((200, {}, b"<html>"), "unavailable", "It does not answer as an MCP server does."),
        ((200, JSON, {"ok": True}), "unavailable", "It does not answer as an MCP server does."),
        ((307, {"Location": "/mcp/?key=k"}, b""), "misconfigured", "It redirects to /mcp/, and"),
    ],
)
def test_a_wrong_address_is_explained(function, api, answer, cause, problem):
    api.answer = lambda request: answer

    found = Connected(function, api.url).found

    assert (found.outcome, found.cause) == ("not_delivered", cause)
    assert problem in found.problem


def test_a_server_that_is_down_is_named(function):
    with refusing() as url:
        found = Connected(function, f"{url}/mcp?key=hidden").found

    assert found.problem == f"{url[7:]} cannot be reached: the connection was refused."
