"""Workspaces stored by release e797803. Mend the code, and never these."""

import json
from contextlib import ExitStack
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pytest

from greenroom import Refusal
from greenroom.base.aws.parameters import Parameters
from greenroom.cli.operations.exports import export_workspace
from greenroom.cli.operations.imports import import_workspace
from greenroom.connections.admin.descriptions import in_full
from greenroom.connections.admin.refresh import refresh
from greenroom.connections.admin.tool_settings import ToolChange, set_tool
from greenroom.connections.records import Connection
from greenroom.connections.revisions import load
from greenroom.gate.audit.verification import verify
from greenroom.upstream.messages import packed
from tests.compatibility import samples
from tests.compatibility.e797803.systems import API_KEY, NotesApi, NotesMcp, Runner
from tests.faults.invariants import state_agrees_with_the_log
from tests.harness.world import FakeClock, World
from tests.upstream.fakes import serving

STORED = {
    path.stem: json.loads(path.read_text())
    for path in sorted(Path(__file__).with_name("e797803").glob("*.json"))
}
SYSTEMS = {"api": NotesApi, "mcp": NotesMcp, "runner": NotesMcp}


class Restored(World):
    """Today's code on a table that holds one of the stored workspaces."""

    def __init__(self, config, workspace, system):
        stored = self.stored = STORED[workspace]
        now = datetime.fromisoformat(stored["now"])
        super().__init__(replace(config, packs=samples.PACKS), FakeClock(now))
        self.workspace_id, self.system, self.runner = workspace, system, None

        def moved(text):
            """The connected system listens on another port than it did then."""
            return text.replace(stored["system"]["url"], system.url) if system else text

        for item in stored["items"]:
            line = json.dumps(item)
            line = moved(line) if item["pk"]["S"].endswith("#connections") else line
            self.app.aws.call(
                "dynamodb", "put_item", TableName=config.table, Item=samples.stored(line)
            )
        for name, value in stored["parameters"].items():
            Parameters(self.app.aws).put(name, moved(value))
        # Ids are the time and a seeded number, so at the same moment they would be the stored ones.
        self.clock.advance(milliseconds=1)
        if system and (token := stored["system"]["runner_token"]):
            self.runner = Runner(self, token, system.url)
            self.runner.start()

    @property
    def owner(self):
        return self.app.workspaces.owner(self.workspace_id)

    @property
    def proposer(self):
        return self.app.tokens.authenticate(f"Bearer {self.stored['token']}")

    def person(self, name):
        return self.app.members.principal(self.owner.workspace, f"{name}@example.com", "console")

    def id(self, name):
        return self.stored["proposals"][name]["id"]

    def proposal(self, name):
        return self.call(self.owner, "get_proposal", proposal_id=self.id(name))

    def ending(self, name):
        return ending(self.proposal(name))

    def approve(self, name, by=None):
        """A later release may word a preview differently, and then asks for a second look."""
        try:
            return self.gate.approve(by or self.owner, self.id(name))
        except Refusal as refusal:
            if refusal.code != "conflict":
                raise
        return self.gate.approve(by or self.owner, self.id(name))

    def settle(self):
        """Run every waiting job, and let the claim of a worker that died run out."""
        for minutes in 0, 2, 2:
            self.run_jobs(minutes=minutes)
            while self.runner and self.runner.step():
                self.run_jobs()


def ending(proposal):
    return proposal["error"]["code"] if proposal["error"] else proposal["status"]


@pytest.fixture
def restore(emulator_config):
    def restored(workspace):
        system = None
        if workspace in SYSTEMS:
            notes = dict(STORED[workspace]["system"]["notes"])
            system = held.enter_context(serving(SYSTEMS[workspace](notes=notes)))
        return Restored(emulator_config, workspace, system)

    with ExitStack() as held:
        yield restored


@pytest.fixture(params=SYSTEMS)
def old(request, restore):
    return restore(request.param)


@pytest.mark.parametrize("workspace", STORED)
def test_a_workspace_opens_with_its_proposals_and_its_log(restore, workspace):
    old = restore(workspace)

    for name, then in old.stored["proposals"].items():
        now = old.proposal(name)
        kept = ["id", "tool", "token_id", "status", "decided_by", "created_at", "expires_at"]
        kept += [] if name == "SECRET" else ["arguments", "edits", "result"]
        assert [now[field] for field in kept] == [then[field] for field in kept]
        assert ending(now) == ending(then)
    assert verify(old.gate.view(old.owner), old.stored["checkpoint"]).ok
    state_agrees_with_the_log(old, old.owner)


@pytest.mark.parametrize("workspace", STORED)
def test_a_workspace_is_exported_and_imported_with_its_history(restore, workspace, tmp_path):
    old = restore(workspace)

    export_workspace(old.gate, old.owner, tmp_path / "export.jsonl")
    import_workspace(old.gate, tmp_path / "export.jsonl", "copy")

    copy = old.app.workspaces.owner("copy")
    listed = {each["id"] for each in old.call(copy, "list_inbox", status="all", limit=200)}
    assert listed >= set(map(old.id, old.stored["proposals"]))
    assert verify(old.gate.view(copy), old.stored["checkpoint"]).ok
    assert API_KEY not in (tmp_path / "export.jsonl").read_text()


def test_waiting_writes_are_sent_once_in_order_and_a_claimed_one_is_not_repeated(old):
    old.settle()

    assert old.system.written == [{"id": "WAITING", "text": "new"}, {"topic": "WAITING_BLIND"}]
    endings = [old.ending(name) for name in ("WAITING", "WAITING_BLIND", "CLAIMED")]
    assert endings == ["executed", "executed", "delivery_unknown"]
    assert verify(old.gate.view(old.owner), old.stored["checkpoint"]).ok
    state_agrees_with_the_log(old, old.owner)


def test_a_waiting_write_does_not_overwrite_a_colleagues_change(old):
    old.system.notes["WAITING"] = "theirs"

    old.settle()

    assert (old.ending("WAITING"), old.system.sent("WAITING")) == ("stale", [])


def test_pending_writes_can_be_approved_and_are_sent_once_as_they_came(old):
    expected = {
        "PREVIEWED": {"id": "PREVIEWED", "text": "new"},
        "UNREAD": {"id": "UNREAD", "text": "new"},
        "BLIND": {"topic": "BLIND"},
        "SECRET": {"topic": "SECRET", "api_key": "made-up-argument-key"},
    }

    for name in expected:
        old.approve(name)
    old.settle()

    for name, arguments in expected.items():
        assert (old.ending(name), old.system.sent(name)) == ("executed", [arguments])
    assert verify(old.gate.view(old.owner), old.stored["checkpoint"]).ok
    state_agrees_with_the_log(old, old.owner)


def test_one_approval_of_a_pending_write_does_not_overwrite_a_colleagues_change(old):
    old.system.notes["PREVIEWED"] = "theirs"

    try:
        old.gate.approve(old.owner, old.id("PREVIEWED"))
    except Refusal as refusal:
        stopped_by = refusal.code
    else:
        old.settle()
        stopped_by = old.ending("PREVIEWED")

    assert stopped_by in ("conflict", "stale")
    assert old.system.sent("PREVIEWED") == []


def test_an_edit_waits_for_its_second_approval_and_is_then_sent_as_edited(old):
    old.settle()
    assert [each["by"] for each in old.proposal("EDITED")["approvals"]] == ["ana@example.com"]
    assert old.system.sent("EDITED") == []

    # Ana's approval is of the preview that she saw, so it stops counting if that is drawn anew.
    if old.approve("EDITED", old.person("bo")).status == "pending":
        old.approve("EDITED", old.person("ana"))
    old.settle()

    assert old.ending("EDITED") == "executed"
    assert old.system.sent("EDITED") == [{"id": "EDITED", "text": "edited"}]


def test_a_stale_write_stays_unsent_and_can_be_dismissed(old):
    old.settle()

    old.gate.dismiss(old.owner, old.id("STALE"))

    assert (old.ending("STALE"), old.system.notes["STALE"]) == ("stale", "theirs")
    assert old.proposal("STALE")["decisions"][-1]["transition"] == "dismissed"


def test_an_unknown_outcome_is_resolved_as_having_happened_and_is_not_sent_again(old):
    old.gate.resolve(old.owner, old.id("UNKNOWN"), happened=True, attempt=1)
    old.settle()

    assert (old.ending("UNKNOWN"), old.system.sent("UNKNOWN")) == ("executed", [])
    state_agrees_with_the_log(old, old.owner)


def test_an_unknown_outcome_that_did_not_happen_is_retried_once(old):
    old.system.notes["UNKNOWN"] = "old"
    old.gate.resolve(old.owner, old.id("UNKNOWN"), happened=False, attempt=1)

    try:
        old.gate.retry(old.owner, old.id("UNKNOWN"))
    except Refusal:  # As with an approval, a preview that is drawn anew is shown first.
        old.gate.retry(old.owner, old.id("UNKNOWN"))
    old.settle()

    assert old.ending("UNKNOWN") == "executed"
    assert old.system.sent("UNKNOWN") == [{"id": "UNKNOWN", "text": "new"}]


def test_the_stored_token_key_and_preview_rule_still_serve_new_calls(old):
    text = {"body": {"text": "new"}} if old.workspace_id == "api" else {"text": "new"}
    again = old.call(old.proposer, "notes_write", id="DONE", **text, idempotency_key="done")
    assert (again["proposal_id"], again["replayed"]) == (old.id("DONE"), True)

    fresh = old.call(old.proposer, "notes_write", id="STALE", **text)
    assert "theirs" in json.dumps(old.gate.look(old.owner, fresh["proposal_id"]).proposal_data)
    old.gate.approve(old.owner, fresh["proposal_id"])
    old.settle()

    assert (old.system.sent("DONE"), old.system.notes["STALE"]) == ([], "new")


def test_lanes_carry_on_with_a_pending_write_and_a_waiting_job(restore):
    old = restore("lanes")

    old.approve("PENDING")
    old.settle()

    assert (old.ending("PENDING"), old.ending("WAITING")) == ("executed", "executed")
    assert old.call(old.owner, "list_orders") == dict.fromkeys("bcdefg", 1) | {"a": 6}
    assert len({row.lane for row in old.audit(old.owner)}) > 2
    assert verify(old.gate.view(old.owner), old.stored["checkpoint"]).ok
    state_agrees_with_the_log(old, old.owner)


def test_queued_mail_leaves_once_and_a_draft_can_follow_it(restore):
    old = restore("mail")

    old.settle()
    assert (old.ending("QUEUED"), old.call(old.owner, "get_mailbox")["sentToday"]) == (
        "executed",
        1,
    )
    old.approve("DRAFT")
    old.settle()

    assert (old.ending("DRAFT"), old.call(old.owner, "get_mailbox")["sentToday"]) == ("executed", 2)


@pytest.mark.parametrize("closed_by", ["approval", "timer"])
def test_a_running_vote_closes_with_its_votes(restore, closed_by):
    old = restore("board")

    if closed_by == "approval":
        old.approve("CLOSE")
    else:
        old.run_jobs(minutes=11)

    ballot = old.call(old.owner, "get_board")["ballot"]
    assert (ballot["status"], [each["votes"] for each in ballot["entries"]]) == ("closed", [0, 1])
    assert verify(old.gate.view(old.owner), old.stored["checkpoint"]).ok


@pytest.mark.parametrize(
    ("workspace", "tool", "inferred"),
    [
        ("mcp", "write", {"read_from": "inference"}),
        ("api", "announce", {"creates": "announcement"}),
    ],
)
def test_a_refresh_infers_previews_and_finds_no_tool_changed(restore, workspace, tool, inferred):
    world = restore(workspace)
    [before] = world.gate.view(world.owner).query(Connection.within())
    file = packed(NotesApi.description()) if workspace == "api" else None

    after = refresh(world.gate, world.owner, before.name, file)

    assert [(it.state, it.version) for it in after.tools] == [
        (it.state, it.version) for it in before.tools
    ]
    set_tool(world.gate, world.owner, after.name, tool, ToolChange(auto_preview=True))
    state = world.gate.view(world.owner)
    shown = {it["upstream"]: it for it in in_full(state, load(state, after.name))["tools"]}
    assert shown[tool].items() >= inferred.items()
