"""A runner put together, and run until a signal says to stop."""

import asyncio
import re
import signal
from collections.abc import Callable, Coroutine, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from mcp.client.stdio import StdioServerParameters
from pydantic import ValidationError

from greenroom.base.errors import Refusal
from greenroom.upstream.mcp.server import McpServer
from greenroom.upstream.messages import Discover, KeepCredential, Target
from greenroom.upstream.openapi.bundle import packed_file
from greenroom.upstream.runner.link import GateLink, NoAnswer
from greenroom.upstream.runner.loop import RunnerLoop
from greenroom.upstream.runner.rounds import Rounds
from greenroom.upstream.service import Service

_SECRET_NAME = re.compile(r"(key|token|secret|password|(^|_)pat)$", re.IGNORECASE)
# Striking a value as short as `true` from every result would damage it.
_SHORTEST_SECRET = 8


@dataclass(frozen=True)
class Settings:
    """The system is a `command`, or else a `target`."""

    url: str
    token: str = field(repr=False)
    command: Sequence[str] = ()
    target: Target | None = None
    description: Path | None = None
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    # What the command gets beside the MCP client's small default environment.
    environment: dict[str, str] = field(default_factory=dict, repr=False)
    folder: str | None = None

    @classmethod
    def of_address(
        cls,
        url: str,
        token: str,
        *,
        mcp: str | None,
        openapi: str | None,
        base_url: str,
        headers: dict[str, str],
    ) -> Self:
        """For an MCP server's URL, or else an OpenAPI description's file or URL."""
        is_url = "://" in (openapi or "")
        target = Target(
            kind="openapi" if openapi else "mcp",
            url=mcp or base_url,
            description_url=openapi if is_url else None,
            credential="runner" if headers else None,
        )
        file = Path(openapi) if openapi and not is_url else None
        return cls(url, token, (), target, file, headers)

    def secrets(self) -> list[str]:
        """The keys in the command's environment, which a server may quote in an error."""
        named = (it for name, it in self.environment.items() if _SECRET_NAME.search(name))
        return [each for each in named if len(each) >= _SHORTEST_SECRET]

    def discover(self) -> Discover:
        file = packed_file(self.description) if self.description else None
        return Discover(target=self.target, description=file)


class MemoryVault(dict[str, str]):
    """A runner's credential is written nowhere."""

    def put(self, name: str, value: str) -> None:
        self[name] = value

    def create(self, name: str, value: str) -> bool:
        return self.setdefault(name, value) == value

    def delete(self, name: str) -> None:
        self.pop(name, None)

    def under(self, folder: str) -> list[str]:
        return [name for name in self if name.startswith(f"{folder}/")]


def run_until_signalled(work: Coroutine[Any, Any, None]) -> None:
    async def main() -> None:
        running = asyncio.create_task(work)
        for stop in signal.SIGINT, signal.SIGTERM:
            signal.signal(stop, lambda *_: running.get_loop().call_soon_threadsafe(running.cancel))
        with suppress(asyncio.CancelledError):
            await running

    asyncio.run(main())


async def run(
    settings: Settings, say: Callable[[str], object], name: str = "", rounds: Rounds | None = None
) -> None:
    """Cancelled once, it finishes what is under way. Cancelled again, it leaves at once.

    `name` and `rounds` are for one of the servers in a runner's file.
    """
    remedy = "add that to its env" if name else "pass that with --env NAME"
    advice = f"If it needs an environment variable, {remedy}." if settings.command else ""

    def tell(line: str) -> None:
        say(f"{name}: {line}" if name else line)

    def on_fault(error: Exception) -> None:
        tell(f"A call failed in the runner: {type(error).__name__}")

    async with AsyncExitStack() as held:
        link = GateLink(settings.url, settings.token, tell)
        held.push_async_callback(link.close)
        service = Service(MemoryVault(), "any", on_fault, _stdio_server(settings))
        held.push_async_callback(service.close)
        if settings.target and settings.headers:
            keep = KeepCredential(target=settings.target, headers=settings.headers)
            if problem := (await service.answer(keep)).problem:
                raise Refusal("invalid_input", problem)
        runner = RunnerLoop(
            link, service, settings.discover, tell, rounds or Rounds(), settings.secrets()
        )
        held.push_async_callback(runner.finish)
        try:
            say(f"Ready: serving {await runner.start(advice)}.")
            await runner.serve()
        except NoAnswer as error:
            raise Refusal("not_found", f"{error} Check its address.") from None
        except ValidationError:
            problem = "The gate's answer cannot be read. Use a runner of the same version."
            raise Refusal("conflict", problem) from None


def _stdio_server(settings: Settings) -> McpServer | None:
    if not settings.command:
        return None
    program, *arguments = settings.command
    return McpServer.over_stdio(
        StdioServerParameters(
            command=program, args=arguments, env=settings.environment, cwd=settings.folder
        )
    )
