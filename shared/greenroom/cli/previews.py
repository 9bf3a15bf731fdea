"""A proposal's preview in the terminal: a table of fields, and a line diff for each text."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import unified_diff
from itertools import groupby, islice
from operator import attrgetter
from textwrap import indent
from typing import Any

from rich.table import Table

from greenroom.cli.output import fields, table
from greenroom.gate.review import card_text, set_text

# What fits a screen. A change has first call on it, and the state around it the last.
_STATES = ("Present state", "What it is added to")
_LINES, _WIDTH = dict.fromkeys(_STATES, 10), dict.fromkeys(_STATES, 200)
_USUAL_LINES, _USUAL_WIDTH = 24, 1000


def preview(
    summary: str,
    proposal_data: dict[str, Any],
    steps: Sequence[dict[str, Any]] = (),
    *,
    full: bool = True,
) -> list[str | Table]:
    if "things" in proposal_data:
        parts = set_text.sections(proposal_data, steps, full=full)
        return [summary, *sections(parts, full=full)]
    if proposal_data.get("preview_kind") in card_text.KINDS and "sent" in proposal_data:
        return [summary, *sections(card_text.sections(proposal_data), full=full)]
    rest = dict(proposal_data)
    changes = rest.pop("changes", [])
    short = table((c for c in changes if not _has_lines(c)), "label", "before", "after", empty="")
    return [f"{summary}\n", *map(_diff, filter(_has_lines, changes)), short, fields(rest)]


def sections(parts: Iterable[card_text.Section], *, full: bool) -> Iterator[str]:
    for title, alike in groupby(parts, attrgetter("title")):
        most, width = _LINES.get(title, _USUAL_LINES), _WIDTH.get(title, _USUAL_WIDTH)
        shown = "\n".join(it.text if full else cut(it.text, most, width) for it in alike)
        yield f"\n{title}\n{indent(shown, '  ')}".rstrip("\n")


def cut(text: str, lines: int, width: int) -> str:
    """The start of a text, and how much more there is."""
    kept = "\n".join(line[:width] + "…" * (len(line) > width) for line in text.split("\n")[:lines])
    if kept == text:
        return text
    more = max(1, len(text) - len(kept))
    return f"{kept}\n[About {more:,} more characters are not shown. To see them, add --full.]"


def _has_lines(change: dict[str, Any]) -> bool:
    texts = [change[side] for side in ("before", "after") if change[side] is not None]
    return all(isinstance(text, str) for text in texts) and any("\n" in text for text in texts)


def _diff(change: dict[str, Any]) -> str:
    before = change["before"].split("\n") if change["before"] else []
    after = change["after"].split("\n") if change["after"] else []
    # Its first two lines would name files.
    lines = list(islice(unified_diff(before, after, lineterm=""), 2, None)) or ["No change."]
    return "\n".join([" ".join(change["label"].split()), *lines, ""])
