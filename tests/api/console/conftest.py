import pytest

from tests.api.console.visitors import signed_in
from tests.packs.board.show import Show


@pytest.fixture
def show(world):
    return Show(world)


@pytest.fixture
def owner(world, show):
    return signed_in(world, world.app.people.owner_link())


@pytest.fixture
def moderator(world, show):
    return signed_in(world, world.app.people.invite(show.owner, "Sam"))
