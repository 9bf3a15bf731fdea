"""A random task for an agent, with the policy that it meets and what its reviewers then try."""

from dataclasses import dataclass
from random import Random

from tests.connections.sets.tracker import create, delete, notify, result_of, update

GROUPS = {"ana": ["finance"], "bo": ["finance"], "cy": ["legal"], "di": []}
SPONSOR = "ana"
COSTS = (1, 5, 50, 500)
# Which calls a rule is for. A policy's rules are mostly of one kind, so that they overlap.
MATCHES = {
    "tools": [
        {"tools": it} for it in (["forge_*"], ["desk_*"], ["*_update"], ["*_create", "*_notify"])
    ],
    "arguments": [
        {"when": "arguments.body.cost > `10`"},
        {"when": "arguments.body.cost < `10`"},
        {"when": "arguments.number > `60`"},
    ],
    "preview": [
        {"when": "proposal_data.before.cost > `10`"},
        {"when": "proposal_data.before.state == 'closed'"},
        {"when": "proposal_data.before.state == 'open'"},
        {"preview": ["exact"]},
        {"preview": ["context", "none"]},
    ],
}
APPROVING = [
    {},
    {},
    {"budget": {"max": 2, "per": "day"}},
    {"budget": {"max": 55, "per": "day", "sum": "arguments.body.cost || `0`"}},
    {"budget": {"max": 1, "per": "day", "by": "arguments.number"}},
]
ASKING = [
    {},
    {"reviewers": ["finance"]},
    {"reviewers": ["legal"]},
    {"reviewers": ["finance"], "approvals": 2},
    {"reviewers": ["finance", "legal"], "not_sponsor": True},
    {"approvals": 2},
]
BESIDES = [{}, {}, {"editable": []}, {"require_justification": True}]


@dataclass
class Task:
    rules: list
    steps: list
    # Who tries to approve, in turn, and with which drops and edits.
    reviews: tuple = ()
    # The connections that the agent may use. None is all.
    scope: list | None = None
    daily_cap: int = 100
    justification: str | None = None
    # After how many writes the system refuses one, and who then tries to continue.
    refused_after: int | None = None
    retrier: str = "di"


def task_of(seed):
    random = Random(seed)
    kind, steps = random.choice([*MATCHES]), []
    for _ in range(random.randint(2, 4)):
        steps.append(_step(random, kind, steps))
    people = random.choices([*GROUPS], k=2) + random.sample([*GROUPS], len(GROUPS))
    revisions = [_revision(random, steps), _revision(random, steps), *[{}] * len(GROUPS)]
    return Task(
        rules=_rules(random, kind),
        scope=random.choice([None] * 10 + [["forge"], ["forge", "desk"]]),
        daily_cap=random.choice([100] * 10 + [3]),
        steps=steps,
        justification=random.choice([None, "The customer asked."]),
        reviews=tuple(zip(people, revisions, strict=True)),
        refused_after=random.choice([None, None, None, 0, 1]),
        retrier=random.choice([*GROUPS]),
    )


def _rules(random, kind):
    """The last is for every call, and half of the policies let most calls through."""
    is_lenient, rules = random.random() < 0.5, []
    matches = random.sample(MATCHES[kind], random.randint(1, 2))
    if random.random() < 0.3:
        matches.append(random.choice(MATCHES[random.choice([it for it in MATCHES if it != kind])]))
    for match in [*matches, {}]:
        weights = (3, 3, 1) if is_lenient else (1, 7, 1)
        [effect] = random.choices(["auto_approve", "review", "deny"], weights)
        if not match:
            effect = "auto_approve" if is_lenient else "review"
        more = {
            "auto_approve": random.choice(APPROVING),
            "review": random.choice(ASKING) | random.choice(BESIDES),
            "deny": {},
        }
        rules.append({"name": f"rule-{len(rules) + 1}", "effect": effect, **match, **more[effect]})
    return rules


def _step(random, kind, earlier):
    """Most are about the same few issues, so that one step changes what the next one meets."""
    on, number, cost = (
        random.choice(["desk", *["forge"] * (1 if kind == "tools" else 5)]),
        1,
        random.choice(COSTS),
    )
    if random.random() < 0.2:
        number = 2
    if sources := [n for n, it in enumerate(earlier, 1) if not it["tool"].endswith("delete")]:
        if random.random() < (0.5 if kind == "arguments" else 0.1):
            cost = result_of(random.choice(sources), "body.cost")
        if random.random() < 0.15:
            number = result_of(source := random.choice(sources))
            on = earlier[source - 1]["tool"].partition("_")[0]
    weights = {
        "update": (5, update(number, on, cost=cost)),
        "create": (2, create(on, cost=cost)),
        "close": (4 if kind == "preview" else 1, notify(number, "close", on)),
        "delete": (0.5, delete(number, on)),
    }
    return random.choices([it for _, it in weights.values()], [it for it, _ in weights.values()])[0]


def _revision(random, steps):
    if random.random() < 0.4:
        return {}
    numbers = range(1, len(steps) + 1)
    priced = [n for n in numbers if "cost" in steps[n - 1]["arguments"].get("body", ())]
    edited = random.sample(priced, min(len(priced), random.choice((0, 1, 1, 2))))
    return {
        "drop": random.sample(numbers, random.choice((0, 0, 1))),
        "edit": {str(n): {"body": {"cost": random.choice(COSTS)}} for n in edited},
    }
