"""What commands print: tables for people, or JSON. Users' text stays text in both."""

import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from greenroom.base import exact_json
from greenroom.cli.options import options
from greenroom.gate.values.canonical import plain

# Control characters, those that take no room, and the marks that reverse what follows them.
UNPRINTABLE = re.compile(
    "[\x00-\x09\x0b-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]"
)


def report(data: Any, *view: str | Table) -> None:
    """Print `data` under --json, and otherwise `view`."""
    if options.json:
        print(as_json(data))
        return
    for part in view:
        if isinstance(part, str):
            print(printable(part))
        else:
            # Nothing is folded in a pipe, so that each row stays one line.
            Console(width=None if sys.stdout.isatty() else 100_000).print(part)


def report_page(items: Sequence[Any], view: str | Table, *, before: object | None) -> None:
    """If the list goes on, `before` says from where, and in JSON the last item has `more`."""
    if before is None:
        return report(items, view)
    marked = [*items[:-1], *(plain(last) | {"more": True} for last in items[-1:])]
    return report(marked, view, f"There is more: add --before {before}")


def table(rows: Iterable[Any], *columns: str, empty: str = "None.") -> Table | str:
    """The named fields of each model or mapping. The first column is never folded."""
    grid = Table(box=None, pad_edge=False)
    for column in columns:
        heading = column.replace("_", " ").upper()
        grid.add_column(heading, overflow="fold", no_wrap=column == columns[0])
    for row in rows:
        values = row if isinstance(row, Mapping) else {c: getattr(row, c) for c in columns}
        grid.add_row(*(Text(_cell(values.get(column)).replace("\n", " ")) for column in columns))
    return grid if grid.row_count else empty


def fields(values: Mapping[str, Any]) -> Table:
    """One line for each field that has a value."""
    grid = Table(box=None, pad_edge=False, show_header=False)
    grid.add_column(style="bold", no_wrap=True)
    grid.add_column(overflow="fold")
    for name, value in values.items():
        if value is not None:
            grid.add_row(Text(printable(name)), Text(_cell(value)))
    return grid


def as_json(data: Any, indent: int | None = 2) -> str:
    return printable(exact_json.formatted(data, indent=indent, ensure_ascii=False))


def print_array(items: Iterable[Any]) -> None:
    """Print a JSON array without holding it in memory."""
    print("[", end="")
    for position, item in enumerate(items):
        print("," if position else "", as_json(item, indent=None), sep="\n", end="")
    print("\n]")


def printable(text: str) -> str:
    """Spell out what a terminal would obey, in the form that JSON also reads."""
    return UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _cell(value: Any) -> str:
    match value:
        case None:
            return "-"
        case str():
            return printable(value)
        case datetime():
            return f"{value:%Y-%m-%d %H:%M:%S}Z"
        case list() | tuple() if all(isinstance(item, str) for item in value):
            return printable(", ".join(value))
    return as_json(value, indent=None)
