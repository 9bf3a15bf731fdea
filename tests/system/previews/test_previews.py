"""Every case in `cases/`, called through Greenroom while the test reads the system directly."""

from collections import Counter
from pathlib import Path

import pytest

from tests.connections.claims import assert_as_it_was, assert_card_is_true, assert_nothing_is_lost
from tests.system.previews.cases import billing, filesystem, git, gitea, memory

TABLES = {
    "gitea": gitea.CASES,
    "billing": billing.CASES,
    "filesystem": filesystem.CASES,
    "git": git.CASES,
    "memory": memory.CASES,
}
# The names of the cases that cannot be undone.
LASTING = {
    "gitea": gitea.LASTING.split(),
    "billing": billing.LASTING.split(),
    "filesystem": filesystem.LASTING.split(),
    "git": [each.name for each in git.CASES],
    "memory": ["delete_entities"],
}


def trials():
    """Each case alone, and then with each change that a colleague can make."""
    for name, cases in TABLES.items():
        for case in cases:
            for number, change in enumerate([None, *case.thing.colleague]):
                id = f"{name}-{case.name}-{f'colleague-{number}' if change else 'alone'}"
                yield pytest.param(name, case, change, id=id)


@pytest.mark.parametrize(("name", "case", "colleague"), list(trials()))
def test_the_card_is_true_no_work_is_lost_and_undo_restores(request, name, case, colleague):
    system, maintained = request.getfixturevalue(name), case.thing.maintained.split()
    scene = system.stage(case, request.node.name)
    before = case.thing.read(scene)
    held = system.propose(case, scene)
    card = system.proposal(held).proposal_data
    if colleague:
        colleague(scene)
    theirs = case.thing.read(scene)

    ended = system.approve(held)

    after = case.thing.read(scene)
    if colleague:
        assert_nothing_is_lost(before, theirs, after, maintained)
    else:
        assert (ended.status, ended.error) == ("executed", None)
        assert before != after
    if ended.status == "executed":
        assert_card_is_true(card, theirs, after, maintained)
        assert ended.as_predicted is not False
    else:
        assert ended.error.code in ("stale", "upstream_error")
        assert after == theirs
    assert card["preview_kind"] == case.kind
    if not colleague:
        assert card["undoable"] == (case.name not in LASTING[name]), card["undo_reason"]
    if not colleague and card["undoable"]:
        undone = system.approve(system.undo(held))
        assert (undone.status, undone.error) == ("executed", None)
        assert_as_it_was(before, case.thing.read(scene), maintained, ordered=case.thing.ordered)


@pytest.mark.parametrize("name", ["filesystem", "git", "memory"])
def test_every_write_of_the_mcp_servers_has_a_case(request, name):
    tools = request.getfixturevalue(name).tools
    writes = {tool for tool, each in tools.items() if each["access"] == "write"}
    assert {case.tool for case in TABLES[name]} == writes


def test_a_commit_shows_its_staged_diff(git):
    case = next(each for each in TABLES["git"] if each.tool == "git_commit")
    scene = git.stage(case, "staged")

    card = git.proposal(git.propose(case, scene)).proposal_data

    assert set(case.thing.read(scene)["staged"]) <= set(card["before"].splitlines())


def test_an_edit_is_not_exact_since_it_changes_more_than_its_diff_shows(filesystem):
    case = next(each for each in TABLES["filesystem"] if each.tool == "edit_file")
    scene = filesystem.stage(case, "untidy")
    file = scene.direct / "notes.txt"
    file.write_bytes(scene["first"].encode() + b"\r\n" * 20 + b"caf\xe9")

    card = filesystem.approve(filesystem.propose(case, scene)).proposal_data

    assert file.read_bytes().endswith(b"\n" * 20 + "caf\ufffd".encode())
    assert (card["preview_kind"], len(card["changes"])) == ("context", 1)


def test_the_manual_counts_the_tools_of_each_kind():
    """A tool counts as the kind of its first case, which the test above holds it to."""
    manual = (Path(__file__).parents[3] / "docs/contributors/guarantees.md").read_text()
    for name, cases in TABLES.items():
        kinds = Counter({case.tool: case.kind for case in reversed(cases)}.values())
        counts = " | ".join(str(kinds[kind]) for kind in ("exact", "context", "none"))
        assert f"| `{name}` | {kinds.total()} | {counts} |" in manual


def test_the_manual_has_the_share_of_writes_that_can_be_undone():
    manual = (Path(__file__).parents[3] / "docs/reviewers/undo.md").read_text()
    for name, cases in TABLES.items():
        undone = sum(case.name not in LASTING[name] for case in cases)
        assert f"| `{name}` | {len(cases)} | {undone} | {undone / len(cases):.0%} |" in manual
