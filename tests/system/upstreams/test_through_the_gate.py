"""Real stdio servers behind `greenroom runner` and a running gate, used as a team would."""

import base64
import os
import subprocess
from contextlib import contextmanager
from uuid import uuid4

import pytest

from greenroom.app import App
from greenroom.gate.jobs.timers import Alarm
from greenroom.gate.model.jobs import StoredJob
from tests.harness.running import GREENROOM, eventually
from tests.harness.world import FakeClock
from tests.system.upstreams.programs import EVERYTHING, FILESYSTEM, GIT

PNG = b"\x89PNG\r\n\x1a\n" + bytes(range(256))


class Team:
    """A workspace with one agent, and one connection called `it`."""

    def __init__(self, dev):
        self.dev, self.id = dev, f"team-{uuid4().hex[:8]}"
        dev.cli("workspace", "create", self.id)
        self.runner_token = dev.cli("connection", "add", self.id, "it", "--runner")["token"]
        self.token = dev.cli("token", "issue", self.id)["token"]

    @contextmanager
    def runner(self, *command):
        with subprocess.Popen(
            [GREENROOM, "runner", "--url", self.dev.url, "--", *map(str, command)],
            env=os.environ | {"GREENROOM_RUNNER_TOKEN": self.runner_token},
            stdout=subprocess.PIPE,
            text=True,
        ) as process:
            try:
                assert process.stdout.readline().startswith("Ready: ")
                yield process
            finally:
                process.terminate()
                process.communicate()

    def rpc(self, method, **params):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return self.dev.post(self.token, "/mcp", message).json()["result"]

    def call(self, tool, **arguments):
        return self.rpc("tools/call", name=tool, arguments=arguments)

    def propose(self, tool, **arguments):
        held = self.call(tool, **arguments)["structuredContent"]
        assert held["proposal_status"] == "pending"
        return held["proposal_id"]

    def approve(self, proposal):
        return self.dev.run("inbox", "approve", self.id, proposal)

    def proposal(self, proposal):
        return self.dev.call(self.token, "get_proposal", proposal_id=proposal)

    def ended(self, proposal):
        def look():
            found = self.dev.call(self.token, "get_proposal", proposal_id=proposal, wait_seconds=5)
            return found["status"] in ("executed", "failed", "expired") and found

        return eventually(look, seconds=60)

    def set_tool(self, *words):
        self.dev.cli("connection", "tool", self.id, "it", *words)

    def preview_files(self):
        words = ["--preview", "read_text_file", "--with", "{path: path}", "--after", "content"]
        self.set_tool("write_file", *words)


@pytest.fixture
def team(dev):
    return Team(dev)


def test_a_written_file_keeps_its_whitespace_and_an_image_stays_an_image(team, tmp_path):
    file, text = tmp_path / "page.py", "    indented\n\n"
    (tmp_path / "logo.png").write_bytes(PNG)
    with team.runner(*FILESYSTEM, tmp_path):
        team.preview_files()
        held = team.propose("it_write_file", path=str(file), content=text)
        assert not file.exists()
        team.approve(held)
        assert team.ended(held)["status"] == "executed"
        assert file.read_text() == text

        emptied = team.propose("it_write_file", path=str(file), content="")
        team.approve(emptied)
        assert (team.ended(emptied)["status"], file.read_text()) == ("executed", "")
        [image] = team.call("it_read_media_file", path=str(tmp_path / "logo.png"))["content"]

    assert (image["type"], base64.b64decode(image["data"])) == ("image", PNG)


def test_a_colleagues_change_is_not_overwritten_even_by_a_runner_that_was_away(team, tmp_path):
    (file := tmp_path / "notes.txt").write_text("first\n")
    with team.runner(*FILESYSTEM, tmp_path):
        team.preview_files()
        held = team.propose("it_write_file", path=str(file), content="the agent's\n")
    [change] = team.proposal(held)["proposal_data"]["changes"]
    team.approve(held)
    file.write_text("the colleague's\n")

    with team.runner(*FILESYSTEM, tmp_path):
        assert team.ended(held)["error"]["code"] == "stale"

    assert (change["before"], change["after"]) == ("first\n", "the agent's\n")
    assert file.read_text() == "the colleague's\n"


def test_two_runners_run_approved_git_calls_once_each_and_in_order(team, tmp_path):
    def git(*words):
        return subprocess.check_output(["git", "-C", tmp_path, *words], text=True)

    git("init", "--quiet")
    author = ["-c", "user.name=Sample", "-c", "user.email=sample@example.com"]
    git(*author, "commit", "--quiet", "--allow-empty", "--message", "start")
    command, repo, held = [*GIT, "--repository", tmp_path], {"repo_path": str(tmp_path)}, []
    with team.runner(*command), team.runner(*command):
        # With its preview, each commit would go stale as soon as the add ahead of it had run.
        team.set_tool("git_commit", "--no-preview")
        for name in "abc":
            (tmp_path / name).write_text(name)
            held.append(team.propose("it_git_add", files=[name], **repo))
            held.append(team.propose("it_git_commit", message=f"add {name}", **repo))
        for each in held:
            team.approve(each)

        assert [team.ended(each)["status"] for each in held] == ["executed"] * 6

    log = git("log", "--reverse", "--name-only", "--format=%s").split("\n")
    assert [*filter(None, log)] == ["start", "add a", "a", "add b", "b", "add c", "c"]


def test_a_runner_that_is_killed_after_its_claim_leaves_the_outcome_to_a_person(team):
    slow, server = "trigger-long-running-operation", ["node", EVERYTHING, "stdio"]
    gate, owner = team.dev.app.gate, team.dev.app.workspaces.owner(team.id)

    def claimed():
        return [job for job in gate.view(owner).query(StoredJob.within()) if job.claimed]

    with team.runner(*server) as first:
        team.set_tool(slow, "--access", "write")
        held = team.propose(f"it_{slow}", duration=10)
        team.approve(held)
        [job] = eventually(claimed, pause=0.05)
        first.kill()
    with team.runner(*server):
        assert team.call("it_echo", message="here")["content"][0]["text"] == "Echo: here"
        assert claimed() == [job]

    # The worker, as it wakes when the claim has run out.
    later = App(team.dev.app.config, FakeClock(job.due))
    later.timers.ring(Alarm(scope=owner.workspace.scope, job=job.id, due_at=0))
    assert team.ended(held)["error"]["code"] == "delivery_unknown"


def test_a_read_that_leaks_can_be_hidden_and_a_read_without_a_runner_says_so(team):
    with team.runner("node", EVERYTHING, "stdio"):
        team.set_tool("get-env", "--access", "hidden")
        names = [tool["name"] for tool in team.rpc("tools/list")["tools"]]
        echoed = team.call("it_echo", message=" spaced ")

    assert "it_get-sum" in names
    assert not [name for name in names if "env" in name or "research" in name]
    assert echoed["content"] == [{"type": "text", "text": "Echo:  spaced "}]
    offline = team.call("it_echo", message="anyone?")
    assert offline["isError"]
    assert "runner" in offline["content"][0]["text"]
