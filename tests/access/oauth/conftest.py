import pytest

from tests.access.oauth.application import Application
from tests.api.console.visitors import signed_in


@pytest.fixture
def ops(world):
    return world.workspace("ops", ["notes", "board"])


@pytest.fixture
def owner(world, ops):
    return signed_in(world, world.app.people.owner_link())


@pytest.fixture
def application(world):
    return Application(world)
