"""No change set does what its steps alone could not. `make properties` plays many more tasks."""

import os

import pytest

from greenroom.connections.calls import last_check
from greenroom.connections.sets import steps
from greenroom.gate.calls import set_verdicts
from greenroom.gate.limits import daily_limits
from greenroom.gate.proposals import quorum, rulings
from greenroom.gate.review import step_edits
from tests.connections.sets.tracker import create, notify, result_of, update
from tests.properties.tasks import Task, task_of
from tests.properties.twins import no_set_does_what_its_steps_could_not

SEED, ROUNDS, TASKS = os.environ.get("SEED", 1), int(os.environ.get("EPISODES", 1)), 30


@pytest.mark.parametrize("round", range(ROUNDS))
def test_no_set_does_what_its_steps_alone_could_not(round):
    endings = set()

    for number in range(round * TASKS, (round + 1) * TASKS):
        task = task_of(f"{SEED} {number}")
        try:
            endings |= no_set_does_what_its_steps_could_not(task)
        except Exception as failure:
            failure.add_note(f"It was task {number}: {task}")
            raise

    # A gate that refused every set would keep the promise too.
    assert {"executed", "several approvers"} <= endings


def rules(*each):
    return [{"name": f"rule-{n}", "effect": "review", **it} for n, it in enumerate(each, 1)]


def cost(step, amount, *drop):
    return {"edit": {str(step): {"body": {"cost": amount}}}, "drop": [*drop]}


def nothing(*_, **__):
    return None


def first_only(facts, rules, usual=rulings.may_decide):
    return list(usual(facts, rules))[:1]


ALLOW, DENY = {"effect": "auto_approve"}, {"effect": "deny"}
FINANCE, LEGAL = {"reviewers": ["finance"]}, {"reviewers": ["legal"]}
LARGE = {"when": "arguments.body.cost > `10`"}
CLOSED = {"when": "proposal_data.before.state == 'closed'"}
TWO = [update(1, cost=50), update(2, cost=5)]
REFERS = [create(cost=5), update(2, cost=result_of(1, "body.cost"))]
CLOSES = [notify(1, "close"), update(1, cost=5)]
# Each check, how to take it out, and a task that then gets further as a set than it would alone.
CHECKS = {
    "a token's scope": (
        (steps, "authorize", nothing),
        Task(rules(ALLOW), [update(1, cost=1), update(1, "desk", cost=1)], scope=["forge"]),
    ),
    "the daily cap": (
        (daily_limits, "check_cap", lambda unit, _, usual=daily_limits.check_cap: usual(unit)),
        Task(rules(ALLOW), TWO, daily_cap=1),
    ),
    "adding up a budget": (
        (set_verdicts, "_over_budget", nothing),
        Task(rules(ALLOW | {"budget": {"max": 1, "per": "day"}}), TWO),
    ),
    "a deny rule that reads the preview": (
        (last_check, "check_rules", nothing),
        Task(rules(CLOSED | DENY, {}), CLOSES, [("di", {})]),
    ),
    "a review rule that an earlier step brings into play": (
        (last_check, "_check_same_rule", nothing),
        Task(rules(CLOSED | LEGAL, ALLOW), CLOSES),
    ),
    "who may continue a step": (
        (quorum, "check_decides_steps", nothing),
        Task(
            rules(LARGE | FINANCE, LEGAL),
            TWO,
            [("bo", {}), ("cy", {})],
            refused_after=0,
            retrier="cy",
        ),
    ),
    "who may edit a step": (
        (step_edits, "_check_editor", nothing),
        Task(rules(LARGE | FINANCE, LEGAL), TWO, [("cy", cost(1, 5))]),
    ),
    "putting a step back with an edit": (
        (step_edits, "_check_put_back", nothing),
        Task(
            rules({"tools": ["desk_*"], **LEGAL}, LARGE | FINANCE | {"approvals": 2}, FINANCE),
            [*TWO, create("desk")],
            [("bo", {"drop": [1]}), ("bo", cost(1, 5)), ("cy", {})],
        ),
    ),
    "what may be edited, behind a rule that cannot tell yet": (
        (rulings, "may_decide", first_only),
        Task(
            rules({"when": "arguments.number > `70`"}, {"editable": []}),
            [create(), update(result_of(1), cost=1)],
            [("di", cost(2, 5))],
        ),
    ),
    "a justification, behind a rule that cannot tell yet": (
        (rulings, "may_decide", first_only),
        Task(
            rules(LARGE, {"tools": ["*_update"], "require_justification": True}),
            REFERS,
            [("di", {})],
        ),
    ),
}


@pytest.mark.parametrize("check", CHECKS)
def test_the_promise_fails_when_a_check_is_taken_out(check, monkeypatch):
    broken, task = CHECKS[check]
    no_set_does_what_its_steps_could_not(task)

    monkeypatch.setattr(*broken)

    with pytest.raises(AssertionError, match="alone, step"):
        no_set_does_what_its_steps_could_not(task)
