"""What a reviewer approves on the board is what happens, though the show goes on meanwhile."""

import pytest

from greenroom.packs.board import pack
from tests.packs.board.show import refused


def changes_of(show, pending):
    proposal = show.get_proposal(proposal_id=pending["proposal_id"])
    assert proposal["status"] == "pending"
    return [tuple(change.values()) for change in proposal["proposal_data"]["changes"]]


def test_a_cancellation_proposed_for_an_empty_round_does_not_wipe_later_scores(show):
    pending = show.agent("cancel_round")
    for id in show.lineup():
        show.play(id, "streamer_won")
    with refused("conflict"):
        show.approve(pending)
    assert show.session("streamerScore") == (200,)
    assert ("Streamer's score", 200, 0) in changes_of(show, pending)
    show.approve(pending)
    assert show.session("number", "streamerScore") == (2, 0)


def test_a_close_does_not_queue_other_winners_than_those_shown(show):
    ids = show.voting(4, winners=2)
    pending = show.agent("close_vote", ballotId=show.ballot)
    show.chat("ana", "!vote 3", "!vote 4")
    with refused("conflict"):
        show.approve(pending)
    assert show.statuses(ids) == ["voting"] * 4
    show.chat("ben", "!vote 4")
    assert show.approve(pending).result["winnerIds"] == [ids[3], ids[2]]


def test_an_attempt_shown_as_the_first_is_not_counted_as_the_second(show):
    id, _ = show.lineup()
    show.start_challenge(challengeId=id)
    show.hold_every_call()
    pending = show.agent("adjust_attempts", challengeId=id, delta=1)
    show.adjust_attempts(challengeId=id, delta=1)
    with refused("conflict"):
        show.approve(pending)
    assert changes_of(show, pending) == [("Attempts used", 1, 2)]


@pytest.mark.parametrize("field", ["title", "objective", "game"])
def test_a_vote_does_not_air_words_that_were_edited_since(show, field):
    ids = show.candidates(2)
    show.hold_every_call()
    pending = show.agent("open_vote", challengeIds=ids, durationSeconds=60)
    show.update_challenge(challengeId=ids[0], updates={field: "Unseen"})
    with refused("conflict"):
        show.approve(pending)
    assert "Unseen" not in show.on_air()
    assert "Unseen" in str(changes_of(show, pending))


def overtaken(show, tool, first, second):
    """Make the `first` call commit between the planning and the commit of the `second`."""
    events = show.world.app.aws.client("dynamodb").meta.events
    event = "before-parameter-build.dynamodb.TransactWriteItems"

    def overtake(**_):
        events.unregister(event, overtake)
        getattr(show, tool)(**first)

    events.register(event, overtake)
    return getattr(show, tool)(**second)


def test_a_rename_that_loses_a_race_goes_ahead(show):
    overtaken(show, "set_round_name", {"name": "First"}, {"name": "Second"})
    assert show.session("name") == ("Second",)


def test_a_generated_name_that_loses_a_race_goes_ahead(show):
    show.lineup()
    named = overtaken(show, "generate_round_name", {}, {})
    assert show.session("name") == (named["name"],)


@pytest.mark.parametrize(
    ("tool", "arguments", "asks"),
    [
        ("set_round_name", {"name": "Finale"}, False),
        ("generate_round_name", {}, False),
        ("cancel_round", {}, True),
    ],
)
def test_a_rename_needs_no_confirmation_but_keeps_its_hint(show, tool, arguments, asks):
    show.lineup()
    show.hold_every_call()
    id = show.agent(tool, **arguments)["proposal_id"]
    assert show.gate.look(show.owner, id, keep=False).destructive is asks
    assert pack.tools[tool].annotations["destructiveHint"]


def test_a_cancellation_that_loses_a_race_leaves_the_fresh_round_alone(show):
    with refused("conflict"):
        overtaken(show, "cancel_round", {}, {})
    assert show.session("number") == (2,)
