"""Taking words off the air, and keeping them off."""

import pytest

from greenroom import Plan
from greenroom.packs.board import takedowns
from greenroom.packs.board.rounds import PastRound
from tests.packs.board.show import refused


def test_taking_down_the_active_challenge_voids_it_and_leaves_no_trace(show):
    first, second = show.lineup()
    show.start_challenge(challengeId=first)
    assert "Stunt 1" in show.session("name")[0]
    show.approve(show.agent("take_down_challenge", challengeId=first))
    assert show.statuses([first, second]) == ["voided", "queued"]
    assert (show.points(), show.get_board()["activeRound"]) == ({"Viewer 2": 100}, None)
    assert "Stunt 2" in show.session("name")[0]
    with refused("conflict", "taken down"):
        show.undo_challenge(challengeId=first)
    show.play(second, "chat_won")
    show.complete_round()
    assert "Stunt 1" not in show.on_air()
    assert "Viewer 1" not in show.on_air()


@pytest.mark.parametrize("later_rounds", [0, 1])
def test_a_takedown_reaches_a_completed_round_and_takes_the_award_back_once(show, later_rounds):
    show.configure(victoryAward=7)
    show.play_round("chat_won", "streamer_won")
    id = show.get_board()["lineupIds"][0]
    show.configure(scoring="classic")
    for _ in range(later_rounds):
        show.start_next_round()
        show.play(show.lineup(2)[1], "skipped")
    for _ in range(2):
        show.take_down_challenge(challengeId=id)
    (past,) = show.list_rounds()["rounds"]
    assert (past["name"], past["chatScore"]) == (None, 100)
    assert [each["title"] for each in past["challenges"]] == ["Taken down", "Stunt 2 in 60s"]
    assert show.points().get("Viewer 1", 0) == later_rounds
    assert later_rounds or "Stunt 1" not in show.on_air()


def test_a_round_stored_without_its_awards_is_taken_to_have_had_todays_rules(show):
    show.play_round("chat_won")
    (id,) = show.get_board()["lineupIds"]
    show.start_next_round()
    past = show.gate.view(show.owner).get(PastRound.key(number=1))
    show.gate.commit(
        show.owner, "age", lambda _: Plan(save=[past.model_copy(update={"awards": {}})])
    )
    show.take_down_challenge(challengeId=id)
    assert show.points() == {}


def test_a_skipped_winner_that_was_taken_down_stays_off_a_reopened_ballot(show):
    first, _ = show.lineup()
    show.resolve_challenge(challengeId=first, result="skipped")
    show.take_down_challenge(challengeId=first)
    show.reopen_vote(durationSeconds=30)
    assert [each["position"] for each in show.get_board()["ballot"]["entries"]] == [2, 3]


def test_cleaning_a_title_cleans_a_copied_objective_and_a_name_that_quotes_it(show):
    show.set_submissions(open=True)
    id = show.suggest("RUDE: win a match with only the starting pistol, and then say RUDE things")
    show.set_challenge_status(challengeId=id, status="queued")
    show.generate_round_name()
    show.update_challenge(challengeId=id, updates={"title": "Pistol only"})
    assert "RUDE" not in show.on_air()
    show.update_challenge(challengeId=id, updates={"objective": "Win with the pistol"})
    show.update_challenge(challengeId=id, updates={"title": "Sidearm"})
    assert show.challenge(id)["objective"] == "Win with the pistol"


def test_a_blocked_word_is_refused_at_every_entrance(show):
    (id,) = show.candidates(1)
    show.configure(blockedWords="darn, heck")
    assert show.chat("ana", "!challenge say D A R N", "!challenge darning") == [
        "refused",
        "accepted",
    ]
    assert show.chat("h3ck", "!challenge Win") == ["refused"]
    with refused("conflict", "blocked word “darn”"):
        show.suggest("Say dаrn")
    with refused("conflict", "blocked word “heck”"):
        show.update_challenge(challengeId=id, updates={"objective": "Oh heck"})
    with refused("conflict", "blocked word “heck”"):
        show.set_round_name(name="Heck yes")


def test_an_idea_from_before_its_word_was_blocked_cannot_go_on_air(show):
    ids = show.candidates(2)
    show.set_challenge_status(challengeId=ids[0], status="approved")
    show.configure(blockedWords=["stunt"])
    with refused("conflict", "blocked word"):
        show.set_challenge_status(challengeId=ids[0], status="queued")
    with refused("conflict", "blocked word"):
        show.start_challenge(challengeId=ids[0])
    with refused("conflict", "blocked word"):
        show.open_vote(challengeIds=ids, durationSeconds=30)


def test_a_ban_takes_a_viewers_ideas_down_and_refuses_them_until_it_is_lifted(show):
    show.chat("troll", "!challenge From an earlier round")
    show.cancel_round()
    ids = show.candidates(2)
    own = show.suggest("RUDE", "troll", authorId="troll")
    show.open_vote(challengeIds=[own, *ids], durationSeconds=60)
    show.approve(show.agent("ban_viewer", authorId="troll"))
    assert (show.tally(), show.get_board()["counts"]["inbox"]) == ([0, 0], 0)
    assert show.chat("troll", "!vote 2", "!challenge Again") == ["refused", "refused"]
    with refused("conflict", "banned"):
        show.suggest("Again", authorId="troll")
    assert [each["displayName"] for each in show.list_banned_viewers()["viewers"]] == ["troll"]
    show.unban_viewer(authorId="troll")
    assert show.chat("troll", "!vote 2", "!challenge Again") == ["accepted", "accepted"]
    assert show.list_banned_viewers()["viewers"] == []


def test_banned_viewers_are_listed_a_page_at_a_time(show, monkeypatch):
    monkeypatch.setattr(takedowns, "BANS_PER_PAGE", 2)
    for id in "abc":
        show.ban_viewer(authorId=id)
    first = show.list_banned_viewers()
    rest = show.list_banned_viewers(cursor=first["nextCursor"])
    assert [each["authorId"] for each in first["viewers"] + rest["viewers"]] == [*"abc"]
    assert rest["nextCursor"] is None


def test_the_largest_ban_fits_a_transaction(show):
    show.set_submissions(open=True)
    ids = [show.suggest(f"Spam {n}", authorId="troll") for n in range(25)]
    show.open_vote(challengeIds=ids[:10], durationSeconds=60)
    show.approve(show.agent("ban_viewer", authorId="troll", idempotency_key="k"))
    assert "Spam" not in show.on_air()
    show.cancel_round()
    show.set_challenge_status(challengeId=ids[10], status="approved")
    with refused("conflict", "who is banned"):
        show.start_challenge(challengeId=ids[10])


def test_a_message_deleted_in_chat_takes_its_idea_along(show):
    kept, deleted = show.message("ana", "!challenge Win"), show.message("ana", "!challenge RUDE")
    show.post([kept, deleted])
    assert [show.remove(messageId=id) for id in (deleted["id"], deleted["id"], "other")] == [
        1,
        0,
        0,
    ]
    assert [each["title"] for each in show.get_board()["challenges"]] == ["Win"]


def test_a_timeout_in_chat_spares_what_is_being_played_and_a_ban_does_not(show):
    show.set_submissions(open=True)
    show.chat("ana", "!challenge One", "!challenge Two")
    id = show.get_board()["challenges"][0]["id"]
    show.set_challenge_status(challengeId=id, status="approved")
    show.start_challenge(challengeId=id)
    assert (show.remove(userId="ana", timeout=True), show.statuses([id])) == (1, ["active"])
    assert (show.remove(userId="ana"), show.statuses([id])) == (1, ["voided"])
    with refused("invalid_input", "either messageId or userId"):
        show.remove()
