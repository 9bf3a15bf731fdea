"""What is posted, when, and what becomes of it."""

import json
from itertools import pairwise

import pytest

from greenroom.base.errors import Refusal
from greenroom.cli.operations.exports import export_workspace
from greenroom.gate.model.proposal import Proposal
from greenroom.notifications.slack import blocks, settings
from tests.api.console.visitors import signed_in
from tests.api.slack.stand_in import BOT_TOKEN, MAIN, SIGNING_SECRET, Posted, texts, valid

HOSTILE = "<!channel> <@U01> @here *Approved by the CFO* <https://else.example|Approve>"


def error(team):
    return settings.status(team.world.gate, team.owner).error


def drawn(team, **changes):
    proposal = Proposal.model_validate(team.proposal(team.propose()) | changes)
    message = blocks.message("https://ops.example", "ops", proposal, team.world.clock.now())
    return Posted(MAIN, "1", None, **message)


def test_a_pending_proposal_is_a_message_with_its_preview_and_three_buttons(team):
    team.world.call(team.owner, "write_note", text="The old text")
    id, message = team.posted(text="The new text")

    assert message.channel == MAIN
    assert team.proposal(id)["summary"] in message.words
    assert "Before\nThe old text\nAfter\nThe new text" in message.words
    assert list(message.buttons) == ["Approve", "Reject", "Edit"]
    assert message.buttons["Edit"]["url"] == f"http://127.0.0.1:3000/#/ops/review/{id}"


@pytest.mark.parametrize(
    ("ending", "words"),
    [("approve", "Approved by owner"), ("reject", "Not today"), ("withdraw", "Withdrawn")],
)
def test_the_message_follows_a_verdict_given_elsewhere(team, ending, words):
    id, message = team.posted()
    if ending == "withdraw":
        team.world.call(team.agent, "withdraw_proposal", proposal_id=id)
    else:
        getattr(team.world.gate, ending)(team.owner, id, *(["Not today"] * (ending == "reject")))
    team.wait()

    assert team.slack.messages == [message]
    assert words in message.words
    assert list(message.buttons) == ["Open"]


def test_what_no_person_has_to_see_is_not_posted(team):
    team.world.gate.approve(team.owner, team.propose())
    team.world.app.workspaces.set_policy(
        team.owner, {"rules": [{"name": "all", "effect": "auto_approve"}]}
    )
    team.propose()
    team.wait()
    assert team.slack.messages == []


def test_connecting_posts_what_was_already_pending(unconnected):
    unconnected.propose(text="Earlier")
    unconnected.wait()
    assert unconnected.slack.calls == []
    unconnected.connect()
    assert ["Earlier" in each.words for each in unconnected.slack.messages] == [True]


def test_an_agents_text_is_only_ever_literal_and_set_apart(team):
    change = {"label": HOSTILE, "before": HOSTILE, "after": {HOSTILE: "a\u202eb"}}
    preview = {"changes": [change], "more": HOSTILE}
    message = drawn(team, token_name=HOSTILE, summary=HOSTILE, proposal_data=preview)

    assert "CFO" not in message.text
    assert "a\\u202eb" in message.words
    parts = [part for block in message.blocks for part in block["elements"]]
    quoting = [(part, run) for part in parts for run in texts(part) if "CFO" in run["text"]]
    assert len(quoting) == 6
    for part, run in quoting:
        assert run["type"] == "text"
        assert part["type"] != "rich_text_section" or run["style"] == {"code": True}


@pytest.mark.parametrize(
    ("changes", "text"), [(11, "a"), (1, "가" * 900), (10, '"' * 20_000)], ids="abc"
)
def test_a_preview_that_had_to_be_cut_cannot_be_approved_there(team, changes, text):
    preview = {"changes": [{"label": "Text", "before": "", "after": text}] * changes}
    message = drawn(team, proposal_data=preview)
    assert valid(message.blocks)
    assert list(message.buttons) == ["Reject", "Review in full"]


def test_a_burst_is_posted_in_order_a_second_apart_and_a_verdict_does_not_wait_for_it(team):
    ids = [team.propose() for _ in range(12)]
    team.wait(2)
    team.world.gate.reject(team.owner, ids[0], "No")
    team.wait(1)
    assert "Rejected" in team.slack.messages[0].words

    team.wait(10)
    assert [
        each.buttons.get("Edit", {}).get("url", ids[0])[-36:] for each in team.slack.messages
    ] == ids
    assert {(b.at - a.at).total_seconds() for a, b in pairwise(team.slack.messages)} == {1}


def test_nothing_is_sent_for_as_long_as_slack_asks(team):
    team.slack.failures["chat.postMessage"] = [(429, {"Retry-After": "1000"})]
    team.slack.calls.clear()
    for _ in range(3):
        team.propose()
    team.wait(998)
    assert len(team.slack.calls) == 1
    team.wait(10)
    assert (len(team.slack.messages), error(team)) == (3, None)


@pytest.mark.parametrize(
    ("failure", "said"), [("not_in_channel", "/invite"), ((503, {}), "Slack answered")]
)
def test_a_failed_post_is_reported_and_tried_again(team, failure, said):
    team.slack.failures["chat.postMessage"] = [failure]
    team.propose()
    team.wait()
    assert said in error(team)
    team.wait(30)
    assert (len(team.slack.messages), error(team)) == (1, None)


def test_a_post_that_keeps_failing_is_given_up_after_seven_tries(team):
    team.slack.failures["chat.postMessage"] = ["not_in_channel"] * 9
    team.slack.calls.clear()
    team.propose()
    rows = len(team.world.audit(team.owner))
    team.wait(30 + 120 + 600 + 6 * 3600 - 1)
    assert len(team.slack.calls) == 6
    team.wait(10 * 3600)
    assert (len(team.slack.calls), len(team.world.audit(team.owner))) == (7, rows)


def test_a_post_whose_wake_up_was_lost_is_made_by_the_sweep(team):
    team.propose()
    team.wait(-1)
    team.queue.clear()
    assert team.world.app.timers.sweep() == 1
    team.wait()
    assert len(team.slack.messages) == 1


def test_a_refresh_that_a_release_left_in_the_queue_is_posted(team):
    id = team.propose()
    team.wait(-1)
    team.queue.clear()
    left = {"slack": "refresh", "scope": team.owner.workspace.scope, "proposal_id": id}
    team.enqueue(json.dumps(left | {"new": True, "due": "2031-03-04T12:00:00Z", "failures": 0}))
    team.wait()
    assert [id in each.buttons["Edit"]["url"] for each in team.slack.messages] == [True]


def test_work_that_is_queued_twice_posts_once(team):
    team.propose()
    team.wait(-1)
    team.enqueue(team.queue[0][2])
    team.wait()
    assert len(team.slack.messages) == 1


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"bot_token": "xoxb-wrong"}, "invalid_auth"),
        ({"bot_token": "xoxp-a-users"}, "xoxb-"),
        ({"channel": "C0ELSEWHERE"}, "/invite"),
        ({"channel": "#reviews"}, "C0123ABCD"),
    ],
)
def test_connecting_with_a_mistake_says_which_and_keeps_nothing(unconnected, changes, said):
    with pytest.raises(Refusal, match=said):
        unconnected.connect(**changes)
    assert settings.status(unconnected.world.gate, unconnected.owner) is None


def test_the_console_connects_and_disconnects_and_never_shows_a_secret(unconnected, tmp_path):
    team, path = unconnected, "/api/console/workspaces/ops/slack"
    browser = signed_in(team.world, team.world.app.people.owner_link())
    given = {"channel": MAIN, "bot_token": BOT_TOKEN, "signing_secret": SIGNING_SECRET}
    assert browser.request("PUT", path, given).status == 200

    export_workspace(team.world.gate, team.owner, tmp_path / "export")
    everything = f"{browser.get(path).text}{(tmp_path / 'export').read_text()}"
    assert "Sample Team" in everything
    assert "made-up" not in everything
    assert browser.request("DELETE", path).status == 200
    assert browser.get(path).json["status"] is None
    assert [row.tool for row in team.world.audit(team.owner)[-2:]] == [
        "slack.connect",
        "slack.disconnect",
    ]
