"""The same conversation through each MCP client that we did not write."""

import asyncio
import json
import shlex
from pathlib import Path

import httpx2
import pytest
from mcp import Client, StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client

CALLS = [
    ("set_submissions", {"open": True}),
    ("create_challenge", {"text": "보스 잡기 in 90s 🎮", "authorDisplayName": "Ada"}),
    ("cancel_round", {}),
    ("list_inbox", {"limit": 5}),
    ("start_challenge", {"challengeId": "none"}),
]


def assert_conversation(dev, agent, tools, results):
    offered = dev.app.gate.offered(dev.app.tokens.authenticate(f"Bearer {agent.token}"))
    assert [(t["name"], t["inputSchema"]) for t in tools] == [
        (tool.name, tool.input_schema) for tool in offered
    ]
    opened, created, held, inbox, refused = (json.loads(r["content"][0]["text"]) for r in results)
    assert [result["isError"] for result in results] == [False, False, False, False, True]
    assert (opened["ok"], held["proposal_status"], refused["code"]) == (
        True,
        "pending",
        "not_found",
    )
    assert results[2]["structuredContent"] == held
    assert results[3]["structuredContent"] == {"result": inbox}
    assert [proposal["id"] for proposal in inbox] == [held["proposal_id"]]
    [stored] = dev.app.gate.call(agent.owner, "get_board")["challenges"]
    assert (stored["id"], stored["rawText"]) == (created["id"], CALLS[1][1]["text"])


async def converse(transport, mode):
    async with asyncio.timeout(90), Client(transport, mode=mode) as client:
        tools = (await client.list_tools()).tools
        results = [await client.call_tool(*call) for call in CALLS]
        plain = [[each.model_dump(by_alias=True) for each in seen] for seen in (tools, results)]
        return client.protocol_version, *plain


@pytest.mark.parametrize(("mode", "version"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
def test_the_python_sdk_holds_a_conversation(dev, agent, mode, version):
    server = json.loads(agent.printed["Cursor"])["mcpServers"]["greenroom"]

    async def over_http():
        async with httpx2.AsyncClient(headers=server["headers"], timeout=30) as http:
            return await converse(streamable_http_client(server["url"], http_client=http), mode)

    spoken, tools, results = asyncio.run(over_http())
    assert spoken == version
    assert_conversation(dev, agent, tools, results)


@pytest.mark.parametrize(
    ("variant", "version"), [("v1", "2025-11-25"), ("legacy", "2025-11-25"), ("auto", "2026-07-28")]
)
def test_the_typescript_sdk_holds_a_conversation(dev, agent, shell, variant, version):
    done = shell("node", "sdk.js", variant, f"{dev.url}/mcp", agent.token, json.dumps(CALLS))
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    assert seen["version"] == version
    assert_conversation(dev, agent, seen["tools"], seen["results"])


def test_the_inspector_holds_a_conversation_from_the_printed_command(dev, agent, shell):
    printed = agent.printed["Inspector"]

    def inspect(command):
        done = shell("sh", "-c", command)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)

    def call(tool, arguments):
        words = ["tools/call", "--tool-name", tool]
        for name, value in arguments.items():
            typed = value if isinstance(value, str) else json.dumps(value)
            words += ["--tool-arg", f"{name}={typed}"]
        return inspect(printed.replace("tools/list", shlex.join(words)))

    assert_conversation(dev, agent, inspect(printed)["tools"], [call(*each) for each in CALLS])


def test_mcp_remote_holds_a_conversation_as_printed(dev, agent, node_environment, tmp_path):
    printed = json.loads(agent.printed["Claude Desktop"])["mcpServers"]["greenroom"]
    env = node_environment | printed["env"]
    server = StdioServerParameters(**printed | {"env": env}, cwd=Path(__file__).parent)

    with (tmp_path / "log").open("w") as log:
        _, tools, results = asyncio.run(converse(stdio_client(server, errlog=log), "legacy"))
    assert_conversation(dev, agent, tools, results)
    # Desktop clients keep this log in a file, which people attach to bug reports.
    assert agent.token not in (tmp_path / "log").read_text()
