"""What a challenge asks of the streamer: the fields that parsing fills and people edit."""

import unicodedata
from typing import Annotated, Literal

from pydantic import Field

from greenroom.packs.board.json_models import Arguments, CamelModel

TIME_LIMITS = range(5, 3601)
ATTEMPT_LIMITS = range(1, 100)
TARGET_VALUES = range(1, 1000)

RawText = Annotated[str, Field(min_length=1, max_length=500)]
Title = Annotated[str, Field(min_length=1, max_length=64)]
Objective = Annotated[str, Field(min_length=1, max_length=240)]
Game = Annotated[str, Field(max_length=100)]
Label = Annotated[str, Field(max_length=120)]
Note = Annotated[str, Field(max_length=180)]
Notes = Annotated[list[Note], Field(max_length=6)]
TimeLimit = Annotated[int, Field(ge=TIME_LIMITS[0], le=TIME_LIMITS[-1])]
AttemptLimit = Annotated[int, Field(ge=ATTEMPT_LIMITS[0], le=ATTEMPT_LIMITS[-1])]
Difficulty = Literal["easy", "medium", "hard", "ridiculous"]
Verification = Literal["moderator", "streamer", "chat-review"]
Comparison = Literal["exactly", "at_least", "at_most"]
ConstraintKind = Literal[
    "loadout", "technique", "movement", "location", "input", "sequence", "other"
]


class Context(Arguments):
    scope: Literal["game", "match", "round", "run", "level", "map", "location", "other"]
    label: Label

    def __str__(self) -> str:
        return f"{self.label} ({self.scope})"


class Target(Arguments):
    label: Label
    value: int = Field(ge=TARGET_VALUES[0], le=TARGET_VALUES[-1])
    comparison: Comparison = "at_least"
    requires_streak: bool = False

    def __str__(self) -> str:
        streak = " in a row" if self.requires_streak else ""
        return f"{self.label}: {self.comparison.replace('_', ' ')} {self.value}{streak}"


class Constraint(Arguments):
    kind: ConstraintKind
    label: Note

    def __str__(self) -> str:
        return f"{self.label} ({self.kind})"


Targets = Annotated[list[Target], Field(max_length=4)]
Constraints = Annotated[list[Constraint], Field(max_length=8)]


class ParsedChallenge(CamelModel):
    """What the built-in parser or a model makes of a viewer's text."""

    title: Title
    objective: Objective
    game: Game | None = None
    time_limit_seconds: TimeLimit | None = None
    max_attempts: AttemptLimit | None = None
    difficulty: Difficulty = "medium"
    verification_mode: Verification = "moderator"
    needs_review: bool = False
    context: Context | None = None
    targets: Targets = Field(default_factory=list)
    constraints: Constraints = Field(default_factory=list)
    failure_conditions: Notes = Field(default_factory=list)
    warnings: Notes = Field(default_factory=list)


class Draft(ParsedChallenge):
    raw_text: RawText


def folded(text: str) -> str:
    """Equal for texts that differ only in case, spacing or the way letters are composed."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def shorten(line: str, length: int) -> str:
    """Cuts at a word's end, unless that would lose more than half."""
    if len(line) <= length:
        return line
    space = line.rfind(" ", length // 2, length)
    return line[: space if space > 0 else length - 1].rstrip(" ,;") + "…"
