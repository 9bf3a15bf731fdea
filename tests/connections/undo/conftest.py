"""The change sets' tracker, with a description that also says what a create answers with."""

import json
from copy import deepcopy
from datetime import timedelta

import pytest

from tests.connections.sets.conftest import Team
from tests.connections.sets.tracker import DESCRIPTION, FIELDS, NUMBER, Tracker
from tests.upstream.fakes import serving


def answers(status, **fields):
    content = {"application/json": {"schema": {"type": "object", "properties": fields}}}
    return {"responses": {status: {"description": "The thing", "content": content}}}


class Undoers(Team):
    def did(self, *steps):
        """Sends one write or a change set, and returns its proposal."""
        held = self.propose(*steps) if steps[1:] else self.call(*steps)
        if held["proposal_status"] == "pending":
            self.approve(held)
        self.world.run_jobs()
        self.world.clock.advance(seconds=1)
        return held

    def undo(self, held, by=None):
        return self.gate.undo(by or self.ops.owner, held["proposal_id"])

    def undo_agent(self, **options):
        token = self.world.app.tokens.authenticate(f"Bearer {self.ops.token}").token_id
        since = self.world.clock.now() - timedelta(hours=2)
        return self.gate.undo_token(self.ops.owner, token, since, **options)

    def run(self, undo, edits=None):
        """Approves it, and returns how it ended."""
        seen = edits and self.gate.preview_edit(self.ops.owner, undo["proposal_id"], edits)
        self.approve(undo, edits, digest=seen and seen["digest"])
        return self.ended(undo)

    def issue(self, number, *names):
        return tuple(self.forge.issues[number][name] for name in names or ("title", "state"))


@pytest.fixture
def team(ops, tmp_path):
    description = deepcopy(DESCRIPTION)
    description["paths"]["/issues"]["post"] |= answers("201", number=NUMBER, **FIELDS)
    (file := tmp_path / "tracker.json").write_text(json.dumps(description))
    with serving(Tracker()) as forge:
        ops.cli("connection", "add", "forge", "--openapi", file, "--base-url", forge.url)
        yield Undoers(ops, forge, None)
