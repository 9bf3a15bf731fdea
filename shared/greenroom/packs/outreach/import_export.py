"""Tools that import and export the list, a chunk at a time."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Annotated, Self
from uuid import UUID

from pydantic import Field, model_validator

from greenroom import Model, Plan, State
from greenroom.packs.outreach.changes import ChangeSet
from greenroom.packs.outreach.declaration import Arguments, pack
from greenroom.packs.outreach.merges import merged
from greenroom.packs.outreach.profile import DO_NOT_CONTACT, Email, ListRow
from greenroom.packs.outreach.records import Influencer
from greenroom.packs.outreach.wishes import may_be_wish

# With the commit's own items, a chunk fits one transaction.
CHUNK_ROWS = 80
EXPORT_ROWS = 250
COLUMNS = list(ListRow.model_fields)
# Without the byte-order mark, Excel reads UTF-8 in the computer's legacy encoding.
HEADER = "\ufeff" + ",".join(COLUMNS) + "\r\n"
# An export puts an apostrophe before such text. Text that already starts with apostrophes gets one
# more, so that unescaping is exact.
FORMULA = re.compile(r"'*[=+\-@＝＋－＠]")


class Chunk(Arguments):
    rows: Annotated[list[ListRow], Field(max_length=CHUNK_ROWS)] = Field(default_factory=list)
    opt_outs: Annotated[list[Email], Field(max_length=CHUNK_ROWS)] = Field(
        default_factory=list, description="Addresses that must get no email, listed or not"
    )

    @model_validator(mode="after")
    def _fits_and_has_each_once(self) -> Self:
        if not 0 < len(self.rows) + len(self.opt_outs) <= CHUNK_ROWS:
            raise ValueError(f"give 1 to {CHUNK_ROWS} rows and optOuts in all")
        if len({row.handle.lower() for row in self.rows}) < len(self.rows):
            raise ValueError("a handle appears twice in rows")
        return self


class Imported(Model):
    created: int = 0
    updated: int = 0
    unchanged: int = 0
    kept_x: list[str] = Field(default_factory=list)
    needs_check: list[str] = Field(default_factory=list, description="Held until a person answers")
    corrected: list[str] = Field(default_factory=list, description="Matched by a former handle")


@pack.write(Chunk, Imported, idempotent=True, previews=list(Imported.model_fields))
def import_influencers(state: State, chunk: Chunk) -> Plan:
    """Add or update one chunk of a spreadsheet's rows, by handle. It never lifts grade X,
    and never frees someone who needs a check."""
    change_set, tally = ChangeSet(state), Imported()
    for address in chunk.opt_outs:
        change_set.suppressions.add(change_set.roster.address_hash(address), "imported")
    merges = merged(state, chunk.rows)
    given = {row.handle.lower() for row in chunk.rows}
    for before, after, lifts_x in merges:
        if lifts_x:
            after.grade = DO_NOT_CONTACT
            tally.kept_x.append(after.handle)
        if after.needs_check:
            tally.needs_check.append(after.handle)
        if after.handle.lower() not in given:
            tally.corrected.append(after.handle)
        if before == after:
            tally.unchanged += 1
            continue
        change_set.put_influencer(after)
        tally.created += before is None
        tally.updated += before is not None
    # If the addresses of those graded X do not fit in this commit, `Reindex` blocks them later.
    if len(change_set.save) + len(change_set.suppressions) > CHUNK_ROWS:
        for merge in merges:
            change_set.suppressions.leave_to_reindex(merge.after)
    summary = f"Import {len(chunk.rows) + len(chunk.opt_outs)} rows"
    return change_set.plan(summary, tally, preview=dict(tally))


class Cursor(Arguments):
    after: UUID | None = None


class CsvPage(Model):
    csv: str
    rows: int
    next: UUID | None


@pack.read(Cursor, CsvPage, people_only=True)
def export_influencers(state: State, cursor: Cursor) -> CsvPage:
    """One page of the list as CSV. Pass `next` as `after` until it is null, and join the pages."""
    after = str(cursor.after) if cursor.after else None
    page = list(state.query(Influencer.within(), after=after, limit=EXPORT_ROWS))
    text = ("" if after else HEADER) + as_csv(page)
    return CsvPage(csv=text, rows=len(page), next=page[-1].id if len(page) == EXPORT_ROWS else None)


def as_csv(profiles: Iterable[Model]) -> str:
    """Rows that import back unchanged, and that a spreadsheet cannot execute."""
    text = io.StringIO()
    # Quoting every cell keeps a spreadsheet that splits at semicolons from starting a new one.
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    for profile in profiles:
        cells = profile.model_dump()
        # This cell is never empty, which tells the import that the row is no heading or footer.
        answered = any(map(may_be_wish, (cells["notes"] or "").splitlines()))
        cells["needs_check"] = "yes" if cells["needs_check"] else "answered" if answered else "no"
        writer.writerow(_escape(cells[column]) for column in COLUMNS)
    return text.getvalue()


def _escape(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value
