"""My connections: a person's own credentials and runners."""

from typing import Annotated, Any

from fastapi import Depends
from pydantic import Field

from greenroom.api.console.connections import redirect_uri, reworded, with_controls
from greenroom.api.dependencies import CurrentApp, FromBody, requires, workspace_router
from greenroom.connections.admin import descriptions
from greenroom.connections.admin.logins import Login
from greenroom.connections.admin.personal import Personal
from greenroom.gate.storage.principal import Principal
from greenroom.gate.values.arguments import Input

Holder = Annotated[Principal, requires("connections.own")]

router = workspace_router()
router.dependencies.append(Depends(reworded))


class OwnCredential(Input):
    login: Login | None = None
    force: bool = False


class OwnSignIn(Input):
    # Of the app that the admin named, if it has one.
    client_secret: str | None = Field(None, repr=False)


@router.get("/my-connections")
def mine(app: CurrentApp, principal: Holder) -> list[dict[str, Any]]:
    return [with_controls(each) for each in descriptions.own(app.gate.view(principal))]


@router.put("/my-connections/{id}")
def connect(
    app: CurrentApp, principal: Holder, id: str, body: FromBody[OwnCredential]
) -> dict[str, Any]:
    token = Personal(app.gate, app.upstream).connect(principal, id, body.login, force=body.force)
    return {"token": token, "gate_url": app.config.url} if token else {}


@router.delete("/my-connections/{id}")
def disconnect(app: CurrentApp, principal: Holder, id: str) -> None:
    Personal(app.gate, app.upstream).disconnect(principal, id)


@router.post("/my-connections/{id}/test")
def test(app: CurrentApp, principal: Holder, id: str) -> dict[str, bool]:
    return {"ok": not Personal(app.gate, app.upstream).test(principal, id)}


@router.post("/my-connections/{id}/sign-in")
def start_sign_in(
    app: CurrentApp, principal: Holder, id: str, body: FromBody[OwnSignIn]
) -> dict[str, str]:
    back = redirect_uri(app, principal)
    return Personal(app.gate, app.upstream).start_sign_in(principal, id, back, body.client_secret)
