"""Parsing a policy, and refusing one with a mistake that would change its meaning."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

import jmespath
import yaml
from jmespath.exceptions import JMESPathError
from jmespath.functions import Functions

from greenroom.base import plain_yaml
from greenroom.base.errors import Refusal
from greenroom.gate.policy.budgets import BY_TOKEN
from greenroom.gate.policy.rules import (
    MOST_RULES,
    PRESETS,
    WINDOW,
    Policy,
    Rule,
    RuledTool,
    preset,
    wilson,
)
from greenroom.gate.values.arguments import BODY_BYTES, validate
from greenroom.gate.values.schemas import Schema, without_null

Node = dict[str, Any]

# Nodes whose later children are evaluated against something other than the call itself.
_PROJECTING = {"subexpression", "index_expression", "projection", "filter_projection", "pipe"}


class Known(NamedTuple):
    """What a rule may name."""

    # Any of the deployment's tools, so that one file can serve several workspaces.
    tools: Sequence[RuledTool]
    # The workspace's own, which are all that an error lists.
    own_tools: Sequence[RuledTool]
    # Ids and names. None accepts any, since a new workspace has no tokens yet.
    tokens: Collection[str] | None = None


def as_yaml(policy: Policy) -> str:
    rules = policy.model_dump(mode="json", exclude_none=True)
    return yaml.safe_dump(rules, sort_keys=False, allow_unicode=True)


def read_policy(source: str | bytes | dict[str, Any], known: Known) -> Policy:
    """From a preset's name, YAML or JSON text, or the parsed document."""
    document = source if isinstance(source, dict) else _parse(source)
    if isinstance(document, str) and document.lower() in PRESETS:
        return preset(document.lower())
    if not isinstance(document, dict) or not isinstance(document.get("rules"), list):
        presets = ", ".join(PRESETS)
        raise Refusal("invalid_input", f"A policy is a list under `rules`, or one of {presets}.")
    names: list[str] = []
    for number, written in enumerate(document["rules"][:MOST_RULES], 1):
        if not isinstance(written, dict):
            raise Refusal("invalid_input", f"Rule {number}: a rule needs a name and an effect.")
        try:
            rule = validate(Rule, written)
            if problem := next(_problems(rule, known, names), None):
                raise Refusal("invalid_input", problem)
        except Refusal as refusal:
            name = f" ({written['name'][:64]})" if isinstance(written.get("name"), str) else ""
            message = f"Rule {number}{name}: {refusal.message}"
            raise Refusal("invalid_input", message, details=refusal.details) from None
        names.append(rule.name)
    # `policy show --json` adds these two, and its output is a policy as well.
    described = ("version", "preset")
    return validate(Policy, {key: document[key] for key in document if key not in described})


def _parse(source: str | bytes) -> Any:
    if len(source) > BODY_BYTES:
        raise Refusal("too_large", f"The policy is larger than {BODY_BYTES // 1024} KB.")
    return plain_yaml.load(source, "The policy")[0]


def _problems(rule: Rule, known: Known, taken: Sequence[str]) -> Iterator[str]:
    if rule.name in taken:
        yield "name: an earlier rule has this name."
    yield from _unknown_names(rule, known)
    for field in ("earned", "budget"):
        if getattr(rule, field) and rule.effect != "auto_approve":
            yield f"{field}: only an auto_approve rule can have this."
    yield from _routing_problems(rule)
    if rule.earned and rule.earned.min_ratio > (best := wilson(WINDOW, WINDOW)):
        yield f"earned.min_ratio: even {WINDOW} approvals of {WINDOW} give only {best:.3f}."
    tools = [tool for tool in known.tools if rule.covers(tool) and not tool.people_only]
    editable = {name for tool in tools for name in tool.editable} if rule.editable else ()
    for name in rule.editable or ():
        if name not in editable:
            yield f"editable: no tool of this rule has the argument {name}."
    expressions = {"when": rule.when}
    if budget := rule.budget:
        expressions["budget.sum"] = budget.sum
        expressions["budget.by"] = None if budget.by == BY_TOKEN else budget.by
    for field, expression in expressions.items():
        if expression:
            yield from (f"{field}: {problem}." for problem in _mistakes(expression, tools))


def _routing_problems(rule: Rule) -> Iterator[str]:
    if not (rule.effect == "review" or rule.earned or rule.budget):
        for field in ("reviewers", "approvals", "escalate", "not_sponsor"):
            if getattr(rule, field):
                yield f"{field}: this rule never asks a person. Use effect: review."
    if rule.require_justification and rule.effect == "deny":
        yield "require_justification: a deny rule refuses the call whatever its reason."
    expiry = rule.expires_after_seconds
    if rule.escalate and expiry and rule.escalate.after_seconds >= expiry:
        yield "escalate.after_seconds: the proposal would have expired by then."


def _unknown_names(rule: Rule, known: Known) -> Iterator[str]:
    def names(field: str, tools: Sequence[RuledTool]) -> dict[str, None]:
        if field == "agent_types":
            return {tool.agent_type: None for tool in tools if tool.agent_type}
        reads = rule.effect == "deny"
        gated = (t for t in tools if t.agent_type or (reads and not (t.writes or t.people_only)))
        return {tool.name: None for tool in gated}

    for field in ("tools", "agent_types"):
        for name in getattr(rule, field) or ():
            if name in names(field, known.tools):
                continue
            if any(tool.name == name and not tool.writes for tool in known.own_tools):
                yield f"{field}: {name} only reads, and only a deny rule applies to reads."
            yield f"{field}: {name} is not one of {', '.join(names(field, known.own_tools))}."
    for name in rule.tokens or ():
        if known.tokens is not None and name not in known.tokens:
            yield f"tokens: this workspace has no token with the name or id {name}."


def _mistakes(expression: str, tools: Sequence[RuledTool]) -> Iterator[str]:
    try:
        tree: Any = jmespath.compile(expression).parsed
    except (JMESPathError, RecursionError) as error:
        yield f"not valid JMESPath: {str(error).splitlines()[0].rstrip(':')}"
    else:
        yield from _misreadings(tree, [tool.arguments_schema for tool in tools])


def _misreadings(node: Node, schemas: Sequence[Schema], at_root: bool = True) -> Iterator[str]:
    """A misspelt name is silently null in JMESPath, which would switch a deny rule off."""
    kind = node["type"]
    children = [child for child in node["children"] if isinstance(child, dict)]
    if kind == "function_expression":
        yield from _miscalls(node["value"], len(children))
    if at_root and (path := _path(node)):
        if path[0] not in ("arguments", "proposal_data"):
            yield f"{path[0]} is neither arguments nor proposal_data; write text in 'quotes'"
        elif path[0] == "arguments" and not any(_has(schema, path[1:]) for schema in schemas):
            yield f"no tool of this rule has the argument {'.'.join(path[1:])}"
    moves = kind in _PROJECTING or kind == "value_projection"
    for position, child in enumerate(children):
        inner = at_root and kind != "expref" and not (moves and position)
        yield from _misreadings(child, schemas, inner)


def _miscalls(name: str, given: int) -> Iterator[str]:
    if name not in Functions.FUNCTION_TABLE:
        yield f"there is no function {name}"
        return
    signature: Any = Functions.FUNCTION_TABLE[name]["signature"]
    if given < len(signature) or (given > len(signature) and not signature[-1].get("variadic")):
        yield f"{name} takes {len(signature)} arguments, not {given}"


def _path(node: Node) -> list[str]:
    """The leading names of `a.b.c`."""
    if node["type"] == "field":
        return [node["value"]]
    path: list[str] = []
    for child in node["children"] if node["type"] == "subexpression" else ():
        indexed = child["type"] == "index_expression"
        path += _path(child["children"][0] if indexed else child)
        if child["type"] != "field":
            break
    return path


def _has(schema: Schema, path: Sequence[str]) -> bool:
    if not path or "properties" not in schema:
        return not path or schema.get("type") == "object"
    inner = schema["properties"].get(path[0])
    return inner is not None and _has(without_null(inner), path[1:])
