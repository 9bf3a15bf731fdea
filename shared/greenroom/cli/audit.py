"""`greenroom audit`."""

import json
import re
from datetime import datetime
from typing import Annotated, Literal

import typer

from greenroom.base.errors import Refusal
from greenroom.cli import times
from greenroom.cli.options import options
from greenroom.cli.output import print_array, report, report_page, table
from greenroom.cli.session import WorkspaceId, as_owner
from greenroom.gate import reads
from greenroom.gate.audit import log as audit
from greenroom.gate.audit import ocsf, verification
from greenroom.gate.audit.export import exported, followed
from greenroom.gate.values.canonical import plain

commands = typer.Typer(help="Read, check and export the audit log.", no_args_is_help=True)


@commands.command("list")
def list_rows(
    workspace: WorkspaceId,
    limit: Annotated[int, typer.Option(min=1, max=100_000, help="How many rows.")] = 100,
    before: Annotated[
        int | None, typer.Option(min=1, help="Continue below this row, or position.")
    ] = None,
) -> None:
    """List the log's rows, newest first."""
    app, owner = as_owner(workspace)
    found = audit.latest(app.gate.view(owner), limit + 1, before)
    rows = found[:limit]
    places = ["position", "lane", "seq"] if any(row.position for row in rows) else ["seq"]
    report_page(
        rows,
        table(rows, *places, "at", "tool", "transition", "actor", "via", "reason"),
        before=rows[-1].place if found[limit:] else None,
    )


@commands.command("reads")
def list_reads(
    workspace: WorkspaceId,
    limit: Annotated[int, typer.Option(min=1, max=100_000, help="How many reads.")] = 100,
    before: Annotated[str | None, typer.Option(metavar="ID", help="Continue past it.")] = None,
) -> None:
    """List agents' reads of the last 90 days, newest first, if `audit_reads` is on."""
    app, owner = as_owner(workspace)
    found = list(reads.latest(app.gate.view(owner), limit + 1, before))
    rows = found[:limit]
    empty = f"None. To record them: greenroom workspace set {workspace} audit_reads=on"
    report_page(
        rows,
        table(rows, "id", "at", "actor", "tool", "denied", "arguments", empty=empty),
        before=rows[-1].id if found[limit:] else None,
    )


@commands.command()
def verify(
    workspace: WorkspaceId,
    checkpoint: Annotated[
        str | None, typer.Option(help="From an earlier run. It also shows a rewritten log.")
    ] = None,
) -> None:
    """Check the hash chain, and print a checkpoint to keep somewhere else."""
    app, owner = as_owner(workspace)
    found = verification.verify(app.gate.view(owner), checkpoint)
    report(found, *([found.message, f"Checkpoint: {found.checkpoint}"] if found.ok else []))
    if not found.ok:
        raise Refusal("failed", found.message)


@commands.command()
def export(
    workspace: WorkspaceId,
    since: Annotated[
        str | None,
        typer.Option(
            metavar="TIME-or-CURSOR",
            help=f"From a time ({times.EXAMPLES}), or past a row: its position, or else its seq.",
        ),
    ] = None,
    follow: Annotated[bool, typer.Option("--follow", help="Keep printing new rows.")] = False,
    format: Annotated[
        Literal["rows", "ocsf"], typer.Option(help="Rows as they were hashed, or OCSF events.")
    ] = "rows",
) -> None:
    """Print the log, oldest first: a JSON object on each line, or with --json an array."""
    if follow and options.json:
        raise typer.BadParameter(
            "Its array would never end. Leave --json out.", param_hint="--follow"
        )
    app, owner = as_owner(workspace)
    rows = (followed if follow else exported)(app.gate, owner, _start(since, app.clock.now()))
    shown = (ocsf.event(row, workspace) if format == "ocsf" else plain(row) for row in rows)
    if options.json:
        print_array(shown)
        return
    for each in shown:
        print(json.dumps(each), flush=follow)


def _start(since: str | None, now: datetime) -> int | datetime:
    if since is None:
        return 0
    return int(since) if re.fullmatch(r"\s*[0-9]{1,18}\s*", since) else times.moment(since, now)
