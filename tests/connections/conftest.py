"""Connections to a file server over MCP and to an orders API, both on loopback."""

import json
from dataclasses import dataclass, field

import pytest

from tests.cli.conftest import greenroom  # noqa: F401
from tests.harness.http import Client
from tests.upstream.conftest import api, server  # noqa: F401
from tests.upstream.connected import document, json_body
from tests.upstream.fakes import JSON, Api, Mcp, serving, tool

TEXT = {"type": "string"}
IMAGE = {"type": "image", "data": "aGk=", "mimeType": "image/png"}


def takes(**properties):
    return {"inputSchema": {"type": "object", "properties": properties}}


def text(words, **more):
    return {"content": [{"type": "text", "text": words}], **more}


@dataclass
class Files(Mcp):
    files: dict = field(default_factory=lambda: {"a.txt": "one\n"})

    def __post_init__(self):
        reads = {"annotations": {"readOnlyHint": True}}
        self.tools = [
            tool("read", **takes(path=TEXT), **reads),
            tool("picture", **reads),
            tool("write", **takes(path=TEXT, content=TEXT)),
            tool("echo", **takes(dry_run={"type": "boolean"})),
        ]

    def answer(self, request):
        message = request.json if request.method == "POST" else {}
        if message.get("method") == "tools/call" and not self.script:
            self.result = self.run(message["params"]["name"], **message["params"]["arguments"])
        return super().answer(request)

    def run(self, name, /, path=None, content=None, **_):
        if name == "write":
            self.files[path] = content
            return text("Written.")
        if name == "read":
            return (
                text(self.files[path])
                if path in self.files
                else text(f"No such file: {path}", isError=True)
            )
        return {"content": [IMAGE], "structuredContent": {"wide": 1}}

    @property
    def written(self):
        return [call["arguments"] for call in self.calls if call["name"] in ("write", "echo")]


@dataclass
class Orders(Api):
    """`script` is for writes alone."""

    order: dict = field(default_factory=lambda: {"state": "draft", "city": "Oslo", "views": 0})
    etag: str | None = None

    def answer(self, request):
        if request.method in ("GET", "HEAD"):
            found = request.path == "/orders/1"
            tag = {"ETag": self.etag} if self.etag else {}
            return (200, JSON | tag, self.order) if found else (404, JSON, {"error": "No order"})
        return super().answer(request)

    @property
    def written(self):
        return [each for each in self.received if each.method not in ("GET", "HEAD")]


class Ops:
    def __init__(self, world, terminal, capsys):
        self.world, self.gate, self._greenroom, self._capsys = world, world.gate, terminal, capsys
        self.token = world.token(world.workspace("ops", ["board"]))
        self.client = Client(world.app, self.token)

    def cli(self, group, command, *words):
        self._capsys.readouterr()
        return self._greenroom.json(group, command, "ops", *words)

    @property
    def owner(self):
        return self.world.app.workspaces.owner("ops")

    def call(self, tool, /, **arguments):
        agent = self.world.app.tokens.authenticate(f"Bearer {self.token}", calls=[tool])
        return self.world.call(agent, tool, **arguments)

    def set_policy(self, rules):
        self.world.app.workspaces.set_policy(self.owner, f"rules: [{rules}]")

    def approve(self, pending, **edits):
        return self.gate.approve(self.owner, pending["proposal_id"], edits)

    def ending(self, pending, **delta):
        self.world.run_jobs(**delta)
        proposal = self.gate.look(self.owner, pending["proposal_id"])
        return proposal.error.code if proposal.error else proposal.status

    def work_while_waiting(self, monkeypatch):
        """The worker runs whenever a request sleeps."""

        def sleep(seconds):
            self.world.clock.advance(seconds=seconds)
            if seconds:
                self.world.run_jobs()

        monkeypatch.setattr(self.world.clock, "sleep", sleep)


@pytest.fixture
def ops(world, greenroom, capsys):  # noqa: F811
    return Ops(world, greenroom, capsys)


@pytest.fixture
def files(ops):
    with serving(Files()) as upstream:
        ops.cli("connection", "add", "files", "--mcp", upstream.url)
        rule = "--preview", "read", "--with", "{path: path}", "--after", "content"
        ops.cli("connection", "tool", "files", "write", *rule)
        yield upstream


@pytest.fixture
def orders(ops, tmp_path):
    order = {
        "parameters": [
            {"name": "id", "in": "path", "required": True, "schema": {"type": "integer"}}
        ],
        "get": {"operationId": "get"},
        "patch": {"operationId": "update", **json_body({"type": "object"})},
        "delete": {"operationId": "delete"},
    }
    (file := tmp_path / "orders.json").write_text(json.dumps(document({"/orders/{id}": order})))
    with serving(Orders()) as upstream:
        ops.cli("connection", "add", "shop", "--openapi", file, "--base-url", upstream.url)
        yield upstream
