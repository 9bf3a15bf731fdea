"""The stack that a command acts on, and who it acts as."""

import sys
from typing import Annotated

import typer

from greenroom.app import App
from greenroom.base.aws.stack import deployed_config
from greenroom.base.config import Config
from greenroom.base.errors import Refusal
from greenroom.cli.local.emulator import enter
from greenroom.cli.options import options
from greenroom.gate.storage.principal import Principal

WorkspaceId = Annotated[str, typer.Argument(metavar="WS", help="The workspace's id.")]
AsPerson = Annotated[
    str | None,
    typer.Option("--as", metavar="ADDRESS", help="Act as this person, with their role and groups."),
]
COMMAND_LINE = "command line"


def connect() -> App:
    if stack := options.deployed_stack():
        return App(deployed_config(stack))
    environment = options.folder().environment()
    enter(environment)
    return App(Config.from_env(environment))


def as_owner(workspace: str) -> tuple[App, Principal]:
    app = connect()
    return app, app.workspaces.owner(workspace)


def as_person(workspace: str, address: str | None) -> tuple[App, Principal]:
    """With no address, the owner. An empty one is refused, as an unset shell variable gives it."""
    app, owner = as_owner(workspace)
    if address is None:
        return app, owner
    return app, app.members.principal(owner.workspace, address, via=COMMAND_LINE)


def confirm(question: str, undone: str = "removed") -> None:
    """Asked on standard error, so that --json stays JSON."""
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise Refusal("conflict", f"Nothing was {undone}. Answer yes, or pass --yes.")
