import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import pytest

from greenroom.gate.storage.principal import Principal
from tests.harness.running import running_dev

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def dev(tmp_path_factory):
    env = {"GREENROOM_PACKS": "tests.system.clients.probes", "PYTHONPATH": str(HERE.parents[2])}
    with running_dev(tmp_path_factory.mktemp("dev"), "--no-demo", env=env) as running:
        yield running


@dataclass
class Agent:
    owner: Principal
    token: str
    printed: dict


@pytest.fixture
def agent(dev):
    """A new workspace's token, with the configuration that the command prints for each client."""
    owner = dev.app.workspaces.create(uuid4().hex, ["board", "outreach"])
    issued = dev.cli("token", "issue", owner.workspace.id)
    return Agent(owner, issued["token"], {c["client"]: c["text"] for c in issued["clients"]})


@pytest.fixture(scope="session")
def node_environment(tmp_path_factory):
    """Offline, `npx` runs the pinned packages beside this file, or fails."""
    home = str(tmp_path_factory.mktemp("home"))
    return {"PATH": os.environ["PATH"], "HOME": home, "npm_config_offline": "true"}


@pytest.fixture(scope="session")
def shell(node_environment):
    def run(*command, **options):
        options = {"cwd": HERE, "env": node_environment, "timeout": 120} | options
        return subprocess.run(command, capture_output=True, text=True, **options)

    return run
