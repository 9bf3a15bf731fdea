"""The shortlist, and opening, closing, counting and reopening the vote.

Closing takes three steps, and the worker finishes any that a caller leaves undone: commit the
decision with a job, seal the tallies, commit the winners.
"""

from datetime import timedelta
from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from greenroom import Change, Conflict, Effects, Failure, Job, Plan, Refusal, Repeat, State, Work
from greenroom.packs.board import round_names, tallies
from greenroom.packs.board.board import MODERATION, SHOW, Board, pack
from greenroom.packs.board.ideas import CANDIDATES, on_air
from greenroom.packs.board.json_models import (
    Arguments,
    CamelModel,
    Done,
    Id,
    NewId,
    Revision,
    ShownChallenge,
    ShownRound,
)
from greenroom.packs.board.rounds import Ballot, Entry
from greenroom.packs.board.views import STATUS_WORDS, Source

Duration = Annotated[int, Field(ge=10, le=900)]


class Count(Job):
    kind = "count_votes"
    inline = True

    ballot_id: str
    generation: int
    # The winners that a reviewer agreed to. Votes already under way can still change them.
    approved_ids: list[str] | None = None

    def ballot(self, board: Board) -> Ballot | None:
        """The ballot that this job is for, unless it has been reopened or cancelled since."""
        ballot = board.round.ballot
        same = ballot and (ballot.id, ballot.generation) == (self.ballot_id, self.generation)
        return ballot if same else None


class Deadline(Count):
    kind = "close_vote"

    def superseded(self, board: Board, ballot: Ballot) -> bool:
        """Whether time was added, which set a later deadline with a job of its own."""
        return ballot.ends_at > max(board.now, self.due or board.now)


class Closed(CamelModel):
    winner_ids: list[str]
    round_name: str | None
    naming_status: Source | None


def _keep_voting(state: State, job: Count, _: Failure) -> Effects | None:
    """A close that fails leaves the vote open, with every vote that it had."""
    board = Board(state)
    if (ballot := job.ballot(board)) is None or ballot.status != "counting":
        return None
    return _unseal(board, ballot, tallies.seal(state, ballot))


def _unseal(board: Board, ballot: Ballot, sealed: list[tallies.Shard]) -> Effects:
    """A shard cannot be unsealed, so the vote goes on in a new generation of shards."""
    _add_up(ballot, sealed)
    ballot.status, ballot.closing_proposal_id = "open", None
    ballot.generation += 1
    set_deadline(board, ballot)
    return Effects(save=[board.round], jobs=board.jobs)


@pack.job(Count, failed=_keep_voting)
def count_votes(work: Work, job: Count) -> None:
    board = Board(work.state())
    ballot = job.ballot(board)
    sealed = tallies.seal(board.state, ballot) if ballot and ballot.status != "closed" else []

    def plan(state: State) -> Plan:
        board = Board(state)
        if (ballot := job.ballot(board)) is None:
            raise Refusal("conflict", "The vote was reopened or cancelled while it was counted.")
        if ballot.status != "closed":
            _declare_winners(board, ballot, sealed)
        if job.approved_ids is not None and set(job.approved_ids) != set(ballot.winner_ids):
            message = "Votes that arrived during the count changed the winners that were approved."
            raise Refusal("conflict", message)
        return board.plan("Count the votes", result=outcome_of(board, ballot))

    work.finish(plan)


@pack.job(Deadline)
def close_at_deadline(work: Work, job: Deadline) -> None:
    board = Board(work.state())
    if (ballot := job.ballot(board)) is None or ballot.status == "closed":
        return
    # An earlier run of this job may have sealed shards just before the time was added.
    begun = any(shard.sealed for shard in board.state.get_many(board.uncounted))
    if job.superseded(board, ballot) and not begun:
        return
    sealed = tallies.seal(board.state, ballot)

    def plan(state: State) -> Effects | None:
        board = Board(state)
        if (ballot := job.ballot(board)) is None or ballot.status == "closed":
            return None
        if job.superseded(board, ballot):
            return _unseal(board, ballot, sealed) if ballot.status == "open" else None
        _declare_winners(board, ballot, sealed)
        return board.plan("Close the vote at its deadline")

    work.finish(plan)


def leading_ids(ballot: Ballot, votes: dict[str, int]) -> list[str]:
    # Sorting is stable, so ties stay in ballot order.
    return sorted(votes, key=lambda id: -votes[id])[: ballot.winners_count]


def _add_up(ballot: Ballot, sealed: list[tallies.Shard]) -> dict[str, int]:
    votes = tallies.totals(ballot, sealed)
    for entry in ballot.standing:
        entry.votes = votes[entry.id]
    return votes


def _declare_winners(board: Board, ballot: Ballot, sealed: list[tallies.Shard]) -> None:
    votes = _add_up(ballot, sealed)
    ballot.status, ballot.winner_ids = "closed", leading_ids(ballot, votes)
    board.round.phase = "ready"
    for idea in board.ideas(votes):
        board.move(idea, "queued" if idea.id in ballot.winner_ids else "inbox")
    for idea in board.ideas(ballot.winner_ids):
        board.line_up(idea, voted_in=True)
    if board.round.name is None:
        round_names.name_after_lineup(board)


def outcome_of(board: Board, ballot: Ballot) -> Closed:
    source = board.round.name_source if board.settings.ai_titles else None
    return Closed(winner_ids=ballot.winner_ids, round_name=board.round.name, naming_status=source)


def set_deadline(board: Board, ballot: Ballot) -> None:
    deadline = Deadline(ballot_id=ballot.id, generation=ballot.generation, due=ballot.ends_at)
    board.jobs.append(deadline)


class ShortlistArguments(Arguments):
    challenge_ids: list[Id] = Field(min_length=1, max_length=10)
    shortlisted: bool


@pack.write(ShortlistArguments, Done, MODERATION, idempotent=True)
def set_shortlisted(state: State, arguments: ShortlistArguments) -> Plan:
    """Tick or untick candidates on the shortlist that moderators share, shortlistIds. Viewers see
    nothing until open_vote."""
    board, wanted = Board(state), arguments.shortlisted
    board.require_phase("change the shortlist", "collecting")
    ideas, before = board.ideas(dict.fromkeys(arguments.challenge_ids)), board.pool.shortlist
    if wanted:
        for idea in ideas:
            board.require_status(idea, f"shortlist it ({idea.id})", *CANDIDATES)
        board.pool.shortlist = list(dict.fromkeys([*before, *arguments.challenge_ids]))
        _require_shortlist_size(board, len(board.pool.shortlist))
    else:
        board.pool.shortlist = [id for id in before if id not in arguments.challenge_ids]
    words = {True: "On the shortlist", False: "Not on the shortlist"}
    changes = [Change(idea.title, words[idea.id in before], words[wanted]) for idea in ideas]
    return board.plan("Add to the shortlist" if wanted else "Take off the shortlist", changes)


def _require_shortlist_size(board: Board, size: int) -> None:
    if size > (most := board.settings.shortlist_size):
        raise board.refusal(f"That makes {size} challenges, and the shortlist size is {most}.")


class VoteArguments(Arguments):
    challenge_ids: list[Id] = Field(min_length=2, max_length=10)
    duration_seconds: Duration
    winners_count: Annotated[int, Field(ge=1, le=10)] | None = None
    # Those of the challenges, in the same order.
    revisions: Annotated[list[Revision], Field(max_length=10)] | None = None

    @field_validator("challenge_ids")
    @classmethod
    def distinct(cls, ids: list[str]) -> list[str]:
        if len(set(ids)) < len(ids):
            raise ValueError("each challenge can be listed only once")
        return ids

    @model_validator(mode="after")
    def one_revision_each(self) -> Self:
        if self.revisions and len(self.revisions) != len(self.challenge_ids):
            raise ValueError("revisions needs one for each of challengeIds")
        return self


@pack.write(VoteArguments, NewId, SHOW, destructive=True)
def open_vote(state: State, arguments: VoteArguments) -> Plan:
    """Put candidates to a timed vote, in ballot order, while collecting. This shows them to
    viewers, so read them first. Closes intake and sends other candidates to the Inbox.
    winnersCount defaults to the board's setting and is lowered so that one entry loses. The vote
    closes itself."""
    board, ids = Board(state), arguments.challenge_ids
    board.require_phase("open a vote", "collecting")
    _require_shortlist_size(board, len(ids))
    shortlist = board.ideas(ids)
    for id, revision in zip(ids, arguments.revisions or (), strict=False):
        board.as_shown(ShownChallenge(challenge_id=id, revision=revision))
    for idea in shortlist:
        board.require_status(idea, f"shortlist it ({idea.id})", *CANDIDATES)
    changes = [each for idea in shortlist for each in (board.move(idea, "voting"), on_air(idea))]
    unqueued = board.ideas(id for id in board.round.unplayed if id not in ids)
    changes += [Change(idea.title, "Queued", "In the Inbox") for idea in unqueued]
    # Their number is left out, since each new idea would otherwise outdate a waiting approval.
    changes.append(Change("Any other candidates", "In this round", "In the Inbox"))
    board.round.drop(*board.round.unplayed)
    board.close_intake("voting")
    ballot = board.round.ballot = Ballot(
        id=state.new_id(),
        ends_at=board.now + timedelta(seconds=arguments.duration_seconds),
        winners_count=min(arguments.winners_count or board.settings.winners_count, len(ids) - 1),
        entries=[Entry(id=id, position=position) for position, id in enumerate(ids, 1)],
    )
    set_deadline(board, ballot)
    return board.plan(
        f"Open a {arguments.duration_seconds}-second vote to pick {ballot.winners_count} of "
        f"{len(ids)} challenges",
        [*changes, Change("Winners", None, ballot.winners_count)],
        result=NewId(id=ballot.id),
        preview={"winnersCount": ballot.winners_count},
    )


class CloseArguments(ShownRound):
    ballot_id: Id


@pack.write(CloseArguments, Closed, SHOW, consequential=True, overwrites=True, idempotent=True)
def close_vote(state: State, arguments: CloseArguments) -> Plan | Repeat:
    """End the vote early; at its deadline it closes itself. Most votes win and ties go to ballot
    order. Winners are queued, the rest go to the Inbox. A closed ballot just reports its outcome.
    Naming the round may cost one model call."""
    board = Board(state)
    ballot = board.round.ballot
    if ballot is None or ballot.id != arguments.ballot_id:
        raise no_such_ballot(arguments.ballot_id)
    if ballot.status == "closed":
        return Repeat(outcome_of(board, ballot), ballot.closing_proposal_id)
    if ballot.status == "counting":
        raise Conflict  # The gate plans again shortly, when there is an outcome to report.
    board.require_round_as_shown(arguments)
    ballot.status, ballot.closing_proposal_id = "counting", state.proposal_id
    leaders = leading_ids(ballot, board.votes)
    # In ballot order and without counts, so that only a different winner is a different preview.
    changes = [
        Change(
            idea.title, "On the ballot", STATUS_WORDS["queued" if idea.id in leaders else "inbox"]
        )
        for idea in board.ideas(board.votes)
    ]
    reviewed = state.proposal_id and state.caller.role != "agent"
    count = Count(
        ballot_id=ballot.id,
        generation=ballot.generation,
        approved_ids=leaders if reviewed else None,
    )
    return board.plan(
        f"Close the vote now and queue the top {len(leaders)} of {len(board.votes)}",
        changes,
        result={},
        preview={"leadingIds": leaders},
        basis=[ballot.id, ballot.generation],
        finish=count,
    )


def no_such_ballot(id: str) -> Refusal:
    message = f"This round has no ballot {id[:100]!r}. Read the board again."
    return Refusal("not_found", message, details={"plain": "That vote's round is over."})


class ReopenArguments(ShownRound):
    duration_seconds: Duration


@pack.write(ReopenArguments, NewId, SHOW, destructive=True)
def reopen_vote(state: State, arguments: ReopenArguments) -> Plan:
    """Reopen the closed vote before any challenge has started. The ballot, its numbers and its
    votes are kept; the lineup and selection awards are taken back until it closes again."""
    board = Board(state, arguments)
    board.require_phase("reopen the vote", "ready")
    round, ballot = board.round, board.round.ballot
    assert ballot, "only a vote makes a round ready"
    basis = [ballot.id, ballot.generation]
    entries = board.ideas(entry.id for entry in ballot.standing)
    if not entries:
        raise board.refusal("Every entry was rejected, so there is nothing to vote on.")
    changes = [each for idea in entries for each in (board.move(idea, "voting"), on_air(idea))]
    round.drop(*(idea.id for idea in entries))
    round.phase, round.next_start_at = "voting", None
    ballot.status, ballot.winner_ids, ballot.closing_proposal_id = "open", [], None
    ballot.generation += 1
    ballot.ends_at = board.now + timedelta(seconds=arguments.duration_seconds)
    set_deadline(board, ballot)
    summary = f"Reopen the vote for {arguments.duration_seconds} seconds"
    return board.plan(summary, changes, result=NewId(id=ballot.id), basis=basis)
