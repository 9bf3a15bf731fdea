import os

import pytest

from greenroom.base.config import Config
from tests.harness.emulator import new_stack, remove_stack
from tests.harness.receiver import receiving
from tests.properties.scene import Scene


@pytest.fixture(scope="module")
def shared_scene():
    config = Config.from_env(new_stack())
    with receiving() as payments:
        yield Scene(config, payments)
    remove_stack(config)


@pytest.fixture
def scene(shared_scene, request):
    """Its randomness follows from the test's name, and from SEED if that is set."""
    shared_scene.seed(f"{os.environ.get('SEED', 1)} {request.node.name}")
    return shared_scene
