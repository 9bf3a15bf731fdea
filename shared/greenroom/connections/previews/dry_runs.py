"""A write that previews itself: its arguments as a dry run, and the diff that it answers with."""

import re
from collections.abc import Iterator
from typing import Any

from greenroom.connections.previews.values import FieldChange
from greenroom.upstream.messages import Json

_HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@.*\n", re.MULTILINE)


def as_dry_run(arguments: Any, switches: Json) -> Json:
    """The switches come last, so they also win where a server ignores the case of a name."""
    given = arguments if isinstance(arguments, dict) else {}
    return {name: it for name, it in given.items() if name not in switches} | {
        name: as_dry_run(given.get(name), it) if isinstance(it, dict) else it
        for name, it in switches.items()
    }


def has_diff(text: str) -> bool:
    return bool(_HUNK.search(text))


def changes_in(answer: Any) -> list[FieldChange] | None:
    """A passage for each hunk of a unified diff of one text. None for any other answer."""
    if not (isinstance(answer, str) and (first := _HUNK.search(answer))):
        return None
    changes, place = [], first.start()
    while hunk := _HUNK.match(answer, place):
        lengths = [int(count or 1) for count in (hunk[2], hunk[3])]
        before, after, place = _sides(answer, hunk.end(), lengths)
        if [len(before), len(after)] != lengths:
            return None
        # A hunk that only adds is numbered by the line before it.
        line = int(hunk[1]) + (not before)
        changes.append(FieldChange((), "".join(before), "".join(after), line))
    return None if _HUNK.search(answer, place) else changes


def _sides(diff: str, place: int, lengths: list[int]) -> tuple[list[str], list[str], int]:
    """The old and the new lines of the hunk that starts at `place`, and where it ends."""
    before: list[str] = []
    after: list[str] = []
    for sign, text, end in _lines(diff, place):
        if len(before) >= lengths[0] and len(after) >= lengths[1]:
            break
        before += [text] * (sign != "+")
        after += [text] * (sign != "-")
        place = end
    return before, after, place


def _lines(diff: str, place: int) -> Iterator[tuple[str, str, int]]:
    """A line that starts with a backslash says that the one before it has no line break."""
    pattern = re.compile(r"([-+ ])(.*)\n(\\.*\n?)?")
    while line := pattern.match(diff, place):
        place = line.end()
        yield line[1], line[2] + ("" if line[3] else "\n"), place
