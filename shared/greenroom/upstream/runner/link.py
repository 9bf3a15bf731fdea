"""A runner's requests to the gate, each repeated until it is answered."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import httpx2

from greenroom.base import exact_json
from greenroom.base.clock import backoff
from greenroom.base.config import VERSION
from greenroom.base.errors import Refusal
from greenroom.base.net.addresses import is_loopback
from greenroom.upstream.messages import Message
from greenroom.upstream.runner.protocol import PREFIX

LONGEST_PAUSE = 10
# How often a request is tried when the runner has only just started, or is stopping.
FEW_TRIES = 4


class NoAnswer(Exception):
    pass


class GateLink:
    def __init__(self, url: str, token: str, say: Callable[[str], object]) -> None:
        if not (url.startswith("https://") or is_loopback(url)):
            problem = "The gate's URL must begin with https://, or be on loopback."
            raise Refusal("invalid_input", problem)
        if not (token.isascii() and token.isprintable()):
            raise Refusal("invalid_input", "The runner's token is malformed.")
        self.token = token
        self.stopping = False
        self._say = say
        self._has_answered = self._is_down = False
        try:
            self._http = httpx2.AsyncClient(
                base_url=url.rstrip("/").removesuffix("/mcp") + PREFIX,
                headers={
                    "authorization": f"Bearer {token}",
                    "content-type": "application/json",
                    "user-agent": f"greenroom-runner/{VERSION}",
                },
                timeout=httpx2.Timeout(35, connect=5),
                limits=httpx2.Limits(keepalive_expiry=30),
                # The machine's proxy settings are for the way out, not for this machine itself.
                trust_env=not is_loopback(url),
            )
        except httpx2.InvalidURL:
            raise Refusal("invalid_input", "The gate's URL is not valid.") from None

    async def close(self) -> None:
        await self._http.aclose()

    async def insist(self, route: str, message: Message | Callable[[], Awaitable[Message]]) -> Any:
        """Raises a `Refusal` if the gate says no. A function makes a new message for each try."""
        tries = 0
        while True:
            tries += 1
            try:
                answer = await self.post(route, await message() if callable(message) else message)
            except NoAnswer as error:
                if tries >= FEW_TRIES and (self.stopping or not self._has_answered):
                    raise
                if self._has_answered and not self._is_down:
                    self._say(f"{error} Trying again until it answers.")
                    self._is_down = True
                await asyncio.sleep(backoff(tries, 0.1, LONGEST_PAUSE))
            else:
                if self._is_down:
                    self._say("The gate answers again.")
                self._has_answered, self._is_down = True, False
                return answer

    async def post(self, route: str, message: Message) -> Any:
        """One try."""
        where = self._http.base_url.netloc.decode()
        try:
            response = await self._http.post(route, content=message.model_dump_json())
        except (httpx2.RequestError, OSError) as error:
            raise NoAnswer(
                f"The gate at {where} cannot be reached ({type(error).__name__})."
            ) from None
        status = response.status_code
        if status in (408, 429) or status >= 500:
            raise NoAnswer(f"The gate at {where} answered HTTP {status}.")
        with suppress(ValueError, LookupError, TypeError):
            if response.is_success:
                return exact_json.loads(response.content) if response.content else None
            raise Refusal("forbidden", f"The gate refused this runner: {response.json()['error']}")
        problem = f"{where} answered HTTP {status}, and not as Greenroom does. Check its address."
        raise Refusal("invalid_input", problem)
