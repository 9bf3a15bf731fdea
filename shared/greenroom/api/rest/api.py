"""The FastAPI application, and the one place where its failures become error bodies."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from mangum import Mangum
from starlette.exceptions import HTTPException
from starlette.routing import BaseRoute, Match
from starlette.types import ASGIApp, Receive, Scope, Send

from greenroom.api import console, web
from greenroom.api.console import assets
from greenroom.api.rest import tools
from greenroom.app import App
from greenroom.base import telemetry
from greenroom.base.errors import Refusal


def routes(app: App) -> list[BaseRoute]:
    """Every route, the packs' included."""
    return [*_first_routes(app), *_later_routes(app)]


def _first_routes(app: App) -> list[BaseRoute]:
    """As declared. `include_router` would analyse each one's dependencies again."""
    return [*tools.router.routes, *assets.router(app.extensions.folders).routes]


def _later_routes(app: App) -> Iterator[BaseRoute]:
    for router in console.routers():
        yield from router.routes
    from greenroom.api.rest import oauth, runner

    yield from (*oauth.router.routes, *runner.router.routes)
    # Last, so that a pack cannot take one of our addresses.
    for _, routers in app.extensions.parts("routes"):
        for router in routers:
            yield from router.routes


def handler(app: App) -> web.Handler:
    # The OpenAPI document is our own, from the catalogue, so no tool needs a route of its own.
    api = FastAPI(openapi_url=None, redirect_slashes=False)
    api.state.greenroom = app
    api.routes.extend([*_first_routes(app), LazyRoutes(lambda: _later_routes(app))])
    api.add_middleware(_answering_failures)
    api.add_exception_handler(HTTPException, _pass_on)
    api.add_exception_handler(RequestValidationError, _pass_on)

    def answer(request: web.Request, event: web.Event) -> web.Event:
        async def routed(scope: Scope, receive: Receive, send: Send) -> None:
            await api({**scope, "path": request.path, "greenroom.request": request}, receive, send)

        # Mangum uses the thread's event loop, and only Lambda's own thread is sure to have one.
        with asyncio.Runner():
            return Mangum(routed, lifespan="off")(event, None)  # type: ignore[arg-type]

    return web.endpoint(app, "rest", answer)


def _answering_failures(routes: ASGIApp) -> Callable[[Scope, Receive, Send], Awaitable[None]]:
    """Left to Starlette and Mangum, an exception would be logged with its message."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await routes(scope, receive, send)
        except Exception as error:
            refusal = web.as_refusal(_translated(error))
            allow = error.headers if isinstance(error, HTTPException) else None
            headers = {**refusal.headers, **(allow or {})}
            await JSONResponse(refusal.body, refusal.status, headers)(scope, receive, send)
        # The route's pattern, because the path is the caller's text.
        telemetry.note(route=getattr(scope.get("route"), "path", None))

    return serve


async def _pass_on(_: Request, error: Exception) -> Response:
    raise error


def _translated(error: Exception) -> Exception:
    match error:
        case HTTPException(status_code=404):
            return Refusal("not_found", "There is nothing here. See /api/v1/openapi.json.")
        case HTTPException(status_code=405):
            return Refusal("method_not_allowed", "Use a method from the Allow header here.")
        case HTTPException():
            return Refusal("invalid_input", f"{error.detail}.")
        case RequestValidationError():
            problem = error.errors()[0]
            return Refusal("invalid_input", f"{str(problem['loc'][-1])[:60]}: {problem['msg']}.")
    return error


@dataclass
class LazyRoutes(BaseRoute):
    """The last route. It imports the others only until one matches, to keep cold starts short."""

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
