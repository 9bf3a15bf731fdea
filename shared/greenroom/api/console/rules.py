"""The rule builder. Its routes change only a draft's text, which they are sent and send back."""

from typing import Any

from fastapi import Request, Response

from greenroom.access.token_records import Token
from greenroom.api.dependencies import Admin, CurrentApp, FromBody, compressed, workspace_router
from greenroom.base import exact_json
from greenroom.base.errors import Refusal
from greenroom.gate.authorize import allows
from greenroom.gate.policy.builder.conditions import COMPARISONS
from greenroom.gate.policy.builder.menus import Arguments, arguments_of
from greenroom.gate.policy.routing import ADMINS, SPONSOR
from greenroom.gate.policy.rules import Names, Rule
from greenroom.gate.storage.people import Person
from greenroom.gate.values.arguments import Input, Verbatim, validate

router = workspace_router()


class Scope(Input):
    tools: Names | None = None
    agent_types: Names | None = None


class Revision(Input):
    source: Verbatim
    edit: dict[str, Any] | None = None


@router.get("/policy/menus")
def menus(app: CurrentApp, principal: Admin, request: Request) -> Response:
    from greenroom.access import policies  # This keeps YAML out of the function's cold start.

    state = app.gate.view(principal)
    tools = [tool for tool in state.tools() if not tool.people_only]
    tokens = [it for it in state.query(Token.within()) if it.role == "agent" and not it.revoked_at]
    people = [
        each
        for each in state.query(Person.within())
        if allows(each.principal(principal.workspace), "proposals.decide")
    ]
    offered = {
        "writes": [tool.name for tool in tools if tool.agent_type],
        "reads": [tool.name for tool in tools if not tool.writes],
        "agent_types": app.catalogue.agent_types_of(principal.workspace),
        "tokens": policies.token_choices(state, tokens),
        "reviewers": [
            SPONSOR,
            ADMINS,
            *sorted({group for each in people for group in each.groups}),
            *(each.address for each in people),
        ],
        "comparisons": {name: each._asdict() for name, each in COMPARISONS.items()},
    }
    return compressed(request, exact_json.dumps(offered), "application/json")


@router.post("/policy/arguments")
def arguments(app: CurrentApp, principal: Admin, scope: FromBody[Scope]) -> Arguments:
    rule = Rule(name="scope", effect="deny", **dict(scope))
    tools = app.gate.view(principal).tools()
    return arguments_of([tool for tool in tools if rule.covers(tool) and not tool.people_only])


@router.post("/policy/rules")
def rules(app: CurrentApp, principal: Admin, revision: FromBody[Revision]) -> dict[str, Any]:
    """The draft after the edit, if any, with its rules and what would keep it from being saved."""
    # These keep YAML out of the function's cold start.
    from greenroom.access import policies
    from greenroom.gate.policy.builder.edits import Draft, Edit

    state, source = app.gate.view(principal), revision.source
    draft = Draft(source, state.tools())
    answer: dict[str, Any] = {"problem": None}
    if revision.edit:
        edit = validate(Edit, revision.edit)
        index, source = draft.apply(edit), draft.source.text()
        approving = draft.approved_anyway(index) if edit.rule else {}
        answer |= {"index": index, "approved_anyway": sorted(approving)}
    try:
        policies.check_staffed(state, policies.read(state, source))
    except Refusal as refusal:
        if refusal.code != "invalid_input":
            raise
        answer["problem"] = refusal.body
    return answer | {"source": source, "rules": list(draft.listed())}
