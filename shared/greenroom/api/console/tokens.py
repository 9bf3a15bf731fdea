"""Agents' tokens."""

from typing import Annotated, Any

from greenroom.access import token_changes
from greenroom.access.clients import client_configurations
from greenroom.access.token_changes import Rotation, TokenUpdate
from greenroom.access.token_records import Token, TokenRequest
from greenroom.api.dependencies import Admin, CurrentApp, FromBody, requires, workspace_router
from greenroom.app import App
from greenroom.gate.storage.principal import Principal

Issuer = Annotated[Principal, requires("tokens.manage", as_sponsor=True)]

router = workspace_router()


@router.get("/tokens")
def tokens(app: CurrentApp, principal: Issuer) -> dict[str, Any]:
    return {
        "tokens": app.tokens.list(principal),
        "agent_types": app.catalogue.agent_types_of(principal.workspace),
        "url": app.config.url,
        "clients": client_configurations(f"{app.config.url}/mcp", "YOUR_TOKEN"),
    }


@router.post("/tokens")
def issue_token(
    app: CurrentApp, principal: Issuer, wanted: FromBody[TokenRequest]
) -> dict[str, Any]:
    return _with_secret(app, *app.tokens.issue(principal, **dict(wanted)))


@router.post("/tokens/{id}/rotate")
def rotate_token(
    app: CurrentApp, principal: Issuer, id: str, rotation: FromBody[Rotation]
) -> dict[str, Any]:
    return _with_secret(app, *token_changes.rotate(app.tokens, principal, id, **dict(rotation)))


@router.patch("/tokens/{id}")
def update_token(
    app: CurrentApp, principal: Admin, id: str, wanted: FromBody[TokenUpdate]
) -> Token:
    return token_changes.update(app.tokens, principal, id, **wanted.model_dump(exclude_unset=True))


@router.delete("/tokens/{id}")
def revoke_token(app: CurrentApp, principal: Issuer, id: str) -> Token:
    return app.tokens.revoke(principal, id)


def _with_secret(app: App, token: Token, text: str) -> dict[str, Any]:
    clients = client_configurations(f"{app.config.url}/mcp", text) if token.role == "agent" else []
    return {"id": token.id, "token": text, "clients": clients}
