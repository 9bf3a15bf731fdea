"""From a client's file to four real servers behind the gate, as a user would type it."""

import asyncio
import json
import os
import subprocess
import sys
from contextlib import contextmanager

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.harness.running import GREENROOM, eventually, running_dev
from tests.system.previews import programs
from tests.system.previews.cases.git import ENVIRONMENT
from tests.system.upstreams.programs import HERE, free_port, listening

WRITES = {
    "filesystem_write_file": {"path": "notes.txt", "content": "Hello"},
    "git_git_add": {"repo_path": ".", "files": ["README.md"]},
    "memory_create_entities": {
        "entities": [{"name": "Sample", "entityType": "team", "observations": []}]
    },
    "notes_add_note": {"note": {"text": "Hello"}},
}


def stdio(command, *more, **env):
    program, *arguments = map(str, [*command, *more])
    return {"command": program, "args": arguments, "env": env}


@contextmanager
def runner(project):
    command = [GREENROOM, "runner", "--config", "greenroom-runner.json"]
    options = {"cwd": project, "env": os.environ | {"GRAPH": "graph.jsonl"}, "text": True}
    with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as process:
        try:
            assert [process.stdout.readline()[:6] for _ in range(3)] == ["Ready:"] * 3
            yield
        finally:
            process.terminate()
            process.communicate()
    assert process.returncode == 0


async def as_the_client(entry, calls):
    async with (
        httpx2.AsyncClient(headers=entry["headers"], timeout=30, trust_env=False) as http,
        Client(streamable_http_client(entry["url"], http_client=http)) as client,
    ):
        return [(await client.call_tool(*each)).structured_content for each in calls.items()]


def test_two_commands_and_a_restart_put_four_servers_behind_the_gate(tmp_path):
    def git(*words):
        command = ["git", "-C", project, *words]
        return subprocess.check_output(command, text=True, env=os.environ | ENVIRONMENT)

    def effects():
        files = [(project / name).exists() for name in ("notes.txt", "graph.jsonl")]
        return [*files, git("ls-files") == "README.md\n"]

    (project := tmp_path / "project").mkdir()
    (project / "README.md").write_text("Made up")
    git("init", "--quiet")
    notes = [sys.executable, "-P", HERE / "notes_server.py", "sdk", str(port := free_port())]
    with running_dev(tmp_path / "data") as dev, listening([*notes, "sessions"], port) as url:
        servers = {
            "filesystem": stdio(programs.FILESYSTEM, "."),
            "git": stdio(programs.GIT, "--repository", ".", **ENVIRONMENT),
            "memory": stdio(programs.MEMORY, MEMORY_FILE_PATH=f"{project}/${{GRAPH}}"),
            "notes": {"type": "http", "url": f"{url}/mcp", "headers": {"X-Key": "made-up-key"}},
        }
        (file := project / ".mcp.json").write_text(json.dumps({"mcpServers": servers}, indent=2))
        dev.app.workspaces.create("ops", [])
        home = os.environ | {"HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path / ".config")}

        dev.cli("connection", "import", "ops", ".mcp.json", "--rewrite", cwd=project, env=home)
        with runner(project):
            [entry] = json.loads(file.read_text())["mcpServers"].values()
            held = asyncio.run(as_the_client(entry, WRITES))
            assert [each["proposal_status"] for each in held] == ["pending"] * 4
            assert not any(effects())
            for each in held:
                dev.app.gate.approve(dev.app.workspaces.owner("ops"), each["proposal_id"])
            eventually(lambda: all(effects()), seconds=60)

        count = {"notes_count_notes": {}}
        eventually(lambda: asyncio.run(as_the_client(entry, count)) == [{"result": 1}], seconds=60)
