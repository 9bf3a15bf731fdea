"""Finding the sheet, the header row and the columns' fields, unless a person chose them."""

import csv
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Annotated, Literal

from pydantic import Field

from greenroom import Input, Model, Refusal
from greenroom.packs.outreach.profile import MAX_INFLUENCERS, addresses_in, fold, handle_in_url
from greenroom.packs.outreach.spreadsheet import headers
from greenroom.packs.outreach.spreadsheet.tables import MAX_COLUMNS, Table, trimmed
from greenroom.packs.outreach.wishes import hints_at_refusal

HEADER_WITHIN_ROWS = 50
_SAMPLE_ROWS = 20
LOWER_CASE_HANDLE = re.compile(r"@?[a-z\d._]{1,30}")

Body = dict[int, list[str]]
Title = Annotated[str, Field(max_length=200)]
FieldName = Literal[*headers.SPELLINGS]  # type: ignore[valid-type]


class Choices(Input):
    """What a person decided in place of the guesses, and answered to the questions."""

    sheet: Title | None = None
    header_row: int | None = Field(None, ge=0, le=HEADER_WITHIN_ROWS, description="0 for none")
    # By a column's title or letter.
    columns: dict[Title, FieldName] = Field(default_factory=dict, max_length=MAX_COLUMNS)
    opt_outs: Literal["file", "sheet"] | None = None
    rows: dict[Title, Literal["opt_out", "people", "ignore"]] = Field(default_factory=dict)


class Question(Model):
    """Setting `key` to one of `answers`, in the `rows` or `columns` of `Choices`, settles it."""

    text: str
    choice: str
    key: str
    answers: list[str]
    answer: str | None


class Questions:
    def __init__(self, answers: dict[str, str], prefix: str) -> None:
        # The prefix is empty for the imported sheet, and names any other as a formula does: Old!3.
        self.answers, self.prefix, self.asked = answers, prefix, list[Question]()

    def ask(self, rows: list[int], text: str, *answers: str, column: str = "") -> str | None:
        """Returns the answer, if there is one yet."""
        span = f"{rows[0]}-{rows[-1]}" if rows[1:] else str(rows[0])
        choice, key = ("columns", column) if column else ("rows", self.prefix + span)
        valid, given = [*answers, "ignore"], self.answers.get(key)
        answer = given if given in valid else None
        if rows[-1] - rows[0] >= len(rows):
            span = ", ".join(map(str, rows[:10])) + (" and more" if rows[10:] else "")
        sheet = f" of {self.prefix[:-1]!r}" if self.prefix else ""
        text = f"{'Rows' if rows[1:] else 'Row'} {span}{sheet}: {text}"
        self.asked.append(Question(text=text, choice=choice, key=key, answers=valid, answer=answer))
        return answer


class Column(Model):
    letter: str
    title: str
    field: str | None
    example: str


class Layout(Model):
    """What there is to choose from, and what was chosen."""

    sheets: list[str]
    sheet: str | None
    header_row: int
    columns: list[Column]


@dataclass
class Header:
    table: Table
    row: int
    width: int
    titles: list[str]
    sample: list[list[str]]
    fields: dict[int, str]
    chosen: Collection[int | None] = ()

    @property
    def finds_people(self) -> bool:
        return bool(self.columns("handle", "link"))

    def columns(self, *fields: str) -> list[int]:
        return [at for at, field in self.fields.items() if field in fields]

    def titles_above(self) -> list[str]:
        above = islice(self.table.rows(), max(self.row - 1, 0))
        return [cell for cells in above for cell in trimmed(cells) if cell]

    def wish_in_name(self) -> str:
        """A name such as Sheet1 says nothing, in any language."""
        name = self.table.name or ""
        return name if hints_at_refusal(name) and not re.fullmatch(r"[^\W\d]+1", name) else ""

    def body(self) -> Body:
        """The filled rows below the header, by their numbers."""
        body: Body = {}
        row, titles = self.row, trimmed(self.titles)
        try:
            for row, raw in enumerate(islice(self.table.rows(), self.row, None), self.row + 1):
                if (cells := trimmed(raw)) and cells != titles:
                    body[row] = cells + [""] * (len(self.titles) - len(cells))
                if len(body) > MAX_INFLUENCERS:
                    raise Refusal("too_large", f"A sheet can have {MAX_INFLUENCERS:,} rows.")
        except csv.Error:
            message = f'Row {row + 1} has a " that is not closed at the end of its cell.'
            raise Refusal("invalid_input", message) from None
        return body

    def values(self, column: int) -> list[str]:
        return [cells[column] for cells in self.sample if column < len(cells) and cells[column]]

    def title(self, column: int) -> str:
        return self.titles[column] or f"Column {letter(column)}"

    def layout(self, tables: list[Table]) -> Layout:
        columns = [
            Column(
                letter=letter(at),
                title=title[:100],
                field=self.fields.get(at),
                example=next(iter(self.values(at)), "")[:100],
            )
            for at, title in enumerate(self.titles)
            if title or self.values(at)
        ]
        names = [table.name for table in tables if table.name]
        return Layout(sheets=names, sheet=self.table.name, header_row=self.row, columns=columns)


def choose_header(tables: list[Table], choices: Choices) -> Header:
    if choices.sheet:
        named = [each for each in tables if each.name and fold(each.name) == fold(choices.sheet)]
        if not named:
            names = ", ".join(repr(each.name) for each in tables if each.name) or "none"
            message = f"There is no sheet {choices.sheet!r}. This file's sheets: {names}."
            raise Refusal("invalid_input", message)
        tables = named
    if not tables:
        raise Refusal("invalid_input", "This workbook has no visible sheet.")
    header = max((find_header(table, choices) for table in tables), key=_sheet_rank)
    if unknown := [name for name in choices.columns if _column_named(header, name) is None]:
        titles = ", ".join(repr(title[:40]) for title in header.titles if title)
        message = f"There is no column {unknown[0]!r}. The columns are {titles}."
        raise Refusal("invalid_input", message)
    return header


def find_header(table: Table, choices: Choices) -> Header:
    """The likeliest header of one table, even if it names no column of handles."""
    raw = []
    # A wrong separator can make the quoting look broken.
    with suppress(csv.Error):
        for cells in islice(table.rows(), HEADER_WITHIN_ROWS + _SAMPLE_ROWS):
            raw.append(cells[:MAX_COLUMNS])
    rows = [trimmed(cells) for cells in raw]

    def at(row: int) -> Header:
        sample = rows[row : row + _SAMPLE_ROWS]
        titles = rows[row - 1] if 0 < row <= len(rows) else []
        width = len(raw[row - 1]) if titles else MAX_COLUMNS
        padding = [""] * (min(width, max(map(len, sample), default=0)) - len(titles))
        return Header(table, row, width, titles + padding, sample, {})

    if choices.header_row is not None:
        return _mapped(_guessed(at(choices.header_row)), choices)
    titled = [row for row, cells in enumerate(rows[:HEADER_WITHIN_ROWS], 1) if _are_titles(cells)]
    first = next((row for row, cells in enumerate(rows, 1) if cells), 0)
    if not first or any(map(is_written_as_handle, rows[first - 1])):
        titled.append(0)

    def rank(header: Header) -> tuple[int, ...]:
        # The fullest one, because a title such as "Instagram" also looks like a header.
        named = sum(fold(name) in map(fold, header.titles) for name in choices.columns)
        filled = sum(map(bool, header.titles))
        tie = -header.row - HEADER_WITHIN_ROWS * (filled == 1) if header.fields else filled
        return named, len(header.fields), header.finds_people, tie

    return _mapped(max((_guessed(at(row)) for row in titled or [0]), key=rank), choices)


def _sheet_rank(header: Header) -> tuple[int, ...]:
    is_the_list = not (header.wish_in_name() or headers.is_for_others(header.table.name or ""))
    filled = sum(map(bool, header.titles))
    return header.finds_people, bool(header.titles), is_the_list, len(header.fields), filled


def _are_titles(cells: list[str]) -> bool:
    return bool(cells) and not any(is_written_as_handle(c) or addresses_in(c) for c in cells)


def is_written_as_handle(cell: str) -> bool:
    written = cell.startswith("@") and LOWER_CASE_HANDLE.fullmatch(cell.lower())
    return bool(handle_in_url(cell) or (written and not headers.field_of(cell)))


def _guessed(header: Header) -> Header:
    titles = header.titles
    fields = {at: field for at, title in enumerate(titles) if (field := headers.field_of(title))}
    # "Followers" beside "Instagram followers" is some other count.
    ours = {field for at, field in fields.items() if headers.says_instagram(titles[at])}
    ours &= {"handle", "followers"}
    kept = (at for at in fields if fields[at] not in ours or headers.says_instagram(titles[at]))
    header.fields = {at: fields[at] for at in kept}
    if "handle" not in header.fields.values():
        found = (at for at in range(len(titles)) if _holds_handles(header, at))
        header.fields |= dict.fromkeys(islice(found, 1), "handle")
    if "followers" not in header.fields.values() and any(map(headers.says_instagram, titles)):
        counts = (at for at, title in enumerate(titles) if fold(title) == "subscribers")
        header.fields |= dict.fromkeys(counts, "followers")
    return header


def _holds_handles(header: Header, column: int) -> bool:
    title, values = header.titles[column], header.values(column)
    if not values or headers.is_for_others(title) or header.fields.get(column, "name") != "name":
        return False
    if not (title and headers.may_hold_handles(title)):
        urls = [value for value in values if handle_in_url(value)]
        written = urls if title else list(filter(is_written_as_handle, values))
        return not header.finds_people and 2 * len(written) > len(values)
    like_handles = [value for value in values if LOWER_CASE_HANDLE.fullmatch(value)]
    # A column of first names in lower case is not enough.
    telling = fold(title) != "name" or not all(map(str.isalpha, like_handles))
    share = 0.5 if headers.says_instagram(title) else 0.8
    return telling and len(like_handles) >= share * len(values)


def _mapped(header: Header, choices: Choices) -> Header:
    """A chosen column replaces the guess for its field."""
    chosen = {_column_named(header, name): field for name, field in choices.columns.items()}
    replaced = set(chosen.values()) - {"opt_out", "opt_in", "notes", "status"}
    fields = {at: f for at, f in header.fields.items() if at not in chosen and f not in replaced}
    fields |= {at: field for at, field in chosen.items() if at is not None}
    header.fields, header.chosen = dict(sorted(fields.items())), chosen
    return header


def _column_named(header: Header, name: str) -> int | None:
    letters = [letter(at) for at in range(len(header.titles))]
    # The console sends capital letters, so these come first: a column may be titled "B".
    if name in letters:
        return letters.index(name)
    titles = [fold(title) for title in header.titles]
    return titles.index(fold(name)) if name and fold(name) in titles else None


def letter(column: int) -> str:
    return (letter(column // 26 - 1) if column > 25 else "") + chr(ord("A") + column % 26)
