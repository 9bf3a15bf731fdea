"""Clicks, from Slack's signed request to the verdict."""

import pytest

from greenroom.notifications.slack import settings


@pytest.fixture
def ana(team):
    return team.person("Ana@Example.com", groups=["finance"])


def test_a_click_approves_as_the_person_whose_address_slack_gives(team, ana):
    id, message = team.posted()
    team.click(ana, message)

    proposal = team.proposal(id)
    assert (proposal["status"], proposal["decided_by"]) == ("executed", "ana@example.com")
    assert "Slack" in str(proposal["decisions"])
    assert "Approved by ana@example.com" in message.words
    assert team.slack.told == []


def test_slack_is_answered_before_anything_is_decided(team, ana):
    id, message = team.posted()
    request = team.slack.signed(team.slack.click(ana, message, "Approve"))
    team.world.calls.clear()
    team.slack.calls.clear()

    assert team.post(*request).status == 200
    assert (team.world.calls, team.slack.calls) == (["GetItem", "GetItem"], [])
    assert len(team.queue) == 1
    assert team.proposal(id)["status"] == "pending"


def test_rejecting_asks_for_a_reason(team, ana):
    id, message = team.posted()
    team.click(ana, message, "Reject")
    assert team.proposal(id)["status"] == "pending"

    team.send(team.slack.submit(ana, "Wrong customer"))
    assert (team.proposal(id)["status"], team.proposal(id)["reason"]) == (
        "rejected",
        "Wrong customer",
    )


def test_a_dialog_that_did_not_open_is_explained(team, ana):
    team.slack.failures["views.open"] = ["expired_trigger_id"]
    team.click(ana, team.posted()[1], "Reject")
    assert "Click Reject again" in team.slack.told[0][1]


def test_the_link_decides_nothing(team, ana):
    id, message = team.posted()
    team.click(ana, message, "Edit")
    assert (team.proposal(id)["status"], team.slack.told) == ("pending", [])


def test_anyone_else_is_told_why_not(team):
    id, message = team.posted()
    removed = team.person("gone@example.com")
    team.world.app.members.remove(team.owner, "gone@example.com")
    for user, why in [
        (team.slack.member("stranger@example.com"), "stranger@example.com"),
        (removed, "gone@example.com"),
        (team.person("viewer@example.com", "viewer"), "reviews"),
        (team.person("new@example.com", is_email_confirmed=False), "no confirmed email"),
        (team.person("hidden@example.com", profile={}), "no confirmed email"),
        (team.person("guest@example.com", team_id="T0OTHER"), "members of Sample Team"),
    ]:
        team.click(user, message)
        assert team.slack.told[-1][0] == user
        assert why in team.slack.told[-1][1]
    assert team.proposal(id)["status"] == "pending"


def test_a_member_decides_their_own_agents_proposal_and_no_other(team):
    mia, app = team.person("mia@example.com", "member"), team.world.app
    app.workspaces.set_policy(
        team.owner, "rules: [{name: own, effect: review, reviewers: [$sponsor]}]"
    )
    other, others_message = team.posted()
    team.agent = team.world.agent(team.owner, sponsor="mia@example.com")
    own, own_message = team.posted()
    assert "For the admins." in others_message.words
    assert "For mia@example.com." in own_message.words

    team.click(mia, others_message)
    team.click(mia, own_message)

    assert "There is no proposal" in team.slack.told[0][1]
    assert [team.proposal(id)["status"] for id in (other, own)] == ["pending", "executed"]


def test_someone_who_has_not_joined_the_channel_is_told_directly(team):
    team.slack.failures["chat.postEphemeral"] = ["user_not_in_channel"]
    team.click(team.slack.member("stranger@example.com"), team.posted()[1])
    assert len(team.slack.told) == 1


def test_a_click_that_slack_cannot_put_a_name_to_is_not_lost_in_silence(team, ana):
    team.slack.failures["users.info"] = [(503, {})]
    team.click(ana, team.posted()[1])
    assert "Click again" in team.slack.told[0][1]


def test_only_a_fresh_signature_by_this_workspaces_app_is_taken(team, ana):
    payload = team.slack.click(ana, team.posted()[1], "Approve")
    body, headers = team.slack.signed(payload)
    team.world.workspace("other")
    elsewhere = payload["actions"][0] | {
        "value": payload["actions"][0]["value"].replace("ops", "other")
    }
    refused = [
        team.post(*team.slack.signed(payload, "another-secret")),
        team.post(body.replace(ana.encode(), b"U0999"), headers),
        team.post(body, headers | {"x-slack-signature": None}),
        team.post(*team.slack.signed(payload | {"actions": [elsewhere]})),
        *(team.post(junk, headers) for junk in (b"", b"\xff", b"payload=[]", b"payload=7")),
    ]
    team.world.clock.advance(seconds=302)
    refused.append(team.post(body, headers))
    settings.disconnect(team.world.gate, team.owner)
    refused.append(team.post(*team.slack.signed(payload)))

    assert {reply.status for reply in refused} == {401}
    assert team.queue == []


def test_a_repeated_delivery_counts_once(team, ana):
    id, message = team.posted()
    payload = team.slack.click(ana, message, "Approve")
    team.send(payload)
    rows = len(team.world.audit(team.owner))
    team.send(payload)
    assert (len(team.world.audit(team.owner)), team.slack.told) == (rows, [])
    assert team.proposal(id)["status"] == "executed"


def test_the_slower_of_two_reviewers_is_told_who_decided(team, ana):
    _, message = team.posted()
    late = team.slack.click(team.person("bo@example.com"), message, "Approve")
    team.click(ana, message)
    team.send(late)
    assert "already approved by ana@example.com" in team.slack.told[0][1]
