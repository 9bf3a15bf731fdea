import pytest


def test_a_key_replays_the_proposal_as_it_stands_now(world, owner, agent):
    first = world.call(agent, "write_note", text="hello", idempotency_key="k")
    world.gate.approve(owner, first["proposal_id"])

    again = world.gate.call(agent, "write_note", {"text": " hello", "name": "first"}, key="k")

    assert (again["proposal_id"], again["replayed"]) == (first["proposal_id"], True)
    assert (again["proposal_status"], again["ok"]) == ("executed", True)
    assert len(world.call(owner, "list_inbox", status="all")) == 1


@pytest.mark.parametrize(("tool", "arguments"), [("like", {"times": 2}), ("post_note", {})])
def test_a_key_cannot_be_used_for_another_call(world, agent, refused, tool, arguments):
    world.call(agent, "like", idempotency_key="k")

    refused("idempotency_conflict", world.gate.call, agent, tool, arguments, "k")


def test_a_key_belongs_to_its_token_and_lasts_seven_days(world, owner, agent):
    world.call(agent, "like", idempotency_key="k")

    assert world.call(world.agent(owner), "like", idempotency_key="k")["likes"] == 2
    world.clock.advance(days=7, seconds=-1)
    assert world.call(agent, "like", idempotency_key="k")["likes"] == 1
    world.clock.advance(seconds=1)
    assert world.call(agent, "like", idempotency_key="k")["likes"] == 3


def test_two_different_keys_in_one_call_are_refused(world, agent, refused):
    refused("invalid_input", world.gate.call, agent, "like", {"idempotency_key": "a"}, "b")


def test_a_persons_key_replays_too(world, owner):
    world.call(owner, "like", idempotency_key="k")
    again = world.call(owner, "like", idempotency_key="k")

    assert (again["likes"], again["replayed"]) == (1, True)


def test_without_a_key_two_calls_are_two_writes(world, agent):
    assert [world.call(agent, "like")["likes"] for _ in range(2)] == [1, 2]


def test_a_pending_call_is_not_proposed_twice_on_one_basis(world, owner, agent):
    first, second = (world.call(agent, "write_note", text="hello") for _ in range(2))
    world.call(owner, "write_note", text="newer")
    third = world.call(agent, "write_note", text="hello")

    assert (second["proposal_id"], second["replayed"]) == (first["proposal_id"], True)
    assert third["proposal_id"] != first["proposal_id"]


def test_a_rejection_answers_repeats_for_ten_minutes(world, owner, agent, refused):
    first = world.call(agent, "write_note", text="hello")["proposal_id"]
    world.gate.reject(owner, first, "Not today")

    repeat = refused("rejected", world.call, agent, "write_note", text="hello")

    assert (repeat.proposal_id, repeat.details["reason"]) == (first, "Not today")
    world.clock.advance(minutes=10)
    assert world.call(agent, "write_note", text="hello")["proposal_id"] != first


@pytest.mark.parametrize("edit", ["hi", "locked"])
def test_an_agent_cannot_undo_an_edit_by_repeating_itself(world, owner, agent, edit):
    first = world.call(agent, "write_note", text="hello")["proposal_id"]
    world.gate.approve(owner, first, {"text": edit})

    repeat = world.call(agent, "write_note", text="hello")

    assert (repeat["proposal_id"], repeat["replayed"]) == (first, True)
    assert f'"text":"{edit}"' in repeat["next_step"]


def test_a_denial_is_recorded_and_replays_as_a_rejection(world, owner, agent, refused):
    world.app.workspaces.set_policy(owner, "frozen")

    denial = refused("denied", world.call, agent, "like", idempotency_key="k")

    replay = refused("rejected", world.call, agent, "like", idempotency_key="k")
    assert replay.proposal_id == denial.proposal_id
    assert world.call(agent, "read_note")["likes"] == 0


def test_a_natural_key_reports_the_first_proposal(world, agent):
    first, second = (world.call(agent, "title_note") for _ in range(2))

    assert second == first | {"replayed": True}


def test_a_dry_run_of_a_repeat_shows_what_is_already_there(world, agent):
    world.call(agent, "title_note")

    preview = world.call(agent, "title_note", dry_run=True)

    assert (preview["ok"], preview["replayed"], preview["proposal_id"]) == (True, True, None)
