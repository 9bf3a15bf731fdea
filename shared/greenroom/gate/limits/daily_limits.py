"""The daily cap on proposals, and the daily limit on denied calls that are stored as proposals."""

from datetime import UTC, datetime, time, timedelta
from decimal import Decimal
from typing import Literal

from greenroom.base.errors import Refusal
from greenroom.gate.context import Context
from greenroom.gate.limits import allowances
from greenroom.gate.limits.allowances import Spending
from greenroom.gate.storage.head import Head
from greenroom.gate.storage.records import Ref
from greenroom.gate.storage.unit_of_work import UnitOfWork

Counted = Literal["proposals", "denials"]

# Past this many in a UTC day, a denied call is still denied, but leaves no proposal.
DAILY_DENIALS = 1000


def has_room(unit: UnitOfWork[Context], what: Counted, number: int = 1) -> bool:
    state, limit = unit.state, _limit(unit.state, what)
    if unit.head.has_lanes:
        return allowances.used(state, _blank(state, what), Decimal(number), limit) + number <= limit
    return bool(getattr(unit.head, what) + number <= limit)


def count(unit: UnitOfWork[Context], what: Counted, number: int = 1) -> None:
    if unit.head.has_lanes:
        allowances.take(unit, _blank(unit.state, what), Decimal(number), _limit(unit.state, what))
    setattr(unit.head, what, getattr(unit.head, what) + number)


def check_cap(unit: UnitOfWork[Context], writes: int = 1) -> None:
    """Each step of a change set counts as a proposal."""
    if not has_room(unit, "proposals", writes):
        used = "has used" if writes == 1 else f"has no room for {writes} more steps in"
        now, cap = unit.state.now, unit.state.workspace.daily_cap
        midnight = datetime.combine(now.date() + timedelta(days=1), time(), UTC)
        raise Refusal(
            "daily_cap",
            f"This workspace {used} its {cap} proposals for today. Reads still work; writes "
            "resume at midnight UTC, or when an admin raises daily_cap.",
            retry_after=int((midnight - now).total_seconds()) + 1,
        )


def preload(state: Context) -> list[Ref[Spending]]:
    total = Spending.key(window=state.now.date().isoformat(), total="proposals")
    return [total] if state.lane or state.head.has_lanes else []


def proposals_today(state: Context) -> int:
    return sum(head.today(state.now).proposals for head in state.heads())


def _limit(state: Context, what: Counted) -> Decimal:
    return Decimal(state.workspace.daily_cap if what == "proposals" else DAILY_DENIALS)


def _blank(state: Context, what: Counted) -> Spending:
    """On the day that a workspace opts in to lanes, the total starts from what its head counted."""
    first = (state.peek(Head.key()) or state.head).today(state.now)
    return Spending(window=state.now.date().isoformat(), total=what, used=getattr(first, what))
