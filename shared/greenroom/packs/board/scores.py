"""Scores, awards and streaks.

All of them are worked out from a round's lineup whenever they are read, and banked only when the
round completes. So cancelling, reopening and correcting have nothing to undo.
"""

from collections.abc import Iterable

from greenroom import Change
from greenroom.packs.board.json_models import CamelModel
from greenroom.packs.board.settings import ScoringRules
from greenroom.packs.board.views import Leader, Outcome, OverallScore, Result, Side, Streak, Streaks

LEADERBOARD_SIZE = 50
# More are kept than shown, so that a takedown leaves no gap on the leaderboard.
LEADERS_KEPT = 60
SIDES: tuple[Side, Side] = ("streamer", "chat")


class Slot(CamelModel):
    """One challenge of a lineup. Those with a result come first, in the order they got it."""

    id: str
    author_id: str
    author_name: str
    voted_in: bool = False
    result: Result | None = None
    taken_down: bool = False
    # The clock and attempts when it got its result, to go on from if the result is undone.
    seconds_left: int | None = None
    seconds_played: int = 0
    attempts_used: int = 0

    @property
    def played(self) -> bool:
        return self.result in ("streamer_won", "chat_won")

    def award(self, rules: ScoringRules) -> int:
        won = self.result == "chat_won"
        return self.voted_in * rules.selection_award + won * rules.victory_award


def wins(lineup: list[Slot], side: Side) -> int:
    return sum(slot.result == f"{side}_won" for slot in lineup)


def running_score(lineup: list[Slot], rules: ScoringRules) -> Outcome:
    streamer, chat = (wins(lineup, side) * rules.challenge_points for side in SIDES)
    return Outcome(streamer_score=streamer, chat_score=chat)


def final_score(lineup: list[Slot], rules: ScoringRules) -> Outcome:
    lead = wins(lineup, "streamer") - wins(lineup, "chat")
    winner: Side | None = "streamer" if lead > 0 else "chat" if lead < 0 else None
    sweeper = winner if abs(lead) == len(lineup) else None

    def score(side: Side) -> int:
        points = wins(lineup, side) * rules.challenge_points
        if side == sweeper and rules.sweep_enabled:
            points = (points * rules.sweep_percent + 50) // 100  # Halves round up.
        return points + (rules.round_bonus if side == winner else 0)

    return Outcome(
        streamer_score=score("streamer"),
        chat_score=score("chat"),
        winner=winner,
        sweep_winner=sweeper,
        sweep_label=rules.sweep_label if sweeper and rules.sweep_enabled else None,
    )


def changes(before: Outcome, after: Outcome) -> list[Change]:
    scores = (
        Change("Streamer's score", before.streamer_score, after.streamer_score),
        Change("Chat's score", before.chat_score, after.chat_score),
    )
    return [score for score in scores if score.before != score.after]


def overall_after(overall: OverallScore, outcome: Outcome) -> OverallScore:
    return OverallScore(
        streamer_score=overall.streamer_score + outcome.streamer_score,
        chat_score=overall.chat_score + outcome.chat_score,
        streamer_round_wins=overall.streamer_round_wins + (outcome.winner == "streamer"),
        chat_round_wins=overall.chat_round_wins + (outcome.winner == "chat"),
    )


def streaks_after(streaks: Streaks, lineup: list[Slot]) -> Streaks:
    """A run is of challenge wins, across rounds. Skips and voids neither extend nor break it."""

    def run(streak: Streak, side: Side) -> Streak:
        for slot in lineup:
            if slot.played:
                current = streak.current + 1 if slot.result == f"{side}_won" else 0
                streak = Streak(current=current, best=max(streak.best, current))
        return streak

    return Streaks(streamer=run(streaks.streamer, "streamer"), chat=run(streaks.chat, "chat"))


def authors_after(
    banked: Iterable[Leader], lineup: list[Slot], rules: ScoringRules
) -> list[Leader]:
    """The totals of each author who has been voted in or played in this lineup."""
    before = {author.user_id: author for author in banked}
    after: dict[str, Leader] = {}
    for slot in lineup:
        if (slot.voted_in or slot.played) and not slot.taken_down:
            won = slot.result == "chat_won"
            newcomer = Leader(user_id=slot.author_id, display_name=slot.author_name)
            author = after.get(slot.author_id) or before.get(slot.author_id, newcomer)
            after[slot.author_id] = Leader(
                user_id=slot.author_id,
                display_name=slot.author_name,
                points=author.points + slot.award(rules),
                played=author.played + slot.played,
                won=author.won + won,
            )
    return list(after.values())


def leaderboard_after(
    leaders: list[Leader], authors: list[Leader], size: int = LEADERBOARD_SIZE
) -> list[Leader]:
    """Only these authors' totals have changed, so nobody else can enter the top."""
    everyone = {leader.user_id: leader for leader in leaders + authors}.values()
    ranked = sorted(everyone, key=lambda one: (-one.points, -one.won, -one.played, one.user_id))
    return ranked[:size]
