"""Commits in different lanes pass each other, and every bound still holds exactly."""

from collections import Counter
from random import Random

import pytest

from greenroom import Move, Plan, Refusal
from greenroom.access import freeze
from greenroom.access.members import MOST_GRANTS, live_grants
from greenroom.base.aws.items import locate
from greenroom.base.aws.table import Conflict, Table
from greenroom.gate.limits.budget_use import budget_use
from greenroom.gate.limits.daily_limits import proposals_today
from greenroom.gate.proposals.transaction import transact
from greenroom.gate.storage.workspace import Workspace
from tests.access.oauth.application import Application
from tests.api.console.visitors import member
from tests.gate.storage.lanes.conftest import ORDERS, A, B, C, Shop
from tests.gate.storage.lanes.orders import Books
from tests.harness.memory.dynamodb import key_of


def items(commit):
    return {key_of(action) for each in commit for action in each.values()}


def test_writes_in_two_lanes_share_no_item(shop):
    shop.commits.clear()
    shop.meanwhile(lambda: shop.pay(B, idempotency_key="b"))

    assert shop.pay(A, idempotency_key="a") == "executed"

    first, second = map(items, shop.commits)
    assert not first & second


def test_a_warm_write_reads_one_batch(shop):
    shop.calls.clear()
    shop.pay(A, idempotency_key="a")
    assert shop.calls == ["batch_get_item", "transact_write_items"]


def test_two_writes_about_one_order_both_count(shop):
    shop.meanwhile(lambda: shop.pay(A, amount=2))
    shop.pay(A, amount=3)
    assert shop.paid()[A] == 5


STOPS = {
    "freeze": (lambda s: freeze.freeze(s.gate, s.owner, freeze.FreezeRequest()), "denied"),
    "deny rule": (lambda s: s.set_rule("effect: deny"), "denied"),
    "review rule": (lambda s: s.set_rule("effect: review"), "pending"),
    "lower cap": (lambda s: s.set(daily_cap=len(ORDERS)), "daily_cap"),
    "revocation": (lambda s: s.app.tokens.revoke(s.owner, s.payer.token_id), "unauthenticated"),
}


@pytest.mark.parametrize("lanes", [True, False])
@pytest.mark.parametrize("stop", STOPS)
def test_a_stop_catches_a_write_that_is_under_way(stop, lanes):
    shop, (act, answer) = Shop(lanes=lanes), STOPS[stop]
    for order in ORDERS:
        shop.pay(order, amount=0)
    shop.meanwhile(lambda: act(shop))

    assert (shop.pay(A), shop.paid()[A]) == (answer, 0)


@pytest.mark.parametrize("lanes", [True, False])
def test_a_write_that_reads_the_new_head_and_the_old_workspace_does_not_pass_a_freeze(lanes):
    shop = Shop(lanes=lanes)
    shop.pay(A, amount=0)
    stored, key = shop.memory.table.items, (f"{shop.owner.workspace.scope}#workspace", "-")
    old = stored[key]
    freeze.freeze(shop.gate, shop.owner, freeze.FreezeRequest())
    new, stored[key] = stored[key], old
    assert shop.state().get(Workspace.key()).freeze is None
    shop.meanwhile(lambda: stored.update({key: new}))

    assert (shop.pay(A), shop.paid()[A]) == ("denied", 0)


def test_a_key_holds_across_lanes(shop):
    shop.meanwhile(lambda: shop.pay(B, idempotency_key="one"))
    assert shop.pay(A, idempotency_key="one") == "idempotency_conflict"
    assert shop.call(shop.payer, "pay", order=B, idempotency_key="one")["replayed"]
    assert (shop.paid()[A], shop.paid()[B]) == (0, 1)


def test_a_record_of_lane_0_guards_a_write_in_another_lane(shop):
    shop.pay(A, "pay_if_open", amount=0)
    shop.meanwhile(lambda: shop.call(shop.owner, "close_books"))
    assert shop.pay(A, "pay_if_open") == "conflict"


def test_a_query_misses_no_record_that_a_lane_adds(shop):
    shop.meanwhile(lambda: shop.pay("new", "pay_if_open", amount=7))
    assert shop.call(shop.owner, "close_books")["paid"] == 7


def test_a_call_that_writes_a_record_of_lane_0_runs_there(shop):
    shop.meanwhile(lambda: shop.pay(B, "pay_and_note"))
    shop.pay(A, "pay_and_note")
    assert shop.state().get(Books.key()).notes == 2
    assert {row.lane for row in shop.audit(shop.owner) if row.tool == "pay_and_note"} == {0}


def test_a_job_commits_in_the_lane_of_its_call_and_waits_out_a_freeze(shop):
    assert shop.pay(C, "pay_with_receipt") == "auto_approved"
    freeze.freeze(shop.gate, shop.owner, freeze.FreezeRequest())
    shop.run_jobs(seconds=5)
    assert shop.audit(shop.owner)[-1].tool == "workspace.freeze"

    freeze.unfreeze(shop.gate, shop.owner)
    shop.run_jobs(seconds=5)

    last = shop.audit(shop.owner)[-1]
    assert (last.tool, last.transition, last.lane) == ("pay_with_receipt", "executed", 3)


@pytest.mark.parametrize("seed", range(3))
def test_the_cap_admits_exactly_its_number(seed):
    shop, random = Shop(daily_cap=200), Random(seed)
    answers = Counter(shop.pay(A) for _ in range(10))
    shop.set(lanes=True)
    # Every lane draws an allowance, which a few busy ones must then take from it.
    for order in [*ORDERS, *random.choices(ORDERS[:3], k=100)]:
        shop.meanwhile(lambda: answers.update([shop.pay(random.choice(ORDERS[:3]))]))
        answers[shop.pay(order)] += 1

    assert answers.keys() == {"executed", "daily_cap"}
    assert answers["executed"] == sum(shop.paid().values()) == proposals_today(shop.state()) == 200
    shop.clock.advance(days=1)
    assert shop.pay(A) == "executed"


@pytest.mark.parametrize("seed", range(3))
def test_a_budget_holds_a_call_only_if_it_does_not_fit(shop, seed):
    random, spent = Random(seed), 0
    for limit in (1000, 400, 600):
        budget = f"{{max: {limit}, per: day, sum: arguments.amount}}"
        shop.set_rule(f"effect: auto_approve, budget: {budget}")
        for number in range(60):
            amount = random.choice([1, 2, 5, 11])
            fits = spent + amount <= limit
            spent += amount * fits
            status = shop.pay(
                random.choice(ORDERS), amount=amount, idempotency_key=f"{limit}.{number}"
            )
            assert status == ("executed" if fits else "pending")
        assert [each.used for each in budget_use(shop.state())] == [spent]
    assert spent == sum(shop.paid().values()) > 590


def test_an_allowance_that_is_taken_back_cannot_be_spent_too(shop):
    shop.set_rule("effect: auto_approve, budget: {max: 100, per: day, sum: arguments.amount}")
    shop.pay(A)
    shop.meanwhile(lambda: shop.pay(B, amount=99))
    assert (shop.pay(A), sum(shop.paid().values())) == ("pending", 100)


def test_room_that_is_given_back_before_a_call_is_held_goes_to_that_call(shop):
    shop.set_rule("effect: auto_approve, budget: {max: 100, per: day, sum: arguments.amount}")
    id = shop.call(shop.payer, "pay_with_receipt", order=A, amount=100)["proposal_id"]

    def fail(state):
        return Plan(moves=[Move(id, "failed", "It was declined.")])

    shop.meanwhile(lambda: shop.gate.commit(shop.owner, "test", fail))

    assert shop.pay(B) == "executed"


def test_lanes_cannot_be_turned_off(shop):
    with pytest.raises(Refusal, match="cannot be turned off"):
        shop.set(lanes="off")


def test_a_holder_that_dies_stops_the_lanes_for_a_second(shop):
    def die():
        raise MemoryError

    shop.meanwhile(lambda: shop.meanwhile(die))
    with pytest.raises(MemoryError):
        shop.set(name="Other")
    started = shop.clock.now()

    assert shop.pay(A) == "executed"
    assert 0.5 < (shop.clock.now() - started).total_seconds() < 4


@pytest.mark.parametrize(("amount", "status"), [(9000, "executed"), (20_000, "pending")])
def test_a_large_call_is_judged_though_busy_lanes_borrow_again(shop, amount, status):
    shop.set_rule("effect: auto_approve, budget: {max: 10000, per: day, sum: arguments.amount}")
    for order in ORDERS:
        shop.pay(order)
    sleep, fleet = shop.clock.sleep, shop.agent(shop.owner)

    def fleet_pays(seconds):
        sleep(seconds)
        if not shop.state().head.held_until:
            for order in ORDERS:
                shop.call(fleet, "pay", order=order)

    shop.clock.sleep = fleet_pays

    assert shop.pay(A, amount=amount) == status
    assert [each.used for each in budget_use(shop.state())] == [sum(shop.paid().values())]
    assert shop.state().head.held_until is None


def test_an_amount_far_below_its_budget_is_counted(shop):
    shop.set_rule("effect: auto_approve, budget: {max: 100, per: day, sum: '`1e-30`'}")
    assert shop.pay(A) == "executed"


def test_a_slow_clock_still_pauses_the_lanes_for_a_freeze(shop):
    lanes_now, held = shop.clock.now(), []
    shop.clock.advance(minutes=-5)
    shop.meanwhile(lambda: shop.meanwhile(lambda: held.append(shop.state().head.held_until)))
    freeze.freeze(shop.gate, shop.owner, freeze.FreezeRequest())
    assert held[0] > lanes_now


def test_a_commit_that_is_revoked_after_its_reply_was_lost_reports_that_it_ran(shop, monkeypatch):
    commit = Table.commit

    def lose_reply(table, writes, **options):
        monkeypatch.undo()
        commit(table, writes, **options)
        shop.app.tokens.revoke(shop.owner, shop.payer.token_id)
        raise Conflict

    monkeypatch.setattr(Table, "commit", lose_reply)
    assert (shop.pay(A), shop.paid()[A]) == ("executed", 1)


def test_a_person_with_the_most_grants_can_be_removed(shop):
    person = member(shop, shop.owner, "ana@example.com", "admin")
    query = Application(shop).query()
    for _ in range(MOST_GRANTS):
        person.post("/api/console/workspaces/shop/oauth/grants", {"request": query})
    assert len(live_grants(shop.state())) == MOST_GRANTS

    shop.app.members.remove(shop.owner, "ana@example.com")

    assert not live_grants(shop.state())


def test_a_call_that_needs_every_head_is_refused_if_they_would_not_fit(shop):
    shop.set_rule("effect: review")
    fits = shop.call(shop.payer, "open_orders", order=A, amount=73)
    assert shop.gate.approve(shop.owner, fits["proposal_id"]).status == "executed"
    assert shop.pay(B, "open_orders", amount=80) == "too_large"


def test_a_lane_checks_a_record_of_lane_0_every_time(shop):
    shop.pay(A, "pay_if_open", amount=0)
    closing = Plan(summary="Closed the books.", save=[Books(closed=True)])
    shop.meanwhile(lambda: shop.gate.commit(shop.owner, "books.close", lambda _: closing))
    assert shop.pay(A, "pay_if_open") == "conflict"


def test_a_batch_with_a_new_limit_and_an_old_total_is_not_trusted(shop, monkeypatch):
    rule = "effect: auto_approve, budget: {max: %d, per: day, sum: arguments.amount}"
    shop.set_rule(rule % 1000)
    shop.pay(A)
    old = {locate(i)[1]: i for i in shop.state().table.scan() if "#spending#" in i["pk"]}
    shop.pay(B, amount=99)
    shop.set_rule(rule % 100)
    get_many = Table.get_many

    def read_early(table, keys):
        monkeypatch.undo()
        return get_many(table, keys) | old

    monkeypatch.setattr(Table, "get_many", read_early)
    assert shop.pay(A) == "pending"


def test_a_pending_proposal_changes_in_lane_0_alone(shop):
    shop.set_rule("effect: review")
    expiry = Move(shop.call(shop.payer, "pay", order=A)["proposal_id"], "expired", "Replaced.")
    transact(shop.gate, shop.owner, lambda tx: tx.move(expiry), lane=2)
    assert [(row.transition, row.lane) for row in shop.audit(shop.owner)][-1] == ("expired", 0)
