"""`greenroom config`."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from greenroom.cli.configuration import changes, describe, source
from greenroom.cli.configuration.changes import Changes
from greenroom.cli.configuration.model import SCHEMA_FILE
from greenroom.cli.options import options
from greenroom.cli.output import printable, report
from greenroom.cli.session import WorkspaceId, as_owner, confirm, connect

commands = typer.Typer(help="Keep a workspace's configuration in a file.", no_args_is_help=True)

File = Annotated[Path, typer.Argument(metavar="FILE", help="As `config show` prints it.")]
DIFFERS, INVALID = 1, 2


@commands.command()
def show(workspace: WorkspaceId) -> None:
    """Print a workspace as a file that `apply` reads. It holds no secret."""
    app, owner = as_owner(workspace)
    described = describe.workspace(app.gate.view(owner))
    report(described, describe.as_text(described).removesuffix("\n"))


@commands.command()
def schema() -> None:
    """Print the file's JSON Schema, for an editor."""
    print(SCHEMA_FILE.read_text(), end="")


@commands.command()
def diff(file: File) -> None:
    """Show what `apply --prune` would change. Exits 0 for nothing, 1 for some, 2 if invalid."""
    with _failing_as_invalid(Exception):
        written = source.read(file)
        found = changes.find(connect(), written, prune=True, variables=None)
    same = not (found.are_any or found.waiting)
    lines = [*found.lines(), *found.waiting, *found.notes]
    report(_summary(found), *lines, *[f"{found.workspace_id} is as the file says."] * same)
    raise typer.Exit(0 if same else DIFFERS)


@commands.command()
def apply(
    file: File,
    prune: Annotated[bool, typer.Option("--prune", help="Remove what the file lacks.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
) -> None:
    """Check the whole file, show the difference, and make the workspace as the file says."""
    with _failing_as_invalid(source.Invalid):
        written = source.read(file)
        found = changes.find(app := connect(), written, prune, os.environ)
    if not (options.json and yes):
        _say(*found.lines())
    if found.are_any and not yes:
        confirm(f"Apply this to {found.workspace_id}?", "changed")
    secrets: dict[str, str] = {}

    def reveal(holder: str, secret: str) -> None:
        secrets[secret] = holder
        _say(f"The secret of the {holder}, shown only this once: {secret}")

    changes.make(app, found, reveal)
    issued = [{"for": holder, "secret": secret} for secret, holder in secrets.items()]
    done = f"Applied {file} to {found.workspace_id}." if found.are_any else "Nothing to change."
    report(_summary(found) | {"secrets": issued}, done, *found.waiting, *found.notes)


def _summary(found: Changes) -> dict[str, Any]:
    listed = {"changes": found.listed(), "waiting": found.waiting, "notes": found.notes}
    return {"workspace": found.workspace_id, **listed}


def _say(*lines: str) -> None:
    """At once, since the process may be killed. Under --json, standard output stays JSON."""
    for line in lines:
        print(printable(line), file=sys.stderr if options.json else sys.stdout, flush=True)


@contextmanager
def _failing_as_invalid(kind: type[Exception]) -> Iterator[None]:
    """`diff` ends so after any failure, since a script takes its 1 for a difference."""
    try:
        yield
    except kind as error:
        failure = typer.TyperException(str(error))
        failure.exit_code = INVALID
        raise failure from error
