"""Putting a live show right: undoing, adding time, holding, and two people at once."""

import pytest

from greenroom import Refusal
from greenroom.packs.board import tallies
from tests.packs.board.show import refused
from tests.packs.board.test_playing import clock, logged


def test_undoing_a_result_takes_back_its_score_and_play_resumes_where_it_was(show):
    first, second, third = show.lineup(3)
    show.play(first, "chat_won")
    show.start_challenge(challengeId=third)
    show.adjust_attempts(challengeId=third, delta=1)
    show.world.run_jobs(seconds=35)
    show.resolve_challenge(challengeId=third, result="streamer_won")
    show.approve(show.agent("undo_challenge", challengeId=third))
    board = show.get_board()
    assert show.session("streamerScore", "chatScore") == (0, 100)
    assert [board["streaks"][side]["current"] for side in ("streamer", "chat")] == [0, 1]
    assert board["lineupIds"] == [first, third, second]
    show.start_challenge(challengeId=third)
    assert (clock(show), show.get_board()["activeRound"]["attemptsUsed"]) == ((10, 45, False), 1)
    with refused("conflict", "is active"):
        show.undo_challenge(challengeId=third)


def test_an_undone_skip_must_be_played_or_skipped_again(show):
    first, second = show.lineup()
    show.resolve_challenge(challengeId=second, result="skipped")
    show.play(first, "chat_won")
    show.undo_challenge(challengeId=second)
    with refused("conflict", "1 left to play or skip"):
        show.complete_round()
    show.play(second, "chat_won")
    assert show.complete_round()["sweepWinner"] == "chat"
    with refused("conflict", "only while"):
        show.undo_challenge(challengeId=second)


def test_added_time_outlasts_the_old_timer_and_revives_a_clock_that_has_run_out(show):
    id, _ = show.lineup()
    show.start_challenge(challengeId=id)
    show.agent("extend_clock", seconds=30)
    show.world.run_jobs(seconds=99)
    assert (clock(show), logged(show, "time_up")) == ((-89, 1, False), [])
    show.world.run_jobs(seconds=21)
    assert clock(show) == (-110, -20, True)
    show.extend_clock(seconds=15)
    assert clock(show) == (-110, 15, False)
    show.world.run_jobs(seconds=15)
    assert logged(show, "time_up") == ["timer", "timer"]


def test_time_added_during_a_pause_is_there_on_resuming(show):
    id, _ = show.lineup()
    show.start_challenge(challengeId=id)
    show.world.run_jobs(seconds=60)
    show.set_challenge_paused(challengeId=id, paused=True)
    show.world.run_jobs(seconds=100)
    show.extend_clock(seconds=5)
    show.set_challenge_paused(challengeId=id, paused=False)
    assert clock(show) == (-50, 15, False)


def test_only_a_running_clock_can_be_extended(show):
    with refused("conflict", "no clock"):
        show.extend_clock(seconds=30)
    id = show.suggest("No hurry")
    show.set_challenge_status(challengeId=id, status="approved")
    show.start_challenge(challengeId=id)
    with refused("conflict", "no time limit"):
        show.extend_clock(seconds=30)


def test_an_extended_vote_takes_votes_past_its_first_deadline(show):
    ids = show.voting(winners=1, seconds=10)
    show.extend_clock(seconds=20)
    show.world.run_jobs(seconds=29)
    assert show.vote(ids[2], "late") == "accepted"
    show.world.run_jobs(seconds=1)
    assert show.statuses(ids) == ["inbox", "inbox", "queued"]


def test_time_added_while_the_deadline_seals_the_votes_loses_none(show, monkeypatch):
    ids, seal = show.voting(winners=1, seconds=10), tallies.seal
    show.vote(ids[1], "early")

    def extend_meanwhile(*arguments):
        show.extend_clock(seconds=20)
        monkeypatch.setattr(tallies, "seal", seal)
        return seal(*arguments)

    monkeypatch.setattr(tallies, "seal", extend_meanwhile)
    show.world.run_jobs(seconds=15)
    assert show.vote(ids[1], "late") == "accepted"
    show.world.run_jobs(seconds=15)
    assert (show.tally(), show.session("phase")) == ([0, 2, 0], ("ready",))


def test_a_hold_stops_auto_next_until_it_is_released(show):
    show.configure(autoNext=True, autoNextSeconds=20)
    first, second, third = show.lineup(3)
    show.play(first, "chat_won")
    show.hold_auto_next(held=True)
    show.resolve_challenge(challengeId=second, result="skipped")
    show.world.run_jobs(seconds=60)
    assert (show.statuses([third]), show.get_board()["nextStartAt"]) == (["queued"], None)
    show.hold_auto_next(held=False)
    show.world.run_jobs(seconds=20)
    assert show.statuses([third]) == ["active"]


def test_auto_next_turned_off_and_on_shows_no_countdown_that_has_ended(show):
    show.configure(autoNext=True, autoNextSeconds=20)
    show.play(show.lineup()[0], "chat_won")
    show.configure(autoNext=False)
    show.world.run_jobs(seconds=21)
    show.configure(autoNext=True)
    assert show.get_board()["nextStartAt"] is None


def test_a_viewer_whose_entry_was_rejected_votes_again(show):
    ids = show.voting(winners=1)
    show.vote(ids[0], "ana")
    show.set_challenge_status(challengeId=ids[0], status="rejected")
    assert show.chat("ana", "!vote 2", "!vote 3") == ["accepted", "refused"]


def test_a_second_edit_of_what_was_shown_is_refused_and_says_what_it_is_now(show):
    ids = show.candidates(2)
    revisions = [show.challenge(id)["revision"] for id in ids]
    shown = {"challengeId": ids[0], "revision": revisions[0]}
    show.update_challenge(**shown, updates={"title": "First"})
    with refused("conflict", "It is now “First”"):
        show.update_challenge(**shown, updates={"title": "Second"})
    with refused("conflict", "It is now “First”"):
        show.open_vote(challengeIds=ids, revisions=revisions, durationSeconds=30)


def test_a_skip_meant_for_a_queued_challenge_does_not_stop_it_once_started(show):
    id, _ = show.lineup()
    revision = show.challenge(id)["revision"]
    show.start_challenge(challengeId=id)
    with refused("conflict", "being played"):
        show.resolve_challenge(challengeId=id, result="skipped", revision=revision)


def test_a_cancellation_is_bound_to_the_round_and_results_that_were_shown(show):
    id, _ = show.lineup()
    (before_play,) = show.session("revision")
    show.play(id, "chat_won")
    with refused("conflict", "has changed"):
        show.cancel_round(revision=before_play)
    (shown,) = show.session("revision")
    show.cancel_round(revision=shown)
    with refused("conflict", "has changed"):
        show.cancel_round(revision=shown)


def test_the_shortlist_is_on_the_board_past_40_candidates_until_they_leave(show):
    ids = show.candidates(3)
    show.set_shortlisted(challengeIds=ids[::-1], shortlisted=True)
    show.post([show.message(f"v{n}", f"!challenge New {n}") for n in range(45)])
    assert show.statuses(ids) == ["pending_review"] * 3
    assert "Stunt" not in show.on_air()
    show.set_challenge_status(challengeId=ids[1], status="rejected")
    assert show.get_board()["shortlistIds"] == [ids[2], ids[0]]
    show.cancel_round()
    assert show.get_board()["shortlistIds"] == []


def test_an_idea_rejected_in_an_earlier_round_can_be_found_and_restored(show):
    id = show.suggest("Backflip")
    show.set_challenge_status(challengeId=id, status="rejected")
    show.cancel_round()
    for query in ({"status": "rejected"}, {"search": "backflip"}):
        assert [each["id"] for each in show.list_challenges(**query)["challenges"]] == [id]
    show.set_challenge_status(challengeId=id, status="inbox")
    assert show.statuses([id]) == ["inbox"]


def test_a_refusal_has_a_plain_form_for_people(show):
    ids = show.voting()
    with pytest.raises(Refusal) as refusal:
        show.set_challenge_status(challengeId=ids[0], status="pending_review")
    assert refusal.value.details["plain"] == "That can't be done now, because chat is voting."
