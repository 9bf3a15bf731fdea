"""Two people's agents share one connection to a real system, and each acts as their own person."""

import os
import subprocess
from contextlib import ExitStack

import httpx
import pytest

from tests.api.console.visitors import member
from tests.harness.http import Client
from tests.harness.running import GREENROOM
from tests.harness.served import served
from tests.system.previews import programs
from tests.system.previews.conftest import System

PASSWORD = "a-sample-password"
TOOLS = ("issueCreateIssue", "issueGetIssue", "issueEditIssue", "issueDelete", "userGetCurrent")
REPO = {"owner": "sample", "repo": "plans"}


@pytest.fixture
def forge():
    with programs.gitea() as client:
        client.post("/user/repos", json={"name": "plans"}).raise_for_status()
        yield client


def key_of(forge, name):
    """Makes a user of Gitea, and a token that is theirs."""
    user = {"username": name, "email": f"{name}@example.com", "password": PASSWORD}
    forge.post("/admin/users", json=user | {"must_change_password": False}).raise_for_status()
    made = httpx.post(
        f"{forge.base_url}users/{name}/tokens",
        json={"name": "agent", "scopes": ["all"]},
        auth=(name, PASSWORD),
        **programs.DIRECT,
    )
    return f"token {made.json()['sha1']}"


def test_each_opens_an_issue_under_their_own_name_and_an_undo_is_theirs_too(forge, tmp_path):
    ops, description = System(tmp_path), forge.base_url.join("/swagger.v1.json")
    words = "--openapi", description, "--base-url", forge.base_url, "--personal"
    ops.cli("connection", "add", "gitea", *words, *(f"--only={each}" for each in TOOLS))
    world, owner = ops.world, ops.world.app.workspaces.owner("ops")
    browsers = {it: member(world, owner, f"{it}@example.com", "member") for it in ("ana", "ben")}
    agents = {
        it: Client(world.app, world.token(owner, sponsor=f"{it}@example.com")) for it in browsers
    }
    assert agents["ana"].tool("gitea_userGetCurrent").refusal == (403, "credential_needed")

    # Ana connects by herself in the console, and an admin does it for Ben.
    login = {"headers": {"Authorization": key_of(forge, "ana")}}
    mine = "/api/console/workspaces/ops/my-connections/gitea"
    assert browsers["ana"].request("PUT", mine, {"login": login}).status == 200
    ops.cli(
        "connection", "credential", "gitea", "--as", "ben@example.com", input=key_of(forge, "ben")
    )

    held = {}
    for name, agent in agents.items():
        assert agent.tool("gitea_userGetCurrent").json["body"]["login"] == name
        issue = {"title": f"Opened for {name}"}
        held[name] = agent.tool("gitea_issueCreateIssue", **REPO, body=issue).json["proposal_id"]
        assert ops.proposal(held[name]).proposal_data["acts_as"] == f"{name}@example.com"
    assert [ops.approve(each).status for each in held.values()] == ["executed", "executed"]
    issues = forge.get("/repos/sample/plans/issues").json()
    opened = {each["title"]: each["user"]["login"] for each in issues}
    assert opened == {"Opened for ana": "ana", "Opened for ben": "ben"}

    renaming = {**REPO, "index": 2, "body": {"title": "Renamed"}}
    renamed = agents["ben"].tool("gitea_issueEditIssue", **renaming).json["proposal_id"]
    assert ops.approve(renamed).status == ops.approve(ops.undo(renamed)).status == "executed"
    timeline = forge.get("/repos/sample/plans/issues/2/timeline").json()
    titles = [
        (it["user"]["login"], it["new_title"]) for it in timeline if it["type"] == "change_title"
    ]
    assert titles == [("ben", "Renamed"), ("ben", "Opened for ben")]


def test_each_persons_runner_reads_and_writes_its_own_folder(tmp_path):
    ops = System(tmp_path)
    ops.cli("connection", "add", "files", "--runner", "--personal")
    world, owner, gateway = ops.world, ops.world.app.workspaces.owner("ops"), Client(ops.world.app)

    def answer(method, path, body, headers):
        return gateway.request(method, path, body=body, headers=headers)

    with served(answer) as url, ExitStack() as running:
        agents = {}
        for name in "ana", "ben":
            (tmp_path / name).mkdir()
            (tmp_path / name / "notes.txt").write_text(f"Of {name}")
            ops.cli("person", "add", person := f"{name}@example.com", "--role", "member")
            token = ops.cli("connection", "credential", "files", "--as", person)["token"]
            command = GREENROOM, "runner", "--url", url, "--", *programs.FILESYSTEM, tmp_path / name
            options = {"env": os.environ | {"GREENROOM_RUNNER_TOKEN": token}, "text": True}
            runner = running.enter_context(
                subprocess.Popen(command, stdout=subprocess.PIPE, **options)
            )
            running.callback(runner.terminate)
            assert runner.stdout.readline().startswith("Ready: ")
            agents[name] = Client(world.app, world.token(owner, sponsor=person))

        for name, agent in agents.items():
            held = agent.tool("files_write_file", path="notes.txt", content=f"New, of {name}").json
            assert [each["before"] for each in held["proposal_data"]["changes"]] == [f"Of {name}"]
            assert ops.approve(held["proposal_id"]).status == "executed"

    assert [(tmp_path / it / "notes.txt").read_text() for it in agents] == [
        "New, of ana",
        "New, of ben",
    ]
