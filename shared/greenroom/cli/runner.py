"""`greenroom runner`."""

import os
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from greenroom.base.errors import Refusal
from greenroom.cli.output import printable
from greenroom.cli.secret import read_secret

commands = typer.Typer()


@commands.command()
def runner(
    config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Serve every server in this file.")
    ] = None,
    url: Annotated[str | None, typer.Option(help="Greenroom's address.")] = None,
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
    """Serve connections from beside their systems.

    Give the file that `connection import` wrote, or else --url and one system, whose token is in
    GREENROOM_RUNNER_TOKEN.
    """
    if config:
        if any([url, command, mcp, openapi, base_url, header, env]):
            raise Refusal("invalid_input", "--config goes by itself. The file holds the rest.")
        _serve_file(config)
        return
    if not url:
        raise typer.BadParameter("Give Greenroom's address, or --config.", param_hint="--url")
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
    from greenroom.upstream.runner.process import Settings, run, run_until_signalled

    if command:
        settings = Settings(url, token, command, environment=environment)
    else:
        headers = read_headers(header or ())
        settings = Settings.of_address(
            url, token, mcp=mcp, openapi=openapi, base_url=base_url, headers=headers
        )
    run_until_signalled(run(settings, _say))


def _serve_file(path: Path) -> None:
    from greenroom.cli.client_files.runner_file import RunnerFile, located
    from greenroom.upstream.runner.process import run_until_signalled
    from greenroom.upstream.runner.servers import run_all

    file = RunnerFile.read(path := located(path))
    if not file.servers:
        raise Refusal("invalid_input", f"{path} lists no servers.")
    servers = {name: partial(it.settings, file.url, path) for name, it in file.servers.items()}
    run_until_signalled(run_all(servers, _say))


def _say(line: str) -> None:
    print(printable(line), flush=True)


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
