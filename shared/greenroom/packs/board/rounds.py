"""The live round, its ballot and its running attempt, its events, and what it leaves behind."""

from collections.abc import Iterator
from datetime import datetime
from typing import Literal

from pydantic import Field

from greenroom import Event, Model, Record, Ref
from greenroom.packs.board.scores import Slot
from greenroom.packs.board.settings import ScoringRules
from greenroom.packs.board.views import (
    Leader,
    Outcome,
    OverallScore,
    PastRoundView,
    Phase,
    RoundSummary,
    Source,
    Streaks,
)


class Entry(Model):
    id: str
    position: int
    # Counted at earlier closes. Votes since the ballot last opened are in its shards.
    votes: int = 0
    rejected: bool = False


class Ballot(Model):
    id: str
    # Rises at each reopening, so that sealed shards and earlier timers no longer apply.
    generation: int = 1
    status: Literal["open", "counting", "closed"] = "open"
    ends_at: datetime
    winners_count: int
    entries: list[Entry]
    winner_ids: list[str] = Field([])
    closing_proposal_id: str | None = None

    @property
    def standing(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.rejected]


class Round(Record):
    partition = "round"
    sparse = True

    id: str
    number: int = 1
    phase: Phase = "collecting"
    submissions_open: bool = False
    # Fixed at the first vote or start.
    rules: ScoringRules | None = None
    ballot: Ballot | None = None
    lineup: list[Slot] = Field([])
    next_start_at: datetime | None = None
    auto_next_held: bool = False
    outcome: Outcome | None = None
    name: str | None = None
    # Null for a name that someone chose.
    name_source: Source | None = None
    # The ideas that a generated name was made from. Null if it was stored without them.
    named_after: list[str] | None = None
    recent_names: list[str] = Field([])
    names_given: int = 0

    @property
    def unplayed(self) -> list[str]:
        return [slot.id for slot in self.lineup if slot.result is None]

    @property
    def authors(self) -> list[Ref["Author"]]:
        """Those who may have earned something in this round."""
        return [Author.key(user_id=s.author_id) for s in self.lineup if s.voted_in or s.played]

    @property
    def why_unfinished(self) -> str | None:
        unplayed = len(self.unplayed)
        if unplayed == len(self.lineup):
            return "The round has no result yet."
        if unplayed and self.ballot:
            return f"The voted lineup has {unplayed} left to play or skip."
        return None

    def slot(self, id: str) -> Slot | None:
        return next((slot for slot in self.lineup if slot.id == id), None)

    def take_off_ballot(self, id: str) -> None:
        for entry in self.ballot.entries if self.ballot else ():
            entry.rejected |= entry.id == id

    def drop(self, *ids: str) -> None:
        self.lineup = [slot for slot in self.lineup if slot.id not in ids]


class Attempt(Record):
    """Stored apart from the round, so that counting attempts rewrites one small item."""

    partition = "attempt"

    id: str
    challenge_id: str
    title: str
    started_at: datetime
    ends_at: datetime | None
    paused_at: datetime | None = None
    attempts_used: int = 0
    seconds_played: int = 0
    time_up: bool = False

    def out_of_time(self, now: datetime) -> bool:
        running_out = self.ends_at is not None and self.paused_at is None and self.ends_at <= now
        return self.time_up or running_out


class Standings(Record):
    """The totals of all completed rounds. Its lists are capped, so the item stays small."""

    partition = "standings"

    overall: OverallScore = Field(default_factory=OverallScore)
    streaks: Streaks = Field(default_factory=Streaks)
    leaders: list[Leader] = Field([])
    history: list[RoundSummary] = Field([])


class Author(Leader, Record):
    partition = "author#{user_id}"


class PastRound(PastRoundView, Record):
    partition = "rounds"
    sort = "{number:08d}"

    # What a takedown needs: each challenge's award, and the ideas that the name was made from.
    awards: dict[str, int] = Field(default_factory=dict)
    named_after: list[str] | None = None
    # For a round stored without `named_after`. A model's name may paraphrase any of its titles.
    named_by_model: bool = True


def round_events(
    was: Round, now: Round, was_playing: Attempt | None, playing: Attempt | None
) -> Iterator[Event]:
    def event(name: str, round: Round = now, **detail: object) -> Event:
        return Event(f"round.{name}", {"round_id": round.id, "number": round.number, **detail})

    if now.id != was.id:
        if was.phase != "complete":
            yield event("cancelled", was)
        yield event("started")
        return
    if now.submissions_open != was.submissions_open:
        yield event("submissions_opened" if now.submissions_open else "submissions_closed")
    if now.ballot and now.phase == "voting" != was.phase:
        yield event("vote_opened", ballot_id=now.ballot.id, ends_at=now.ballot.ends_at.isoformat())
    if now.ballot and was.phase == "voting" != now.phase:
        yield event("vote_closed", ballot_id=now.ballot.id, winner_ids=now.ballot.winner_ids)
    if playing and not was_playing:
        yield event("challenge_started", challenge_id=playing.challenge_id)
    if playing and was_playing and playing.time_up and not was_playing.time_up:
        yield event("time_up", challenge_id=playing.challenge_id)
    results = {slot.id: slot.result for slot in was.lineup}
    for slot in now.lineup:
        if slot.result != results.get(slot.id):
            yield event("challenge_resolved", challenge_id=slot.id, result=slot.result)
    if now.outcome and not was.outcome:
        scores = now.outcome.model_dump(
            include={"winner", "streamer_score", "chat_score"}, by_alias=False
        )
        yield event("completed", **scores)
