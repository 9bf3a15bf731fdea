"""From a request's credential, a token or the sign-in cookie, to the principal that it names."""

from datetime import timedelta
from typing import Annotated, Any

from fastapi import Depends, Request, Response

from greenroom.access.sessions import SESSION_LIFE, Session
from greenroom.api import web
from greenroom.api.dependencies.inputs import current_app, incoming
from greenroom.base import telemetry
from greenroom.base.errors import Refusal
from greenroom.gate.authorize import Action, authorize
from greenroom.gate.storage.principal import Principal

# With this prefix, browsers let no other host set the cookie, not even a sibling on AWS's domain.
COOKIE = "__Host-greenroom"


def set_cookie(response: Response, secret: str | None, life: timedelta = SESSION_LIFE) -> None:
    """With no secret, this removes the cookie."""
    age = int(life.total_seconds()) if secret else 0
    response.set_cookie(COOKIE, secret or "", age, secure=True, httponly=True, samesite="strict")


async def same_origin(request: Request) -> None:
    """Browsers name the origin on every write, and a page cannot forge it."""
    app, origin = await current_app(request), request.headers.get("origin")
    configured = "/".join(app.config.url.split("/")[:3])
    requested = f"{request.url.scheme}://{request.headers.get('host')}"
    if origin not in (configured, requested) and (origin or request.method != "GET"):
        raise Refusal("forbidden", "This request must come from the console's own pages.")


async def current_session(request: Request) -> Session:
    app = await current_app(request)
    session = app.people.session(request.cookies.get(COOKIE))
    await same_origin(request)
    return session


CurrentSession = Annotated[Session, Depends(current_session)]


def requires(action: Action, *, as_sponsor: bool = False) -> Any:
    """The signed-in person in the workspace that the path names, if they may take this action.

    `as_sponsor` also admits those who may take it only on what they sponsor, such as members. The
    route must then show them nothing else.
    """

    async def principal(request: Request, session: CurrentSession) -> Principal:
        app = await current_app(request)
        workspace = request.path_params["workspace"]
        person = app.people.enter(session, workspace, action, as_sponsor=as_sponsor)
        telemetry.note(workspace=person.workspace.id)
        return person

    return Depends(principal)


async def _owner(session: CurrentSession) -> Principal:
    authorize(session.principal, "stack.manage")
    return session.principal


async def _token_principal(request: Request) -> Principal:
    return web.authenticate(await current_app(request), await incoming(request))


async def _tool_principal(request: Request) -> Principal:
    app = await current_app(request)
    # A route names its tool in its path, or else is named after it.
    calls = [request.path_params.get("name") or request.scope["route"].name]
    if COOKIE not in request.cookies or "authorization" in request.headers:
        return web.authenticate(app, await incoming(request), calls=calls)
    lender = app.people.enter(await current_session(request), _channel(request), "tools.lend")
    return app.tokens.page_agent(lender.workspace, lender.name, calls)


async def _public_principal(request: Request) -> Principal:
    app = await current_app(request)
    return Principal.anonymous(app.workspaces.address(_channel(request)))


def _channel(request: Request) -> str:
    channels = [each for each in request.query_params.getlist("channel") if each]
    if len(channels) != 1:
        raise Refusal("invalid_input", "channel: name one workspace, as in ?channel=ID.")
    return channels[0]


Admin = Annotated[Principal, requires("workspace.manage")]
# For what concerns the whole stack, so it is in no workspace.
Owner = Annotated[Principal, Depends(_owner)]
# A bearer token, metered.
TokenPrincipal = Annotated[Principal, Depends(_token_principal)]
# A bearer token, or the agent to which a signed-in browser lends its tools.
ToolPrincipal = Annotated[Principal, Depends(_tool_principal)]
# Anyone at all, in the workspace that `?channel=` names.
PublicPrincipal = Annotated[Principal, Depends(_public_principal)]
