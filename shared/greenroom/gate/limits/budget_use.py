"""What each budget has used. It changes in the commit that approves, so it is exact."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import islice

from greenroom.gate.context import Context
from greenroom.gate.limits import allowances
from greenroom.gate.limits.allowances import Spending
from greenroom.gate.model.calls import Spent
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.policy.budgets import Charge
from greenroom.gate.storage.records import Ref
from greenroom.gate.storage.unit_of_work import UnitOfWork
from greenroom.gate.values.arguments import Model

GROUPS_SHOWN = 100


class BudgetUse(Model):
    rule: str
    per: str
    sum: str | None
    by: str | None
    # The value of `by` that this total is for.
    group: str | None
    used: float
    max: float


def ref(charge: Charge | Spent) -> Ref[Spending]:
    return Spending.key(window=charge.window, total=charge.total)


def used(state: Context, charge: Charge) -> Decimal:
    return allowances.used(state, _blank(charge), charge.amount, charge.limit)


def take(unit: UnitOfWork[Context], proposal: StoredProposal, charges: dict[int, Charge]) -> None:
    """`charges` are by the number of the step."""
    for charge in summed(charges.values()):
        allowances.take(unit, _blank(charge), charge.amount, charge.limit)
    proposal.call.spent = [
        Spent(window=it.window, total=it.total, amount=it.amount, step=number)
        for number, it in charges.items()
    ]


def summed(charges: Iterable[Charge]) -> list[Charge]:
    """One charge for each total."""
    sums: dict[Ref[Spending], Charge] = {}
    for charge in charges:
        earlier = sums[ref(charge)].amount if ref(charge) in sums else 0
        sums[ref(charge)] = charge._replace(amount=earlier + charge.amount)
    return list(sums.values())


def give_back(state: Context, proposal: StoredProposal) -> None:
    """Return what was taken for the steps that have not happened."""
    done = {each.number for each in proposal.payload.outcomes}
    for spent in proposal.call.spent:
        if spent.step not in done and (spending := state.get(ref(spent))):
            spending.used -= spent.amount
            state.stage([spending])
    proposal.call.spent = []


def budget_use(state: Context) -> Iterator[BudgetUse]:
    """Each budget of the policy, in the present hour or day."""
    for rule in state.workspace.policy.rules:
        if budget := rule.budget:
            span = Spending.within(
                window=budget.window(state.now), total=budget.identity(rule.name)
            )
            totals = islice(state.query(span, page=GROUPS_SHOWN), GROUPS_SHOWN)
            found = [(each.group, float(_spent(state, each))) for each in totals]
            for group, amount in found or [(None, 0.0)]:
                yield BudgetUse(rule=rule.name, group=group, used=amount, **dict(budget))


def _spent(state: Context, total: Spending) -> Decimal:
    return total.used - sum(map(total.unspent, state.heads() if total.lent else ()))


def _blank(charge: Charge) -> Spending:
    return Spending(window=charge.window, total=charge.total, group=charge.group)
