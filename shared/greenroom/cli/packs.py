"""The packs on this machine, and the commands that they bring."""

import os
from pathlib import Path
from typing import Any

import typer

from greenroom.app import App
from greenroom.base.config import Config
from greenroom.cli.projects.additions import FILE, Additions
from greenroom.gate.tools.catalogue import BrokenPack


def local_environment() -> dict[str, str]:
    """The shell's variables, over those of the project in the current folder."""
    project = Additions.read(Path()).environment() if Path(FILE).exists() else {}
    return project | dict(os.environ)


def add_pack_commands(root: Any) -> None:
    """From the packs named on this machine: a command line is read before its stack is known."""
    app = App(Config.from_env(local_environment() | {"GREENROOM_TABLE": ""}))
    for pack, commands in app.extensions.parts("commands", app.catalogue.installed()):
        for name, command in typer.main.get_group(commands).commands.items():
            if root.commands.setdefault(name, command) is not command:
                raise BrokenPack(f"The pack {pack} declares the command {name}, which is taken.")
