"""Connections whose tools can be listed only later: a runner's, and one behind a sign-in."""

import io
import re

from greenroom.connections.records import StoredDefinition
from greenroom.connections.runner_service import RunnerService
from greenroom.upstream.messages import Definition
from greenroom.upstream.runner import protocol
from tests.cli.configuration.conftest import KEY

WRITE, WIPE = Definition(name="write"), Definition(name="wipe")
FILE = f"""\
workspace: ops
policy: |
  rules:
    - {{name: never, tools: [disk_write], effect: deny}}
  tests:
    - {{tool: disk_write, expect: deny}}
connections:
  disk:
    runner: true
    tools:
      write: {{digest: "{StoredDefinition.of(WRITE).id}", timeout: 300}}
"""


def start_runner(stack, printed):
    [token] = re.findall(r"grr_\w+", printed)
    report = protocol.Tools(runner="a" * 32, tools=(WRITE, WIPE))
    RunnerService.of(stack.gate, f"Bearer {token}").tools(report)


def states(config):
    tools = config.greenroom.json("connection", "show", "ops", "disk")["tools"]
    return {each["upstream"]: (each["state"], each["timeout"]) for each in tools}


def test_a_runners_tools_are_withheld_until_the_file_is_applied_again(config, stack):
    printed = config.apply(FILE)
    assert "Start its runner, and apply the file again." in printed
    assert "disk_write" in config.shown()["policy"]
    assert config.run("diff", FILE)[0] == 1

    start_runner(stack, printed)
    assert states(config) == {"write": ("new", None), "wipe": ("new", None)}
    config.apply(FILE)

    assert states(config) == {"write": ("pinned", 300), "wipe": ("new", None)}
    assert config.run("diff", FILE)[0] == 0


def test_its_rules_are_checked_before_any_of_its_tools_is_offered(config, stack):
    slip = FILE.replace("[disk_write]", "[disk_wrote]")
    start_runner(stack, config.apply(slip))

    status, printed = config.run("apply", slip, "--yes")

    assert (status, "line 4" in printed, states(config)["write"][0]) == (2, True, "new")


def test_a_sign_in_is_left_to_a_person(config, server):
    text = f"workspace: ops\nconnections:\n  docs:\n    mcp: {server.url}\n"
    text += "    credential: {browser: true}\n"

    assert "greenroom connection credential ops docs" in config.apply(text)

    assert server.received == []
    assert config.shown()["connections"]["docs"]["credential"] == {"browser": True}
    assert "Nothing to change" in config.apply(text)
    assert config.run("diff", text)[0] == 1


def test_a_personal_connection_says_what_people_bring_and_never_whose(config, server, monkeypatch):
    mine = {"mcp": server.url, "personal": True, "asks_for": {"headers": ["X-Key"]}}
    file = {"workspace": "ops", "people": {"bo@example.com": {"role": "admin"}}}
    file["connections"] = {"mine": mine | {"tools": {"echo": {"access": "hidden"}}}}
    assert "apply the file again" in config.apply(file)

    monkeypatch.setattr("sys.stdin", io.StringIO(KEY))
    config.greenroom("connection", "credential", "ops", "mine", "--as", "bo@example.com")
    config.apply(file)

    shown = config.shown()["connections"]["mine"]
    assert shown.pop("tools")["echo"]["access"] == "hidden"
    assert shown == mine
    assert config.run("diff", file)[0] == 0
