"""Parsing a policy, and refusing one with a mistake that would change its meaning."""

import re
from collections.abc import Callable, Collection
from typing import Any, TypeVar

import yaml

from greenroom.base import plain_yaml
from greenroom.base.errors import Refusal
from greenroom.gate.policy.checks import Known, Mistake, RuleChecks
from greenroom.gate.policy.examples import MOST_TESTS, Example, WrittenPolicy
from greenroom.gate.policy.rules import MOST_RULES, PRESETS, Policy, Rule, preset
from greenroom.gate.values.arguments import BODY_BYTES, Input, validate
from greenroom.gate.values.schemas import input_schema

M = TypeVar("M", bound=Input)

_SWITCHES = {"yes": True, "on": True, "no": False, "off": False}


class Dumper(yaml.SafeDumper):
    """It also quotes text such as 1e3, which is a number in YAML 1.2 alone."""


Dumper.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+.0-9eE]+$"), "-+.0123456789"
)


def as_yaml(policy: Policy) -> str:
    rules = policy.model_dump(mode="json", exclude_none=True)
    return yaml.dump(rules, Dumper=Dumper, sort_keys=False, allow_unicode=True)


def read_policy(
    source: str | bytes | dict[str, Any], known: Known, unlisted: Collection[str] = ()
) -> WrittenPolicy:
    """From a preset's name, YAML or JSON text, or the parsed document. Its tests are run.

    `unlisted` are connections whose tools are not known yet. Of a rule or a test that names one,
    only the form is checked.
    """
    document = source if isinstance(source, dict) else parse(source)
    if isinstance(document, str) and document.lower() in PRESETS:
        return WrittenPolicy(rules=preset(document.lower()).rules)
    if not isinstance(document, dict) or not isinstance(document.get("rules"), list):
        presets = ", ".join(PRESETS)
        raise Refusal("invalid_input", f"A policy is a list under `rules`, or one of {presets}.")
    # `policy show --json` adds these two, and its output is a policy as well.
    document = {key: document[key] for key in document if key not in ("version", "preset")}
    document["rules"] = [_with_switches(each) for each in document["rules"]]
    checks = RuleChecks(known)

    def in_rule(rule: Rule) -> Mistake | None:
        names = [*(rule.tools or ()), *(rule.agent_types or ())]
        names += (rule.after_reading and rule.after_reading.tools) or ()
        return None if _any_of(unlisted, names) else checks.first_mistake(rule)

    def in_test(test: Example) -> Mistake | None:
        names = [test.tool, *(test.after_reading or ())]
        return None if _any_of(unlisted, names) else next(test.failures(policy, known), None)

    for number, written in enumerate(document["rules"][:MOST_RULES], 1):
        _check("rule", number, written, Rule, in_rule)
    policy = validate(Policy, {"rules": document["rules"]})
    tests = document["tests"] if isinstance(document.get("tests"), list) else []
    for number, written in enumerate(tests[:MOST_TESTS], 1):
        _check("test", number, written, Example, in_test)
    return validate(WrittenPolicy, document)


def parse(source: str | bytes) -> Any:
    if len(source) > BODY_BYTES:
        raise Refusal("too_large", f"The policy is larger than {BODY_BYTES // 1024} KB.")
    return plain_yaml.load(source, "The policy")[0]


def _any_of(connections: Collection[str], names: list[str]) -> bool:
    return any(name.partition("_")[0] in connections for name in names)


def _with_switches(rule: Any) -> Any:
    """In YAML 1.2, `yes` is text. For a key that takes only true or false, it still means true."""
    if not isinstance(rule, dict):
        return rule
    keys = input_schema(Rule)["properties"]
    switches = (key for key in rule if keys.get(key, {}).get("type") == "boolean")
    return rule | {key: _SWITCHES.get(str(rule[key]).lower(), rule[key]) for key in switches}


def _check(
    kind: str, number: int, written: Any, model: type[M], find: Callable[[M], Mistake | None]
) -> None:
    """Refuse a rule or a test that has a mistake, saying which one it is."""
    if not isinstance(written, dict):
        needs = "a name and an effect" if kind == "rule" else "a tool and an expect"
        raise Refusal("invalid_input", f"{kind.title()} {number}: a {kind} needs {needs}.")
    try:
        parsed = validate(model, written)
    except Refusal as refusal:
        message, details = refusal.message, refusal.details
    else:
        if (mistake := find(parsed)) is None:
            return
        message, details = f"{mistake.field}: {mistake.problem}", [mistake._asdict()]
    name = written.get("name") or written.get("tool" if kind == "test" else "name")
    label = f"{kind.title()} {number}" + (f" ({name[:64]})" if isinstance(name, str) else "")
    where = {"rule": None, "test": None, "fix": None, kind: number}
    raise Refusal("invalid_input", f"{label}: {message}", details=[where | it for it in details])
