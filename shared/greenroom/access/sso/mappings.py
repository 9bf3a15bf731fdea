"""A provider's groups as roles in a workspace. Their members become ordinary people there."""

import secrets
from collections.abc import Sequence
from functools import partial

from pydantic import Field

from greenroom.access import departures
from greenroom.access.departures import standing
from greenroom.access.members import Group
from greenroom.base.errors import Refusal
from greenroom.gate.authorize import authorize
from greenroom.gate.context import Context
from greenroom.gate.gate import Gate
from greenroom.gate.model.plans import Plan
from greenroom.gate.storage.people import Person, Role
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.records import Record
from greenroom.gate.values.arguments import Input, validate

STRONGEST_FIRST = ("admin", "reviewer", "moderator", "member", "viewer")


class ProviderGroup(Input):
    provider_group: str = Field(min_length=1, max_length=200, pattern=r"^\P{C}*$")


class MappingRequest(ProviderGroup):
    role: Role
    groups: list[Group] = Field(default_factory=list, max_length=50)


class Mapping(Record):
    partition = "provider-groups"
    sort = "{provider_group}"

    provider_group: str
    role: Role
    groups: list[str]


def listed(gate: Gate, admin: Principal) -> list[Mapping]:
    authorize(admin, "workspace.manage")
    return list(gate.view(admin).query(Mapping.within()))


def add(
    gate: Gate, admin: Principal, provider_group: str, role: str, groups: Sequence[str] = ()
) -> Mapping:
    fields = {"provider_group": provider_group, "role": role, "groups": [*groups]}
    wanted = validate(MappingRequest, fields)
    mapping = Mapping(**dict(wanted) | {"groups": sorted({*wanted.groups})})
    gate.commit(admin, "person.map", partial(plan_mapping, wanted=mapping))
    _reapply(gate, admin, mapping.provider_group)
    return mapping


def plan_mapping(_: Context, wanted: Mapping) -> Plan:
    role = standing(wanted.role, wanted.groups)
    summary = f"Mapped the provider's group {wanted.provider_group} to {role}."
    return Plan(summary=summary, save=[wanted])


def remove(gate: Gate, admin: Principal, provider_group: str) -> None:
    name = validate(ProviderGroup, {"provider_group": provider_group}).provider_group
    removed = gate.commit(admin, "person.unmap", partial(plan_unmapping, name=name))
    # Also when it was gone already, so that running this again finishes an interrupted removal.
    _reapply(gate, admin, name)
    if not removed:
        raise Refusal("not_found", f"The provider's group {name!r} is not mapped here.")


def plan_unmapping(state: Context, name: str) -> Plan:
    if state.get(ref := Mapping.key(provider_group=name)) is None:
        return Plan(result=False)
    return Plan(result=True, summary=f"Unmapped the provider's group {name}.", delete=[ref])


def apply(gate: Gate, actor: Principal, address: str, provider_groups: Sequence[str]) -> None:
    """Add, change or remove this person as their groups say, unless they were added by hand."""

    def unmapped(state: Context) -> Person | None:
        known = state.get(Person.key(address=address))
        by_group = known and known.provider_groups is not None
        return known if by_group and not _mapped(state, provider_groups) else None

    plan = partial(plan_mapped_person, address=address, provider_groups=provider_groups)
    if gate.commit(actor, "person.mapped", plan):
        departures.remove(gate, actor, "person.mapped", unmapped)


def plan_mapped_person(state: Context, address: str, provider_groups: Sequence[str]) -> Plan:
    known = state.get(Person.key(address=address))
    if known and known.provider_groups is None:
        return Plan()
    if not (found := _mapped(state, provider_groups)):
        return Plan(result=known)
    names = [each.provider_group for each in found]
    person = Person(
        address=address,
        role=min((each.role for each in found), key=STRONGEST_FIRST.index),
        groups=sorted({group for each in found for group in each.groups}),
        seat=known.seat if known else secrets.token_hex(8),
        added_at=known.added_at if known else state.now,
        provider_groups=names,
    )
    summary = (
        f"{address} is {standing(person.role, person.groups)}, as a member of {', '.join(names)}."
    )
    return Plan() if person == known else Plan(summary=summary, save=[person])


def _mapped(state: Context, provider_groups: Sequence[str]) -> list[Mapping]:
    return [m for m in state.query(Mapping.within()) if m.provider_group in provider_groups]


def _reapply(gate: Gate, admin: Principal, provider_group: str) -> None:
    for person in list(gate.view(admin).query(Person.within())):
        if person.provider_groups and provider_group in person.provider_groups:
            apply(gate, admin, person.address, person.provider_groups)
