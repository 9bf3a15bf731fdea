"""`greenroom init`, and the two commands that a project's Makefile runs."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from greenroom.app import App
from greenroom.base.config import Config
from greenroom.base.errors import Refusal
from greenroom.cli.output import report
from greenroom.cli.projects import builds
from greenroom.cli.projects.additions import Additions
from greenroom.cli.projects.creation import create_project
from greenroom.cli.projects.source import given_source, installed_source
from greenroom.cli.projects.template import write_template

commands = typer.Typer()


@commands.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="NAME", help="The new project's folder.")],
    source: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="SOURCE",
            help="Greenroom's git URL, folder or wheel. Default: where this copy came from.",
        ),
    ] = None,
) -> None:
    """Make a project for tools of your own: a pack, its tests, and all that deploys it."""
    source = installed_source() if source is None else given_source(source)
    files = create_project(folder, source)
    report(
        {"folder": folder, "source": source, "files": files},
        f"Created {folder}, which gets Greenroom from {source}",
        f"Next:\n{shlex.join(['cd', str(folder)])} && make test && make run",
    )


@commands.command()
def template() -> None:
    """Bring a project's template.yaml up to date with Greenroom and greenroom.yaml."""
    changed = _update_template(Additions.read(Path()))
    report(
        {"changed": changed}, "Updated template.yaml." if changed else "template.yaml is current."
    )


@commands.command()
def build(
    resource: Annotated[str, typer.Argument(help="Its name in template.yaml.")],
    folder: Annotated[Path, typer.Argument(help="Where to put it.")],
    uv: Annotated[str, typer.Option(help="The uv program.")] = "uv",
) -> None:
    """Build one of a project's functions or layers. `sam build` runs this."""
    additions = Additions.read(Path())
    if _update_template(additions):
        message = "template.yaml was out of date, and has been updated. Run `sam build` again."
        raise Refusal("conflict", message)
    builds.build(resource, folder, additions, uv)


def _update_template(additions: Additions) -> bool:
    app = App(Config("", packs=tuple(additions.packs)))
    app.check_packs()
    secrets = {name for pack in app.catalogue.packs(app.catalogue.names) for name in pack.secrets}
    return write_template(Path(), additions, sorted(secrets))
