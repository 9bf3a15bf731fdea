"""A proposal's preview in the terminal: a table of fields, and a line diff for each text."""

from difflib import unified_diff
from itertools import islice
from textwrap import indent
from typing import Any

from rich.table import Table

from greenroom.cli.output import fields, table
from greenroom.gate.review import card_text


def preview(summary: str, proposal_data: dict[str, Any]) -> list[str | Table]:
    if proposal_data.get("preview_kind") in card_text.KINDS and "sent" in proposal_data:
        return [summary, *map(_section, card_text.sections(proposal_data))]
    rest = dict(proposal_data)
    changes = rest.pop("changes", [])
    short = table((c for c in changes if not _has_lines(c)), "label", "before", "after", empty="")
    return [f"{summary}\n", *map(_diff, filter(_has_lines, changes)), short, fields(rest)]


def _section(section: card_text.Section) -> str:
    return f"\n{section.title}\n{indent(section.text, '  ')}".rstrip("\n")


def _has_lines(change: dict[str, Any]) -> bool:
    texts = [change[side] for side in ("before", "after") if change[side] is not None]
    return all(isinstance(text, str) for text in texts) and any("\n" in text for text in texts)


def _diff(change: dict[str, Any]) -> str:
    before = change["before"].split("\n") if change["before"] else []
    after = change["after"].split("\n") if change["after"] else []
    # Its first two lines would name files.
    lines = list(islice(unified_diff(before, after, lineterm=""), 2, None)) or ["No change."]
    return "\n".join([" ".join(change["label"].split()), *lines, ""])
