from dataclasses import replace

import pytest

from tests.harness.world import START


@pytest.fixture
def history(world, owner, agent):
    """One proposal with each ending, by name, oldest first."""
    ids = {"auto": world.call(agent, "like")["proposal_id"]}
    for name in ("approved", "edited", "rejected", "withdrawn", "pending"):
        ids[name] = world.call(agent, "write_note", name=name, text="x")["proposal_id"]
    world.clock.advance(seconds=2)
    world.gate.approve(owner, ids["approved"])
    world.gate.approve(owner, ids["edited"], {"text": "y"})
    world.clock.advance(seconds=3)
    world.gate.reject(owner, ids["rejected"], "No")
    world.call(agent, "withdraw_proposal", proposal_id=ids["withdrawn"])
    return ids


def listed(world, caller, history, **query):
    names = {proposal_id: name for name, proposal_id in history.items()}
    return [names[each["id"]] for each in world.call(caller, "list_inbox", **query)]


def test_the_inbox_lists_by_status_or_decision_newest_first(world, agent, history):
    expected = {
        "pending": ["pending"],
        "approved": ["approved"],
        "edited": ["edited"],
        "auto_approved": ["auto"],
        "rejected": ["rejected"],
        "expired": ["withdrawn"],
        "executed": ["edited", "approved", "auto"],
        "failed": [],
        "all": [*reversed(history)],
    }

    assert {each: listed(world, agent, history, status=each) for each in expected} == expected
    page = listed(world, agent, history, status="all", before=history["rejected"], limit=2)
    assert page == ["edited", "approved"]


def test_a_token_sees_only_its_agent_types(world, owner, history, refused):
    liker = world.agent(owner, allowed_agent_types=["liking"])

    assert listed(world, liker, history, status="all") == ["auto"]
    assert [row["agent_type"] for row in world.call(liker, "get_agent_first_metrics")] == ["liking"]
    refused("not_found", world.call, liker, "get_proposal", proposal_id=history["pending"])
    refused("out_of_scope", world.call, liker, "list_inbox", agent_type="writing")


def test_a_page_is_cut_short_at_a_megabyte(world, agent):
    for number in range(6):
        world.call(agent, "write_note", name=str(number), text="x" * 190_000)

    assert len(world.call(agent, "list_inbox")) == 5


def test_metrics_count_a_proposal_on_the_day_it_was_made(world, owner, history):
    world.run_jobs(days=1)
    liking, writing = world.call(owner, "get_agent_first_metrics", days=2)

    assert writing == {
        "agent_type": "writing",
        "day": START.date().isoformat(),
        "proposed": 5,
        "approved": 1,
        "auto_approved": 0,
        "edited": 1,
        "rejected": 1,
        "expired": 2,
        "agent_first_ratio": 1 / 3,
        "human_approval_ratio": 1 / 3,
        "avg_review_latency_ms": 3000,
    }
    assert (liking["agent_first_ratio"], liking["human_approval_ratio"]) == (1, None)
    assert world.call(owner, "get_agent_first_metrics", days=1) == []


def test_only_its_own_pending_proposal_can_be_withdrawn(world, owner, agent, history, refused):
    other = world.agent(owner)

    refused("forbidden", world.call, other, "withdraw_proposal", proposal_id=history["pending"])
    refused("conflict", world.call, agent, "withdraw_proposal", proposal_id=history["approved"])


def test_waiting_ends_with_the_verdict(world, owner, agent, monkeypatch):
    pending = world.call(agent, "write_note", text="x")["proposal_id"]
    monkeypatch.setattr(world.clock, "sleep", lambda _: world.gate.approve(owner, pending))

    waited = world.call(agent, "get_proposal", proposal_id=pending, wait_seconds=20)

    assert waited["status"] == "executed"


@pytest.mark.parametrize(("may_wait", "seconds"), [(True, 3), (False, 0)])
def test_waiting_ends_on_time(world, agent, may_wait, seconds):
    pending = world.call(agent, "write_note", text="x")["proposal_id"]

    caller = replace(agent, may_wait=may_wait)
    waited = world.call(caller, "get_proposal", proposal_id=pending, wait_seconds=3)

    assert (waited["status"], (world.clock.now() - START).seconds) == ("pending", seconds)
