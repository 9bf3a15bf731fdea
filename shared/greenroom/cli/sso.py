"""`greenroom sso`, and the commands of `greenroom person` that map a provider's groups."""

from typing import Annotated

import typer

from greenroom.access.sso import mappings
from greenroom.cli.output import fields, report, table
from greenroom.cli.person import EmailAddress
from greenroom.cli.person import commands as person_commands
from greenroom.cli.secret import read_secret
from greenroom.cli.session import WorkspaceId, as_owner, connect
from greenroom.cli.workspace import split
from greenroom.gate.storage.people import Role
from greenroom.gate.storage.principal import NO_WORKSPACE, Principal

commands = typer.Typer(help="Sign people in through OpenID Connect.", no_args_is_help=True)

OWNER = Principal.owner(NO_WORKSPACE)
ProviderGroup = Annotated[
    str, typer.Argument(metavar="PROVIDER_GROUP", help="Exactly as the provider sends it.")
]


@commands.command("set")
def set_provider(
    issuer: Annotated[str, typer.Option(metavar="URL", help="The provider's issuer.")],
    client_id: Annotated[str, typer.Option(metavar="ID", help="Greenroom's id there.")],
    groups_claim: Annotated[
        str, typer.Option(metavar="NAME", help="The claim that lists a person's groups.")
    ] = "groups",
    domain: Annotated[
        list[str] | None,
        typer.Option(help="Count its addresses as verified, as for a directory. Repeatable."),
    ] = None,
) -> None:
    """Turn single sign-on on. The client secret comes from a prompt or standard input."""
    sso, secret = connect().sso, read_secret("Client secret")
    settings = sso.set(
        OWNER,
        issuer=issuer,
        client_id=client_id,
        client_secret=secret,
        groups_claim=groups_claim,
        domains=split(*domain or []),
    )
    report(
        dict(settings, redirect_uri=sso.redirect_uri),
        f"Single sign-on is on, through {settings.issuer}.",
        f"The provider must allow the redirect {sso.redirect_uri}",
    )


@commands.command()
def show() -> None:
    """Show the provider, and the redirect address to register there."""
    sso = connect().sso
    settings = sso.settings()
    shown = dict(settings, redirect_uri=sso.redirect_uri) if settings else None
    off = f"Single sign-on is off. A provider would redirect to {sso.redirect_uri}"
    report(shown, fields(shown) if shown else off)


@commands.command()
def clear() -> None:
    """Turn single sign-on off, and remove the client secret."""
    connect().sso.clear(OWNER)
    report({"ok": True}, "Single sign-on is off. To end its sessions now, run greenroom logout.")


@commands.command()
def forget(address: EmailAddress) -> None:
    """Untie an address from its account at the provider, after the account was recreated."""
    connect().sso.forget(OWNER, address)
    report({"ok": True}, f"The next account that signs in as {address} will be tied to it.")


@person_commands.command("map")
def map_group(
    workspace: WorkspaceId,
    provider_group: ProviderGroup,
    role: Annotated[Role, typer.Option(case_sensitive=False, help="What its members can do.")],
    group: Annotated[
        list[str] | None, typer.Option(help="A group that rules can route to. Repeatable.")
    ] = None,
) -> None:
    """Let the members of an identity provider's group in when they sign in."""
    app, owner = as_owner(workspace)
    mapping = mappings.add(app.gate, owner, provider_group, role, split(*group or []))
    report(mapping, f"Members of {mapping.provider_group} get the role {role} when they sign in.")


@person_commands.command("mappings")
def list_mappings(workspace: WorkspaceId) -> None:
    """List the provider's groups that are mapped to roles."""
    app, owner = as_owner(workspace)
    listed = mappings.listed(app.gate, owner)
    report(listed, table(listed, "provider_group", "role", "groups"))


@person_commands.command()
def unmap(workspace: WorkspaceId, provider_group: ProviderGroup) -> None:
    """Remove a mapping, and the people who were there only through it."""
    app, owner = as_owner(workspace)
    mappings.remove(app.gate, owner, provider_group)
    report({"ok": True}, f"{provider_group} is no longer mapped.")
