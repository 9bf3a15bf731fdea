"""Budgets, and the rules and records that reach reads."""

import re
from pathlib import Path

import pytest

from greenroom.gate import reads
from greenroom.gate.limits.budget_use import budget_use
from greenroom.gate.reports.backtest import backtest
from tests.packs.board.show import refused

REFUNDS, READS = re.findall(
    r"```yml\n(.*?)```",
    Path("docs/reviewers/policies.md").read_text().partition("## Budgets")[2],
    re.DOTALL,
)[:2]


def budgeted(world, owner, budget):
    rules = f"rules: [{{name: a, effect: auto_approve, budget: {{{budget}}}}}]"
    return world.app.workspaces.set_policy(owner, rules).policy


def test_small_refunds_add_up_to_the_days_budget(shop):
    shop.set_policy(REFUNDS)

    results = [shop.refund(500, f"A-{number}") for number in range(20)]

    assert [each["proposal_status"] for each in results] == ["auto_approved"] * 4 + ["pending"] * 16
    assert "used 2000 of its budget of 2000 for this day" in results[4]["held_because"]
    [use] = budget_use(shop.gate.view(shop.owner))
    assert (use.rule, use.used, use.max) == ("small-refunds", 2000, 2000)
    shop.clock.advance(hours=12)
    assert shop.refund(500, "B-1")["proposal_status"] == "auto_approved"


def test_a_refund_over_the_budget_is_no_more_editable_than_a_large_one(shop):
    shop.set_policy(REFUNDS)
    *_, id = (shop.refund(500, f"A-{number}")["proposal_id"] for number in range(5))

    assert shop.proposal(id).editable == ["cents"]
    with refused("denied", "only cents"):
        shop.gate.approve(shop.owner, id, {"order_id": "B-1"})


def test_only_what_certainly_did_not_happen_is_given_back(shop, payments):
    def used():
        return next(budget_use(shop.gate.view(shop.owner))).used

    shop.set_policy(REFUNDS)
    payments.script += [402, 500]
    assert (shop.ending(shop.refund(100)["proposal_id"]), used()) == ("upstream_error", 0)
    id = shop.refund(200)["proposal_id"]
    assert (shop.ending(id), used()) == ("delivery_unknown", 200)

    shop.gate.resolve(shop.owner, id, happened=False)
    shop.gate.retry(shop.owner, id)
    shop.gate.cancel(shop.owner, id)

    assert used() == 0


@pytest.mark.parametrize(
    ("budget", "approved"),
    [
        ("max: 2, per: hour", 2),
        ("max: 1, per: day, by: token", 2),
        ("max: 1, per: day, by: arguments.name", 3),
        ("max: 0.3, per: day, sum: '`0.1`'", 3),
        ("max: 9, per: day, sum: '`-1`'", 0),
        ("max: 9, per: day, sum: arguments.name", 0),
        ("max: 9, per: day, sum: '`true`'", 0),
        ("max: 9, per: day, by: proposal_data.absent", 0),
    ],
)
def test_the_gate_and_the_backtest_count_a_budget_alike(world, desk, budget, approved):
    owner, agent = desk
    policy, agents = budgeted(world, owner, budget), [agent, world.agent(owner)]
    for number in range(6):
        world.call(agents[number % 2], "like", name=str(number % 3))
        world.clock.advance(seconds=1)

    assert len(world.call(owner, "list_inbox", status="executed")) == approved
    count = backtest(world.gate.view(owner), policy).rules[0]
    assert (count.approved, count.over_budget) == (approved, 6 - approved)


def test_a_budget_costs_a_warm_write_no_further_call(world, desk):
    budgeted(world, desk[0], "max: 9, per: day, sum: arguments.times, by: token")
    world.call(desk[1], "like")
    world.calls.clear()

    world.call(desk[1], "like")

    assert world.calls == ["GetItem", "BatchGetItem", "TransactWriteItems"]


@pytest.mark.parametrize(
    ("rule", "sentence"),
    [
        ("effect: review, budget: {max: 1, per: day}", "budget: only an auto_approve rule"),
        ("effect: auto_approve, budget: {max: 1, per: week}", "budget.per"),
        ("effect: auto_approve, budget: {max: 1, per: day, sum: arguments.cent}", "budget.sum: no"),
        ("effect: review, tools: [like], editable: [text]", "editable: no tool of this rule"),
        ("effect: review, tools: [read_note]", "only a deny rule applies to reads"),
        (
            "effect: review, tools: [lick]",
            "The nearest: like, write_note, title_note.",
        ),
    ],
)
def test_a_mistaken_limit_is_refused(world, desk, rule, sentence):
    with refused("invalid_input", sentence):
        world.app.workspaces.set_policy(desk[0], f"rules: [{{name: a, {rule}}}]")


def test_only_a_deny_rule_that_names_a_read_stops_it(show):
    set_policy = show.world.app.workspaces.set_policy
    set_policy(show.owner, "frozen")
    assert show.agent("list_challenges", search="x")["challenges"] == []

    set_policy(show.owner, READS)

    with refused("denied", "no-search"):
        show.agent("list_challenges", search="x")
    assert show.agent("list_challenges") == show.list_challenges(search="x")


def test_reads_are_recorded_for_90_days_without_touching_the_head(greenroom, world, show):
    owner = show.owner
    show.agent("list_challenges", search="unrecorded")
    greenroom("workspace", "set", "show", "audit_reads=on")
    head = world.gate.view(owner).head

    show.agent("list_challenges", search="second")

    [read] = greenroom.json("audit", "reads", "show")
    assert (read["actor"], read["tool"]) == ("agent:agent", "list_challenges")
    assert (read["arguments"]["search"], world.gate.view(owner).head) == ("second", head)
    world.clock.advance(days=90)
    assert list(reads.latest(world.gate.view(owner), 10)) == []
