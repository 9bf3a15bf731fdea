"""Completing or cancelling a round, and beginning the next."""

from greenroom import Change, Plan, State
from greenroom.packs.board import scores
from greenroom.packs.board.board import SHOW, Board, pack
from greenroom.packs.board.json_models import CamelModel, NewId, ShownRound
from greenroom.packs.board.rounds import PastRound, Round
from greenroom.packs.board.views import STATUS_WORDS, Outcome, PastChallenge, RoundSummary, Side

HISTORY_SHOWN = 20


class Completed(CamelModel):
    winner: Side | None
    sweep_winner: Side | None


@pack.write(ShownRound, Completed, SHOW, consequential=True, destructive=True)
def complete_round(state: State, shown: ShownRound) -> Plan:
    """Finish the round for good: scores, bonuses, awards and streaks become final. Needs nothing
    active, at least one result, and every voted-in challenge resolved. Unplayed ideas go to the
    Inbox. Then call start_next_round."""
    board = Board(state, shown)
    round = board.round
    board.require_phase("complete it", "ready", "live")
    if board.attempt:
        raise board.refusal("A challenge is still active; resolve it first.")
    if why := round.why_unfinished:
        raise board.refusal(why)
    outcome = round.outcome = scores.final_score(round.lineup, board.rules)
    changes = [
        Change("Winner", None, outcome.winner or "A tie"),
        Change("Streamer's final score", None, outcome.streamer_score),
        Change("Chat's final score", None, outcome.chat_score),
        *(board.move(idea, "inbox") for idea in board.ideas(round.unplayed)),
    ]
    round.drop(*round.unplayed)
    round.phase, round.next_start_at = "complete", None
    _bank(board, outcome)
    result = Completed(winner=outcome.winner, sweep_winner=outcome.sweep_winner)
    return board.plan(
        f"Complete the round at streamer {outcome.streamer_score}, chat {outcome.chat_score}",
        changes,
        result=result,
        preview=result.model_dump(by_alias=True),
        basis=[[slot.id, slot.result] for slot in round.lineup],
    )


def _bank(board: Board, outcome: Outcome) -> None:
    round = board.round
    summary = RoundSummary(
        **dict(outcome),
        id=round.id,
        number=round.number,
        name=round.name,
        streamer_challenge_wins=scores.wins(round.lineup, "streamer"),
        chat_challenge_wins=scores.wins(round.lineup, "chat"),
        completed_at=board.now,
    )
    challenges = [
        PastChallenge(
            id=idea.id,
            title=idea.title,
            author_display_name=idea.author_name,
            result=slot.result,
            taken_down=idea.taken_down,
        )
        for slot, idea in zip(round.lineup, board.ideas(s.id for s in round.lineup), strict=True)
    ]
    standings, authors = board.standings_after(outcome)
    standings.history = [summary, *standings.history][:HISTORY_SHOWN]
    past = PastRound(
        **dict(summary),
        challenges=challenges,
        awards={slot.id: slot.award(board.rules) for slot in round.lineup},
        named_after=round.named_after if round.name_source else [],
    )
    for idea in board.ideas(id for id in past.named_after or () if not round.slot(id)):
        idea.named_rounds = [*idea.named_rounds, round.number]
        board.keep(idea)
    board.keep(standings, past, *authors)


class Cancelled(NewId):
    inbox_count: int


@pack.write(ShownRound, Cancelled, SHOW, consequential=True, destructive=True)
def cancel_round(state: State, shown: ShownRound) -> Plan:
    """Abandon the round and begin a fresh one. Its vote, scores, awards and streaks are lost;
    unfinished ideas go to the Inbox, whose new size is inboxCount. For one wrong result use
    correct_result instead."""
    board = Board(state, shown)
    round = board.round
    board.require_phase("cancel it", "collecting", "voting", "ready", "live")
    score = scores.running_score(round.lineup, board.rules)
    changes = [
        Change("Round", round.phase.capitalize(), "Cancelled"),
        *scores.changes(score, Outcome(streamer_score=0, chat_score=0)),
    ]
    on_ballot = round.ballot.standing if round.ballot and round.phase == "voting" else ()
    for idea in board.ideas(slot.id for slot in round.lineup if slot.result):
        changes.append(Change(idea.title, STATUS_WORDS[idea.placed], "Result dropped"))
    for idea in board.ideas([*round.unplayed, *(entry.id for entry in on_ballot)]):
        changes.append(board.move(idea, "inbox"))
    changes.append(Change("Any other candidates", "In this round", "In the Inbox"))
    _begin_round(board)
    result = Cancelled(id=board.round.id, inbox_count=board.pool.count("inbox"))
    return board.plan(f"Cancel round {round.number} and drop its scores", changes, result=result)


@pack.write(ShownRound, NewId, SHOW)
def start_next_round(state: State, shown: ShownRound) -> Plan:
    """Begin a new round once this one is complete. It starts collecting with submissions closed;
    the Inbox carries over. To leave an unfinished round use cancel_round."""
    board = Board(state, shown)
    board.require_phase("start the next round", "complete")
    _begin_round(board)
    changes = [Change("Round", "Complete", "Collecting")]
    return board.plan("Start the next round", changes, result=NewId(id=board.round.id))


def _begin_round(board: Board) -> None:
    pool = board.pool
    pool.send_candidates_to_inbox()
    pool.counts, pool.new_this_round = {"inbox": pool.count("inbox")}, 0
    board.round = Round(id=board.state.new_id(), number=board.round.number + 1)
    board.attempt = None
