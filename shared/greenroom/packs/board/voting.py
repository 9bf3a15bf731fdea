"""Drawing up the shortlist, and opening, closing and reopening the vote."""

from datetime import timedelta
from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from greenroom import Change, Conflict, Plan, Refusal, Repeat, State
from greenroom.packs.board.board import MODERATION, SHOW, Board, pack
from greenroom.packs.board.counting import Closed, Count, leading_ids, outcome_of, set_deadline
from greenroom.packs.board.ideas import CANDIDATES
from greenroom.packs.board.json_models import (
    Arguments,
    Done,
    Id,
    NewId,
    Revision,
    ShownChallenge,
    ShownRound,
)
from greenroom.packs.board.rounds import Ballot, Entry
from greenroom.packs.board.wording import STATUS_WORDS, on_air

Duration = Annotated[int, Field(ge=10, le=900)]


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
    # Not their number, which every idea from chat would change under a waiting approval.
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
    board = Board(state)
    board.require_round_as_shown(arguments)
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
