"""A draft policy as a list of rules, and the changes that the menus make to it."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Annotated, Any, Literal

from pydantic import Field

from greenroom.base.errors import Refusal
from greenroom.gate.policy.builder.conditions import When, read_when
from greenroom.gate.policy.builder.sentences import sentences
from greenroom.gate.policy.builder.source import Source
from greenroom.gate.policy.expressions import LONGEST
from greenroom.gate.policy.facts import RuledTool
from greenroom.gate.policy.parser import as_yaml
from greenroom.gate.policy.rules import MOST_RULES, PRESETS, Rule, preset
from greenroom.gate.values.arguments import Input, Model, Verbatim, validate

Index = Annotated[int, Field(ge=0)]


class Edit(Input):
    action: Literal["add", "change", "remove", "move"]
    index: Index = 0
    to: Index = 0
    rule: Rule | None = None
    # Replaces the rule's own `when`, if it is given.
    when: When | None = None
    # For a new rule that approves some calls: hold the others, if a later rule would approve them.
    ask_otherwise: bool = False


class Listed(Model):
    """One rule of a draft."""

    # As it is in the YAML.
    text: Verbatim
    # None if it is not a valid rule. It can then only be moved, removed or changed in the YAML.
    rule: dict[str, Any] | None = None
    # None if menus cannot hold its condition.
    when: When | None = None
    sentences: list[str] = Field(default_factory=list)


class Draft:
    def __init__(self, text: str, tools: Sequence[RuledTool]) -> None:
        name = text.strip().lower()
        self.source = Source(as_yaml(preset(name)) if name in PRESETS else text)
        self._tools = [tool for tool in tools if tool.writes and tool.agent_type]
        if len(self.source.rules) > MOST_RULES:
            raise Refusal("invalid_input", f"A policy has at most {MOST_RULES} rules.")

    def listed(self) -> Iterator[Listed]:
        for index, rule in enumerate(self._rules()):
            listed = Listed(text=self.source.text_of(index))
            if rule:
                listed.rule, listed.when = _given(rule), read_when(rule.when)
                listed.sentences = sentences(rule)
            yield listed

    def apply(self, edit: Edit) -> int:
        """Return where the rule now is, or was."""
        if edit.action == "add":
            return self._add(_wanted(edit), edit.ask_otherwise)
        if max(edit.index, edit.to) >= len(self.source.rules):
            raise Refusal("invalid_input", "The draft has no rule in that place.")
        if edit.action == "move":
            self.source.move(edit.index, edit.to)
            return edit.to
        if edit.action == "remove":
            self.source.remove(edit.index)
        else:
            self._change(edit.index, edit)
        return edit.index

    def approved_anyway(self, index: int) -> dict[int, list[str]]:
        """The later rules that approve what this one's conditions leave, each with those tools."""
        rules = self._rules()
        rule, found = rules[index], dict[int, list[str]]()
        if rule and rule.effect == "auto_approve" and rule.is_conditional:
            for tool in filter(rule.covers, self._tools):
                later = enumerate(rules[index + 1 :], index + 1)
                last = next(((n, it) for n, it in later if it and _settles(it, rule, tool)), None)
                if last and last[1].effect == "auto_approve":
                    found.setdefault(last[0], []).append(tool.name)
        return found

    def _rules(self) -> list[Rule | None]:
        return [_valid(written) for written in self.source.rules]

    def _change(self, index: int, edit: Edit) -> None:
        if (old := _valid(self.source.rules[index])) is None:
            raise Refusal("invalid_input", "This rule can only be changed in the YAML.")
        before, after = _given(old), _given(_wanted(edit))
        if edit.when and edit.when == read_when(old.when) and old.when:
            after["when"] = old.when  # It keeps its own spelling.
        changed = (key for key in before | after if before.get(key) != after.get(key))
        self.source.change(index, {key: after.get(key) for key in changed})

    def _add(self, rule: Rule, ask_otherwise: bool) -> int:
        index = self._place_for(rule)
        self.source.insert(index, _given(rule))
        scope = ("tools", "agent_types", "tokens", "consequential", "external", "destructive")
        covered = sum(map(rule.covers, self._tools))
        approving = self.approved_anyway(index) if ask_otherwise else {}
        # Each goes just above the rule that would approve, so it outranks no stricter one.
        for place, tools in sorted(approving.items(), reverse=True):
            rest = {"name": self._free_name("ask about the rest"), "effect": "review"}
            same = {key: each for key, each in _given(rule).items() if key in scope}
            self.source.insert(
                place, rest | same | ({"tools": tools} if len(tools) < covered else {})
            )
        return index

    def _place_for(self, new: Rule) -> int:
        """As low as it can go and still decide, so that it outranks no stricter rule by accident.

        One that holds calls goes above those that approve them or ask for less, and a denial goes
        first.
        """
        if new.effect == "deny":
            return 0
        tools = list(filter(new.covers, self._tools))
        for index, rule in enumerate(self._rules()):
            if rule is None:
                continue
            is_looser = new.effect == "review" and _strictness(rule) < _strictness(new)
            if any(
                _settles(rule, new, tool) or (is_looser and rule.covers(tool)) for tool in tools
            ):
                return index
        return len(self.source.rules)

    def _free_name(self, wanted: str) -> str:
        taken = {rule.name for rule in self._rules() if rule}
        names = (f"{wanted} {number}" if number > 1 else wanted for number in count(1))
        return next(name for name in names if name not in taken)


def _strictness(rule: Rule) -> tuple[int, ...]:
    effect = ("auto_approve", "review", "deny").index(rule.effect)
    limits = rule.reviewers, rule.not_sponsor, rule.permits is False
    return effect, rule.approvals or 1, *map(bool, limits)


def _settles(rule: Rule, other: Rule, tool: RuledTool) -> bool:
    """Whether the rule decides every call of this tool by the other's tokens."""
    same_tokens = rule.tokens is None or (other.tokens and {*other.tokens} <= {*rule.tokens})
    return bool(same_tokens) and not rule.is_conditional and rule.covers(tool)


def _wanted(edit: Edit) -> Rule:
    if edit.rule is None:
        raise Refusal("invalid_input", "Say what the rule is.")
    if edit.when is None:
        return edit.rule
    if len(edit.when.expression or "") > LONGEST:
        raise Refusal("invalid_input", "These conditions are too long. Share them among two rules.")
    return edit.rule.model_copy(update={"when": edit.when.expression})


def _valid(written: Any) -> Rule | None:
    try:
        return validate(Rule, written)
    except Refusal:
        return None


def _given(rule: Rule) -> dict[str, Any]:
    return rule.model_dump(mode="json", exclude_unset=True, exclude_none=True)
