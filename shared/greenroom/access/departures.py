"""Removing a person, which ends every secret that they were shown."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from greenroom.access.accounts import Account, plan_ending
from greenroom.access.token_plans import revocation
from greenroom.access.token_records import Grant, RunnerKey, Token, hash_parameter
from greenroom.base.aws.parameters import Parameters
from greenroom.gate.context import Context
from greenroom.gate.gate import Gate
from greenroom.gate.model.plans import Plan
from greenroom.gate.storage.people import Person
from greenroom.gate.storage.principal import Principal
from greenroom.gate.values.arguments import Model

# A transaction holds 100 items. A revocation takes three of them, and heads take up to 16.
_PER_COMMIT = 25


class Secret(Model):
    """Names a secret, and does not hold it."""

    # An `earlier secret` is one that a rotation replaced, and whose overlap has not ended.
    kind: Literal["token", "OAuth grant", "runner token", "earlier secret", "personal connection"]
    # A token's id, or the name of a runner's key or of an account.
    id: str
    name: str


class Departure(Model):
    """What removing a person does."""

    person: Person
    revokes: list[Secret]
    # These do not record who was shown them, and they keep working.
    unknown: list[Secret]


def departure(state: Context, person: Person) -> Departure:
    # Expired tokens count too, since a later expiry would revive their secrets.
    tokens = [each for each in state.query(Token.within()) if not each.revoked_at]
    holders = [
        (token.sponsor, Secret(kind="OAuth grant", id=token.id, name=token.name))
        if token.client
        else (token.shown_to, Secret(kind="token", id=token.id, name=token.name))
        for token in sorted(tokens, key=lambda each: each.created_at)
    ]
    rotated = [each for each in tokens if each.rotated_at and each.shown_to != person.address]
    holders += [
        (person.address, Secret(kind="earlier secret", id=grant.id, name=grant.token.name))
        for grant in state.get_many(Grant.key(id=each.id) for each in rotated)
        if grant.earlier_secrets(person.address, state.now)
    ]
    own = {it.name: it for it in state.query(Account.within()) if it.person == person.address}
    holders += [
        (key.shown_to, Secret(kind="runner token", id=key.name, name=key.connection))
        for key in state.query(RunnerKey.within())
        if key.name not in own
    ]
    holders += [
        (person.address, Secret(kind="personal connection", id=name, name=account.connection))
        for name, account in own.items()
    ]
    return Departure(
        person=person,
        revokes=[secret for holder, secret in holders if holder == person.address],
        unknown=[secret for holder, secret in holders if holder is None],
    )


def remove(
    gate: Gate, actor: Principal, action: str, who: Callable[[Context], Person | None]
) -> Departure | None:
    """Remove whoever `who` names within the commit, if it names anyone.

    Many tokens take several commits. The person goes in the last one, so that a removal which is
    interrupted can be run again.
    """
    ended: list[Secret] = []
    while True:
        leaving: Departure | None = gate.commit(actor, action, partial(plan_removal, who=who))
        if leaving is None:
            return None
        for secret in leaving.revokes[:_PER_COMMIT]:
            ended.append(secret)
            if secret.kind == "token":
                Parameters(gate.aws).delete(hash_parameter(secret.id))
        if len(leaving.revokes) <= _PER_COMMIT:
            return leaving.model_copy(update={"revokes": ended})


def plan_removal(state: Context, who: Callable[[Context], Person | None]) -> Plan:
    if (person := who(state)) is None:
        return Plan()
    leaving = departure(state, person)
    steps = [_ending(state, each, person) for each in leaving.revokes[:_PER_COMMIT]]
    if len(leaving.revokes) <= _PER_COMMIT:
        summary = f"Removed {person.address}, who was {standing(person.role, person.groups)}."
        steps.insert(0, Plan(summary=summary, delete=[person.ref]))
    return Plan(
        result=leaving,
        summary=" ".join(step.summary for step in steps),
        save=[record for step in steps for record in step.save],
        delete=[ref for step in steps for ref in step.delete],
        jobs=[job for step in steps for job in step.jobs],
        writes=[write for step in steps for write in step.writes],
    )


def standing(role: str, groups: list[str]) -> str:
    return f"{role} in {', '.join(groups)}" if groups else role


def _ending(state: Context, secret: Secret, person: Person) -> Plan:
    if secret.kind == "personal connection":
        account = state.get(Account.key(name=secret.id))
        assert account
        return plan_ending(account)
    if secret.kind == "runner token":
        summary = f"Revoked the runner token of {secret.name}."
        return Plan(summary=summary, delete=[RunnerKey.key(name=secret.id)])
    token, grant = state.get(Token.key(id=secret.id)), Grant.key(id=secret.id)
    assert token
    if secret.kind != "earlier secret":
        return revocation(state, token)
    kept = state.get(grant)
    assert kept
    theirs = kept.earlier_secrets(person.address, state.now)
    kept.hashes = {each: end for each, end in (kept.hashes or {}).items() if each not in theirs}
    summary = f"Ended the overlap of {token.name} ({token.id})."
    return Plan(summary=summary, writes=[kept.rewrite(state)])
