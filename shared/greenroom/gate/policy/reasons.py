"""Saying why a held call was not approved by the approving rules above the one that held it.

Agents and viewers read these sentences and may not read the policy. So they quote no condition,
and no text of the call, which could be a secret.
"""

from collections.abc import Iterator
from itertools import islice, takewhile
from typing import Any

from greenroom.gate.policy import expressions
from greenroom.gate.policy.expressions import Evaluation, Node
from greenroom.gate.policy.facts import ANY_TOOL, Facts
from greenroom.gate.policy.rules import PARENT_STEP, Policy, Rule, Verdict

_MOST_SHOWN = 3
_TRAITS = {"external": ("acts outside Greenroom", "does not act outside Greenroom")}


def explained(policy: Policy, facts: Facts, verdict: Verdict) -> Verdict:
    """The verdict, with `held_because` wherever the rule's name alone would leave a question."""
    if verdict.effect != "review":
        return verdict
    above = takewhile(lambda rule: rule is not verdict.rule, policy.naming(facts.tool))
    approving = [rule for rule in above if rule.effect == "auto_approve"]
    # A rule for this token says more than one for another.
    approving.sort(key=lambda rule: not rule.names_token(facts.token_id, facts.token_name))
    missed = [
        f"The rule {rule.name} did not approve it: {_why_missed(rule, facts)}."
        for rule in approving[:_MOST_SHOWN]
    ]
    own = verdict.held_because or _why_held(verdict, facts)
    if missed and not own:
        own = f"The rule {verdict.rule.name} holds it." if verdict.rule else "No rule matches it."
    return verdict._replace(held_because=own and " ".join([own, *missed]))


def _why_held(verdict: Verdict, facts: Facts) -> str | None:
    rule = verdict.rule
    if rule and rule.after_reading and (read := rule.after_reading.found_in(facts.reads)):
        what = "too many tools to tell which" if read == ANY_TOOL else read
        minutes = rule.after_reading.within_minutes
        return f"The rule {rule.name} holds it: in the last {minutes} min, its token read {what}."
    return None


def _why_missed(rule: Rule, facts: Facts) -> str:
    if not rule.names_token(facts.token_id, facts.token_name):
        return "it is for other tokens"
    if trait := rule.differing_trait(facts.tool):
        has, lacks = _TRAITS.get(trait, (f"is {trait}", f"is not {trait}"))
        return f"the tool {has if getattr(facts.tool, trait) else lacks}"
    if rule.preview and facts.preview_kind not in rule.preview:
        return f"the preview is {facts.preview_kind}, not {' or '.join(rule.preview)}"
    if rule.undoable not in (None, facts.undoable):
        return f"the call {'can' if facts.undoable else 'cannot'} be undone"
    evaluation = Evaluation()
    parts = _conjuncts(expressions.parse(str(rule.when)))
    unmet = next(it for it in parts if not expressions.is_true(evaluation.visit(it, facts.call)))
    if evaluation.met_parent_step:
        return PARENT_STEP
    read = [_described(path, facts.call) for path in expressions.paths_read(unmet) if path]
    return f"its condition is not met{' by ' * bool(read)}{' and '.join(islice(read, _MOST_SHOWN))}"


def _conjuncts(node: Node) -> Iterator[Node]:
    if node["type"] != "and_expression":
        yield node
        return
    for child in node["children"]:
        yield from _conjuncts(child)


def _described(path: tuple[str, ...], call: dict[str, Any]) -> str:
    value: Any = call
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return ".".join(path) + (", which is missing" if value is None else "")
