import json

from greenroom.packs.board import intake
from tests.packs.board.show import refused


def test_a_viewer_has_as_many_distinct_votes_as_there_are_winners(show):
    ids = show.voting(3, winners=2)
    assert [show.vote(ids[n], "ana") for n in (0, 0, 1)] == ["accepted", "duplicate", "accepted"]
    with refused("conflict", "no votes left"):
        show.vote(ids[2], "ana")
    with refused("not_found", "not on this ballot"):
        show.vote("other", "ben")
    assert show.tally() == [1, 1, 0]


def test_a_counted_vote_sent_again_after_the_close_is_not_told_that_it_was_refused(show):
    ids = show.voting()
    show.vote(ids[0], "ana")
    show.close_vote(ballotId=show.ballot)
    assert show.vote(ids[0], "ana") == "duplicate"
    with refused("conflict", "has closed"):
        show.vote(ids[1], "ana")
    assert show.tally() == [1, 0, 0]


def test_an_agent_token_cannot_vote(show):
    ids = show.voting()
    show.bot = show.world.agent(show.owner)
    with refused("out_of_scope"):
        show.vote(ids[0], "ana")
    with refused("out_of_scope"):
        show.chat("ana", "!vote 1")


def test_each_message_of_a_batch_gets_its_own_outcome(show):
    assert show.chat("ana", "!vote 1") == ["refused"]
    show.voting(3, winners=1)
    said = {
        "hello": "ignored",
        "!vote 9": "refused",
        "!vote soon": "refused",
        "@host !VOTE #2 \U000e0000": "accepted",
        "!vote 2": "duplicate",
        "!vote 3": "refused",
        "!challenge": "refused",
        "!challenge " + "x" * 501: "refused",
        "!challenge Win in 30s": "accepted",
        "!challenge win in 30s \u034f": "duplicate",
    }
    assert show.chat("ana", *said) == list(said.values())
    assert show.tally() == [0, 1, 0]


def test_a_message_id_counts_once_within_a_batch_and_across_rounds(show):
    show.voting()
    vote, idea = show.message("ana", "!vote 1"), show.message("ana", "!challenge Win")
    assert show.post([vote, idea, vote | {"text": "!vote 2"}]) == [*["accepted"] * 2, "duplicate"]
    show.cancel_round()
    assert show.post([vote, idea]) == ["duplicate"] * 2
    show.voting()
    assert show.post([vote]) == ["duplicate"]
    assert show.tally() == [0, 0, 0]


def test_a_full_batch_of_votes_is_counted_without_touching_the_head(show):
    show.voting()
    messages = [show.message(f"v{n}", f"!vote {n % 2 + 1}") for n in range(100)]
    show.chat("ana", "hello")
    head = show.gate.view(show.owner).head
    assert show.post(messages) == ["accepted"] * 100
    assert (show.tally(), show.gate.view(show.owner).head) == ([50, 50, 0], head)


def test_ideas_are_limited_per_viewer_and_per_round(show, monkeypatch):
    monkeypatch.setattr(intake, "IDEAS_PER_ROUND", 6)
    ideas = [f"!challenge Stunt {n}" for n in range(6)]
    assert show.chat("ana", *ideas) == ["accepted"] * 5 + ["refused"]
    assert show.chat("ben", *ideas[:2]) == ["accepted", "refused"]
    show.cancel_round()
    assert show.chat("ana", ideas[5]) == ["accepted"]


def test_the_public_sees_no_unreviewed_text_and_no_viewer_id(show):
    show.set_submissions(open=True)
    ids = [show.suggest(f"SECRET {n}", authorId="SECRET", authorLogin="SECRET") for n in range(3)]
    for id in ids[:2]:
        show.update_challenge(challengeId=id, updates={"title": "Clean", "objective": "Win"})
    assert "SECRET" not in json.dumps(show.public())
    ballot = show.open_vote(challengeIds=ids[:2], durationSeconds=10)["id"]
    show.close_vote(ballotId=ballot)
    public = show.public()
    assert "SECRET" not in json.dumps(public)
    assert [each["title"] for each in public["lineup"]] == ["Clean"]
    assert public["leaderboard"] == [{"displayName": "Ana", "points": 100, "played": 0, "won": 0}]


def test_a_rejected_entry_leaves_the_screen_and_the_rounds_name(show):
    first, _ = show.lineup()
    assert "Stunt 1" in show.public()["session"]["name"]
    show.set_challenge_status(challengeId=first, status="rejected")
    assert "Stunt 1" not in json.dumps(show.public())


def test_a_name_goes_only_with_the_entry_that_it_quotes(show):
    ids = show.voting(4, winners=2)
    name = show.close_vote(ballotId=show.ballot)["roundName"]
    show.set_challenge_status(challengeId=ids[1], status="rejected")
    show.reopen_vote(durationSeconds=60)
    show.chat("ana", "!vote 3", "!vote 4")
    assert show.close_vote(ballotId=show.ballot)["roundName"] == name
    show.set_challenge_status(challengeId=ids[0], status="rejected")
    assert "Stunt 1" not in json.dumps(show.public())


def test_a_private_board_is_not_found(show):
    show.configure(publicPage=False)
    with refused("not_found"):
        show.public()
