"""A person's own call runs what its preview showed or nothing, for every write tool."""

import re
from pathlib import Path

import pytest

import greenroom
from greenroom import Failure, Plan
from greenroom.packs.outreach.mail_records import Mailbox
from greenroom.packs.outreach.records import Enrollment
from tests.api.console.visitors import signed_in
from tests.properties.generators import GENERATORS

TRIES = 12
PAGES = {
    path: path.read_text()
    for path in Path(greenroom.__file__).parent.rglob("*.js")
    if "bundles" not in path.parts
}


class Desk:
    """The owner at the console."""

    def __init__(self, scene):
        self.browser = signed_in(scene.world, scene.app.people.owner_link())
        self.actions = f"/api/console/workspaces/{scene.owner.workspace.id}/actions"

    def preview(self, tool, arguments):
        return self.browser.post(f"{self.actions}/{tool}/preview", arguments)

    def act(self, tool, arguments, digest):
        return self.browser.post(f"{self.actions}/{tool}?digest={digest}", arguments)


def rewrite(scene, ref, change):
    def plan(state):
        change(record := state.get(ref))
        return Plan(save=[record])

    scene.gate.commit(scene.owner, "test", plan)


def queued(scene, **options):
    scene.gate.approve(scene.owner, scene.propose("generate_dm", scene.pair() | options))
    return scene.pair()


def ready(scene):
    return queued(scene, channel="dm")


def then(first, tool):
    def prepare(scene):
        getattr(scene, tool)(**first(scene))
        return scene.pair()

    return prepare


def in_doubt(scene):
    def lose(enrollment):
        enrollment.draft.proposal_id = None
        enrollment.draft.error = Failure(code=Failure.UNKNOWN, error="No answer.")

    pair = then(queued, "cancel_message")(scene)
    ids = {"influencer_id": pair["influencerId"], "campaign_id": pair["campaignId"]}
    rewrite(scene, Enrollment.key(**ids), lose)
    return pair | {"happened": True}


def held(scene):
    ready(scene)
    scene.upsert_influencer(handle="twin", email=scene.people[0]["email"], grade="X")
    return scene.pair() | {"block": "graded"}


def with_imap(scene):
    rewrite(scene, Mailbox.key(), lambda mailbox: setattr(mailbox, "imap_host", "127.0.0.1"))
    return {}


# These tools need more than their generator's stage. Each function returns the tool's arguments.
PREPARED = {
    "send_message_now": queued,
    "cancel_message": queued,
    "mark_dm_sent": ready,
    "unmark_dm_sent": then(ready, "mark_dm_sent"),
    "resend_message": then(queued, "cancel_message"),
    "resolve_message": in_doubt,
    "release_dm": held,
    "check_replies": with_imap,
    "answer_check": lambda s: {"influencerId": s.people[0]["id"], "notes": "", "mayContact": False},
}
# Only the agent that made a proposal can withdraw it.
TOOLS = [tool for tool in GENERATORS if tool != "withdraw_proposal"]


def previewed(scene, tool):
    """A desk, arguments that the tool accepts, and their preview."""
    generator = GENERATORS[tool]
    scene.stage(generator.stage)
    desk = Desk(scene)
    for _ in range(TRIES):
        reply = desk.preview(tool, arguments := PREPARED.get(tool, generator.arguments)(scene))
        if reply.status == 200 and reply.json["summary"] != "This is already done.":
            return desk, arguments, reply.json
    pytest.fail(f"{tool} was never accepted: {reply.text}")


@pytest.mark.parametrize("tool", TOOLS)
def test_a_write_runs_with_its_previews_digest_and_with_no_other(scene, tool):
    desk, arguments, shown = previewed(scene, tool)
    assert shown["summary"]
    assert shown["destructive"] == scene.tool(tool).destructive
    rows, sent = len(scene.world.audit(scene.owner)), scene.sent
    scene.clock.advance(seconds=3)

    outdated = desk.act(tool, arguments, "an.older-preview")
    assert outdated.refusal == (409, "conflict")
    assert outdated.json["details"]["preview"]["changes"] == shown["changes"]
    assert (len(scene.world.audit(scene.owner)), scene.sent) == (rows, sent)

    assert desk.act(tool, arguments, shown["digest"]).status == 200
    assert tool in [row.tool for row in scene.world.audit(scene.owner)[rows:]]


def retitle(scene, call):
    id = call.get("challengeId") or call["challengeIds"][0]
    scene.update_challenge(challengeId=id, updates={"title": "Their title"})


def rename(scene, _):
    scene.set_round_name(name="Their name")


def reject(scene, call):
    id = call.get("challengeId") or scene.ideas[0]
    scene.set_challenge_status(challengeId=id, status="rejected")


def correct(scene, call):
    id = call.get("challengeId") or scene.ideas[0]
    scene.correct_result(challengeId=id, result="voided")


def readdress(scene, _):
    scene.update_influencer(influencerId=scene.people[0]["id"], email="theirs@example.com")


def send_again(scene, call):
    scene.cancel_message(**call)
    scene.clock.advance(seconds=1)
    scene.resend_message(**call)


# For each tool that a dialog calls, what someone else does while that dialog is open.
MEANWHILE = {
    "take_down_challenge": reject,
    "ban_viewer": lambda s, call: s.suggest("One more", call["authorId"].removeprefix("name:")),
    "set_challenge_status": retitle,
    "update_challenge": retitle,
    "open_vote": retitle,
    "start_challenge": retitle,
    "reopen_vote": reject,
    "undo_challenge": correct,
    "correct_result": correct,
    "complete_round": correct,
    "cancel_round": correct,
    "set_round_name": rename,
    "generate_round_name": rename,
    "update_campaign": lambda s, _: s.update_campaign(campaignId=s.campaign, name="Theirs"),
    "update_influencer": readdress,
    "allow_address": readdress,
    "delete_influencer": lambda s, call: s.update_influencer(**call, grade="X"),
    "cancel_message": send_again,
}


@pytest.mark.parametrize("tool", MEANWHILE)
def test_a_changed_plan_runs_nothing_until_its_new_preview_is_confirmed(scene, tool):
    desk, arguments, shown = previewed(scene, tool)
    MEANWHILE[tool](scene, arguments)
    rows = len(scene.world.audit(scene.owner))

    refused = desk.act(tool, arguments, shown["digest"])
    assert (refused.status, len(scene.world.audit(scene.owner))) == (409, rows)
    assert desk.act(tool, arguments, refused.json["details"]["preview"]["digest"]).status == 200


def test_pages_reach_write_tools_only_through_the_code_that_binds_them(scene):
    writes = {tool.name for tool in scene.write_tools()}
    named = {word for text in PAGES.values() for word in re.findall(r'"(\w+)"', text)} & writes
    assert {"take_down_challenge", "delete_influencer"} <= named <= set(TOOLS)
    assert {tool for tool in named if scene.tool(tool).destructive} <= MEANWHILE.keys()
    read = {tool for text in PAGES.values() for tool in re.findall(r'\.read\(\s*"(\w+)"', text)}
    assert "get_board" in read
    assert not read & writes
    posting = {path.name for path, text in PAGES.items() if re.search('[`"]actions/', text)}
    assert posting == {"actions.js", "workspace.js"}
