"""Groups' channels, two-person approval and escalation, as Slack shows them."""

import pytest

from greenroom.notifications.slack import settings
from tests.api.slack.stand_in import FINANCE, MAIN

TWO_FROM_FINANCE = """
rules:
  - name: two
    effect: review
    reviewers: [finance]
    approvals: 2
    escalate: {after_seconds: 900, to: [leads]}
"""


@pytest.fixture
def people(team):
    groups = {"ana": "finance", "bo": "finance", "cy": "leads", "di": "leads"}
    ids = {name: team.person(f"{name}@example.com", groups=[groups[name]]) for name in groups}
    team.world.app.workspaces.set_policy(team.owner, TWO_FROM_FINANCE)
    return ids


def give_finance(team, channel):
    settings.set_group_channel(team.world.gate, team.owner, "finance", channel)


def test_it_takes_two_different_people_of_the_group(team, people):
    give_finance(team, FINANCE)
    id, message = team.posted()
    assert [each.channel for each in team.slack.messages] == [FINANCE]

    for name in ("cy", "ana", "ana"):
        team.click(people[name], message)
    assert team.slack.told[0][0] == people["cy"]
    assert "For finance. 1 of 2 approvals: ana@example.com." in message.words
    team.click(people["bo"], message)
    assert team.proposal(id)["status"] == "executed"
    assert "Approved by ana@example.com, bo@example.com." in message.words


def test_a_click_approves_only_the_preview_that_its_message_showed(team, people):
    id, message = team.posted(text="Six")
    stale = team.slack.click(people["bo"], message, "Approve")
    ana = team.world.app.members.principal(team.owner.workspace, "ana@example.com", "a test")
    team.world.gate.approve(ana, id, {"text": "Nine hundred"})
    team.send(stale)
    assert (team.proposal(id)["status"], len(team.slack.told)) == ("pending", 1)

    assert "After\nNine hundred" in message.words
    team.click(people["bo"], message)
    assert team.proposal(id)["status"] == "executed"


@pytest.mark.parametrize("own_channel", [True, False])
def test_the_new_reviewers_are_told_of_an_escalation_once(team, people, own_channel):
    give_finance(team, FINANCE if own_channel else None)
    _, first = team.posted()
    team.world.run_jobs(seconds=900)
    team.wait()
    team.click(people["cy"], first)

    [_, second] = team.slack.messages
    assert (second.channel, second.thread_ts) == (MAIN, None if own_channel else first.ts)
    assert "leads" in second.words
    assert "1 of 2 approvals: cy@example.com" in first.words


def test_a_groups_channel_that_the_app_is_not_in_hides_nothing(team, people):
    give_finance(team, "C0PRIVATE")
    assert team.posted()[1].channel == MAIN
    assert "C0PRIVATE" in settings.status(team.world.gate, team.owner).error
