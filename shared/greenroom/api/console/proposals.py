"""Proposals, the verdicts on them, and the forms that edit them."""

from typing import Annotated, Any

from fastapi import Request
from pydantic import BaseModel

from greenroom.api.dependencies import (
    Admin,
    CurrentApp,
    FromBody,
    JsonBody,
    requires,
    workspace_router,
)
from greenroom.base.errors import Refusal
from greenroom.gate.context import ConnectedTool
from greenroom.gate.model.proposal import Proposal
from greenroom.gate.review.comments import NewComment
from greenroom.gate.review.previews import OpenProposal
from greenroom.gate.review.recovery import Note
from greenroom.gate.review.verdicts import Rejection
from greenroom.gate.storage.principal import Principal
from greenroom.gate.values.schemas import Schema, input_schema

Reader = Annotated[Principal, requires("proposals.read", as_sponsor=True)]
Reviewer = Annotated[Principal, requires("proposals.decide", as_sponsor=True)]

router = workspace_router()


class Resolution(Note):
    happened: bool
    attempt: int | None = None


@router.get("/proposals")
def proposals(app: CurrentApp, principal: Reader, request: Request) -> Any:
    return app.gate.call(principal, "list_inbox", dict(request.query_params))


@router.get("/proposals/{id}")
def proposal(app: CurrentApp, principal: Reader, id: str) -> OpenProposal:
    return app.gate.look(principal, id)


@router.post("/proposals/{id}/reveal")
def reveal(app: CurrentApp, principal: Reviewer, id: str) -> OpenProposal:
    return app.gate.reveal(principal, id)


@router.post("/proposals/{id}/erase")
def erase(app: CurrentApp, principal: Admin, id: str) -> OpenProposal:
    app.gate.erase(principal, [id])
    return app.gate.look(principal, id)


@router.post("/proposals/{id}/preview")
def preview(app: CurrentApp, principal: Reviewer, id: str, edits: JsonBody) -> dict[str, Any]:
    return app.gate.preview_edit(principal, id, edits)


@router.post("/proposals/{id}/approve")
def approve(
    app: CurrentApp,
    principal: Reviewer,
    id: str,
    edits: JsonBody,
    digest: str | None = None,
    unchecked: bool = False,
    after: str | None = None,
) -> Proposal:
    return app.gate.approve(principal, id, edits, digest, unchecked=unchecked, after=after)


@router.post("/proposals/{id}/reject")
def reject(app: CurrentApp, principal: Reviewer, id: str, body: FromBody[Rejection]) -> Proposal:
    return app.gate.reject(principal, id, body.reason)


@router.post("/proposals/{id}/comments")
def comment(app: CurrentApp, principal: Reviewer, id: str, body: FromBody[NewComment]) -> Proposal:
    return app.gate.comment(principal, id, body.text)


@router.post("/proposals/{id}/cancel")
def cancel(app: CurrentApp, principal: Reviewer, id: str, body: FromBody[Note]) -> Proposal:
    return app.gate.cancel(principal, id, body.note)


@router.post("/proposals/{id}/retry")
def retry(
    app: CurrentApp, principal: Reviewer, id: str, body: FromBody[Note], digest: str | None = None
) -> Proposal:
    return app.gate.retry(principal, id, body.note, digest)


@router.post("/proposals/{id}/reopen")
def reopen(app: CurrentApp, principal: Reviewer, id: str, body: FromBody[Note]) -> Proposal:
    return app.gate.reopen(principal, id, body.note)


@router.post("/proposals/{id}/resolve")
def resolve(app: CurrentApp, principal: Reviewer, id: str, body: FromBody[Resolution]) -> Proposal:
    return app.gate.resolve(principal, id, **dict(body))


@router.post("/proposals/{id}/dismiss")
def dismiss(app: CurrentApp, principal: Reviewer, id: str, body: FromBody[Note]) -> Proposal:
    return app.gate.dismiss(principal, id, body.note)


@router.post("/proposals/{id}/undo")
def undo(app: CurrentApp, principal: Reviewer, id: str) -> dict[str, Any]:
    return app.gate.undo(principal, id)


@router.get("/forms/{tool}")
def form(app: CurrentApp, principal: Reader, tool: str) -> dict[str, Schema | None]:
    found = app.gate.view(principal).tool(tool)
    if found is None:
        raise Refusal("unknown_tool", f"This workspace has no tool {tool[:60]!r}.")
    schema = found.arguments_schema if isinstance(found, ConnectedTool) else titled(found.input)
    return {"input": schema, "choices": titled(found.review) if found.review else None}


def titled(model: type[BaseModel]) -> Schema:
    """The model's schema with its fields' own titles, which agents' catalogues leave out."""
    schema = input_schema(model)
    titles = {
        field.alias or name: {"title": field.title}
        for name, field in model.model_fields.items()
        if field.title
    }
    fields = {name: each | titles.get(name, {}) for name, each in schema["properties"].items()}
    return schema | {"properties": fields}
