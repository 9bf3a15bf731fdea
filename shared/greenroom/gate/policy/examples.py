"""A policy's `tests`: example calls, each with the effect that it must get."""

from collections.abc import Iterator
from datetime import UTC, datetime
from decimal import Decimal
from typing import Annotated, Any

from pydantic import ConfigDict, Field

from greenroom.base.errors import Refusal
from greenroom.gate.policy import reasons
from greenroom.gate.policy.checks import Known, Mistake, is_gated, nearest
from greenroom.gate.policy.conditions import Checker
from greenroom.gate.policy.facts import Facts
from greenroom.gate.policy.rules import Effect, Names, Policy, Verdict
from greenroom.gate.values.arguments import Input, as_sent, validate

MOST_TESTS = 200
# A test meets an unused budget, so the time makes no difference.
_SOME_TIME = datetime(2000, 1, 1, tzinfo=UTC)

_Name = Annotated[str, Field(min_length=1, max_length=64)]


class Example(Input):
    model_config = ConfigDict(str_strip_whitespace=False)

    name: Annotated[str, Field(max_length=200)] | None = None
    tool: _Name
    arguments: dict[str, Any] = Field(default_factory=dict)
    expect: Effect
    # The rule that must decide.
    rule: _Name | None = None
    token: _Name | None = None
    proposal_data: dict[str, Any] | None = None
    # What the token has just read.
    after_reading: Names | None = None

    def failures(self, policy: Policy, known: Known) -> Iterator[Mistake]:
        tools = {tool.name: tool for tool in known.tools if is_gated(tool)}
        for field, names in (("tool", [self.tool]), ("after_reading", self.after_reading or [])):
            for name in (each for each in names if each not in tools):
                near = nearest(name, (tool.name for tool in known.own_tools if is_gated(tool)))
                yield Mistake(field, f"{name} is not one of the tools here. {near}")
                return
        tool, token = tools[self.tool], self.token or ""
        checker = Checker([tool])
        for root, sent in ("arguments", self.arguments), ("proposal_data", self.proposal_data):
            for path in (it for it in _paths(sent or {}) if not checker.has(root, it)):
                name, near = ".".join(path)[:200], checker.nearest(root, path)
                yield Mistake(root, f"{tool.name} has no {name} ({near}).")
        try:
            arguments = as_sent(validate(tool.input, self.arguments))
        except Refusal as refusal:
            yield Mistake("arguments", refusal.message)
            return
        reads = dict.fromkeys(self.after_reading or (), 0)
        facts = Facts(tool, token, token, arguments, self.proposal_data or {}, reads)
        verdict = _verdict(policy, facts)
        decider = verdict.rule.name if verdict.rule else None
        got = f"{verdict.effect} from {f'the rule {decider}' if decider else 'no rule'}"
        why = f" {verdict.held_because}" if verdict.held_because else ""
        if verdict.effect != self.expect:
            yield Mistake("expect", f"it expects {self.expect}, and gets {got}.{why}")
        if self.rule not in (None, decider):
            yield Mistake("rule", f"it expects the rule {self.rule}, and gets {got}.{why}")


class WrittenPolicy(Policy):
    """A policy with its tests. They stay in its source, so that no call has to load them."""

    tests: Annotated[list[Example], Field(max_length=MOST_TESTS)] | None = None


def _verdict(policy: Policy, facts: Facts) -> Verdict:
    verdict = policy.decide(facts)
    if not facts.tool.writes:
        return Verdict("deny" if verdict.rule else "auto_approve", verdict.rule)
    verdict = verdict.within_budget(facts, _SOME_TIME, lambda _: Decimal(0))
    return reasons.explained(policy, facts, verdict)


def _paths(arguments: dict[str, Any]) -> Iterator[list[str]]:
    for name, value in arguments.items():
        yield [name]
        if isinstance(value, dict):
            yield from ([name, *inner] for inner in _paths(value))
