"""What callers see of a board, and the words for its statuses.

In the API a board is `channel`, a round `session`, and an attempt `activeRound`.
"""

from datetime import datetime
from typing import Literal, get_args

from pydantic import Field

from greenroom.packs.board.draft import Draft
from greenroom.packs.board.json_models import CamelModel
from greenroom.packs.board.settings import ScoringRules

Side = Literal["streamer", "chat"]
Phase = Literal["collecting", "voting", "ready", "live", "complete"]
Source = Literal["ai", "fallback"]
Result = Literal["streamer_won", "chat_won", "skipped", "voided"]
Triage = Literal["approved", "queued", "rejected", "inbox", "pending_review"]
Status = Literal[Triage, "voting", "active", Result]

RESULTS: tuple[Result, ...] = get_args(Result)
STATUS_WORDS: dict[Status, str] = {
    "inbox": "In the Inbox",
    "pending_review": "Awaiting review",
    "approved": "Approved",
    "queued": "Queued",
    "voting": "On the ballot",
    "active": "Being played",
    "streamer_won": "Won by the streamer",
    "chat_won": "Won by chat",
    "skipped": "Skipped",
    "voided": "Voided",
    "rejected": "Rejected",
}
PHASE_WORDS: dict[Phase, str] = {
    "collecting": "the round is still collecting ideas",
    "voting": "chat is voting",
    "ready": "the vote has closed",
    "live": "the round is being played",
    "complete": "the round is complete",
}


class Challenge(Draft):
    id: str
    author_id: str
    author_login: str | None
    author_display_name: str
    status: Status
    round_value: int
    parser_status: Source
    vote_count: int
    created_at: datetime
    revision: str
    taken_down: bool


class Channel(CamelModel):
    id: str
    display_name: str
    scoring_rules: ScoringRules
    shortlist_size: int
    winners_count: int


class Outcome(CamelModel):
    streamer_score: int
    chat_score: int
    winner: Side | None = None
    sweep_winner: Side | None = None
    sweep_label: str | None = None


class Session(Outcome):
    id: str
    number: int
    name: str | None
    phase: Phase
    submissions_open: bool
    revision: str
    scoring_rules: ScoringRules


class ActiveRound(CamelModel):
    id: str
    challenge_id: str
    started_at: datetime
    ends_at: datetime | None
    paused_at: datetime | None
    attempts_used: int
    # On the clock of a challenge with no time limit, from before its result was undone.
    seconds_played: int
    time_up: bool


class BallotEntry(CamelModel):
    position: int
    challenge: Challenge
    votes: int


class BallotTerms(CamelModel):
    id: str
    status: Literal["open", "closed"]
    ends_at: datetime
    winners_count: int
    votes_per_viewer: int


class BallotView(BallotTerms):
    entries: list[BallotEntry]


class Leader(CamelModel):
    user_id: str
    display_name: str
    points: int = 0
    played: int = 0
    won: int = 0


class RoundSummary(Outcome):
    id: str
    number: int
    name: str | None
    streamer_challenge_wins: int
    chat_challenge_wins: int
    completed_at: datetime


class PastChallenge(CamelModel):
    id: str
    title: str
    author_display_name: str
    result: Result | None
    taken_down: bool = False


class PastRoundView(RoundSummary):
    challenges: list[PastChallenge]


class OverallScore(CamelModel):
    streamer_score: int = 0
    chat_score: int = 0
    streamer_round_wins: int = 0
    chat_round_wins: int = 0


class Streak(CamelModel):
    current: int = 0
    best: int = 0


class Streaks(CamelModel):
    streamer: Streak = Field(default_factory=Streak)
    chat: Streak = Field(default_factory=Streak)


class Scoreboard(CamelModel):
    """What the public sees too."""

    channel: Channel
    session: Session
    active_round: ActiveRound | None
    overall_score: OverallScore
    streaks: Streaks
    next_start_at: datetime | None
    server_time: datetime


class BoardView(Scoreboard):
    challenges: list[Challenge]
    counts: dict[Status, int]
    truncated: bool
    lineup_ids: list[str]
    shortlist_ids: list[str]
    ballot: BallotView | None
    leaderboard: list[Leader]
    session_history: list[RoundSummary]
    next_actions: list[str]


def in_a_sentence(status: Status) -> str:
    words = STATUS_WORDS[status]
    return words[0].lower() + words[1:]
