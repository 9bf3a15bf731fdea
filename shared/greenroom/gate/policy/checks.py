"""Finding a rule that cannot do what it seems to."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from greenroom.gate.policy import token_names
from greenroom.gate.policy.argument_paths import closest
from greenroom.gate.policy.budgets import BY_TOKEN
from greenroom.gate.policy.conditions import Checker
from greenroom.gate.policy.earned import WINDOW, wilson
from greenroom.gate.policy.facts import RuledTool
from greenroom.gate.policy.routing import ROLES_IN_WORDS, SPONSOR
from greenroom.gate.policy.rules import TRAITS, Rule, is_named, is_pattern


class Known(NamedTuple):
    """What a rule may name."""

    # Any of the deployment's tools, so that one file can serve several workspaces.
    tools: Sequence[RuledTool]
    # The workspace's own, which are all that an error lists.
    own_tools: Sequence[RuledTool]
    # Ids and names. None accepts any, since a new workspace has no tokens yet.
    tokens: Collection[str] | None = None


class Mistake(NamedTuple):
    field: str
    problem: str
    # The field's whole value, corrected.
    fix: str | None = None


class RuleChecks:
    """Checks a policy's rules in order, since a rule can be wrong because of an earlier one."""

    def __init__(self, known: Known) -> None:
        self._known = known
        self._gated = [tool for tool in known.tools if is_gated(tool)]
        self._earlier: list[tuple[Rule, set[str]]] = []

    def first_mistake(self, rule: Rule) -> Mistake | None:
        tools = [tool for tool in self._gated if rule.covers(tool)]
        mistake = next(self._mistakes(rule, tools), None)
        self._earlier.append((rule, {tool.name for tool in tools}))
        return mistake

    def _mistakes(self, rule: Rule, tools: Sequence[RuledTool]) -> Iterator[Mistake]:
        if any(rule.name == earlier.name for earlier, _ in self._earlier):
            yield Mistake("name", "an earlier rule has this name.")
        yield from _unknown_names(rule, self._known)
        yield from _misplaced_keys(rule)
        yield from _reviewer_mistakes(rule)
        if rule.tools and not tools:
            keys = " and ".join(key for key in ("agent_types", *TRAITS) if _has(rule, key))
            yield Mistake("tools", f"none of them fits the rule's {keys or 'other keys'}.")
        editable = {name for tool in tools for name in tool.editable} if rule.editable else ()
        for name in rule.editable or ():
            if name not in editable:
                yield Mistake("editable", f"no tool of this rule has the argument {name}.")
        yield from _expression_mistakes(rule, tools)
        names = {tool.name for tool in tools}
        for number, (earlier, covered) in enumerate(self._earlier, 1):
            if names <= covered and _hides(earlier, rule):
                yield Mistake(
                    "name",
                    f"it can never decide, because rule {number} ({earlier.name}) comes first and "
                    "matches every call that it does. Move it above that rule, or remove it.",
                )


def is_gated(tool: RuledTool) -> bool:
    """Whether an agent's calls of it are put to the policy."""
    return not tool.people_only and bool(tool.agent_type or not tool.writes)


def nearest(name: str, names: Iterable[str]) -> str:
    near = closest(name, dict.fromkeys(names))
    return f"The nearest: {', '.join(near)}." if near else "This workspace has none."


def _has(rule: Rule, key: str) -> bool:
    return getattr(rule, key) is not None


def _unknown_names(rule: Rule, known: Known) -> Iterator[Mistake]:
    def ruled(tool: RuledTool) -> bool:
        return is_gated(tool) and (tool.writes or rule.effect == "deny")

    def read(tool: RuledTool) -> bool:
        return is_gated(tool) and not tool.writes

    watched = rule.after_reading.tools if rule.after_reading else None
    for field, written, fits, otherwise in (
        ("tools", rule.tools, ruled, "only reads, and only a deny rule applies to reads"),
        ("after_reading.tools", watched, read, "only writes. Name the tools that read"),
    ):
        for name in written or ():
            matching = [tool for tool in known.tools if is_named(tool.name, [name])]
            if any(map(fits, matching)):
                continue
            if any(map(is_gated, matching)):
                yield Mistake(field, f"{name} {otherwise}.")
            lack = "matches none" if is_pattern(name) else "is not one"
            near = nearest(name, (tool.name for tool in known.own_tools if fits(tool)))
            yield Mistake(field, f"{name} {lack} of the tools here. {near}")
    for name in rule.agent_types or ():
        if not any(name in tool.pack.agent_types for tool in known.tools):
            near = nearest(name, (it for tool in known.own_tools for it in tool.pack.agent_types))
            yield Mistake("agent_types", f"there is no agent type {name}. {near}")
    for name in rule.tokens or ():
        if known.tokens is not None and name not in known.tokens:
            if (issuer := token_names.issuer(name)) and token_names.all_of(issuer) in known.tokens:
                why = f"{issuer} can give their own tokens any name."
                yield Mistake("tokens", f"{why} Write {token_names.all_of(issuer)} for them all.")
            yield Mistake("tokens", f"this workspace has no token with the name or id {name}.")


def _misplaced_keys(rule: Rule) -> Iterator[Mistake]:
    for field in ("earned", "budget"):
        if getattr(rule, field) and rule.effect != "auto_approve":
            yield Mistake(field, "only an auto_approve rule can have this.")
    if not (rule.effect == "review" or rule.earned or rule.budget):
        for field in ("reviewers", "approvals", "escalate", "not_sponsor"):
            if getattr(rule, field):
                yield Mistake(field, "this rule never asks a person. Use effect: review.")
    if rule.require_justification and rule.effect == "deny":
        yield Mistake("require_justification", "a deny rule refuses the call whatever its reason.")
    if rule.reads and rule.effect != "deny":
        yield Mistake("reads", "only a deny rule applies to reads.")
    if rule.permits and (rule.effect == "deny" or rule.after_reading or (rule.approvals or 1) > 1):
        yield Mistake("permits", "no permit can outrank this rule. Leave the key out.")
    if rule.after_reading and rule.effect == "auto_approve":
        why = "an agent could earn this approval by reading. Use effect: review or deny."
        yield Mistake("after_reading", why)
    expiry = rule.expires_after_seconds
    if rule.escalate and expiry and rule.escalate.after_seconds >= expiry:
        yield Mistake("escalate.after_seconds", "the proposal would have expired by then.")
    if rule.earned and rule.earned.min_ratio > (best := wilson(WINDOW, WINDOW)):
        why = f"even {WINDOW} approvals of {WINDOW} give only {best:.3f}."
        yield Mistake("earned.min_ratio", why)


def _reviewer_mistakes(rule: Rule) -> Iterator[Mistake]:
    joining = rule.escalate.to if rule.escalate else []
    for field, names in (("reviewers", rule.reviewers or []), ("escalate.to", joining)):
        for name in names:
            if name.startswith("$") and name not in ROLES_IN_WORDS:
                yield Mistake(field, f"{name} means nothing. {nearest(name, ROLES_IN_WORDS)}")
        if SPONSOR in names and rule.not_sponsor:
            yield Mistake(field, f"it names {SPONSOR}, whom not_sponsor keeps from approving.")
    if SPONSOR in joining and not rule.reviewers:
        yield Mistake("escalate.to", f"name the reviewers whom {SPONSOR} is to join.")


def _expression_mistakes(rule: Rule, tools: Sequence[RuledTool]) -> Iterator[Mistake]:
    expressions = {"when": rule.when}
    if budget := rule.budget:
        expressions["budget.sum"] = budget.sum
        expressions["budget.by"] = None if budget.by == BY_TOKEN else budget.by
    for field, expression in expressions.items():
        if expression and (mistake := Checker(tools).mistake(expression)):
            yield Mistake(field, *mistake)


def _hides(earlier: Rule, later: Rule) -> bool:
    """Given that the earlier rule covers each of the later one's present tools."""
    # A rule may be there for tools that are yet to come.
    if later.tools is None or any(map(is_pattern, later.tools)):
        if earlier.tools and not all(is_named(it, earlier.tools) for it in later.tools or ["*"]):
            return False
        if not (later.tools or later.agent_types):
            same_traits = all(getattr(earlier, it) in (None, getattr(later, it)) for it in TRAITS)
            if earlier.agent_types or not same_traits:
                return False
    # What an approving rule holds back takes its `editable` from the next rule that matches.
    if earlier.effect == "auto_approve" and earlier.is_conditional and _has(later, "editable"):
        return False
    within = (
        set(getattr(later, key) or [None]) <= set(getattr(earlier, key))
        for key in ("tokens", "preview")
        if _has(earlier, key)
    )
    equal = (
        getattr(earlier, key) in (None, getattr(later, key))
        for key in ("when", "undoable", "after_reading")
    )
    return all(within) and all(equal)
