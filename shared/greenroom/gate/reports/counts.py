"""How many proposals there are of each kind, without reading the proposals."""

from collections import Counter
from datetime import UTC, date, datetime, timedelta
from itertools import takewhile
from typing import Any
from uuid import UUID

from greenroom.gate.context import Context
from greenroom.gate.model.stored import Listing
from greenroom.gate.proposals import lists
from greenroom.gate.proposals.metrics import Tally, tallies
from greenroom.gate.reports.search import agent_types
from greenroom.gate.values.arguments import Model

# The longest that a policy rule can let a proposal wait.
_LONGEST_WAIT = timedelta(days=30)
ATTENTION_COUNTED = 100


class Waiting(Model):
    pending: int
    pending_by_pack: dict[str, int]
    attention: int
    # Whether counting stopped at ATTENTION_COUNTED.
    more_attention: bool


def waiting(state: Context) -> Waiting:
    packs, types = state.caller.workspace.packs, agent_types(state)
    pending = _own_pending(state, types) if lists.confined_to(state) else _all_pending(state)
    spans = (lists.shelved(state, each, "attention") for each in types)
    attention = sum(1 for span in spans for _ in state.query(span, limit=ATTENTION_COUNTED + 1))
    return Waiting(
        pending=sum(pending[each] for each in types),
        pending_by_pack={
            pack: sum(pending[each] for each in agent_types(state, pack)) for pack in packs
        },
        attention=min(attention, ATTENTION_COUNTED),
        more_attention=attention > ATTENTION_COUNTED,
    )


def _all_pending(state: Context) -> Counter[str]:
    """Read from the daily counters, so it costs the same however many are pending."""
    tools = state.catalogue.tools(state.caller.workspace.packs)
    longest = max([_LONGEST_WAIT, *(tool.expiry for tool in tools)])
    pending: Counter[str] = Counter()
    for tally in state.query(Tally.within(), after=(state.now - longest).date().isoformat()):
        approved = tally.approved + tally.auto_approved + tally.edited
        pending[tally.agent_type] += tally.proposed - approved - tally.rejected - tally.expired
    return pending


def _own_pending(state: Context, types: list[str]) -> Counter[str]:
    spans = (lists.shelved(state, each, "pending") for each in types)
    return Counter(each.agent_type for span in spans for each in state.query(span))


def daily_figures(state: Context, first: date) -> list[dict[str, Any]]:
    """For each day and agent type, counts that each equal the length of a list in History.

    So, unlike the agents' metrics, they leave out the agent types that History no longer lists,
    `rejected` leaves out what the policy denied, and `expired` does not wait for the timer.
    """
    types = agent_types(state)
    failed, overdue = Counter[tuple[date, str]](), Counter[tuple[date, str]]()
    for kind in types:
        newest = state.query(Listing.within(agent_type=kind, shelf="failed"), reverse=True)
        days = takewhile(lambda day: day >= first, map(_day_made, newest))
        failed.update((day, kind) for day in days)
        pending = state.query(Listing.within(agent_type=kind, shelf="pending"))
        overdue.update((_day_made(each), kind) for each in pending if each.expires_at <= state.now)
    return [
        dict(
            tally.row(),
            reviews=tally.reviews,
            rejected=tally.rejected - _denied(tally),
            denied=_denied(tally),
            expired=tally.expired + overdue[tally.day, tally.agent_type],
            failed=failed[tally.day, tally.agent_type],
        )
        for tally in tallies(state, first)
        if tally.agent_type in types
    ]


def _denied(tally: Tally) -> int:
    """Denials are the rejections that no person reviewed."""
    return tally.rejected - (tally.reviews - tally.approved - tally.edited)


def _day_made(listing: Listing) -> date:
    # A proposal's id begins with the millisecond in which it was made.
    return datetime.fromtimestamp((UUID(listing.id).int >> 80) / 1000, UTC).date()
