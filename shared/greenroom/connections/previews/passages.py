"""The parts of two long texts that differ, each with a little of what lies around it."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

CONTEXT_LINES = 3
# Of a passage longer than this, only `CONTEXT_CHARACTERS` on each side of its change are kept.
LONG_PASSAGE = 4000
CONTEXT_CHARACTERS = 200


class Passage(NamedTuple):
    # Where it begins in the earlier text, counted from 1.
    line: int
    before: str
    after: str


def passages(before_text: str, after_text: str) -> Iterator[Passage]:
    """Takes linear time, which `difflib` does not."""
    before, after = before_text.splitlines(True), after_text.splitlines(True)
    old = new = 0
    while old < len(before) or new < len(after):
        if before[old : old + 1] == after[new : new + 1]:
            old, new = old + 1, new + 1
            continue
        old_end, new_end = _next_agreement(before, old, after, new)
        lead = min(old, CONTEXT_LINES)
        yield Passage(
            old - lead + 1,
            "".join(before[old - lead : old_end + CONTEXT_LINES]),
            "".join(after[new - lead : new_end + CONTEXT_LINES]),
        )
        old, new = old_end, new_end


def trimmed(before: str, after: str) -> tuple[str, str]:
    """Both texts without most of the start and the end that they share."""
    if max(len(before), len(after)) <= LONG_PASSAGE:
        return before, after
    start = _shared(before, after)
    end = _shared(before[start:][::-1], after[start:][::-1])
    start, end = max(0, start - CONTEXT_CHARACTERS), max(0, end - CONTEXT_CHARACTERS)

    def cut(text: str) -> str:
        head, tail = (
            f"[{count:,} unchanged characters]" if count else "" for count in (start, end)
        )
        return f"{head}{text[start : len(text) - end]}{tail}"

    return cut(before), cut(after)


def _shared(one: str, other: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other)))


def _next_agreement(before: list[str], old: int, after: list[str], new: int) -> tuple[int, int]:
    """The nearest places from which both texts have enough equal lines to end a passage."""
    in_before: dict[tuple[str, ...], int] = {}
    in_after: dict[tuple[str, ...], int] = {}
    while True:
        # Both end in the empty run, so they agree there at the latest.
        runs = (
            tuple(before[old : old + 2 * CONTEXT_LINES]),
            tuple(after[new : new + 2 * CONTEXT_LINES]),
        )
        in_before.setdefault(runs[0], old)
        in_after.setdefault(runs[1], new)
        for run in runs:
            if run in in_before and run in in_after:
                return in_before[run], in_after[run]
        old, new = old + 1, new + 1
