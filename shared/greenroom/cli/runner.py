"""`greenroom runner`."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from greenroom.base.errors import Refusal
from greenroom.cli.output import printable
from greenroom.cli.secret import read_secret

commands = typer.Typer()


@commands.command()
def runner(
    url: Annotated[str, typer.Option(help="Greenroom's address.")],
    command: Annotated[
        list[str] | None, typer.Argument(help="After --, the command of a stdio MCP server.")
    ] = None,
    mcp: Annotated[str | None, typer.Option(help="Or an MCP server's URL.")] = None,
    openapi: Annotated[str | None, typer.Option(help="Or an OpenAPI file or URL.")] = None,
    base_url: Annotated[str, typer.Option(help="The API's address, instead of `servers`.")] = "",
    header: Annotated[
        list[str] | None,
        typer.Option(help="A header to send. Its value comes from a prompt or standard input."),
    ] = None,
    env: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="An environment variable to pass to the command."),
    ] = None,
) -> None:
    """Serve a connection from beside its system. The token is in GREENROOM_RUNNER_TOKEN."""
    if sum(map(bool, [command, mcp, openapi])) != 1:
        raise Refusal("invalid_input", "Name one system: a command after --, --mcp or --openapi.")
    if (base_url and not openapi) or (header and command):
        raise Refusal(
            "invalid_input", "--base-url is for --openapi, and a command has no --header."
        )
    if env and not command:
        raise Refusal("invalid_input", "--env is for a command. Give a URL's server a --header.")
    environment = _environment(env or ())
    if not (token := os.environ.get("GREENROOM_RUNNER_TOKEN", "").strip()):
        problem = "Set GREENROOM_RUNNER_TOKEN to the token that `connection add --runner` printed."
        raise Refusal("invalid_input", problem)
    # Imported here because the MCP client would slow every other command's start.
    from greenroom.upstream.messages import Target
    from greenroom.upstream.runner.process import Settings, run_until_signalled

    is_url = "://" in (openapi or "")
    target = Target(
        kind="openapi" if openapi else "mcp",
        url=mcp or base_url,
        description_url=openapi if is_url else None,
        credential="runner" if header else None,
    )
    file = Path(openapi) if openapi and not is_url else None
    headers = read_headers(header or ())
    system = None if command else target
    settings = Settings(url, token, command or (), system, file, headers, environment)
    run_until_signalled(settings, lambda line: print(printable(line), flush=True))


def _environment(names: Sequence[str]) -> dict[str, str]:
    for name in names:
        if "=" in name:
            problem = "--env takes a name alone. Its value comes from the runner's environment."
            raise Refusal("invalid_input", problem)
        if name == "GREENROOM_RUNNER_TOKEN":
            raise Refusal("invalid_input", "--env cannot give a server the runner's own token.")
        if name not in os.environ:
            raise Refusal("invalid_input", f"--env names {name[:60]}, which is not set.")
    return {name: os.environ[name] for name in names}


def read_headers(names: Sequence[str]) -> dict[str, str]:
    """From a prompt for each, or from a line of standard input for each."""
    if any(":" in name or "=" in name for name in names):
        problem = "--header takes a name alone. Its value comes from a prompt or standard input."
        raise Refusal("invalid_input", problem)
    if not names or sys.stdin.isatty():
        return {name: read_secret(name) for name in names}
    values = read_secret("").splitlines()
    if len(values) != len(names):
        raise Refusal("invalid_input", f"Give a line on standard input for {', '.join(names)}.")
    return dict(zip(names, values, strict=True))
