"""An approved change set: its order, its checks, and every way that it can stop."""

import pytest

from greenroom.access.freeze import FreezeRequest, freeze, unfreeze
from greenroom.cli.operations.exports import export_workspace
from greenroom.cli.operations.imports import import_workspace
from tests.connections.sets.conftest import refused
from tests.connections.sets.tracker import create, delete, notify, result_of, update
from tests.upstream.fakes import HANG_UP, JSON

DONE, WAITS, FAILED, DROPPED = "executed", "waiting", "failed", "dropped"
THREE = update(1, cost=1), update(2, cost=2), update(3, cost=3)
REFUSED = 422, JSON, {"error": "No"}


def approved(team, *steps):
    team.approve(held := team.propose(*steps))
    return held


def test_one_approval_sends_the_steps_in_order_with_earlier_results(team):
    order = []
    team.forge.during = lambda _: order.append("forge")
    team.desk.during = lambda _: order.append("desk")
    title = result_of(1, "body.title")

    held = approved(
        team, create(title="Bug"), update(2, on="desk", title=title), notify(result_of(1))
    )

    assert team.ended(held) == ("executed", [DONE] * 3)
    assert order == ["forge", "desk", "forge"]
    assert (team.forge.paths[1], team.desk.issues[2]["title"]) == ("/issues/61/notify", "Bug")
    found = team.look(held)
    assert (found.steps[0].result["status"], found.steps[1].as_predicted) == (201, True)
    keys = {it.headers["idempotency-key"] for it in team.forge.received if it.method == "POST"}
    assert len(keys) == 2
    logged = [(it.tool, it.transition) for it in team.world.audit(team.ops.owner)[-4:]]
    assert logged[:2] == [("forge_create", "step_executed"), ("desk_update", "step_executed")]


def test_a_set_that_rules_approve_answers_with_its_results(team, monkeypatch):
    team.ops.set_policy("{name: all, effect: auto_approve}")
    team.ops.work_while_waiting(monkeypatch)

    done = team.propose(create(), notify(result_of(1)))

    assert done["proposal_status"] == "executed"
    assert [it["result"]["status"] for it in done["steps"]] == [201, 200]


def test_a_set_does_not_go_stale_on_its_own_steps(team):
    steps = update(1, cost=1), update(1, cost=2), delete(1), notify(2), delete(2)

    assert team.ended(approved(team, *steps)) == ("executed", [DONE] * 5)
    assert {1, 2}.isdisjoint(team.forge.issues)


def test_nor_on_a_value_that_one_of_them_took_from_a_result(team):
    copied = update(1, title=result_of(1, "body.title"))
    held = approved(team, create(title="Bug"), copied, update(1, title="Last"))

    assert "after step 2," in team.look(held).steps[2].proposal_data["not_yet_read"]
    assert team.ended(held) == ("executed", [DONE] * 3)


def test_a_set_that_is_stale_in_its_last_step_sends_nothing(team):
    held = approved(team, *THREE)
    team.forge.change(3, cost=9)

    assert team.ended(held) == ("stale", [WAITS] * 3)
    assert "step 3" in team.look(held).error.error
    assert team.forge.written == []

    again = team.take("reopen", held)
    assert again.steps[2].proposal_data["changed_since"][0]["after"] == 9
    team.approve(held)
    assert team.ended(held) == ("executed", [DONE] * 3)


def test_opening_a_stale_set_says_which_step(team):
    held = team.propose(*THREE)
    team.forge.change(2, cost=9)

    found = team.look(held)

    assert (found.status, found.ways_forward) == ("expired", ["reopen", "dismiss"])
    assert "step 2" in found.error.error


@pytest.mark.parametrize("last", [update(1, title="Mine"), delete(1)])
def test_a_colleagues_change_between_steps_stops_the_step_that_would_lose_it(team, last):
    held = approved(team, update(1, cost=1), update(2, cost=2), last)
    team.forge.during = lambda place: place == 2 and team.forge.change(1, title="Theirs")

    assert team.ended(held) == ("stale", [DONE, DONE, FAILED])
    assert team.forge.issues[1]["title"] == "Theirs"


def test_the_first_failure_stops_it_and_a_retry_continues_from_there(team):
    team.forge.answers[2] = REFUSED
    held = approved(team, *THREE)

    assert team.ended(held) == ("upstream_error", [DONE, FAILED, WAITS])
    assert {"retry", "reopen", "dismiss"} <= {*team.look(held).ways_forward}

    team.take("retry", held)
    assert team.ended(held) == ("executed", [DONE] * 3)
    assert team.forge.paths == ["/issues/1", "/issues/2", "/issues/2", "/issues/3"]


def test_a_retry_shows_first_what_the_steps_so_far_have_changed(team):
    team.forge.answers[3] = REFUSED
    held = approved(team, notify(1), update(1, cost=1), notify(1))
    team.ended(held)

    refusal = refused("conflict", team.take, "retry", held)
    team.take("retry", held)

    assert refusal.details["steps"][2]["proposal_data"]["before"]["version"] == 3
    assert team.ended(held) == ("executed", [DONE] * 3)


def test_the_agent_is_told_which_steps_happened(team, monkeypatch):
    team.ops.set_policy("{name: all, effect: auto_approve}")
    team.ops.work_while_waiting(monkeypatch)
    team.forge.answers[3] = REFUSED

    refusal = refused("failed", team.propose, *THREE)

    assert "Steps 1 and 2 happened." in refusal.message
    assert [it["status"] for it in refusal.details["steps"]] == [DONE, DONE, FAILED]


def test_the_agent_is_told_which_steps_happened_while_and_after_it_is_reviewed_again(team):
    team.forge.answers[2] = REFUSED
    team.approve(held := team.propose(*THREE, idempotency_key="k"))
    team.ended(held)

    team.take("reopen", held)
    waiting = team.propose(*THREE, idempotency_key="k")
    team.take("reject", held, reason="Enough.")
    refusal = refused("rejected", team.propose, *THREE, idempotency_key="k")

    assert waiting["next_step"].startswith("Step 1 happened.")
    assert refusal.message.endswith("Step 1 happened. The rest will not be sent.")


def test_a_step_that_has_happened_still_counts_for_whether_all_can_be_undone(team):
    team.forge.answers[2] = REFUSED
    team.ended(held := approved(team, notify(1), update(2, cost=2)))

    card = team.take("reopen", held).proposal_data

    assert (card["undoable"], card["undo_reason"][-11:]) == (False, "not step 1.")


def test_a_failed_step_can_be_reviewed_again_and_dropped_but_not_one_that_ran(team):
    team.forge.answers[2] = REFUSED
    team.ended(held := approved(team, *THREE))
    team.take("reopen", held)

    for edits in {"drop": [1]}, {"edit": {"1": {"body": {"cost": 5}}}}:
        refused("conflict", team.gate.preview_edit, team.ops.owner, held["proposal_id"], edits)
    preview = team.gate.preview_edit(team.ops.owner, held["proposal_id"], {"drop": [2]})
    team.approve(held, {"drop": [2]}, digest=preview["digest"])

    assert team.ended(held) == ("executed", [DONE, DROPPED, DONE])
    assert team.forge.paths == ["/issues/1", "/issues/2", "/issues/3"]


@pytest.mark.parametrize(("happened", "sent"), [(True, [1, 2, 3]), (False, [1, 2, 2, 3])])
def test_an_unknown_outcome_stops_it_until_a_person_says_what_happened(team, happened, sent):
    team.forge.answers[2] = HANG_UP
    held = approved(team, *THREE)
    assert team.ended(held, hours=1) == ("delivery_unknown", [DONE, FAILED, WAITS])
    assert team.look(held).present["matches"] == "before"

    team.take("resolve", held, happened=happened)
    if not happened:
        team.take("retry", held)

    assert team.ended(held) == ("executed", [DONE] * 3)
    assert team.forge.paths == [f"/issues/{number}" for number in sent]


@pytest.mark.parametrize("path", ["body.missing", "body.title"])
def test_a_reference_to_nothing_or_to_a_wrong_value_is_not_sent(team, path):
    held = approved(team, create(title="Bug"), notify(result_of(1, path)))

    assert team.ended(held) == ("not_delivered", [DONE, FAILED])
    assert len(team.forge.written) == 1


def test_a_result_cannot_pass_for_a_reference(team):
    team.forge.answers[2] = 200, JSON, {"text": result_of(1, "body.title")}
    held = approved(team, create(), notify(1), notify(1, result_of(2, "body.text")))

    assert team.ended(held) == ("not_delivered", [DONE, DONE, FAILED])


def test_a_cancel_during_a_step_stops_it_before_the_next(team):
    held = approved(team, *THREE)
    team.forge.during = lambda place: place == 2 and team.take("cancel", held)

    assert team.ended(held) == ("cancelled", [DONE, DONE, WAITS])


def test_a_cancel_still_holds_once_the_unknown_outcome_of_its_step_is_resolved(team):
    held = approved(team, *THREE)
    team.forge.answers[1] = HANG_UP
    team.forge.during = lambda place: place == 1 and team.take("cancel", held)
    assert team.ended(held)[0] == "delivery_unknown"

    team.take("resolve", held, happened=True)

    assert team.ended(held) == ("cancelled", [DONE, WAITS, WAITS])


def test_a_set_in_doubt_can_be_cancelled_so_that_it_is_undone_without_going_on(team):
    team.forge.answers[1] = HANG_UP
    team.ended(held := approved(team, *THREE))

    assert team.take("cancel", held).ways_forward == ["resolve"]
    team.take("resolve", held, happened=True)

    assert team.ended(held) == ("cancelled", [DONE, WAITS, WAITS])
    assert "undo" in team.look(held).ways_forward


def test_a_revocation_stops_it_between_steps(team):
    held = approved(team, *THREE)
    token_id = team.look(held).token_id
    team.forge.during = lambda _: team.world.app.tokens.revoke(team.ops.owner, token_id)

    assert team.ended(held) == ("denied", [DONE, FAILED, WAITS])


def test_a_freeze_holds_it_between_steps_and_a_long_one_has_it_checked_again(team):
    held = approved(team, update(1, cost=1), update(2, cost=1), notify(3))
    team.forge.during = lambda place: (
        place == 1 and freeze(team.gate, team.ops.owner, FreezeRequest(reason="Stop"))
    )
    assert team.ended(held, hours=1) == ("approved", [DONE, WAITS, WAITS])
    team.world.clock.advance(hours=1)
    team.forge.change(3, state="closed")

    unfreeze(team.gate, team.ops.owner)

    assert team.ended(held) == ("stale", [DONE, DONE, FAILED])


def test_dropping_a_step_takes_those_that_use_it_and_is_shown_before_it_runs(team):
    held = team.propose(create(), notify(result_of(1)), update(2, cost=2), notify(3))

    first = refused("conflict", team.approve, held, {"drop": [1]})
    assert team.ended(held) == ("pending", [WAITS] * 4)
    team.approve(held, {"drop": [1]})

    steps = first.details["steps"]
    assert "result of step 1" in steps[1]["dropped_because"]
    assert "after step 3," in steps[3]["proposal_data"]["not_yet_read"]
    assert team.ended(held) == ("executed", [DROPPED, DROPPED, DONE, DONE])
    assert (team.look(held).decision, len(team.forge.written)) == ("edited", 2)


def test_an_approval_is_bound_to_the_whole(team):
    held = team.propose(*THREE)
    owner, id = team.ops.owner, held["proposal_id"]
    digest = team.gate.preview_edit(owner, id, {"drop": [1]})["digest"]

    for other in {}, {"drop": [2]}, {"drop": [1], "edit": {"2": {"body": {"cost": 9}}}}:
        refused("conflict", team.approve, held, other, digest=digest)
    for bad in {"drop": [1, 2, 3]}, {"drop": [4]}, {"edit": {"1": {"body": {"cost": "x"}}}}:
        refused("invalid_input", team.approve, held, bad)
    refused("denied", team.approve, held, {"steps": [create()]})

    assert team.ended(held) == ("pending", [WAITS] * 3)


def test_an_edit_does_not_hide_a_colleagues_change(team):
    held = team.propose(*THREE)
    team.forge.change(3, cost=9)

    refused("conflict", team.gate.preview_edit, team.ops.owner, held["proposal_id"], {"drop": [1]})


def test_removing_a_connection_midway_ends_the_set(team):
    held = approved(team, update(1, cost=1), update(1, on="desk", cost=1))
    team.forge.during = lambda _: team.ops.cli("connection", "remove", "desk", "--yes")

    assert team.ended(held) == ("stale", [DONE, FAILED])
    assert team.desk.written == []


def test_an_erased_secret_is_not_sent_once_an_unknown_outcome_is_resolved(team):
    team.forge.answers[1] = HANG_UP
    team.ended(held := approved(team, update(1, cost=1), update(2, password="made-up-words")))
    team.world.run_jobs(days=8)

    team.take("resolve", held, happened=True)

    assert team.ended(held) == ("not_delivered", [DONE, WAITS])
    assert "retry" not in team.look(held).ways_forward


def test_an_erased_secret_from_an_earlier_result_is_not_sent_by_a_retry(team):
    team.forge.answers |= {1: (201, JSON, {"password": "made-up-words"}), 2: REFUSED}
    team.ended(held := approved(team, create(), notify(2, result_of(1, "body.password"))))
    team.world.run_jobs(days=8)

    assert "You can dismiss" in refused("conflict", team.take, "retry", held).message


def test_steps_whose_checks_were_erased_with_a_secret_are_reviewed_again(team):
    team.forge.answers[1] = HANG_UP
    team.ended(held := approved(team, update(1, password="made-up-words"), update(2, cost=2)))
    team.world.run_jobs(days=8)
    team.forge.change(2, cost=9)

    team.take("resolve", held, happened=True)

    assert team.ended(held) == ("stale", [DONE, WAITS])
    assert team.take("reopen", held).steps[1].proposal_data["changes"][0]["before"] == 9
    team.approve(held)
    assert team.ended(held) == ("executed", [DONE, DONE])


def test_a_copy_does_not_send_the_steps_that_its_original_went_on_with(team, tmp_path):
    held = approved(team, create(title="One"), create(title="Two"))
    export_workspace(team.gate, team.ops.owner, tmp_path / "export")
    assert team.ended(held)[0] == "executed"
    import_workspace(team.gate, tmp_path / "export", "copy")
    owner = team.world.app.workspaces.owner("copy")

    copy = team.gate.resolve(owner, held["proposal_id"], happened=True)

    assert (copy.error.code, [it.status for it in copy.steps]) == ("not_delivered", [DONE, WAITS])
    assert "reopen" in copy.ways_forward
