from unittest.mock import patch

import pytest

from greenroom.gate.limits import permits
from tests.faults.dice import Dice
from tests.faults.permits import a_fleet_with_permits
from tests.faults.run import play


def uses():
    return (play(a_fleet_with_permits, Dice(seed)).fleet.uses.total() for seed in range(1, 9))


def test_permits_keep_their_terms_under_faults():
    assert any(uses())


def test_a_use_that_is_not_counted_is_found():
    def spend(state, token_id, uses):
        return " ".join(use.by for use in uses)

    with patch.object(permits, "spend", spend), pytest.raises(AssertionError, match="count was"):
        list(uses())
