"""Several servers in one runner. Each has its own token and its own failures."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import count

from greenroom.base.clock import backoff
from greenroom.base.errors import Refusal
from greenroom.upstream.runner.process import Settings, run
from greenroom.upstream.runner.rounds import Rounds

FIRST_PAUSE, LONGEST_PAUSE = 10, 300


async def run_all(
    servers: Mapping[str, Callable[[], Settings]], say: Callable[[str], object]
) -> None:
    """A server that cannot start is tried again for as long as any other is running."""
    rounds, none_left = Rounds(), asyncio.Event()
    running = set(servers)

    async def keep(name: str) -> None:
        said = None
        for tries in count():
            running.add(name)
            try:
                await run(servers[name](), say, name, rounds)
            except Refusal as refusal:
                problem, is_final = refusal.message, refusal.code == "forbidden"
            except Exception as error:
                problem, is_final = f"It failed in the runner ({type(error).__name__}).", False
            # A failure on the way out takes the place of the signal's cancellation.
            is_final |= bool(tasks[name].cancelling())
            running.remove(name)
            if not running:
                none_left.set()
            if problem != said:
                say(f"{name}: {(said := problem)}")
            if is_final:
                return
            with suppress(TimeoutError):
                async with asyncio.timeout(backoff(tries, FIRST_PAUSE, LONGEST_PAUSE)):
                    await none_left.wait()
                    return

    tasks = {name: asyncio.create_task(keep(name)) for name in servers}
    # With exceptions returned, a cancelled gather waits for every server to finish its calls.
    await asyncio.gather(*tasks.values(), return_exceptions=True)
    raise Refusal("failed", "None of the servers is running. The lines above say why.")
