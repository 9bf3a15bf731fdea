"""Who belongs to a workspace, with which role and in which groups."""

import re
from datetime import datetime
from typing import Any, Literal

from greenroom.base.errors import Refusal
from greenroom.gate.policy.routing import ADMINS, OWNER
from greenroom.gate.storage.principal import Address, Principal
from greenroom.gate.storage.records import Record
from greenroom.gate.storage.view import View

Role = Literal["admin", "reviewer", "viewer", "moderator", "member"]

# With no colon, an address cannot pass for `agent:NAME` or `moderator:NAME` in the log. The Kelvin
# sign is left out because its lower case is `k`, which would make it someone else's address.
_PART = r"[^\s@:,;<>()\[\]\\\"\u212a]+"


def email_address(text: str) -> str:
    """The one spelling by which a person is known."""
    text = text.strip()
    if not (len(text) <= 254 and text.isprintable() and re.fullmatch(f"{_PART}@{_PART}", text)):
        message = f"{text[:60]!r} is not an email address, such as ana@example.com."
        raise Refusal("invalid_input", message)
    return text.lower()


class Person(Record):
    partition = "workspace-people"
    sort = "{address}"

    address: str
    role: Role
    groups: list[str]
    # Random, so that adding a removed person again revives none of their sessions or approvals.
    seat: str
    added_at: datetime
    # Set for someone whom a provider's groups let in, and None for someone added by hand.
    provider_groups: list[str] | None = None

    def principal(self, workspace: Address, via: str | None = None) -> Principal:
        return Principal.of(workspace, self.role, self.address, groups=tuple(self.groups), via=via)

    def public(self) -> dict[str, Any]:
        return self.model_dump(exclude={"seat"})


class Moderator(Record):
    """Known by a name of the admin's choosing, so they need no address."""

    partition = "moderators"
    sort = "{folded}"

    folded: str
    name: str
    seat: str
    added_at: datetime

    def principal(self, workspace: Address) -> Principal:
        return Principal.of(workspace, "moderator", f"moderator:{self.name}")


def stand_in(state: View, sponsor: str | None) -> str:
    """Whom `$sponsor` means now: the sponsor, or the admins if there is none who can decide."""
    if sponsor == "owner":
        return OWNER
    person = state.get(Person.key(address=sponsor)) if sponsor else None
    return person.address if person and person.role != "viewer" else ADMINS


def find_person(state: View, name: str) -> tuple[Principal | None, str | None]:
    """The present principal and seat of whoever has this name in the audit log."""
    workspace, (_, moderator, own_name) = state.caller.workspace, name.partition("moderator:")
    if name == "owner":
        return Principal.owner(workspace), None
    found = (
        state.get(Moderator.key(folded=own_name.casefold()))
        if moderator
        else state.get(Person.key(address=name))
    )
    return (found.principal(workspace), found.seat) if found else (None, None)
