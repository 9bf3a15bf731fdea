"""A marker is planted in a secret or in denied data, and nobody else may ever receive it."""

import json
from contextlib import suppress
from random import Random

import pytest

from greenroom.base.errors import Refusal
from greenroom.notifications import webhooks
from tests.api.console.visitors import member
from tests.harness.http import Client
from tests.notifications.test_webhook import receiver  # noqa: F401

OPS = "/api/console/workspaces/ops"
# Each puts the marker where a schema, a name or a form says that it is secret.
HIDING_PLACES = [
    lambda marker: {"unlock": marker},
    lambda marker: {"seed": marker},
    lambda marker: {"apiKey": marker},
    lambda marker: {"config": {"headers": [{"name": "Authorization", "value": marker}]}},
    lambda marker: {"note": f"Use ghp_{marker}{'0' * 20} for now"},
    lambda marker: {"file": f"DEBUG=1\nDB_PASSWORD={marker}\n"},
    lambda marker: {"address": f"postgres://app:{marker}@db.example/app"},
]
FATES = ["pending", "executed", "edited", "refused", "stale", "rejected", "automatic", "denied"]


class Audience:
    """Everyone who is not meant to see it, and all that they can get."""

    def __init__(self, desk, receiver, tmp_path):  # noqa: F811
        self.desk, self.receiver, self.file = desk, receiver, tmp_path / "export"
        self.agent = Client(desk.world.app, desk.world.token(desk.owner, name="Other"))
        self.viewer = member(desk.world, desk.owner, "viewer@example.com", "viewer")
        self.slack, self.log = [], ""
        desk.world.app.workspaces.change(desk.owner, {"audit_reads": True})
        url = f"https://hooks.example:{receiver.port}/"
        webhooks.connect(desk.gate, desk.owner, url, None, ["pending", "ended"])

    def follow(self):
        for _ in range(2):
            self.desk.team.wait()
            self.desk.world.run_jobs(minutes=1)
        self.slack.append(str(self.desk.team.slack.messages))

    def received(self, id):
        self.follow()
        pages = "proposals?status=all", "inbox?status=all", "inbox/changes", "audit", "live"
        replies = [self.viewer.get(f"{OPS}/{page}") for page in (*pages, f"proposals/{id}")]
        assert {reply.status for reply in replies} == {200}
        replies.append(self.viewer.post(f"{OPS}/proposals/{id}/reveal"))
        asked = self.agent.call("get_proposal", proposal_id=id)
        listed = self.agent.tool("list_inbox", status="all").text
        return {
            "another agent": f"{asked} {listed}",
            "a viewer": " ".join(reply.text for reply in replies),
            "Slack": " ".join(self.slack),
            "the webhook": " ".join(post.body.decode() for post in self.receiver.posts),
            "the log": str(self.desk.capsys.readouterr()),
            "the audit log": " ".join(
                self.desk.cli("audit", command, "--json") for command in ("list", "reads", "export")
            ),
            "the export": self.desk.exported(self.file),
        }


@pytest.fixture
def audience(desk, receiver, tmp_path):  # noqa: F811
    return Audience(desk, receiver, tmp_path)


def live(desk, hooks, audience, body, fate, rules=""):
    """Take a write to its fate. Returns its id, and all that its own agent was told."""
    effect = {"automatic": "auto_approve", "denied": "deny"}.get(fate, "review")
    policy = f"rules: [{rules} {{name: write, tools: [hooks_update], effect: {effect}}}]"
    desk.world.app.workspaces.set_policy(desk.owner, policy)
    asker, call = Client(desk.world.app, desk.token), {"id": 1, "body": body}
    told = [asker.tool("hooks_get", id=1), asker.tool("hooks_update", **call, dry_run=True)]
    told.append(asker.tool("hooks_update", **call, idempotency_key="once"))
    id = told[-1].json["proposal_id"]
    audience.follow()
    hooks.refusing = fate == "refused"
    if fate == "rejected":
        desk.gate.comment(desk.owner, id, f"Is this right? {json.dumps(body)}")
        desk.gate.reject(desk.owner, id, f"Not {json.dumps(body)}")
    elif fate in ("executed", "edited", "refused", "stale"):
        edit = {"body": body | {"title": "Edited"}} if fate == "edited" else None
        desk.gate.approve(desk.owner, id, edit)
        if fate == "stale":
            hooks.hook["title"] = "A colleague's"
    audience.follow()
    told.append(asker.tool("hooks_update", **call, idempotency_key="once"))
    told += [asker.tool("get_proposal", proposal_id=id), asker.tool("list_inbox", status="all")]
    return id, " ".join(reply.text for reply in told)


@pytest.mark.parametrize("seed", range(2 * len(FATES)))
def test_a_secret_reaches_only_the_upstream_and_the_agent_that_sent_it(desk, hooks, audience, seed):
    random, fate = Random(seed), FATES[seed % len(FATES)]
    places = random.sample(HIDING_PLACES, 3)
    new, old = ([f"m{random.getrandbits(80):020x}" for _ in places] for _ in range(2))
    body = {"title": "New"}
    for place, sent, held in zip(places, new, old, strict=True):
        body, hooks.hook = body | place(sent), hooks.hook | place(held)
    with suppress(Refusal):
        desk.call("hooks_get", id=1, token=new[0])

    id, told = live(desk, hooks, audience, body, fate)
    received = audience.received(id)

    assert [who for who, text in received.items() if any(m in text for m in new + old)] == []
    # Each of them did hear of it, so finding nothing means something.
    silent = {"automatic": ["Slack"], "denied": ["Slack", "the log"]}.get(fate, [])
    assert [who for who, text in received.items() if id not in text and who not in silent] == []
    assert all(marker in told for marker in new)
    if fate in ("executed", "edited", "automatic"):
        assert all(marker in str(hooks.written) for marker in new)
    desk.world.run_jobs(days=9)
    assert [marker for marker in new + old if marker in desk.stored()] == []


@pytest.mark.parametrize("fate", FATES)
def test_what_a_denied_read_holds_reaches_no_agent(desk, hooks, audience, fate):
    random = Random(fate)
    plain, secret = (f"m{random.getrandbits(80):020x}" for _ in range(2))
    hooks.hook = {"title": plain} | random.choice(HIDING_PLACES)(secret)
    # The system's own answer to a write is the agent's to read, so this one says nothing.
    hooks.echoing = False
    rule = "{name: private, tools: [hooks_get], effect: deny},"

    id, told = live(desk, hooks, audience, {"title": "New"}, fate, rule)
    received = audience.received(id) | {"the agent that asked": told}

    assert [who for who, text in received.items() if secret in text] == []
    # People review it, so the card's ordinary contents are theirs to see.
    readers = {who for who, text in received.items() if plain in text}
    assert readers <= {"a viewer", "Slack", "the export"}
