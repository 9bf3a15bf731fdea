"""`greenroom token`."""

from typing import Annotated, Any, Literal

import typer

from greenroom.access import token_changes
from greenroom.access.clients import client_configurations
from greenroom.access.oauth import metadata
from greenroom.cli.output import report, table
from greenroom.cli.session import WorkspaceId, as_owner, connect
from greenroom.cli.workspace import TAKES_MORE, split
from greenroom.gate.storage.principal import NO_WORKSPACE, Principal

commands = typer.Typer(
    help="Issue, list, change, rotate and revoke agents' tokens.", no_args_is_help=True
)

TokenId = Annotated[str, typer.Argument(metavar="ID", help="The token's id.")]
Tools = Annotated[
    list[str] | None,
    typer.Option(metavar="PATTERN", help="Limit it to tools such as 'docs_*'. Repeatable."),
]
Sponsor = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="The person who answers for it.")
]


@commands.command(context_settings=TAKES_MORE)
def issue(
    context: typer.Context,
    workspace: WorkspaceId,
    name: Annotated[str | None, typer.Argument(help="Shown with its proposals.")] = None,
    agent_type: Annotated[
        list[str] | None, typer.Option(help="Limit its write tools to these. Repeatable.")
    ] = None,
    tool: Tools = None,
    read_only: Annotated[bool, typer.Option("--read-only", help="No write tools.")] = False,
    role: Annotated[
        Literal["agent", "chat"], typer.Option(help="A chat token reports viewers' messages.")
    ] = "agent",
    rate_limit: Annotated[int | None, typer.Option(help="Requests a minute.")] = None,
    expires_in_days: Annotated[float | None, typer.Option(help="Never, by default.")] = None,
    sponsor: Sponsor = None,
) -> None:
    """Issue a token, and print it once with the configuration for each client."""
    if context.args and not agent_type:
        raise typer.BadParameter("Put a name of several words in quotes.", param_hint="NAME")
    types = split(*agent_type or [], *context.args)
    if agent_type and not types:
        # An unset shell variable must not make a token that can do everything.
        raise typer.BadParameter("It is empty.", param_hint="--agent-type")
    app, owner = as_owner(workspace)
    if types and name not in types and name in app.catalogue.agent_types_of(owner.workspace):
        message = f"{name} could be the token's name or one more type. Repeat --agent-type."
        raise typer.BadParameter(message, param_hint="NAME")
    token, text = app.tokens.issue(
        owner,
        name=name or role,
        role=role,
        allowed_agent_types=types,
        allowed_tools=_patterns(tool),
        read_only=read_only,
        rate_limit=rate_limit,
        expires_in_days=expires_in_days,
        sponsor=sponsor,
    )
    mcp_url = f"{app.config.url}/mcp"
    clients = client_configurations(mcp_url, text) if role == "agent" else []
    report(
        token.model_dump() | {"token": text, "mcp_url": mcp_url, "clients": clients},
        f"Issued {token.name} ({token.id}). The token is shown only this once:\n\n{text}",
        *(f"\n{client}" for client in clients),
    )


@commands.command("list")
def list_tokens(workspace: WorkspaceId) -> None:
    """List a workspace's tokens."""
    app, owner = as_owner(workspace)
    tokens = app.tokens.list(owner)
    rows = []
    for token in tokens:
        limits = [*(token.allowed_agent_types or ()), *(token.allowed_tools or ())]
        scope = limits or ["chat" if token.role == "chat" else "all"]
        scope += ["signed out"] if token.signed_out_at else []
        rows.append(dict(token, scope=[*scope, "read-only"] if token.read_only else scope))
    columns = ("sponsor", "created_at", "last_used_at", "expires_at", "revoked_at")
    report(tokens, table(rows, "id", "name", "last_four", "scope", *columns, empty="No tokens."))


@commands.command()
def rotate(
    workspace: WorkspaceId,
    id: TokenId,
    overlap_minutes: Annotated[int, typer.Option(help="How long the old secret still works.")] = 60,
) -> None:
    """Give a token a new secret. Its id, scope, proposals, keys and earned autonomy stay."""
    app, owner = as_owner(workspace)
    token, text = token_changes.rotate(app.tokens, owner, id, overlap_minutes=overlap_minutes)
    old = f"works for {overlap_minutes} more minutes" if overlap_minutes else "no longer works"
    report(
        token.model_dump() | {"token": text},
        f"Rotated {token.name} ({token.id}). The old secret {old}.",
        f"The new one is shown only this once:\n\n{text}",
    )


@commands.command()
def update(
    workspace: WorkspaceId,
    id: TokenId,
    name: Annotated[str | None, typer.Option(help="Shown with its next proposals.")] = None,
    agent_type: Annotated[
        list[str] | None, typer.Option(help="Limit its write tools to these. Repeatable.")
    ] = None,
    all_agent_types: Annotated[
        bool, typer.Option("--all-agent-types", help="Lift that limit.")
    ] = False,
    tool: Tools = None,
    all_tools: Annotated[bool, typer.Option("--all-tools", help="Lift that limit.")] = False,
    read_only: Annotated[bool | None, typer.Option(help="Whether it has no write tools.")] = None,
    rate_limit: Annotated[int | None, typer.Option(help="Requests a minute.")] = None,
    expires_in_days: Annotated[float | None, typer.Option(help="Counted from now.")] = None,
    never_expires: Annotated[bool, typer.Option("--never-expires", help="Lift that.")] = False,
    sponsor: Sponsor = None,
) -> None:
    """Change a token's name, scope, limits or sponsor. Its secret stays."""
    types = split(*agent_type) if agent_type else None
    if types == []:
        raise typer.BadParameter("It is empty.", param_hint="--agent-type")
    if (
        (types and all_agent_types)
        or (tool and all_tools)
        or (expires_in_days is not None and never_expires)
    ):
        raise typer.BadParameter("Either set a limit or lift it, not both.")
    given = {
        "name": name,
        "allowed_agent_types": types,
        "allowed_tools": _patterns(tool),
        "read_only": read_only,
        "rate_limit": rate_limit,
        "expires_in_days": expires_in_days,
        "sponsor": sponsor,
    }
    changes: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    changes |= {"allowed_agent_types": None} if all_agent_types else {}
    changes |= {"allowed_tools": None} if all_tools else {}
    changes |= {"expires_in_days": None} if never_expires else {}
    if not changes:
        raise typer.BadParameter("Say what to change, such as --name or --rate-limit.")
    app, owner = as_owner(workspace)
    token = token_changes.update(app.tokens, owner, id, **changes)
    report(token, f"Updated {token.name} ({token.id}).")


@commands.command()
def revoke(workspace: WorkspaceId, id: TokenId) -> None:
    """Revoke a token. Its next request is refused, and its pending proposals will not run."""
    app, owner = as_owner(workspace)
    token = app.tokens.revoke(owner, id)
    report(token, f"Revoked {token.name} ({token.id}).")


@commands.command()
def oauth(
    client_documents: Annotated[
        bool | None,
        typer.Option(help="Turn them off if a client's host refuses to serve its document to AWS."),
    ] = None,
) -> None:
    """Show or change how OAuth clients are asked to identify themselves, in every workspace."""
    gate = connect().gate
    if client_documents is not None:
        wanted = metadata.Settings(client_documents=client_documents)
        metadata.change(gate, Principal.owner(NO_WORKSPACE), wanted)
    now = metadata.settings(gate)
    ways = "publish a metadata document, or to register" if now.client_documents else "register"
    report(now, f"Clients are asked to {ways}.")


def _patterns(given: list[str] | None) -> list[str] | None:
    # An unset shell variable must not make a token that can do everything.
    if given and not split(*given):
        raise typer.BadParameter("It is empty.", param_hint="--tool")
    return split(*given) if given else None
