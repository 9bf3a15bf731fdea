"""`greenroom connection import`."""

import shlex
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from greenroom.base.errors import Refusal
from greenroom.cli.client_files import Client
from greenroom.cli.connection import terminal_setup
from greenroom.cli.output import printable, report, table
from greenroom.cli.session import WorkspaceId, as_owner

if TYPE_CHECKING:
    from greenroom.cli.client_files.clients import Question
    from greenroom.cli.client_files.importer import Imported
    from greenroom.cli.client_files.rewrite import Rewritten

commands = typer.Typer()

_USUAL = Path("greenroom-runner.json")


@commands.command("import")
def import_servers(
    workspace: WorkspaceId,
    path: Annotated[Path, typer.Argument(metavar="FILE", help="A client's, such as .mcp.json.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what it would do.")] = False,
    rewrite: Annotated[
        bool, typer.Option("--rewrite", help="Replace those servers in FILE with Greenroom.")
    ] = False,
    client: Annotated[
        Client | None, typer.Option(help="Whose file it is, if its name does not say.")
    ] = None,
    runner_config: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Where to keep the runner's file, which holds secrets."),
    ] = None,
) -> None:
    """Add a connection for each server in an MCP client's file."""
    # Imported here because the parsers would slow every other command's start.
    from greenroom.cli.client_files import private_files, runner_file
    from greenroom.cli.client_files import rewrite as rewriting
    from greenroom.cli.client_files.clients import ClientFile
    from greenroom.cli.client_files.importer import Importer

    file = ClientFile(path, client)
    if not (entries := file.entries()):
        raise Refusal("invalid_input", f"{path} lists no servers under mcpServers or the like.")
    app, owner = as_owner(workspace)
    ask = _ask if sys.stdin.isatty() else None
    named = runner_config or _USUAL
    if named.exists():
        kept = runner_file.located(named)
    else:
        kept = runner_config or private_files.folder_for(Path.cwd()) / _USUAL
    importer = Importer(app, owner, terminal_setup(app), file, kept, dry_run, ask)
    importer.check()
    if rewrite:
        rewriting.check(file, [each for each in entries if not each.unused])

    done, moved, skipped = [], [], []
    for entry in entries:
        reason = "It is Greenroom." if rewriting.is_greenroom(entry, app) else entry.unused
        try:
            if not reason:
                done.append(importer.add(entry))
                moved.append(entry)
        except Refusal as refusal:
            reason = refusal.message
        if reason:
            skipped.append({"name": entry.name, "reason": reason})
    if kept.exists() and not (named.exists() or dry_run):
        runner_file.point(named, to=kept)
    rewritten = None
    if rewrite and moved and not dry_run:
        rewritten = rewriting.rewrite(app, owner, file, moved, kept.parent)

    has_runner = kept.exists() or any(each.kind == "runner" for each in done)
    result = {
        "connections": [asdict(each) for each in done],
        "skipped": skipped,
        "runner_config": str(kept) if has_runner else None,
        "rewritten": rewritten and asdict(rewritten),
        "dry_run": dry_run,
    }
    if dry_run:
        news = ["This was a dry run, and nothing was changed."]
    else:
        news = [*_about_runner(named, done)] if has_runner else []
        news += _about_client(path, rewritten) if moved else []
    report(
        result,
        table(done, "name", "server", "kind", "status", empty="No server was imported."),
        *(f"Skipped {each['name']}: {each['reason']}" for each in skipped),
        *(f"\n{each}" for each in news),
    )


def _ask(question: "Question") -> str:
    text, default = printable(question.text), question.default
    answer: str = typer.prompt(text, default, hide_input=True, show_default=False, err=True)
    return answer


def _about_runner(path: Path, done: Sequence["Imported"]) -> Iterator[str]:
    variables = sorted({name for each in done for name in each.variables})
    needs = f", with {', '.join(variables)} set" if variables else ""
    yield f"Start or restart the runner{needs}:\ngreenroom runner --config {shlex.quote(str(path))}"


def _about_client(path: Path, rewritten: "Rewritten | None") -> Iterator[str]:
    if not rewritten:
        yield f"The client still calls them itself. With --rewrite, {path} gets Greenroom instead."
        return
    if rewritten.token:
        yield (
            f"{path} is in git, so it holds no token. Give the client this one, which is shown "
            f"only this once:\nexport GREENROOM_TOKEN={rewritten.token}"
        )
    yield f"Then restart the client. Its file as it was is {rewritten.backup}."
