"""A running `greenroom dev`, driven as a user would: over HTTP and by the command line."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import httpx
import pytest

from greenroom.app import App
from greenroom.base.config import Config
from greenroom.cli.local.folder import DataFolder
from tests.harness.forking import can_fork, run_forked

GREENROOM = str(Path(sys.executable).with_name("greenroom"))
_SHARED, _AFTER_DEV = pytest.StashKey(), pytest.StashKey()


@dataclass
class Dev:
    process: subprocess.Popen
    data: Path
    url: str
    printed: str
    http: httpx.Client

    @cached_property
    def app(self):
        """The same stack from this process, which is quicker than starting a command."""
        return App(Config.from_env(DataFolder(self.data).environment()))

    def run(self, *words, **options):
        """Run a command, whatever comes of it."""
        command = [self.process.args[0], *words, "--data", str(self.data)]
        if command[0] == GREENROOM and options.keys() <= {"input"} and can_fork():
            return run_forked(command[1:], **options)
        return subprocess.run(command, capture_output=True, text=True, timeout=60, **options)

    def cli(self, *words, **options):
        """Run a command that must succeed, and return its JSON."""
        done = self.run(*words, "--json", **options)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def call(self, token, tool, **arguments):
        """Call a tool over REST; it must run or be held for review."""
        reply = self.post(token, f"/api/v1/tools/{tool}", arguments)
        assert reply.status_code in (200, 202), reply.text
        return reply.json()

    def post(self, token, path, body):
        return self.http.post(path, json=body, headers={"Authorization": f"Bearer {token}"})


@contextmanager
def running_dev(data, *flags, env=None, program=GREENROOM):
    command = [program, "dev", "--port", "0", "--data", str(data), *flags]
    environment = os.environ | (env or {})
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            printed = ""
            while "#login=" not in printed:
                line = process.stdout.readline()
                assert line, f"It stopped before it was ready:\n{printed}"
                printed += line
            url = re.search(r"^Ready: (\S+)", printed, re.MULTILINE)[1]
            with httpx.Client(base_url=url, timeout=30, trust_env=False) as http:
                yield Dev(process, data, url, printed, http)
        finally:
            process.terminate()


def eventually(look, seconds=20, pause=0.1):
    """What `look` returns once that is true. For timers, which run on the real clock here."""
    deadline = time.monotonic() + seconds
    while not (seen := look()):
        assert time.monotonic() < deadline, f"Nothing came within {seconds} s."
        time.sleep(pause)
    return seen


@pytest.fixture(scope="session")
def dev(tmp_path_factory, pytestconfig):
    """Shared, and started with its demo. Make a workspace of your own in it."""
    with running_dev(tmp_path_factory.mktemp("dev")) as running:
        pytestconfig.stash[_SHARED] = running
        yield running


def pytest_collection_finish(session):
    users = [index for index, item in enumerate(session.items) if "dev" in item.fixturenames]
    for item in session.items[users[-1] + 1 :] if users else ():
        item.stash[_AFTER_DEV] = True


def pytest_runtest_setup(item):
    """Stops the shared `dev` once its last test has run, since it polls even when idle."""
    if _AFTER_DEV in item.stash and _SHARED in item.config.stash:
        item.config.stash[_SHARED].process.terminate()
        del item.config.stash[_SHARED]
