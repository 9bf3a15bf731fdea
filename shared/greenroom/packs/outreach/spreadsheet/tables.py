"""The ways in which a file's bytes can be read as rows of text."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

from bs4 import UnicodeDammit

from greenroom import Refusal
from greenroom.packs.outreach.import_export import FORMULA
from greenroom.packs.outreach.profile import visible

MAX_BYTES = 200 * 2**20
MAX_COLUMNS = 200
SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
# What spreadsheets write in English and Korean, strictest first. UTF-16 is told by its first bytes.
ENCODINGS = ["utf-8", "euc-kr", "cp1252", "cp949"]
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


@dataclass(eq=False)
class Table:
    source: str
    rows: Callable[[], Iterator[list[str]]]
    decimal_comma: bool = False
    # A worksheet has a name. Its links, by row and column, are known once its rows are all read.
    name: str | None = None
    hidden: bool = False
    links: dict[tuple[int, int], str] = field(default_factory=dict)
    merged_rows: set[int] = field(default_factory=set)


def is_workbook(content: bytes) -> bool:
    return content.startswith(_ZIP)


def text_tables(content: bytes, encoding: str | None) -> list[Table]:
    """The text split at each possible separator. Rows are read on demand."""
    check_size(len(content))
    if content.startswith(_OLD_EXCEL):
        message = "This is an old or locked Excel file. Save it as XLSX or CSV."
        raise Refusal("invalid_input", message)
    encoding = encoding or str(UnicodeDammit(content, user_encodings=ENCODINGS).original_encoding)
    try:
        text = content.decode(encoding).lstrip("\ufeff")
    except (LookupError, UnicodeError):
        raise Refusal("invalid_input", f"The file cannot be read as {encoding!r} text.") from None
    # Spreadsheets separate with semicolons where the comma is the decimal mark.
    return [
        Table(f"{encoding} text with {name}", partial(_records, text, mark), mark == ";")
        for mark, name in SEPARATORS.items()
    ]


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal("too_large", "The spreadsheet is over 200 MB unpacked. Split it.")


def _records(text: str, separator: str) -> Iterator[list[str]]:
    # Strict, so that an open quote cannot swallow rows; but a space after a closing one is fine.
    lines = io.StringIO(re.sub(r'(?<!")" +(?=[,;\t|\r\n]|$)', '"', text), newline="")
    yield from csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def unescape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def trimmed(cells: list[str]) -> list[str]:
    cells = [(cell if cell.isascii() else visible(cell)).strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells
