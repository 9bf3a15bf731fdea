"""One verdict for a change set, from those that its steps would get alone."""

from typing import NamedTuple

from greenroom.gate.context import Context
from greenroom.gate.limits import budget_use
from greenroom.gate.policy.budgets import Charge
from greenroom.gate.policy.rules import PermitUse, Verdict


class Judged(NamedTuple):
    verdict: Verdict
    # What an automatic approval takes from budgets, by the number of the step.
    charges: dict[int, Charge]
    # The step of a change set that is denied.
    denied: int | None = None
    # The permits that an automatic approval uses, one for each step that needs one.
    permits: tuple[PermitUse, ...] = ()

    @classmethod
    def alone(cls, verdict: Verdict) -> "Judged":
        return cls(verdict, {1: verdict.charge} if verdict.charge else {})


def together(state: Context, verdicts: dict[int, Verdict]) -> Judged:
    for number, verdict in verdicts.items():
        if verdict.effect == "deny":
            return Judged(verdict, {}, number)
    charges = {number: it.charge for number, it in verdicts.items() if it.charge}
    if held := {number: it for number, it in verdicts.items() if it.effect == "review"}:
        # The set lasts as long as its shortest-lived step would.
        number = min(held, key=lambda number: _lifetime(held[number]))
        why = held[number].held_because
        verdict = held[number]._replace(
            held_because=why and f"Step {number}: {why}",
            spot_check=any(each.spot_check for each in held.values()),
        )
        return Judged(verdict, {})
    first = next(iter(verdicts.values()))
    if why := _over_budget(state, verdicts, charges):
        return Judged(Verdict("review", first.rule, held_because=why), {})
    return Judged(first, charges)


def _lifetime(verdict: Verdict) -> float:
    return (verdict.rule and verdict.rule.expires_after_seconds) or float("inf")


def _over_budget(
    state: Context, verdicts: dict[int, Verdict], charges: dict[int, Charge]
) -> str | None:
    """Each step fits its budget alone. Together they may not."""
    for charge in budget_use.summed(charges.values()):
        if (used := budget_use.used(state, charge)) + charge.amount > charge.limit:
            rule = next(verdicts[n].rule for n, it in charges.items() if it.total == charge.total)
            return (
                f"The rule {rule and rule.name} has used {used:f} of its budget of "
                f"{charge.limit:f}, and these steps together need {charge.amount:f}."
            )
    return None
