"""`greenroom audit`."""

import json
from typing import Annotated

import typer

from greenroom.base.errors import Refusal
from greenroom.cli.options import options
from greenroom.cli.output import print_array, report, table
from greenroom.cli.session import WorkspaceId, as_owner
from greenroom.gate import reads
from greenroom.gate.audit import log as audit
from greenroom.gate.audit import verification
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
    rows = audit.latest(app.gate.view(owner), limit, before)
    places = ["position", "lane", "seq"] if any(row.position for row in rows) else ["seq"]
    report(rows, table(rows, *places, "at", "tool", "transition", "actor", "via", "reason"))


@commands.command("reads")
def list_reads(
    workspace: WorkspaceId,
    limit: Annotated[int, typer.Option(min=1, max=100_000, help="How many reads.")] = 100,
    before: Annotated[str | None, typer.Option(metavar="ID", help="Continue past it.")] = None,
) -> None:
    """List agents' reads of the last 90 days, newest first, if `audit_reads` is on."""
    app, owner = as_owner(workspace)
    found = list(reads.latest(app.gate.view(owner), limit, before))
    empty = f"None. To record them: greenroom workspace set {workspace} audit_reads=on"
    report(found, table(found, "id", "at", "actor", "tool", "denied", "arguments", empty=empty))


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
def export(workspace: WorkspaceId) -> None:
    """Print the whole log, oldest first: a JSON object on each line, or with --json an array."""
    app, owner = as_owner(workspace)
    rows = map(plain, audit.exported(app.gate.view(owner)))
    if options.json:
        print_array(rows)
        return
    for row in rows:
        print(json.dumps(row))
