"""Adding time to the running vote or challenge, and holding the countdown to the next one."""

from datetime import datetime, timedelta

from pydantic import Field

from greenroom import Change, Plan, State
from greenroom.packs.board import attempts, ballots
from greenroom.packs.board.board import SHOW, Board, pack
from greenroom.packs.board.json_models import Done, ShownRound
from greenroom.packs.board.rounds import Attempt

MOST_TIME_LEFT = timedelta(hours=2)


class ExtendArguments(ShownRound):
    seconds: int = Field(ge=1, le=3600)


class Extended(Done):
    ends_at: datetime


@pack.write(ExtendArguments, Extended, SHOW)
def extend_clock(state: State, arguments: ExtendArguments) -> Plan:
    """Add time to the open vote or the active challenge; after timeUp, counted from now. Every
    call adds, so retry only with the same idempotency_key."""
    board = Board(state, arguments)
    ballot, attempt, more = board.round.ballot, board.attempt, timedelta(seconds=arguments.seconds)
    if ballot and ballot.status == "open":
        ends_at = ballot.ends_at = _later(board, ballot.ends_at, board.now, more)
        ballots.set_deadline(board, ballot)
        what, basis = "the vote", [ballot.id, ballot.generation]
    elif attempt:
        ends_at = _extend_attempt(board, attempt, more)
        what, basis = f"“{attempt.title}”", [attempt.id]
    else:
        raise board.refusal("No vote or challenge is running, so there is no clock to add time to.")
    return board.plan(
        f"Add {arguments.seconds} seconds to {what}",
        [Change(f"Time for {what}", None, f"{arguments.seconds} seconds more")],
        result=Extended(ends_at=ends_at),
        basis=basis,
    )


def _extend_attempt(board: Board, attempt: Attempt, more: timedelta) -> datetime:
    if attempt.ends_at is None:
        raise board.refusal("This challenge has no time limit.")
    attempt.ends_at = _later(board, attempt.ends_at, attempt.paused_at or board.now, more)
    attempt.time_up = False
    attempts.set_time_limit(board, attempt)
    return attempt.ends_at


def _later(board: Board, ends_at: datetime, now: datetime, more: timedelta) -> datetime:
    later = max(ends_at, now) + more
    if later - now > MOST_TIME_LEFT:
        raise board.refusal("A clock can have at most two hours left.")
    return later


class HoldArguments(ShownRound):
    held: bool


@pack.write(HoldArguments, Done, SHOW, idempotent=True)
def hold_auto_next(state: State, arguments: HoldArguments) -> Plan:
    """Stop the autoNext countdown until someone starts a challenge, or with held false start the
    countdown afresh."""
    board = Board(state, arguments)
    if not board.auto_next_applies:
        raise board.refusal("No challenge is waiting to start by itself.")
    round, running = board.round, board.next_start_at is not None
    round.auto_next_held = arguments.held
    words = {True: "Counting down", False: "Held"}
    changes = [Change("Next challenge", words[running], words[not arguments.held])]
    if arguments.held or not running:
        changes += attempts.schedule_next(board)
    summary = "Hold the next challenge" if arguments.held else "Count down to the next challenge"
    return board.plan(summary, changes)
