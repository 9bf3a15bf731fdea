import pytest

from tests.harness.http import Client


@pytest.fixture
def owner(world):
    return world.workspace("desk", ["notes"])


@pytest.fixture
def client(world, owner):
    return Client(world.app, world.token(owner))
