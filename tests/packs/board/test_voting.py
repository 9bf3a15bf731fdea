from concurrent.futures import ThreadPoolExecutor

import pytest

from greenroom import Refusal
from greenroom.base.errors import Busy
from greenroom.packs.board import tallies
from tests.packs.board.show import refused


def test_opening_a_vote_closes_intake_and_lets_one_entry_lose(show):
    *shortlist, queued, pending = show.candidates(5)
    show.set_challenge_status(challengeId=queued, status="queued")
    show.open_vote(challengeIds=shortlist, durationSeconds=30)
    ballot = show.get_board()["ballot"]
    assert (ballot["winnersCount"], ballot["votesPerViewer"]) == (2, 2)
    assert [(e["position"], e["challenge"]["id"]) for e in ballot["entries"]] == [
        *enumerate(shortlist, 1)
    ]
    assert show.statuses([queued, pending]) == ["inbox", "inbox"]
    assert show.session("phase", "submissionsOpen") == ("voting", False)


def test_a_shortlist_holds_only_candidates_up_to_its_size(show):
    shelved, ids = show.suggest("Early"), show.candidates(3)
    show.configure(shortlistSize=2)
    with refused("conflict", "shortlist size is 2"):
        show.open_vote(challengeIds=ids, durationSeconds=30)
    with refused("conflict", "is inbox"):
        show.open_vote(challengeIds=[ids[0], shelved], durationSeconds=30)


def test_most_votes_win_and_ties_go_to_shortlist_order(show):
    ids = show.voting(4, winners=2)
    show.vote(ids[3], "ana")
    closed = show.close_vote(ballotId=show.ballot)
    assert closed["winnerIds"] == [ids[3], ids[0]]
    assert show.statuses(ids) == ["queued", "inbox", "inbox", "queued"]
    assert show.points() == {"Viewer 4": 100, "Viewer 1": 100}
    assert show.tally() == [0, 0, 0, 1]


def test_a_pending_close_seals_nothing_and_its_approval_counts_later_votes(show):
    ids = show.voting(winners=1)
    show.agent("close_vote", ballotId=show.ballot, dry_run=True)
    pending = show.agent("close_vote", ballotId=show.ballot)
    assert (pending["proposal_status"], "winnerIds" in pending) == ("pending", False)
    assert show.vote(ids[0], "late") == "accepted"
    proposal = show.approve(pending)
    assert (proposal.status, proposal.result["winnerIds"]) == ("executed", [ids[0]])
    assert show.tally() == [1, 0, 0]
    again = show.agent("close_vote", ballotId=show.ballot)
    assert (again["proposal_id"], again["winnerIds"]) == (proposal.id, [ids[0]])


def test_the_worker_finishes_a_close_whose_caller_died(show, monkeypatch):
    ids = show.voting(winners=1)
    show.vote(ids[1], "ana")
    pending = show.agent("close_vote", ballotId=show.ballot)

    def die(*_):
        raise Busy

    with monkeypatch.context() as patch:
        patch.setattr(tallies, "seal", die)
        assert show.approve(pending).status == "approved"
    with refused("conflict", "closed"):
        show.vote(ids[0], "late")
    show.world.run_jobs()
    proposal = show.agent("get_proposal", proposal_id=pending["proposal_id"])
    assert (proposal["status"], proposal["result"]["winnerIds"]) == ("executed", [ids[1]])


def test_a_vote_closes_itself_and_takes_nothing_late_even_if_its_timer_is(show):
    ids = show.voting(winners=1, seconds=10)
    show.world.run_jobs(seconds=9)
    show.vote(ids[1], "ana")
    show.clock.advance(seconds=1)
    with refused("conflict", "closed"):
        show.vote(ids[0], "ben")
    show.world.run_jobs()
    assert show.statuses(ids) == ["inbox", "queued", "inbox"]
    assert show.agent("close_vote", ballotId=show.ballot)["proposal_id"] is None


def test_reopening_keeps_numbers_and_votes_and_takes_awards_back(show):
    ids = show.voting(3, winners=1, seconds=10)
    show.vote(ids[2], "ana")
    show.close_vote(ballotId=show.ballot)
    show.set_challenge_status(challengeId=ids[0], status="rejected")
    show.set_challenge_status(challengeId=ids[0], status="inbox")
    assert show.reopen_vote(durationSeconds=60)["id"] == show.ballot
    assert show.points() == {}
    show.world.run_jobs(seconds=30)
    assert show.chat("ana", "!vote 3", "!vote 2") == ["duplicate", "refused"]
    assert show.chat("ben", "!vote 1", "!vote 2") == ["refused", "accepted"]
    assert show.chat("cam", "!vote 2") == ["accepted"]
    show.world.run_jobs(seconds=30)
    assert (show.tally(), show.points()) == ([2, 1], {"Viewer 2": 100})


def test_a_close_proposed_before_a_reopening_is_stale(show):
    show.voting()
    pending = show.agent("close_vote", ballotId=show.ballot)
    show.close_vote(ballotId=show.ballot)
    show.reopen_vote(durationSeconds=60)
    with refused("expired", "stale"):
        show.approve(pending)


def test_a_rejected_entry_cannot_win(show):
    ids = show.voting(winners=1)
    show.vote(ids[0], "ana")
    show.set_challenge_status(challengeId=ids[0], status="rejected")
    assert show.close_vote(ballotId=show.ballot)["winnerIds"] == [ids[1]]


def test_the_timer_of_a_cancelled_vote_leaves_the_next_one_alone(show):
    show.voting(seconds=10)
    show.cancel_round()
    show.voting(seconds=60)
    show.world.run_jobs(seconds=30)
    assert show.session("phase") == ("voting",)


def test_a_vote_that_meets_the_seal_is_refused_and_uncounted(show, monkeypatch):
    ids, adding = show.voting(), tallies.adding

    def close_first(*arguments):
        show.close_vote(ballotId=show.ballot)
        return adding(*arguments)

    monkeypatch.setattr(tallies, "adding", close_first)
    with refused("conflict", "closed"):
        show.vote(ids[0], "ana")
    assert show.tally() == [0, 0, 0]


@pytest.mark.parametrize("voters", [4, 60])
def test_racing_votes_are_counted_exactly_as_acknowledged(show, voters):
    ids = show.voting(3, winners=2, seconds=900)
    show.vote(ids[0], "first")

    def act(turn):
        if turn == 30:
            return show.close_vote(ballotId=show.ballot)
        try:
            return show.vote(ids[turn % 3], f"v{turn % voters}")
        except Refusal as refusal:
            return refusal.code

    with ThreadPoolExecutor(8) as threads:
        accepted = list(threads.map(act, range(60))).count("accepted")
    assert sum(show.tally()) == 1 + accepted
    assert 4 <= accepted <= 2 * voters
