"""A workspace with every pack, and callers who hold each request to Lambda's limits."""

import gzip
import json
import time
import traceback
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property

from greenroom.api.connections_function import ConnectionsFunction
from greenroom.base import telemetry
from greenroom.base.config import Config
from greenroom.cli.local.lambda_api import lambda_api
from greenroom.cli.local.resources import create_resources, stack_environment
from greenroom.upstream.messages import packed
from tests.api.console.visitors import ORIGIN, SHOW, signed_in
from tests.bench.limits.case import Refused, allow_one_request
from tests.harness import in_process
from tests.harness.http import Client, message
from tests.harness.world import World
from tests.upstream.fakes import serving

PACKS = ["board", "outreach", "notes"]
PAYLOAD_BYTES = 6 * 2**20
# Four bytes in UTF-8, which is the most that a character takes.
WIDE = "𠀀"


def encoded(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def padded(value, size):
    return encoded(value).ljust(size)


def nested(depth, inner=1):
    for _ in range(depth):
        inner = {"a": inner}
    return inner


class Site:
    def __init__(self):
        config = Config.from_env(stack_environment(in_process.start(), "limits", ORIGIN))
        create_resources(config)
        self.world = World(replace(config, packs=("tests.gate.notes",)))
        self.app, self.clock = self.world.app, self.world.clock
        self.owner = self.world.workspace("show", PACKS)
        self.agent, self.bot = self.client(), self.client(role="chat")
        self.browser = signed_in(self.world, self.app.people.owner_link())
        self.browser.headers["accept-encoding"] = "gzip"
        self.times, self.faults, self.held = [], [], ExitStack()
        telemetry.fault = self._fault

    def _fault(self, error, **_):
        self.faults.append("".join(traceback.format_exception(error, limit=-3))[-900:])

    def client(self, **fields):
        return Client(self.app, self.world.token(self.owner, **fields))

    def reconfigure(self, **changes):
        for name, value in changes.items():
            object.__setattr__(self.app.config, name, value)

    def timed(self, invocation, *arguments, **options):
        allow_one_request()
        started = time.process_time()
        try:
            return invocation(*arguments, **options)
        finally:
            self.times.append(time.process_time() - started)
            allow_one_request()

    def send(self, client, method, url, value=None, *, body=b"", headers=None):
        """The reply, unless it is a refusal."""
        body = body if value is None else encoded(value)
        assert len(body) * 4 / 3 < PAYLOAD_BYTES, "Lambda would not take this request."
        reply = self.timed(client.request, method, url, body=body, headers=headers)
        assert reply.status < 500, reply.text
        is_binary = "content-encoding" in reply.headers
        size = len(reply.content) * 4 // 3 if is_binary else len(encoded(reply.text))
        assert size < PAYLOAD_BYTES, f"Lambda would not send {size:,} bytes from {url}."
        if reply.status >= 400:
            raise Refused(reply.text)
        return replace(reply, content=gzip.decompress(reply.content)) if is_binary else reply

    def console(self, method, path, value=None, **options):
        return self.send(self.browser, method, SHOW + path, value, **options).json

    def act(self, tool, /, **arguments):
        """As the owner, in the console."""
        return self.console("POST", f"/actions/{tool}", arguments)

    def rest(self, tool, /, client=None, **arguments):
        return self.send(client or self.agent, "POST", f"/api/v1/tools/{tool}", arguments).json

    def rpc(self, method, params=None):
        answer = self.send(self.agent, "POST", "/mcp", message(method, params)).json
        if "error" in answer or answer["result"].get("isError"):
            raise Refused(json.dumps(answer))
        return answer["result"]

    def mcp(self, tool, /, **arguments):
        return self.rpc("tools/call", {"name": tool, "arguments": arguments})

    def policy(self, *rules):
        self.console("PUT", "/policy", {"source": encoded({"rules": rules}).decode()})

    def run_jobs(self, **delta):
        self.timed(self.world.run_jobs, **delta)

    def serve(self, upstream):
        return self.held.enter_context(serving(upstream))

    @cached_property
    def connections_function(self):
        """Started by the case that needs it, because threads do not survive a fork."""
        function = ConnectionsFunction(self.app.config, self._fault)

        def invoke(event, context):
            try:
                answer = function.handle(event, context)
                assert len(encoded(answer)) < PAYLOAD_BYTES, "Lambda would not send this answer."
            except Exception as error:
                self._fault(error)
                raise
            return answer

        self.reconfigure(lambda_endpoint=self.held.enter_context(lambda_api(invoke)))
        return function

    def connect(self, name="up", file=None, **fields):
        """Add a connection. A tool that it sets aside counts as a refusal."""
        assert self.connections_function
        fields |= {"description": packed(file)} if file else {}
        added = self.console("POST", "/connections", {"name": name, **fields})
        if reason := next((tool["reason"] for tool in added["tools"] if tool["reason"]), None):
            raise Refused(reason)
        return added
