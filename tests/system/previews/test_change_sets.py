"""Whole tasks on real servers, each reviewed once. The test reads the systems directly."""

from random import Random

import pytest

from greenroom.base.errors import Refusal
from greenroom.gate.model.proposal import APPROVALS
from tests.harness.running import eventually
from tests.system.previews import programs
from tests.system.previews.cases.git import ENVIRONMENT, git
from tests.system.previews.cases.gitea import LABEL, REPO
from tests.system.previews.conftest import McpServer

NAMES = [f"module_{number}.py" for number in range(10)]
SOURCE = "from shop import old_name\n\nold_name()\n"


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """One workspace with the filesystem server and the git server, each behind its own runner."""
    system = McpServer(folder := tmp_path_factory.mktemp("desk"))
    settings = [f"{name}={value}" for name, value in ENVIRONMENT.items()]
    with (
        system.serving(*programs.FILESYSTEM, folder, name="files"),
        system.serving("env", *settings, *programs.GIT, name="git"),
    ):
        yield system


@pytest.fixture
def repository(desk):
    scene = desk.scene(Random(1))
    for name in NAMES:
        (scene.direct / name).write_text(SOURCE)
    for words in "init -q", "add .", "commit -qm First":
        git(words)(scene)
    return scene


def rename(scene):
    edits = [
        {"oldText": "import old_name", "newText": "import new_name"},
        {"oldText": "old_name()", "newText": "new_name()"},
    ]
    here = {"repo_path": str(scene.direct)}
    return [
        *(
            {
                "tool": "files_edit_file",
                "arguments": {"path": str(scene.direct / name), "edits": edits},
            }
            for name in NAMES
        ),
        {"tool": "git_git_add", "arguments": here | {"files": NAMES}},
        {"tool": "git_git_commit", "arguments": here | {"message": "Rename"}},
    ]


def propose(system, steps):
    held = system.agent.tool("propose_changes", title="A task", steps=steps)
    assert held.json.get("proposal_status") == "pending", held.text
    return held.json["proposal_id"]


def ended(system, id):
    """A step that a runner finishes may hand the next to the worker."""
    eventually(
        lambda: system.world.run_jobs() or system.proposal(id).status not in APPROVALS, seconds=120
    )
    return system.proposal(id)


def committed(scene):
    assert git("log --format=%s")(scene).split() == ["Rename", "First"]
    return git("show --name-only --format=")(scene).split()


def test_a_rename_over_ten_files_with_its_commit_takes_one_approval(desk, repository):
    id = propose(desk, rename(repository))
    card = desk.proposal(id)
    assert [len(each["changes"]) for each in card.proposal_data["things"]] == [1] * 10 + [0, 0]
    assert "after steps 1 to 11" in card.steps[-1].proposal_data["not_yet_read"]
    assert git("status --short")(repository) == ""

    desk.cli("inbox", "approve", id)

    assert (ended(desk, id).status, committed(repository)) == ("executed", NAMES)
    assert git("status --short")(repository) == ""
    assert {(repository.direct / it).read_text() for it in NAMES} == {SOURCE.replace("old", "new")}


def test_dropping_one_edit_shows_the_changed_commit_first(desk, repository):
    id, owner = propose(desk, rename(repository)), desk.world.app.workspaces.owner("ops")

    with pytest.raises(Refusal) as first:
        desk.world.gate.approve(owner, id, {"drop": [3]})

    shown = first.value.details
    assert "It runs without step 3." in shown["steps"][-1]["proposal_data"]["not_yet_read"]
    assert not any(NAMES[2] in row["thing"] for row in shown["proposal_data"]["changes"])
    assert (desk.proposal(id).status, git("status --short")(repository)) == ("pending", "")

    desk.world.gate.approve(owner, id, {"drop": [3]}, shown["digest"])

    assert ended(desk, id).status == "executed"
    assert committed(repository) == [*NAMES[:2], *NAMES[3:]]


def test_what_a_colleague_staged_meanwhile_is_not_committed(desk, repository):
    id = propose(desk, rename(repository))
    (repository.direct / "theirs.txt").write_text("Not ready\n")
    git("add theirs.txt")(repository)

    desk.world.gate.approve(desk.world.app.workspaces.owner("ops"), id)

    assert ended(desk, id).error.code == "stale"
    assert git("status --short")(repository).split() == ["A", "theirs.txt"]


def test_twelve_calls_that_are_approved_together_commit_all_ten_files(desk, repository):
    calls = [desk.agent.tool(it["tool"], **it["arguments"]) for it in rename(repository)]
    ids, owner = [it.json["proposal_id"] for it in calls], desk.world.app.workspaces.owner("ops")

    for earlier, id in reversed(list(zip([None, *ids], ids, strict=False))):
        desk.world.gate.approve(owner, id, after=earlier)

    assert (ended(desk, ids[-1]).status, committed(repository)) == ("executed", NAMES)


def test_an_issue_with_its_label_and_comment_takes_one_approval(gitea):
    scene = gitea.scene(Random("an issue"))
    for step in (*REPO.make, *LABEL.make):
        step(scene)
    there = {"owner": scene["owner"], "repo": scene["repo"]}
    issue = there | {"index": {"$step": 1, "path": "body.number"}}
    calls = {
        "issueCreateIssue": there | {"body": {"title": "Login fails"}},
        "issueAddLabel": issue | {"body": {"labels": [scene["id"]]}},
        "issueCreateComment": issue | {"body": {"body": "Seen on 2.1"}},
    }
    steps = [{"tool": gitea.tools[name]["name"], "arguments": it} for name, it in calls.items()]

    gitea.cli("inbox", "approve", id := propose(gitea, steps))

    assert [each.status for each in ended(gitea, id).steps] == ["executed"] * 3
    [made] = scene.direct.get(scene.fill("/repos/{owner}/{repo}/issues")).json()
    assert (made["title"], made["comments"]) == ("Login fails", 1)
    assert [label["id"] for label in made["labels"]] == [scene["id"]]
