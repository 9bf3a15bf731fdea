import pytest

from tests.faults import personal, planted
from tests.faults.dice import Dice
from tests.faults.run import play


def a_short_fleet(run):
    personal.PersonalFleet(run).play(20)


def test_each_request_has_its_sponsors_credential_under_faults():
    assert play(a_short_fleet, Dice(seed=1)).systems[-1].effects.total()


def test_a_request_with_another_persons_credential_is_found():
    with planted.BUGS["personal"](), pytest.raises(AssertionError, match=personal.WRONG_KEY):
        play(a_short_fleet, Dice())
