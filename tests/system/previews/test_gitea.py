"""An agent changes a real repository, a colleague gets in between, and a person reviews again."""

import base64
import json
from dataclasses import replace

import pytest

from tests.connections.claims import assert_card_is_true
from tests.system.previews.cases.gitea import CASES, FILE, REPO, REPO_VARIABLE
from tests.system.upstreams.test_descriptions import every_tool
from tests.system.upstreams.test_profiles import assert_fits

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
    assert changes(card) == {
        "description": (theirs["description"], now["description"]),
        "private": (False, True),
        "has_wiki": (True, False),
    }
    assert_card_is_true(card, theirs, now, ["updated_at"])


def changes(card):
    return {each["label"]: (each["before"], each["after"]) for each in card["changes"]}


def test_a_variable_which_is_written_as_value_and_read_as_data(gitea):
    scene, held, theirs = interrupted(gitea, CASE["updateRepoVariable"], "variable")

    card = approved(gitea, held)

    assert changes(card) == {
        "data": (theirs["data"], REPO_VARIABLE.read(scene)["data"]),
        "description": (theirs["description"], ""),
    }


@pytest.mark.parametrize("name", ["repoUpdateFile", "repoUpdateFile-on-a-branch"])
def test_a_file_is_shown_as_text_from_its_own_branch(gitea, name):
    case = CASE[name]
    scene, held, theirs = interrupted(gitea, case, name)

    # Gitea takes a file only with the hash of the version that it replaces.
    body = gitea.proposal(held).arguments["body"] | {"sha": theirs["sha"]}
    card = approved(gitea, held, "--edit", json.dumps({"body": body}))

    text = base64.b64decode(body["content"]).decode()
    assert changes(card) == {"content": (theirs["content"], text)}
    assert case.thing.read(scene)["content"] == text
    assert (FILE.read(scene)["content"] == text) == ("branch" not in body)


def test_a_merge_is_stale_once_a_commit_is_pushed(gitea):
    _, held, theirs = interrupted(gitea, CASE["repoMergePullRequest"], "merge")

    card = gitea.proposal(held).proposal_data

    assert not theirs["merged"]
    assert [it["label"] for it in card["checked"]] == ["head.ref", "head.sha", "base.ref", "state"]
    assert changes({"changes": card["changed_since"]})["head.sha"][1] == theirs["head"]


def test_secrets_are_masked(gitea):
    hook = CASE["repoEditHook"]
    plain = ["plain words", "other words", "more words"]
    body = {"config": {"secret": plain[0]}, "authorization_header": plain[1]}
    secret = {"owner": "sample", "repo": "shared", "secretname": "A", "body": {"data": plain[2]}}
    answer = gitea.agent.tool(gitea.tools["updateRepoSecret"]["name"], **secret)

    edit = gitea.propose(replace(hook, arguments=body), gitea.stage(hook, "secrets"))

    shown = json.dumps(
        [gitea.cli("inbox", "show", id) for id in (edit, answer.json["proposal_id"])]
    )
    assert [each for each in plain if each in shown] == []
    assert "[secret, 10 characters]" in shown


def test_the_profile_fits_the_whole_description(gitea):
    assert gitea.cli("connection", "show", "it")["profile"] == "gitea"
    assert_fits("gitea", every_tool(gitea.folder / "openapi.json"))
