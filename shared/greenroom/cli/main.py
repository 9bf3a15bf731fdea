"""The `greenroom` command. Each group of commands has a module."""

import gc
import sys
from collections.abc import Sequence
from typing import Annotated, Any

import typer

from greenroom.base.aws.stack import AWS_FAILURES
from greenroom.base.config import VERSION
from greenroom.base.errors import Refusal
from greenroom.cli import (
    audit,
    call,
    config,
    connection,
    connection_import,
    connection_tool,
    dev,
    freeze,
    inbox,
    login,
    maintenance,
    permit,
    person,
    policy,
    project,
    runner,
    secret,
    slack,
    sso,
    token,
    undo,
    webhook,
    workspace,
)
from greenroom.cli.options import accept_everywhere
from greenroom.cli.output import printable
from greenroom.cli.packs import add_pack_commands
from greenroom.gate.tools.catalogue import BrokenPack

commands = typer.Typer(
    help="Write access for AI agents that an owner can trust.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode="markdown",
    context_settings={"help_option_names": ["--help", "-h"]},
)
commands.add_typer(dev.commands)
commands.add_typer(project.commands)
commands.add_typer(call.commands)
commands.add_typer(login.commands)
commands.add_typer(runner.commands)
commands.add_typer(freeze.commands)
commands.add_typer(undo.commands)
commands.add_typer(maintenance.commands)
commands.add_typer(workspace.commands, name="workspace")
commands.add_typer(config.commands, name="config")
commands.add_typer(person.commands, name="person")
connection.commands.add_typer(connection_tool.commands)
connection.commands.add_typer(connection_import.commands)
commands.add_typer(connection.commands, name="connection")
commands.add_typer(token.commands, name="token")
inbox.commands.add_typer(undo.inbox_commands)
commands.add_typer(inbox.commands, name="inbox")
commands.add_typer(policy.commands, name="policy")
commands.add_typer(permit.commands, name="permit")
commands.add_typer(audit.commands, name="audit")
commands.add_typer(webhook.commands, name="webhook")
commands.add_typer(slack.commands, name="slack")
commands.add_typer(sso.commands, name="sso")
commands.add_typer(secret.commands, name="secret")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"greenroom {VERSION}")
        raise typer.Exit


@commands.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    pass


def all_commands() -> Any:
    """Every command, the packs' included."""
    root = typer.main.get_command(commands)
    add_pack_commands(root)
    return root


def main(words: Sequence[str] | None = None) -> int:
    """Run a command line and return its exit status. A failure is one line on standard error."""
    if words is None:
        # What is loaded stays until the process ends, so the collector need never search it.
        gc.freeze()
        gc.set_threshold(50_000)
    try:
        root = all_commands()
        accept_everywhere(root)
        # Bytes that the locale cannot read would otherwise fail deep inside a command.
        "".join(sys.argv if words is None else words).encode()
        return root.main(words, "greenroom", standalone_mode=False) or 0
    except typer.TyperException as error:
        return _fail(error.format_message(), error.exit_code)
    except typer.Abort:
        return _fail("Stopped.")
    except UnicodeError:
        return _fail("Some text is not in the terminal's encoding. Use UTF-8 for both.")
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except (Refusal, BrokenPack, *AWS_FAILURES) as error:
        return _fail(str(error))


def _fail(message: str, status: int = 1) -> int:
    # A group named without a command has printed its help, and has no message.
    if message:
        print(f"Error: {printable(' '.join(message.split()))}", file=sys.stderr)
    return status
