"""What both peers share: our gate, tokens and logs, so that only the MCP layer differs."""

import asyncio
import os
from contextlib import AsyncExitStack
from functools import cache

from mangum import Mangum
from pydantic_core import to_json

from greenroom.api import web
from greenroom.api.guidance import entry
from greenroom.app import App
from greenroom.base.config import Config

app = App(Config.from_env(os.environ))
_lifespans = AsyncExitStack()
# Lambda sends a function one request at a time.
_current = {}


def handler(asgi):
    """The lifespan can run only once, so it stays open on the loop that Mangum uses."""
    asyncio.set_event_loop(loop := asyncio.new_event_loop())
    loop.run_until_complete(_lifespans.enter_async_context(asgi.router.lifespan_context(asgi)))
    mangum = Mangum(asgi, lifespan="off")

    def answer(request, event):
        _current.update(request=request, caller=web.authenticate(app, request))
        return mangum(event, None)

    return web.endpoint(app, "mcp", answer)


def offered(build):
    """The caller's tools as a peer's own objects, each built once."""
    return [_built(build, tool) for tool in app.gate.offered(_current["caller"])]


def admitted(build, name):
    return _built(build, app.gate.admit(_current["caller"], name))


def call(name, arguments):
    """A tool's result, and the same as text."""
    tool = app.gate.admit(_current["caller"], name)
    result, _ = web.call_tool(app, _current["request"], _current["caller"], tool, arguments)
    return result, to_json(result).decode()


@cache
def _built(build, tool):
    return build(entry(tool))
