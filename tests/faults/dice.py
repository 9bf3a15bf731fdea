"""Deciding, from a seed, where faults strike."""

from random import Random

from tests.faults.functions import is_own_send

# Every site that can meet one of these must have met it by the end of a full run.
REQUIRED = {"throttle", "conflict", "lost reply", "death before", "repeated", "delayed", "dropped"}
# About the chance of a fault at each site. Each run has one of these, so some are calmer.
RATES = (0.1, 0.2, 0.3, 0.4)
# Most sweeps find nothing to do, and faults in them would be a cheap way to a large count.
SWEEP_SHARE = 0.1
# Most calls are reads, and most that can go wrong does so at a write.
READ_SHARE, WRITE_SHARE = 0.9, 1.5
# A request that has met a fault seldom has the time left to send a write itself. So those that get
# that far are struck at this rate, however calm the run.
OWN_SEND_RATE = 0.6


class Dice:
    """A site is one AWS call of one path, one outside system or one kind of delivery to the worker.

    With no seed it injects nothing, and only learns which faults each site could meet.
    """

    def __init__(self, seed=None):
        self.random = Random(seed or 0)
        self.rate = 0 if seed is None else self.random.choice(RATES)
        # The faults that each site can meet, and each pair of a site and a fault that struck it.
        self.possible, self.injected = {}, []
        self.rolls = 0

    def roll(self, site, faults):
        self.possible[site] = faults
        self.rolls += 1
        if fault := self.choose(site, faults):
            self.injected.append((site, fault))
        return fault

    def retract(self):
        """The latest fault turned out to do nothing, so it does not count."""
        self.injected.pop()

    def choose(self, site, faults):
        share = WRITE_SHARE if "late arrival" in faults or "declined" in faults else READ_SHARE
        rate = self.rate * (SWEEP_SHARE if "sweep" in site else share)
        if rate and is_own_send(site):
            rate = OWN_SEND_RATE
        return self.random.choice(faults) if self.random.random() < rate else None


class Thorough(Dice):
    """Leans towards what a site has not met yet, so that a few runs reach every site."""

    def __init__(self, seed):
        super().__init__(seed)
        self.rate, self.tried = 0.1, set()

    def choose(self, site, faults):
        untried = [fault for fault in faults if (site, fault) not in self.tried]
        if not self.rate or self.random.random() >= (0.6 if untried else self.rate):
            return None
        fault = self.random.choice([f for f in untried if f in REQUIRED] or untried or faults)
        self.tried.add((site, fault))
        return fault
