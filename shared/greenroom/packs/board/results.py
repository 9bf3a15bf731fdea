"""Recording a challenge's result, correcting it and undoing it."""

from math import ceil

from greenroom import Change, Plan, State
from greenroom.packs.board import scores
from greenroom.packs.board.attempts import attempt_at, schedule_next
from greenroom.packs.board.board import SHOW, Board, pack
from greenroom.packs.board.ideas import Idea
from greenroom.packs.board.json_models import Done, ShownChallenge
from greenroom.packs.board.rounds import Attempt
from greenroom.packs.board.scores import Slot
from greenroom.packs.board.views import RESULTS, Result, Status, in_a_sentence


class ResultArguments(ShownChallenge):
    result: Result


@pack.write(ResultArguments, Done, SHOW, consequential=True)
def resolve_challenge(state: State, arguments: ResultArguments) -> Plan:
    """Record the active challenge's result, once, and score it; or skip a queued one. Call it
    only when the outcome is known: timeUp decides nothing. To change it use correct_result."""
    board = Board(state)
    idea, attempt = board.as_shown(arguments), None
    if (board.status(idea), arguments.result) != ("queued", "skipped"):
        attempt = attempt_at(board, arguments, "get that result")
    changes = resolve(board, idea, arguments.result)
    summary = f"Record “{idea.title}” as {in_a_sentence(arguments.result)}"
    return board.plan(summary, changes, basis=attempt and attempt.id)


def resolve(board: Board, idea: Idea, result: Result) -> list[Change]:
    slot = _slot_of(board, idea)
    if board.attempt and board.attempt.challenge_id == idea.id:
        _note_progress(board, slot, board.attempt)
        board.attempt = None
    _put_after_results(board, slot)
    return [*_record(board, idea, result), *schedule_next(board)]


def _note_progress(board: Board, slot: Slot, attempt: Attempt) -> None:
    """So that a result called too early can be undone, and play can go on from where it was."""
    slot.attempts_used, slot.seconds_left = attempt.attempts_used, None
    stopped_at = max(attempt.paused_at or board.now, attempt.started_at)
    if attempt.ends_at is None:
        played = int((stopped_at - attempt.started_at).total_seconds())
        slot.seconds_played = attempt.seconds_played + played
    elif not attempt.out_of_time(board.now):
        slot.seconds_left = ceil((attempt.ends_at - stopped_at).total_seconds())


@pack.write(ResultArguments, Done, SHOW, consequential=True, overwrites=True, idempotent=True)
def correct_result(state: State, arguments: ResultArguments) -> Plan:
    """Change a result already recorded in this round; scores, awards and streaks follow. Not once
    the round is complete. For a first result use resolve_challenge."""
    board = Board(state)
    idea = _resolved(board, arguments, "correct a result")
    before = board.status(idea)
    summary = f"Correct “{idea.title}” to {in_a_sentence(arguments.result)}"
    return board.plan(summary, _record(board, idea, arguments.result), basis=before)


@pack.write(ShownChallenge, Done, SHOW, consequential=True, destructive=True)
def undo_challenge(state: State, arguments: ShownChallenge) -> Plan:
    """Put a challenge that was skipped or resolved too early back at the head of the queue, and
    take back its score. Starting it again resumes its clock and attempts."""
    board = Board(state)
    idea = _resolved(board, arguments, "undo a result")
    board.require_not_taken_down(idea)
    board.require_room_in_queue()
    before = board.status(idea)
    changes = _record(board, idea, None)
    _put_after_results(board, _slot_of(board, idea))
    # Someone who is mending a mistake does not want a challenge to start by itself meanwhile.
    board.round.next_start_at = None
    return board.plan(f"Put “{idea.title}” back in the queue", changes, basis=before)


def _resolved(board: Board, shown: ShownChallenge, action: str) -> Idea:
    idea = board.as_shown(shown)
    board.require_phase(action, "collecting", "voting", "ready", "live")
    board.require_status(idea, action, *RESULTS)
    if idea.round != board.round.number:
        raise board.refusal("That challenge belongs to an earlier round, whose results are final.")
    return idea


def _slot_of(board: Board, idea: Idea) -> Slot:
    slot = board.round.slot(idea.id)
    assert slot, "a challenge is in the lineup from the moment that it is queued or started"
    return slot


def _put_after_results(board: Board, slot: Slot) -> None:
    """Results stay in the order that they came in, which is the order that streaks run in."""
    board.round.lineup.sort(key=lambda each: 1 if each is slot else 0 if each.result else 2)


def _record(board: Board, idea: Idea, result: Result | None) -> list[Change]:
    lineup = board.round.lineup
    before = scores.running_score(lineup, board.rules)
    _slot_of(board, idea).result = result
    after = scores.running_score(lineup, board.rules)
    status: Status = result or "queued"
    return [board.move(idea, status), *scores.changes(before, after)]
