"""The policy: ordered rules, of which the first match decides. Live calls and backtests use it."""

import math
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Annotated, Any, Literal, NamedTuple, Protocol

import jmespath
from pydantic import Field

from greenroom.base.errors import Refusal
from greenroom.gate.policy.budgets import Budget, Charge, Expression
from greenroom.gate.policy.routing import Escalate, Reviewers, Routing
from greenroom.gate.values.arguments import Input

Effect = Literal["auto_approve", "review", "deny"]
Names = Annotated[list[Annotated[str, Field(max_length=64)]], Field(min_length=1, max_length=50)]

MOST_RULES = 100
# How many of a token's latest verdicts on a tool count as evidence.
WINDOW = 100
_Z = 1.959964  # 95%, two-sided


def wilson(approved: int, reviews: int) -> float:
    """The lower bound of the Wilson score interval for the share approved."""
    if not reviews:
        return 0.0
    spread = _Z * math.sqrt(approved * (reviews - approved) / reviews + _Z**2 / 4)
    return max(0.0, (approved + _Z**2 / 2 - spread) / (reviews + _Z**2))


class Earned(Input):
    min_reviews: int = Field(35, ge=1, le=WINDOW)
    min_ratio: float = Field(0.9, gt=0, le=1)
    spot_check: float = Field(0.1, ge=0, le=1)

    def met_by(self, verdicts: str) -> bool:
        """`verdicts` has a `1` for each approved unchanged and a `0` for each of the others."""
        bound = wilson(verdicts.count("1"), len(verdicts))
        return len(verdicts) >= self.min_reviews and bound >= self.min_ratio


class _Pack(Protocol):
    @property
    def agent_types(self) -> list[str]: ...


class RuledTool(Protocol):
    """What a policy can know of a tool."""

    @property
    def name(self) -> str: ...
    @property
    def pack(self) -> _Pack: ...
    @property
    def agent_type(self) -> str | None: ...
    @property
    def writes(self) -> bool: ...
    @property
    def consequential(self) -> bool: ...
    @property
    def external(self) -> bool: ...
    @property
    def people_only(self) -> bool: ...
    @property
    def editable(self) -> list[str]: ...
    @property
    def arguments_schema(self) -> dict[str, Any]: ...


class Facts(NamedTuple):
    """What a rule can see of a call."""

    tool: RuledTool
    token_id: str
    token_name: str
    arguments: dict[str, Any]
    proposal_data: dict[str, Any]

    @property
    def call(self) -> dict[str, Any]:
        """What a rule's expressions are evaluated on."""
        return {"arguments": self.arguments, "proposal_data": self.proposal_data}


class Rule(Input):
    name: str = Field(min_length=1, max_length=64)
    effect: Effect
    tools: Names | None = None
    agent_types: Names | None = None
    tokens: Names | None = None
    consequential: bool | None = None
    external: bool | None = None
    when: Expression | None = None
    earned: Earned | None = None
    budget: Budget | None = None
    # The arguments that a reviewer may change. None means all.
    editable: Annotated[list[Annotated[str, Field(max_length=64)]], Field(max_length=50)] | None = (
        None
    )
    expires_after_seconds: Annotated[int, Field(ge=1, le=30 * 86_400)] | None = None
    reviewers: Reviewers | None = None
    approvals: Annotated[int, Field(ge=1, le=5)] | None = None
    escalate: Escalate | None = None
    not_sponsor: bool | None = None
    require_justification: bool | None = None

    @property
    def routes(self) -> bool:
        return bool(self.reviewers or self.approvals or self.escalate or self.not_sponsor)

    @property
    def reads_preview(self) -> bool:
        return "proposal_data" in (self.when or "")

    def routing(self, since: datetime, sponsor: str | None) -> Routing:
        escalate = self.escalate
        return Routing(
            reviewers=self.reviewers,
            approvals=self.approvals or 1,
            escalates_at=since + timedelta(seconds=escalate.after_seconds) if escalate else None,
            escalates_to=escalate.to if escalate else None,
            excluded=sponsor if self.not_sponsor else None,
        )

    def covers(self, tool: RuledTool) -> bool:
        if not tool.writes:
            # A rule covers a read only if it names the tool, so rules meant for writes never block
            # reads.
            types = self.agent_types is None or {*self.agent_types} & {*tool.pack.agent_types}
            return self.effect == "deny" and tool.name in (self.tools or ()) and bool(types)
        return (
            (self.tools is None or tool.name in self.tools)
            and (self.agent_types is None or tool.agent_type in self.agent_types)
            and self.consequential in (None, tool.consequential)
            and self.external in (None, tool.external)
        )

    def holds(self, facts: Facts) -> bool:
        if self.when is None:
            return True
        value = jmespath.search(self.when, facts.call)
        # JMESPath's own idea of truth, in which zero is true.
        return value is not False and value not in (None, "", [], {})


class Verdict(NamedTuple):
    effect: Effect
    rule: Rule | None = None
    spot_check: bool = False
    # What an automatic approval takes from the rule's budget.
    charge: Charge | None = None
    # Why a call that its rule would approve waits for a person.
    held_because: str | None = None

    def why_denied(self, freeze: object) -> str:
        return f"The policy rule {self.rule.name} denies this call." if self.rule else str(freeze)

    def refusal(self, freeze: object, proposal_id: str | None = None) -> Refusal:
        advice = (
            "Do not retry it; only an admin can change the policy."
            if self.rule
            else "(Do not retry until a person lifts the freeze.)"
        )
        return Refusal("denied", f"{self.why_denied(freeze)} {advice}", proposal_id=proposal_id)

    def within_budget(
        self, facts: Facts, now: datetime, spent: Callable[[Charge], Decimal]
    ) -> "Verdict":
        """The verdict, once its rule's budget is counted."""
        if not (self.effect == "auto_approve" and self.rule and (budget := self.rule.budget)):
            return self
        charge = budget.charge(self.rule.name, facts.call, facts.token_id, now)
        if isinstance(charge, str):
            why = f"The rule {self.rule.name} cannot count this against its budget: {charge}."
        elif (used := spent(charge)) + charge.amount > budget.limit:
            why = (
                f"The rule {self.rule.name} has used {used:f} of its budget of {budget.max} for "
                f"this {budget.per}, and this call needs {charge.amount:f}."
            )
        else:
            return self._replace(charge=charge)
        return Verdict("review", self.rule, held_because=why)


class Policy(Input):
    rules: list[Rule] = Field(max_length=MOST_RULES)

    @property
    def preset(self) -> str | None:
        return next((name for name in PRESETS if self == preset(name)), None)

    @property
    def frozen(self) -> bool:
        """Whether it denies every call, whatever it is."""
        first = self.rules[0].model_dump(exclude={"name"}, exclude_none=True) if self.rules else {}
        return first == {"effect": "deny"}

    @property
    def routes(self) -> bool:
        return any(rule.routes for rule in self.rules)

    def routing_rules(self, facts: Facts) -> Iterator[Rule]:
        """The first rule that matches, and any before it whose condition breaks.

        So a broken condition cannot hide a stricter rule behind it, and neither can a deny rule.
        """
        for rule in self.covering(facts.tool, facts.token_id, facts.token_name):
            try:
                matches = rule.effect != "deny" and rule.holds(facts)
            except Exception:
                yield rule
                continue
            if matches:
                yield rule
                return

    def editable(self, facts: Facts) -> list[str] | None:
        """The arguments that a reviewer may change. Only a rule that asks for review
        limits them.
        """
        for rule in self.covering(facts.tool, facts.token_id, facts.token_name):
            decides = rule.editable is not None or rule.effect != "auto_approve"
            if decides and _apply(rule, facts, "", 1):
                return rule.editable
        return None

    def covering(self, tool: RuledTool, token_id: str, token_name: str) -> Iterator[Rule]:
        """The rules that can match this token's calls of this tool."""
        for rule in self.rules:
            named = rule.tokens is None or token_id in rule.tokens or token_name in rule.tokens
            if named and rule.covers(tool):
                yield rule
                if rule.when is None:
                    return

    def denies_outright(self, facts: Facts) -> bool:
        """Whether the call is denied whatever its preview turns out to be."""
        for rule in self.covering(facts.tool, facts.token_id, facts.token_name):
            if rule.reads_preview and rule.effect != "deny":
                return False
            if not rule.reads_preview:
                verdict = _apply(rule, facts, "", 1)
                if verdict:
                    return verdict.effect == "deny"
        return False

    def decide(self, facts: Facts, verdicts: str = "", draw: float = 1) -> Verdict:
        """`draw` is uniform in [0, 1) and picks the spot checks; 1 picks none."""
        rules = self.covering(facts.tool, facts.token_id, facts.token_name)
        found = (_apply(rule, facts, verdicts, draw) for rule in rules)
        return next(filter(None, found), Verdict("review"))


def _apply(rule: Rule, facts: Facts, verdicts: str, draw: float) -> Verdict | None:
    try:
        if not rule.holds(facts):
            return None
    except Exception:  # JMESPath lets Python's own errors through, such as comparing 1 with 'a'.
        return Verdict("review", rule)
    if rule.earned and not rule.earned.met_by(verdicts):
        return Verdict("review", rule)
    if rule.earned and draw < rule.earned.spot_check:
        return Verdict("review", rule, spot_check=True)
    return Verdict(rule.effect, rule)


PRESETS: dict[str, list[dict[str, Any]]] = {
    "supervised": [
        {"name": "consequential", "consequential": True, "effect": "review"},
        {"name": "routine", "effect": "auto_approve"},
    ],
    "open": [
        {"name": "external", "external": True, "effect": "review"},
        {"name": "open", "effect": "auto_approve"},
    ],
    "strict": [{"name": "strict", "effect": "review"}],
    "frozen": [{"name": "frozen", "effect": "deny"}],
}


def preset(name: str) -> Policy:
    return Policy.model_validate({"rules": PRESETS[name]})
