"""What one connection may hold of an account's functions, on simulated time."""

from functools import partial
from math import inf

import pytest

from tests.bench.isolation import AUTOMATIC, CASES, QUOTA, Outage
from tests.bench.simulated_account import Account


@pytest.mark.parametrize("case", CASES)
def test_a_hanging_upstream_holds_up_no_other_workspace(case):
    outage = Outage(*CASES[case], after=1, charged=False)

    assert max(outage.run()) < 2
    assert len(outage.answers) == 40


def calls_at_once(quota, seconds, tool, count=6):
    account = Account(quota, charged=False)
    account.app.workspaces.create("ops", [], AUTOMATIC)
    account.connect("ops", "notes")
    token = account.app.tokens.issue(account.app.workspaces.owner("ops"))[1]
    account.slow["notes"] = seconds
    calls = [partial(account.agent(token), tool, name=str(number)) for number in range(count)]
    return account, calls


@pytest.mark.parametrize(
    ("quota", "seconds", "answered"), [(QUOTA, 0.1, 6), (QUOTA, 5, 2), (1000, 5, 6)]
)
def test_reads_are_turned_away_only_if_they_are_slow_and_functions_are_few(
    quota, seconds, answered
):
    account, calls = calls_at_once(quota, seconds, "notes_look")

    texts = [each["content"][0]["text"] for each in account.clock.together(calls)]

    assert texts.count("Fine.") == answered
    assert sum("as many calls under way as it may" in each for each in texts) == 6 - answered


@pytest.mark.parametrize("quota", [QUOTA, 1000])
def test_writes_that_found_no_room_are_all_sent_once_the_upstream_is_back(quota):
    account, calls = calls_at_once(quota, inf, "notes_add")

    def recover():
        account.clock.sleep(10)
        under_way, account.slow["notes"] = len(account.arrived), 0.1
        account.clock.sleep(60)
        account.is_open = False
        return under_way

    under_way = account.clock.together([recover, *calls, *account.triggers()])[0]

    assert under_way == account.config.workers // 2
    assert sorted(name for _, name, _ in account.arrived) == list("012345")
