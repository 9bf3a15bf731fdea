"""Queueing the work on a proposal's messages, a turn apart, so that a burst stays within limits."""

import math
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Literal

from greenroom.base.aws.queue import Queue
from greenroom.gate.audit.log import Entry
from greenroom.gate.context import Context
from greenroom.gate.gate import Gate
from greenroom.gate.model.plans import Plan
from greenroom.gate.model.stored import Listing
from greenroom.gate.storage.principal import Address, Principal
from greenroom.gate.values.arguments import Model
from greenroom.notifications.slack.records import Connection, Messages, Traffic

# Slack allows one new message a second in a channel, and 50 updates a minute. They take separate
# turns, so that the answer to a click does not wait behind a burst of new proposals.
SPACING = {"next_post": timedelta(seconds=1), "next_update": timedelta(seconds=1.2)}
LONGEST_DELAY = 900
# Of the proposals that were already pending when Slack was connected, for each agent type.
BACKLOG = 50

_OPENED = {"proposed", "reopened"}
_DECIDED = {"auto_approved", "rejected", "executed"}


class Refresh(Model):
    """The queue's message: bring this proposal's messages up to date. A repeat does no harm."""

    slack: Literal["refresh"] = "refresh"
    scope: str
    proposal_id: str
    new: bool = False
    due: datetime | None = None
    failures: int = 0


def follow(gate: Gate, principal: Principal, entry: Entry) -> None:
    """Queue whatever an audit entry changes. A write that no person sees costs no read."""
    steps: dict[str, list[str]] = {}
    for row in entry.rows:
        if row.proposal_id:
            steps.setdefault(row.proposal_id, []).append(row.transition)
    new = [id for id, each in steps.items() if _OPENED & {*each} and not _DECIDED & {*each}]
    changed = [id for id, each in steps.items() if not _OPENED & {*each}]
    connected = any(row.tool == "slack.connect" for row in entry.rows)
    state = gate.view(principal)
    if not (new or changed or connected) or state.get(Connection.key()) is None:
        return
    # With no record yet, the first message is still queued, and will show the change.
    shown = state.get_many(Messages.key(proposal_id=id) for id in changed)
    scope = principal.workspace.scope
    refreshes = [
        *(Refresh(scope=scope, proposal_id=each.proposal_id) for each in shown),
        *(
            Refresh(scope=scope, proposal_id=id, new=True)
            for id in (_pending(state) if connected else ())
        ),
        *(Refresh(scope=scope, proposal_id=id, new=True) for id in new),
    ]
    book(gate, principal, refreshes)


def book(gate: Gate, principal: Principal, refreshes: list[Refresh]) -> None:
    """Give each the next free turn, and queue it for then."""

    def plan(state: Context) -> Plan:
        traffic = state.get(Traffic.key()) or Traffic()
        for refresh in refreshes:
            turn = "next_post" if refresh.new else "next_update"
            refresh.due = max(
                filter(None, (state.now, traffic.paused_until, getattr(traffic, turn)))
            )
            setattr(traffic, turn, refresh.due + SPACING[turn])
        return Plan(save=[traffic] if refreshes else [])

    gate.write_apart(principal, plan)
    for refresh in refreshes:
        send(gate, refresh)


def send(gate: Gate, refresh: Refresh) -> None:
    wait = (refresh.due - gate.aws.clock.now()).total_seconds() if refresh.due else 0
    Queue(gate.aws).send(refresh.model_dump_json(), max(0, min(math.ceil(wait), LONGEST_DELAY)))


def _pending(state: Context) -> Iterable[str]:
    # The stream knows only the workspace's scope, and not its packs or connections.
    address = state.get(Address.key(id=state.workspace.id))
    for agent_type in state.catalogue.agent_types_of(address) if address else ():
        shelf = Listing.within(agent_type=agent_type, shelf="pending")
        yield from reversed([each.id for each in state.query(shelf, reverse=True, limit=BACKLOG)])
