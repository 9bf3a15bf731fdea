"""Lets the command lines that run in this process share the commands that typer builds.

It builds all of them for each command line, which takes longer than most commands do.
"""

from copy import copy
from functools import cache

import typer.main


def _copied(command):
    """Each command line adds its own options and its packs' commands."""
    command = copy(command)
    if hasattr(command, "commands"):
        command.commands = {name: _copied(each) for name, each in command.commands.items()}
    return command


def install():
    build = cache(typer.main.get_group)
    typer.main.get_group = lambda declared: _copied(build(declared))
