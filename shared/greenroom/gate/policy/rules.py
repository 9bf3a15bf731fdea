"""The policy: ordered rules, of which the first match decides. Live calls and backtests use it."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from greenroom.base.errors import Refusal
from greenroom.gate.policy import expressions, token_names
from greenroom.gate.policy.budgets import BY_TOKEN, Budget, Charge
from greenroom.gate.policy.earned import Earned
from greenroom.gate.policy.expressions import Evaluation, Expression, TooCostly
from greenroom.gate.policy.facts import ANY_TOOL, READS_KEPT, Facts, RuledTool
from greenroom.gate.policy.routing import Escalate, Reviewers, Routing
from greenroom.gate.values.arguments import Input

Effect = Literal["auto_approve", "review", "deny"]
Names = Annotated[list[Annotated[str, Field(max_length=64)]], Field(min_length=1, max_length=50)]
PreviewKind = Literal["exact", "context", "none", "unread"]

MOST_RULES = 100
# The keys that match a tool by what it declares.
TRAITS = ("consequential", "external", "destructive")
PARENT_STEP = "a text that its condition reads has a .. step, which can lead out of any folder"
_PREVIEW = ("proposal_data",)
_UNCLEAR_PATH = "a path that its condition reads is spelt so that it may be in the folder or not"
_NOT_KNOWN = "it reads a value that is not known yet"
_CUT = "Its preview is too large to keep whole, so the rules that read it cannot judge it."


def is_pattern(name: str) -> bool:
    return "*" in name or "?" in name or "[" in name


def is_named(name: str, patterns: Sequence[str]) -> bool:
    return name in patterns or any(fnmatchcase(name, it) for it in patterns if is_pattern(it))


class AfterReading(Input):
    tools: Names
    within_minutes: int = Field(30, ge=1, le=READS_KEPT // timedelta(minutes=1))

    def found_in(self, reads: Mapping[str, int] | None) -> str | None:
        """One of its tools that was read lately enough."""
        lately = (name for name, ago in (reads or {}).items() if ago <= self.within_minutes * 60)
        return next((it for it in lately if it == ANY_TOOL or is_named(it, self.tools)), None)


class NotKnownYet(Exception):
    pass


class Unclear(Exception):
    """A condition's answer cannot be trusted. The message says why, and quotes nothing."""


class Rule(Input):
    name: str = Field(min_length=1, max_length=64)
    effect: Effect
    tools: Names | None = None
    agent_types: Names | None = None
    tokens: Names | None = None
    consequential: bool | None = None
    external: bool | None = None
    destructive: bool | None = None
    undoable: bool | None = None
    preview: Annotated[list[PreviewKind], Field(min_length=1, max_length=4)] | None = None
    reads: bool | None = None
    after_reading: AfterReading | None = None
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
    permits: bool | None = None

    @property
    def routes(self) -> bool:
        return bool(self.reviewers or self.approvals or self.escalate or self.not_sponsor)

    @property
    def reads_preview(self) -> bool:
        return self.undoable is not None or bool(self.preview) or self.when_reads_preview

    @property
    def when_reads_preview(self) -> bool:
        return self.when is not None and expressions.may_read(self.when, _PREVIEW)

    @property
    def is_conditional(self) -> bool:
        """Whether it matches only some calls of the tools and tokens that it covers."""
        return bool(self.when or self.preview or self.after_reading) or self.undoable is not None

    def routing(self, since: datetime, sponsor: str | None) -> Routing:
        escalate = self.escalate
        return Routing(
            reviewers=self.reviewers,
            approvals=self.approvals or 1,
            escalates_at=since + timedelta(seconds=escalate.after_seconds) if escalate else None,
            escalates_to=escalate.to if escalate else None,
            excluded=sponsor if self.not_sponsor else None,
        )

    def names(self, tool: RuledTool) -> bool:
        """Whether its `tools` and `agent_types` allow this tool."""
        if self.tools is not None and not is_named(tool.name, self.tools):
            return False
        if self.agent_types is None:
            return True
        own = [tool.agent_type] if tool.writes else tool.pack.agent_types
        return any(each in self.agent_types for each in own)

    def names_token(self, token_id: str, token_name: str) -> bool:
        tokens = self.tokens
        return tokens is None or any(
            it in tokens for it in token_names.known_as(token_id, token_name)
        )

    def covers(self, tool: RuledTool) -> bool:
        if not tool.writes:
            # A rule must ask for reads, so that one meant for writes never blocks them.
            if self.effect != "deny" or not (self.tools or self.reads):
                return False
            if tool.name in (self.tools or ()):
                return self.names(tool)
            if self.preview or self.undoable is not None:
                return False
        return self.names(tool) and self.differing_trait(tool) is None

    def differing_trait(self, tool: RuledTool) -> str | None:
        return next(
            (it for it in TRAITS if getattr(self, it) not in (None, getattr(tool, it))), None
        )

    def holds(self, facts: Facts) -> bool:
        """Whether a call that it covers matches. Raises if that cannot be told."""
        if self.after_reading and not self.after_reading.found_in(facts.reads):
            return False
        if self.preview or self.undoable is not None:
            if _PREVIEW in facts.unknown:
                raise NotKnownYet
            if self.undoable not in (None, facts.undoable):
                return False
            if self.preview and facts.preview_kind not in self.preview:
                return False
        if facts.unknown and facts.cannot_answer(self.when):
            raise NotKnownYet
        return self.when is None or self._is_met(self.when, facts.call)

    def _is_met(self, when: str, call: dict[str, Any]) -> bool:
        evaluation, approves = Evaluation(), self.effect == "auto_approve"
        met = expressions.is_true(evaluation.result(when, call))
        if met and approves and evaluation.met_parent_step:
            raise Unclear(PARENT_STEP)
        # An answer that lets the call through must hold for both readings of the path.
        in_doubt = evaluation.met_unclear_path and met == approves
        if in_doubt and met != expressions.is_true(Evaluation(loose_paths=True).result(when, call)):
            raise Unclear(_UNCLEAR_PATH)
        return met

    def may_hold(self, facts: Facts) -> bool:
        return _apply(self, facts, "", 1) is not None


class PermitUse(NamedTuple):
    id: str
    by: str
    tool: str


class Verdict(NamedTuple):
    effect: Effect
    rule: Rule | None = None
    spot_check: bool = False
    # What an automatic approval takes from the rule's budget.
    charge: Charge | None = None
    # Why a call that its rule would approve waits for a person.
    held_because: str | None = None
    over_budget: bool = False
    # Whether it waits because a rule could not judge it safely, which no permit overrides.
    unjudged: bool = False
    # The permit that approves a call which its rule would hold.
    permit: PermitUse | None = None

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
        by = None if budget.by == BY_TOKEN else budget.by
        if facts.cannot_answer(budget.sum) or facts.cannot_answer(by):
            return _unjudged(self.rule, _NOT_KNOWN)
        spender = token_names.spender(facts.token_id, facts.token_name)
        charge = budget.charge(self.rule.name, facts.call, spender, now)
        if isinstance(charge, str):
            why = f"The rule {self.rule.name} cannot count this against its budget: {charge}."
        elif (used := spent(charge)) + charge.amount > budget.limit:
            why = (
                f"The rule {self.rule.name} has used {used:f} of its budget of {budget.max} for "
                f"this {budget.per}, and this call needs {charge.amount:f}."
            )
        else:
            return self._replace(charge=charge)
        return Verdict("review", self.rule, held_because=why, over_budget=True)


class Policy(Input):
    rules: list[Rule] = Field(max_length=MOST_RULES)

    @property
    def preset(self) -> str | None:
        return next((name for name in PRESETS if self.rules == preset(name).rules), None)

    @property
    def frozen(self) -> bool:
        """Whether it denies every call, whatever it is."""
        said = [
            rule.model_dump(exclude={"name", "reads"}, exclude_none=True) for rule in self.rules[:1]
        ]
        return said == [{"effect": "deny"}]

    @cached_property
    def watched(self) -> list[AfterReading]:
        return [rule.after_reading for rule in self.rules if rule.after_reading]

    @cached_property
    def _by_tool(self) -> dict[RuledTool, tuple[list[Rule], list[Rule]]]:
        return {}

    @cached_property
    def routes(self) -> bool:
        return any(rule.routes for rule in self.rules)

    def rules_naming(self, tools: Collection[str], agent_types: Collection[str]) -> list[str]:
        """The names of the rules that would be affected if these were taken away."""

        def names(rule: Rule) -> bool:
            named = [*(rule.tools or ()), *(rule.after_reading.tools if rule.after_reading else ())]
            by_type = any(each in agent_types for each in rule.agent_types or ())
            return by_type or any(is_named(tool, named) for tool in tools)

        return [rule.name for rule in self.rules if names(rule)]

    def routing_rules(self, facts: Facts) -> Iterator[Rule]:
        """The first rule that matches, and any before it whose condition breaks.

        So a broken condition cannot hide a stricter rule behind it. Neither can a deny rule, nor
        one with `after_reading`, which an agent can make match at will.
        """
        for rule in self._candidates(facts):
            try:
                matches = rule.effect != "deny" and rule.holds(facts)
            except Exception:
                yield rule
                continue
            if matches:
                yield rule
                if not rule.after_reading:
                    return

    def editable(self, facts: Facts) -> list[str] | None:
        """The arguments that a reviewer may change. Only a rule that asks for review
        limits them.
        """
        for rule in self._candidates(facts):
            decides = rule.editable is not None or rule.effect != "auto_approve"
            if decides and _apply(rule, facts, "", 1):
                return rule.editable
        return None

    def covering(self, tool: RuledTool, token_id: str, token_name: str) -> Iterator[Rule]:
        """The rules that can match this token's calls of this tool."""
        for rule in self.rules_for(tool):
            if rule.names_token(token_id, token_name):
                yield rule
                if not rule.is_conditional:
                    return

    def _candidates(self, facts: Facts) -> list[Rule]:
        """The covering rules, less those before the first match that the arguments rule out."""
        rules = self.covering(facts.tool, facts.token_id, facts.token_name)
        if facts.memo is None:
            return list(rules)
        if (key := (id(self), id(facts.arguments), facts.tool)) not in facts.memo:
            left = []
            for rule in rules:
                if rule.reads_preview or rule.after_reading:
                    left.append(rule)
                elif rule.may_hold(facts):
                    left += [rule, *rules]
            # The two objects are kept too, so that no others can be given their ids.
            facts.memo[key] = left, self, facts.arguments
        return list(facts.memo[key][0])

    def naming(self, tool: RuledTool) -> list[Rule]:
        return self._sifted(tool)[0]

    def rules_for(self, tool: RuledTool) -> list[Rule]:
        return self._sifted(tool)[1]

    def _sifted(self, tool: RuledTool) -> tuple[list[Rule], list[Rule]]:
        """Kept, since one call asks several times, and a container keeps its policies."""
        if tool not in self._by_tool:
            naming = [rule for rule in self.rules if rule.names(tool)]
            self._by_tool[tool] = naming, [rule for rule in naming if rule.covers(tool)]
        return self._by_tool[tool]

    def always_denies(self, tool: RuledTool, token_id: str, token_name: str) -> bool:
        """Whether this token's calls of this tool are denied whatever their arguments."""
        rules = list(self.covering(tool, token_id, token_name))
        has_last_word = bool(rules) and not rules[-1].is_conditional
        return has_last_word and all(rule.effect == "deny" for rule in rules)

    def denies_outright(self, facts: Facts) -> bool:
        """Whether the call is denied whatever its preview turns out to be."""
        for rule in self._candidates(facts):
            if rule.reads_preview and rule.effect != "deny":
                return False
            if not rule.reads_preview:
                verdict = _apply(rule, facts, "", 1)
                if verdict:
                    return verdict.effect == "deny"
        return False

    def decide(self, facts: Facts, verdicts: str = "", draw: float = 1) -> Verdict:
        """`draw` is uniform in [0, 1) and picks the spot checks; 1 picks none."""
        rules = self._candidates(facts)
        found = (_apply(rule, facts, verdicts, draw) for rule in rules)
        verdict = next(filter(None, found), Verdict("review"))
        if verdict.effect == "review" and verdict.rule and verdict.rule.after_reading:
            # An agent must not be able to turn a denial into a question by reading.
            unswayed = self.decide(facts._replace(reads=None))
            verdict = unswayed if unswayed.effect == "deny" else verdict
        is_cut = verdict.effect != "deny" and "not_shown" in facts.proposal_data
        if is_cut and any(rule.when_reads_preview for rule in rules):
            return verdict._replace(effect="review", held_because=_CUT, unjudged=True)
        return verdict


def _apply(rule: Rule, facts: Facts, verdicts: str, draw: float) -> Verdict | None:
    try:
        if not rule.holds(facts):
            return None
    except Unclear as why:
        return _unjudged(rule, str(why))
    except NotKnownYet:
        return _unjudged(rule, _NOT_KNOWN)
    except TooCostly:
        return _unjudged(rule, "its condition takes too much work")
    except Exception:  # The error is not quoted, since it can quote a secret.
        return _unjudged(rule, "its condition met a value that is missing or of another type")
    if rule.earned and not rule.earned.met_by(verdicts):
        return Verdict("review", rule)
    if rule.earned and draw < rule.earned.spot_check:
        return Verdict("review", rule, spot_check=True)
    return Verdict(rule.effect, rule)


def _unjudged(rule: Rule, why: str) -> Verdict:
    held_because = f"The rule {rule.name} cannot judge this call: {why}."
    return Verdict("review", rule, held_because=held_because, unjudged=True)


PRESETS: dict[str, list[dict[str, Any]]] = {
    "supervised": [
        {"name": "consequential", "consequential": True, "effect": "review"},
        {"name": "routine", "effect": "auto_approve"},
    ],
    "open": [
        {"name": "external", "external": True, "effect": "review"},
        {"name": "open", "effect": "auto_approve"},
    ],
    "reversible": [
        {
            "name": "reversible",
            "preview": ["exact"],
            "undoable": True,
            "destructive": False,
            "effect": "auto_approve",
            "budget": {"max": 100, "per": "hour", "by": "token"},
        },
        {"name": "the-rest", "effect": "review"},
    ],
    "strict": [{"name": "strict", "effect": "review"}],
    "frozen": [{"name": "frozen", "effect": "deny"}],
}


def preset(name: str) -> Policy:
    return Policy.model_validate({"rules": PRESETS[name]})
