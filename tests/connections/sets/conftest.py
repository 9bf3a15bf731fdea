import json

import pytest

from greenroom.base.errors import Refusal
from greenroom.gate.storage.people import find_person
from tests.connections.sets.tracker import DESCRIPTION, Tracker
from tests.upstream.fakes import serving


class Team:
    """An agent, its reviewers and two trackers, `forge` and `desk`."""

    def __init__(self, ops, forge, desk):
        self.ops, self.forge, self.desk = ops, forge, desk
        self.world, self.gate = ops.world, ops.gate

    def propose(self, *steps, **options):
        return self.ops.call("propose_changes", title="Tidy up", steps=list(steps), **options)

    def call(self, step):
        return self.ops.call(step["tool"], **step["arguments"])

    def look(self, held):
        return self.gate.look(self.ops.owner, held["proposal_id"])

    def approve(self, held, edits=None, by=None, **options):
        return self.gate.approve(by or self.ops.owner, held["proposal_id"], edits, **options)

    def take(self, way, held, **options):
        return getattr(self.gate, way)(self.ops.owner, held["proposal_id"], **options)

    def ended(self, held, **delta):
        """How it stands once the worker has nothing left to do, and each step's status."""
        self.world.run_jobs(**delta)
        found = self.look(held)
        return found.error.code if found.error else found.status, [it.status for it in found.steps]

    def person(self, name, *groups):
        address = f"{name}@example.com"
        self.ops.cli(
            "person", "add", address, "--role", "reviewer", *(f"--group={g}" for g in groups)
        )
        return find_person(self.gate.view(self.ops.owner), address)[0]


@pytest.fixture
def team(ops, tmp_path):
    (file := tmp_path / "tracker.json").write_text(json.dumps(DESCRIPTION))
    with serving(Tracker()) as forge, serving(Tracker()) as desk:
        for name, server in ("forge", forge), ("desk", desk):
            ops.cli("connection", "add", name, "--openapi", file, "--base-url", server.url)
        yield Team(ops, forge, desk)


def refused(code, act, *arguments, **options):
    with pytest.raises(Refusal) as caught:
        act(*arguments, **options)
    assert caught.value.code == code, caught.value.message
    return caught.value
