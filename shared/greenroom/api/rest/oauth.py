"""The OAuth endpoints that clients call themselves. They import oauthlib on first use."""

from typing import Any

from fastapi import Response

from greenroom.access.oauth import metadata
from greenroom.api.dependencies import CurrentApp, Incoming, json_response, json_router
from greenroom.base.errors import Refusal

BODY_BYTES = 16 * 1024

# None of these reads a cookie, so a client that runs in any page may call them.
_ANY_ORIGIN = {"Access-Control-Allow-Origin": "*"}
_RESOURCE = "/.well-known/oauth-protected-resource"

router = json_router()


@router.get(_RESOURCE + "{path:path}")
def protected_resource(app: CurrentApp, path: str) -> Response:
    if path not in metadata.RESOURCE_PATHS:
        raise Refusal("not_found", f"There is nothing here. See {_RESOURCE}/mcp.")
    return _reply(200, metadata.protected_resource(app.config.url, path))


@router.get("/.well-known/oauth-authorization-server")
def authorization_server(app: CurrentApp) -> Response:
    return _reply(200, metadata.authorization_server(app.gate))


@router.post("/oauth/register")
def register(request: Incoming) -> Response:
    from greenroom.access.oauth import clients

    try:
        return _reply(201, clients.register(_bounded(request.body)))
    except clients.BadMetadata as bad:
        return _reply(400, {"error": bad.error, "error_description": str(bad)})


@router.post("/oauth/token")
def token(app: CurrentApp, request: Incoming) -> Response:
    from greenroom.access.oauth import exchange

    return _reply(*exchange.token(app.gate, _form(request.body)))


@router.post("/oauth/revoke")
def revoke(app: CurrentApp, request: Incoming) -> Response:
    from greenroom.access.oauth import exchange

    return _reply(*exchange.revoke(app.gate, _form(request.body)))


@router.options("/.well-known/oauth-{path:path}")
@router.options("/oauth/{path}")
def preflight() -> Response:
    allowed = {"Access-Control-Allow-Headers": "*", "Access-Control-Max-Age": "7200"}
    return Response(status_code=204, headers=_ANY_ORIGIN | allowed)


def _bounded(body: bytes) -> bytes:
    if len(body) > BODY_BYTES:
        raise Refusal("too_large", f"The body is larger than {BODY_BYTES // 1024} KB.")
    return body


def _form(body: bytes) -> str:
    return _bounded(body).decode(errors="replace")


def _reply(status: int, body: dict[str, Any]) -> Response:
    response = json_response(body, status)
    response.headers.update(_ANY_ORIGIN)
    return response
