"""`greenroom mail`."""

from typing import Annotated

import typer
from pydantic.alias_generators import to_camel

from greenroom.commands import WorkspaceId, as_owner, fields, read_secret, report, table
from greenroom.extension import validate

commands = typer.Typer(help="The mailbox that sends approved email.", no_args_is_help=True)

CAPTURED = "This is the local stack, so SES mail is captured and never delivered."


@commands.command()
def connect(
    context: typer.Context,
    workspace: WorkspaceId,
    address: Annotated[str, typer.Option("--address", "--from", help="The sender's address.")],
    provider: Annotated[
        str | None, typer.Option(help="gmail, smtp or ses. Default: smtp with --host, else gmail.")
    ] = None,
    host: Annotated[str | None, typer.Option(help="The SMTP server.")] = None,
    port: Annotated[int | None, typer.Option(help="Default: 587, or 465 with tls.")] = None,
    security: Annotated[str | None, typer.Option(help="starttls (default) or tls.")] = None,
    username: Annotated[str | None, typer.Option(help="Default: the address.")] = None,
    sender_name: Annotated[str | None, typer.Option(help="Shown beside the address.")] = None,
    signature: Annotated[str | None, typer.Option(help="Ends every email.")] = None,
    daily_limit: Annotated[int | None, typer.Option(help="Emails a day. Default: 100.")] = None,
    test_to: Annotated[str | None, typer.Option(help="Send a test to this address.")] = None,
    imap: Annotated[bool | None, typer.Option(help="Read replies and bounces.")] = None,
    imap_host: Annotated[str | None, typer.Option(help="Default: Gmail's, or --host.")] = None,
    imap_port: Annotated[
        int | None, typer.Option(help="Default: 993, or 143 for starttls.")
    ] = None,
    imap_security: Annotated[str | None, typer.Option(help="tls (default) or starttls.")] = None,
) -> None:
    """Check a mailbox and connect it. The app password comes from a prompt or standard input."""
    from greenroom.packs.outreach import mailbox

    app, owner = as_owner(workspace)
    provider = provider or ("smtp" if host else "gmail")
    has_login = provider in ("gmail", "smtp") or (imap_host and imap is not False)
    # Each option is named after the field of the connection that it fills.
    given = {to_camel(name): value for name, value in context.params.items() if name != "workspace"}
    given |= {"provider": provider, "password": read_secret("App password") if has_login else None}
    connected = mailbox.connect(app.gate, owner, validate(mailbox.Connection, given))
    notes = [f"Connected {connected.address}."]
    if connected.imap_host:
        notes.append(f"Replies are read from {connected.imap_host}.")
    if connected.captured:
        notes.append(CAPTURED)
    elif test_to:
        notes.append(f"Sent a test to {test_to}.")
    report(connected, *notes)


@commands.command()
def disconnect(workspace: WorkspaceId) -> None:
    """Forget the mailbox and its password."""
    from greenroom.packs.outreach import mailbox

    app, owner = as_owner(workspace)
    mailbox.disconnect(app.gate, owner)
    report({"ok": True}, "Disconnected.")


@commands.command()
def show(workspace: WorkspaceId) -> None:
    """Show the mailbox's settings and today's use."""
    app, owner = as_owner(workspace)
    found = app.gate.call(owner, "get_mailbox")
    mailbox = found["mailbox"]
    view = mailbox and fields(mailbox | {"sentToday": found["sentToday"], "inbox": found["inbox"]})
    report(found, view or "No mailbox is connected.")


@commands.command("list")
def list_deliveries(
    workspace: WorkspaceId,
    state: Annotated[str, typer.Option(help="ready (DMs), queued, sent or failed.")] = "ready",
    after: Annotated[str | None, typer.Option(help="Continue past this page.")] = None,
) -> None:
    """List approved messages, newest first."""
    app, owner = as_owner(workspace)
    found = app.gate.call(owner, "list_deliveries", {"state": state, "after": after})
    own = {
        "ready": ("link", "text", "influencerId", "campaignId"),
        "queued": ("to", "waiting", "obstacle", "next_try", "influencerId", "campaignId"),
        "sent": ("channel", "sent_at", "captured", "outcomes", "text"),
        "failed": ("error_code", "error", "resend_to", "resend_from", "influencerId", "campaignId"),
    }[state]
    why = "obstacle", "block", "influencerId", "campaignId"
    held = table(found["held_back"], "handle", "campaign", *why)
    notes = ["", "Held back. Do not send these:", held] if found["held"] else []
    notes += [f"There is more: add --after {found['next']}"] if found["next"] else []
    report(found, table(found["deliveries"], "handle", "campaign", *own), *notes)
