"""A workspace's policy and its past versions, each kept as it was typed."""

from collections.abc import Collection, Iterator
from datetime import datetime
from functools import partial
from typing import Any

from greenroom.access.shortfalls import shortfalls
from greenroom.access.token_records import WEBMCP, Token
from greenroom.access.tokens import Tokens
from greenroom.base.errors import Refusal
from greenroom.base.plain_yaml import as_text
from greenroom.gate.authorize import allows, own
from greenroom.gate.context import Context
from greenroom.gate.gate import Gate
from greenroom.gate.model.jobs import Resume
from greenroom.gate.model.plans import Plan
from greenroom.gate.policy import token_names
from greenroom.gate.policy.checks import Known
from greenroom.gate.policy.examples import WrittenPolicy
from greenroom.gate.policy.parser import as_yaml, read_policy
from greenroom.gate.policy.rules import PRESETS, Policy
from greenroom.gate.storage.people import Person
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.records import Record
from greenroom.gate.storage.workspace import Workspace

Source = str | bytes | dict[str, Any]


class PolicyVersion(Record):
    partition = "policy-versions"
    sort = "{version:09d}"

    version: int
    source: str
    preset: str | None
    # None for a policy that was saved before versions were kept.
    author: str | None = None
    at: datetime | None = None


def read(
    state: Context, source: Source, *, new: bool = False, unlisted: Collection[str] = ()
) -> WrittenPolicy:
    """Check a policy against the state's workspace, which is `new` if it is not stored yet."""
    catalogue = state.catalogue
    deployed = catalogue.tools(catalogue.names)
    if new:
        return read_policy(source, Known(deployed, catalogue.tools(state.caller.workspace.packs)))
    tokens, tools = list(state.query(Token.within())), state.tools()
    names = {*token_choices(state, tokens), *(each.id for each in tokens)}
    return read_policy(source, Known([*deployed, *tools], tools, names), unlisted)


def token_choices(state: Context, tokens: list[Token]) -> list[str]:
    """The names by which a rule can pick tokens. None is a name that a member has chosen."""
    people = (each.principal(state.caller.workspace) for each in state.query(Person.within()))
    issuers = {each.name for each in people if allows(each, "tokens.manage", own(each))}
    issuers |= {str(each.sponsor) for each in tokens if each.self_issued}
    return [
        *sorted({each.name for each in tokens if not each.self_issued}),
        WEBMCP,
        token_names.SELF_ISSUED,
        *map(token_names.all_of, sorted(issuers)),
    ]


def check_staffed(state: Context, policy: Policy) -> None:
    if short := shortfalls(state, policy):
        raise Refusal("invalid_input", f"{short[0]} Add the people first, then save the policy.")


def version_of(state: Context, workspace: Workspace, source: Source) -> PolicyVersion:
    typed = None if isinstance(source, dict) else as_text(source)
    if typed is None or typed.strip().lower() in PRESETS:
        typed = as_yaml(workspace.policy)
    return PolicyVersion(
        version=workspace.policy_version,
        source=typed,
        preset=workspace.policy.preset,
        author=state.caller.actor,
        at=state.now,
    )


def current(state: Context) -> PolicyVersion:
    version, policy = state.workspace.policy_version, state.workspace.policy
    kept = state.get(PolicyVersion.key(version=version))
    return kept or PolicyVersion(version=version, source=as_yaml(policy), preset=policy.preset)


def history(state: Context, limit: int, before: int | None = None) -> Iterator[PolicyVersion]:
    """Newest first."""
    latest = current(state)
    if before is None or before > latest.version:
        yield latest
        before, limit = latest.version, limit - 1
    after = PolicyVersion.key(version=before).key.sk
    yield from state.query(PolicyVersion.within(), reverse=True, after=after, limit=limit)


def save(
    gate: Gate, caller: Principal, source: Source, based_on: int | None = None, note: str = ""
) -> Workspace:
    """Save a new version. With `based_on`, refuse if that is no longer the one in force."""
    policy = read(gate.view(caller), source)
    plan = partial(plan_policy, wanted=policy, source=source, based_on=based_on, note=note)
    workspace: Workspace = gate.commit(caller, "policy.set", plan)
    Tokens(gate).readdress(Principal.owner(workspace.address(caller.workspace.scope)))
    return workspace


def plan_policy(
    state: Context, wanted: Policy, source: Source, based_on: int | None, note: str = ""
) -> Plan:
    check_staffed(state, wanted)
    old = current(state)
    if based_on not in (None, old.version):
        message = (
            f"{old.author or 'Someone'} has saved version {old.version}, and this is a change "
            f"to version {based_on}. Nothing was saved. Make your change to the newer one."
        )
        raise Refusal("conflict", message, details={"version": old.version})
    version = old.version + 1
    saved = state.workspace.model_copy(update={"policy": wanted, "policy_version": version})
    return Plan(
        result=saved,
        summary=f"Policy version {version}: {wanted.preset or 'custom rules'}.{note}",
        save=[
            saved,
            saved.address(state.caller.workspace.scope),
            old,
            version_of(state, saved, source),
        ],
        jobs=[Resume()] if state.workspace.frozen and not saved.frozen else [],
    )


def restore(gate: Gate, caller: Principal, version: int, based_on: int | None = None) -> Workspace:
    """Save an earlier version again, as the newest."""
    found = next(history(gate.view(caller), 1, version + 1), None) if version > 0 else None
    if found is None or found.version != version:
        raise Refusal(
            "not_found", f"No policy version {version} is kept. See the policy's history."
        )
    return save(gate, caller, found.source, based_on, f" It restores version {version}.")
