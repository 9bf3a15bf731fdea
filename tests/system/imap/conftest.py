from datetime import UTC, datetime

import pytest

from tests.packs.outreach.brand import Brand
from tests.packs.outreach.conftest import authority_file, office, trust_the_post_office  # noqa: F401


@pytest.fixture
def brand(world):
    # Dovecot dates mail by the real clock.
    world.clock.time = datetime.now(UTC)
    return Brand(world)
