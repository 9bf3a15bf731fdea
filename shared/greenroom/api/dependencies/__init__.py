"""What a FastAPI route is written with: routers, and the dependencies that give it its caller.

    router = workspace_router()

    @router.put("/till")
    def connect(app: CurrentApp, principal: Admin, wanted: FromBody[Login]) -> Till: ...

Dependencies run in the order of the parameters, so put the principal before the body. Then a
stranger is turned away before anything that they sent is parsed.
"""

from greenroom.api.dependencies.inputs import CurrentApp, FromBody, FromQuery, Incoming, JsonBody
from greenroom.api.dependencies.principals import (
    Admin,
    CurrentSession,
    Owner,
    PublicPrincipal,
    TokenPrincipal,
    ToolPrincipal,
    requires,
)
from greenroom.api.dependencies.routers import (
    compressed,
    json_response,
    json_router,
    polled,
    tool_response,
    workspace_router,
)
from greenroom.api.web import authenticate

__all__ = [
    "Admin",
    "CurrentApp",
    "CurrentSession",
    "FromBody",
    "FromQuery",
    "Incoming",
    "JsonBody",
    "Owner",
    "PublicPrincipal",
    "TokenPrincipal",
    "ToolPrincipal",
    "authenticate",
    "compressed",
    "json_response",
    "json_router",
    "polled",
    "requires",
    "tool_response",
    "workspace_router",
]
