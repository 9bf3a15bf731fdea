from datetime import datetime, timedelta

from tests.packs.board.show import refused


def clock(show):
    """Seconds from now to the attempt's start and end, and whether time is up."""
    attempt = show.get_board()["activeRound"]
    moments = (datetime.fromisoformat(attempt[name]) for name in ("startedAt", "endsAt"))
    return *((each - show.clock.now()) / timedelta(seconds=1) for each in moments), attempt[
        "timeUp"
    ]


def logged(show, tool):
    return [row.actor for row in show.world.audit(show.owner) if row.tool == tool]


def test_starting_without_a_vote_keeps_the_queue_and_shelves_the_rest(show):
    ids = approved, queued, pending = show.candidates(3)
    show.set_challenge_status(challengeId=approved, status="approved")
    show.set_challenge_status(challengeId=queued, status="queued")
    with refused("conflict", "is pending_review"):
        show.start_challenge(challengeId=pending)
    started = show.start_challenge(challengeId=approved)
    assert show.statuses(ids) == ["active", "queued", "inbox"]
    assert show.get_board()["activeRound"]["id"] == started["roundId"]
    assert clock(show) == (10, 70, False)
    with refused("conflict", "Another challenge is active"):
        show.start_challenge(challengeId=queued)


def test_a_pause_moves_the_clock_and_outlasts_the_old_timer(show):
    id, _ = show.lineup()
    show.start_challenge(challengeId=id)
    with refused("conflict", "countdown"):
        show.set_challenge_paused(challengeId=id, paused=True)
    show.world.run_jobs(seconds=30)
    for _ in range(2):
        show.set_challenge_paused(challengeId=id, paused=True)
        show.world.run_jobs(seconds=100)
    for _ in range(2):
        show.set_challenge_paused(challengeId=id, paused=False)
    assert (clock(show), logged(show, "time_up")) == ((-20, 40, False), [])
    show.world.run_jobs(seconds=40)
    assert (clock(show), logged(show, "time_up")) == ((-60, 0, True), ["timer"])
    assert show.statuses([id]) == ["active"]
    with refused("conflict", "Time is up"):
        show.set_challenge_paused(challengeId=id, paused=True)


def test_attempts_are_counted_and_never_go_below_zero(show):
    id, waiting = show.lineup()
    show.start_challenge(challengeId=id)
    for delta in (-1, 1, 1, 1, -1):
        show.agent("adjust_attempts", challengeId=id, delta=delta)
    assert show.get_board()["activeRound"]["attemptsUsed"] == 2
    with refused("conflict", "must be active"):
        show.adjust_attempts(challengeId=waiting, delta=1)


def test_a_result_waits_for_a_person_who_sees_its_effect(show):
    id, _ = show.lineup()
    show.start_challenge(challengeId=id)
    pending = show.agent("resolve_challenge", challengeId=id, result="chat_won")
    proposal = show.agent("get_proposal", proposal_id=pending["proposal_id"])
    assert proposal["summary"] == "Record “Stunt 1 in 60s” as won by chat"
    assert proposal["proposal_data"]["changes"] == [
        {"label": "Stunt 1 in 60s", "before": "Being played", "after": "Won by chat"},
        {"label": "Chat's score", "before": 0, "after": 100},
    ]
    show.adjust_attempts(challengeId=id, delta=1)
    show.approve(pending, result="streamer_won")
    assert show.session("streamerScore", "chatScore") == (100, 0)
    with refused("conflict", "is streamer_won"):
        show.resolve_challenge(challengeId=id, result="chat_won")


def test_a_skip_proposed_for_a_queued_challenge_is_stale_once_it_starts(show):
    id, _ = show.lineup()
    pending = show.agent("resolve_challenge", challengeId=id, result="skipped")
    show.start_challenge(challengeId=id)
    with refused("expired", "stale"):
        show.approve(pending)


def test_a_correction_moves_scores_awards_and_streaks_until_the_round_completes(show):
    (id,) = show.lineup(1)
    show.play(id, "chat_won")
    assert show.points() == {"Viewer 1": 200}
    show.correct_result(challengeId=id, result="streamer_won")
    assert (show.points(), show.session("streamerScore")) == ({"Viewer 1": 100}, (100,))
    assert show.get_board()["streaks"]["chat"] == {"current": 0, "best": 0}
    show.complete_round()
    show.start_next_round()
    show.lineup()
    with refused("conflict", "earlier round"):
        show.correct_result(challengeId=id, result="chat_won")


def test_auto_next_starts_the_next_challenge_that_long_after_the_latest_result(show):
    show.configure(autoNext=True, autoNextSeconds=20)
    first, second, third = show.lineup(3)
    show.play(first, "chat_won")
    show.world.run_jobs(seconds=15)
    show.play(second, "chat_won")
    show.world.run_jobs(seconds=19)
    assert show.statuses([third]) == ["queued"]
    show.world.run_jobs(seconds=1)
    assert show.statuses([third]) == ["active"]
    assert logged(show, "start_challenge") == ["owner", "owner", "timer"]


def test_auto_next_does_nothing_once_it_is_turned_off(show):
    show.configure(autoNext=True)
    first, second = show.lineup()
    show.play(first, "chat_won")
    show.configure(autoNext=False)
    show.world.run_jobs(seconds=60)
    assert (show.statuses([second]), show.get_board()["nextStartAt"]) == (["queued"], None)


def test_a_skip_from_before_the_vote_can_be_corrected(show):
    [id] = show.candidates(1)
    show.set_challenge_status(challengeId=id, status="queued")
    show.resolve_challenge(challengeId=id, result="skipped")
    show.correct_result(challengeId=id, result="voided")
    assert show.statuses([id]) == ["voided"]


def test_a_refusal_names_the_phase_and_what_it_allows(show):
    ids = show.voting()
    with refused("conflict", "is voting, and you can: extend_clock, close_vote, cancel_round."):
        show.adjust_attempts(challengeId=ids[0], delta=1)
