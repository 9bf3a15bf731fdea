"""Sessions, and the workspaces that they open."""

from typing import Annotated, Any

from fastapi import Depends, Request, Response
from pydantic import Field

from greenroom.access.people import Invitation
from greenroom.api.dependencies import (
    CurrentApp,
    CurrentSession,
    FromBody,
    Owner,
    json_response,
    json_router,
)
from greenroom.api.dependencies.principals import COOKIE, same_origin, set_cookie
from greenroom.base.errors import Refusal
from greenroom.gate.authorize import actions, allows, own
from greenroom.gate.storage.workspace import Workspace
from greenroom.gate.values.arguments import Input

router = json_router("/api/console")


class Redemption(Input):
    secret: str = Field(max_length=200)
    # Whether it may replace someone else's session in this browser.
    switch: bool = True


class NewWorkspace(Input):
    id: str = Field(max_length=100)
    name: Annotated[str, Field(max_length=100)] | None = None
    packs: list[str]


@router.post("/session", dependencies=[Depends(same_origin)])
def sign_in(app: CurrentApp, request: Request, link: FromBody[Redemption]) -> Response:
    response = json_response({"ok": True})
    earlier = request.cookies.get(COOKIE)
    set_cookie(response, app.people.redeem(link.secret, earlier, switch=link.switch))
    return response


@router.delete("/session", dependencies=[Depends(same_origin)])
def sign_out(app: CurrentApp, request: Request) -> Response:
    app.people.sign_out(request.cookies.get(COOKIE, ""))
    response = json_response({"ok": True})
    set_cookie(response, None)
    return response


@router.get("/session")
def person(app: CurrentApp, session: CurrentSession) -> dict[str, Any]:
    """Who is signed in, and which actions they have in each workspace."""
    principals, owner = app.people.principals(session), allows(session.principal, "stack.manage")
    if not (principals or owner):
        raise Refusal("unauthenticated", "You no longer have access to any workspace here.")
    workspaces = [
        workspace.model_dump(include={"id", "name", "packs"})
        | {
            "you": principal.actor,
            "role": principal.access,
            "groups": principal.groups,
            "actions": actions(principal),
            "actions_as_sponsor": actions(principal, own(principal)),
        }
        for principal in principals
        # A workspace that is being deleted may still have its address.
        if (workspace := app.gate.view(principal).get(Workspace.key()))
    ]
    return {
        "owner": owner,
        "name": session.name,
        "workspaces": workspaces,
        "packs": app.catalogue.names,
    }


@router.get("/sessions")
def own_sessions(app: CurrentApp, session: CurrentSession) -> list[dict[str, Any]]:
    shown = {"created_at", "expires_at", "issued_by", "single_sign_on"}
    return [
        {"id": each.id, "current": each.id == session.id, **each.model_dump(include=shown)}
        for each in app.people.own_sessions(session)
    ]


@router.delete("/sessions/{id}")
def end_session(app: CurrentApp, session: CurrentSession, id: str) -> None:
    app.people.end_session(session, id)


@router.post("/links")
def owner_link(app: CurrentApp, _: Owner) -> Invitation:
    return app.people.owner_link()


@router.post("/workspaces")
def create_workspace(app: CurrentApp, _: Owner, new: FromBody[NewWorkspace]) -> dict[str, str]:
    return {"id": app.workspaces.create(new.id, new.packs, name=new.name).workspace.id}
