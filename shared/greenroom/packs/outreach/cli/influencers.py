"""`greenroom influencers`."""

import itertools
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console
from rich.progress import track
from rich.table import Table

from greenroom import Refusal
from greenroom.commands import WorkspaceId, as_owner, fields, options, report, table
from greenroom.extension import validate
from greenroom.packs.outreach.import_export import Imported
from greenroom.packs.outreach.profile import DO_NOT_CONTACT, Profile

if TYPE_CHECKING:
    from greenroom.packs.outreach.spreadsheet.layout import Question

commands = typer.Typer(
    help="Import and export influencers, and answer notes.", no_args_is_help=True
)

PREVIEW_ROWS = 10
MEANINGS = {
    "opt_out": "It means do not contact",
    "opt_in": "It says who may be contacted",
    "people": "They are ordinary people",
    "notes": "Keep it as notes",
    "ignore": "Leave it out",
}


@commands.command("import")
def import_file(
    workspace: WorkspaceId,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A CSV or XLSX spreadsheet.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what was read.")] = False,
    encoding: Annotated[str | None, typer.Option(help="Such as cp949, if it is misread.")] = None,
    sheet_name: Annotated[str | None, typer.Option("--sheet", help="The worksheet.")] = None,
    header_row: Annotated[int | None, typer.Option(help="The row of titles; 0 for none.")] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="TITLE=FIELD", help="What a column holds: Who=handle, D=ignore."),
    ] = None,
    opt_outs: Annotated[
        bool,
        typer.Option("--opt-outs", help="Nobody in the file, or on --sheet, may be contacted."),
    ] = False,
    rows: Annotated[
        list[str] | None,
        typer.Option(metavar="ROWS=ANSWER", help="Answer a question: 3-7=opt_out, 9=ignore."),
    ] = None,
) -> None:
    """Add or update influencers by handle. Running it again is safe."""
    from greenroom.packs.outreach.spreadsheet import Choices, read_sheet

    app, owner = as_owner(workspace)
    choices = {
        "sheet": sheet_name,
        "header_row": header_row,
        "columns": _mapping("--column takes TITLE=FIELD", column or []),
        "rows": _mapping("--rows takes ROWS=ANSWER", rows or []),
        "opt_outs": ("sheet" if sheet_name else "file") if opt_outs else None,
    }
    try:
        sheet = read_sheet(file.read_bytes(), encoding, validate(Choices, choices), file.name)
    except Refusal as refusal:
        raise _with_columns(refusal) from None
    _check_answered(sheet.questions, choices)
    tally = Imported().model_dump()
    chunks, screen = list(sheet.chunks()), Console(stderr=True)
    for chunk in track(
        chunks, "Importing", console=screen, disable=options.json or len(chunks) < 2
    ):
        done = app.gate.call(owner, "import_influencers", chunk | {"dry_run": dry_run})
        for name in tally:
            tally[name] += done[name]
    outcome = "{created} new, {updated} updated, {unchanged} unchanged".format_map(tally)
    lists = {
        "Columns": [f"{title} as {field}" for title, field in sheet.columns.items()],
        "Ignored": sheet.ignored,
        "Graded X": [row.handle for row in sheet.rows if row.grade == DO_NOT_CONTACT],
        "Kept at grade X": tally["kept_x"],
        "Opted out": sheet.opt_outs,
        "Held for a check": tally["needs_check"],
        "Found by a former handle": tally["corrected"],
    }
    facts = {"Read": sheet.source} | {label: each or None for label, each in lists.items()}
    view: list[Table | str] = [fields(facts)]
    shown = [row.model_dump(exclude_unset=True) for row in sheet.rows] if dry_run else []
    if sample := shown[:PREVIEW_ROWS]:
        view.append(table(sample, *dict.fromkeys(name for row in sample for name in row)))
    if sheet.warnings:
        view += ["Cells to check, in rows that are kept:", table(sheet.warnings, "row", "cause")]
    if sheet.refused:
        view += ["Rows that are left out:", table(sheet.refused, "row", "cause")]
    if tally["needs_check"] and not dry_run:
        view.append(f"To read the notes that hold people: greenroom influencers checks {workspace}")
    report(
        {**dict(sheet), **tally, "dry_run": dry_run, "rows": len(sheet.rows), "preview": shown},
        *view,
        f"{'Would import' if dry_run else 'Imported'}: {outcome}, {len(sheet.refused)} refused.",
    )
    if sheet.refused and not chunks:
        raise Refusal("invalid_input", "Every row was refused.")


def _mapping(usage: str, given: list[str]) -> dict[str, str]:
    if odd := [each for each in given if "=" not in each]:
        raise Refusal("invalid_input", f"{usage}, not {odd[0]!r}.")
    pairs = (each.rpartition("=") for each in given)
    return {key.strip(): value.strip().lower() for key, _, value in pairs}


def _check_answered(questions: list["Question"], choices: dict[str, Any]) -> None:
    """Refuses with each open question, and the flags that settle it."""
    lines = []
    for question in (open_ones := [each for each in questions if not each.answer]):
        flag = "--rows" if question.choice == "rows" else "--column"
        lines.append(question.text)
        for answer in question.answers:
            lines.append(f"  {flag} {shlex.quote(f'{question.key}={answer}')}  {MEANINGS[answer]}")
    # An answer that is silently dropped could be an opt-out.
    if unasked := choices["rows"].keys() - {each.key for each in questions}:
        lines.append(
            f"--rows {min(unasked)} answers no question. Give the rows as they were asked."
        )
    if lines:
        message = "\n".join(["Nothing was imported. Run it again with your answers.", *lines])
        details = {"questions": [each.model_dump() for each in open_ones]}
        raise Refusal("invalid_input", message, details=details)


def _with_columns(refusal: Refusal) -> Refusal:
    """A refusal for lack of handles comes with the columns that there are."""
    if not (isinstance(refusal.details, dict) and refusal.details.get("columns")):
        return refusal
    columns = ", ".join(f"{c['letter']} {c['title']!r}" for c in refusal.details["columns"])
    message = f"{refusal.message} Choose with --column LETTER=handle. The columns: {columns}."
    return Refusal(refusal.code, message, details=refusal.details)


@commands.command()
def checks(workspace: WorkspaceId) -> None:
    """List the people who get nothing until someone answers their notes."""
    app, owner = as_owner(workspace)
    people: list[dict[str, Any]] = []
    for page in itertools.count(1):
        search = {"needsCheck": True, "perPage": 100, "page": page}
        if not (found := app.gate.call(owner, "list_influencers", search)["influencers"]):
            break
        people += found
    report(people, table(people, "handle", "name", "notes", empty="No note needs an answer."))


@commands.command()
def answer(
    workspace: WorkspaceId,
    handles: Annotated[list[str], typer.Argument(metavar="HANDLE...")],
    may_contact: Annotated[
        bool, typer.Option("--may-contact/--do-not-contact", help="Free them, or grade them X.")
    ],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Answer the notes that hold messages to these people."""
    app, owner = as_owner(workspace)
    people = []
    for handle in handles:
        # A search for a profile URL finds that handle and no other.
        search = {"search": f"instagram.com/{validate(Profile, {'handle': handle}).handle}"}
        if not (found := app.gate.call(owner, "list_influencers", search)["influencers"]):
            raise Refusal("not_found", f"{handle} is not on the list. Nothing was changed.")
        people += found
    notes = table(people, "handle", "notes")
    if may_contact and not yes:
        Console(stderr=True).print(notes)
        if not typer.confirm("Allow contact, and send any email that is approved?", err=True):
            raise Refusal("conflict", "Nothing was changed. Answer yes, or pass --yes.")
    for each in people:
        given = {"influencerId": each["id"], "notes": each["notes"], "mayContact": may_contact}
        app.gate.call(owner, "answer_check", given)
    answered = [each["handle"] for each in people]
    outcome = "May be contacted" if may_contact else "Graded X"
    report({"handles": answered, "may_contact": may_contact}, fields({outcome: answered}))


@commands.command()
def export(workspace: WorkspaceId, file: Annotated[Path, typer.Argument(metavar="FILE")]) -> None:
    """Write every influencer to a CSV file that imports back unchanged."""
    app, owner = as_owner(workspace)
    pages = [app.gate.call(owner, "export_influencers")]
    while after := pages[-1]["next"]:
        pages.append(app.gate.call(owner, "export_influencers", {"after": after}))
    file.write_bytes("".join(page["csv"] for page in pages).encode())
    count = sum(page["rows"] for page in pages)
    report({"file": file, "rows": count}, f"Wrote {count} influencers to {file}.")
