"""The runner: takes calls from the gate, and makes them on a system that the gate cannot reach."""

import asyncio
import re
import time
from collections import deque
from collections.abc import Callable, Collection, Coroutine
from contextlib import suppress
from typing import Any
from uuid import uuid4

from greenroom.base.errors import Refusal
from greenroom.upstream.messages import Call, Discover, Reply, Target
from greenroom.upstream.redaction import redacted
from greenroom.upstream.runner import protocol
from greenroom.upstream.runner.link import GateLink, NoAnswer
from greenroom.upstream.runner.protocol import IDLE_SECONDS, Task
from greenroom.upstream.runner.rounds import Rounds
from greenroom.upstream.service import Service

QUICK_SECONDS = 0.1
# The first start of `npx` or `uvx` downloads the server.
START_SECONDS = 180
# An agent's or a runner's. A client's file holds one, often in a folder that a server is given.
_OUR_TOKEN = re.compile(r"gr[nr]_[0-9a-f]{16}_[0-9a-z_-]{0,64}[0-9a-f]{64}")


def pause(idle_seconds: float) -> float:
    """An agent's next call tends to follow its last, so polls slow down over a minute of quiet."""
    return min(max(idle_seconds / 15, QUICK_SECONDS), IDLE_SECONDS)


class RunnerLoop:
    def __init__(
        self,
        link: GateLink,
        service: Service,
        discover: Callable[[], Discover],
        say: Callable[[str], object],
        rounds: Rounds,
        secrets: Collection[str],
    ) -> None:
        """`discover` names this runner's system, reading its description afresh if it has one."""
        self._link = link
        self._service = service
        self._discover = discover
        self._say = say
        self._rounds = rounds
        self._secrets = secrets
        self._id = uuid4().hex
        self._has_started = False
        self._target: Target | None = None
        self._running: dict[str, asyncio.Task[None]] = {}
        self._writing: str | None = None
        # The gate grants a repeated claim by the same runner, so the runner itself must remember
        # which writes it has sent.
        self._written: deque[str] = deque(maxlen=1000)
        self._worked_at = time.monotonic()
        self._wake = asyncio.Event()

    async def start(self, advice: str) -> str:
        """Returns what is now served. `advice` follows the reason if the system cannot start."""
        answer = await self._link.insist("hello", protocol.Hello(runner=self._id))
        assigned = protocol.Assignment.model_validate(answer)
        asked = Discover(only=assigned.only, must_match=assigned.must_match, timeout=START_SECONDS)
        found = await self._find_tools(asked)
        if found.problem:
            raise Refusal("invalid_input", f"{found.problem} {advice}".strip())
        self._target = self._discover().target
        if self._target and found.url:
            self._target = self._target.model_copy(update={"url": found.url})
        keyed = bool(self._target and self._target.has_credential)
        report = protocol.Tools(
            runner=self._id, tools=found.tools, has_credential=keyed, server=found.server
        )
        await self._link.insist("tools", report)
        self._has_started = True
        return f"{len(found.tools)} tools as {assigned.connection} in {assigned.workspace}"

    async def serve(self) -> None:
        """Poll until cancelled, or until the gate refuses the token."""
        answer: protocol.Tasks | None = None
        while True:
            self._wake.clear()
            busy = tuple(self._running)
            if answer is None:
                poll = protocol.Poll(runner=self._id, busy=busy)
                answer = protocol.Tasks.model_validate(await self._link.insist("poll", poll))
            for task in answer.tasks:
                if task.id not in busy:
                    self._take(task)
            answer = await self._rest()

    async def _rest(self) -> protocol.Tasks | None:
        """Wait until the next poll is due. While idle, that poll is shared with other servers."""
        seconds = pause(time.monotonic() - self._worked_at)
        if seconds == IDLE_SECONDS and not (self._running or self._wake.is_set()):
            return await self._rounds.poll(self._link, self._id)
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._wake.wait()
        return None

    async def finish(self) -> None:
        """Let the calls under way end and be reported, so that no outcome is left unknown."""
        self._link.stopping = True
        if self._writing:
            self._say("Finishing a write. Stop again to leave its outcome unknown.")
        if self._has_started:
            with suppress(Refusal, NoAnswer):
                await self._link.insist("poll", protocol.Poll(runner=self._id, leaving=True))
        await asyncio.gather(*self._running.values())

    def _take(self, task: Task) -> None:
        if not (isinstance(task.request, Call) and task.request.write):
            self._run(task, self._read(task))
        elif not self._writing and task.id not in self._written:
            self._writing = task.id
            self._run(task, self._write(task, task.request))

    def _run(self, task: Task, work: Coroutine[Any, Any, None]) -> None:
        async def run() -> None:
            try:
                await work
            except (Refusal, NoAnswer) as error:
                self._say(f"The gate has no outcome for {task.id}: {error}")
            finally:
                del self._running[task.id]
                if self._writing == task.id:
                    self._writing = None

        self._running[task.id] = asyncio.create_task(run())

    async def _read(self, task: Task) -> None:
        self._worked_at = time.monotonic()
        if isinstance(task.request, Discover):
            await self._report(task, await self._find_tools(task.request))
        else:
            await self._report(task, await self._call(task.request))

    async def _write(self, task: Task, call: Call) -> None:
        async def claim() -> protocol.Claim:
            # Read for each try, so that a claim is never checked against an old preview.
            seen = await self._call(task.preview) if task.preview else None
            claims.append(protocol.Claim(runner=self._id, task=task.id, preview=seen))
            return claims[-1]

        claims: list[protocol.Claim] = []
        if not protocol.Grant.model_validate(await self._link.insist("claim", claim)).granted:
            return
        self._written.append(task.id)
        if task.if_match and (seen := claims[-1].preview):
            call = call.model_copy(update={"if_match": seen.etag})
        reply = await self._call(call)
        self._say(f"{call.tool.name} ({call.idempotency_key or task.id}): {reply.outcome}")
        readings = None
        again = task.preview if task.preview and not task.preview.dry_run else None
        if again and (before := claims[-1].preview) and reply.outcome == "delivered":
            readings = before, await self._call(again)
        await self._report(task, reply, readings)
        self._wake.set()

    async def _call(self, call: Call) -> Reply:
        return await self._ask(call.model_copy(update={"target": self._target}))

    async def _find_tools(self, asked: Discover) -> Reply:
        try:
            ours = self._discover()
        except OSError as error:
            problem = f"{error.filename}: {error.strerror}."
            return Reply(outcome="not_delivered", cause="misconfigured", problem=problem)
        settings = asked.model_dump(include={"only", "must_match", "timeout"})
        return await self._ask(ours.model_copy(update=settings))

    async def _ask(self, request: Call | Discover) -> Reply:
        return redacted(await self._service.answer(request), self._secrets, _OUR_TOKEN)

    async def _report(
        self, task: Task, reply: Reply, readings: tuple[Reply, Reply] | None = None
    ) -> None:
        report = protocol.Report(runner=self._id, task=task.id, reply=reply, readings=readings)
        await self._link.insist("outcome", report)
        self._worked_at = time.monotonic()
