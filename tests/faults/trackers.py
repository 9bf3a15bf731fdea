"""Issue trackers that fail as the bank does, and that know which write should reach them next."""

import json
from collections import Counter
from functools import partial

from greenroom.upstream.messages import packed
from tests.connections.sets import tracker
from tests.faults.payments import MISHAPS

DESCRIPTION = packed(json.dumps(tracker.DESCRIPTION).encode())
NAMES = ("forge", "desk")


def served(api, request):
    """A tracker's answer, as a `Receiver` gives it."""
    status, headers, body = api.answer(request)
    return status, headers, json.dumps(body).encode()


def write_of(name, request):
    return name, request.method, request.path, request.json if request.body else None


class Trackers:
    """They judge each write as it arrives, by the story's list and by what they have answered.

    They ignore idempotency keys, and take nothing on Greenroom's word.
    """

    def __init__(self, run):
        self.dice, self.apis = run.functions.dice, {name: tracker.Tracker() for name in NAMES}
        self.urls = {
            name: f"http://127.0.0.1:{run.cloud.listen(partial(self._answer, name))}"
            for name in NAMES
        }
        # The writes that should take effect, in order, and how many of them have.
        self.expected, self.done = [], 0
        # The place of a write whose last answer was not a success, until a person vouches for it.
        self._failed = None
        # By proposal: the writes that took effect, and those that arrived.
        self.effects, self._arrived = Counter(), Counter()
        # An error raised here would only reach Greenroom, as a broken connection.
        self._complaints, self.requests = [], {}
        run.systems.append(self)
        run.checks.append(self._check_claims)

    def expect(self, *writes):
        """Each is a connection, a method, a path and a body."""
        self.expected, self.done = list(writes), 0

    def vouch(self, place):
        """Whether this write happened, for a person who is about to tell Greenroom so."""
        if (happened := place < self.done) and self._failed == place:
            self._failed = None
        return happened

    def check(self):
        assert not self._complaints, self._complaints[0]

    def _answer(self, name, request):
        if request.method in ("GET", "HEAD"):
            return served(self.apis[name], request)
        proposal_id = request.headers["idempotency-key"][:36]
        self._arrived[proposal_id] += 1
        if complaint := self._complaint(write := write_of(name, request)):
            self._complaints.append(f"{complaint}: {write}")
        mishap = self.dice.roll(("job connection.send", "the tracker"), list(MISHAPS))
        acts, answer = MISHAPS.get(mishap, (True, None))
        fine = served(self.apis[name], request) if acts else None
        self._failed = self.done if mishap else None
        self.done += acts
        self.effects[proposal_id] += acts
        return answer if mishap else fine

    def _complaint(self, write):
        if write not in self.expected:
            return "an unapproved request left"
        if (place := self.expected.index(write)) < self.done:
            return "a step was sent twice"
        if self._failed not in (None, place):
            return "a step was sent after one that failed"
        return "a step was sent out of order" if place > self.done else None

    def _check_claims(self, history):
        self.check()
        for id, times in self._arrived.items():
            assert times <= history.claims[id], "a request was sent without a claim"
