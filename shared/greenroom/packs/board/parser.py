"""The built-in parser: reads a challenge in English or Korean without a model."""

import re
import unicodedata
from collections.abc import Iterator

from greenroom.packs.board import time_and_attempts
from greenroom.packs.board.draft import (
    ATTEMPT_LIMITS,
    TARGET_VALUES,
    TIME_LIMITS,
    Comparison,
    Constraint,
    ConstraintKind,
    ParsedChallenge,
    Target,
    shorten,
)
from greenroom.packs.board.numerals import DIGITS, NATIVE, NUMBER, value_of

_JOINERS = (
    "in|within|under|with|without|using|while|on|at|for|and|or|then|but|no|only|from|to|before"
    "|after|of|by|straight|consecutively|the|a|an"
)
_WORD = rf"(?!(?:{_JOINERS})\b)[a-z][a-z'-]{{1,24}}"
_PHRASE = rf"{_WORD}(?: {_WORD}){{0,2}}"
_COUNTERS = "번(?!째)|회|개|명|마리|킬|판|골|점|바퀴|연승|연속|승"
_COUNT = (
    rf"(?P<n>{NUMBER})[x+]? (?P<noun>(?:straight )?(?:(?:no|\d{{3,4}})[ -]?)?{_PHRASE}|\d{{3,4}}s)"
    rf"|(?:\b[가-힣]{{1,12}}(?<![에로고서안]) ?)?(?P<k>{DIGITS}|{NATIVE}) ?(?P<counter>{_COUNTERS})"
)
# A number after one of these words names something; it counts nothing.
_NAMED = r"\b(?:level|lvl|stage|wave|round|rank|top|floor|world|chapter|act|season|tier|number) $"
_MEASURE = r"(?:m|km|met(?:er|re)s?|feet|ft|yards?|percent|hp|fps|[ap]m)\b"
_STREAK = r"in a row|consecutive|straight|back.to.back|streak|연속|연승"
_COMPARISONS: dict[Comparison, str] = {
    "exactly": r"exactly|정확히|딱 ",
    "at_most": r"at most|no more than|up to|or (?:less|fewer)|\bmax\b|이하|최대",
}
_RESTRICTION = (
    rf"\b(?:without|no(?! more than)|never|don'?t|(?:using |use |with )?only(?: use| using)?) "
    rf"(?:(?:using|use|taking) )?(?:(?:the|an?|any|your) )?{_PHRASE}"
    rf"|\b{_WORD}[ -]only\b(?! {_WORD})"
    r"|\b(?:blindfolded|one.handed|backwards)\b"
    r"|[가-힣]{1,12} ?(?:없이|금지|안 ?쓰고|않고)"
    r"|[가-힣]{1,12}(?:만 ?(?:사용|써|쓰)[가-힣]{0,3}|만으로|로만)"
)
_KINDS: dict[ConstraintKind, str] = {
    "loadout": "pistol|kni[fv]|snip|gun|rifle|melee|weapon|armou?r|item|sword|총|칼|무기|템",
    "movement": "jump|sprint|run|walk|crouch|dash|roll|mov|backwards|점프|달리|구르|이동",
    "input": "hand|mouse|keyboard|controller|blindfold|손|마우스|키보드|패드",
    "technique": "heal|reload|block|parr|scop|aim|brak|힐|회복|장전|조준",
}


def parse(text: str) -> ParsedChallenge:
    line = " ".join(text.split()) or text
    plain = " ".join(unicodedata.normalize("NFKC", line).lower().replace("’", "'").split())
    durations, tries = time_and_attempts.durations(plain), time_and_attempts.attempts(plain)
    rest = _without(plain, durations + tries)
    warnings: list[str] = []

    def checked(value: int | None, allowed: range, what: str) -> int | None:
        if value is None or value in allowed:
            return value
        warnings.append(f"{what} must be {allowed[0]} to {allowed[-1]}, so {value} was left out.")
        return None

    limit = time_and_attempts.time_limit(plain, durations)
    seconds = checked(limit.value if limit else None, TIME_LIMITS, "A time limit in seconds")
    attempts = checked(tries[0].value if tries else None, ATTEMPT_LIMITS, "Attempts")
    targets = [
        Target(label=label, value=value, comparison=_comparison(near), requires_streak=streak)
        for label, value, near, streak in list(_counts(rest))[:4]
        if checked(value, TARGET_VALUES, "A count")
    ]
    is_deadline = limit and not time_and_attempts.is_endurance(plain, limit)
    failures = {"Time runs out": is_deadline and seconds, "No attempts are left": attempts}
    return ParsedChallenge(
        title=shorten(line, 64),
        objective=shorten(line, 240),
        time_limit_seconds=seconds,
        max_attempts=attempts,
        targets=targets,
        constraints=[_constraint(match[0]) for match in re.finditer(_RESTRICTION, rest)][:8],
        failure_conditions=[failure for failure, applies in failures.items() if applies],
        warnings=warnings,
        needs_review=bool(warnings),
    )


def _without(text: str, mentions: list[time_and_attempts.Mention]) -> str:
    """Blanks what is already understood, so that "90 seconds" is not also a count."""
    letters = list(text)
    for start, end, _ in mentions:
        letters[start:end] = "," * (end - start)
    return "".join(letters)


def _counts(text: str) -> Iterator[tuple[str, int, str, bool]]:
    for match in re.finditer(_COUNT, text):
        before = re.split(r",| and ", text[max(0, match.start() - 16) : match.start()])[-1]
        after = re.split(r",| and ", text[match.end() : match.end() + 16])[0]
        value = value_of(match["n"] or match["k"])
        if re.search(_NAMED, before) or re.match(_MEASURE, match["noun"] or "") or value % 1:
            continue
        near = before + match[0] + after
        label = match["noun"] or match[0]
        yield label, int(value), near, bool(re.search(_STREAK, near))


def _comparison(near: str) -> Comparison:
    found = (name for name, words in _COMPARISONS.items() if re.search(words, near))
    return next(found, "at_least")


def _constraint(label: str) -> Constraint:
    kinds = (kind for kind, words in _KINDS.items() if re.search(words, label))
    return Constraint(kind=next(kinds, "other"), label=label)
