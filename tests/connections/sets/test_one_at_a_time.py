"""An agent that sends a task's writes one call at a time."""

from tests.connections.sets.conftest import refused
from tests.connections.sets.tracker import delete, notify, update
from tests.upstream.fakes import JSON


def change(team, held):
    found = team.look(held).proposal_data
    return [(row["before"], row["after"]) for row in found["changes"]], found.get("on_top_of")


def ending(team, held):
    return team.ended(held)[0]


def approve_together(team, *held):
    for earlier, each in reversed(list(zip([None, *held], held, strict=False))):
        team.approve(each, after=earlier and earlier["proposal_id"])


def test_a_second_write_is_previewed_on_top_of_the_first_and_both_run(team):
    first, second, third = map(team.call, (update(1, cost=1), update(1, cost=2), delete(1)))
    assert change(team, second) == ([(1, 2)], first["proposal_id"])

    for each in first, second, third:
        assert team.look(each).status == "pending"
        team.approve(each)
        assert ending(team, each) == "executed"


def test_the_second_cannot_go_first_unless_it_stands_alone(team):
    first, second, apart = map(
        team.call, (update(1, cost=1), update(1, cost=2), update(1, title="A"))
    )

    assert first["proposal_id"] in team.look(second).blocked
    refused("conflict", team.approve, second)
    team.approve(apart)

    assert (ending(team, apart), ending(team, second)) == ("executed", "pending")


def test_if_the_first_is_rejected_the_second_gets_a_fresh_preview(team):
    first, second = map(team.call, (update(1, cost=1), update(1, cost=2)))
    team.take("reject", first, reason="No.")

    refused("conflict", team.approve, second)
    assert change(team, second) == ([(0, 2)], None)
    team.approve(second)

    assert ending(team, second) == "executed"


def test_if_the_first_is_edited_or_fails_the_second_gets_a_fresh_preview(team):
    first, second = map(team.call, (update(1, cost=1), update(1, cost=2)))
    team.forge.answers[1] = 422, JSON, {}

    team.approve(first, {"body": {"cost": 7}})
    assert change(team, second) == ([(7, 2)], first["proposal_id"])
    assert ending(team, first) == "upstream_error"
    assert change(team, second) == ([(0, 2)], None)


def test_a_colleagues_change_still_makes_the_second_stale(team):
    first, second = map(team.call, (update(1, cost=1), delete(1)))
    team.approve(first)
    team.ended(first)
    team.forge.change(1, title="Theirs")

    assert ending(team, second) == "stale"


def test_a_write_that_a_rule_approves_and_another_tokens_are_previewed_alone(team):
    team.ops.set_policy("{name: small, when: 'arguments.body.cost == `2`', effect: auto_approve}")
    team.call(update(1, cost=100))
    other = team.world.agent(team.ops.owner)

    theirs = team.world.call(other, "forge_update", number=1, body={"cost": 50})
    mine = team.call(update(1, cost=2))

    assert change(team, theirs) == ([(0, 50)], None)
    assert (ending(team, mine), change(team, mine)) == ("executed", ([(0, 2)], None))


def test_approved_together_they_go_oldest_first_across_connections(team):
    order = []
    team.forge.during = lambda _: order.append("forge")
    team.desk.during = lambda _: order.append("desk")
    steps = update(1, cost=1), update(1, on="desk", cost=1), update(1, cost=2), notify(1)
    held = [team.call(each) for each in steps]

    approve_together(team, *held)

    assert [ending(team, each) for each in held] == ["executed"] * 4
    assert order == ["forge", "desk", "forge", "forge"]


def test_they_stop_at_the_first_failure_and_can_be_continued(team):
    held = [team.call(update(number, cost=1)) for number in (1, 2, 3, 4)]
    team.forge.answers[2] = 422, JSON, {}

    approve_together(team, *held)

    assert [ending(team, it) for it in held] == ["executed", "upstream_error", "stopped", "stopped"]
    assert len(team.ops.call("list_inbox", status="attention")) == 3
    team.take("dismiss", held[1])
    for each in held[2:]:
        team.take("retry", each)
    assert [ending(team, each) for each in held[2:]] == ["executed"] * 2
    assert team.forge.paths == [f"/issues/{number}" for number in (1, 2, 3, 4)]


def test_continuing_several_stops_again_if_one_fails_before_the_next_is_continued(team):
    held = [team.call(update(number, cost=1)) for number in (1, 2, 3)]
    team.forge.answers |= dict.fromkeys((1, 2), (422, JSON, {}))
    approve_together(team, *held)
    team.ended(held[0])

    endings = []
    for each in *held[1:], held[2]:
        team.take("retry", each)
        endings.append(ending(team, each))

    # The last retry may be a double tap, by a person who has not seen the second failure.
    assert endings == ["upstream_error", "stopped", "stopped"]
    assert "dismiss that one first" in team.look(held[2]).error.error
    team.take("dismiss", held[1])
    team.take("retry", held[2])
    assert ending(team, held[2]) == "executed"


def test_one_waits_for_an_earlier_one_that_is_pending_and_stops_if_that_is_rejected(team):
    first, second = team.call(notify(1)), team.call(notify(2))
    team.approve(second, after=first["proposal_id"])

    assert ending(team, second) == "approved"
    assert first["proposal_id"] in team.look(second).delay.reason
    team.take("reject", first, reason="No.")
    assert (ending(team, second), team.forge.written) == ("stopped", [])


def test_one_that_is_to_follow_is_checked_as_it_is_approved(team):
    first, second = team.call(notify(1)), team.call(notify(2))
    refused("invalid_input", team.approve, first, after=second["proposal_id"])
    team.forge.change(2, state="closed")

    refused("expired", team.approve, second, after=first["proposal_id"])


def test_one_that_could_not_be_read_as_it_was_approved_is_checked_at_its_send(team, monkeypatch):
    first, second = team.call(update(1, cost=1)), team.call(notify(2))
    team.forge.change(2, state="closed")
    with monkeypatch.context() as outage:
        outage.setattr(team.forge, "answer", lambda _: (503, JSON, {}))
        team.approve(second, after=first["proposal_id"])

    team.approve(first)

    assert (ending(team, first), ending(team, second)) == ("executed", "stale")


def test_a_card_warns_of_earlier_writes_of_its_group(team):
    first, second, third = (team.call(notify(number)) for number in (1, 2, 3))
    team.take("reject", first, reason="No.")
    team.world.clock.advance(minutes=6)
    later = team.call(notify(4))

    assert "1 was rejected and 1 is still pending" in team.look(third).group_warning
    assert team.look(second).group == team.look(third).group != team.look(later).group
    assert team.look(later).group_warning is None
