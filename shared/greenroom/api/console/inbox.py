"""Lists of proposals: searching them, and keeping a page's copy up to date."""

from typing import Annotated, Any

from fastapi import Request, Response
from pydantic import Field

from greenroom.access.token_records import WEBMCP, Token
from greenroom.api.console.proposals import Reader
from greenroom.api.dependencies import CurrentApp, FromBody, FromQuery, compressed, workspace_router
from greenroom.base import exact_json
from greenroom.gate.authorize import Sponsored, allows
from greenroom.gate.proposals import groups, lists
from greenroom.gate.reports.search import Found, Position, Search, changed_since, search
from greenroom.gate.values.arguments import Input

router = workspace_router()


class Since(Input):
    row: Position = 0


class OnScreen(Input):
    ids: list[Annotated[str, Field(min_length=1, max_length=64)]] = Field(max_length=100)


@router.get("/inbox")
def find(
    app: CurrentApp, principal: Reader, request: Request, wanted: FromQuery[Search]
) -> Response:
    found = search(app.gate.view(principal), wanted)
    return compressed(request, exact_json.dumps(found), "application/json")


@router.get("/inbox/filters")
def filters(app: CurrentApp, principal: Reader) -> dict[str, Any]:
    """Every agent and tool that a proposal can be of. Revoked tokens keep their history."""
    state = app.gate.view(principal)
    agents = {
        each.id: each.name
        for each in state.query(Token.within())
        if each.role == "agent" and allows(principal, "proposals.read", Sponsored(each.sponsor))
    }
    return {
        "agents": agents | ({WEBMCP: WEBMCP} if allows(principal, "proposals.read") else {}),
        "tools": [tool.name for tool in state.tools() if tool.writes and tool.agent_type],
    }


@router.get("/inbox/changes")
def changes(app: CurrentApp, principal: Reader, since: FromQuery[Since]) -> Found:
    return changed_since(app.gate.view(principal), since.row)


@router.post("/inbox/left-out")
def left_out(app: CurrentApp, principal: Reader, ticked: FromBody[OnScreen]) -> list[Any]:
    """Earlier proposals that these may depend on, and that approving these would not send."""
    state = app.gate.view(principal)
    found = groups.left_out(state, lists.visible(state, ticked.ids))
    found = [each for each in found if lists.may_see(state, each)]
    return [each.as_of(state.now).model_dump(include={"id", "summary", "status"}) for each in found]


@router.post("/inbox/check")
def check(app: CurrentApp, principal: Reader, shown: FromBody[OnScreen]) -> list[str]:
    """Expire those of these proposals that can no longer run, and name them."""
    return sorted(app.gate.expire_dead(principal, shown.ids))
