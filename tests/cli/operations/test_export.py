import hashlib
import json
import stat

import pytest

from greenroom.base.aws.items import Key, Put
from greenroom.base.aws.table import Table
from greenroom.base.errors import Busy
from greenroom.cli.operations import imports
from greenroom.cli.operations.deletion import unfinished
from greenroom.cli.operations.exports import export_workspace
from greenroom.cli.operations.imports import import_workspace
from greenroom.gate.audit.verification import verify
from greenroom.notifications import webhooks
from tests.packs.board.show import refused


@pytest.fixture
def copy(world, file):
    """Exports a workspace and imports it as `copy`, whose owner it returns."""

    def make(owner):
        export_workspace(world.gate, owner, file)
        import_workspace(world.gate, file, "copy")
        return world.app.workspaces.owner("copy")

    return make


def resealed(lines):
    checksum = hashlib.sha256(b"".join(lines[:-1])).hexdigest()
    return [*lines[:-1], json.dumps({"sha256": checksum}).encode()]


def replaced(lines, old, new):
    assert any(old in line for line in lines)
    return [line.replace(old, new) for line in lines]


def test_a_copy_has_the_same_board_and_carries_on_the_same_audit_chain(show, world, copy):
    show.play_round("chat_won", "streamer_won")
    checkpoint = verify(show.gate.view(show.owner)).checkpoint

    owner = copy(show.owner)

    board, original = world.call(owner, "get_board"), show.get_board()
    assert board.pop("channel") == original.pop("channel") | {"id": "copy"}
    assert board == original
    assert verify(show.gate.view(owner), checkpoint).ok
    assert world.audit(owner)[-1].tool == "workspace.import"
    world.call(owner, "start_next_round")
    assert show.session("phase") == ("complete",)


def test_a_running_vote_keeps_its_votes_and_closes_at_its_own_deadline(show, world, copy):
    ids = show.voting(3, winners=1, seconds=60)
    show.vote(ids[2], "viewer")
    owner = copy(show.owner)

    world.run_jobs(seconds=59)
    assert world.call(owner, "get_board")["ballot"]["status"] == "open"
    world.run_jobs(seconds=1)
    ballot = world.call(owner, "get_board")["ballot"]
    assert (ballot["status"], [each["votes"] for each in ballot["entries"]]) == (
        "closed",
        [0, 0, 1],
    )


def test_a_pending_proposal_expires_in_the_copy_only(show, world, copy):
    held = show.agent("cancel_round")["proposal_id"]
    owner = copy(show.owner)

    [proposal] = world.call(owner, "list_inbox", status="all")
    assert (proposal["id"], proposal["status"]) == (held, "expired")
    assert "imported" in proposal["reason"]
    assert [alarm.scope for alarm in world.alarms()] == [show.owner.workspace.scope]
    assert show.gate.approve(show.owner, held).status == "executed"


def test_an_unsent_email_is_left_for_a_person_to_decide(brand, world, copy):
    approved = brand.approved(brand.enrolled())
    owner = copy(brand.owner)
    world.run_jobs(minutes=1)

    proposal = world.call(owner, "get_proposal", proposal_id=approved)
    assert (proposal["status"], proposal["error"]["code"]) == ("failed", "delivery_unknown")
    assert len(world.call(owner, "list_deliveries", state="failed")["deliveries"]) == 1
    assert world.call(owner, "list_influencers", search="hik")["total"] == 1
    assert brand.proposal(approved)["status"] == "executed"


def test_tokens_people_and_secrets_stay_behind(brand, world, copy, file):
    gate = world.gate
    webhooks.connect(gate, brand.owner, "https://hooks.example.com/very-secret")
    world.app.people.invite(brand.owner, "Sam")
    owner = copy(brand.owner)

    assert world.app.tokens.list(owner) == world.app.people.moderators(owner) == []
    assert world.call(owner, "get_mailbox")["mailbox"] is None
    assert webhooks.get(gate, owner) is None
    assert "very-secret" not in file.read_text()
    assert brand.owner.workspace.scope not in file.read_text()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_imported_history_is_not_published_again(show, world, copy):
    show.candidates(2)
    items = world.gate.view(copy(show.owner)).table.scan()
    [announced] = [item for item in items if "kind" in item]
    assert "workspace.import" in announced["data"]


def test_binary_attributes_and_any_text_come_back_unchanged(show, world, copy):
    item = {"blob": b"\x00\xff", "text": "줄\u2028바꿈\r\n", "set": {"a"}, "B": {"B": "b"}}
    show.gate.view(show.owner).table.write(Put(Key("odd"), item))
    assert item.items() <= show.gate.view(copy(show.owner)).table.get(Key("odd")).items()


def test_a_busy_workspace_is_paused_so_that_its_export_is_consistent(
    show, world, copy, monkeypatch
):
    scan, outcomes = Table.scan, []

    def scan_amid_a_write(table):
        items = list(scan(table))
        try:
            outcomes.append(show.set_round_name(name=f"Name {len(outcomes)}")["name"])
        except Busy:
            outcomes.append("busy")
        return iter(items)

    # Callers wait 25 s, so they outlast a short hold.
    monkeypatch.setattr("greenroom.base.clock.REQUEST_SECONDS", 1)
    monkeypatch.setattr(Table, "scan", scan_amid_a_write)
    owner = copy(show.owner)

    assert outcomes == ["Name 0", "busy"]
    assert world.call(owner, "get_board")["session"]["name"] == "Name 0"
    assert show.set_round_name(name="Free again")["name"] == "Free again"


def test_an_export_that_outlasts_its_pause_fails_and_keeps_the_old_file(show, file, monkeypatch):
    scan = Table.scan

    def slow_scan(table):
        show.clock.advance(minutes=3)
        show.cancel_round()
        return scan(table)

    file.write_text("yesterday's")
    monkeypatch.setattr(Table, "scan", slow_scan)
    with refused("busy", "kept changing"):
        export_workspace(show.gate, show.owner, file)
    assert [path.read_text() for path in file.parent.iterdir()] == ["yesterday's"]


def test_a_file_saved_again_by_an_editor_still_imports(show, world, file):
    export_workspace(show.gate, show.owner, file)
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert import_workspace(show.gate, file, "copy").id == "copy"


def test_a_bad_file_is_refused_by_its_cause_and_leaves_nothing(show, file, everything):
    show.candidates(2)
    export_workspace(show.gate, show.owner, file)
    lines, before = file.read_bytes().splitlines(), everything()
    headless = [line for line in lines if b'{"S": "head"}' not in line]

    for cause, damaged in [
        ("not a workspace export", []),
        ("not a workspace export", [b"handle,name", b"\xff\xfe"]),
        ("cut short", lines[:1]),
        ("cut short", lines[:-1]),
        ("does not match its checksum", lines[:2] + lines[3:]),
        ("does not match its checksum", replaced(lines, b"Stunt", b"Stint")),
        ("newer Greenroom", replaced(lines, b'"version": 1', b'"version": 2')),
        ("newer Greenroom", replaced(lines, b'"storage_format": ', b'"storage_format": 9')),
        ("lacks the pack quiz", resealed(replaced(lines, b'["board"]', b'["quiz"]'))),
        ("do not make a workspace", resealed([*lines[:-1], b"[1]", b""])),
        ("do not make a workspace", resealed(headless)),
        ("Row 1 was altered", resealed(replaced(lines, b"Created with", b"Made with"))),
    ]:
        file.write_bytes(b"\n".join(damaged))
        with refused("invalid_input", cause):
            import_workspace(show.gate, file, "copy")
        assert everything() == before


def test_a_killed_import_shows_no_workspace_and_is_cleared_by_the_next(
    show, world, file, monkeypatch
):
    export_workspace(show.gate, show.owner, file)
    with monkeypatch.context() as killed:
        killed.setattr(imports, "_wake_jobs", lambda *_: 1 / 0)
        killed.setattr(imports, "erase", lambda *_: None)
        with pytest.raises(ZeroDivisionError):
            import_workspace(show.gate, file, "copy")
    [remains] = unfinished(show.gate)
    assert [each.id for each in world.app.workspaces.addresses()] == ["show"]

    import_workspace(show.gate, file, "copy")
    assert list(Table(show.gate.aws, remains.scope).scan()) == unfinished(show.gate) == []


def test_the_commands_never_overwrite_a_workspace(greenroom, file):
    greenroom("workspace", "create", "show", "--pack", "board")
    assert greenroom.json("workspace", "export", "show", file)["items"] == 4

    assert "already a workspace show" in greenroom.fails("workspace", "import", file)
    assert "lower-case" in greenroom.fails("workspace", "import", file, "--id", "A B")
    assert "not a file" in greenroom.fails("workspace", "export", "show", file.parent)
    assert "no folder" in greenroom.fails("workspace", "export", "show", file / "deeper")
    greenroom("workspace", "delete", "show")
    assert greenroom.json("workspace", "import", file)["id"] == "show"
