"""A large payload is stored apart from its proposal, and nobody can tell."""

from unittest.mock import patch

import pytest

from greenroom.base.aws.table import Table
from greenroom.base.errors import Busy
from greenroom.cli.operations.imports import import_workspace
from greenroom.gate.model import stored
from greenroom.gate.model.calls import PayloadPiece
from greenroom.gate.model.plans import Plan
from greenroom.gate.model.stored import StoredProposal

FIRST, SECOND, SECRET = "first draft " * 2000, "second draft " * 2000, "correct-horse-battery"


def part(desk, id, owner=None):
    return desk.gate.view(owner or desk.owner).table.get(
        PayloadPiece.key(proposal_id=id, number=0).key
    )


def read(desk, id):
    return desk.gate.view(desk.owner).get(StoredProposal.key(id=id))


@pytest.mark.parametrize("lanes", [False, True])
def test_it_is_rewritten_only_when_it_changes_and_one_erasure_removes_it(desk, hooks, lanes):
    desk.world.app.workspaces.change(desk.owner, {"lanes": lanes})
    id = desk.propose(title=FIRST)
    proposed = part(desk, id)
    assert FIRST in proposed["data"]

    desk.gate.comment(desk.owner, id, "Is this final?")
    assert part(desk, id) == proposed

    desk.gate.approve(desk.owner, id, {"body": {"title": SECOND}})
    desk.world.run_jobs()
    done = desk.gate.look(desk.owner, id)
    assert (done.status, done.arguments["body"]) == ("executed", {"title": FIRST})
    assert hooks.written == [done.approved_arguments["body"]] == [{"title": SECOND}]

    assert desk.gate.erase(desk.owner, [id]) == [id]
    assert part(desk, id) is None
    assert desk.gate.look(desk.owner, id).arguments == {}


def test_one_that_grows_large_in_the_commit_that_erases_it_is_not_left_behind(desk, monkeypatch):
    id = desk.propose(title="A private matter")
    # The expiry that comes before the erasure adds a row, which takes it past this size.
    monkeypatch.setattr(stored, "_INLINE_BYTES", len(read(desk, id).to_item()["data"]))

    desk.gate.commit(desk.owner, "forget", lambda _: Plan(erase=[id]))

    assert read(desk, id).is_erased
    assert part(desk, id) is None


def test_its_secrets_are_erased_after_a_week_and_the_rest_stays(desk):
    id = desk.executed(title=FIRST, unlock=SECRET)
    assert SECRET in part(desk, id)["data"]

    desk.world.run_jobs(days=7, hours=1)

    assert SECRET not in desk.stored()
    assert desk.own(id)["arguments"]["body"]["title"] == FIRST


def test_an_export_has_it_without_its_secrets_and_the_copy_can_erase_it(desk, tmp_path):
    id = desk.propose(title=FIRST, unlock=SECRET)
    assert SECRET not in desk.exported(tmp_path / "export")

    import_workspace(desk.gate, tmp_path / "export", "copy")

    owner = desk.world.app.workspaces.owner("copy")
    assert desk.gate.look(owner, id).arguments["body"]["title"] == FIRST
    assert FIRST in part(desk, id, owner)["data"]
    desk.gate.erase(owner, [id])
    assert part(desk, id, owner) is None


def test_a_reader_waits_for_both_halves_of_a_commit_or_is_told_to_come_back(desk):
    id = desk.propose(title=FIRST)
    old, get = part(desk, id), Table.get
    desk.gate.approve(desk.owner, id, {"body": {"title": SECOND}})
    late = [old] * 5

    def lagging(table, key):
        return late.pop() if late and key.pk.startswith("payload#") else get(table, key)

    with patch.object(Table, "get", lagging):
        assert read(desk, id).payload.approved_arguments["body"] == {"title": SECOND}
        assert late == []
        late += [old] * 1000
        with pytest.raises(Busy):
            read(desk, id)
