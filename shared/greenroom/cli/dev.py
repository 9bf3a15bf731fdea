"""`greenroom dev` and `greenroom env`."""

import os
import shlex
import shutil
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from greenroom.app import App
from greenroom.base.errors import Refusal
from greenroom.cli.local.demo import Demo, create_demos, own_packs
from greenroom.cli.options import options
from greenroom.cli.output import as_json, printable
from greenroom.cli.packs import local_environment

if TYPE_CHECKING:
    from greenroom.cli.local.run import Run

commands = typer.Typer()


@commands.command()
def dev(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 3000,
    demo: Annotated[bool, typer.Option(help="Create sample workspaces on the first start.")] = True,
    model_url: Annotated[
        str | None, typer.Option(help="A local OpenAI-compatible server to use as the model.")
    ] = None,
) -> None:
    """Run the whole system on 127.0.0.1, with no AWS account."""
    # Imported here because the web server would slow every other command's start.
    from greenroom.cli.local.run import local_run

    _refuse_deployed_stack()
    os.environ.update(local_environment())
    folder, terminal = options.folder(), sys.stdout
    first_start = not folder.has_data
    with local_run(folder, port, model_url) as run:
        # Standard output now belongs to the functions, and the worker is already writing to it.
        print(_welcome(run, with_demo=demo and first_start), file=terminal, flush=True)
        run.serve()


@commands.command()
def env(
    sam: Annotated[bool, typer.Option("--sam", help="Shape it for sam local --env-vars.")] = False,
) -> None:
    """Print the functions' environment for the running local stack, as JSON."""
    _refuse_deployed_stack()
    environment = options.folder().environment()
    print(as_json({"Parameters": environment} if sam else environment))


def _refuse_deployed_stack() -> None:
    if options.stack:
        raise Refusal("invalid_input", "This command is for the local stack. Leave out --stack.")


def _welcome(run: "Run", *, with_demo: bool) -> str:
    from greenroom.cli.local.demo_api import create_demo_shop

    app, url, folder = run.app, run.app.config.url, options.folder()
    facts = {"url": url, "mcp_url": f"{url}/mcp"}
    lines = [f"Data is kept in {folder.path}, and the functions log to {folder.log.name} there."]
    demos = [*create_demos(app), create_demo_shop(app, run.demo_api)] if with_demo else []
    if demos:
        _, facts["token"] = app.tokens.issue(demos[0].owner, name="demo agent")
        lines += _tour(demos, url, facts["token"])
    elif addresses := app.workspaces.addresses():
        lines.append(_hint("For a new token", f"token issue {addresses[0].id}"))
    else:
        lines.append(
            _hint("Make a workspace", f"workspace create first --pack {app.catalogue.names[0]}")
        )
    workspace = _first_stop(app, demos)
    link = app.people.owner_link().url + (f"/{workspace}/review" if workspace else "")
    purpose = f"Sign in to review {workspace}" if workspace else "Sign in to the console"
    lines += [
        _hint("For another sign-in link", "login"),
        f"Ready: {url}",
        f"\n{purpose}. This link works once, for 15 minutes:\n{link}",
    ]
    return as_json(facts | {"login_url": link}) if options.json else printable("\n".join(lines))


def _first_stop(app: App, demos: list[Demo]) -> str | None:
    """The workspace that the sign-in link opens: the one whose waiting proposal is newest."""
    # A project's own sample outranks ours, because the printed request makes a proposal there.
    if demos and set(demos[0].owner.workspace.packs) & set(own_packs(app)):
        return demos[0].owner.workspace.id
    waiting = [
        (proposal["id"], each.id)
        for each in app.workspaces.addresses()
        for proposal in app.gate.call(app.workspaces.owner(each.id), "list_inbox", {"limit": 1})
    ]
    return max(waiting)[1] if waiting else None


def _tour(demos: list[Demo], url: str, token: str) -> Iterator[str]:
    first = demos[0]
    request = ["curl", "-s", url + first.path, "-H", f"Authorization: Bearer {token}"]
    yield f"Try {first.title} as an agent. Its token is shown only this once:"
    yield shlex.join([*request, "-d", first.body] if first.body else request)
    yield _hint("To connect an MCP client", f"token issue {first.owner.workspace.id}")
    for demo in demos:
        if demo.invitation:
            yield _hint(demo.invitation, f"inbox list {demo.owner.workspace.id}")


def _hint(purpose: str, command: str) -> str:
    # After `make run`, the program is not on the PATH.
    program = "greenroom" if shutil.which("greenroom") else sys.argv[0]
    data = ["--data", str(options.data)] if options.data else []
    return f"{purpose}: {shlex.join([program, *command.split(), *data])}"
