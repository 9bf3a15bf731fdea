"""--json, --data and --stack, which are accepted before and after any command."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from greenroom.base.errors import Refusal
from greenroom.cli.local.folder import DataFolder


@dataclass
class Options:
    json: bool = False
    data: Path | None = None
    stack: str | None = None

    def folder(self) -> DataFolder:
        return DataFolder(self.data or Path(os.environ.get("GREENROOM_DATA") or ".greenroom"))

    def deployed_stack(self) -> str | None:
        """The stack to act on, or None for the local one. A flag outranks the environment."""
        data, stack = self.data, self.stack
        if data is None and stack is None:
            data = Path(name) if (name := os.environ.get("GREENROOM_DATA")) else None
            stack = os.environ.get("GREENROOM_STACK")
        if data and stack:
            raise Refusal(
                "invalid_input",
                "Both a data folder and a deployed stack are named. Pass either --data or --stack.",
            )
        return stack or None


options = Options()


def accept_everywhere(root: Any) -> None:
    """Forget the last command line's options, and add them to each command under `root`."""
    vars(options).update(vars(Options()))
    declared = typer.Typer(add_completion=False)
    declared.command()(_declare)
    shared = typer.main.get_command(declared).params
    commands = [root]
    for command in commands:
        command.params = [*command.params, *shared]
        commands.extend(getattr(command, "commands", {}).values())


def _remember(parameter: typer.CallbackParam, value: Any) -> None:
    if value:
        setattr(options, str(parameter.name), value)


def _shared(flag: str, description: str) -> Any:
    return typer.Option(
        flag,
        help=description,
        callback=_remember,
        expose_value=False,
        rich_help_panel="For every command",
    )


def _declare(
    json: Annotated[bool, _shared("--json", "Print JSON.")] = False,
    data: Annotated[
        Path | None, _shared("--data", "The local stack's folder: GREENROOM_DATA, or .greenroom.")
    ] = None,
    stack: Annotated[
        str | None, _shared("--stack", "A deployed stack to act on instead: GREENROOM_STACK.")
    ] = None,
) -> None:
    """Only its signature is used."""
