"""An agent changes a real repository, a colleague gets in between, and a person reviews again."""

import json

import pytest

from tests.connections.claims import assert_card_is_true
from tests.system.previews.cases.gitea import BRANCH_FILE, CASES, FILE, REPO, REPO_VARIABLE

CASE = {each.name: each for each in CASES}


def interrupted(gitea, case, name):
    """Returns the scene, the reopened proposal's id, and what the colleague left."""
    scene = gitea.stage(case, name)
    held = gitea.propose(case, scene)
    case.thing.colleague[0](scene)
    theirs = case.thing.read(scene)

    stopped = gitea.approve(held)
    assert (stopped.status, stopped.error.code) == ("failed", "stale")
    assert "reopen" in gitea.cli("inbox", "show", held)["ways_forward"]
    assert case.thing.read(scene) == theirs

    gitea.cli("inbox", "reopen", held)
    assert gitea.proposal(held).status == "pending"
    assert case.thing.read(scene) == theirs
    return scene, held, theirs


def approved(gitea, held, *words):
    """Returns the card of what was sent."""
    gitea.cli("inbox", "approve", held, *words)
    ended = gitea.ended(held)
    assert (ended.status, ended.error) == ("executed", None)
    return ended.proposal_data


def test_a_repositorys_settings(gitea):
    scene, held, theirs = interrupted(gitea, CASE["repoEdit"], "settings")

    card = approved(gitea, held)

    now = REPO.read(scene)
    assert {each["label"]: (each["before"], each["after"]) for each in card["changes"]} == {
        "description": (theirs["description"], now["description"]),
        "private": (False, True),
        "has_wiki": (True, False),
    }
    assert_card_is_true(card, theirs, now, ["updated_at"])


def test_a_variable_which_is_written_as_value_and_read_as_data(gitea):
    scene, held, theirs = interrupted(gitea, CASE["updateRepoVariable"], "variable")

    card = approved(gitea, held)

    sent = {each["label"]: each["value"] for each in card["sent"]}
    assert (card["preview_kind"], card["changes"], card["before"]) == ("context", [], theirs)
    assert sent["body.value"] == REPO_VARIABLE.read(scene)["data"] != theirs["data"]


@pytest.mark.parametrize("name", ["repoUpdateFile", "repoUpdateFile-on-a-branch"])
def test_a_file(gitea, name):
    case = CASE[name]
    scene, held, theirs = interrupted(gitea, case, name)
    assert gitea.proposal(held).proposal_data["before"] == theirs

    # Gitea takes a file only with the hash of the version that it replaces.
    body = gitea.proposal(held).arguments["body"] | {"sha": theirs["sha"]}
    card = approved(gitea, held, "--edit", json.dumps({"body": body}))

    now = case.thing.read(scene)
    assert (card["preview_kind"], card["before"]) == (case.kind, theirs)
    assert_card_is_true(card, theirs, now, case.thing.maintained.split())
    assert now["content"] == body["content"]


def test_a_card_that_shows_the_main_branchs_file_says_so(gitea):
    case = CASE["repoUpdateFile-on-a-branch-with-no-rule"]
    scene = gitea.stage(case, "no rule")
    held = gitea.propose(case, scene)
    card = gitea.proposal(held).proposal_data

    assert (card["preview_kind"], card["before"]) == ("context", FILE.read(scene))
    assert card["before"]["content"] != BRANCH_FILE.read(scene)["content"]
    assert "another version" in " ".join(card["notes"])
