from dataclasses import replace

import pytest

from tests.access.people.shop import PACKS, Shop
from tests.cli.conftest import greenroom, stack  # noqa: F401
from tests.gate.conftest import refused  # noqa: F401
from tests.harness.world import World


@pytest.fixture
def shop(emulator_config):
    return Shop(World(replace(emulator_config, packs=PACKS)))


@pytest.fixture
def ops(world):
    """The owner of a workspace that has the notes pack."""
    return world.workspace("ops", ["notes"])
