"""`make fault-sites`: strike every site through real botocore. SEED changes the runs."""

import os

import pytest

from tests.faults.dice import REQUIRED, Dice, Thorough
from tests.faults.repertoire import SCRIPTED
from tests.faults.run import play
from tests.faults.wire import Wired

ROUGH_RUNS = 3
# Ids are not seeded here, and a few calls depend on them, so a run can miss what it aims at.
MOST_MISSES = 20


class Aimed(Dice):
    """Strikes once with each pair of a site and a fault that it is given, and with nothing else.

    Until its first blow, a run goes as the undisturbed one did, so it reaches the deepest site.
    """

    def __init__(self, spared):
        super().__init__()
        self.rate, self.spared, self.found = 1, set(spared), set()

    def choose(self, site, faults):
        # A story sets the rate to 0 for what must go undisturbed.
        here = {(site, fault) for fault in REQUIRED.intersection(faults) if self.rate}
        self.found |= here
        # A death comes last, since after the others the call is made again.
        if pair := max(here & self.spared, default=None, key=lambda it: ("death" not in it[1], it)):
            self.spared.remove(pair)
        return pair and pair[1]


@pytest.fixture(scope="module")
def dice(request):
    """Shared, so that a site which many stories have is struck in the first of them."""
    dice = Thorough(int(os.environ.get("SEED", 1)))
    yield dice
    struck = len({site for site, _ in dice.injected})
    with request.config.pluginmanager.getplugin("capturemanager").global_and_fixture_disabled():
        print(f"\n{len(dice.injected):,} faults at {struck:,} sites")


@pytest.mark.parametrize("story", SCRIPTED)
def test_every_site_meets_its_faults_and_no_guarantee_breaks(story, dice):
    play(story, undisturbed := Aimed(()), Wired)
    for _ in range(ROUGH_RUNS):
        play(story, dice, Wired)

    misses = 0
    while spared := undisturbed.found - dice.tried:
        play(story, aimed := Aimed(spared), Wired)
        misses = 0 if aimed.injected else misses + 1
        assert misses < MOST_MISSES, f"These were not reached again: {sorted(spared)}"
        dice.tried.update(aimed.injected)
        dice.injected += aimed.injected
