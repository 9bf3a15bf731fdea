"""A connection's credential: its flags, and asking for its secrets."""

import shlex
import sys
from collections.abc import Sequence
from typing import Annotated, Any

import typer

from greenroom.base.errors import Refusal
from greenroom.cli.output import printable
from greenroom.connections.admin.logins import Login
from greenroom.connections.records import LoginKind
from greenroom.gate.values.arguments import validate
from greenroom.upstream.messages import Scheme

Choices = Sequence[Sequence[Scheme]]
_PASSWORD = "Password"
_APP_SECRET = "Client secret, if it has one"


def _option(flag: str, help: str, metavar: str | None = None) -> Any:
    panel = "Credential (secrets come from a prompt or a pipe)"
    return typer.Option(flag, help=help, metavar=metavar, rich_help_panel=panel)


Headers = Annotated[list[str] | None, _option("--header", "A header to send.", "NAME")]
Query = Annotated[list[str] | None, _option("--query", "A key to send in the query.", "NAME")]
Basic = Annotated[bool, _option("--basic", "Send a user name and password.")]
Oauth = Annotated[bool, _option("--oauth", "Sign in to an MCP server in the browser.")]
ClientId = Annotated[
    str | None, _option("--client-id", "Use OAuth client credentials, or an app of your own.")
]
RedirectPort = Annotated[
    int | None, _option("--redirect-port", "Sign in by http://localhost:PORT/callback.", "PORT")
]
TokenUrl = Annotated[str | None, _option("--token-url", "Where a client gets its tokens.", "URL")]
Scopes = Annotated[list[str] | None, _option("--scope", "An OAuth scope to ask for.")]


def flagged(
    headers: Headers,
    query: Query,
    basic: bool,
    oauth: bool,
    client_id: ClientId,
    redirect_port: RedirectPort,
    token_url: TokenUrl,
    scopes: Scopes,
) -> LoginKind | None:
    """The kind of credential that the flags name, if they name one."""
    if any(":" in name or "=" in name for name in [*(headers or ()), *(query or ())]):
        problem = "--header and --query take a name alone. The value comes from a prompt or a pipe."
        raise Refusal("invalid_input", problem)
    kind = LoginKind(
        headers=headers or [],
        query=query or [],
        basic=basic,
        browser=redirect_port is not None or (oauth and not client_id),
        client_id=client_id,
        redirect_port=redirect_port,
        token_url=token_url,
        scopes=scopes or [],
    )
    return kind if kind != LoginKind() else None


def asked(
    kind: LoginKind, prefixes: dict[str, str] | None = None, piped: str | None = None
) -> Login:
    """The secrets of a credential of this kind. `prefixes` has what some headers begin with."""
    labels = [*kind.headers, *kind.query, *["User name", _PASSWORD] * kind.basic]
    if kind.client_id:
        labels.append(_APP_SECRET if kind.browser else "Client secret")
    values = iter(_secrets(labels, piped))
    given = kind.model_dump(exclude={"basic"})
    given["headers"] = {name: next(values).strip() for name in kind.headers}
    for name, prefix in (prefixes or {}).items():
        if not given["headers"][name].lower().startswith(prefix.lower()):
            given["headers"][name] = prefix + given["headers"][name]
    given["query"] = {name: next(values) for name in kind.query}
    if kind.basic:
        given |= {"user": next(values), "password": next(values)}
    return validate(Login, given | {"client_secret": next(values, "") or None})


def asked_if_any(kind: LoginKind) -> Login | None:
    """For whoever adds a personal connection, and may or may not have a credential for it."""
    if sys.stdin.isatty():
        return asked(kind) if typer.confirm("Give your own credential now?", err=True) else None
    if kind.uses_browser or not (piped := sys.stdin.read()).strip():
        return None
    return asked(kind, piped=piped)


def chosen(choices: Choices) -> Login | None:
    """Ask at a terminal for one of the credentials that a description names."""
    _say("Its description asks for a credential:")
    for number, schemes in enumerate(choices, 1):
        _say(f"  {number}. {' + '.join(each.label for each in schemes)}")
        for about in filter(None, (each.about for each in schemes)):
            _say(f"     {about}")
    _say("  0. None for now")
    number = -1
    while not 0 <= number <= len(choices):
        number = typer.prompt("Which", default=1, type=int, err=True)
    if not number:
        return None
    schemes = choices[number - 1]
    kind = LoginKind(
        headers=[each.name for each in schemes if each.kind == "header"],
        query=[each.name for each in schemes if each.kind == "query"],
        basic=any(each.kind == "basic" for each in schemes),
    )
    for client in (each for each in schemes if each.kind == "client"):
        kind.token_url = client.token_url
        kind.client_id = typer.prompt("Client id", err=True)
        usual = printable(" ".join(client.scopes))
        kind.scopes = typer.prompt("Scopes", default=usual, err=True).split()
    return asked(kind, {each.name: each.prefix for each in schemes if each.prefix})


def advice(choices: Choices, workspace: str, name: str) -> list[str]:
    """For a script, which cannot be asked."""
    start = f"greenroom connection credential {workspace} {name}"
    lines = ["Its description asks for a credential, and it has none. To give it one:"]
    for schemes in choices:
        flags = shlex.join(word for each in schemes for word in _flags(each))
        starts = "".join(f"  # it begins with {it.prefix!r}" for it in schemes if it.prefix)
        lines.append(f"  {start} {flags}{starts}")
    return lines


def _flags(scheme: Scheme) -> list[str]:
    if scheme.kind == "client":
        scopes = [word for each in scheme.scopes for word in ("--scope", each)]
        return ["--client-id", "ID", "--token-url", scheme.token_url, *scopes]
    return [f"--{scheme.kind}", *filter(None, [scheme.name])]


def _secrets(labels: list[str], piped: str | None) -> list[str]:
    """From a prompt for each, or from a line of standard input for each."""
    # Some APIs take their key as a user name with no password, and some apps have no secret.
    optional = [label in (_PASSWORD, _APP_SECRET) for label in labels]
    if not labels or sys.stdin.isatty():
        return [
            typer.prompt(printable(label), "" if may else None, True, show_default=False, err=True)
            for label, may in zip(labels, optional, strict=True)
        ]
    lines = (piped or sys.stdin.read()).removeprefix("\ufeff").strip("\r\n").splitlines()
    lines += [""] * (optional[-1] and len(lines) < len(labels))
    if len(lines) != len(labels):
        raise Refusal("invalid_input", f"Give a line on standard input for {', '.join(labels)}.")
    return lines


def _say(line: str) -> None:
    print(printable(line), file=sys.stderr)
