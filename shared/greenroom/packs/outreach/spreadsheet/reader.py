"""A whole file as people, with what was left out and why."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from greenroom import Model, Refusal
from greenroom.packs.outreach.import_export import CHUNK_ROWS
from greenroom.packs.outreach.merges import joined_notes
from greenroom.packs.outreach.profile import DO_NOT_CONTACT, ListRow
from greenroom.packs.outreach.spreadsheet import layout
from greenroom.packs.outreach.spreadsheet.layout import Choices, Header, Layout, Question, Questions
from greenroom.packs.outreach.spreadsheet.sections import readings
from greenroom.packs.outreach.spreadsheet.tables import is_workbook, text_tables
from greenroom.packs.outreach.wishes import hints_at_refusal, is_opt_out_label, mentions_opt_out


class RowNote(Model):
    row: int
    cause: str


class Sheet(Model):
    """What was understood. Row numbers are those that a spreadsheet shows."""

    source: str
    layout: Layout
    columns: dict[str, str]
    ignored: list[str]
    # While one has no answer, there is nothing to import.
    questions: list[Question] = Field(default_factory=list)
    rows: list[ListRow] = Field(default_factory=list)
    # Addresses that opted out and that no row's grade X covers.
    opt_outs: list[str] = Field(default_factory=list)
    refused: list[RowNote] = Field(default_factory=list)
    warnings: list[RowNote] = Field(default_factory=list)

    def chunks(self) -> Iterator[dict[str, Any]]:
        """The arguments of each `import_influencers` call. Opt-outs come first, so that an
        import that is cut short has added nobody without them."""
        for start in range(0, len(self.opt_outs), CHUNK_ROWS):
            yield {"optOuts": self.opt_outs[start : start + CHUNK_ROWS]}
        # An X also stores its address's place on the do-not-contact list.
        for blocked, size in ((True, CHUNK_ROWS // 2), (False, CHUNK_ROWS)):
            rows = [row for row in self.rows if (row.grade == DO_NOT_CONTACT) == blocked]
            for at in range(0, len(rows), size):
                yield {"rows": [row.model_dump(exclude_unset=True) for row in rows[at : at + size]]}


def read_sheet(
    content: bytes, encoding: str | None = None, choices: Choices | None = None, name: str = ""
) -> Sheet:
    """If no column holds handles, the refusal's `details` are the `Layout` to choose from."""
    if is_workbook(content):
        # Slow to import, and most files are text.
        from greenroom.packs.outreach.spreadsheet.workbook import worksheets

        tables = worksheets(content)
    else:
        tables = text_tables(content, encoding)
    choices, visible = choices or Choices(), [table for table in tables if not table.hidden]
    main = layout.choose_header(visible, choices)
    if not (listed := _as_list(main, name, whole=bool(choices.opt_outs), main=True)):
        raise Refusal(
            "invalid_input",
            f"No header in the first {layout.HEADER_WITHIN_ROWS} rows names a column of handles. "
            "Choose that column, or call it handle, username or 계정.",
            details=main.layout(visible).model_dump(),
        )
    columns = {listed.title(at): each for at, each in listed.fields.items() if each != "ignore"}
    ignored = [title for title in listed.titles if title and title not in columns]
    chosen = listed.layout(visible)
    sheet = Sheet(source=main.table.source, layout=chosen, columns=columns, ignored=ignored)
    people = _People(sheet, choices)
    people.gather(listed, "", name, whole=bool(choices.opt_outs))
    for table in (each for each in tables if each.name and each is not main.table):
        whole = choices.opt_outs == "file"
        if other := _as_list(layout.find_header(table, Choices()), "", whole=whole, main=False):
            people.gather(other, f"{table.name}!", "", whole=whole)
        sheet.source += f", and any opt-outs on {table.name!r}" if other else ""
        sheet.ignored += [] if other or table.hidden else [table.source]
    return people.finished()


def _as_list(header: Header, file: str, *, whole: bool, main: bool) -> Header | None:
    """Opt-outs need no handles, and are often one bare column of handles, addresses or names."""
    labels = [file, *header.titles_above(), *header.titles]
    opted_out = whole or header.wish_in_name() or any(map(mentions_opt_out, labels))
    # On the sheet that is imported, a column that is not understood may be that of the handles.
    usable = not main or whole or (opted_out and len(header.fields) == len(header.titles))
    if header.finds_people or (usable and header.columns("email", "name")):
        return header
    bare = layout.find_header(header.table, Choices(header_row=0))
    filled = [at for at in range(len(bare.titles)) if bare.values(at)]
    marked = [at for at in filled if any(map(layout.is_written_as_handle, header.values(at)))]
    free = len(marked) == 1 and (marked[0] not in header.fields or header.wish_in_name())
    if free and filled[1:] and not main:
        header.fields[marked[0]] = "handle"
        return header
    if not (opted_out and filled) or (main and filled[1:]):
        return None
    # Taken for names, the rows of several columns give no handle, and so are asked about.
    bare.fields = {filled[0]: "name" if filled[1:] else "handle"}
    return bare


class _People:
    """The file's people, each once. The other sheets add only opt-outs and notes."""

    def __init__(self, sheet: Sheet, choices: Choices) -> None:
        self.sheet, self.answers = sheet, dict[str, str](choices.rows)
        self.first: dict[str, tuple[int, ListRow]] = {}
        self.addresses: list[str] = []
        # The addresses in someone's later rows, which are blocked if any row opts them out.
        self.spare: list[tuple[str, ListRow]] = []

    def gather(self, header: Header, prefix: str, file: str, *, whole: bool) -> None:
        questions, unplaced = Questions(self.answers, prefix), []
        whole = whole or is_opt_out_label(header.table.name or "")
        named = mentions_opt_out(file) and not header.columns("opt_out", "opt_in")
        for reading in readings(header, questions, file if named else header.wish_in_name(), whole):
            row, cause, wishes = reading.row, reading.cause, hints_at_refusal(reading.notes)
            person, counts = reading.profile, reading.opted_out or wishes or not prefix
            if person and (counts or person.handle.lower() in self.first):
                cause = self._take(row, person)
            elif reading.opted_out and reading.addresses:
                cause += "; its address is blocked"
            elif wishes and reading.addresses:
                text = f"does {reading.notes!r:.80} mean do not contact {reading.addresses[0]}?"
                reading.opted_out = questions.ask([row], text, "opt_out") == "opt_out"
            elif reading.opted_out or mentions_opt_out(reading.notes):
                unplaced.append(reading)
            elif reading.notes:
                cause += f"; it says {reading.notes!r:.60}"
            self.addresses += reading.addresses if reading.opted_out else []
            if not prefix:
                notes = self.sheet.refused if cause else self.sheet.warnings
                causes = [cause] if cause else reading.warnings
                notes += [RowNote(row=row, cause=each) for each in causes]
        if unplaced:
            text = f"this may be an opt-out, but {unplaced[0].cause}. Correct it, or leave it out."
            questions.ask([each.row for each in unplaced], text)
        self.sheet.questions += questions.asked

    def _take(self, row: int, profile: ListRow) -> str:
        """Returns why the row is left out, if it is."""
        first_row, first = self.first.setdefault(profile.handle.lower(), (row, profile))
        if first is profile or first == profile.model_copy(update={"handle": first.handle}):
            return ""
        self.spare += [(profile.email, first)] if profile.email else []
        if profile.notes:
            first.notes = joined_notes(first.notes, profile.notes)
        if profile.grade == DO_NOT_CONTACT:
            first.grade = DO_NOT_CONTACT
        return f"@{profile.handle} is also in row {first_row}; only an opt-out or a note is kept"

    def finished(self) -> Sheet:
        if all(each.answer for each in self.sheet.questions):
            rows = self.sheet.rows = [profile for _, profile in self.first.values()]
            spare = [address for address, each in self.spare if each.grade == DO_NOT_CONTACT]
            covered = {str(each.email).lower() for each in rows if each.grade == DO_NOT_CONTACT}
            addresses = dict.fromkeys(map(str.lower, self.addresses + spare))
            self.sheet.opt_outs = [each for each in addresses if each not in covered]
        return self.sheet
