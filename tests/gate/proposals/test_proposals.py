import pytest


@pytest.fixture
def pending(world, agent):
    return world.call(agent, "write_note", text="hello")["proposal_id"]


def text(world, caller):
    return world.call(caller, "read_note")["text"]


def proposal(world, caller, proposal_id):
    return world.call(caller, "get_proposal", proposal_id=proposal_id)


def test_a_routine_write_is_a_proposal_approved_at_once(world, agent):
    result = world.call(agent, "like")

    assert (result["ok"], result["likes"], result["proposal_status"]) == (True, 1, "executed")
    stored = proposal(world, agent, result["proposal_id"])
    assert (stored["decision"], stored["decided_by"]) == ("auto_approved", "policy")
    assert stored["arguments"] == {"name": "first", "times": 1}
    assert stored["policy"] == {"version": 1, "rule": "routine", "spot_check": False}
    steps = [row["transition"] for row in stored["decisions"]]
    assert steps == ["proposed", "auto_approved", "executed"]


def test_a_pending_write_changes_nothing_and_claims_nothing(world, agent):
    result = world.call(agent, "write_note", text="hello")

    assert result["proposal_status"] == "pending"
    assert "ok" not in result
    assert result["proposal_id"] in result["next_step"]
    assert result["proposal_data"]["changes"] == [{"label": "Text", "before": "", "after": "hello"}]
    assert text(world, agent) == ""


def test_approval_executes_once_and_times_the_review(world, owner, pending, refused):
    world.clock.advance(seconds=3)
    approved = world.gate.approve(owner, pending)

    assert (approved.status, approved.decision) == ("executed", "approved")
    assert [row.latency_ms for row in approved.decisions] == [None, 3000, 0]
    assert text(world, owner) == "hello"
    second = refused("conflict", world.gate.reject, owner, pending, "Too late")
    assert "already approved by owner" in second.message
    assert world.alarms() == []


def test_an_edit_runs_the_reviewers_version_and_keeps_the_agents(world, owner, pending):
    edited = world.gate.approve(owner, pending, {"text": "hi"})

    assert edited.model_dump()["edits"] == {"text": {"before": "hello", "after": "hi"}}
    assert (edited.decision, edited.arguments["text"]) == ("edited", "hello")
    assert text(world, owner) == "hi"


def test_an_edit_that_changes_nothing_is_an_approval(world, owner, pending):
    assert world.gate.approve(owner, pending, {"text": " hello "}).decision == "approved"


@pytest.mark.parametrize("edit", [{"text": ""}, {"tool": "like"}, ["text"]])
def test_a_bad_edit_leaves_the_proposal_pending(world, owner, pending, refused, edit):
    refused("invalid_input", world.gate.approve, owner, pending, edit)

    assert proposal(world, owner, pending)["status"] == "pending"


def test_an_edit_cannot_get_round_a_deny_rule(world, owner, pending, refused):
    rule = {"name": "quiet", "when": "arguments.loud", "effect": "deny"}
    world.app.workspaces.set_policy(owner, {"rules": [rule]})

    refused("denied", world.gate.approve, owner, pending, {"loud": True})

    assert world.gate.approve(owner, pending).status == "executed"


@pytest.mark.parametrize(("newer", "reason"), [("newer", "has changed"), ("locked", "is locked")])
def test_a_stale_proposal_expires_instead_of_running(world, owner, pending, refused, newer, reason):
    world.call(owner, "write_note", text=newer)

    assert reason in refused("expired", world.gate.approve, owner, pending).message

    stale = proposal(world, owner, pending)
    assert (stale["status"], stale["decision"]) == ("expired", None)
    assert text(world, owner) == newer


def test_a_revoked_tokens_proposal_does_not_run(world, owner, agent, pending, refused):
    world.app.tokens.revoke(owner, agent.token_id)

    assert "revoked" in refused("expired", world.gate.approve, owner, pending).message


def test_an_overdue_proposal_is_expired_even_if_its_timer_is_late(world, owner, pending, refused):
    world.clock.advance(hours=24)

    assert world.call(owner, "list_inbox") == []
    assert [each["id"] for each in world.call(owner, "list_inbox", status="expired")] == [pending]
    refused("expired", world.gate.approve, owner, pending)
    assert text(world, owner) == ""


def test_an_unreviewed_proposal_expires_by_itself(world, owner, pending):
    world.run_jobs(hours=24)

    assert (world.audit(owner)[-1].transition, world.audit(owner)[-1].actor) == ("expired", "timer")


def test_people_make_no_proposal_but_are_audited(world, owner):
    result = world.call(owner, "write_note", text="mine")

    assert (result["ok"], result["proposal_id"]) == (True, None)
    assert (world.audit(owner)[-1].tool, world.audit(owner)[-1].actor) == ("write_note", "owner")
    assert world.call(owner, "get_agent_first_metrics") == []


def test_no_token_can_review(world, agent, pending, refused):
    refused("forbidden", world.gate.approve, agent, pending)
    refused("forbidden", world.gate.reject, agent, pending, "Mine")


def test_another_workspaces_proposal_is_not_found(world, pending, refused):
    stranger = world.workspace("other", ["notes"])

    refused("not_found", world.gate.approve, stranger, pending)
    refused("not_found", world.call, stranger, "get_proposal", proposal_id=pending)


def test_a_dry_run_makes_every_check_and_stores_nothing(world, owner, agent, refused):
    world.calls.clear()
    preview = world.call(agent, "write_note", text="hello", dry_run=True, idempotency_key="k")

    assert (preview["dry_run"], preview["policy_effect"]) == (True, "review")
    assert (preview["proposal_id"], preview["proposal_status"]) == (None, None)
    assert set(world.calls) <= {"GetItem", "BatchGetItem"}
    world.call(owner, "write_note", text="locked")
    refused("conflict", world.call, agent, "write_note", text="hello", dry_run=True)
    assert world.call(owner, "list_inbox", status="all") == []


def test_the_daily_cap_stops_only_new_proposals(world, owner, agent, refused):
    world.app.workspaces.change(owner, {"daily_cap": 1})
    world.call(agent, "like", dry_run=True)
    world.call(agent, "like", idempotency_key="k")

    assert refused("daily_cap", world.call, agent, "like").retry_after == 12 * 3600 + 1
    assert world.call(agent, "like", idempotency_key="k")["replayed"]
    assert world.call(owner, "like")["likes"] == 2
    world.clock.advance(hours=12)
    assert world.call(agent, "like")["likes"] == 3


def test_what_no_transaction_could_hold_is_not_proposed(world, owner, agent, refused):
    refused("too_large", world.call, agent, "add_pad", sheets=89, dry_run=True)
    refused("too_large", world.call, agent, "add_pad", sheets=89)

    largest = world.call(agent, "add_pad", sheets=88)["proposal_id"]

    assert world.gate.approve(owner, largest).status == "executed"


def test_the_largest_plan_leaves_room_for_its_sponsors_lists(world, owner, refused):
    late = "reviewers: [$owner], escalate: {after_seconds: 60, to: [$admins]}"
    world.app.workspaces.set_policy(owner, f"rules: [{{name: late, effect: review, {late}}}]")
    agent = world.agent(owner, sponsor="mia@example.com")
    refused("too_large", world.call, agent, "add_pad", sheets=85)

    largest = world.call(agent, "add_pad", sheets=84)["proposal_id"]
    world.run_jobs(seconds=60)

    assert world.gate.approve(owner, largest).status == "executed"
