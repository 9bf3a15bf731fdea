"""A death at every step of a change set, of writes approved together and of an undo."""

import pytest

from tests.faults import change_sets, planted
from tests.faults.dice import Dice
from tests.faults.functions import SEND
from tests.faults.run import play

DEATHS = ("death before", "death after")
# What moves a task on: the calls that commit or send, in these requests and jobs.
PATHS = ("agent", "person approve", "person undo", "job connection", "job turn")
RUNNER_PATHS = ("runner claim", "runner outcome")
CALLS = ("transact_write_items", "invoke")
MOST_RUNS = 24


class Deadly(Dice):
    """Kills at each of the places that it is given, once. With none, it only finds them.

    A place is a death at a site, when a certain number of writes have taken effect.
    """

    def __init__(self, places=None):
        super().__init__()
        self.rate, self.found, self.spared = 1, set(), set(places or ())
        self.systems = []

    def play(self, story):
        def watched(run):
            self.systems = run.systems
            story(run)

        return play(watched, self)

    def choose(self, site, faults):
        path, call = site
        moves_on = path.startswith((*PATHS, *RUNNER_PATHS)) and call.startswith(CALLS)
        if not (self.rate and (moves_on or path == "the runner")):
            return None
        if path.startswith("job"):
            # One job goes on from step to step, and after a death another kind takes over.
            site = "job", SEND if call.startswith(SEND) else call
        writes = sum(each.effects.total() for each in self.systems)
        self.found |= (here := {(writes, site, death) for death in DEATHS})
        # "Before" first, since the call is then still to be made by the next attempt.
        if place := max(here & self.spared, default=None):
            self.spared.remove(place)
        return place and place[2]


@pytest.mark.parametrize("story", change_sets.STORIES)
def test_a_task_keeps_its_order_through_a_death_at_every_step(story):
    (undisturbed := Deadly()).play(story)
    dice = Deadly(undisturbed.found)

    for _ in range(MOST_RUNS):
        if dice.spared:
            dice.play(story)

    assert not dice.spared
    assert len(dice.injected) == len(undisturbed.found) > 100


class Refusing(Dice):
    """The trackers decline one write, counted from 1."""

    def __init__(self, place):
        super().__init__()
        self.left = place

    def choose(self, site, faults):
        self.left -= site[1] == "the tracker"
        return "declined" if site[1] == "the tracker" and self.left == 0 else None


@pytest.mark.parametrize(
    ("area", "task", "complaint"),
    [
        ("sets", change_sets.a_set, "a step was sent twice"),
        ("together", change_sets.writes_approved_together, "sent after one that failed"),
    ],
)
def test_a_planted_bug_is_found(area, task, complaint):
    def story(run):
        task(change_sets.Team(run, runners=False))

    play(story, Refusing(2))

    with planted.BUGS[area](), pytest.raises(AssertionError, match=complaint):
        play(story, Refusing(2))
