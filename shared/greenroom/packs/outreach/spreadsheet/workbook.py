"""The cells, links and merged rows of an XLSX file.

openpyxl's `load_workbook` refuses a file for a style that it dislikes, and drops links when it
streams. So this drives its readers one by one, and leaves out all styles but the number formats.
"""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from xml.etree.ElementTree import Element, fromstring

from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import Stylesheet
from openpyxl.utils import range_boundaries
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser
from openpyxl.xml.constants import ARC_STYLE

from greenroom import Refusal
from greenroom.packs.outreach.spreadsheet.tables import MAX_COLUMNS, Table, check_size

# The most rows that Excel allows.
_MAX_ROWS = 2**20
_LINK_FORMULA = re.compile(r'\s*HYPERLINK\(\s*"([^"]+)"\s*[,;)]', re.IGNORECASE)


def worksheets(content: bytes) -> list[Table]:
    """Every sheet, since a hidden one can hold opt-outs. Their rows are read on demand."""
    with _refusing_damage():
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            check_size(sum(part.file_size for part in archive.infolist()))
        book = ExcelReader(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
        book.read_manifest()
        book.read_strings()
        book.read_workbook()
        dates, tables = _date_styles(book), []
        for sheet, part in book.parser.find_sheets():
            if part.Type.endswith("/worksheet"):
                table = Table(f"worksheet {sheet.name!r}", lambda: iter(()), name=sheet.name)
                table.hidden = sheet.state != "visible"
                table.rows = partial(_rows, book, part.target, dates, table)
                tables.append(table)
        return tables


def is_larger(content: bytes, size: int, elements: int) -> bool:
    """Whether it unpacks to more bytes or more XML elements, which are counted without parsing."""
    with _refusing_damage(), zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = [part for part in archive.infolist() if not part.filename.startswith("xl/media/")]
        if sum(part.file_size for part in parts) > size:
            return True
        texts = map(archive.read, parts)
        return sum(text.count(b"<") - text.count(b"</") for text in texts) > elements


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Refusal:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise.
        message = "This is not a readable XLSX file. Save it as XLSX or CSV."
        raise Refusal("invalid_input", message) from error


def _date_styles(book: Any) -> set[int]:
    """Only its style tells a date from a number, which would pass for a follower count."""
    if ARC_STYLE not in book.valid_files:
        return set()
    styles: Any = fromstring(book.archive.read(ARC_STYLE))
    styles[:] = [part for part in styles if part.tag.endswith(("}numFmts", "}cellXfs"))]
    stylesheet: Any = Stylesheet.from_tree(styles)
    return set(stylesheet.date_formats)


class _Parser(WorkSheetParser):
    """Also notes the target of each `=HYPERLINK("…")`, whose value is only its label."""

    links: dict[tuple[int, int], str]

    def parse_cell(self, element: Element) -> dict[str, Any]:
        cell: dict[str, Any] = super().parse_cell(element)
        if link := _LINK_FORMULA.match(element.findtext(FORMULA_TAG) or ""):
            self.links[cell["row"], cell["column"] - 1] = link[1]
        return cell


def _rows(book: Any, path: str, dates: set[int], table: Table) -> Iterator[list[str]]:
    with _refusing_damage(), book.archive.open(path) as source:
        parser = _Parser(source, book.shared_strings, data_only=True, date_formats=dates)
        parser.links, last = table.links, 0
        for number, cells in parser.parse():
            if number > _MAX_ROWS:
                raise ValueError(number)
            yield from ([] for _ in range(last + 1, number))
            texts = {each["column"]: _text(each["value"]) for each in cells}
            width = min(max(texts, default=0), MAX_COLUMNS)
            yield [texts.get(column, "") for column in range(1, width + 1)]
            last = number
        _note_links(book, path, parser.hyperlinks.hyperlink, table)
        merged = parser.merged_cells.mergeCell if parser.merged_cells else ()
        table.merged_rows = {cells.min_row for cells in merged if cells.max_col > cells.min_col}


def _note_links(book: Any, path: str, hyperlinks: list[Any], table: Table) -> None:
    relations = get_rels_path(path)  # type: ignore[no-untyped-call]
    if relations in book.valid_files:
        targets = {each.Id: each.Target for each in get_dependents(book.archive, relations)}
        for link in hyperlinks:
            # A link that was dragged over several cells belongs to the first.
            column, row, *_ = range_boundaries(link.ref)
            if row and column and link.id in targets:
                table.links[row, column - 1] = targets[link.id]


def _text(cell: object) -> str:
    if isinstance(cell, float):
        # Six decimals, so that the number 1.234 is never read as a thousand and more.
        return f"{cell:.0f}" if cell.is_integer() else f"{cell:.6f}"
    return "" if cell is None else str(cell)
