"""The list as CSV that imports back unchanged and that a spreadsheet cannot execute."""

import csv
import io
from collections.abc import Iterable

from greenroom import Model
from greenroom.packs.outreach.profile import ListRow
from greenroom.packs.outreach.spreadsheet.tables import FORMULA
from greenroom.packs.outreach.wishes import may_be_wish

COLUMNS = list(ListRow.model_fields)
# Without the byte-order mark, Excel reads UTF-8 in the computer's legacy encoding.
HEADER = "\ufeff" + ",".join(COLUMNS) + "\r\n"


def as_csv(profiles: Iterable[Model]) -> str:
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
