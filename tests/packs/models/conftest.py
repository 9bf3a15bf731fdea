import pytest

from tests.packs.models.stand_in import stand_in


@pytest.fixture
def server():
    with stand_in() as running:
        yield running
