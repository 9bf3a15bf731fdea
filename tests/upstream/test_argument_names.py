"""Arguments whose names a model's API would refuse."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from greenroom.upstream.argument_names import for_upstream
from greenroom.upstream.mcp.server import definition
from tests.upstream.connected import Connected, document
from tests.upstream.fakes import tool

SAFE = r"[a-zA-Z0-9_.-]{1,64}"


def taking(names):
    return {"type": "object", "properties": {name: {"type": "integer"} for name in names}}


def test_an_apis_arguments_get_safe_names_and_are_sent_under_their_own(function, api):
    names = ["page[size]", "Sent", "Sent<", "Sent>=", "$filter", "größe"]
    query = [{"name": name, "in": "query", "schema": {}} for name in names]
    item = {"parameters": query, "get": {}, "delete": {"operationId": "it"}}
    connected = Connected(function, api.url, document({"/a/{a b}": item}))
    offered = connected.tools["it"].input_schema["properties"]

    connected.write("it", {name: str(n) for n, name in enumerate(offered)})

    assert list(offered) == ["a_b", "page_size", "Sent", "Sent_lt", "Sent_gte", "filter", "gro_e"]
    assert offered["Sent_lt"]["description"] == "Sent as `Sent<`."
    assert api.received[0].path == (
        "/a/0?page%5Bsize%5D=1&Sent=2&Sent%3C=3&Sent%3E%3D=4&%24filter=5&gr%C3%B6%C3%9Fe=6"
    )
    read = connected.tools["it"].preview.operation
    assert [each.argument for each in read.parameters] == list(offered)


def test_an_mcp_tool_is_called_under_its_own_names_and_errors_use_the_safe_ones(function, server):
    schema = {"allOf": [taking(["page[size]", "a"]), {"required": ["page[size]"]}]}
    server.tools = [tool("list", inputSchema=schema)]
    connected = Connected(function, server.url)

    calls = [{}, {"page_size": "x"}, {"page_size": 1, "page[size]": 9}, {"page_size": 5, "a": 1}]
    problems = [connected.write("list", each).problem for each in calls]

    assert problems == [
        '"page_size" is a required property.',
        'page_size: "x" is not of type "integer".',
        "page[size]: this argument is called page_size here.",
        None,
    ]
    assert [call["arguments"] for call in server.calls] == [{"page[size]": 5, "a": 1}]


NAMES = st.text("a_[]<é名 ", max_size=3) | st.text("ab", max_size=2).map(lambda it: "x" * 63 + it)


@settings(derandomize=True, deadline=None, max_examples=100, database=None)
@given(st.lists(NAMES, unique=True, max_size=8))
def test_any_names_become_safe_and_distinct_whatever_their_order(names):
    one, other = (definition(tool("it", inputSchema=taking(it))) for it in (names, names[::-1]))
    offered = one.input_schema["properties"]

    assert all(re.fullmatch(SAFE, name) for name in offered)
    assert list(for_upstream(one, offered)) == names
    assert one.renamed == other.renamed
    assert not any(re.fullmatch(SAFE, name) for name in one.renamed.values())
