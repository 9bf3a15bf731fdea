"""`greenroom login` and `greenroom logout`."""

from dataclasses import replace
from typing import Annotated

import typer

from greenroom.base.errors import Refusal
from greenroom.cli.output import report
from greenroom.cli.session import COMMAND_LINE, as_owner, connect
from greenroom.gate.storage.principal import NO_WORKSPACE, Principal

commands = typer.Typer()


@commands.command()
def login(
    person: Annotated[
        str | None, typer.Option("--as", metavar="ADDRESS", help="Make this person's link.")
    ] = None,
    moderator: Annotated[
        str | None, typer.Option(metavar="NAME", help="Add this moderator, and make their link.")
    ] = None,
    workspace: Annotated[
        str | None, typer.Option(metavar="WS", help="The workspace that they moderate.")
    ] = None,
) -> None:
    """Print a link that signs in to the console. It works once, for 15 minutes."""
    if person is not None:
        if moderator is not None or workspace is not None:
            message = "--as opens all of a person's workspaces, so it takes no other option."
            raise Refusal("invalid_input", message)
        owner = Principal.of(NO_WORKSPACE, "owner", "owner", via=COMMAND_LINE)
        link, who = connect().people.link_for(owner, person), person
    elif moderator is None and workspace is None:
        link, who = connect().people.owner_link(COMMAND_LINE), "the owner"
    elif moderator is None or workspace is None:
        # Forgetting one of the two must not hand out the owner's link.
        raise Refusal("invalid_input", "Give --moderator and --workspace together, or neither.")
    else:
        app, owner = as_owner(workspace)
        link = app.people.invite(replace(owner, via=COMMAND_LINE), moderator)
        who = f"{moderator}, a moderator of {workspace}"
    report(link, f"This link signs in {who}. It works once, for 15 minutes:\n\n{link.url}")


@commands.command()
def logout() -> None:
    """Sign everyone out of the console, and withdraw every unused link."""
    ended = connect().people.sign_out_everyone(COMMAND_LINE)
    report({"ended": ended}, f"Sessions and links ended: {ended}.")
