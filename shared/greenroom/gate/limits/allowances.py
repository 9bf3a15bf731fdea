"""Keeping a limit exact while lanes spend from it side by side.

One item holds all that has been handed out. A lane takes more than it needs, keeps the rest on its
head as an allowance, and spends that without touching the item. Allowances shrink as the limit
nears, and all are taken back before any call is refused.
"""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

from pydantic import Field

from greenroom.base.aws.items import Item
from greenroom.base.aws.table import Conflict
from greenroom.gate.context import Context
from greenroom.gate.storage.head import LANES, Head, Reach
from greenroom.gate.storage.records import Record
from greenroom.gate.storage.unit_of_work import OutOfReach, UnitOfWork, commit_staged

KEPT = timedelta(days=3)
_NOTHING = Decimal(0)
# An allowance is for this many calls at most, since a Decimal has only 28 digits.
_MOST_CALLS = 10**9


class Spending(Record):
    partition = "spending#{window}"
    sort = "{total}"
    laned = True

    window: str
    total: str
    group: str | None = None
    # This includes the allowances of the lanes in `lent`, which may not have spent them yet.
    used: Decimal = _NOTHING
    lent: list[int] = Field(default_factory=list)

    def attributes(self) -> Item:
        day = datetime.fromisoformat(self.window[:10]).replace(tzinfo=UTC)
        return {"ttl": int((day + KEPT).timestamp())}

    @property
    def name(self) -> str:
        return f"{self.window}#{self.total}"

    def unspent(self, head: Head) -> Decimal:
        return (head.allowances or {}).get(self.name, _NOTHING)


def used(state: Context, blank: Spending, amount: Decimal, limit: Decimal) -> Decimal:
    """What has been spent. It may be overstated, but never so much that `amount` is refused."""
    total = state.peek(blank.ref) or blank
    spent = total.used - total.unspent(state.head)
    if spent + amount <= limit:
        return spent
    state.get(blank.ref)  # Another lane may give some back, so the commit must check it.
    if others := {*total.lent} - {state.lane}:
        if state.reach is Reach.ALL_LANES:
            return total.used - sum(map(total.unspent, state.heads()))
        taken_back: set[int] = state.memo.setdefault(f"taken-back#{total.name}", set())
        if others & taken_back:
            # A busy lane has borrowed again since it gave back, so pause all lanes and count.
            state.need(Reach.ALL_LANES)
            raise OutOfReach
        for lane in sorted(others):
            _take_back(state.store.view(state.caller), blank, lane)
            taken_back.add(lane)
        raise Conflict
    return spent


def take(unit: UnitOfWork[Context], blank: Spending, amount: Decimal, limit: Decimal) -> None:
    """Spend an amount that `used` has found room for."""
    state, head = unit.state, unit.head
    total = state.peek(blank.ref) or blank
    if total.used + amount > limit:
        for other in unit.others:
            _return_allowance(state, other, total)
    left = total.unspent(head) - amount
    # An allowance is void if the limit has been lowered beneath what was handed out.
    if left < 0 or total.used > limit or not state.lane:
        spent = total.used - left
        # Totals with a group, such as one for each customer, lend nothing: they would fill the
        # head.
        lends = state.lane and total.group is None and amount
        share = min((limit - spent) / (2 * LANES), amount * _MOST_CALLS)
        left = share // amount * amount if lends else _NOTHING
        total.used = spent + left
        total.lent = sorted({*total.lent} - {state.lane} | ({state.lane} if left else set()))
        state.stage([total])
    _allow(state, head, total, left)


def _take_back(state: Context, blank: Spending, lane: int) -> None:
    state.load([blank.ref, Head.key(lane=lane)])
    total, head = state.get(blank.ref), state.get(Head.key(lane=lane))
    if total and lane in total.lent:
        _return_allowance(state, head or Head(lane=lane, at=state.now), total)
        # Write the head even if it is unchanged, so that the commit fails if our copy was stale.
        state.stage([total, *([head] if head else [])])
        commit_staged(state)


def _return_allowance(state: Context, head: Head, total: Spending) -> None:
    total.lent = [lane for lane in total.lent if lane != head.lane]
    if unspent := total.unspent(head):
        total.used -= unspent
        _allow(state, head, total, _NOTHING)


def _allow(state: Context, head: Head, total: Spending, left: Decimal) -> None:
    now = max(state.now, head.at)  # Another lane's clock may be in the next window already.
    current = f"{now:%Y-%m-%d}#", f"{now:%Y-%m-%dT%H}#"
    allowed = (head.allowances or {}) | {total.name: left}
    head.allowances = {k: v for k, v in allowed.items() if v and k.startswith(current)} or None
