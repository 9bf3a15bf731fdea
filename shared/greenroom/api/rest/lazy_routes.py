"""Routes that are imported only when a request reaches them, which keeps cold starts short."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from starlette.routing import BaseRoute, Match
from starlette.types import Receive, Scope, Send


@dataclass
class LazyRoutes(BaseRoute):
    """Stands last among the routes, and takes from `routes` only until one of them matches."""

    routes: Callable[[], Iterator[BaseRoute]]

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        best: tuple[Match, Scope] = (Match.NONE, {})
        for route in self.routes():
            match, found = route.matches(scope)
            if match is Match.FULL:
                return match, {**found, "greenroom.route": route}
            if match is Match.PARTIAL and best[0] is Match.NONE:
                best = match, {**found, "greenroom.route": route}
        return best

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope["route"] = route = scope["greenroom.route"]
        await route.handle(scope, receive, send)
