"""Answers requests about upstreams. The connections function and the runner both use it."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Protocol

from greenroom.base.errors import Refusal
from greenroom.base.net.addresses import Destinations
from greenroom.upstream.address_keys import bare
from greenroom.upstream.credentials import Credentials, Vault
from greenroom.upstream.exchange import Exchange
from greenroom.upstream.messages import (
    Batch,
    Call,
    Cause,
    Discover,
    FinishSignIn,
    ForgetCredential,
    KeepCredential,
    Probe,
    Reply,
    Request,
    StartSignIn,
    Target,
    Unsent,
    Validate,
    seconds_for,
)
from greenroom.upstream.openapi.api import HttpApi
from greenroom.upstream.openapi.requests import build
from greenroom.upstream.redaction import redacted
from greenroom.upstream.validation import check_arguments

if TYPE_CHECKING:
    from greenroom.upstream.mcp.server import McpServer

KEPT_OPEN = 100
# How many of a batch's requests are under way at once, and what a function's answer has room for.
AT_ONCE, BATCH_BYTES = 10, 4_000_000

# The libraries' logs quote what was sent and received. Every failure comes back as a reply.
for _name in "mcp.client", "mcp.shared", "client", "httpx2", "httpcore2":
    logging.getLogger(_name).addHandler(logging.NullHandler())
    logging.getLogger(_name).propagate = False


class System(Protocol):
    async def discover(self, request: Discover) -> Reply: ...

    async def probe(self) -> Reply: ...

    async def call(self, call: Call, exchange: Exchange) -> Reply: ...

    async def close(self) -> None: ...


class Service:
    def __init__(
        self,
        vault: Vault,
        destinations: Destinations,
        on_fault: Callable[[Exception], None],
        only: System | None = None,
    ) -> None:
        """`only` is for a runner's stdio server, which no target can name."""
        self._on_fault = on_fault
        self._destinations = destinations
        self._credentials = Credentials(vault, destinations)
        self._only = only
        self._systems: OrderedDict[Target, System] = OrderedDict()
        self._closing: set[asyncio.Task[None]] = set()

    async def answer(self, request: Request) -> Reply:
        if _reaches_mcp_server(request):
            _mcp_server()  # The import must not use up the time that the server has to answer.
        if isinstance(request, Batch):
            return await self._answer_each(request)
        exchange = Exchange(write=isinstance(request, Call) and request.write)
        seconds, asked = seconds_for(request), getattr(request, "target", None)
        try:
            async with asyncio.timeout(seconds):
                request = await self._addressed(request)
                reply = await self._answer(request, exchange)
        except Unsent as failure:
            reply = failure.reply
        except TimeoutError:
            reply = exchange.unanswered(f"It did not answer within {seconds:.3g} s.")
        except Refusal as refusal:
            cause: Cause = "unavailable" if refusal.code == "busy" else "credential"
            reply = Unsent(cause, refusal.message).reply
        except Exception as error:
            self._on_fault(error)
            reply = exchange.unanswered(f"The call failed in Greenroom ({type(error).__name__}).")
        finally:
            exchange.ended = True
        if (
            isinstance(request, Discover)
            and reply.url
            and asked
            and (asked.url_key or asked.description_key)
        ):
            # What was read from the vault does not leave this function.
            reply = reply.model_copy(update={"url": bare(reply.url)})
        target = getattr(request, "target", None)
        return redacted(reply, self._credentials.secrets(target)) if target else reply

    async def finish_renewals(self) -> None:
        await self._credentials.finish_renewals()

    async def close(self) -> None:
        systems = [*self._systems.values(), *filter(None, [self._only])]
        self._systems.clear()
        await asyncio.gather(*(each.close() for each in systems), *self._closing)

    async def _answer_each(self, batch: Batch) -> Reply:
        turns, loop = asyncio.Semaphore(AT_ONCE), asyncio.get_running_loop()
        end, room = loop.time() + batch.timeout, BATCH_BYTES

        async def answer(request: Call | Validate) -> Reply | None:
            nonlocal room
            async with turns:
                if isinstance(request, Call):
                    if request.write:  # A batch may be sent twice.
                        return Unsent("misconfigured", "A write cannot be in a batch.").reply
                    seconds = max(0.001, min(request.timeout, end - loop.time()))
                    request = request.model_copy(update={"timeout": seconds})
                reply = await self.answer(request)
            if (size := len(reply.model_dump_json().encode())) > room:
                return None
            room -= size
            return reply

        return Reply(replies=tuple(await asyncio.gather(*map(answer, batch.requests))))

    async def _addressed(self, request: Request) -> Request:
        """The request with its target's addresses whole, and with a decoy if it asks for one."""
        if not isinstance(request, Call | Discover | Probe | StartSignIn | FinishSignIn):
            return request
        if not request.target:
            return request
        target, whole = request.target, self._credentials.whole
        if target.url_key:
            target = target.model_copy(update={"url": await whole(target.url, target.url_key)})
        if isinstance(request, Discover) and target.description_url and target.description_key:
            url = await whole(target.description_url, target.description_key)
            target = target.model_copy(update={"description_url": url})
        if isinstance(request, Call | Probe) and request.decoy:
            target = await self._credentials.decoy(target)
        return request.model_copy(update={"target": target})

    async def _answer(self, request: Request, exchange: Exchange) -> Reply:
        match request:
            case Discover():
                return await self._system(request.target).discover(request)
            case Call():
                _validate(request)
                return await self._system(request.target).call(request, exchange)
            case Probe():
                return await self._system(request.target).probe()
            case Validate():
                _validate(request)
            case KeepCredential():
                await self._credentials.keep(request)
            case ForgetCredential():
                await self._credentials.forget(request.credential)
            case StartSignIn():
                return Reply(url=await self._credentials.start_sign_in(request))
            case FinishSignIn():
                await self._credentials.finish_sign_in(request.target, request.callback_url)
        return Reply()

    def _system(self, target: Target | None) -> System:
        if self._only:
            return self._only
        if not target:
            raise Unsent("misconfigured", "The request names no upstream.")
        if target not in self._systems:
            self._systems[target] = self._open(target)
        self._systems.move_to_end(target)
        if len(self._systems) > KEPT_OPEN:
            task = asyncio.create_task(self._systems.popitem(last=False)[1].close())
            self._closing.add(task)
            task.add_done_callback(self._closing.discard)
        return self._systems[target]

    def _open(self, target: Target) -> System:
        if target.kind == "openapi":
            return HttpApi(target, self._destinations, self._credentials)
        authorize = partial(self._credentials.headers, target)
        return _mcp_server().over_http(target.url, self._destinations, authorize)


def _reaches_mcp_server(request: Request) -> bool:
    match request:
        case Batch():
            return any(map(_reaches_mcp_server, request.requests))
        case Call() | Discover() | Probe():
            return request.target is not None and request.target.kind == "mcp"
    return False


def _mcp_server() -> "type[McpServer]":
    """The MCP client takes longer to import than all the rest, and an API does not need it."""
    from greenroom.upstream.mcp.server import McpServer

    return McpServer


def _validate(request: Call | Validate) -> None:
    tool = request.tool
    if tool.unsupported:
        raise Unsent("misconfigured", f"{tool.name} is not supported. {tool.unsupported}")
    unknown = request.unknown if isinstance(request, Validate) else ()
    check_arguments(tool, request.arguments, unknown)
    if tool.operation and not unknown:
        build(tool.operation, request.arguments)
