"""Each system, started once and connected to a stack of its own on the emulator."""

import io
import json
import os
import subprocess
import time
from contextlib import contextmanager, redirect_stdout
from functools import cached_property
from pathlib import Path
from random import Random
from tempfile import mkdtemp
from unittest.mock import patch

import pytest

from greenroom.base.config import Config
from greenroom.base.errors import Refusal
from greenroom.cli.local.folder import DataFolder
from greenroom.cli.main import main
from greenroom.gate.model.stored import StoredProposal
from tests.harness.emulator import new_stack
from tests.harness.http import Client
from tests.harness.running import GREENROOM, eventually
from tests.harness.served import served
from tests.harness.world import FakeClock, World
from tests.system.previews import programs
from tests.system.previews.cases import git as git_cases
from tests.system.previews.cases import gitea as gitea_cases
from tests.system.previews.table import Scene

SEED = os.environ.get("SEED") or "1"


class PatientClock(FakeClock):
    """A request that waits for a runner must give that process real time to answer."""

    def sleep(self, seconds):
        time.sleep(seconds)
        super().sleep(seconds)


@pytest.fixture(scope="session", autouse=True)
def no_request_log():
    """Runners poll all the time, and a log line for each poll would land in a command's output."""
    with patch("greenroom.base.telemetry.sys", stdout=io.StringIO()):
        yield


class System:
    """A workspace with one agent, and one connection called `it`, with default settings."""

    def __init__(self, folder):
        self.folder, self.environment = folder, new_stack()
        self.world = World(Config.from_env(self.environment), PatientClock())
        self.agent = Client(self.world.app, self.world.token(self.world.workspace("ops")))

    def cli(self, group, command, *words, input=""):
        return self.run(group, command, "ops", *words, input=input)

    def run(self, *words, input=""):
        with (
            patch.dict(os.environ, GREENROOM_DATA=str(self.folder), GREENROOM_STACK=""),
            DataFolder(self.folder).publishing(self.environment),
            patch("sys.stdin", io.StringIO(input)),
            redirect_stdout(io.StringIO()) as printed,
        ):
            assert main([*map(str, words), "--json"]) == 0
        return json.loads(printed.getvalue())

    @cached_property
    def tools(self):
        return {each["upstream"]: each for each in self.cli("connection", "show", "it")["tools"]}

    def stage(self, case, name):
        """Makes the case's thing, with values that depend only on the seed and on `name`."""
        scene = self.scene(Random(f"{SEED} {name}"))
        for step in case.thing.make:
            step(scene)
        return scene

    def propose(self, case, scene):
        held = self.agent.tool(self.tools[case.tool]["name"], **self.arguments(case, scene))
        assert held.json.get("proposal_status") == "pending", held.text
        return held.json["proposal_id"]

    def proposal(self, id):
        """As a reviewer sees it, but without the fresh reading that opening it would cause."""
        view = self.world.gate.view(self.world.app.workspaces.owner("ops"))
        return view.get(StoredProposal.key(id=id)).unmasked()

    def approve(self, id):
        """Returns the proposal once it has ended. An approval that finds it stale is refused."""
        try:
            self.world.gate.approve(self.world.app.workspaces.owner("ops"), id)
        except Refusal:
            if self.proposal(id).status == "pending":
                raise
        return self.ended(id)

    def undo(self, id):
        return self.world.gate.undo(self.world.app.workspaces.owner("ops"), id)["proposal_id"]

    def ended(self, id):
        self.world.run_jobs()
        eventually(lambda: self.proposal(id).status != "approved", seconds=60, pause=0.02)
        return self.proposal(id)


class Api(System):
    def connect(self, client, description, *words, **options):
        self.client, self.values = client, {}
        operations = [each for item in description["paths"].values() for each in item.values()]
        self.parameters = {each["operationId"]: each.get("parameters", []) for each in operations}
        self.cli("connection", "add", "it", "--base-url", client.base_url, *words, **options)

    def scene(self, random):
        return Scene(self.client, random, dict(self.values))

    def arguments(self, case, scene):
        arguments = {} if case.arguments is None else {"body": scene.fill(case.arguments)}
        for each in self.parameters[case.tool]:
            if each["in"] == "path":
                as_declared = str if each["schema"]["type"] == "string" else int
                arguments[each["name"]] = as_declared(scene[each["name"]])
        return arguments


class McpServer(System):
    @contextmanager
    def serving(self, *command, file=None, name="it"):
        """Each scene gets a new folder, unless the server keeps everything in `file`."""
        self.file, gateway = file, Client(self.world.app)

        def answer(method, path, body, headers):
            return gateway.request(method, path, body=body, headers=headers)

        token = self.cli("connection", "add", name, "--runner")["token"]
        with (
            served(answer) as url,
            subprocess.Popen(
                [GREENROOM, "runner", "--url", url, "--", *command],
                env=os.environ | {"GREENROOM_RUNNER_TOKEN": token},
                stdout=subprocess.PIPE,
                text=True,
            ) as runner,
        ):
            try:
                assert runner.stdout.readline().startswith("Ready: ")
                yield self
            finally:
                runner.terminate()
                runner.communicate()

    def scene(self, random):
        folder = mkdtemp(dir=self.folder)
        return Scene(self.file or Path(folder), random, {"folder": folder})

    def arguments(self, case, scene):
        return scene.fill(case.arguments)


@pytest.fixture(scope="session")
def gitea(tmp_path_factory):
    with programs.gitea() as client:
        swagger = client.get(client.base_url.join("/swagger.v1.json"))
        file = programs.as_openapi_3(swagger.content, tmp_path_factory.mktemp("gitea"))
        description = json.loads(file.read_text())
        only = [f"--only={name}" for name in needed(description, gitea_cases.CASES)]
        words = "--openapi", file, "--header", "Authorization", *only
        system = Api(file.parent)
        system.connect(client, description, *words, input=client.headers["Authorization"])
        system.values = gitea_cases.SHARED | {"url": str(client.base_url)}
        for step in gitea_cases.PREPARE:
            step(system.scene(Random(SEED)))
        yield system


def needed(description, cases):
    """Gitea has more tools than a connection takes: pick the cases', and each GET above them."""
    names = {case.tool for case in cases} | {"userGet", "updateRepoSecret"}
    items = description["paths"].items()
    paths = [path for path, item in items if names & {it["operationId"] for it in item.values()}]
    return names | {
        item["get"]["operationId"]
        for path, item in items
        if "get" in item and any(f"{each}/".startswith(f"{path}/") for each in paths)
    }


@pytest.fixture(scope="session")
def billing(tmp_path_factory):
    with programs.django(folder := tmp_path_factory.mktemp("billing")) as client:
        system, address = Api(folder), client.base_url.join("/schema/")
        system.connect(client, client.get(address).json(), "--openapi", address)
        yield system


@pytest.fixture(scope="session")
def filesystem(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    with McpServer(folder).serving(*programs.FILESYSTEM, folder) as system:
        yield system


@pytest.fixture(scope="session")
def git(tmp_path_factory):
    settings = [f"{name}={value}" for name, value in git_cases.ENVIRONMENT.items()]
    command = "env", *settings, *programs.GIT
    with McpServer(tmp_path_factory.mktemp("git")).serving(*command) as system:
        yield system


@pytest.fixture(scope="session")
def memory(tmp_path_factory):
    file = tmp_path_factory.mktemp("memory") / "graph.jsonl"
    command = "env", f"MEMORY_FILE_PATH={file}", *programs.MEMORY
    with McpServer(file.parent).serving(*command, file=file) as system:
        yield system
