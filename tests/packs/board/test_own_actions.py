"""A person's own call does what its preview showed."""

import pytest

from greenroom import Refusal
from tests.packs.board.show import refused


def changed(show, tool, arguments, shown):
    """The new preview with which the call is refused."""
    with pytest.raises(Refusal) as caught:
        show.gate.act(show.owner, tool, arguments, shown["digest"])
    return caught.value.details["preview"]


@pytest.mark.parametrize("tool", ["take_down_challenge", "ban_viewer"])
def test_a_takedown_confirmed_for_a_waiting_idea_does_not_void_it_once_it_runs(show, tool):
    [id] = show.candidates(1)
    call = {"challengeId": id} | ({"authorId": "name:viewer 1"} if tool == "ban_viewer" else {})
    shown = show.gate.preview(show.owner, tool, call)
    show.update_challenge(challengeId=id, updates={"title": "Cleaned up"})
    show.set_challenge_status(challengeId=id, status="approved")
    show.start_challenge(challengeId=id)

    now = changed(show, tool, call, shown)
    assert show.statuses([id]) == ["active"]
    assert {"label": "Cleaned up", "before": "Being played", "after": "Voided"} in now["changes"]
    show.gate.act(show.owner, tool, call, now["digest"])
    assert show.statuses([id]) == ["voided"]


def test_a_ban_also_takes_down_the_named_idea_of_a_past_round_or_of_someone_banned(show):
    first, second = show.lineup()
    for id in (first, second):
        show.play(id, "chat_won")
    show.complete_round()
    with refused("conflict", "another viewer"):
        show.ban_viewer(authorId="name:viewer 1", challengeId=second)
    show.ban_viewer(authorId="name:viewer 1", challengeId=first)
    show.ban_viewer(authorId="name:viewer 2")
    assert ("Stunt 1" in show.on_air(), "Stunt 2" in show.on_air()) == (False, True)
    show.ban_viewer(authorId="name:viewer 2", challengeId=second)
    assert "Stunt 2" not in show.on_air()


def test_a_preview_that_reads_the_same_does_not_serve_for_the_next_round(show):
    shown = show.gate.preview(show.owner, "set_submissions", {"open": True})
    show.cancel_round()
    assert changed(show, "set_submissions", {"open": True}, shown)["changes"] == shown["changes"]


def test_ideas_from_chat_do_not_outdate_a_preview(show):
    call = {"challengeIds": show.candidates(2), "durationSeconds": 60}
    shown = show.gate.preview(show.owner, "open_vote", call)
    assert show.chat("ben", "!challenge One more") == ["accepted"]
    assert show.gate.preview(show.owner, "open_vote", call, shown["digest"]) == shown
    show.gate.act(show.owner, "open_vote", call, shown["digest"])
    assert show.session("phase") == ("voting",)


def test_a_setting_is_not_saved_over_a_value_that_its_saver_never_saw(show):
    change = show.world.app.workspaces.change
    shown = {"blockedWords": [], "roundBonus": 0}
    change(show.owner, {"blockedWords": ["darn"]}, shown)
    with refused("conflict", "Someone else"):
        change(show.owner, {"blockedWords": ["heck"]}, shown)
    saved = change(show.owner, {"roundBonus": 5}, shown).settings
    assert (saved["blockedWords"], saved["roundBonus"]) == (["darn"], 5)


def test_a_clock_that_counts_up_goes_on_from_where_its_result_was_undone(show):
    show.set_submissions(open=True)
    show.set_challenge_status(challengeId=(id := show.suggest("No limit")), status="queued")
    for played in (0, 90, 180):
        show.start_challenge(challengeId=id)
        assert show.public()["activeRound"]["secondsPlayed"] == played
        show.clock.advance(seconds=100)
        show.resolve_challenge(challengeId=id, result="chat_won")
        show.undo_challenge(challengeId=id)


@pytest.mark.parametrize(
    ("tool", "more"),
    [
        ("resolve_challenge", {"result": "chat_won"}),
        ("set_challenge_paused", {"paused": True}),
        ("adjust_attempts", {"delta": 1}),
    ],
)
def test_a_button_of_one_attempt_does_nothing_to_the_next(show, tool, more):
    id = show.lineup()[0]
    show.start_challenge(challengeId=id)
    seen = show.challenge(id)["revision"]
    show.resolve_challenge(challengeId=id, result="voided")
    show.undo_challenge(challengeId=id)
    show.start_challenge(challengeId=id)
    show.clock.advance(seconds=15)
    with refused("conflict", "nothing was done"):
        getattr(show, tool)(challengeId=id, revision=seen, **more)
    getattr(show, tool)(challengeId=id, revision=show.challenge(id)["revision"], **more)


def test_a_page_that_is_behind_closes_no_reopened_vote_and_opens_no_later_round(show):
    [collecting] = show.session("revision")
    show.voting()
    show.close_vote(ballotId=show.ballot)
    show.reopen_vote(durationSeconds=60)
    [voting] = show.session("revision")
    show.close_vote(ballotId=show.ballot, revision=voting)
    show.reopen_vote(durationSeconds=60)
    with refused("conflict", "round has changed"):
        show.close_vote(ballotId=show.ballot, revision=voting)
    show.cancel_round()
    with refused("conflict", "round has changed"):
        show.set_submissions(open=True, revision=collecting)
