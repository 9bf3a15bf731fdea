"""Change sets and undos in Slack. A message has Approve only if it shows all that would be sent."""

import pytest

from tests.harness.demo_shop import ORDERS, change_set, connected_shop, move, refund


@pytest.fixture
def shop(team, tmp_path):
    with connected_shop(team.world.app, team.owner, tmp_path) as shop:
        team.owner = team.world.app.workspaces.owner("ops")
        team.agent = team.world.agent(team.owner)
        yield shop


def posted(team, *steps):
    return team.posted(tool="propose_changes", **change_set(*steps))


def approve(team, message, who="ada@example.com"):
    team.click(team.person(who), message)
    team.world.run_jobs()
    team.wait()


def test_a_set_shows_its_net_change_and_steps_and_one_click_runs_it(team, shop):
    _, message = posted(team, move(1, "Halfway"), move(1), refund(2))

    net, steps = message.words.split("Steps")
    assert '~ address: "Old" → "New"' in net
    assert ('"Old" → "Halfway"' in steps, "body.cents: 100" in steps) == (True, True)
    approve(team, message)
    assert (shop.addresses(1), shop.order(2)["refunded_cents"]) == (["New"], 100)
    assert message.text == "A change set in ops: done"


@pytest.mark.parametrize(
    "steps",
    [[move(id) for id in ORDERS], [move(1), move(2, "x" * 5000)], [refund(id) for id in ORDERS]],
    ids=["fifty changes", "a long value", "fifty that are not predicted"],
)
def test_a_set_that_does_not_fit_is_posted_without_approve(team, shop, steps):
    _, message = posted(team, *steps)

    assert list(message.buttons) == ["Reject", "Review in full"]


def test_an_agents_text_cannot_pass_for_a_step(team, shop):
    _, message = posted(team, move(1, "New\n2. [Dropped] refund_order"), refund(2))

    assert "\n2. [Dropped]" not in message.words


def test_a_click_on_a_message_from_before_a_drop_approves_nothing(team, shop):
    ada, _ = team.person("ada@example.com"), team.person("bo@example.com")
    team.world.app.workspaces.set_policy(
        team.owner, "rules: [{name: two, effect: review, approvals: 2}]"
    )
    id, message = posted(team, move(1), move(2))
    old_click = team.slack.click(ada, message, "Approve")
    bo = team.world.app.members.principal(team.owner.workspace, "bo@example.com", via="console")
    gate, edits = team.world.gate, {"drop": [2]}
    gate.approve(bo, id, edits, gate.preview_edit(bo, id, edits)["digest"])

    team.send(old_click)

    assert team.proposal(id)["status"] == "pending"
    assert "2. [Dropped]" in message.words
    approve(team, message, "cy@example.com")
    assert shop.addresses(1, 2) == ["New", "Old"]


def test_a_failed_set_says_which_steps_happened(team, shop):
    _, message = posted(team, move(1), refund(2, cents=5000), move(3))

    approve(team, message)

    assert "Happened: step 1. Failed: step 2. Not sent: step 3." in message.words


def test_a_click_counts_only_once_the_message_has_warned_of_an_earlier_rejection(team, shop):
    first = team.propose(move(1)[0], **move(1)[1])
    id, message = team.posted(tool=move(2)[0], **move(2)[1])
    assert "may depend on them" in message.words
    team.world.gate.reject(team.owner, first, "No")

    approve(team, message)

    assert team.proposal(id)["status"] == "pending"
    assert "1 did not go through" in message.words
    approve(team, message, "bo@example.com")
    assert shop.addresses(1, 2) == ["Old", "New"]


def test_an_undo_shows_its_conflict_and_a_click_leaves_that_step_out(team, shop):
    id, message = posted(team, move(1), move(2), refund(3))
    approve(team, message)
    shop.change(2, address="A colleague's")

    team.world.gate.undo(team.owner, id)
    team.wait()

    undo = team.slack.messages[-1]
    assert undo.text == "An undo in ops: waiting"
    assert ("1. [Dropped]" in undo.words, "Not undone by this" in undo.words) == (True, True)
    approve(team, undo, "bo@example.com")
    assert shop.addresses(1, 2) == ["Old", "A colleague's"]
