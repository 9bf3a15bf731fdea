"""Lets commands that run in this process share what typer reads from their signatures.

It reads every command's for each command line, which takes longer than most commands do.
"""

from functools import cache

import typer.main


def install():
    typer.main.get_params_from_function = cache(typer.main.get_params_from_function)
    read = cache(typer.main._get_params_name_from_function)

    def recall(function):
        parameters, context = read(function)
        return list(parameters), context

    typer.main._get_params_name_from_function = recall
