"""Playing a challenge: starting it, its clock and its attempts."""

from datetime import timedelta

from pydantic import Field, field_validator

from greenroom import Change, Effects, Job, Plan, Refusal, State, Work
from greenroom.packs.board.board import SHOW, Board, pack
from greenroom.packs.board.ideas import Idea, on_air
from greenroom.packs.board.json_models import CamelModel, Done, ShownChallenge
from greenroom.packs.board.rounds import Attempt
from greenroom.packs.board.views import in_a_sentence

COUNTDOWN = timedelta(seconds=10)


# These timers have no fields. Each reads the stored deadline, since a pause may have moved it.
class TimeUp(Job):
    kind = "time_up"


class AutoNext(Job):
    kind = "start_challenge"


class Started(CamelModel):
    round_id: str


@pack.write(ShownChallenge, Started, SHOW, destructive=True)
def start_challenge(state: State, arguments: ShownChallenge) -> Plan:
    """Start a queued challenge, one at a time; play begins after a 10 s countdown. While
    collecting, an approved one works too: that skips the vote, closes intake and sends unqueued
    candidates to the Inbox."""
    board = Board(state)
    idea = board.as_shown(arguments)
    board.require_phase("start a challenge", "collecting", "ready", "live")
    if board.attempt:
        raise board.refusal("Another challenge is active; resolve it first.")
    board.require_status(idea, "start", "approved", "queued")
    return _start(board, idea)


def _start(board: Board, idea: Idea) -> Plan:
    round = board.round
    slot = round.slot(idea.id) or board.line_up(idea)
    limit = slot.seconds_left or idea.draft.time_limit_seconds
    changes = [board.move(idea, "active"), on_air(idea)]
    if limit != idea.draft.time_limit_seconds:
        changes.append(Change("Seconds left from before", None, limit))
    if round.phase == "collecting":
        changes.append(Change("Candidates that are not queued", "In this round", "In the Inbox"))
        board.close_intake("live")
        for waiting in board.ideas(id for id in round.unplayed if id != idea.id):
            board.move(waiting, "queued")
    round.phase, round.next_start_at, round.auto_next_held = "live", None, False
    start = board.now + COUNTDOWN
    attempt = board.attempt = Attempt(
        id=board.state.new_id(),
        challenge_id=idea.id,
        title=idea.title,
        started_at=start,
        ends_at=start + timedelta(seconds=limit) if limit else None,
        attempts_used=slot.attempts_used,
        seconds_played=slot.seconds_played,
    )
    set_time_limit(board, attempt)
    ballot = round.ballot and round.ballot.generation
    result = Started(round_id=attempt.id)
    return board.plan(f"Start “{idea.title}”", changes, result=result, basis=ballot)


def set_time_limit(board: Board, attempt: Attempt) -> None:
    if attempt.ends_at:
        board.jobs.append(TimeUp(due=attempt.ends_at))


@pack.job(TimeUp)
def call_time(work: Work, _: TimeUp) -> None:
    def plan(state: State) -> Plan | None:
        board = Board(state)
        attempt = board.attempt
        if attempt is None or attempt.time_up or not attempt.out_of_time(board.now):
            return None
        attempt.time_up = True
        return board.plan("Call time")

    work.finish(plan)


def schedule_next(board: Board) -> list[Change]:
    """Start the countdown to the next challenge afresh, if there is to be one."""
    round = board.round
    round.next_start_at = None
    if round.auto_next_held or not board.auto_next_applies:
        return []
    round.next_start_at = board.now + timedelta(seconds=board.settings.auto_next_seconds)
    board.jobs.append(AutoNext(due=round.next_start_at))
    return [Change("Starts by itself next", None, board.idea(round.unplayed[0]).title)]


@pack.job(AutoNext)
def start_next_challenge(work: Work, _: AutoNext) -> None:
    def plan(state: State) -> Effects | None:
        board = Board(state)
        round = board.round
        if round.next_start_at is None or round.next_start_at > board.now:
            return None
        if board.auto_next_applies:
            try:
                return _start(board, board.idea(round.unplayed[0]))
            except Refusal as refusal:
                if refusal.code != "conflict":
                    raise
                # It is not fit to air. Whoever starts it by hand is told why.
                round = Board(state).round
        # Otherwise the board would show a countdown that has no timer.
        round.next_start_at = None
        return Effects(save=[round])

    work.finish(plan)


def attempt_at(board: Board, shown: ShownChallenge, action: str) -> Attempt:
    # Without a revision to check, the idea itself need not be read.
    if shown.revision:
        board.as_shown(shown)
    if board.attempt and board.attempt.challenge_id == shown.challenge_id:
        return board.attempt
    idea = board.idea(shown.challenge_id)
    raise board.refusal(
        f"That challenge is {board.status(idea)}, and to {action} it must be active.",
        plain=f"“{idea.title}” is not being played. It is {in_a_sentence(board.status(idea))}.",
    )


class PauseArguments(ShownChallenge):
    paused: bool


class Paused(Done):
    paused: bool


@pack.write(PauseArguments, Paused, SHOW, idempotent=True)
def set_challenge_paused(state: State, arguments: PauseArguments) -> Plan:
    """Pause or resume the active challenge's clock. Not during the countdown or after time is up.
    Resuming moves startedAt and endsAt by the length of the pause."""
    board = Board(state)
    attempt = attempt_at(board, arguments, "pause or resume")
    paused_at = attempt.paused_at
    if arguments.paused and not paused_at:
        if board.now < attempt.started_at:
            raise board.refusal("The countdown is still running; pause once play has begun.")
        if attempt.out_of_time(board.now):
            raise board.refusal("Time is up, so there is no clock to pause.")
        attempt.paused_at = board.now
    elif paused_at and not arguments.paused:
        pause, attempt.paused_at = board.now - paused_at, None
        attempt.started_at += pause
        attempt.ends_at = attempt.ends_at and attempt.ends_at + pause
        set_time_limit(board, attempt)
    words = {True: "Paused", False: "Running"}
    return board.plan(
        f"{'Pause' if arguments.paused else 'Resume'} “{attempt.title}”",
        [Change("Clock", words[bool(paused_at)], words[arguments.paused])],
        result=Paused(paused=arguments.paused),
        basis=attempt.id,
    )


class AttemptArguments(ShownChallenge):
    # Not a Literal, which would take `true` for 1.
    delta: int = Field(json_schema_extra={"enum": [1, -1]})

    @field_validator("delta")
    @classmethod
    def one_step(cls, delta: int) -> int:
        if abs(delta) != 1:
            raise ValueError("must be 1 or -1")
        return delta


@pack.write(AttemptArguments, Done, SHOW)
def adjust_attempts(state: State, arguments: AttemptArguments) -> Plan:
    """Count one attempt at the active challenge, or take one back; never below 0. Every call
    counts, so retry only with the same idempotency_key. Decides no result, even at maxAttempts."""
    board = Board(state)
    attempt = attempt_at(board, arguments, "count attempts")
    before = attempt.attempts_used
    attempt.attempts_used = max(0, before + arguments.delta)
    return board.plan(
        f"{'Count' if arguments.delta > 0 else 'Take back'} an attempt at “{attempt.title}”",
        [Change("Attempts used", before, attempt.attempts_used)],
        basis=attempt.id,
    )
