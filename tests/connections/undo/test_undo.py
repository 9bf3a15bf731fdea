"""An undo, from the press of the button to the system's state."""

from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import pytest

from greenroom.access import freeze
from greenroom.gate.proposals.autonomy import Evidence
from tests.connections.sets.conftest import refused
from tests.connections.sets.tracker import create, delete, notify, result_of, update
from tests.upstream.fakes import JSON

REFUSAL = 422, JSON, {"error": "No"}
APPROVE_ALL = "{name: all, tools: [forge_update, forge_create], effect: auto_approve}"


def conflicts(team, undo):
    return [step.proposal_data.get("conflict") for step in team.look(undo).steps]


def test_an_undo_is_a_pending_proposal_with_the_old_values(team):
    team.ops.set_policy(APPROVE_ALL)
    held = team.did(update(1, title="New", state="closed"))
    assert team.look(held).ways_forward == ["undo"]

    undo = team.undo(held)

    shown = team.look(undo)
    assert (shown.status, shown.undoes) == ("pending", [held["proposal_id"]])
    rows = [(it["label"], it["before"], it["after"]) for it in shown.proposal_data["changes"]]
    assert rows == [("title", "New", "Issue 1"), ("state", "closed", "open")]
    assert team.issue(1) == ("New", "closed")
    assert team.run(undo) == ("executed", ["executed"])
    assert team.issue(1) == ("Issue 1", "open")
    assert (team.look(held).undone_by, team.look(held).ways_forward) == (shown.id, [])


def test_a_write_is_undone_once_and_its_undo_can_be_undone(team):
    held = team.did(update(1, title="New"))
    team.run(undo := team.undo(held))

    assert undo["proposal_id"] in refused("conflict", team.undo, held).message
    team.run(team.undo(undo))

    assert team.issue(1, "title") == ("New",)


def test_two_people_who_press_undo_at_once_get_one_undo(team):
    held = team.did(update(1, title="New"))
    people = [team.person("ada"), team.person("bo"), team.ops.owner]

    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda person: team.undo(held, person), people))

    pending = team.gate.call(team.ops.owner, "list_inbox", {"status": "pending"})
    assert {each["proposal_id"] for each in answers} == {each["id"] for each in pending}
    assert len(pending) == 1


def test_a_colleagues_change_to_another_field_stays(team):
    held = team.did(update(1, title="New", state="open"))
    team.forge.change(1, state="closed")

    assert team.run(team.undo(held)) == ("executed", ["executed"])
    assert team.issue(1) == ("Issue 1", "closed")


def test_a_conflict_is_left_out_unless_it_is_put_back(team):
    held = team.did(update(1, title="New"), update(2, title="Also new"))
    team.forge.change(1, title="Theirs")

    undo = team.undo(held)

    assert [bool(each and "title" in each) for each in conflicts(team, undo)] == [False, True]
    assert team.run(undo) == ("executed", ["executed", "dropped"])
    assert (team.issue(1, "title"), team.issue(2, "title")) == (("Theirs",), ("Issue 2",))
    rest = team.undo(held)
    assert "Put one back" in refused("conflict", team.approve, rest).message
    assert team.run(rest, {"drop": []}) == ("executed", ["executed"])
    assert team.issue(1, "title") == ("Issue 1",)


def test_a_change_after_the_undo_was_proposed_is_a_conflict_too(team):
    undo = team.undo(team.did(update(1, title="New"), update(2, title="Also new")))
    team.forge.change(1, title="Theirs")
    assert team.run(undo)[0] == "stale"

    team.take("reopen", undo)

    assert [bool(each) for each in conflicts(team, undo)] == [False, True]
    assert team.run(undo) == ("executed", ["executed", "dropped"])
    assert team.issue(1, "title") == ("Theirs",)


@pytest.mark.parametrize(("between", "left"), [(False, "Issue 1"), (True, "Theirs")])
def test_writes_to_one_field_go_back_as_far_as_a_colleagues(team, between, left):
    team.did(update(1, title="First"))
    if between:
        team.forge.change(1, title="Theirs")
    team.did(update(1, title="Second"))
    team.did(update(1, title="Third"))

    assert team.run(team.undo_agent())[0] == "executed"
    assert team.issue(1, "title") == (left,)


def test_what_was_created_and_then_changed_is_deleted(team):
    new = result_of(1)
    held = team.did(create(title="New"), update(new, state="closed"), notify(new))
    team.did(update(61, title="Renamed"))

    undo = team.undo_agent()

    assert [(it["proposal_id"], it["step"]) for it in undo["cannot_undo"]] == [
        (held["proposal_id"], 3),
        (held["proposal_id"], 2),
    ]
    assert team.look(undo).proposal_data["cannot_undo"] == undo["cannot_undo"]
    assert team.run(undo) == ("executed", ["executed", "executed"])
    assert 61 not in team.forge.issues


@pytest.mark.parametrize("hidden_by_the_agent", [False, True])
def test_deleting_what_a_colleague_has_since_changed_is_a_conflict(team, hidden_by_the_agent):
    team.did(create(title="New"))
    team.forge.change(61, cost=5)
    if hidden_by_the_agent:
        team.did(update(61, cost=6))

    assert "cost" in conflicts(team, team.undo_agent())[-1]


@pytest.mark.parametrize(
    ("step", "meanwhile", "reason"),
    [
        (update(1, title="New"), lambda it: it.change(1, title="Issue 1"), "already as it was"),
        (update(1, title="New"), lambda it: it.issues.pop(1), "no longer there"),
        (create(title="New"), lambda it: it.issues.pop(61), "no longer there"),
        (delete(1), lambda it: None, "No tool is known"),
    ],
)
def test_with_nothing_to_undo_it_says_why(team, step, meanwhile, reason):
    held = team.did(step)
    meanwhile(team.forge)

    assert reason in refused("conflict", team.undo, held).message


def test_only_what_has_run_can_be_undone(team):
    assert "pending" in refused("conflict", team.undo, team.call(update(1, title="New"))).message


@pytest.mark.parametrize("ending", ["rejected", "expired", "cancelled"])
def test_an_undo_that_does_not_run_frees_the_write(team, ending):
    held = team.did(update(1, title="New"))
    first = team.undo(held)
    if ending == "rejected":
        team.take("reject", first, reason="Not yet")
    elif ending == "cancelled":
        team.approve(first)
        team.take("cancel", first)
    else:
        team.world.clock.advance(days=8)

    second = team.undo(held)

    assert second["proposal_id"] != first["proposal_id"]
    assert team.run(second)[0] == "executed"
    assert team.issue(1, "title") == ("Issue 1",)


def test_after_an_undo_fails_midway_the_rest_is_undone_and_nothing_twice(team):
    held = team.did(*(update(number, title="New") for number in (1, 2, 3)))
    team.forge.answers[5] = REFUSAL
    first = team.undo(held)
    assert team.run(first) == ("upstream_error", ["executed", "failed", "waiting"])

    second = team.undo(held)

    assert second["proposal_id"] in refused("conflict", team.take, "retry", first).message
    assert team.run(second) == ("executed", ["executed", "executed"])
    assert team.forge.paths[3:] == [f"/issues/{number}" for number in (3, 2, 2, 1)]


def test_a_failed_undo_is_not_retried_over_a_colleagues_change(team):
    undo = team.undo(team.did(update(1, title="New"), update(2, title="New")))
    team.forge.answers[4] = REFUSAL
    team.run(undo)
    team.forge.change(1, title="Theirs")

    assert "reviewed again" in refused("conflict", team.take, "retry", undo).message
    team.take("reopen", undo)
    assert [each.status for each in team.look(undo).steps] == ["executed", "dropped"]


def test_a_set_that_stopped_is_undone_as_far_as_it_ran_and_cannot_go_on(team):
    team.forge.answers[2] = REFUSAL
    held = team.did(*(update(number, title="New") for number in (1, 2, 3)))
    assert team.look(held).ways_forward == ["retry", "reopen", "dismiss", "undo"]

    undo = team.undo(held)

    assert undo["proposal_id"] in refused("conflict", team.take, "retry", held).message
    assert team.run(undo) == ("executed", ["executed"])
    assert team.issue(1, "title") == ("Issue 1",)
    assert team.look(held).ways_forward == ["dismiss"]


def test_an_undo_needs_the_approvals_that_its_steps_rules_ask_for(team):
    held, ada, bo = team.did(create(title="New")), team.person("ada"), team.person("bo")
    team.ops.set_policy("{name: two, tools: [forge_delete], effect: review, approvals: 2}")

    undo = team.undo(held)

    assert team.approve(undo, by=ada).status == "pending"
    team.approve(undo, by=bo)
    assert team.ended(undo) == ("executed", ["executed"])


def test_a_reverse_that_is_denied_is_listed_and_the_rest_is_undone(team):
    held = team.did(update(1, title="New"), create(title="New"))
    team.ops.set_policy("{name: keep, tools: [forge_delete], effect: deny}")

    undo = team.undo(held)

    assert [it["reason"] for it in undo["cannot_undo"]] == [
        "The policy rule keep denies its reverse, forge_delete."
    ]
    assert team.run(undo) == ("executed", ["executed"])


def test_an_undo_is_proposed_during_a_freeze_and_runs_after_it(team):
    held = team.did(update(1, title="New"))
    freeze.freeze(team.gate, team.ops.owner, freeze.FreezeRequest())

    undo = team.undo(held)

    refused("denied", team.approve, undo)
    freeze.unfreeze(team.gate, team.ops.owner)
    assert team.run(undo)[0] == "executed"


def test_an_agent_can_neither_undo_nor_pass_a_set_off_as_an_undo(team):
    held = team.did(update(1, title="New"))
    agent = team.world.app.tokens.authenticate(f"Bearer {team.ops.token}")

    refused("forbidden", team.undo, held, agent)
    refused("invalid_input", team.propose, update(1, title="Old"), undo={"conflicts": {}})


def test_nothing_is_undone_in_a_connection_that_was_added_anew(team, tmp_path):
    held = team.did(update(1, title="New"))
    team.ops.cli("connection", "remove", "forge", "--yes")
    again = "--openapi", tmp_path / "tracker.json", "--base-url", team.forge.url
    team.ops.cli("connection", "add", "forge", *again)

    assert "another system" in refused("conflict", team.undo, held).message


def test_an_erased_write_cannot_be_undone(team):
    held = team.did(update(1, title="New"))
    team.gate.erase(team.ops.owner, [held["proposal_id"]])

    assert team.look(held).ways_forward == []
    assert "erased" in refused("conflict", team.undo, held).message


def test_a_text_with_a_key_in_it_is_masked_and_can_be_undone_until_that_is_erased(team):
    team.forge.change(1, title="password=made-up-words")
    held = team.did(update(1, title="Clean"))
    assert "secrets are erased" in team.look(held).proposal_data["undo_reason"]
    undo = team.undo(held)
    assert "made-up-words" not in team.look(undo).model_dump_json() + str(undo)
    team.take("reject", undo, reason="Later")

    team.world.run_jobs(days=8)

    assert "erased" in refused("conflict", team.undo, held).message


def test_undoing_an_automatic_approval_costs_the_token_its_autonomy(team):
    earned = "earned: {min_reviews: 2, min_ratio: 0.3, spot_check: 0}"
    team.ops.set_policy(f"{{name: trust, tools: [forge_update], effect: auto_approve, {earned}}}")
    reviewed = [team.did(update(number, title="New")) for number in (1, 2)]
    automatic = team.did(update(3, title="New"), update(4, title="New"))
    assert team.look(automatic).decision == "auto_approved"

    def verdicts():
        key = Evidence.key(token_id=team.look(automatic).token_id, tool="forge_update")
        return team.gate.view(team.ops.owner).get(key).verdicts

    team.run(team.undo(reviewed[0]))
    undo = team.undo(automatic)
    assert verdicts() == "11"
    team.run(undo)

    assert verdicts() == "110"
    assert team.call(update(5, title="New"))["proposal_status"] == "pending"


@pytest.mark.parametrize("together", [False, True])
def test_parts_that_touch_one_thing_run_in_order(team, monkeypatch, together):
    monkeypatch.setattr("greenroom.connections.sets.undo.MOST_STEPS", 2)
    team.ops.set_policy(APPROVE_ALL)
    before = deepcopy(team.forge.issues)
    team.did(create(title="New"))
    team.did(*(update(61, cost=number) for number in (1, 2, 3)))

    first, second = ({"proposal_id": id} for id in team.undo_agent()["proposal_ids"])

    assert first["proposal_id"] in team.look(second).blocked
    refused("conflict", team.approve, second)
    if together:
        team.ops.cli("inbox", "approve", first["proposal_id"], second["proposal_id"])
    else:
        team.approve(first)
        team.approve(second)
    assert team.ended(second) == ("executed", ["executed", "executed"])
    assert team.forge.issues == before


def test_if_a_part_is_rejected_the_next_does_not_run_as_it_was_shown(team, monkeypatch):
    monkeypatch.setattr("greenroom.connections.sets.undo.MOST_STEPS", 1)
    team.did(update(1, title="First"), update(1, title="Second"))
    first, second = ({"proposal_id": id} for id in team.undo_agent()["proposal_ids"])

    team.take("reject", first, reason="Keep it")

    assert team.ended(second)[0] == "stale"
    assert team.issue(1, "title") == ("Second",)


def test_an_agents_writes_count_from_when_they_ran(team):
    team.did(update(1, title="Long ago"))
    late = team.call(update(2, title="Approved late"))
    team.world.clock.advance(hours=3)
    team.run(late)
    other = team.world.app.tokens.authenticate(f"Bearer {team.world.token(team.ops.owner)}")
    team.run(team.world.call(other, "forge_update", number=3, body={"title": "Another agent's"}))

    steps = team.undo_agent(dry_run=True)["steps"]

    assert [each["proposal_id"] for each in steps] == [late["proposal_id"]]


def test_the_command_line_undoes_an_agents_writes(team, greenroom, capsys):
    held = team.did(update(2, title="New"))
    words = "undo", "ops", "--token", team.look(held).token_id, "--since", "2h"
    capsys.readouterr()

    dry = greenroom.json(*words, "--dry-run")
    assert [each["proposal_id"] for each in dry["steps"]] == [held["proposal_id"]]
    assert (dry["proposal_id"], team.look(held).undone_by) == (None, None)
    undo = greenroom.json(*words)

    again = team.ops.cli("inbox", "undo", held["proposal_id"])
    assert (again["proposal_id"], again["existing"]) == (undo["proposal_id"], True)
    assert greenroom.json(*words)["steps"] == []


@pytest.mark.parametrize(
    ("token", "since", "error"),
    [("nobody", "2h", "no token"), ("any", "2", "--since"), ("any", "2020-01-01", "its zone")],
)
def test_a_mistyped_token_or_time_is_refused(team, greenroom, token, since, error):
    assert error in greenroom.fails("undo", "ops", "--token", token, "--since", since)
