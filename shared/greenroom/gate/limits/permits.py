"""Permits: a person's leave for one token to make more calls of one tool, for a while.

A use is counted in the commit that approves the call, on the condition that the permit is
unchanged. So the count is exact in any lane, and no use commits after a revocation.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from greenroom.base.aws.items import Item
from greenroom.gate.authorize import Routed, allows, own
from greenroom.gate.context import Context
from greenroom.gate.policy import token_names
from greenroom.gate.policy.expressions import has_parent_step, path_within
from greenroom.gate.policy.facts import Facts
from greenroom.gate.policy.routing import SPONSOR
from greenroom.gate.policy.rules import PermitUse, Verdict
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.records import Record
from greenroom.gate.values.arguments import Model
from greenroom.gate.values.canonical import digest


class Bound(Model):
    """What one argument is held to. It has one of `same`, `within` and `at_most`."""

    path: list[str]
    # A digest, so that the value itself stays where it can be masked and erased.
    same: str | None = None
    within: str | None = None
    at_most: int | float | None = None

    def admits(self, arguments: dict[str, Any], salt: str) -> bool:
        found = values_at(arguments, self.path)
        match found:
            case _ if self.same:
                return digest([salt, found]) == self.same
            case [str(path)] if self.within is not None:
                return path_within(path, self.within) and not has_parent_step(path)
            case [int() | float() as number] if self.at_most is not None:
                return not isinstance(number, bool) and number <= self.at_most
        return False


class Permit(Model):
    # That of the proposal with which it was given.
    id: str
    given_by: str
    seat: str | None = None
    given_at: datetime
    expires_at: datetime
    policy_version: int
    calls: int
    used: int = 0
    bounds: list[Bound]

    def admits(self, arguments: dict[str, Any]) -> bool:
        return all(bound.admits(arguments, self.id) for bound in self.bounds)

    def giver(self, state: Context) -> Principal | None:
        """As they are now. None if the permit has ended, for any reason."""
        from greenroom.gate.storage.people import find_person  # Routine writes never load it.

        is_current = self.policy_version == state.workspace.policy_version
        if not (is_current and state.now < self.expires_at and self.used < self.calls):
            return None
        person, seat = find_person(state, self.given_by)
        is_able = person and seat == self.seat and allows(person, "proposals.decide", own(person))
        return person if is_able else None


class Permits(Record):
    """One token's permits for one tool, oldest first, so that a call finds them in one read."""

    partition = "permits"
    sort = "{token_id}#{tool}"
    sparse = True
    laned = True

    token_id: str
    token_name: str
    tool: str
    permits: list[Permit]

    def attributes(self) -> Item:
        return {"ttl": int(max(each.expires_at for each in self.permits).timestamp())}


def values_at(arguments: dict[str, Any], path: Iterable[str]) -> list[Any]:
    """The value, in a list that is empty if there is none, since null is a value too."""
    value: Any = arguments
    for name in path:
        if not (isinstance(value, dict) and name in value):
            return []
        value = value[name]
    return [value]


def obstacle(state: Context, facts: Facts, giver: Principal, sponsor: str | None) -> str | None:
    """Why no permit of this person's can approve this call, whatever its terms."""
    from greenroom.gate.storage.people import stand_in  # Routine writes never load it.

    policy = state.workspace.policy
    verdict = policy.decide(facts)
    if verdict.effect == "deny" or verdict.unjudged or facts.unknown:
        return verdict.held_because or "The policy does not let this call run."
    # Wherever it stands, since the rule above it may be there only to route the call.
    for rule in policy.rules_for(facts.tool):
        watches = rule.after_reading and rule.names_token(facts.token_id, facts.token_name)
        if watches and rule.may_hold(facts):
            return f"The rule {rule.name} asks about each call after what this token has read."
    rules, issuer = list(policy.routing_rules(facts)), token_names.issuer(facts.token_name)
    if not (rules or allows(giver, "proposals.decide", Routed(None, None, True, issuer))):
        return "No rule sends such calls to you."
    for rule in rules:
        if rule.permits is False:
            return f"The rule {rule.name} allows no permits."
        if (rule.approvals or 1) > 1:
            return f"The rule {rule.name} needs {rule.approvals} people for each call."
        routing = rule.routing(state.now, sponsor)
        routing = routing.naming(stand_in(state, sponsor)) if routing.names(SPONSOR) else routing
        routed = Routed(routing.reviewers, routing.excluded, True, issuer)
        if not allows(giver, "proposals.decide", routed):
            return f"The rule {rule.name} sends such calls to other people."
    return None


def applied(
    state: Context, writes: Mapping[int, Facts], verdicts: Mapping[int, Verdict]
) -> dict[int, Verdict]:
    """The verdicts of one call's writes, with each that a permit covers approved."""
    taken: Counter[str] = Counter()

    def permitted(facts: Facts, verdict: Verdict) -> Verdict:
        ref = Permits.key(token_id=facts.token_id, tool=facts.tool.name)
        kept = state.peek(ref) if verdict.effect == "review" and not verdict.unjudged else None
        for permit in kept.permits if kept else ():
            fits = permit.used + taken[permit.id] < permit.calls and permit.admits(facts.arguments)
            giver = fits and permit.giver(state)
            if giver and not obstacle(state, facts, giver, state.caller.sponsor):
                taken[permit.id] += 1
                use = PermitUse(permit.id, permit.given_by, facts.tool.name)
                return Verdict("auto_approve", verdict.rule, permit=use)
        return verdict

    return {number: permitted(writes[number], each) for number, each in verdicts.items()}


def spend(state: Context, token_id: str, uses: Iterable[PermitUse]) -> str | None:
    """Count the uses that `applied` found room for, and return what the audit log should say."""
    said = []
    for use, times in Counter(uses).items():
        kept = state.get(Permits.key(token_id=token_id, tool=use.tool))
        assert kept
        [permit] = (each for each in kept.permits if each.id == use.id)
        permit.used += times
        state.stage([kept])
        said.append(
            f"Allowed by {use.by}: call {permit.used} of {permit.calls} of permit {use.id}."
        )
    return " ".join(said) or None
