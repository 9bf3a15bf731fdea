"""Stories of money: the stop switch, budgets, and a person's ways forward after each failure."""

from greenroom import Plan
from greenroom.gate.model.jobs import Follow
from tests.faults.stories import approved, done

LATER = 1800
ROUNDS = 60


def recover(run, way, proposed, browser=None, **body):
    route = f"proposals/{proposed['proposal_id']}/{way}"
    return run.owner(way, "POST", route, body, logged=False, browser=browser)


def see_through(run, proposed, happened, browser=None):
    """Do as a careful person would until it is executed. `happened` asks the outside system."""
    for _ in range(ROUNDS):
        run.settle()
        proposal = run.proposal(proposed)
        assert happened() <= 1, "an outside effect happened twice"
        match proposal["status"], (proposal["error"] or {}).get("code"):
            case "executed", _:
                assert happened(), "an effect that did not happen was reported as executed"
                return
            case "failed", "delivery_unknown":
                answer = {"happened": bool(happened()), "attempt": proposal["attempt"]}
                recover(run, "resolve", proposed, browser, **answer)
            case "failed", _:
                assert not happened(), "an effect that happened was reported as failed"
                recover(run, "retry", proposed, browser)
            case _:
                run.sources.run(LATER / 3)
    raise AssertionError("a proposal had no way forward")


def paid_once(run, proposed, browser=None):
    order = run.proposal(proposed)["arguments"]["order"]
    see_through(run, proposed, lambda: run.bank.paid[order], browser)


def failure(run, proposed):
    return (run.proposal(proposed)["error"] or {}).get("code")


def payments_that_fail(run):
    for number in range(4):
        paid_once(run, approved(run, "pay_order", order=f"order {number}"))
    assert run.agent("pay_order", order="order 0")["code"] == "conflict"


def the_stop_switch(run):
    held, cancelled, withdrawn = (
        approved(run, "pay_order", order=order, after_seconds=LATER)
        for order in ("held", "cancelled", "withdrawn")
    )
    pending = done(run.agent("pay_order", order="pending"))
    done(run.agent("withdraw_proposal", proposal_id=withdrawn["proposal_id"]))

    assert run.owner("workspace.freeze", "PUT", "freeze", {"reason": "A drill."}).accepted
    # A replay reports the proposal that the denial left.
    assert run.agent("pay_order", order="denied")["code"] in ("denied", "rejected")
    assert run.review("approve", pending)["code"] == "denied"
    run.sources.run(LATER)
    run.settle()
    recover(run, "cancel", cancelled, note="Not this one.")
    assert not run.bank.paid.total(), "something was sent during a freeze"

    assert run.owner("workspace.unfreeze", "DELETE", "freeze").accepted
    run.review("approve", pending)
    for proposed in held, pending:
        paid_once(run, proposed)
    assert [failure(run, each) for each in (cancelled, withdrawn)] == ["cancelled"] * 2
    assert +run.bank.paid == {"held": 1, "pending": 1}, "a cancelled payment was sent"
    paid_once(run, cancelled)

    barred = approved(run, "pay_order", order="barred", after_seconds=LATER)
    run.set_policy({"name": "no-more", "tools": ["pay_order"], "effect": "deny"})
    run.sources.run(LATER)
    run.settle()
    assert (failure(run, barred), run.bank.paid["barred"]) == ("denied", 0)
    recover(run, "dismiss", barred)
    assert run.read("list_inbox", status="attention") == []

    # What a verdict leaves for the worker when it is given on a machine without the tool's pack.
    follow = Plan(jobs=[Follow(proposal_id=barred["proposal_id"])])
    run.world.gate.commit(run.workspace, "verdict", lambda _: follow)


def a_budget(run):
    def pay(order):
        return done(run.agent("pay_order", order=order, after_seconds=LATER))

    def charged(proposed):
        """A failure gives the amount back, unless it is unknown whether the payment was made."""
        rows = run.proposal(proposed)["decisions"]
        return [row["transition"] for row in rows[1:]] in (
            ["auto_approved", "executed"],
            ["auto_approved", "failed", "executed"],
        )

    budget = {"sum": "arguments.cents", "max": 1500, "per": "day"}
    run.set_policy(
        {"name": "small", "tools": ["pay_order"], "effect": "auto_approve", "budget": budget}
    )
    calls = [pay(f"order {number}") for number in range(4)]
    recover(run, "cancel", calls[0])
    calls += [pay("order 4"), pay("order 5")]

    waiting = [each["proposal_status"] == "pending" for each in calls]
    assert waiting == [False, False, False, True, False, True], "the budget is not exact"
    for proposed in calls[1], calls[2], calls[4]:
        paid_once(run, proposed)
    [use] = run.look("budgets")
    assert use["used"] == 500 * sum(map(charged, calls)), "the budget is not exact"


def a_budget_over_lanes(run):
    run.open_lanes()
    a_budget(run)


STORIES = [payments_that_fail, the_stop_switch, a_budget, a_budget_over_lanes]
