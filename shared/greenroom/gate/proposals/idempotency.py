"""What the gate remembers of a call in order to recognise it when it comes again."""

from datetime import datetime, timedelta
from typing import Any

from greenroom.base.aws.items import Item
from greenroom.base.errors import Busy, Refusal
from greenroom.gate.context import Context
from greenroom.gate.model.plans import Plan, Repeat
from greenroom.gate.model.proposal import Failure
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.storage.records import Record
from greenroom.gate.tools.declarations import Tool
from greenroom.gate.values.arguments import Input
from greenroom.gate.values.canonical import digest

KEY_LIFETIME = timedelta(days=7)
# For this long after a person rejects or edits a call, a repeat of it gets that same outcome, so
# that an agent cannot ask again and again.
COOLING_OFF = timedelta(minutes=10)


class IdempotencyRecord(Record):
    """Stored under a call's idempotency key and, if its proposal is pending, under its digest."""

    partition = "receipt#{id}"
    sparse = True
    laned = True

    id: str
    call: str
    until: datetime
    proposal_id: str | None = None
    result: dict[str, Any] | None = None
    # The failure of a person's own call. An agent's is kept in its proposal.
    error: Failure | None = None

    def repeat(self) -> Repeat:
        if self.error:
            raise Refusal("failed", self.error.error, details={"code": self.error.code})
        return Repeat(self.result, self.proposal_id)

    def attributes(self) -> Item:
        return {"ttl": int(self.until.timestamp()) + 1}


def attempt(state: Context, tool: Tool, arguments: Input) -> Plan | Repeat | Refusal:
    """Plan a call, with the tool's refusal as one more outcome."""
    try:
        outcome: Plan | Repeat = state.run(tool, arguments)
    except Busy:
        raise
    except Refusal as refusal:
        return refusal
    return outcome


def basis_of(outcome: Plan | Repeat | Refusal) -> str:
    # A refusal has a basis too: an edit can leave a state in which the original call is refused.
    facts = outcome.basis if isinstance(outcome, Plan) else ["no plan", str(outcome)]
    return digest(facts)[:32]


def stands_for(proposal: StoredProposal, tool: Tool, basis: str, now: datetime) -> bool:
    """Whether a repeated call with no key should get this earlier proposal, and not a new one."""
    if basis not in proposal.call.bases:
        return False
    if proposal.status == "pending":
        return not proposal.overdue(now)
    review = proposal.review
    overruled = review.by_person and review.decision in ("rejected", "edited")
    recent = review.decided_at is not None and now - review.decided_at < COOLING_OFF
    return overruled and recent and not tool.redraft
