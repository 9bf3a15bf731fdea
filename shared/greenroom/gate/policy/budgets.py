"""Budgets: how much a rule may approve by itself in an hour or a day."""

import json
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from greenroom.gate.policy.expressions import Evaluation, Expression
from greenroom.gate.values.arguments import Input
from greenroom.gate.values.canonical import canonical, digest

BY_TOKEN = "token"


class Charge(NamedTuple):
    """What one call takes from one total."""

    window: str
    # Changing a budget's `max` keeps its totals. Changing what it adds up starts new ones.
    total: str
    group: str | None
    amount: Decimal
    limit: Decimal


class Budget(Input):
    max: Annotated[int, Field(ge=0)] | Annotated[float, Field(ge=0)]
    per: Literal["hour", "day"]
    # Without it, each call counts as one.
    sum: Expression | None = None
    by: Expression | None = None

    @property
    def limit(self) -> Decimal:
        return Decimal(str(self.max))

    def window(self, now: datetime) -> str:
        return f"{now:%Y-%m-%dT%H}" if self.per == "hour" else f"{now:%Y-%m-%d}"

    def identity(self, rule: str) -> str:
        return digest([rule, self.sum, self.by])[:16]

    def charge(self, rule: str, call: dict[str, Any], token_id: str, now: datetime) -> Charge | str:
        """What the call would take from the budget, or else why that cannot be known."""
        amount = _search(self.sum, call) if self.sum else 1
        is_number = isinstance(amount, int | float) and not isinstance(amount, bool)
        if not (is_number and 0 <= amount < float("inf")):
            return f"{self.sum} is missing, negative or not a number"
        group = token_id if self.by == BY_TOKEN else self.by and _search(self.by, call)
        if self.by and group is None:
            return f"{self.by} is missing"
        group = json.loads(canonical(group), parse_float=_by_value)
        total = f"{self.identity(rule)}#{digest(group)[:16]}"
        shown = group if isinstance(group, str | None) else canonical(group)
        # Through text, so that ten times 0.1 is exactly 1.
        return Charge(
            self.window(now), total, shown and shown[:100], Decimal(str(amount)), self.limit
        )


def _by_value(number: str) -> float:
    """7, 7.0 and 7.00 name one thing, so they must not each get a total."""
    exact = Decimal(number)
    return int(exact) if exact == exact.to_integral_value() else float(number)


def _search(expression: str, call: dict[str, Any]) -> Any:
    try:
        return Evaluation().result(expression, call)
    except Exception:  # JMESPath lets Python's own errors through.
        return None
