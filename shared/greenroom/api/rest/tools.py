"""The tool routes and their public description."""

from typing import Any

from fastapi import Response

from greenroom.api.dependencies import (
    CurrentApp,
    Incoming,
    JsonBody,
    ToolPrincipal,
    json_router,
    tool_response,
)
from greenroom.api.guidance import entry, instructions, page
from greenroom.api.rest.replies import Health, Offer

router = json_router("/api")


@router.post("/v1/tools/{name}")
def call_tool(
    app: CurrentApp, principal: ToolPrincipal, request: Incoming, name: str, arguments: JsonBody
) -> Response:
    return tool_response(app, request, principal, name, arguments)


@router.get("/v1/tools")
def list_tools(app: CurrentApp, principal: ToolPrincipal, cursor: str | None = None) -> Offer:
    tools, following = page(app.gate.offered(principal), cursor)
    workspace = principal.workspace
    packs = app.catalogue.packs(workspace.packs)
    guidance = instructions(packs, connected=bool(workspace.connections))
    return Offer(
        instructions=guidance,
        tools=[entry(tool) | {"consequential": tool.consequential} for tool in tools],
        next_cursor=following,
    )


@router.get("/v1/openapi.json")
def openapi(app: CurrentApp) -> dict[str, Any]:
    from greenroom.api.rest.openapi import document  # It loads every pack.

    return document(app.catalogue)


@router.get("/health")
def health() -> Health:
    return Health()
