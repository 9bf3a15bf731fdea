"""One poll for all of a runner's idle servers, since the gate's owner pays for each request."""

import asyncio
from contextlib import suppress
from typing import NamedTuple

from pydantic import ValidationError

from greenroom.base.errors import Refusal
from greenroom.upstream.runner import protocol
from greenroom.upstream.runner.link import GateLink, NoAnswer


class _Waiting(NamedTuple):
    link: GateLink
    runner: str
    answer: asyncio.Future[protocol.Tasks | None]


class Rounds:
    def __init__(self) -> None:
        self._next: list[_Waiting] = []
        self._timers: set[asyncio.Task[None]] = set()

    async def poll(self, link: GateLink, runner: str) -> protocol.Tasks | None:
        """Waits for the next round. With None, the server must poll by itself to learn why."""
        if len(self._next) in (0, protocol.MOST_POLLS):
            self._next = []
            self._timers.add(timer := asyncio.create_task(self._send(self._next)))
            timer.add_done_callback(self._timers.discard)
        self._next.append(waiting := _Waiting(link, runner, asyncio.Future()))
        return await waiting.answer

    async def _send(self, joined: list[_Waiting]) -> None:
        await asyncio.sleep(protocol.IDLE_SECONDS)
        if self._next is joined:
            self._next = []
        asking = [each for each in joined if not each.answer.cancelled()]
        answers: dict[str, protocol.Tasks] = {}
        try:
            if len(asking) > 1:
                polls = protocol.Polls(tokens={each.runner: each.link.token for each in asking})
                with suppress(Refusal, NoAnswer, ValidationError):
                    answer = await asking[0].link.post("polls", polls)
                    answers = protocol.TasksOfEach.model_validate(answer).runners
        finally:
            for each in asking:
                if not each.answer.cancelled():
                    each.answer.set_result(answers.get(each.runner))
