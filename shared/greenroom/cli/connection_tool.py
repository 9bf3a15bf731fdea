"""`greenroom connection tool`."""

import sys
from typing import Annotated, Any

import typer

from greenroom.cli.connection import Name
from greenroom.cli.output import fields, report
from greenroom.cli.session import WorkspaceId, as_owner, confirm
from greenroom.connections.admin import descriptions, tool_settings
from greenroom.connections.revisions import find_tool, load
from greenroom.gate.values.arguments import validate

commands = typer.Typer()

Paths = list[str] | None


def _option(help: str, metavar: str | None = None) -> Any:
    return typer.Option(help=help, metavar=metavar, rich_help_panel="As in a profile")


@commands.command()
def tool(
    workspace: WorkspaceId,
    name: Name,
    tool: Annotated[str, typer.Argument(metavar="TOOL", help="Its name here, or upstream.")],
    access: Annotated[str | None, typer.Option(help="read, write or hidden.")] = None,
    timeout: Annotated[int | None, typer.Option(help="In seconds. 0 is the default.")] = None,
    preview: Annotated[
        str | None, typer.Option(help="The read that shows what it changes.")
    ] = None,
    arguments: Annotated[
        str | None, typer.Option("--with", help="JMESPath from its arguments to the read's.")
    ] = None,
    after: Annotated[str | None, typer.Option(help="From its arguments to the new value.")] = None,
    basis: Annotated[
        str | None, typer.Option(help="From the read's result to what must not change.")
    ] = None,
    no_preview: Annotated[bool, typer.Option("--no-preview", help="Read nothing for it.")] = False,
    auto_preview: Annotated[
        bool, typer.Option("--auto-preview", help="Use its profile's read, or the inferred one.")
    ] = False,
    secret: Annotated[
        list[str] | None, typer.Option(metavar="PATH", help="A field to mask, such as body.data.")
    ] = None,
    no_secrets: Annotated[
        bool, typer.Option("--no-secrets", help="Forget its earlier --secret paths.")
    ] = False,
    absent_when: Annotated[
        str | None, typer.Option(help="JMESPath that is true if its preview found no such thing.")
    ] = None,
    ignore: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="A field that may change meanwhile. '' removes them."),
    ] = None,
    if_match: Annotated[
        bool | None,
        typer.Option(
            "--if-match/--no-if-match",
            help="Send its preview's ETag. By default, only if the operation declares that.",
        ),
    ] = None,
    fails_when: Annotated[
        str | None, typer.Option(help="JMESPath that is true of a refusal's body. '' removes it.")
    ] = None,
    dry_run_with: Annotated[
        str | None, _option("Arguments that make it a dry run, which is then its preview.", "JSON")
    ] = None,
    decode: Annotated[Paths, _option("A field that holds base64 text.", "PATH")] = None,
    unordered: Annotated[Paths, _option("A list whose order means nothing.", "PATH")] = None,
    unrelated: Annotated[
        Paths, _option("An argument that picks no version of the thing.", "PATH")
    ] = None,
    resets: Annotated[
        str | None, _option("What each of these fields becomes if it is left out.", "JSON")
    ] = None,
    may_keep: Annotated[bool | None, _option("A PUT may keep fields that it leaves out.")] = None,
    exact_when: Annotated[
        str | None, _option("JMESPath that is true if the write is stored as it is sent.")
    ] = None,
    note: Annotated[str | None, _option("A sentence for each of its cards.")] = None,
    summary: Annotated[str | None, _option("Its wording, as in 'Close {body.title}'.")] = None,
    undo: Annotated[str | None, _option("The write that reverses it.")] = None,
    undo_with: Annotated[str | None, _option("JMESPath to that write's arguments.")] = None,
    irreversible: Annotated[str | None, _option("Why it cannot be undone, in a sentence.")] = None,
    reset: Annotated[
        bool, typer.Option("--reset", help="Forget your settings, apart from access and timeout.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask at a terminal.")] = False,
) -> None:
    """Set a tool's access, timeout or preview, or how it is sent."""
    app, owner = as_owner(workspace)
    rule = {"preview": preview, "arguments": arguments, "after": after, "basis": basis}
    given = {"access": access, "timeout": timeout, "no_preview": no_preview, **rule}
    given["auto_preview"] = auto_preview
    given |= {"absent_when": absent_when, "if_match": if_match, "fails_when": fails_when}
    given |= {"dry_run_with": dry_run_with, "resets": resets, "may_keep": may_keep, "note": note}
    given |= {"exact_when": exact_when, "summary": summary, "undo": undo, "undo_with": undo_with}
    lists = {"ignore": ignore, "decode": decode, "unordered": unordered, "unrelated": unrelated}
    lists["secrets"] = secret
    given |= {"no_secrets": no_secrets, "reset": reset, "irreversible": irreversible}
    wanted = validate(tool_settings.ToolChange, given | lists)
    entry, warnings = find_tool(load(app.gate.view(owner), name), tool), []
    if wanted.access == "read" != entry.access:
        warnings.append(
            f"As a read, {entry.name} will run with no approval whenever an agent calls it."
        )
        if not yes and sys.stdin.isatty():
            confirm(f"{warnings[0]} Make it a read?", "changed")
    if wanted.dry_run_with:
        warnings.append(f"{entry.name} will be called with those arguments before any approval.")
        if not yes and sys.stdin.isatty():
            confirm(f"{warnings[-1]} Do they make it change nothing?", "changed")
    shown = descriptions.tool(tool_settings.set_tool(app.gate, owner, name, tool, wanted))
    report(shown, fields(shown), *warnings)
