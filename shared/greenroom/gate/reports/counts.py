"""How many proposals there are of each kind, without reading the proposals."""

from collections import Counter
from datetime import UTC, date, datetime, timedelta
from uuid import UUID

from greenroom.gate.context import Context
from greenroom.gate.model.stored import Listing
from greenroom.gate.proposals.metrics import Tally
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
    """Read from the daily counters, so it costs the same however many are pending."""
    packs, types = state.caller.workspace.packs, agent_types(state)
    longest = max([_LONGEST_WAIT, *(tool.expiry for tool in state.catalogue.tools(packs))])
    pending: Counter[str] = Counter()
    for tally in state.query(Tally.within(), after=(state.now - longest).date().isoformat()):
        approved = tally.approved + tally.auto_approved + tally.edited
        pending[tally.agent_type] += tally.proposed - approved - tally.rejected - tally.expired
    spans = (Listing.within(agent_type=each, shelf="attention") for each in types)
    attention = sum(1 for span in spans for _ in state.query(span, limit=ATTENTION_COUNTED + 1))
    return Waiting(
        pending=sum(pending[each] for each in types),
        pending_by_pack={
            pack: sum(pending[each] for each in agent_types(state, pack)) for pack in packs
        },
        attention=min(attention, ATTENTION_COUNTED),
        more_attention=attention > ATTENTION_COUNTED,
    )


def denied(tally: Tally) -> int:
    """Count denials: they are the rejections that no person reviewed."""
    return tally.rejected - (tally.reviews - tally.approved - tally.edited)


def failures(state: Context, first: date) -> Counter[tuple[date, str]]:
    """Proposals that stand as failed, by the day they were made and their agent type."""
    counted: Counter[tuple[date, str]] = Counter()
    for agent_type in agent_types(state):
        span = Listing.within(agent_type=agent_type, shelf="failed")
        for listing in state.query(span, reverse=True):
            # A proposal's id begins with the millisecond in which it was made.
            day = datetime.fromtimestamp((UUID(listing.id).int >> 80) / 1000, UTC).date()
            if day < first:
                break
            counted[day, agent_type] += 1
    return counted
