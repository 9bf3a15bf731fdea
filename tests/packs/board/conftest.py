from uuid import uuid4

import pytest

from greenroom.base.config import Config
from greenroom.cli.local.resources import create_resources, stack_environment
from tests.harness.emulator import builder
from tests.harness.world import World
from tests.packs.board.show import Show


@pytest.fixture(scope="module")
def module_world(emulator_endpoint):
    """Making a table and its clients takes longer than most tests, so a module shares them."""
    name = f"board-{uuid4().hex}"
    config = Config.from_env(stack_environment(emulator_endpoint, name, "http://127.0.0.1:3000"))
    create_resources(config, builder(emulator_endpoint))
    return World(config)


@pytest.fixture
def show(module_world, monkeypatch):
    """A new board. Time passing runs its jobs only, not those that other tests left."""
    show, alarms = Show(module_world, uuid4().hex), module_world.alarms
    scope = show.owner.workspace.scope
    monkeypatch.setattr(module_world, "alarms", lambda: [a for a in alarms() if a.scope == scope])
    return show
