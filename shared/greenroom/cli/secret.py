"""`greenroom secret`."""

import re
import sys
from typing import Annotated

import typer

from greenroom.base.aws.parameters import Parameters
from greenroom.base.errors import Refusal
from greenroom.cli.output import report
from greenroom.cli.session import WorkspaceId, as_owner
from greenroom.gate.model.plans import Plan
from greenroom.gate.storage.secrets import SECRET_NAME, secret_parameter

commands = typer.Typer(help="Keep credentials for your own packs.", no_args_is_help=True)


@commands.command("set")
def set_secret(
    workspace: WorkspaceId, name: Annotated[str, typer.Argument(help="As the pack asks for it.")]
) -> None:
    """Store or replace a secret, from a prompt or standard input."""
    if not re.fullmatch(SECRET_NAME, name):
        raise Refusal("invalid_input", "A secret's name is 1 to 64 letters, digits, and _ . or -.")
    app, owner = as_owner(workspace)
    Parameters(app.aws).put(secret_parameter(owner, name), read_secret("Secret"), secret=True)
    app.gate.commit(owner, "secret.set", lambda _: Plan(summary=f"Set the secret {name}."))
    report({"ok": True}, f"Stored {name}.")


def read_secret(prompt: str) -> str:
    """Never from an argument, which the shell's history and the process list would keep."""
    given: str = typer.prompt(prompt, hide_input=True) if sys.stdin.isatty() else sys.stdin.read()
    return given.removeprefix("\ufeff").strip()
