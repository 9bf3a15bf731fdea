"""`greenroom slack`."""

import json
import sys
from typing import Annotated

import typer

from greenroom.base.errors import Refusal
from greenroom.cli.output import fields, report
from greenroom.cli.secret import read_secret
from greenroom.cli.session import WorkspaceId, as_owner, connect
from greenroom.notifications.slack import settings

commands = typer.Typer(help="Approve and reject proposals from Slack.", no_args_is_help=True)


@commands.command()
def manifest() -> None:
    """Print the manifest from which to create this stack's Slack app."""
    described = settings.manifest(connect().config.url)
    report(described, json.dumps(described, indent=2))


@commands.command("connect")
def connect_app(
    workspace: WorkspaceId,
    channel: Annotated[str, typer.Option(metavar="ID", help="The channel's id, as C0123ABCD.")],
) -> None:
    """Connect the app. Its bot token and signing secret come from prompts or standard input."""
    app, owner = as_owner(workspace)
    given = read_secret("Bot token").split()
    given += [read_secret("Signing secret")] if sys.stdin.isatty() else []
    if len(given) != 2:
        raise Refusal("invalid_input", "Give the bot token and the signing secret, on two lines.")
    token, secret = sorted(given, key=lambda each: not each.startswith("xox"))
    made = settings.connect(
        app.gate, owner, channel=channel, bot_token=token, signing_secret=secret
    )
    said = f"Pending proposals will be posted to {made.channel} in {made.team}."
    report(settings.status(app.gate, owner), said)


@commands.command()
def group(
    workspace: WorkspaceId,
    name: Annotated[str, typer.Argument(metavar="GROUP", help="A group of reviewers.")],
    channel: Annotated[str | None, typer.Option(metavar="ID", help="Its channel's id.")] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Use the main channel again.")] = False,
) -> None:
    """Post the proposals that are routed to a group in a channel of its own."""
    if clear == bool(channel):
        raise Refusal("invalid_input", "Give either --channel or --clear.")
    app, owner = as_owner(workspace)
    settings.set_group_channel(app.gate, owner, name, channel)
    said = f"Proposals for {name} will be posted to {channel or 'the main channel'}."
    report(settings.status(app.gate, owner), said)


@commands.command()
def show(workspace: WorkspaceId) -> None:
    """Show the channels, and how the last call to Slack went."""
    app, owner = as_owner(workspace)
    status = settings.status(app.gate, owner)
    report(status, fields(status.model_dump()) if status else "Slack is not connected.")


@commands.command()
def disconnect(workspace: WorkspaceId) -> None:
    """Stop posting, and remove the app's secrets."""
    app, owner = as_owner(workspace)
    settings.disconnect(app.gate, owner)
    report({"ok": True}, "Slack is not connected now.")
