"""Booking the work on a proposal's messages, a turn apart, so that a burst stays within limits."""

from collections.abc import Iterable
from datetime import timedelta
from functools import partial

from greenroom.base.clock import millis
from greenroom.gate.audit.log import Entry
from greenroom.gate.context import Context, Store
from greenroom.gate.model.jobs import StoredJob
from greenroom.gate.model.plans import Job, Plan, RetryPolicy
from greenroom.gate.model.stored import Listing
from greenroom.gate.storage.principal import Address, Principal
from greenroom.notifications.slack.records import Installation, Messages, Traffic

# Slack allows one new message a second in a channel, and 50 updates a minute. They take separate
# turns, so that the answer to a click does not wait behind a burst of new proposals.
SPACING = {"next_post": timedelta(seconds=1), "next_update": timedelta(seconds=1.2)}
# A commit holds 100 items.
_BOOKED_AT_ONCE = 50
# Of the proposals that were already pending when Slack was connected, for each agent type.
BACKLOG = 50

_OPENED = {"proposed", "reopened"}
_DECIDED = {"auto_approved", "rejected", "executed"}


class Refresh(Job):
    """Brings a proposal's messages up to date. A repeat does no harm."""

    kind = "slack.refresh"
    retry_policy = RetryPolicy(30, 120, 600, 3600, 3600, 4 * 3600)

    proposal_id: str
    # Whether it is expected to post a message, and not to update one.
    new: bool = False


def follow(store: Store, principal: Principal, entry: Entry) -> None:
    """Schedule whatever an audit entry changes. A write that no person sees costs no read."""
    steps: dict[str, list[str]] = {}
    for row in entry.rows:
        # A running set's message says nothing of each step, and 50 updates would take a minute.
        if row.proposal_id and row.transition != "step_executed":
            steps.setdefault(row.proposal_id, []).append(row.transition)
    new = [id for id, each in steps.items() if _OPENED & {*each} and not _DECIDED & {*each}]
    changed = [id for id, each in steps.items() if not _OPENED & {*each}]
    connected = any(row.tool == "slack.connect" for row in entry.rows)
    state = store.view(principal)
    may_show = connected or (entry.has_slack is not False and (new or changed))
    if not may_show or state.get(Installation.key()) is None:
        return
    # A proposal with no record yet needs no update: its first message will show the change.
    shown = state.get_many(Messages.key(proposal_id=id) for id in changed)
    backlog = _pending(state) if connected else ()
    refreshes = [Refresh(proposal_id=each.proposal_id) for each in shown]
    refreshes += [Refresh(proposal_id=id, new=True) for id in (*backlog, *new)]
    book(store, principal, refreshes)


def book(store: Store, principal: Principal, refreshes: list[Refresh], failures: int = 0) -> None:
    for at in range(0, len(refreshes), _BOOKED_AT_ONCE):
        some = refreshes[at : at + _BOOKED_AT_ONCE]
        store.write_apart(principal, partial(_plan_turns, refreshes=some, failures=failures))


def _plan_turns(state: Context, refreshes: list[Refresh], failures: int) -> Plan:
    """Store each as a job that is due at the next free turn."""
    if state.get(Installation.key()) is None:
        return Plan()
    traffic, jobs = state.get(Traffic.key()) or Traffic(), []
    for refresh in refreshes:
        turn = "next_post" if refresh.new else "next_update"
        due = max(filter(None, (state.now, traffic.paused_until, getattr(traffic, turn))))
        refresh.due = due
        setattr(traffic, turn, due + SPACING[turn])
        id = f"slack.{turn}.{millis(due)}.{refresh.proposal_id}"
        jobs.append(StoredJob.of(refresh, id, state.now, failures=failures or None))
    return Plan(save=[traffic, *jobs])


def _pending(state: Context) -> Iterable[str]:
    # The stream knows only the workspace's scope, and not its packs or connections.
    address = state.get(Address.key(id=state.workspace.id))
    for agent_type in state.catalogue.agent_types_of(address) if address else ():
        shelf = Listing.within(agent_type=agent_type, shelf="pending")
        yield from reversed([each.id for each in state.query(shelf, reverse=True, limit=BACKLOG)])
