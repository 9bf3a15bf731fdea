"""Undoing many writes on real servers, with a colleague at work in between."""

from random import Random

from tests.connections.claims import assert_as_it_was
from tests.system.previews.cases.gitea import ISSUE, LABEL, REPO, TIMES
from tests.system.previews.conftest import Api
from tests.system.previews.table import get

RULES = "rules: [{name: all, tools: [it_customers_*], effect: auto_approve}]"


def test_an_agents_last_200_writes_are_undone_and_a_colleagues_work_is_kept(billing, tmp_path):
    """It has a workspace of its own, whose agent's writes a rule approves."""
    system, direct, random = Api(tmp_path), billing.client, Random(1)
    address = direct.base_url.join("/schema/")
    system.connect(direct, direct.get(address).json(), "--openapi", address)
    system.world.app.workspaces.set_policy(system.world.app.workspaces.owner("ops"), RULES)
    # An agent's call waits for the worker, which here runs whenever a request sleeps.
    system.world.clock.sleep = lambda seconds: seconds and system.world.run_jobs(seconds=seconds)
    ids = [direct.post("/customers/", json={"name": f"Shop {n}"}).json()["id"] for n in range(20)]
    wanted = {each["id"]: each for each in direct.get("/customers/").json()}

    def write(tool, **arguments):
        held = system.agent.tool(f"it_customers_{tool}", **arguments).json["proposal_id"]
        ended = system.ended(held)
        assert ended.status == "executed"
        return ended

    def colleague(id, **fields):
        direct.patch(f"/customers/{id}/", json=fields).raise_for_status()
        wanted[id] |= fields

    first, second, third = ids[:3]
    write("partial_update", id=first, body={"name": "The agent's"})
    write("partial_update", id=second, body={"name": "The agent's"})
    for number in range(198):
        if number == 100:
            # A field that the agent has finished with, one that it goes on to overwrite, and one
            # that it never writes.
            colleague(first, name="A colleague's")
            colleague(second, name="A colleague's")
            colleague(third, active=False)
        if number == 150:
            last = write("partial_update", id=second, body={"name": "The agent's again"})
        elif number % 20 == 0:
            ids.append(write("create", body={"name": f"New {number}"}).result["body"]["id"])
        else:
            write("partial_update", id=random.choice(ids), body={"notes": f"Note {number}"})

    undo = system.run("undo", "ops", "--token", last.token_id, "--since", "2h")

    assert (len(undo["proposal_ids"]), len(undo["steps"]), undo["cannot_undo"]) == (4, 200, [])
    assert [bool(each["conflict"]) for each in undo["steps"]] == [False] * 198 + [True] * 2
    assert [system.approve(each).status for each in undo["proposal_ids"]] == ["executed"] * 4
    assert_as_it_was([*wanted.values()], direct.get("/customers/").json(), ["updated_at"])


def filed(gitea, name):
    """An issue with its label and comment, made by one change set."""
    scene = gitea.scene(Random(name))
    for step in *REPO.make, *LABEL.make:
        step(scene)
    repo = {"owner": scene["owner"], "repo": scene["repo"]}
    issue = repo | {"index": {"$step": 1, "path": "body.number"}}
    steps = {
        "issueCreateIssue": repo | {"body": {"title": "Login fails"}},
        "issueAddLabel": issue | {"body": {"labels": [scene["id"]]}},
        "issueCreateComment": issue | {"body": {"body": "Seen on 2.1"}},
    }
    steps = [{"tool": f"it_{tool}", "arguments": each} for tool, each in steps.items()]
    held = gitea.agent.tool("propose_changes", title="File the bug", steps=steps)
    assert gitea.approve(held.json["proposal_id"]).status == "executed"
    scene.values["index"] = 1
    return scene, held.json["proposal_id"]


def test_an_issue_goes_with_its_label_and_comment(gitea):
    scene, held = filed(gitea, "alone")

    assert gitea.approve(gitea.undo(held)).status == "executed"

    assert ISSUE.read(scene) is None


def test_an_issue_that_a_colleague_has_commented_on_stays(gitea):
    scene, held = filed(gitea, "commented on")
    path = scene.fill("/repos/{owner}/{repo}/issues/1/comments")
    theirs = scene.direct.post(path, json={"body": "Same here"}).json()

    undone = gitea.approve(gitea.undo(held))

    assert [each.status for each in undone.steps] == ["executed", "dropped"]
    assert "changed comments." in undone.steps[1].proposal_data["conflict"]
    assert_as_it_was([theirs], get(path)(scene), TIMES.split())
