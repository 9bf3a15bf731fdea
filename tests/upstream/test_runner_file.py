"""`runner --config`: several servers in one process, against a gate that fails on request."""

import asyncio
import base64
import json
import signal
from contextlib import contextmanager, suppress
from functools import partial
from threading import Thread

import pytest

from greenroom.cli.client_files.runner_file import RunnerFile
from greenroom.cli.main import main
from greenroom.upstream.messages import Reply
from greenroom.upstream.redaction import redacted
from greenroom.upstream.runner import loop, protocol, servers
from tests.harness.running import eventually
from tests.upstream.fakes import JSON, Api, serving
from tests.upstream.test_runner import STDIO, Gate, about, is_running

SERVER = {"command": STDIO[0], "args": STDIO[1:]}


class Gates(Api):
    """A gate for each token."""

    def __init__(self):
        super().__init__()
        self.of = {name: Gate() for name in ("a", "b", "c")}

    def answer(self, request):
        if request.path.endswith("/polls"):
            poll = type(request)("POST", "poll", {}, b"{}")
            tokens = request.json["tokens"].items()
            each = {id: self.of[token].answer(poll)[2] for id, token in tokens if token in self.of}
            return 200, JSON, {"runners": each}
        gate = self.of.get(request.headers["authorization"].removeprefix("Bearer "))
        return gate.answer(request) if gate else (401, JSON, {"error": "No such token."})


@pytest.fixture
def gates():
    with serving(Gates()) as served:
        yield served


@pytest.fixture
def file(gates, tmp_path):
    def written(**listed):
        listed = {name: {"token": name} | each for name, each in listed.items()}
        (path := tmp_path / "runner.json").write_text(
            json.dumps({"url": gates.url, "servers": listed})
        )
        return path

    return written


@contextmanager
def runner(path):
    """Yields what it says, once it has said something of each server."""
    said, started, file = [], [], RunnerFile.read(path)
    listed = {name: partial(it.settings, file.url, path) for name, it in file.servers.items()}

    async def until_cancelled():
        started.append(asyncio.current_task())
        with suppress(asyncio.CancelledError):
            await servers.run_all(listed, said.append)

    (thread := Thread(target=asyncio.run, args=[until_cancelled()])).start()
    try:
        eventually(lambda: len(said) >= len(listed), pause=0.01)
        yield said
    finally:
        started[0].get_loop().call_soon_threadsafe(started[0].cancel)
        thread.join()


def test_a_server_that_fails_stops_no_other_and_is_tried_again(gates, file, tmp_path, monkeypatch):
    monkeypatch.setattr(servers, "FIRST_PAUSE", 0.01)
    monkeypatch.setattr(servers, "LONGEST_PAUSE", 0.05)
    path = file(a=SERVER, b=SERVER | {"cwd": "later"}, revoked=SERVER)

    with runner(path) as said:
        assert about(gates.of["a"])
        (tmp_path / "later").mkdir()
        eventually(lambda: gates.of["b"].tools, pause=0.01)
        gates.of["b"].outcome(gates.of["b"].offer(gates.of["b"].call("exit", True)))
        pids = [about(gates.of[name])["pid"] for name in "ab"]

    assert "revoked: The gate refused this runner: No such token." in said
    assert len([line for line in said if "later cannot be started" in line]) == 1
    assert "b: exit (task-0): delivery_unknown" in said
    assert not any(map(is_running, pids))


def test_each_server_gets_its_own_variables_and_its_keys_stay_here(
    gates, file, tmp_path, monkeypatch
):
    monkeypatch.setenv("SHOP", "made-up-key")
    monkeypatch.setenv("PROXY", "made-up")
    (tmp_path / ".env").write_text("# A comment\nexport FROM_FILE='1'\n")
    more = {"env": {"SHOP_KEY": "${SHOP}"}, "env_file": ".env", "pass_env": ["PROXY", "UNSET"]}
    names = {"SHOP", "SHOP_KEY", "FROM_FILE", "PROXY", "UNSET"}
    a, b = gates.of["a"], gates.of["b"]

    with runner(file(a=SERVER | more, b=SERVER)):
        assert names & set(about(a)["variables"]) == {"SHOP_KEY", "FROM_FILE", "PROXY"}
        assert names & set(about(b)["variables"]) == set()
        echoed = a.outcome(a.offer(a.call("echo", said="made-up-key")))

    assert echoed["result"]["structuredContent"]["params"]["arguments"] == {"said": "[credential]"}


def test_greenrooms_own_tokens_are_struck_from_every_servers_answers(gates, file):
    a, id, secret = gates.of["a"], "0" * 16, "f" * 64
    said = f"Bearer grn_{id}_{secret}, grr_{id}_my-files_{id}_{secret}."

    with runner(file(a=SERVER)):
        echoed = a.outcome(a.offer(a.call("echo", said=said)))

    arguments = echoed["result"]["structuredContent"]["params"]["arguments"]
    assert arguments == {"said": "Bearer [credential], [credential]."}


def test_a_key_is_struck_from_a_file_that_a_server_sends_as_base64():
    def holding(content):
        data = base64.b64encode(content).decode()
        blocks = [{"data": data}, {"resource": {"blob": data}}, {"data": "é, not base64"}]
        return Reply(result={"content": blocks, "structuredContent": {"content": blocks}})

    struck = redacted(holding(b"\xff made-up-key"), ["made-up-key"])

    assert struck.result == holding(b"\xff [credential]").result


def test_idle_servers_share_one_poll_which_outlives_a_revoked_token(
    gates, file, server, monkeypatch
):
    monkeypatch.setattr(loop, "pause", lambda _: loop.IDLE_SECONDS)
    monkeypatch.setattr(protocol, "IDLE_SECONDS", 0.05)

    def shared_by(tokens):
        polls = (each for each in list(gates.received) if each.path.endswith("/polls"))
        return any(set(each.json["tokens"].values()) == set(tokens) for each in polls)

    with runner(file(**{name: {"url": server.url} for name in "abc"})) as said:
        eventually(lambda: shared_by("abc"), pause=0.01)
        del gates.of["a"]
        eventually(lambda: "a: The gate refused this runner: No such token." in said, pause=0.01)
        gates.received.clear()
        eventually(lambda: shared_by("bc"), pause=0.01)
        note = gates.of["c"].offer(gates.of["c"].call("note"))
        assert gates.of["c"].outcome(note)["outcome"] == "delivered"


@pytest.mark.parametrize(
    ("listed", "problem"),
    [
        ({"command": "${NOT_SET_HERE}"}, "a: It needs the environment variable NOT_SET_HERE."),
        (SERVER | {"token": ""}, "a: It has no token."),
        (SERVER | {"url": "nonsense"}, "a: Give it one of command, url and openapi."),
        (SERVER | {"env_file": "gone"}, "gone: No such file"),
        ({"openapi": "gone.yaml"}, "gone.yaml: No such file"),
        ({"comand": "made-up-secret"}, "servers.a.comand: Extra inputs are not permitted."),
    ],
)
def test_it_stops_once_no_server_is_running(file, capsys, monkeypatch, listed, problem):
    monkeypatch.setattr(signal, "signal", lambda *_: None)

    assert main(["runner", "--config", str(file(a=listed))]) == 1

    printed = "".join(capsys.readouterr())
    assert problem in printed
    assert "made-up-secret" not in printed
