"""The people of a workspace."""

from typing import Any

from pydantic import Field

from greenroom.access.members import Membership
from greenroom.access.people import Invitation, Named
from greenroom.api.dependencies import Admin, CurrentApp, FromBody, workspace_router
from greenroom.gate.values.arguments import Input

router = workspace_router()


class Whom(Input):
    address: str = Field(max_length=1000)


@router.get("/people")
def people(app: CurrentApp, principal: Admin) -> list[dict[str, Any]]:
    return [person.public() for person in app.members.list(principal)]


@router.post("/people")
def add_person(app: CurrentApp, principal: Admin, wanted: FromBody[Membership]) -> dict[str, Any]:
    person = app.members.add(principal, wanted.address, wanted.role, wanted.groups)
    return person.public() | {"warnings": app.members.warnings(principal)}


@router.post("/people/departure")
def departure(app: CurrentApp, principal: Admin, whom: FromBody[Whom]) -> dict[str, Any]:
    """It changes nothing. It is a POST so that the address stays out of access logs."""
    return app.members.departure(principal, whom.address).model_dump(exclude={"person"})


@router.post("/people/remove")
def remove_person(app: CurrentApp, principal: Admin, whom: FromBody[Whom]) -> dict[str, Any]:
    left = app.members.remove(principal, whom.address)
    return left.person.public() | {
        "revoked": left.revokes,
        "warnings": app.members.warnings(principal),
    }


@router.post("/people/link")
def person_link(app: CurrentApp, principal: Admin, whom: FromBody[Whom]) -> Invitation:
    app.sso.refuse_link()
    return app.people.link_for(principal, whom.address)


@router.get("/moderators")
def moderators(app: CurrentApp, principal: Admin) -> list[dict[str, Any]]:
    listed = app.people.moderators(principal)
    return [each.model_dump(include={"name", "added_at"}) for each in listed]


@router.post("/moderators")
def invite_moderator(app: CurrentApp, principal: Admin, named: FromBody[Named]) -> Invitation:
    app.sso.refuse_link()
    return app.people.invite(principal, named.name)


@router.post("/moderators/remove")
def remove_moderator(app: CurrentApp, principal: Admin, named: FromBody[Named]) -> dict[str, Any]:
    app.people.remove(principal, named.name)
    return {"warnings": app.members.warnings(principal)}
