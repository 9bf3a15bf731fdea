"""Many runs, each decided by its own seed alone, and the sum of what they did."""

import time
import traceback
from collections import Counter
from dataclasses import dataclass, field
from itertools import count
from random import Random

from tests.faults.dice import Dice
from tests.faults.functions import is_own_send
from tests.faults.repertoire import STORIES, WEIGHTS
from tests.faults.run import play

# Far more than one campaign plays, so that no two campaigns share a run.
RUNS = 1_000_000


def seeds(campaign):
    return count(campaign * RUNS)


def story_of(seed):
    return Random(f"story {seed}").choices(STORIES, WEIGHTS)[0]


@dataclass
class Tally:
    """A fault counts only if its run went on to the end and passed every check."""

    work: Counter = field(default_factory=Counter)
    # By site and fault.
    injected: Counter = field(default_factory=Counter)
    by_story: Counter = field(default_factory=Counter)
    # By seed.
    failures: dict = field(default_factory=dict)
    seconds: float = 0

    @property
    def faults(self):
        return self.by_story.total()

    def add(self, other):
        self.work.update(other.work)
        self.injected.update(other.injected)
        self.by_story.update(other.by_story)
        self.failures |= other.failures
        self.seconds += other.seconds

    def report(self):
        kinds = Counter()
        for (_, fault), times in self.injected.items():
            kinds[fault] += times
        sections = {
            "Faults by kind": dict(kinds.most_common()),
            "Faults by story": dict(self.by_story.most_common()),
            "Work done": self.work,
            "In all": {
                "faults": self.faults,
                "distinct sites struck": len({site for site, _ in self.injected}),
                "distinct pairs of a site and a fault": len(self.injected),
                "CPU seconds": round(self.seconds),
                "faults a CPU second": round(self.faults / self.seconds),
                "runs that failed": len(self.failures),
            },
        }
        return "\n".join(
            "\n".join([f"\n{title}", *(f"{n:>11,}  {name}" for name, n in figures.items())])
            for title, figures in sections.items()
        )


def play_seed(seed):
    started, story, dice, tally = time.process_time(), story_of(seed), Dice(seed), Tally()
    try:
        run = play(story, dice)
    except Exception as failure:  # A long run should show every failure.
        tally.failures[seed] = "".join(traceback.format_exception(failure, limit=-3))
    else:
        tally.injected.update(dice.injected)
        tally.by_story[story.__name__] = len(dice.injected)
        tally.work.update(work_of(run, dice))
    tally.seconds = time.process_time() - started
    return tally


def work_of(run, dice):
    proposals = run.history.proposals.values()
    return {
        "runs": 1,
        "runs with lanes": int(run.history.workspace.lanes),
        "audit rows in lanes 1 to 15": sum(bool(row.lane) for row in run.history.rows),
        "twins and rivals whose commit was read half applied": run.functions.torn,
        "calls and deliveries that could have met a fault": dice.rolls,
        "requests": sum(len(call.answers) for call in run.account),
        "requests left in doubt": sum(call.answers.count(None) for call in run.account),
        "proposals": len(proposals),
        "proposals executed": sum(each.status == "executed" for each in proposals),
        "payments and writes to a connection": sum(each.effects.total() for each in run.systems),
        "deaths of a request as it sent a write that it had claimed": sum(
            is_own_send(site) and fault.startswith("death") for site, fault in dice.injected
        ),
        "emails": len(run.mail),
    }
