"""What a route gets from its request: the application, the body and the query.

Dependencies are `async` although they block. Each request has an event loop to itself, and FastAPI
would start a thread for a plain function.
"""

from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from fastapi import Depends, Request
from pydantic import BaseModel

from greenroom.api import web
from greenroom.app import App
from greenroom.gate.model.plans import PROPOSE_CHANGES
from greenroom.gate.values.arguments import BODY_BYTES, SET_BYTES, parse_json, validate


async def current_app(request: Request) -> App:
    app: App = request.app.state.greenroom
    return app


async def incoming(request: Request) -> web.Request:
    sent: web.Request = request.scope["greenroom.request"]
    return sent


async def json_body(request: Request) -> Any:
    """The body as JSON, whatever its media type says. An empty one means `{}`."""
    body = (await incoming(request)).body
    is_set = request.path_params.get("name") == PROPOSE_CHANGES
    return parse_json(body if body.strip() else b"{}", SET_BYTES if is_set else BODY_BYTES)


CurrentApp = Annotated[App, Depends(current_app)]
Incoming = Annotated[web.Request, Depends(incoming)]
JsonBody = Annotated[Any, Depends(json_body)]

# FastAPI's own parsing would skip the gate's limits on size and depth, and word errors differently.
if TYPE_CHECKING:
    M = TypeVar("M", bound=BaseModel)
    FromBody = Annotated[M, "body"]
    FromQuery = Annotated[M, "query"]
else:

    class FromBody:
        """`FromBody[Model]` is the JSON body, validated as a tool's arguments are."""

        def __class_getitem__(cls, model: type[BaseModel]) -> Any:
            async def body(request: Request) -> BaseModel:
                return validate(model, await json_body(request))

            return Annotated[model, Depends(body)]

    class FromQuery:
        """`FromQuery[Model]` is the query string, validated likewise."""

        def __class_getitem__(cls, model: type[BaseModel]) -> Any:
            async def query(request: Request) -> BaseModel:
                return validate(model, dict(request.query_params))

            return Annotated[model, Depends(query)]
