"""The console's routes for what is not a tool: reading a spreadsheet and connecting a mailbox."""

from typing import Annotated, Any

from fastapi import Request, Response
from pydantic import Field
from pydantic_core import to_json

from greenroom import Input, Refusal
from greenroom.dependencies import (
    Admin,
    CurrentApp,
    FromQuery,
    Incoming,
    JsonBody,
    compressed,
    workspace_router,
)
from greenroom.extension import validate
from greenroom.packs.outreach import unsubscribe_page
from greenroom.packs.outreach.import_export import CHUNK_ROWS
from greenroom.packs.outreach.merges import would_hold

UPLOAD_MB = 4
# What a function can read of a workbook in its time. A filled cell takes two to four XML elements.
UNPACKED_MB, UNPACKED_ELEMENTS = 50, 1_000_000
# A chunk of rows comes back as one request, whose body can take 256 KB.
_CHUNK_BYTES = 250_000

router = workspace_router()
routers = [router, unsubscribe_page.router]


class Upload(Input):
    encoding: Annotated[str, Field(max_length=40)] | None = None
    name: Annotated[str, Field(max_length=300, description="The file's")] = ""
    choices: dict[str, Any] = Field(default_factory=dict, description="As JSON text")


@router.post("/sheets")
def read_upload(
    app: CurrentApp, principal: Admin, request: Request, sent: Incoming, upload: FromQuery[Upload]
) -> Response:
    """Read a spreadsheet and store nothing. The page then imports it a chunk at a time."""
    # Here, because the spreadsheet libraries are slow to import.
    from greenroom.packs.outreach.spreadsheet import Choices, read_sheet
    from greenroom.packs.outreach.spreadsheet.tables import is_workbook

    app.gate.admit(principal, "import_influencers")
    if len(sent.body) > UPLOAD_MB * 2**20:
        message = f"The file is over {UPLOAD_MB} MB. Split it, or use greenroom influencers import."
        raise Refusal("too_large", message)
    if is_workbook(sent.body):
        from greenroom.packs.outreach.spreadsheet.workbook import is_larger

        if is_larger(sent.body, UNPACKED_MB * 2**20, UNPACKED_ELEMENTS):
            message = "The workbook has too many cells to read here. Save it as CSV, or use"
            raise Refusal("too_large", f"{message} greenroom influencers import.")
    sheet = read_sheet(sent.body, upload.encoding, validate(Choices, upload.choices), upload.name)
    rows = [row.model_dump(exclude_unset=True) for row in sheet.rows]
    # As JSON, a file of this size can be more than a function may send.
    held = [row.handle for row in sheet.rows if would_hold(row)]
    answer = to_json(dict(sheet, rows=rows, held=held, chunk_rows=_rows_to_a_request(rows)))
    return compressed(request, answer, "application/json")


def _rows_to_a_request(rows: list[dict[str, Any]]) -> int:
    """As many as fit a request's body. It is even, because rows graded X go in half chunks."""
    largest = max((len(to_json(row)) + 1 for row in rows), default=1)
    return min(CHUNK_ROWS, _CHUNK_BYTES // largest // 2 * 2)


@router.put("/mailbox")
def connect_mailbox(app: CurrentApp, principal: Admin, body: JsonBody) -> Any:
    from greenroom.packs.outreach import mailbox  # It loads the mail libraries.

    return mailbox.connect(app.gate, principal, validate(mailbox.Connection, body))


@router.delete("/mailbox")
def disconnect_mailbox(app: CurrentApp, principal: Admin) -> None:
    from greenroom.packs.outreach import mailbox

    mailbox.disconnect(app.gate, principal)
