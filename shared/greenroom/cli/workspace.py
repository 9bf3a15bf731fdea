"""`greenroom workspace`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic.alias_generators import to_snake

from greenroom.access.workspaces import rules_naming_removed
from greenroom.app import App
from greenroom.base.errors import Refusal
from greenroom.cli.operations.deletion import delete_workspace
from greenroom.cli.operations.exports import export_workspace
from greenroom.cli.operations.imports import import_workspace
from greenroom.cli.output import fields, report, table
from greenroom.cli.policy import PRESET_OR_FILE, policy_source, still_named
from greenroom.cli.session import WorkspaceId, as_owner, confirm, connect
from greenroom.gate.storage.workspace import Workspace

commands = typer.Typer(help="Make and configure workspaces.", no_args_is_help=True)

# An option takes one word, so the rest of `--pack one other` arrives as extra arguments.
TAKES_MORE = {"allow_extra_args": True}
_SWITCHES = {"on": True, "yes": True, "1": True, "off": False, "no": False, "0": False}


@commands.command(context_settings=TAKES_MORE)
def create(
    context: typer.Context,
    id: Annotated[str, typer.Argument(metavar="ID", help="A lower-case slug.")],
    pack: Annotated[list[str] | None, typer.Option(help="The packs whose tools it has.")] = None,
    name: Annotated[str | None, typer.Option(help="What people see; the id by default.")] = None,
    policy: Annotated[str, typer.Option(help=PRESET_OR_FILE)] = "supervised",
    daily_cap: Annotated[int | None, typer.Option(help="Agents' proposals a day.")] = None,
) -> None:
    """Make a workspace."""
    app = connect()
    packs = split(*pack or (), *context.args)
    owner = app.workspaces.create(id, packs, policy_source(policy), name=name, daily_cap=daily_cap)
    report(
        _described(app, app.workspaces.get(owner)),
        f"Created {id}. To connect an agent: greenroom token issue {id}",
        *([] if packs else [f"To give it tools: greenroom connection add {id} NAME --mcp URL"]),
    )


@commands.command("list")
def list_workspaces() -> None:
    """List the workspaces."""
    app = connect()
    owners = [app.workspaces.owner(address.id) for address in app.workspaces.addresses()]
    rows = [_described(app, app.workspaces.get(owner)) for owner in owners]
    columns = ("id", "name", "packs", "policy", "daily_cap")
    report(rows, table(rows, *columns, empty="There are no workspaces."))


@commands.command()
def show(workspace: WorkspaceId) -> None:
    """Show a workspace and its settings."""
    app, owner = as_owner(workspace)
    described = _described(app, app.workspaces.get(owner))
    report(described, fields(described))


@commands.command("set")
def set_settings(
    workspace: WorkspaceId,
    settings: Annotated[list[str], typer.Argument(metavar="KEY=VALUE...")],
) -> None:
    """Change settings, under the names that `show` prints."""
    app, owner = as_owner(workspace)
    current = app.workspaces.settings(before := app.workspaces.get(owner))
    changes = dict(_as_typed(setting, current) for setting in settings)
    described = _described(app, after := app.workspaces.change(owner, changes))
    rules = rules_naming_removed(app.catalogue, before, after)
    named = {"rules_naming": rules} if rules else {}
    report(described | named, fields(described), *still_named(rules))


@commands.command()
def export(workspace: WorkspaceId, file: Path) -> None:
    """Write a workspace to a file, without its tokens, moderators and secrets."""
    app, owner = as_owner(workspace)
    items = export_workspace(app.gate, owner, file)
    report({"id": workspace, "file": file, "items": items}, f"Wrote {items} items to {file}.")


@commands.command("import")
def import_file(
    file: Path,
    id: Annotated[str | None, typer.Option(help="The new id; by default, the old one.")] = None,
) -> None:
    """Make a new workspace from an export."""
    imported = import_workspace(connect().gate, file, id)
    report(
        imported,
        f"Imported {imported.id}. Pending proposals expired: {imported.expired_proposals}. "
        f"Unsent jobs failed: {imported.failed_jobs}.",
        f"It has no tokens, people or secrets yet: greenroom token issue {imported.id}",
    )


@commands.command()
def delete(
    workspace: WorkspaceId,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask at a terminal.")] = False,
) -> None:
    """Delete a workspace with its history, tokens and secrets."""
    app = connect()
    if not yes and sys.stdin.isatty():
        confirm(f"Delete {workspace} and its audit log for good?")
    delete_workspace(app.workspaces, workspace)
    report({"id": workspace, "deleted": True}, f"Deleted {workspace}.")


def split(*lists: str) -> list[str]:
    return " ".join(lists).replace(",", " ").split()


def _as_typed(setting: str, current: dict[str, Any]) -> tuple[str, Any]:
    """Reads `auto-next=on` as well as `autoNext=true`."""
    key, equals, value = setting.partition("=")
    if not equals:
        raise Refusal("invalid_input", f"Write {setting!r} as KEY=VALUE.")
    key = key.strip().replace("-", "_")
    name = next((each for each in current if to_snake(each) == to_snake(key)), key)
    if name == "policy":
        raise Refusal("invalid_input", "Change the policy with `greenroom policy set`.")
    if isinstance(current.get(name), bool):
        return name, _SWITCHES.get(value.strip().lower(), value)
    return name, split(value) if name == "packs" else value


def _described(app: App, workspace: Workspace) -> dict[str, Any]:
    return {
        "id": workspace.id,
        **app.workspaces.settings(workspace),
        "policy": workspace.policy.preset or "custom",
        "policy_version": workspace.policy_version,
        "created_at": workspace.created_at,
    }
