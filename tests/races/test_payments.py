"""Budgets, the stop switch and a person's ways forward, with 32 callers at once."""

from collections import Counter
from dataclasses import replace

import pytest

from tests.harness.receiver import receiving
from tests.races.crowd import CALLERS, Crowd, Server, outcomes


@pytest.fixture
def bank():
    with receiving() as running:
        yield running


@pytest.fixture
def crowd(emulator_config, bank):
    crowd = Crowd(replace(emulator_config, packs=("tests.faults.payments",)), ["payments"])
    crowd.app.workspaces.change(crowd.owner, {"bank_url": f"http://127.0.0.1:{bank.port}/"})
    return crowd


def allow(crowd, **budget):
    rule = {"name": "small", "effect": "auto_approve", "budget": {"per": "day"} | budget}
    crowd.app.workspaces.set_policy(crowd.owner, {"rules": [rule]})


def approved(crowd):
    id = crowd.by_agent(0, "pay_order", order="A")["proposal_id"]
    crowd.review("approve", id)
    return id


def test_a_budget_approves_exactly_its_count_and_holds_the_rest(crowd, bank):
    allow(crowd, max=12)

    answers = crowd.race(lambda n: crowd.by_agent(n, "pay_order", order=f"order {n}"))
    crowd.run_jobs()

    statuses = Counter(each["proposal_status"] for each in answers)
    assert statuses == {"auto_approved": 12, "pending": CALLERS - 12}
    assert (len(bank.posts), len(crowd.lives())) == (12, CALLERS)


def test_each_groups_budget_is_filled_exactly(crowd, bank):
    allow(crowd, sum="arguments.cents", max=2000, by="arguments.cents")

    crowd.race(
        lambda n: crowd.by_agent(n, "pay_order", order=f"order {n}", cents=(300, 500)[n % 2])
    )
    crowd.run_jobs()

    assert Counter(post.json["cents"] for post in bank.posts) == {300: 6, 500: 4}
    assert sorted(each["used"] for each in crowd.look("budgets")) == [1800, 2000]


@pytest.mark.parametrize("first", [0, 1])
def test_a_payment_is_either_cancelled_or_sent(crowd, bank, first):
    id = approved(crowd)
    worker, (alarm,) = Server(crowd.app.config), crowd.alarms()

    answers = crowd.race(
        lambda n: crowd.review("cancel", id) if n % 2 == first else worker.deliver(alarm)
    )

    cancelled = outcomes(filter(None, answers))["ok"]
    assert (cancelled, len(bank.posts), crowd.lives()[id][2:]) in (
        (1, 0, ["failed"]),
        (0, 1, ["executed"]),
    )


def test_of_racing_retries_one_wins_and_pays_once(crowd, bank):
    id = approved(crowd)
    crowd.review("cancel", id)

    answers = crowd.race(lambda _: crowd.review("retry", id))
    crowd.run_jobs()

    assert (outcomes(answers), len(bank.posts)) == ({"ok": 1, "conflict": CALLERS - 1}, 1)
    assert crowd.lives()[id][2:] == ["failed", "approved", "executed"]


def test_of_opposite_resolutions_one_stands(crowd, bank):
    id = approved(crowd)
    bank.script.append((500, {}))
    crowd.run_jobs()

    answers = crowd.race(lambda n: crowd.review("resolve", id, happened=bool(n % 2)))

    (told,) = [each["status"] for each in answers if "code" not in each]
    assert crowd.lives()[id][2:] == ["failed", told]
    again = crowd.by_agent(0, "pay_order", order="A", idempotency_key="again")
    assert ("code" in again) == (told == "executed")
