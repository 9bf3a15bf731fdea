"""Adding people to a workspace, changing their role and groups, and removing them."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints

from greenroom.access import departures
from greenroom.access.departures import Departure, standing
from greenroom.access.shortfalls import shortfalls
from greenroom.access.token_plans import may_hold
from greenroom.access.token_records import Token
from greenroom.base.errors import Refusal
from greenroom.gate.authorize import authorize
from greenroom.gate.context import Context
from greenroom.gate.gate import Gate
from greenroom.gate.model.plans import Plan
from greenroom.gate.storage.people import Person, Role, email_address, find_person
from greenroom.gate.storage.principal import Address, Principal
from greenroom.gate.values.arguments import Input, validate

# Of one person, in one workspace.
MOST_GRANTS = 25


def _group_name(name: str) -> str:
    """A rule tells a group from an address by the @, and commas separate typed groups."""
    name = " ".join(name.lower().split())
    if name.startswith("$"):
        raise ValueError("a group's name cannot begin with $, which marks names such as $sponsor")
    if "@" in name or "," in name or not name.isprintable():
        raise ValueError("a group's name cannot have an @, a comma or an invisible character")
    return name


Group = Annotated[str, StringConstraints(min_length=1, max_length=64), AfterValidator(_group_name)]


class Membership(Input):
    address: str = Field(max_length=1000)
    role: Role
    groups: list[Group] = Field(default_factory=list, max_length=50)


@dataclass(frozen=True)
class Members:
    gate: Gate

    def add(self, admin: Principal, address: str, role: str, groups: Sequence[str] = ()) -> Person:
        """Add a person, or give one who is already there this role and these groups instead."""
        wanted = validate(Membership, {"address": address, "role": role, "groups": [*groups]})
        plan = partial(plan_membership, wanted=wanted)
        person: Person = self.gate.commit(admin, "person.add", plan)
        return person

    def departure(self, admin: Principal, address: str) -> Departure:
        """What `remove` would do."""
        authorize(admin, "workspace.manage")
        state = self.gate.view(admin)
        return departures.departure(state, _find(state, email_address(address)))

    def remove(self, admin: Principal, address: str) -> Departure:
        address = email_address(address)
        left = departures.remove(self.gate, admin, "person.remove", lambda s: _find(s, address))
        assert left
        return left

    def warnings(self, admin: Principal) -> list[str]:
        """For after a change: rules left with too few people, and tokens that outlast a role."""
        state = self.gate.view(admin)
        advice = "Its proposals will wait until you add someone, or they are rejected or expire."
        short = [f"{each} {advice}" for each in shortfalls(state, state.workspace.policy)]
        return short + [
            f"{each.sponsor} is no longer {'a member' if each.self_issued else 'an admin'}, but "
            f"can still act through the {'client' if each.client else 'token'} {each.name}. "
            f"To stop that, revoke the token {each.id}."
            for each in state.query(Token.within())
            if (each.client or each.self_issued) and not each.revoked_at
            if not may_hold(find_person(state, str(each.sponsor))[0], each)
        ]

    def list(self, admin: Principal) -> list[Person]:
        return list(self.gate.view(admin).query(Person.within()))

    def principal(self, workspace: Address, address: str, via: str) -> Principal:
        """The person with this address, once `via` has shown that it is theirs."""
        state = self.gate.view(Principal.anonymous(workspace))
        return _find(state, email_address(address)).principal(workspace, via)


def plan_membership(state: Context, wanted: Membership) -> Plan:
    address = email_address(wanted.address)
    known = state.get(Person.key(address=address))
    person = Person(
        address=address,
        role=wanted.role,
        groups=sorted(set(wanted.groups)),
        seat=known.seat if known else secrets.token_hex(8),
        added_at=known.added_at if known else state.now,
    )
    if person == known:
        return Plan(result=person)
    was = f"Changed {address} from {standing(known.role, known.groups)} to" if known else None
    summary = f"{was or f'Added {address} as'} {standing(person.role, person.groups)}."
    return Plan(result=person, summary=summary, save=[person])


def live_grants(state: Context) -> list[Token]:
    """The workspace's OAuth grants that have not been revoked."""
    return [each for each in state.query(Token.within()) if each.client and not each.revoked_at]


def _find(state: Context, address: str) -> Person:
    if (person := state.get(Person.key(address=address))) is None:
        raise not_a_member(address, state.caller.workspace)
    return person


def not_a_member(address: str, workspace: Address) -> Refusal:
    return Refusal("not_found", f"{address} has not been added to the workspace {workspace.id}.")
