"""A preview lists all that a reviewer is agreeing to, and nothing that merely ticks."""

from greenroom.packs.board import tallies


def preview(show, tool, **arguments):
    changes = show.agent(tool, dry_run=True, **arguments)["proposal_data"]["changes"]
    return [tuple(change.values()) for change in changes]


def test_a_cancellation_lists_the_scores_and_challenges_that_it_would_wipe(show):
    played, active, _ = show.lineup(3)
    show.play(played, "streamer_won")
    show.start_challenge(challengeId=active)
    assert preview(show, "cancel_round") == [
        ("Round", "Live", "Cancelled"),
        ("Streamer's score", 100, 0),
        ("Stunt 1 in 60s", "Won by the streamer", "Result dropped"),
        ("Stunt 2 in 60s", "Being played", "In the Inbox"),
        ("Stunt 3 in 60s", "Queued", "In the Inbox"),
        ("Any other candidates", "In this round", "In the Inbox"),
    ]


def test_a_close_reads_the_same_until_its_winners_change(show):
    show.voting(3, winners=2)
    shown = preview(show, "close_vote", ballotId=show.ballot)
    show.chat("ana", "!vote 2")
    assert preview(show, "close_vote", ballotId=show.ballot) == shown
    show.chat("ben", "!vote 3")
    assert [after for *_, after in preview(show, "close_vote", ballotId=show.ballot)] == [
        "In the Inbox",
        "Queued",
        "Queued",
    ]


def test_every_way_onto_the_air_shows_all_the_words_and_ignores_chat_and_the_clock(show):
    other, _ = show.candidates(2)
    text = "Win a match with nothing but the starting pistol in 90s and then say something rude"
    id = show.suggest(text, game="Skate")
    show.set_challenge_status(challengeId=id, status="approved")

    def previews():
        return [
            preview(show, "set_challenge_status", challengeId=id, status="queued"),
            preview(show, "start_challenge", challengeId=id),
            preview(show, "open_vote", challengeIds=[id, other], durationSeconds=30),
        ]

    shown, cancellation = previews(), preview(show, "cancel_round")
    for changes in shown:
        assert f"{text} · by Ana · Skate · time limit 90 s" in [after for *_, after in changes]
    show.chat("ben", "!challenge Another idea")
    show.clock.advance(minutes=5)
    assert (previews(), preview(show, "cancel_round")) == (shown, cancellation)


def test_a_vote_that_changes_the_winners_during_the_count_leaves_the_vote_open(show, monkeypatch):
    ids = show.voting(winners=1)
    pending, seal = show.agent("close_vote", ballotId=show.ballot), tallies.seal

    def land_a_vote_first(state, ballot):
        monkeypatch.undo()
        state.table.write(tallies.adding(tallies.shards(ballot)[0], [3]))
        return seal(state, ballot)

    monkeypatch.setattr(tallies, "seal", land_a_vote_first)
    assert show.approve(pending).status == "failed"
    assert show.vote(ids[2], "ana") == "accepted"
    assert show.close_vote(ballotId=show.ballot)["winnerIds"] == [ids[2]]
    assert show.tally() == [0, 0, 2]
