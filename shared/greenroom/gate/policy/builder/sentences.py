"""A rule in plain sentences, which leave out nothing that it says."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from greenroom.gate.policy.budgets import BY_TOKEN, Budget
from greenroom.gate.policy.builder.conditions import read_when
from greenroom.gate.policy.routing import SPONSOR, in_words
from greenroom.gate.policy.rules import Rule, is_pattern
from greenroom.gate.policy.token_names import SELF_ISSUED

_OPENINGS = {
    "auto_approve": "Approve {} at once",
    "review": "Ask a person about {}",
    "deny": "Deny {}",
}
# What each trait says when it is true, and when it is false.
_TRAITS = {
    "consequential": ("the tool is consequential", "the tool is routine"),
    "external": ("it acts outside Greenroom", "it stays inside Greenroom"),
    "destructive": ("it can delete or overwrite", "it cannot delete or overwrite"),
    "undoable": ("it can be undone", "it cannot be undone"),
}
_PREVIEWS = {"exact": "exact", "context": "only context", "none": "absent", "unread": "unreadable"}


def sentences(rule: Rule) -> list[str]:
    opening = _OPENINGS[rule.effect].format(_calls(rule))
    conditions = ", and ".join(_conditions(rule))
    first = f"{opening} if {conditions}." if conditions else f"{opening}."
    return [first, *_limits(rule), *_review(rule)]


def _calls(rule: Rule) -> str:
    words = "every read and write" if rule.reads else "every write"
    if rule.tools:
        tools = [f"any tool like {name}" if is_pattern(name) else name for name in rule.tools]
        words = f"calls of {_either(tools)}{', reads included,' if rule.reads else ''}"
    if rule.agent_types:
        words += f" in {_either(rule.agent_types)}"
    own = "tokens that people issue for themselves"
    tokens = [own if each == SELF_ISSUED else each for each in rule.tokens or ()]
    return f"{words} from {_either(tokens)}" if tokens else words.rstrip(",")


def _conditions(rule: Rule) -> Iterator[str]:
    for trait, (yes, no) in _TRAITS.items():
        if (wanted := getattr(rule, trait)) is not None:
            yield yes if wanted else no
    if rule.preview:
        yield f"its preview is {_either([_PREVIEWS[kind] for kind in rule.preview])}"
    if read := rule.after_reading:
        lately = _duration(read.within_minutes * 60)
        yield f"the agent has read {_either(read.tools)} within {lately}"
    if rule.when:
        when = read_when(rule.when)
        either = "either " if when and when.needs == "any" else ""
        yield f"{either}{when.words}" if when else f"this holds: {rule.when}"


def _limits(rule: Rule) -> Iterator[str]:
    if earned := rule.earned:
        yield (
            f"Only once the agent has earned it, with {_count(earned.min_reviews, 'review')} that "
            f"prove {earned.min_ratio * 100:g}% approved unchanged. Until then, ask a person, and "
            f"afterwards about {earned.spot_check * 100:g}% of calls."
        )
    if rule.budget:
        yield _budget(rule.budget)
    if rule.require_justification:
        yield "The agent must say why."
    if rule.effect == "deny" and not (rule.tools or rule.reads):
        yield "Reads stay open."


def _budget(budget: Budget) -> str:
    most = f"{Decimal(str(budget.max)):,f}"
    calls = f"{most} call{'' if budget.max == 1 else 's'}"
    amount = f"a total of {most} in {_argument(budget.sum)}" if budget.sum else calls
    group = "agent" if budget.by == BY_TOKEN else budget.by and _argument(budget.by)
    each = f" for each {group}" if group else ""
    period = "an hour" if budget.per == "hour" else "a day"
    return f"Up to {amount} {period}{each}. Past that, ask a person."


def _review(rule: Rule) -> Iterator[str]:
    if rule.reviewers == [SPONSOR] and (rule.approvals or 1) == 1:
        yield "The agent's sponsor must approve, or an admin if it has none."
    elif rule.reviewers or rule.approvals:
        people = "One person" if (rule.approvals or 1) == 1 else f"{rule.approvals} people"
        among = f" from {_either(in_words(rule.reviewers))}" if rule.reviewers else ""
        yield f"{people}{among} must approve."
    if rule.not_sponsor:
        yield "The agent's sponsor cannot approve."
    if late := rule.escalate:
        yield f"After {_duration(late.after_seconds)}, {_either(in_words(late.to))} can decide too."
    if rule.editable is not None:
        allowed = f"only {', '.join(rule.editable)}" if rule.editable else "nothing"
        yield f"Reviewers can change {allowed}."
    if rule.permits is False:
        yield "Nobody can allow more calls in advance."
    if rule.expires_after_seconds:
        yield f"A proposal expires after {_duration(rule.expires_after_seconds)}."


def _argument(expression: str) -> str:
    return expression.replace("arguments.", "")


def _either(names: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _duration(seconds: int) -> str:
    units = (86_400, "day"), (3600, "hour"), (60, "minute"), (1, "second")
    return next(_count(seconds // size, unit) for size, unit in units if seconds % size == 0)


def _count(amount: int, noun: str) -> str:
    return f"{amount} {noun}{'' if amount == 1 else 's'}"
