"""`greenroom connection`."""

import difflib
import sys
import webbrowser
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from threading import Thread
from typing import Annotated, Any

import typer

from greenroom.app import App
from greenroom.base.errors import Refusal
from greenroom.base.plain_yaml import as_text
from greenroom.cli import credentials
from greenroom.cli.options import options
from greenroom.cli.output import fields, printable, report, table
from greenroom.cli.policy import still_named
from greenroom.cli.secret import read_secret
from greenroom.cli.session import WorkspaceId, as_owner, confirm
from greenroom.connections import accounts
from greenroom.connections.admin import checks, descriptions, tool_settings
from greenroom.connections.admin import refresh as refreshing
from greenroom.connections.admin.personal import Personal, kinds
from greenroom.connections.admin.pins import WAITING
from greenroom.connections.admin.setup import CredentialNeeded, NewConnection, NewCredential, Setup
from greenroom.connections.profiles import choice
from greenroom.connections.profiles.files import shipped_names
from greenroom.connections.records import Connection
from greenroom.connections.revisions import load
from greenroom.gate.storage.principal import Principal
from greenroom.gate.values.arguments import validate
from greenroom.upstream.openapi.bundle import packed_file

commands = typer.Typer(
    help="Put an MCP server or an HTTP API behind the gate.", no_args_is_help=True
)

Name = Annotated[str, typer.Argument(metavar="NAME", help="The connection's name.")]
Whose = Annotated[
    str | None,
    typer.Option("--as", metavar="ADDRESS", help="Whose, if the connection is personal."),
]
_PROFILE = "A YAML file, the name of a shipped profile, none, or auto to pick one by the server."


@commands.command()
def add(
    workspace: WorkspaceId,
    name: Annotated[str, typer.Argument(metavar="NAME", help="A lower-case slug.")],
    mcp: Annotated[str | None, typer.Option(help="An MCP server's URL.")] = None,
    openapi: Annotated[str | None, typer.Option(help="An OpenAPI file or URL.")] = None,
    runner: Annotated[
        bool, typer.Option("--runner", help="Serve it by `greenroom runner`.")
    ] = False,
    personal: Annotated[
        bool, typer.Option("--personal", help="Each person brings their own credential or runner.")
    ] = False,
    base_url: Annotated[str | None, typer.Option(help="The API's address.")] = None,
    only: Annotated[
        list[str] | None, typer.Option(help="A tag, or tools as in 'issues/*'.")
    ] = None,
    header: credentials.Headers = None,
    query: credentials.Query = None,
    basic: credentials.Basic = False,
    oauth: credentials.Oauth = False,
    client_id: credentials.ClientId = None,
    redirect_port: credentials.RedirectPort = None,
    token_url: credentials.TokenUrl = None,
    scope: credentials.Scopes = None,
    profile: Annotated[str, typer.Option(metavar="FILE", help=_PROFILE)] = "auto",
    force: Annotated[
        bool, typer.Option("--force", help="Add an API whose base URL is down or answers 401.")
    ] = False,
) -> None:
    """Add a connection, and pin the tools that it offers."""
    app, owner = as_owner(workspace)
    file = Path(openapi).resolve() if openapi and "://" not in openapi else None
    given = {"name": name, "mcp": mcp, "runner": runner, "base_url": base_url, "only": only}
    wanted = validate(NewConnection, given | {"openapi": None if file else openapi, "force": force})
    wanted.description = packed_file(file) if file else None
    wanted.profile = _profile(profile)
    kind = credentials.flagged(
        header, query, basic, oauth, client_id, redirect_port, token_url, scope
    )
    if personal:
        wanted.personal, wanted.asks_for = True, kind
        wanted.login = credentials.asked_if_any(kind) if kind and not runner else None
    else:
        wanted.login, wanted.ask = credentials.asked(kind) if kind else None, True
    adding = partial(terminal_setup(app).add, owner, wanted, str(file) if file else None)
    news = [f"Added {name}."]
    if personal:
        news.append(f"Each person connects at {accounts.link(app.gate.view(owner))}")
        news.append(f"Or for them: greenroom connection credential {workspace} {name} --as ADDRESS")
    try:
        connection, token = adding()
    except CredentialNeeded as needed:
        if sys.stdin.isatty():
            wanted.login = credentials.chosen(needed.choices)
        else:
            news += credentials.advice(needed.choices, workspace, name)
        wanted.ask = False
        connection, token = adding()
    _report(app, owner, connection, "\n".join(news), token)


@commands.command("list")
def list_connections(workspace: WorkspaceId) -> None:
    """List the connections."""
    app, owner = as_owner(workspace)
    found = descriptions.overview(app.gate.view(owner))
    rows = [each | {"health": _health(each)} for each in found]
    columns = ("name", "kind", "url", "offered", "to_accept", "health")
    report(found, table(rows, *columns, empty="There are no connections."))


@commands.command()
def show(workspace: WorkspaceId, name: Name) -> None:
    """Show a connection's health and tools, and what has changed upstream."""
    app, owner = as_owner(workspace)
    _report(app, owner, load(app.gate.view(owner), name))


@commands.command("test")
def check(workspace: WorkspaceId, name: Name, whose: Whose = None) -> None:
    """Check that the upstream answers. To check a new credential, it may call a few reads."""
    app, owner = as_owner(workspace)
    state = app.gate.view(owner)
    connection = load(state, name)
    if connection.personal or whose:
        connection = accounts.as_named(state, connection, whose or owner.name)
    if problem := checks.test(state, connection, reads=True):
        raise Refusal("failed", f"{name}: {problem}")
    status = descriptions.status(state, connection)
    doubt = " Its credential is not checked, since no request needed it." * (status != "ok")
    report({"name": name, "ok": True, "status": status}, f"{name} answers.{doubt}")


@commands.command()
def refresh(
    workspace: WorkspaceId,
    name: Name,
    openapi: Annotated[Path | None, typer.Option(help="The file, if it has moved.")] = None,
    whose: Whose = None,
) -> None:
    """Compare the pinned tools with the upstream's. New and changed ones are withheld."""
    app, owner = as_owner(workspace)
    known = load(app.gate.view(owner), name).file
    file = openapi or (Path(known) if known else None)
    if not openapi and file and not file.exists():
        raise Refusal("not_found", f"{name} was added from {file}. Give the file with --openapi.")
    description = packed_file(file) if file else None
    _report(app, owner, refreshing.refresh(app.gate, owner, name, description, whose))


@commands.command()
def accept(
    workspace: WorkspaceId,
    name: Name,
    tools: Annotated[list[str] | None, typer.Argument(help="All that wait, by default.")] = None,
) -> None:
    """Pin tools as the upstream has them now. Their pending proposals become stale."""
    app, owner = as_owner(workspace)
    _report(app, owner, tool_settings.accept(app.gate, owner, name, tools or []))


@commands.command()
def profile(
    workspace: WorkspaceId,
    name: Name,
    profile: Annotated[str, typer.Argument(metavar="FILE", help=_PROFILE)],
) -> None:
    """Change or turn off a connection's profile. Your own settings of its tools stay."""
    app, owner = as_owner(workspace)
    _report(app, owner, tool_settings.set_profile(app.gate, owner, name, _profile(profile)))


@commands.command()
def credential(
    workspace: WorkspaceId,
    name: Name,
    header: credentials.Headers = None,
    query: credentials.Query = None,
    basic: credentials.Basic = False,
    oauth: credentials.Oauth = False,
    client_id: credentials.ClientId = None,
    redirect_port: credentials.RedirectPort = None,
    token_url: credentials.TokenUrl = None,
    scope: credentials.Scopes = None,
    address: Annotated[
        bool, typer.Option("--address", help="Ask for its address with a new key in it.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace it even if the new one cannot be checked.")
    ] = False,
    whose: Whose = None,
    remove: Annotated[
        bool, typer.Option("--remove", help="Remove a person's own credential or runner.")
    ] = False,
) -> None:
    """Replace a credential, by default with one of the same kind. A runner gets a new token."""
    app, owner = as_owner(workspace)
    kind = credentials.flagged(
        header, query, basic, oauth, client_id, redirect_port, token_url, scope
    )
    if address and kind:
        raise Refusal("invalid_input", "Give --address by itself.")
    old = load(app.gate.view(owner), name)
    if whose or remove:
        accounts.check_personal(old)
    which = f"{whose or owner.name} for {name}" if old.personal else name
    if remove:
        Personal(app.gate, app.upstream).disconnect(owner, name, whose)
        _report(app, owner, old, f"Removed the credential of {which}.")
        return
    if old.personal and not (kind or address):
        kind = next(reversed(kinds(old)), None)
    elif not (kind or address):
        kind = old.login
        address = not kind and bool(old.target and old.target.has_query_or_user)
    given = {"address": read_secret("The whole address") if address else None, "force": force}
    wanted = validate(NewCredential, given | {"person": whose})
    wanted.login = credentials.asked(kind) if kind else None
    changed, token = terminal_setup(app).replace_credential(owner, name, wanted)
    _report(
        app,
        owner,
        changed,
        f"{'Set' if old.personal else 'Replaced'} the credential of {which}.",
        token,
    )


@commands.command()
def remove(
    workspace: WorkspaceId,
    name: Name,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask at a terminal.")] = False,
) -> None:
    """Remove a connection and its credential. Its history stays."""
    app, owner = as_owner(workspace)
    state = app.gate.view(owner)
    rules = descriptions.rules_naming(state, load(state, name))
    if not yes and sys.stdin.isatty():
        confirm(" ".join([*still_named(rules), f"Remove {name}, with its tools' settings?"]))
    terminal_setup(app).remove(owner, name)
    removed = {"name": name, "removed": True, "rules_naming": rules}
    report(removed, f"Removed {name}.", *still_named(rules))


def _health(shown: dict[str, Any]) -> str:
    return str(shown["health"]["problem"] or shown["health"]["status"])


def terminal_setup(app: App) -> Setup:
    def browse(url: str) -> None:
        print(f"Sign in at:\n{printable(url)}", file=sys.stderr, flush=True)
        # Some browsers do not return until they are closed.
        Thread(target=webbrowser.open, args=[url], daemon=True).start()

    return Setup(app.gate, app.tokens, app.upstream, browse)


def _profile(wanted: str) -> str:
    """A name stands for itself, and anything else is a file."""
    if wanted in (choice.AUTO, choice.NONE, *shipped_names()):
        return wanted
    try:
        return as_text(Path(wanted).read_bytes())
    except UnicodeError:
        raise Refusal("invalid_input", f"{wanted} is not Unicode. Save it as UTF-8.") from None


def _report(
    app: App, owner: Principal, connection: Connection, news: str = "", token: str | None = None
) -> None:
    shown = descriptions.in_full(state := app.gate.view(owner), connection)
    if options.json:
        shown["tools"] = descriptions.with_arguments(state, shown["tools"])
    if token:
        start = f"greenroom runner --url {app.config.url} -- COMMAND"
        advice = f"Beside the system, run:\nGREENROOM_RUNNER_TOKEN={token} {start}"
        report(shown | {"token": token}, f"{news} Its token is shown only this once. {advice}")
        return
    facts = {name: shown[name] for name in ("name", "kind", "url")}
    facts |= {"health": _health(shown), "only": shown["only"] or None}
    facts["profile"] = shown["profile"]
    facts["tools"] = refreshing.counted(connection.tools)
    if any((previews := shown["preview_kinds"]).values()):
        facts["previews"] = ", ".join(f"{writes} {kind}" for kind, writes in previews.items())
    rows = shown["tools"]
    settings = (
        "preview_kind",
        "read",
        "read_from",
        "misses",
        "ignore",
        "timeout",
        "if_match",
        "fails_when",
        "secrets",
        "reason",
    )
    extras = [name for name in settings if any(_is_set(row[name]) for row in rows)]
    tools = table(rows, "name", "upstream", "access", "state", *extras, empty="")
    lines = list(_differences(shown["tools"]))
    if lines:
        lines.append(
            f"\nTo accept: greenroom connection accept {owner.workspace.id} {connection.name}"
        )
    unused = [f"{it['name']}: {it['misfit']}" for it in shown["tools"] if it["misfit"]]
    if unused := [*unused, *shown["profile_unmatched"]]:
        lines[:0] = ["\nThese parts of the profile are not used:", *unused]
    connected = [each | {"health": _health(each)} for each in shown["people"]]
    people = table(connected, "person", "set_by", "health", empty="Nobody has connected.")
    about = [fields(facts), "", people] if shown["personal"] else [fields(facts)]
    report(shown, *filter(None, [news]), *about, "", tools, *lines)


def _differences(tools: list[dict[str, Any]]) -> Iterator[str]:
    for each in tools:
        if each["state"] in WAITING:
            yield f"\n{each['name']} is {each['state']}:"
            before, after = (text.splitlines() for text in each["difference"].values())
            yield from list(difflib.unified_diff(before, after, lineterm=""))[2:]


def _is_set(value: object) -> bool:
    """A column of nothing but zeros and blanks says nothing. `False` is a choice."""
    return bool(value) or value is False
