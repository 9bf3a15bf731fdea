"""Reading a Twitch channel's chat over TLS IRC, for as long as it takes."""

import asyncio
import re
import secrets
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Self

from greenroom import Refusal
from greenroom.packs.board.chat.relay import Message, Relay

SERVER = "irc.chat.twitch.tv:6697"
CONNECT_SECONDS, SILENCE_SECONDS, DRAIN_SECONDS = 10.0, 20.0, 10.0
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.25, 30.0
_LINE = re.compile(r"(?:@(\S*) +)?(?::([^!\s]*)\S* +)?(\S*)(.*?)(?: :(.*))?", re.DOTALL | re.ASCII)
_ESCAPES = {":": ";", "s": " ", "r": "\r", "n": "\n"}


def account_name(given: str) -> str:
    """A login name, from the name, `#name`, `@name` or the channel's URL."""
    pattern = r"(?:(?:https?://)?(?:\w+\.)?twitch\.tv/|[#@])?([a-z0-9_]{1,25})/?(?:\?.*)?"
    if not (found := re.fullmatch(pattern, given.strip().lower())):
        message = f"{given[:60]!r} is not a Twitch name: those are letters, digits and _."
        raise Refusal("invalid_input", message)
    return found[1]


def sign_in(nick: str | None, token: str | None) -> list[str]:
    if not token:
        return [f"NICK justinfan{10_000 + secrets.randbelow(90_000)}"]
    if not nick:
        raise Refusal("invalid_input", "TWITCH_TOKEN needs --nick, the account that it is for.")
    if not (found := re.fullmatch(r"(?:oauth:)?(\w+)", token.strip())):
        raise Refusal("invalid_input", "TWITCH_TOKEN is not a Twitch access token.")
    return [f"PASS oauth:{found[1]}", f"NICK {account_name(nick)}"]


@dataclass(frozen=True)
class Line:
    tags: dict[str, str]
    nick: str
    command: str
    parameters: list[str]

    @classmethod
    def parse(cls, received: bytes) -> Self:
        parts = _LINE.fullmatch(received.decode(errors="replace").rstrip("\r\n"))
        assert parts, "every part is optional"
        tags, nick, command, middle, trailing = parts.groups()
        pairs = (tag.partition("=") for tag in tags.split(";")) if tags else ()
        parameters = middle.split() + ([] if trailing is None else [trailing])
        return cls({k: _unescape(v) for k, _, v in pairs}, nick or "", command, parameters)


def _unescape(value: str) -> str:
    return re.sub(r"\\(.?)", lambda escape: _ESCAPES.get(escape[1], escape[1]), value)


@dataclass
class Twitch:
    channel: str
    sign_in: list[str] = field(repr=False)
    host: str
    port: int
    relay: Relay
    say: Callable[[str], None]
    _ever_joined: bool = False
    _pause: float = 0

    async def run(self, until: Awaitable[None]) -> None:
        """Read and report until told to stop, and then report what is still waiting."""
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._listen(tasks))
                tasks.create_task(self.relay.run())
                await until
                raise InterruptedError  # Leaving by an exception cancels the tasks.
        except ExceptionGroup as ending:
            with suppress(TimeoutError):
                await asyncio.wait_for(self.relay.drain(), DRAIN_SECONDS)
            if not isinstance(cause := ending.exceptions[0], InterruptedError):
                raise cause from None

    async def _listen(self, tasks: asyncio.TaskGroup) -> None:
        """Keep a connection open. One that is told to reconnect reads on beside the next."""
        while True:
            replace = asyncio.Event()
            tasks.create_task(self._connection(replace))
            await replace.wait()
            await asyncio.sleep(self._pause)
            self._pause = min(2 * self._pause or FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS)

    async def _connection(self, replace: asyncio.Event) -> None:
        cause = "it closed the connection"
        try:
            opening = asyncio.open_connection(
                self.host, self.port, ssl=ssl.create_default_context()
            )
            reader, writer = await asyncio.wait_for(opening, CONNECT_SECONDS)
            try:
                await self._converse(reader, writer, replace)
            finally:
                writer.transport.abort()  # A dead peer would never finish closing TLS.
        except (OSError, ValueError) as error:
            cause = str(error) or "it does not answer"
        if not replace.is_set():
            self.say(f"No chat from {self.host}: {cause}. Reconnecting.")
            replace.set()

    async def _converse(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, replace: asyncio.Event
    ) -> None:
        def send(*lines: str) -> None:
            writer.write("".join(f"{line}\r\n" for line in lines).encode())

        send("CAP REQ :twitch.tv/tags twitch.tv/commands", *self.sign_in)
        joining = False
        async for line in _lines(reader):
            match line:
                case None if joining and not self._ever_joined:
                    # Twitch drops a JOIN of a channel that does not exist, without a word.
                    raise Refusal("not_found", f"Twitch has no channel {self.channel}.")
                case None if joining:
                    raise TimeoutError
                case None:
                    send("PING :greenroom")
                case Line(command="PING", parameters=[*_, text]):
                    send(f"PONG :{text}")
                case Line(command="001"):
                    joining = True
                    send(f"JOIN #{self.channel}")
                case Line(command="366"):
                    joining, self._ever_joined, self._pause = False, True, 0
                    self.say(f"Reading #{self.channel}.")
                case Line(command="RECONNECT"):
                    replace.set()
                case Line(command="PRIVMSG", parameters=[_, text]):
                    self._hear(line, text)
                case Line(command="CLEARMSG", tags={"target-msg-id": id}, parameters=[_, text]):
                    self.relay.delete(id, text)
                # With no target, it clears the whole chat window, which judges nobody's idea.
                case Line(command="CLEARCHAT", tags={"target-user-id": id}):
                    self.relay.ban(id, timeout="ban-duration" in line.tags)
                case Line(command="CAP", parameters=[_, "NAK", *_]):
                    raise Refusal("failed", "The server will not send the tags that name viewers.")
                case Line(command="NOTICE", parameters=[to, text]) if joining or to == "*":
                    raise Refusal("forbidden", f"Twitch says: {text}")

    def _hear(self, line: Line, text: str) -> None:
        tags = line.tags
        # Shared chat copies in other channels' messages, whose numbers are for their own ballots.
        own = tags.get("source-room-id") in (None, "", tags.get("room-id"))
        if own and tags.get("id") and tags.get("user-id"):
            name = tags.get("display-name") or line.nick
            self.relay.add(Message(tags["id"], tags["user-id"], name, text))


async def _lines(reader: asyncio.StreamReader) -> AsyncIterator[Line | None]:
    """Lines until the connection ends, and None for a silence. Two in a row are the end too."""
    silent = False
    while True:
        try:
            async with asyncio.timeout(SILENCE_SECONDS):
                received = await reader.readline()
        except TimeoutError:
            if silent:
                raise
            silent = True
            yield None
            continue
        # Half of `!vote 12` would be a vote for something else.
        if not received.endswith(b"\n"):
            return
        silent = False
        yield Line.parse(received)
