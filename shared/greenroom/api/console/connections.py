"""Settings → Connections."""

from collections.abc import AsyncIterator
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import Depends
from fastapi.responses import RedirectResponse
from pydantic import Field

from greenroom.api.console.wording import for_console
from greenroom.api.dependencies import (
    Admin,
    CurrentApp,
    FromBody,
    Incoming,
    json_router,
    workspace_router,
)
from greenroom.app import App
from greenroom.base.errors import Refusal
from greenroom.connections import accounts
from greenroom.connections.admin import checks, descriptions, tool_settings, trials
from greenroom.connections.admin import refresh as refreshing
from greenroom.connections.admin.logins import Login, Logins
from greenroom.connections.admin.personal import Personal
from greenroom.connections.admin.setup import NewConnection, NewCredential, Setup, check_room
from greenroom.connections.names import NAME, account_name
from greenroom.connections.records import Connection
from greenroom.connections.revisions import load
from greenroom.gate.storage.principal import Principal
from greenroom.gate.values.arguments import Input, parse_json, validate
from greenroom.upstream.messages import MOST_TOOLS, Target

# For a compressed OpenAPI file.
UPLOAD_BYTES = 2_000_000
CALLBACK = "/api/console/connection-callback"


async def reworded() -> AsyncIterator[None]:
    try:
        yield
    except Refusal as refusal:
        refusal.message = for_console(refusal.message)
        raise


router, public_router = workspace_router(), json_router()
router.dependencies.append(Depends(reworded))


class Refreshing(Input):
    description: str | None = None
    # Whose credential or runner lists a personal connection's tools.
    person: str | None = Field(None, max_length=254)


class Accepting(Input):
    tools: list[str] = Field(default_factory=list, max_length=2 * MOST_TOOLS)
    revision: str | None = None


class SigningIn(Input):
    name: str = Field(pattern=f"^{NAME}$")
    # For a connection that is about to be added.
    mcp: str | None = Field(None, max_length=2000)
    personal: bool = False
    # An app that was registered by hand, and the scopes to ask for.
    login: Login | None = None


@router.get("/connections")
def connections(app: CurrentApp, principal: Admin) -> list[dict[str, Any]]:
    return [with_controls(each) for each in descriptions.overview(app.gate.view(principal))]


@router.post("/connections")
def add(app: CurrentApp, principal: Admin, request: Incoming) -> dict[str, Any]:
    wanted = validate(NewConnection, parse_json(request.body or b"{}", UPLOAD_BYTES))
    return _shown(app, principal, *_setup(app).add(principal, wanted))


@router.get("/connections/{id}")
def show(app: CurrentApp, principal: Admin, id: str) -> dict[str, Any]:
    return _shown(app, principal, load(app.gate.view(principal), id))


@router.delete("/connections/{id}")
def remove(app: CurrentApp, principal: Admin, id: str) -> None:
    _setup(app).remove(principal, id)


@router.post("/connections/{id}/test")
def test(app: CurrentApp, principal: Admin, id: str) -> dict[str, Any]:
    state = app.gate.view(principal)
    connection = accounts.as_person(state, load(state, id), principal.name)
    problem = checks.test(state, connection, reads=True)
    return {
        "problem": problem and for_console(problem),
        "status": descriptions.status(state, connection),
    }


@router.post("/connections/{id}/refresh")
def refresh(app: CurrentApp, principal: Admin, id: str, request: Incoming) -> dict[str, Any]:
    asked = validate(Refreshing, parse_json(request.body or b"{}", UPLOAD_BYTES))
    refreshed = refreshing.refresh(app.gate, principal, id, asked.description, asked.person)
    return _shown(app, principal, refreshed)


@router.post("/connections/{id}/accept")
def accept(app: CurrentApp, principal: Admin, id: str, body: FromBody[Accepting]) -> None:
    tool_settings.accept(app.gate, principal, id, body.tools, body.revision)


@router.patch("/connections/{id}/tools/{tool}")
def set_tool(
    app: CurrentApp,
    principal: Admin,
    id: str,
    tool: str,
    wanted: FromBody[tool_settings.ToolChange],
) -> dict[str, Any]:
    return descriptions.tool(tool_settings.set_tool(app.gate, principal, id, tool, wanted))


@router.get("/connections/{id}/tools/{tool}")
def tool_schema(app: CurrentApp, principal: Admin, id: str, tool: str) -> dict[str, Any]:
    return {"input_schema": trials.sample_schema(app.gate.view(principal), id, tool)}


@router.post("/connections/{id}/tools/{tool}/preview")
def try_preview(
    app: CurrentApp, principal: Admin, id: str, tool: str, sample: FromBody[trials.Sample]
) -> dict[str, Any]:
    return trials.try_preview(app.gate, principal, id, tool, sample)


@router.put("/connections/{id}/credential")
def credential(
    app: CurrentApp, principal: Admin, id: str, body: FromBody[NewCredential]
) -> dict[str, Any]:
    return _shown(app, principal, *_setup(app).replace_credential(principal, id, body))


@router.delete("/connections/{id}/people/{address}")
def disconnect(app: CurrentApp, principal: Admin, id: str, address: str) -> None:
    Personal(app.gate, app.upstream).disconnect(principal, id, address)


@router.post("/connection-sign-ins")
def start_sign_in(app: CurrentApp, principal: Admin, body: FromBody[SigningIn]) -> dict[str, str]:
    state = app.gate.view(principal)
    if body.mcp:
        check_room(state, body.name)
    known = None if body.mcp else load(state, body.name).target
    server, back = known or Target(kind="mcp", url=body.mcp or ""), redirect_uri(app, principal)
    holder = account_name(body.name, principal.name if body.personal else None)
    return Logins(app.upstream).start(state, holder, server, back, body.login or Login())


@router.get("/connection-sign-ins")
def about_sign_ins(app: CurrentApp, principal: Admin) -> dict[str, str]:
    return {"redirect_uri": redirect_uri(app, principal)}


@public_router.get(CALLBACK + "/{workspace}")
def callback(app: CurrentApp, workspace: str, request: Incoming) -> RedirectResponse:
    """Coming from another site, this has no cookie. It only hands the answer on to the page."""
    came_to = f"{app.config.url}{CALLBACK}/{quote(workspace)}?{request.query}"
    page = f"/#/{quote(workspace, safe='')}/my-connections?{urlencode({'callback': came_to})}"
    return RedirectResponse(app.config.url + page, 303)


def redirect_uri(app: App, principal: Principal) -> str:
    return f"{app.config.url}{CALLBACK}/{principal.workspace.id}"


def with_controls(shown: dict[str, Any]) -> dict[str, Any]:
    if not (problem := shown["health"] and shown["health"]["problem"]):
        return shown
    return shown | {"health": shown["health"] | {"problem": for_console(problem)}}


def _setup(app: App) -> Setup:
    return Setup(app.gate, app.tokens, app.upstream)


def _shown(
    app: App, principal: Principal, connection: Connection, token: str | None = None
) -> dict[str, Any]:
    shown = descriptions.in_full(app.gate.view(principal), connection)
    shown = with_controls(descriptions.with_first_differences(shown))
    shown["people"] = [with_controls(each) for each in shown["people"]]
    return shown | {"token": token, "gate_url": app.config.url} if token else shown
