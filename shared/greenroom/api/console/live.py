"""What pages poll, and what their buttons do."""

from typing import Annotated, Any

from fastapi import Depends, Request, Response

from greenroom.api.console.proposals import Reader
from greenroom.api.dependencies import (
    CurrentApp,
    JsonBody,
    polled,
    requires,
    workspace_router,
)
from greenroom.extension import Live
from greenroom.gate.audit import latest
from greenroom.gate.authorize import allows, authorize
from greenroom.gate.reports.counts import waiting
from greenroom.gate.storage.principal import Principal

router = workspace_router()


@router.get("/live")
def live(app: CurrentApp, principal: Reader, request: Request) -> Response:
    """`?PACK=true` adds that pack's live state, under its name."""
    state = app.gate.view(principal)
    wanted = [name for name, value in request.query_params.items() if value == "true"]
    # A pack's live state is the whole workspace's.
    wanted = wanted if allows(principal, "proposals.read") else []

    def read() -> Live:
        packs = {name: look(app, principal) for name, look in app.extensions.parts("live", wanted)}
        answer = {
            **dict.fromkeys(principal.workspace.packs),
            **{name: each.value for name, each in packs.items()},
            **latest.version(state)._asdict(),
            "rows": state.head.place,
            "frozen": state.workspace.frozen,
            "freeze": state.workspace.freeze,
            "waiting": waiting(state),
            "serverTime": app.clock.now(),
        }
        changing = [each.uncommitted for each in packs.values() if each.uncommitted is not None]
        return Live(answer, changing or None)

    return polled(request, state, read)


def _caller(
    app: CurrentApp, principal: Annotated[Principal, requires("tools.call")], tool: str
) -> Principal:
    """The inbox's tools are not for those who only read proposals."""
    authorize(principal, "tools.call", app.gate.admit(principal, tool))
    return principal


Caller = Annotated[Principal, Depends(_caller)]


@router.post("/actions/{tool}/preview")
def preview(
    app: CurrentApp, principal: Caller, tool: str, arguments: JsonBody, digest: str | None = None
) -> dict[str, Any]:
    return app.gate.preview(principal, tool, arguments, digest)


@router.post("/actions/{tool}")
def act(
    app: CurrentApp, principal: Caller, tool: str, arguments: JsonBody, digest: str | None = None
) -> Any:
    """Call a tool as the person. A write carries the digest of its preview."""
    if digest:
        return app.gate.act(principal, tool, arguments, digest)
    return app.gate.call(principal, tool, arguments)
