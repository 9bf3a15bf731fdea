"""The stack behind `greenroom.testing`, with any number of workspaces and callers."""

import json
from functools import partial

from greenroom.api import worker
from greenroom.gate.audit import log as audit
from greenroom.testing.stack import START, FakeClock, Stack

__all__ = ["START", "FakeClock", "World"]


class Counting(partial):
    """A hook that takes only the operation's `model`, which a short call can give it too."""


class World(Stack):
    """`calls` lists each AWS operation that the app has made, such as `GetItem`."""

    def __init__(self, config, clock=None):
        super().__init__(config, clock)
        self.gate = self.app.gate
        self.calls = []
        self.app.aws.session.register("before-call", Counting(self._count))

    def _count(self, model, **_):
        self.calls.append(model.name)

    def workspace(self, id="show", packs=("board",), policy="supervised", **basics):
        """Make a workspace and return its owner."""
        return self.app.workspaces.create(id, list(packs), policy, **basics)

    def token(self, owner, **fields):
        """Issue a token and return its text."""
        return self.app.tokens.issue(owner, **{"rate_limit": 100_000} | fields)[1]

    def agent(self, owner, **fields):
        """Issue a token and return it as an authenticated caller."""
        return self.app.tokens.authenticate(f"Bearer {self.token(owner, **fields)}")

    def call(self, caller, tool, /, **arguments):
        return self.gate.call(caller, tool, arguments)

    def audit(self, caller):
        return list(audit.rows(self.gate.view(caller)))

    def deliver(self, alarm):
        """Hand one queue message to the worker's handler."""
        event = {"Records": [{"messageId": "1", "body": json.dumps(alarm.model_dump())}]}
        assert worker.handler(self.app)(event, None) == {"batchItemFailures": []}
