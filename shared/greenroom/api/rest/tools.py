"""The tool routes and their public description."""

from typing import Any

from fastapi import Request, Response

from greenroom.api.dependencies import (
    CurrentApp,
    Incoming,
    JsonBody,
    ToolPrincipal,
    compressed,
    json_router,
    tool_response,
)
from greenroom.api.guidance import entry, instructions, page
from greenroom.api.rest.replies import Health, Offer
from greenroom.base.exact_json import dumps

router = json_router("/api")


@router.post("/v1/tools/{name}")
def call_tool(
    app: CurrentApp, principal: ToolPrincipal, request: Incoming, name: str, arguments: JsonBody
) -> Response:
    return tool_response(app, request, principal, name, arguments)


@router.get("/v1/tools")
def list_tools(
    app: CurrentApp, principal: ToolPrincipal, request: Request, cursor: str | None = None
) -> Response:
    tools, following = page(app.gate.offered(principal), cursor)
    workspace = principal.workspace
    packs = app.catalogue.packs(workspace.packs)
    guidance = instructions(packs, connected=bool(workspace.connections))
    offer = Offer(
        instructions=guidance,
        tools=[entry(tool) | {"consequential": tool.consequential} for tool in tools],
        next_cursor=following,
    )
    return compressed(request, dumps(offer, by_alias=True), "application/json")


@router.get("/v1/openapi.json")
def openapi(app: CurrentApp) -> dict[str, Any]:
    from greenroom.api.rest.openapi import document  # It loads every pack.

    return document(app.catalogue)


@router.get("/health")
def health() -> Health:
    return Health()
