"""What the board adds to the command line: `greenroom chat`, and the demo."""

import asyncio
import os
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated
from urllib.parse import urlencode

import typer

from greenroom import Refusal
from greenroom.commands import Demo, WorkspaceId, as_owner, fields, printable, report
from greenroom.extension import App
from greenroom.packs.board.chat.relay import Relay
from greenroom.packs.board.chat.twitch import SERVER, Twitch, account_name, sign_in

chat = typer.Typer(help="Bring viewers' ideas and votes to a board.", no_args_is_help=True)
commands = typer.Typer()
commands.add_typer(chat, name="chat")

# The demo's viewers are made up.
IDEAS = {
    "SampleOtter": "Beat the first boss in under 3 minutes without healing",
    "SampleHeron": "Win a match using only the starting pistol, 2 attempts",
    "SampleLynx": "Land 5 headshots in a row",
    "SampleMoth": "Finish a level without jumping",
    "예시수달": "5분 안에 보스 잡기",
}


@chat.command()
def twitch(
    workspace: WorkspaceId,
    channel: Annotated[str, typer.Argument(help="The Twitch channel's name or URL.")],
    nick: Annotated[str | None, typer.Option(help="The account of TWITCH_TOKEN.")] = None,
    url: Annotated[
        str | None, typer.Option(help="The API's address, to use with GREENROOM_CHAT_TOKEN.")
    ] = None,
    server: Annotated[str, typer.Option(help="A TLS IRC server, as HOST:PORT.")] = SERVER,
) -> None:
    """Read a channel's chat and report `!challenge` and `!vote`, until stopped.

    It reads anonymously unless TWITCH_TOKEN is set.
    """
    channel, login = account_name(channel), sign_in(nick, os.environ.get("TWITCH_TOKEN"))
    host, _, port = server.rpartition(":")
    if not (host and port.isdecimal() and int(port) < 2**16):
        raise Refusal("invalid_input", "--server reads HOST:PORT.")
    with _access(workspace, channel, url) as (api, token):
        relay = Relay(f"{api}/api/v1/board/chat?{urlencode({'channel': workspace})}", token, _say)
        asyncio.run(Twitch(channel, login, host, int(port), relay, _say).run(until=_signalled()))
    report(relay.outcomes, fields(relay.outcomes))
    if relay.waiting:
        raise Refusal("busy", f"Stopped with {len(relay.waiting)} messages not yet reported.")


@contextmanager
def _access(workspace: str, channel: str, url: str | None) -> Iterator[tuple[str, str]]:
    """The API's address and a chat token: the given ones, or a token that lasts for this run."""
    if url is not None:
        token = os.environ.get("GREENROOM_CHAT_TOKEN", "").strip()
        if not (re.match(r"https?://", url) and re.fullmatch(r"grn_\w+", token, re.ASCII)):
            message = "--url takes the API's address, with a chat token in GREENROOM_CHAT_TOKEN."
            raise Refusal("invalid_input", message)
        yield url.rstrip("/"), token
        return
    app, owner = as_owner(workspace)
    if "board" not in owner.workspace.packs:
        raise Refusal("invalid_input", f"The workspace {workspace} has no board.")
    issued, token = app.tokens.issue(owner, name=f"twitch {channel}", role="chat")
    try:
        yield app.config.url, token
    finally:
        app.tokens.revoke(owner, issued.id)


async def _signalled() -> None:
    stopped = asyncio.Event()
    for stop in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(stop, stopped.set)
    await stopped.wait()


def _say(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def create_demo_board(app: App) -> Demo:
    owner = app.workspaces.create("demo", ["board"], name="Demo board")
    app.gate.call(owner, "set_submissions", {"open": True})
    for author, text in IDEAS.items():
        app.gate.call(owner, "create_challenge", {"text": text, "authorDisplayName": author})
    return Demo(owner, "the demo board", path="/api/v1/board")
