"""OAuth's consent page. The client's request stays in the address bar until a person answers it."""

from typing import Annotated, Any
from urllib.parse import parse_qsl, urlencode

from fastapi import Response
from fastapi.responses import RedirectResponse
from pydantic import Field

from greenroom.api.console.notice import notice
from greenroom.api.console.tokens import Issuer
from greenroom.api.dependencies import (
    CurrentApp,
    CurrentSession,
    FromBody,
    Incoming,
    json_router,
)
from greenroom.base.errors import Refusal
from greenroom.gate.authorize import allows, own
from greenroom.gate.storage.workspace import Workspace
from greenroom.gate.values.arguments import Input

router = json_router()


class Allowed(Input):
    # The query string of the client's authorization request.
    request: str
    allowed_agent_types: Annotated[list[str], Field(max_length=50)] | None = None
    read_only: bool = False


@router.get("/oauth/authorize")
def authorize(app: CurrentApp, request: Incoming) -> Response:
    from greenroom.access.oauth import consent

    try:
        consent.check(app.gate, request.query)
    except Refusal as refusal:
        back = (refusal.details or {}).get("redirect")
        link = (f"Return to {consent.host_of(back)}", back) if back else ("Open Greenroom", "/")
        return notice("This application cannot connect", refusal, *link)
    # The cookie is not sent on a visit from another site, but the console's page can use it.
    return RedirectResponse(f"/#connect?{urlencode(parse_qsl(request.query))}", 302)


@router.get("/api/console/oauth/consent")
def question(app: CurrentApp, session: CurrentSession, request: str = "") -> dict[str, Any]:
    from greenroom.access.oauth import clients, consent
    from greenroom.base.net.addresses import is_loopback

    principals = app.people.principals(session)
    if not (principals or allows(session.principal, "stack.manage")):
        raise Refusal("unauthenticated", "You no longer have access to any workspace here.")
    authorization = consent.check(app.gate, request)
    workspaces = [
        workspace.model_dump(include={"id", "name"})
        | {
            "agent_types": app.catalogue.agent_types_of(principal.workspace),
            "resumes": bool(consent.resumable(app.gate.view(principal), authorization.client_id)),
        }
        for principal in principals
        if allows(principal, "tokens.manage", own(principal))
        and (workspace := app.gate.view(principal).get(Workspace.key()))
    ]
    return {
        "client_name": authorization.client_name,
        "publisher": clients.publisher(authorization.client_id),
        "redirect_host": consent.host_of(authorization.redirect_uri),
        "local": is_loopback(authorization.redirect_uri),
        "workspaces": workspaces,
        "deny": authorization.deny(),
    }


@router.post("/api/console/workspaces/{workspace}/oauth/grants")
def allow(app: CurrentApp, principal: Issuer, allowed: FromBody[Allowed]) -> dict[str, str]:
    from greenroom.access.oauth import consent

    authorization = consent.check(app.gate, allowed.request)
    scope = allowed.model_dump(exclude={"request"})
    return {"redirect": authorization.allow(app.tokens, principal, **scope)}
