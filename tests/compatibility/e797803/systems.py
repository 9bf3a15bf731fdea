"""The systems behind the stored connections: the same notes as an API, over MCP and by a runner."""

import json
from dataclasses import dataclass, field

from greenroom.upstream.messages import Discover, Target
from greenroom.upstream.runner.protocol import PREFIX, Tasks
from tests.harness.http import Client
from tests.upstream.fakes import HANG_UP, JSON, Api, Mcp, tool

API_KEY = "made-up-connection-key"
TEXT = {"type": "string"}


def fields(**properties):
    return {"type": "object", "properties": properties}


@dataclass
class Notes:
    notes: dict = field(default_factory=dict)
    # The arguments of each write that arrived.
    written: list = field(default_factory=list)
    # Which calls, `read` or `write`, get no answer. Such a write still takes effect.
    silent: set = field(default_factory=set)

    def sent(self, name):
        return [each for each in self.written if name in (each.get("id"), each.get("topic"))]


@dataclass
class NotesApi(Notes, Api):
    def answer(self, request):
        if request.headers.get("x-api-key") != API_KEY:
            return 401, JSON, {"error": "Wrong key"}
        id = request.path.partition("/notes/")[2]
        kind = "read" if request.method in ("GET", "HEAD") else "write"
        if kind == "write":
            self.written.append({"id": id} | request.json if id else request.json)
            if id:
                self.notes[id] = request.json["text"]
        if kind in self.silent:
            return HANG_UP
        return 200, JSON, {"id": id, "text": self.notes[id]} if id else {}

    @staticmethod
    def description():
        def takes(schema):
            return {"requestBody": {"content": {"application/json": {"schema": schema}}}}

        note = {
            "parameters": [{"name": "id", "in": "path", "required": True, "schema": TEXT}],
            "get": {"operationId": "read"},
            "patch": {"operationId": "write", **takes(fields(text=TEXT))},
        }
        announce = {"operationId": "announce", **takes(fields(topic=TEXT, api_key=TEXT))}
        paths = {"/notes/{id}": note, "/announcements": {"post": announce}}
        about = {"title": "Notes", "version": "1"}
        return json.dumps({"openapi": "3.0.3", "info": about, "paths": paths}).encode()


@dataclass
class NotesMcp(Notes, Mcp):
    def __post_init__(self):
        self.tools = [
            tool("read", inputSchema=fields(id=TEXT), annotations={"readOnlyHint": True}),
            tool("write", inputSchema=fields(id=TEXT, text=TEXT)),
            tool("announce", inputSchema=fields(topic=TEXT, api_key=TEXT)),
        ]

    def answer(self, request):
        message = request.json if request.method == "POST" else {}
        if message.get("method") == "tools/call":
            name, given = message["params"]["name"], message["params"]["arguments"]
            if name != "read":
                self.written.append(given)
            if name == "write":
                self.notes[given["id"]] = given["text"]
            if ("read" if name == "read" else "write") in self.silent:
                return HANG_UP
            text = self.notes[given["id"]] if name == "read" else "Done."
            self.result = {"content": [{"type": "text", "text": text}]}
        return super().answer(request)


class Runner:
    """Speaks the runner's protocol a step at a time, and steps whenever the gate waits."""

    def __init__(self, world, token, url):
        self._client, self._upstream = Client(world.app, token), world.app.upstream
        self._target = Target(kind="mcp", url=url)
        self._speaking = False

        def sleep(seconds):
            world.clock.advance(seconds=seconds)
            if seconds and not self._speaking:
                self.step(writes=False)

        world.clock.sleep = sleep

    def start(self):
        found = self._upstream.send(Discover(target=self._target))
        self._say("hello")
        self._say("tools", tools=[each.model_dump(mode="json") for each in found.tools])
        self._say("poll")

    def step(self, *, writes=True):
        """Returns how many tasks it was offered."""
        tasks = Tasks.model_validate(self._say("poll")).tasks
        for task in tasks:
            if not task.request.write or (writes and self._claim(task)):
                self._say("outcome", task=task.id, reply=self._call(task.request))
        return len(tasks)

    def _claim(self, task):
        seen = task.preview and self._call(task.preview)
        return self._say("claim", task=task.id, preview=seen)["granted"]

    def _call(self, call):
        reply = self._upstream.send(call.model_copy(update={"target": self._target}))
        return reply.model_dump(mode="json")

    def _say(self, route, **message):
        self._speaking = True
        reply = self._client.post(f"{PREFIX}/{route}", {"runner": "a" * 32, **message})
        self._speaking = False
        assert reply.status < 300, reply.text
        return reply.json if reply.content else None
