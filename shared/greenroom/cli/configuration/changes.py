"""Finding what a file would change, with every check, and then changing it."""

import difflib
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from greenroom.access import policies
from greenroom.access.sso import mappings
from greenroom.access.token_records import hash_parameter
from greenroom.app import App
from greenroom.base.aws.parameters import Parameters
from greenroom.base.errors import Refusal
from greenroom.cli.configuration import connections, describe, people, tokens
from greenroom.cli.configuration.draft import Draft
from greenroom.cli.configuration.source import Source
from greenroom.cli.configuration.steps import (
    VIA,
    AsShown,
    Borrowing,
    Rehearsal,
    Reveal,
    Session,
    Step,
    changed_meanwhile,
)
from greenroom.gate.policy.rules import preset
from greenroom.gate.storage.people import Person
from greenroom.gate.storage.principal import OUTSIDE, Address, Principal
from greenroom.gate.storage.workspace import Workspace

_FIRST_POLICY = "supervised"


@dataclass(frozen=True)
class Changes:
    workspace_id: str
    # The workspace as it was compared, or None if it is to be created.
    basis: describe.Described | None
    steps: list[Step]
    waiting: list[str]
    notes: list[str]

    @property
    def are_any(self) -> bool:
        return self.basis is None or bool(self.steps)

    def listed(self) -> list[dict[str, Any]]:
        """One for each subject, however many steps it takes. A removal always stands apart."""
        found: dict[tuple[str, bool], dict[str, Any]] = {}
        if self.basis is None:
            subject = f"workspace {self.workspace_id}"
            found[subject, False] = {"subject": subject, "before": None, "after": {}}
        for step in self.steps:
            first = {"subject": step.subject, "before": step.before}
            found.setdefault((step.subject, step.prunes), first)["after"] = step.after
        return list(found.values())

    def lines(self) -> Iterator[str]:
        for change in self.listed():
            subject, before, after = change.values()
            verb = "Add" if before is None else "Remove" if after is None else "Change"
            yield f"{verb} the {subject}"
            yield from _difference(before, after)


def _difference(before: Any, after: Any, path: str = "") -> Iterator[str]:
    """Each value that differs, under its whole name, so that it is plain which tool is meant."""
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            yield from _difference(
                before.get(key), after.get(key), f"{path}.{key}" if path else key
            )
    elif before != after:
        old, new = (_lines(each, path) for each in (before, after))
        lines = list(difflib.unified_diff(old, new, lineterm=""))[3:]
        yield from ("    …" if it.startswith("@@") else f"  {it[0]} {it[1:]}" for it in lines)


def _lines(value: Any, path: str) -> list[str]:
    if value is None or not (value or path):
        return []
    if isinstance(value, str) and not path:
        return value.splitlines()
    return describe.as_text({path: value} if path else value).splitlines()


def find(app: App, source: Source, prune: bool, variables: Mapping[str, str] | None) -> Changes:
    """Rehearse the whole file, and raise `Invalid` for anything that would be refused."""
    id = source.wanted.workspace
    with closing(Borrowing(app.upstream)) as upstream:
        rehearsal = Session(Rehearsal(app.gate, upstream), upstream, id)
        if (basis := _basis(rehearsal)) is None:
            _pretend_created(rehearsal)
        draft = Draft(source, rehearsal, prune, variables)
        tokens.add_removals(draft)
        connections.add_removals(draft)
        people.add_steps(draft)
        # The policy is checked last, against all that it names. It is saved here, so that no new
        # tool or token is ever under the old one.
        place = len(draft.steps)
        _add_settings(draft)
        connections.add_steps(draft)
        tokens.add_steps(draft)
        others = len(draft.steps)
        _add_policy(draft)
        tokens.note_orphaned_rules(draft)
    steps = [*draft.steps[:place], *draft.steps[others:], *draft.steps[place:others]]
    waiting = [f"The tools of {it} are not listed yet. {how}" for it, how in draft.waiting.items()]
    return Changes(id, basis, steps, waiting, draft.notes)


def make(app: App, changes: Changes, reveal: Reveal) -> None:
    """Each step is a commit of its own, so one that was not reached is found by the next run."""
    session = Session(app.gate, app.upstream, changes.workspace_id, reveal)
    if changes.are_any and _basis(session) != changes.basis:
        raise changed_meanwhile("Nothing was applied. The workspace")
    if changes.basis is None:
        app.workspaces.create(changes.workspace_id, [], _FIRST_POLICY, via=VIA)
    _finish_earlier(session)
    for done, step in enumerate(changes.steps):
        try:
            step.run(replace(session, gate=AsShown(app.gate, step)))
        except Refusal as refusal:
            where = f"Stopped at the {step.subject}, after {done} of {len(changes.steps)} steps."
            raise Refusal(refusal.code, f"{where} {refusal.message}") from None
    session.tokens.readdress(session.owner)


def _finish_earlier(session: Session) -> None:
    """What follows a commit, which a run that was killed may not have reached."""
    state = session.state()
    session.tokens.readdress(state.caller)
    for id in state.workspace.recently_revoked or ():
        Parameters(session.gate.aws).delete(hash_parameter(id))
    for person in list(state.query(Person.within())):
        if person.provider_groups:
            mappings.apply(session.gate, state.caller, person.address, person.provider_groups)


def _basis(session: Session) -> describe.Described | None:
    exists = session.gate.view(OUTSIDE).get(Address.key(id=session.workspace_id))
    return describe.workspace(session.state()) if exists else None


def _pretend_created(rehearsal: Session) -> None:
    id, now = rehearsal.workspace_id, rehearsal.gate.aws.clock.now()
    workspace = Workspace(id=id, name=id, packs=[], policy=preset(_FIRST_POLICY), created_at=now)
    address = workspace.address(rehearsal.gate.random.randbytes(8).hex())
    rehearsal.gate.view(Principal.owner(address)).stage([workspace, address])


def _add_settings(draft: Draft) -> None:
    wanted, present = draft.source.wanted.settings, describe.settings(draft.rehearsal.state())
    if changes := {
        key: it for key, it in wanted.items() if key not in present or present[key] != it
    }:
        with draft.source.at("settings"):
            draft.add(
                "settings", describe.settings, lambda it: it.workspaces.change(it.owner, changes)
            )


def _add_policy(draft: Draft) -> None:
    source, state = draft.source, draft.rehearsal.state()
    if (typed := source.policy()) is None or (typed == describe.policy(state) and not draft.steps):
        return
    try:
        policy = policies.read(state, typed, unlisted=draft.waiting)
        plan = partial(policies.plan_policy, wanted=policy, source=typed, based_on=None)
        draft.add(
            "policy", describe.policy, lambda it: it.gate.commit(it.owner, "policy.set", plan)
        )
    except Refusal as refusal:
        raise source.invalid(source.policy_line(refusal), f"policy: {refusal.message}") from None
