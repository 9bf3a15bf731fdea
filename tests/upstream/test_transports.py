"""Servers on the HTTP+SSE transport, and stdio servers that take only one first message."""

import asyncio
import json
import sys
from dataclasses import dataclass, field
from pathlib import Path
from queue import SimpleQueue

import pytest
from mcp.client.stdio import StdioServerParameters

from greenroom.base import exact_json
from greenroom.upstream.mcp import session, sse, streams
from greenroom.upstream.mcp.server import McpServer
from greenroom.upstream.messages import Call, Discover
from greenroom.upstream.runner.process import MemoryVault
from greenroom.upstream.service import Service
from tests.upstream.connected import Connected
from tests.upstream.fakes import HANG_UP, Api, serving, tool

ABOUT = {"protocolVersion": "2024-11-05", "capabilities": {}}
ABOUT["serverInfo"] = {"name": "old", "version": "1"}


@dataclass
class Sse(Api):
    """Its script is for `tools/call`: an HTTP answer, an `error` to stream, or None to end it."""

    # A session id that reads as a number which a float would respell.
    endpoint: str = "/messages?session=1.10e400&n="
    streams: list = field(default_factory=list)
    deaf: set = field(default_factory=set)
    calls: int = 0

    def answer(self, request):
        if request.method == "GET":
            self.streams.append(stream := SimpleQueue())
            stream.put(f"event: endpoint\ndata: {self.endpoint}{len(self.streams) - 1}\n\n")
            return 200, {}, (event.encode() for event in iter(stream.get, None))
        if not request.path.startswith(self.endpoint):
            return 405, {}, b""
        number, message = int(request.path.removeprefix(self.endpoint)), request.json
        results = {"initialize": ABOUT, "tools/list": {"tools": [tool("note")]}}
        body = f'"result":{json.dumps(results.get(message["method"], {}))}'
        if message["method"] == "tools/call":
            self.calls += 1
            body = f'"result":{{"content":[],"structuredContent":{request.body.decode()}}}'
            if self.script and isinstance(self.script[0], dict):
                body = f'"error":{json.dumps(self.script.popleft())}'
            elif self.script:
                if refusal := self.script.popleft():
                    return refusal
                self.streams[number].put(None)
        if "id" in message and number not in self.deaf:
            self.streams[number].put(f'data: {{"jsonrpc":"2.0","id":{message["id"]},{body}}}\n\n')
        return 202, {}, b"Accepted"


@pytest.fixture
def old():
    with serving(Sse()) as server:
        yield server
        for stream in server.streams:
            stream.put(None)


def sent(reply):
    return exact_json.dumps(reply.result["structuredContent"]["params"]["arguments"])


def test_calls_share_one_stream_and_keep_their_digits(function, old, monkeypatch):
    # Less than all the answers together, and more than any one.
    monkeypatch.setattr(streams, "REPLY_BYTES", 600)
    monkeypatch.setattr(session, "PING_SECONDS", 60)
    connected = Connected(function, old.url)

    replies = [connected.write("note", exact_json.loads('{"n":1.10}')) for _ in range(4)]

    assert [sent(each) for each in replies] == [b'{"n":1.10}'] * 4
    assert (connected.found.server, len(old.streams)) == ("old", 1)


@pytest.mark.parametrize("unseen", [False, True])
def test_a_stream_that_died_is_replaced_before_a_write(function, old, monkeypatch, unseen):
    connected = Connected(function, old.url)
    monkeypatch.setattr(session, "PING_SECONDS", 0.1)
    old.deaf.update(range(len(old.streams)))
    for stream in [] if unseen else old.streams:
        stream.put(None)

    assert (connected.write("note").outcome, old.calls) == ("delivered", 1)


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        ({"code": -32000, "message": "No such order"}, "upstream_error"),
        ((403, {}, b"No such order"), "upstream_error"),
        ((429, {}, b""), "not_delivered"),
        ((500, {}, b""), "delivery_unknown"),
        (HANG_UP, "delivery_unknown"),
        (None, "delivery_unknown"),
    ],
)
def test_a_write_is_sent_once_and_its_ending_is_sorted(function, old, answer, outcome):
    connected = Connected(function, old.url)
    old.script.append(answer)

    reply = connected.write("note")

    assert (reply.outcome, old.calls) == (outcome, 1)
    assert "did not answer within" not in reply.problem
    assert outcome != "upstream_error" or reply.result["content"][0]["text"] == "No such order"
    assert connected.write("note").outcome == "delivered"


def test_no_message_goes_to_another_origin(function, old, api, monkeypatch):
    monkeypatch.setattr(sse, "ENDPOINT_SECONDS", 0.3)
    old.endpoint = f"{api.url}/messages?n="

    found = Connected(function, old.url).found

    assert found.problem == "It names no address for messages on its own origin."
    assert api.received == []


@pytest.mark.parametrize(
    ("to_get", "problem"),
    [((401, {}, b""), "the credential is missing"), ((200, {}, b"<html>"), "may be a web page")],
)
def test_an_address_that_takes_no_post_is_explained_by_its_get(function, api, to_get, problem):
    api.answer = lambda request: to_get if request.method == "GET" else (405, {}, b"")

    assert problem in Connected(function, api.url).found.problem


def over_stdio(command, name, arguments):
    async def use():
        server = McpServer.over_stdio(StdioServerParameters(command=command[0], args=command[1:]))
        service = Service(MemoryVault(), "any", pytest.fail, server)
        try:
            found = await service.answer(Discover(timeout=120))
            [chosen] = [each for each in found.tools if each.name == name]
            return found, await service.answer(Call(tool=chosen, arguments=arguments, write=True))
        finally:
            await service.close()

    return asyncio.run(use())


@pytest.mark.parametrize("manner", ["strict", "stateless"])
def test_a_stdio_server_of_either_era_alone_is_called(manner):
    command = [sys.executable, "-P", str(Path(__file__).with_name("stdio_server.py")), manner]

    assert sent(over_stdio(command, "echo", {"n": 1})[1]) == b'{"n":1}'
