"""The steps for `people` and `provider_groups`."""

from functools import partial

from greenroom.access import departures
from greenroom.access.members import Members
from greenroom.access.sso import mappings
from greenroom.base.errors import Refusal
from greenroom.cli.configuration import describe
from greenroom.cli.configuration.describe import Described
from greenroom.cli.configuration.draft import Draft
from greenroom.cli.configuration.model import Standing
from greenroom.cli.configuration.steps import Session
from greenroom.gate.context import Context
from greenroom.gate.storage.people import Person, email_address


def add_steps(draft: Draft) -> None:
    wanted, state = draft.source.wanted, draft.rehearsal.state()
    named: set[str] = set()
    for typed, standing in (wanted.people or {}).items():
        with draft.source.at("people", typed):
            if (address := email_address(typed)) in named:
                raise Refusal("invalid_input", "This address is given twice.")
            named.add(address)
            draft.add(
                f"person {address}", partial(_person, address), partial(_add, address, standing)
            )
    for name, standing in (wanted.provider_groups or {}).items():
        with draft.source.at("provider_groups", name):
            draft.add(_subject(name), partial(_group, name), partial(_map, name, standing))
    if wanted.people is not None:
        for address in sorted({each.address for each in describe.people(state)} - named):
            draft.remove(f"person {address}", partial(_leaver, address), partial(_remove, address))
    if wanted.provider_groups is not None:
        mapped = {each.provider_group for each in state.query(mappings.Mapping.within())}
        for name in sorted(mapped - wanted.provider_groups.keys()):
            draft.remove(_subject(name), partial(_left_group, name), partial(_unmap, name))


def _person(address: str, state: Context) -> Described | None:
    if (person := state.get(Person.key(address=address))) is None:
        return None
    groups = person.provider_groups
    return describe.standing(person) | ({} if groups is None else {"provider_groups": groups})


def _leaver(address: str, state: Context) -> Described | None:
    if (person := state.get(Person.key(address=address))) is None:
        return None
    ended = [f"{it.kind} {it.name}" for it in departures.departure(state, person).revokes]
    return describe.standing(person) | ({"revokes": sorted(ended)} if ended else {})


def _add(address: str, standing: Standing, session: Session) -> None:
    Members(session.gate).add(session.owner, address, standing.role, standing.groups)


def _remove(address: str, session: Session) -> None:
    Members(session.gate).remove(session.owner, address)


def _subject(name: str) -> str:
    return f"provider's group {name}"


def _group(name: str, state: Context) -> Described | None:
    mapping = state.get(mappings.Mapping.key(provider_group=name))
    return describe.standing(mapping) if mapping else None


def _left_group(name: str, state: Context) -> Described | None:
    if (group := _group(name, state)) is None:
        return None
    members = [it.address for it in state.query(Person.within()) if it.provider_groups == [name]]
    return group | ({"removes": members} if members else {})


def _map(name: str, standing: Standing, session: Session) -> None:
    mappings.add(session.gate, session.owner, name, standing.role, standing.groups)


def _unmap(name: str, session: Session) -> None:
    mappings.remove(session.gate, session.owner, name)
