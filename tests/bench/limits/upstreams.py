"""Connections: their number, their descriptions, and what goes to and comes from them."""

import json
import re
from unittest.mock import patch

from greenroom.connections.admin import checks
from tests.bench.limits.case import CASE_SECONDS, SHARE, Refused, fits, limit, refused
from tests.bench.limits.site import encoded, nested, padded
from tests.upstream.connected import document, json_body
from tests.upstream.fakes import JSON, Api, Mcp, tool

MB = 10**6
READS = {"annotations": {"readOnlyHint": True}}
THING = {"get": {"operationId": "get"}, "post": {"operationId": "post", **json_body({})}}
SMALL = document({"/thing": THING})
SMALL_YAML = "openapi: 3.0.3\npaths: {/thing: {get: {operationId: get}}}\n"


def api(site, file=None):
    server = site.serve(Api())
    site.connect(file=file or encoded(SMALL), base_url=server.url)
    return server


def posted(server):
    return [each for each in server.received if each.method == "POST"][-1].json


def without_preview(site):
    """So that only the write takes an answer from the server's script."""
    site.console("PATCH", "/connections/up/tools/post", {"no_preview": True})


def mcp(site, *tools, name="up"):
    server = site.serve(Mcp(tools=list(tools) or [tool("get", **READS), tool("post")]))
    site.connect(name, mcp=server.url)
    return server


def fields(count, description=""):
    each = {"type": "string"} | ({"description": description} if description else {})
    return {"type": "object", "properties": {f"f{number}": each for number in range(count)}}


def listed(site):
    page = site.rpc("tools/list")
    names = [each["name"] for each in page["tools"]]
    while "nextCursor" in page:
        page = site.rpc("tools/list", {"cursor": page["nextCursor"]})
        names += [each["name"] for each in page["tools"]]
    return [name for name in names if re.match(r"up\d*_", name)]


def written(site, **arguments):
    """The proposal of a write that a person approved, once it has ended."""
    id = site.rest("up_post", **arguments)["proposal_id"]
    site.console("POST", f"/proposals/{id}/approve", {})
    site.run_jobs()
    site.mcp("get_proposal", proposal_id=id)
    proposal = site.console("GET", f"/proposals/{id}")
    if proposal["status"] != "executed":
        raise Refused(str(proposal["error"]))
    return proposal


@limit("Connections, each with 200 tools", 25, "up to 25 connections")
def _(site, count):
    tools = [tool(f"t{number}", inputSchema=fields(5)) for number in range(200)]
    for number in range(count):
        mcp(site, *tools, name=f"up{number}")
    assert len(listed(site)) == count * 200
    site.rest("up0_t0"), site.console("GET", "/connections"), site.policy()


@limit("Tools in a connection", 1500, "offers up to 1,500")
def _(site, count):
    mcp(site, *(tool(f"{number:04}".ljust(128, "x")) for number in range(count)))
    assert len(listed(site)) == count


@limit("Bytes of tools in a connection", 28_000_000, "32 MB", past=33_000_000)
def _(site, size):
    schema = {"type": "object", "properties": {"a": {"enum": ["x" * (size // 1000 - 300)]}}}
    mcp(site, *(tool(f"t{number}", inputSchema=schema) for number in range(1000)))
    assert len(listed(site)) == 1000


@fits("Bytes of tools that all change at once", 3_800_000)
def _(site, size):
    def tools(letter):
        schema = {"type": "object", "properties": {"a": {"enum": [letter * (size // 200)]}}}
        return [tool(f"t{number}", inputSchema=schema) for number in range(200)]

    mcp(site, *tools("x")).tools = tools("y")
    site.console("POST", "/connections/up/refresh", {})
    site.console("POST", "/connections/up/accept", {})


@limit("Bytes in each of 200 tools' names", 1000, "longer than 1,000 bytes")
def _(site, size):
    mcp(site, *(tool(f"{number:03}".ljust(size, "x")) for number in range(200)))
    assert len(listed(site)) == 200


@refused("Characters in each of 200 tools' names", 10_000, "longer than 1,000 bytes")
def _(site, size):
    mcp(site, *(tool(f"{number:03}".ljust(size, "x")) for number in range(200)))


@limit("Tools that a server lists, of which one is picked", 10_000, "does not end", past=10_200)
def _(site, count):
    server = site.serve(Mcp(tools=[tool(f"t{number}") for number in range(count)]))
    site.connect(mcp=server.url, only=["t0"])


@limit("Bytes in a tool's definition", 149_000, "larger than 150 KB", past=150_001)
def _(site, size):
    schema = {"type": "object", "properties": {"a": {"enum": ["x" * size]}}}
    mcp(site, tool("post", inputSchema=schema))
    written(site)


@limit("Parts in a tool's schema", 5000, "5,000 parts")
def _(site, count):
    schema = {"type": "object", "properties": {f"{number:x}": {} for number in range(count - 1)}}
    mcp(site, tool("post", inputSchema=schema))
    written(site)


@limit("Levels of objects in a tool's schema", 49, "nested too deeply")
def _(site, depth):
    mcp(site, tool("post", inputSchema=inside(depth)))
    assert listed(site) == ["up_post"]
    written(site)


def inside(depth):
    return {"type": "object", "properties": {"a": inside(depth - 1)}} if depth else {}


@fits("Levels in a schema, tried ten at a time, each usable or set aside", 300)
def _(site, most):
    paths = {
        f"/{depth}": {"post": {"operationId": f"t{depth}", **json_body(inside(depth))}}
        for depth in range(10, most + 1, 10)
    }
    try:
        api(site, encoded(document(paths)))
    except Refused as refusal:
        if "nested too deeply" not in str(refusal):
            raise
    for name in (names := listed(site)):
        site.rest(name, body={})
    assert names


@refused("References that double a schema's checks", 50, "multiply")
def _(site, count):
    twice = {str(n): {"allOf": [{"$ref": f"#/$defs/{n + 1}"}] * 2} for n in range(count)}
    schema = {"type": "object", "$ref": "#/$defs/0", "$defs": twice | {str(count): {}}}
    mcp(site, tool("post", inputSchema=schema))


def hosted(site, content):
    """By its address, since the console uploads less than the command line can."""
    server = site.serve(Api())
    server.script.append((200, {}, content))
    # Its 18 s are held in processor time instead, so that a busy machine does not fail the case.
    with patch.object(checks, "seconds_left", return_value=CASE_SECONDS):
        site.connect(openapi=f"{server.url}/api", base_url=server.url)
    assert site.times[-1] < 18 * SHARE, f"It took {site.times[-1]:.1f} s."
    site.mcp("up_get")


@limit("Bytes in a description, JSON", 32 * MB, "larger than 32 MB")
def _(site, size):
    schemas = {f"s{number}": fields(10, "What it is.") for number in range(size // 570)}
    hosted(site, padded(SMALL | {"components": {"schemas": schemas}}, size))


@limit("Bytes in a description, YAML", 32 * MB, "larger than 32 MB")
def _(site, size):
    field = "        f%d:\n          type: string\n          description: What it is.\n"
    schema = "    s%07d:\n      properties:\n" + "".join(field % number for number in range(10))
    schemas = "".join(schema % number for number in range(size // (len(schema) + 4)))
    hosted(site, f"{SMALL_YAML}components:\n  schemas:\n{schemas}".encode().ljust(size, b"\n"))


@limit("Values in a description, JSON", 2_999_000, "3,000,000 values", past=3_000_001)
def _(site, count):
    hosted(site, encoded(SMALL)[:-1] + b',"x":[%b0]}' % (b'{"a":{"b":1}},' * (count // 3)))


@limit("Values in a description, YAML", 1_999_000, "2,000,000 values", past=2_000_001)
def _(site, count):
    hosted(site, f"{SMALL_YAML}x:\n".encode() + b"- a: 1.5\n" * (count // 2))


@refused("Empty lists in a description, JSON", 10_000_000, "values")
def _(site, count):
    hosted(site, encoded(SMALL)[:-1] + b',"x":[%b0]}' % (b"[[]]," * (count // 2)))


@refused("Empty lists in a description, YAML", 10_000_000, "values")
def _(site, count):
    hosted(site, f"{SMALL_YAML}x: [{'[],' * count}]".encode())


@refused("Levels in a description, JSON", 1_000_000, "nested too deeply")
def _(site, depth):
    api(site, b"[" * depth + b"]" * depth)


@refused("Levels in a description, YAML", 1_000_000, "nesting depth")
def _(site, depth):
    api(site, f"{SMALL_YAML}x: {'[' * depth}{']' * depth}".encode())


@refused("Levels of YAML aliases in a description", 40, "anchors")
def _(site, depth):
    levels = (f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]" for n in range(1, depth))
    api(site, "\n".join([SMALL_YAML, "a0: &a0 []", *levels]).encode())


@limit("Bytes in the console's upload of a description", 2 * MB, "larger than")
def _(site, size):
    site.console("POST", "/connections", body=padded({"name": "up", "runner": True}, size))


@limit("Bytes in a credential", 8000, "8,192 bytes", past=8193)
def _(site, size):
    site.connect(mcp=site.serve(Mcp()).url, login={"headers": {"X-Key": "k" * size}})


@limit("Bytes in a connected write's arguments", 256 * 1024 - 20, "256 KB", past=256 * 1024)
def _(site, size):
    server = api(site)
    written(site, body="x" * size)
    assert len(posted(server)) == size


@limit("Bytes in an argument that a reviewer edits", 69_000, "too large to keep", past=71_000)
def _(site, size):
    server = api(site)
    id = site.rest("up_post", body="x" * size)["proposal_id"]
    site.console("POST", f"/proposals/{id}/approve", {"body": "y" * size})
    site.run_jobs()
    assert posted(server) == "y" * size


@limit("Levels in a connected write's arguments", 32, "32 levels")
def _(site, depth):
    server = api(site)
    written(site, body=nested(depth - 1))
    assert posted(server) == nested(depth - 1)


def unless_cut(answer, words):
    if words in json.dumps(answer):
        raise Refused(words)


@limit("Bytes in a read's result", MB, "is cut here")
def _(site, size):
    api(site).script.append((200, JSON, encoded("x" * (size - 2))))
    unless_cut(site.mcp("up_get"), "is cut here")


@fits("Bytes in a read's result that JSON escapes", MB)
def _(site, size):
    server = api(site)
    for text in "\\" * (size // 2 - 1), "\x7f" * (size - 2), "가" * (size // 3 - 1):
        server.script.extend([(200, JSON, encoded(text))] * 2)
        site.mcp("up_get"), site.rest("up_get")
    server.script.append((200, JSON, b"[%b0]" % (b"1e15," * (size // 5 - 1))))
    site.mcp("up_get")


@limit("Bytes in a write's stored result", 340_000, "result_truncated", past=351_000)
def _(site, size):
    api(site).script.append((200, JSON, encoded("x" * size)))
    without_preview(site)
    unless_cut(written(site, body={}), "result_truncated")


@limit("Levels in a result that stays JSON", 100, "as text")
def _(site, depth):
    api(site).script.append((200, JSON, b"[" * depth + b"]" * depth))
    if isinstance(site.rest("up_get")["body"], str):
        raise Refused("It was passed on as text.")


@fits("Levels in an API's result, for a read and a write", 1000)
def _(site, most):
    server = api(site)
    without_preview(site)
    for depth in 90, 150, 195, 199, 200, 250, most:
        server.script.extend([(200, JSON, b"[" * depth + b"]" * depth)] * 2)
        site.mcp("up_get"), written(site, body=depth)


def answered(server, result):
    """Every call gets this text of a result."""
    usual = server.answer

    def answer(request):
        if request.method == "POST" and request.json.get("method") == "tools/call":
            id = encoded(request.json["id"])
            return 200, JSON, b'{"jsonrpc":"2.0","id":%b,"result":%b}' % (id, result())
        return usual(request)

    server.answer = answer


@fits("Levels in an MCP server's result, for a read and a write", 197)
def _(site, most):
    results = []
    answered(mcp(site), results.pop)
    for depth in 90, 98, 150, 194, most:
        results += [encoded({"content": [], "structuredContent": nested(depth)})] * 2
        site.mcp("up_get"), written(site, depth=depth)


@limit("Bytes in an MCP server's reply", 32 * MB - 100, "32 MB", past=32 * MB + 1)
def _(site, size):
    answered(mcp(site), lambda: b'{"content":[{"type":"text","text":"%b"}]}' % (b"x" * size))
    site.mcp("up_get")


@limit("Values in an MCP server's reply", 999_000, "1,000,000 values", past=1_000_001)
def _(site, count):
    results = [b'"abcdefghijkl",' * count, b'{"a":{"b":1}},' * (count // 3), b"[]," * (count // 2)]
    whole = b'{"content":[],"structuredContent":{"a":[%b0]}}'
    answered(mcp(site), lambda: whole % results.pop())
    for _ in range(3):
        site.mcp("up_get")


@refused("Empty lists in an MCP server's reply", 10_000_000, "1,000,000 values")
def _(site, count):
    result = b'{"content":[],"structuredContent":{"a":[%b0]}}'
    answered(mcp(site), lambda: result % (b"[]," * count))
    site.mcp("up_get")
