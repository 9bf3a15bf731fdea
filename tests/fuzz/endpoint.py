"""The fuzz target for the MCP function. An input is a request line, headers and a body."""

import io
import json
from contextlib import redirect_stdout
from dataclasses import replace
from random import Random

from greenroom.api import mcp
from greenroom.api.mcp.protocol import MODERN, SUPPORTED, TASKS
from greenroom.base.config import Config
from greenroom.cli.local.lambda_api import Context
from tests.conftest import NOTES
from tests.harness.emulator import new_stack
from tests.harness.http import event, message
from tests.harness.stock import stock
from tests.harness.world import START, World

ODD = (None, True, 0, -1, 1.5, 1e308, 2**63, 10**200, "", " ", "\0", "\ud800", "é" * 1100, [], {})
META = {
    "io.modelcontextprotocol/protocolVersion": MODERN,
    "io.modelcontextprotocol/clientCapabilities": {"extensions": {TASKS: {}}},
}


class Endpoint:
    max_length = 16384

    def __init__(self, world=None):
        self.world = world or self._world()
        app = self.world.app
        self.stock = stock(app, "show")
        self.handle = mcp.handler(app)
        self.seeds = list(self._seeds(app.catalogue.tools(app.catalogue.names)))
        messages = [json.loads(seed.partition("\n\n")[2]) for seed in self.seeds]
        self.parts = [parent[key] for parent, key in places(messages)]
        self.words = {key for _, key in places(messages) if isinstance(key, str)} | set(SUPPORTED)
        app.aws.call = frozen(app.aws.call)

    def check(self, data):
        head, _, body = data.partition(b"\n\n")
        line, *fields = head.decode("latin-1").split("\n")
        method, _, url = line.partition(" ")
        headers = dict(field.partition(": ")[::2] for field in fields)
        known = {name: v.replace("TOKEN", self.stock.token) for name, v in headers.items()}
        self.world.clock.time = START
        self.world.gate.random.seed(0)
        self.world.calls.clear()
        with redirect_stdout(io.StringIO()) as log:
            reply = self.handle(event(method, url, body, known), Context("fuzz"))

        status, text = reply["statusCode"], reply["body"]
        assert status < 500, log.getvalue()
        assert '"Faults"' not in log.getvalue(), log.getvalue()
        assert self.stock.token not in log.getvalue()
        assert status > 202 or "TOKEN" in head.decode("latin-1")
        assert bool(text) == (status not in (202, 204))
        if status == 200:
            answers = json.loads(text)
            for answer in answers if isinstance(answers, list) else [answers]:
                assert answer.keys() - {"jsonrpc", "id"} in ({"result"}, {"error"})
        elif text:
            assert "error" in json.loads(text)
        return reply

    def mutate(self, data, seed):
        """Changing bytes mostly breaks the JSON, so two changes in three swap a value instead."""
        random, (head, _, body) = Random(seed), data.partition(b"\n\n")
        try:
            root = [json.loads(body)]
        except (ValueError, RecursionError):
            return None
        if random.random() < 1 / 3:
            return None
        spots = list(places(root))
        parent, key = spots[int(random.triangular(0, len(spots), len(spots))) % len(spots)]
        value = random.choice(random.choice((ODD, self.parts)))
        parent[key] = json.dumps(value) if random.random() < 0.1 else value
        return b"%b\n\n%b" % (head, json.dumps(root[0]).encode())

    def _seeds(self, tools):
        task = {"taskId": self.stock.ids["proposal_id"]}
        calls = [("initialize", {"protocolVersion": SUPPORTED[1]}), ("ping", {})]
        calls += [("server/discover", {}), ("tools/list", {"cursor": ""})]
        calls += [(f"tasks/{verb}", task) for verb in ("get", "update", "cancel")]
        for tool in tools:
            required = self.stock.example(tool.input_schema)
            arguments = dict.fromkeys(tool.input_schema["properties"]) | required
            calls.append(("tools/call", {"name": tool.name, "arguments": arguments}))
        head = "POST /mcp?channel=show\nauthorization: Bearer TOKEN\ncontent-type: application/json"
        for method, params in calls:
            name = params.get("name", task["taskId"])
            mirrors = f"mcp-protocol-version: {MODERN}\nmcp-method: {method}\nmcp-name: {name}"
            modern = message(method, {"_meta": META} | params)
            yield f"{head}\n\n{json.dumps(message(method, params))}"
            yield f"{head}\n{mirrors}\nidempotency-key: k\n\n{json.dumps(modern)}"
        yield f"{head}\n\n{json.dumps([message(*call) for call in calls[:2] + calls[-2:]])}"
        yield f"OPTIONS /api/mcp/\norigin: {self.world.app.config.url}\n\n{{}}"

    @staticmethod
    def _world():
        return World(replace(Config.from_env(new_stack()), packs=NOTES))


def places(value):
    """Each container in `value`, with each of its keys."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def frozen(call):
    """Drops commits and remembers other replies, so that inputs are quick and independent."""
    replies = {}

    def recall(service, operation, **request):
        if operation == "transact_write_items":
            return {}
        key = repr((operation, request))
        if key not in replies:
            replies[key] = call(service, operation, **request)
        return replies[key]

    return recall
