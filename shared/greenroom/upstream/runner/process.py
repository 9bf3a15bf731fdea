"""A runner put together, and run until a signal says to stop."""

import asyncio
import signal
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path

from mcp.client.stdio import StdioServerParameters
from pydantic import ValidationError

from greenroom.base.errors import Refusal
from greenroom.upstream.mcp.server import McpServer
from greenroom.upstream.messages import Discover, KeepCredential, Target
from greenroom.upstream.openapi.bundle import packed_file
from greenroom.upstream.runner.link import GateLink, NoAnswer
from greenroom.upstream.runner.loop import RunnerLoop
from greenroom.upstream.service import Service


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


def run_until_signalled(settings: Settings, say: Callable[[str], object]) -> None:
    async def main() -> None:
        running = asyncio.create_task(run(settings, say))
        for stop in signal.SIGINT, signal.SIGTERM:
            signal.signal(stop, lambda *_: running.get_loop().call_soon_threadsafe(running.cancel))
        with suppress(asyncio.CancelledError):
            await running

    asyncio.run(main())


async def run(settings: Settings, say: Callable[[str], object]) -> None:
    """Cancelled once, it finishes what is under way. Cancelled again, it leaves at once."""

    def on_fault(error: Exception) -> None:
        say(f"A call failed in the runner: {type(error).__name__}")

    async with AsyncExitStack() as held:
        link = GateLink(settings.url, settings.token, say)
        held.push_async_callback(link.close)
        service = Service(MemoryVault(), "any", on_fault, _stdio_server(settings))
        held.push_async_callback(service.close)
        if settings.target and settings.headers:
            keep = KeepCredential(target=settings.target, headers=settings.headers)
            if problem := (await service.answer(keep)).problem:
                raise Refusal("invalid_input", problem)
        runner = RunnerLoop(link, service, settings.discover, say, is_stdio=bool(settings.command))
        held.push_async_callback(runner.finish)
        try:
            await runner.start()
            await runner.serve()
        except NoAnswer as error:
            raise Refusal("not_found", f"{error} Check --url.") from None
        except ValidationError:
            problem = "The gate's answer cannot be read. Use a runner of the same version."
            raise Refusal("conflict", problem) from None


def _stdio_server(settings: Settings) -> McpServer | None:
    if not settings.command:
        return None
    program, *arguments = settings.command
    return McpServer.over_stdio(
        StdioServerParameters(command=program, args=arguments, env=settings.environment)
    )
