"""An AWS account on simulated time: its quota of functions, the worker's triggers, and upstreams.

The connections function is a stand-in, which holds a function for as long as its upstream takes.
"""

import json
from collections import Counter
from contextlib import contextmanager, suppress
from io import BytesIO

from pydantic import TypeAdapter

from greenroom.api import mcp, worker
from greenroom.app import App
from greenroom.cli.local.triggers import POLL_SECONDS
from greenroom.connections.admin.setup import NewConnection, Setup
from greenroom.connections.admin.tool_settings import ToolChange, set_tool
from greenroom.upstream.messages import Call, Definition, Discover, Reply, Request
from tests.bench.model import OUTSIDE_SECONDS
from tests.bench.network import Network
from tests.bench.simulated_time import SimulatedTime
from tests.bench.stack import rpc
from tests.harness.memory.aws import CONFIG, Memory
from tests.harness.memory.errors import error

NOTE = {"type": "object", "properties": {"name": {"type": "string"}, "text": {"type": "string"}}}
TOOLS = (
    Definition(name="look", access="read", input_schema=NOTE),
    Definition(name="add", input_schema=NOTE),
    Definition(name="replace", input_schema=NOTE),
)
_REQUEST = TypeAdapter(Request)
# How soon a throttled caller tries again, and how often an idle poller looks at the queue.
_AGAIN_SECONDS = 0.05


class Throttled(Exception):
    pass


class Account:
    def __init__(self, quota, *, config=CONFIG, charged=True):
        self.clock = SimulatedTime(charged=charged)
        self.memory = Memory(self.clock)
        self.network = Network(self.clock, self.memory.table)
        self.quota, self.running, self.most_running, self.is_open = quota, 0, 0, True
        # The seconds that each upstream takes if not the usual, and the writes that have arrived.
        self.slow, self.arrived = {}, []
        self.config, self.invocations = config, Counter()
        self.app = self.container()

    def container(self):
        self.memory.attach((app := App(self.config, self.clock)).aws, self._call)
        return app

    def connect(self, workspace, name):
        """`add` has no preview, and `replace` has one."""
        app = self.app
        connection = NewConnection(name=name, mcp=f"http://127.0.0.1:9/{name}")
        Setup(app.gate, app.tokens, app.upstream).add(app.workspaces.owner(workspace), connection)
        rule = ToolChange(preview="look", arguments="{name: name}")
        set_tool(app.gate, app.workspaces.owner(workspace), name, "replace", rule)

    def agent(self, token):
        """A function that calls a tool, in a container of its own."""
        handle = mcp.handler(self.container())

        def call(tool, **arguments):
            reply = self.when_there_is_room(lambda: handle(rpc(token, tool, arguments), None))
            body = json.loads(reply["body"])
            result = body.get("result", body)
            return result.get("structuredContent") or result

        return call

    def when_there_is_room(self, work):
        while True:
            with suppress(Throttled), self._function():
                return work()
            self.clock.sleep(_AGAIN_SECONDS)

    def triggers(self):
        """Tasks that feed the worker, until the account is closed."""
        return [self._read_stream, *[self._read_queue] * self.config.workers]

    def _read_stream(self):
        handle = worker.handler(self.container())
        while self.is_open:
            if records := self.memory.table.take_stream():
                self.when_there_is_room(lambda: handle({"Records": records}, None))
            self.clock.sleep(POLL_SECONDS)

    def _read_queue(self):
        handle, queue = worker.handler(self.container()), self.memory.queue
        while self.is_open:
            if due := [each for each in queue.messages if each[0] <= self.clock.now()]:
                queue.messages.remove(first := min(due))
                event = {"Records": [{"messageId": "1", "body": first[1]}]}
                self.when_there_is_room(lambda: handle(event, None))  # noqa: B023
            else:
                self.clock.sleep(_AGAIN_SECONDS)

    @contextmanager
    def _function(self):
        if self.running >= self.quota:
            raise Throttled
        self.running += 1
        self.most_running = max(self.most_running, self.running)
        try:
            yield
        finally:
            self.running -= 1

    def _call(self, service, operation, request, send):
        if operation == "get_account_settings":
            return {"AccountLimit": {"UnreservedConcurrentExecutions": self.quota}}
        return self.network(
            service, operation, request, self._invoke if operation == "invoke" else send
        )

    def _invoke(self, request):
        try:
            with self._function():
                reply = self._answer(_REQUEST.validate_json(request["Payload"]))
        except Throttled:
            raise error("TooManyRequestsException", 429) from None
        return {"Payload": BytesIO(reply.model_dump_json().encode())}

    def _answer(self, request):
        if not isinstance(request, Call):
            return Reply(tools=TOOLS if isinstance(request, Discover) else ())
        name = request.target.url.rpartition("/")[2]
        if request.write:
            self.arrived.append((name, request.arguments["name"], self.clock.seconds))
        self.clock.sleep(min(seconds := self.slow.get(name, OUTSIDE_SECONDS), request.timeout))
        if seconds < request.timeout:
            return Reply(result={"content": [{"type": "text", "text": "Fine."}]})
        silence = {"problem": "It did not answer."}
        if request.write:
            return Reply(outcome="delivery_unknown", **silence)
        return Reply(outcome="not_delivered", cause="unavailable", **silence)
