"""The runner's side of its protocol, against a gate that fails on request."""

import asyncio
import io
import json
import os
import signal
import sys
from collections import defaultdict, deque
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event, Thread

import pytest

from greenroom.cli.main import main
from greenroom.upstream.address_keys import DECOY
from greenroom.upstream.messages import Target
from greenroom.upstream.runner import process
from greenroom.upstream.runner.loop import pause
from greenroom.upstream.runner.process import Settings, run
from tests.harness.running import eventually
from tests.upstream.connected import document
from tests.upstream.fakes import HANG_UP, JSON, Api, refusing, serving

STDIO = [sys.executable, "-S", "-P", str(Path(__file__).with_name("stdio_server.py"))]


@dataclass
class Gate(Api):
    tools: dict = field(default_factory=dict)
    offered: dict = field(default_factory=dict)
    outcomes: dict = field(default_factory=dict)
    scripts: dict = field(default_factory=lambda: defaultdict(deque))
    grants: bool = True

    def answer(self, request):
        route, message = request.path.removeprefix("/api/v1/runner/"), request.json
        if self.scripts[route]:
            return self.scripts[route].popleft()
        if route == "tools":
            self.tools = {tool["name"]: tool for tool in message["tools"]}
        if route == "outcome":
            self.outcomes[message["task"]] = message["reply"]
        # It goes on offering a write that has ended, which a runner must not run again.
        due = [
            task
            for task in list(self.offered.values())
            if task["id"] not in self.outcomes or task["request"].get("write")
        ]
        hello = {"workspace": "ops", "connection": "files"}
        answers = {"hello": hello, "poll": {"tasks": due}, "claim": {"granted": self.grants}}
        return 200, JSON, answers.get(route, {})

    def call(self, tool, write=False, **arguments):
        return {"action": "call", "tool": self.tools[tool], "arguments": arguments, "write": write}

    def offer(self, request, **more):
        name = f"task-{len(self.offered)}"
        self.offered[name] = {"id": name, "request": request, **more}
        return name

    def outcome(self, name):
        return eventually(lambda: self.outcomes.get(name), pause=0.01)

    def asked(self, route):
        return [each.json for each in list(self.received) if each.path.endswith(route)]


@pytest.fixture
def gate():
    with serving(Gate()) as served:
        yield served


@contextmanager
def runner(gate, **system):
    """Yields a function that does what a signal does."""
    said, started = [], []

    async def until_cancelled():
        started.append(asyncio.current_task())
        with suppress(asyncio.CancelledError):
            await run(Settings(gate.url, "made-up-token", **system), said.append)

    def stop():
        if task := started and started.pop():
            task.get_loop().call_soon_threadsafe(task.cancel)

    (thread := Thread(target=asyncio.run, args=[until_cancelled()])).start()
    try:
        eventually(lambda: said, pause=0.01)
        yield stop
    finally:
        stop()
        thread.join()


def beside(server):
    return {"target": Target(kind="mcp", url=server.url)}


def about(gate):
    return gate.outcome(gate.offer(gate.call("about")))["result"]["structuredContent"]


def is_running(pid):
    with suppress(ProcessLookupError):
        return os.kill(pid, 0) is None
    return False


def test_it_keeps_one_server_restarts_one_that_exits_and_stops_it_on_the_way_out(gate):
    with runner(gate, command=STDIO):
        first, second = about(gate)["pid"], about(gate)["pid"]
        os.kill(first, signal.SIGKILL)
        eventually(lambda: not is_running(first), pause=0.01)
        written = gate.outcome(gate.offer(gate.call("about", write=True)))
        third = written["result"]["structuredContent"]["pid"]

    assert first == second != third
    assert not is_running(third)


def test_a_server_that_exits_during_a_write_leaves_it_unknown(gate):
    with runner(gate, command=STDIO):
        assert gate.outcome(gate.offer(gate.call("exit", True)))["outcome"] == "delivery_unknown"
        assert about(gate)


def test_a_server_gets_no_variable_of_the_shells_but_those_that_are_named(gate, monkeypatch):
    secrets = {"GREENROOM_RUNNER_TOKEN", "AWS_SECRET_ACCESS_KEY", "SHOP_API_KEY"}
    for name in secrets:
        monkeypatch.setenv(name, "made-up")
    started = []
    monkeypatch.setattr(process, "run", lambda settings, _: settings)
    monkeypatch.setattr(process, "run_until_signalled", started.append)
    assert main(["runner", "--url", gate.url, "--env", "SHOP_API_KEY", "--", *STDIO]) == 0

    with runner(gate, command=STDIO, environment=started[0].environment):
        variables = set(about(gate)["variables"])

    assert variables & secrets == {"SHOP_API_KEY"}
    assert "PATH" in variables


def test_a_write_runs_once_through_lost_answers_at_every_step(gate, server):
    with runner(gate, **beside(server)):
        for route in "poll", "claim", "outcome":
            gate.scripts[route].extend([HANG_UP, (503, {}, b"")])

        assert gate.outcome(gate.offer(gate.call("note", True)))["outcome"] == "delivered"
        gate.outcome(gate.offer(gate.call("note", n=2)))

    assert [each["arguments"] for each in server.calls] == [{}, {"n": 2}]


def test_a_write_is_not_run_unless_its_claim_is_granted(gate, server):
    gate.grants = False
    with runner(gate, **beside(server)):
        gate.offer(gate.call("note", True))
        eventually(lambda: len(gate.asked("claim")) > 1, pause=0.01)

    assert (server.calls, gate.outcomes) == ([], {})


def test_writes_run_in_order_and_a_slow_one_holds_up_no_read(gate, server):
    answer, go_on = server.answer, Event()

    def slow(request):
        if b'"n":1' in request.body:
            go_on.wait()
        return answer(request)

    server.answer = slow
    with runner(gate, **beside(server)):
        _, second = (gate.offer(gate.call("note", True, n=n)) for n in (1, 2))
        gate.outcome(gate.offer(gate.call("note", n=0)))
        go_on.set()
        gate.outcome(second)

    assert [each["arguments"]["n"] for each in server.calls] == [0, 1, 2]


def test_a_write_under_way_is_finished_and_reported_before_it_stops(gate, server):
    answer = server.answer

    def stopping(request):
        if b"tools/call" in request.body:
            stop()
        return answer(request)

    with runner(gate, **beside(server)) as stop:
        server.answer = stopping
        assert gate.outcome(gate.offer(gate.call("note", True)))["outcome"] == "delivered"


@pytest.mark.parametrize("if_match", [True, False])
def test_a_claim_carries_the_preview_and_the_credential_stays_here(gate, api, tmp_path, if_match):
    file = tmp_path / "api.json"
    paths = {"/a": {"get": {}, "put": {}}}
    file.write_text(json.dumps(document(paths, servers=[{"url": api.url}])))
    api.script.append((200, JSON | {"ETag": '"v2"'}, {"now": "made-up-key"}))
    system = {"target": Target(kind="openapi", credential="runner"), "description": file}

    with runner(gate, headers={"X-Api-Key": "made-up-key"}, **system):
        write = gate.offer(gate.call("put_a", True), preview=gate.call("get_a"), if_match=if_match)
        gate.outcome(write)
        file.write_text(json.dumps(document({"/b": {"get": {}}}, servers=[{"url": api.url}])))
        refreshed = gate.outcome(gate.offer({"action": "discover"}))

    assert gate.asked("claim")[0]["preview"]["result"]["body"] == {"now": "[credential]"}
    assert api.received[1].headers["x-api-key"] == "made-up-key"
    assert api.received[1].headers.get("if-match") == ('"v2"' if if_match else None)
    assert [tool["name"] for tool in refreshed["tools"]] == ["get_b"]
    assert not any(b"made-up-key" in each.body for each in gate.received)


def test_it_says_that_it_has_a_credential_and_sends_a_decoy_when_asked(gate, server):
    target = Target(kind="mcp", url=f"{server.url}?key=made-up-key", credential="runner")

    with runner(gate, target=target, headers={"Authorization": "Bearer made-up-token"}):
        for decoy in True, False:
            gate.outcome(gate.offer(gate.call("note") | {"decoy": decoy}))

    calls = [each for each in server.received if b"tools/call" in each.body]
    assert [(each.path, each.headers["authorization"]) for each in calls] == [
        (f"/?key={DECOY}", f"Bearer {DECOY}"),
        ("/?key=made-up-key", "Bearer made-up-token"),
    ]
    assert gate.asked("tools")[0]["has_credential"]


def test_polls_slow_down_over_a_minute_of_quiet():
    assert [pause(seconds) for seconds in (0, 1, 15, 60, 3600)] == [0.1, 0.1, 1, 4, 4]


@pytest.fixture
def fails(monkeypatch, capsys):
    """Runs the command, which must fail, and returns its error."""
    monkeypatch.setenv("GREENROOM_RUNNER_TOKEN", "made-up-token")
    monkeypatch.setattr("sys.stdin", io.StringIO())
    monkeypatch.setattr(signal, "signal", lambda *_: None)

    def command(url, *words):
        assert main(["runner", "--url", url, *words]) == 1
        return capsys.readouterr().err

    return command


@pytest.mark.parametrize(
    ("words", "error"),
    [
        ([], "Name one system"),
        (["--", "no-such-program", "--json"], "no-such-program cannot be started: No such file"),
        (["--", sys.executable, "-Sc", "pass"], "The server stopped during the MCP handshake."),
        (["--", sys.executable, "-Sc", "pass"], "pass that with --env NAME"),
        (["--env", "NOT_SET_HERE", "--", *STDIO], "NOT_SET_HERE, which is not set"),
        (["--env", "KEY=made-up", "--", *STDIO], "--env takes a name alone"),
        (["--env", "GREENROOM_RUNNER_TOKEN", "--", *STDIO], "the runner's own token"),
        (["--env", "PATH", "--mcp", "nonsense"], "--env is for a command"),
        (["--openapi", "no-such-file.yaml"], "no-such-file.yaml: No such file"),
        (["--openapi", __file__], "The description is neither JSON nor YAML"),
        (["--mcp", "nonsense"], "The address must look like"),
        (["--mcp", "nonsense", "--header", "A: secret"], "--header takes a name alone"),
        (["--mcp", "nonsense", "--header", "A"], "Give a line on standard input for A."),
    ],
)
def test_a_system_that_cannot_be_served_is_explained_and_no_tools_are_reported(
    fails, gate, words, error
):
    assert error in fails(gate.url, *words)
    assert gate.asked("tools") == []


def test_a_wrong_url_or_token_is_explained(fails, gate, monkeypatch):
    with refusing() as url:
        assert "cannot be reached" in fails(url, "--", *STDIO)
    assert "must begin with https://" in fails("ftp://127.0.0.1", "--", *STDIO)
    gate.scripts["hello"].append((404, {}, b"<html>"))
    assert "not as Greenroom does" in fails(gate.url, "--", *STDIO)
    gate.scripts["poll"].append((401, JSON, {"error": "The token was revoked."}))
    assert "refused this runner: The token was revoked." in fails(gate.url, "--", *STDIO)
    monkeypatch.delenv("GREENROOM_RUNNER_TOKEN")
    assert "Set GREENROOM_RUNNER_TOKEN" in fails(gate.url, "--", *STDIO)
