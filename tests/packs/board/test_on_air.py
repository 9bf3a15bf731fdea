"""A word that is blocked after an idea came in keeps it off the air, whichever way it would go."""

import pytest

from tests.packs.board.show import refused


@pytest.mark.parametrize("entry", [1, 3], ids=["a winner", "a loser"])
def test_a_vote_reopens_only_once_the_entry_with_a_blocked_word_is_gone(show, entry):
    ids = show.voting()
    show.close_vote(ballotId=show.ballot)
    show.configure(blockedWords=[f"stunt {entry}"])
    with refused("conflict", f"“Stunt {entry} in 60s” has the blocked word"):
        show.reopen_vote(durationSeconds=60)
    assert show.session("phase") == ("ready",)
    show.take_down_challenge(challengeId=ids[entry - 1])
    show.reopen_vote(durationSeconds=60)
    assert f"Stunt {entry}" not in show.on_air()


def test_a_challenge_with_a_blocked_word_is_neither_started_nor_queued_again(show):
    first, second = show.lineup()
    show.play(first, "chat_won")
    show.configure(blockedWords=["stunt"])
    with refused("conflict", "blocked word"):
        show.start_challenge(challengeId=second)
    with refused("conflict", "blocked word"):
        show.undo_challenge(challengeId=first)


def test_the_countdown_stops_at_a_challenge_with_a_blocked_word(show):
    show.configure(autoNext=True)
    first, second = show.lineup()
    show.play(first, "chat_won")
    show.configure(blockedWords=["stunt 2"])
    show.world.run_jobs(seconds=46)
    assert (show.statuses([second]), show.get_board()["nextStartAt"]) == (["queued"], None)


def test_a_vote_closes_despite_a_newly_blocked_word_and_the_name_avoids_it(show):
    show.voting()
    show.configure(blockedWords=["stunt 1", "operation"])
    closed = show.close_vote(ballotId=show.ballot)
    assert closed["roundName"] == "Stunt 2 in 60s: What Could Go Wrong?"
    show.configure(blockedWords=["stunt"])
    with refused("conflict", "blocked word"):
        show.generate_round_name()
