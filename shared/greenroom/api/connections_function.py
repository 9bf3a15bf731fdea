"""The connections function: the only one that calls upstreams, or can read their credentials."""

import asyncio
from collections.abc import Callable
from ipaddress import ip_network
from threading import Thread
from typing import Any, get_args

from greenroom.base import telemetry
from greenroom.base.aws.clients import Aws
from greenroom.base.aws.vault import ParameterVault
from greenroom.base.clock import Clock
from greenroom.base.config import Config
from greenroom.base.net.addresses import Destinations
from greenroom.upstream.messages import Reply, Request
from greenroom.upstream.service import Service

Event = dict[str, Any]

# By action, since one validator for their union would have to be built for all of them at once.
_REQUESTS: dict[str, type[Request]] = {
    each.model_fields["action"].default: each for each in get_args(get_args(Request)[0])
}


class ConnectionsFunction:
    """Its event loop outlives each invocation, so that sessions and connections are kept."""

    def __init__(
        self, config: Config, on_fault: Callable[[Exception], None] = telemetry.fault
    ) -> None:
        ranges = tuple(ip_network(each, strict=False) for each in config.private_ranges)
        # Only a stack on an emulator has an endpoint of its own.
        destinations: Destinations = "loopback" if config.endpoint else ranges
        self._service = Service(ParameterVault(Aws(config, Clock())), destinations, on_fault)
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def handle(self, event: Event, context: object) -> Event:
        with telemetry.Invocation("connections", context):
            request = _REQUESTS[event["action"]].model_validate(event)
            reply = self.send(request)
            telemetry.note(action=request.action, outcome=reply.outcome, cause=reply.cause)
            return reply.model_dump(mode="json")

    def send(self, request: Request) -> Reply:
        return asyncio.run_coroutine_threadsafe(self._answer(request), self._loop).result()

    async def _answer(self, request: Request) -> Reply:
        reply = await self._service.answer(request)
        # Lambda freezes the function when it returns, which would lose a refresh token in flight.
        await self._service.finish_renewals()
        return reply

    def close(self) -> None:
        for step in self._service.close, self._loop.shutdown_asyncgens:
            asyncio.run_coroutine_threadsafe(step(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
