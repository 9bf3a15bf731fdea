"""Ending the proposals that can never run, once their token or their tool has gone."""

from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from itertools import islice

from greenroom.gate.context import Context
from greenroom.gate.jobs.work import JobRun
from greenroom.gate.model.jobs import Clearing, job_of
from greenroom.gate.model.proposal import APPROVALS, REVOKED, Failure
from greenroom.gate.model.stored import Listing, StoredProposal
from greenroom.gate.proposals import replans
from greenroom.gate.proposals.transaction import Transaction, transact

_READ_AT_ONCE = 25
# A commit holds 100 items, and a change set can take 30 of them.
_FULL = 50
# How long one run may hold a worker.
_STINT = timedelta(seconds=5)


def clear(work: JobRun, job: Clearing) -> None:
    start = work.state()
    listings, done = _open(start, job.after), job.after
    while batch := list(islice(listings, _READ_AT_ONCE)):
        state = work.state()
        found = state.get_many(StoredProposal.key(id=each.id) for each in batch)
        dead = [each.id for each in found if _why(state, each)]
        while dead:
            dead = transact(start.store, start.caller, partial(_end_some, ids=dead))
        done = _place(batch[-1])
        if start.clock.now() >= start.now + _STINT:
            break

    def steps(tx: Transaction) -> None:
        if batch:
            tx.schedule(Clearing(job_id=work.stored.id, after=done))

    work.commit(steps)


def why_dead(state: Context, proposal: StoredProposal, *, plan: bool) -> str | None:
    """Why a pending proposal can never run, as far as can be told without another system."""
    snapshot = proposal.payload.card.snapshot
    try:
        if not plan or (snapshot and (snapshot.on_top_of or not snapshot.holds)):
            return replans.why_dead(state, proposal)
        found = replans.versions(state, proposal)
    except Exception:  # One broken tool must not stop the rest. Opening it shows the fault.
        return None
    return found if isinstance(found, str) else None


def _open(state: Context, after: tuple[str, str, int] | None) -> Iterator[Listing]:
    """Every open proposal's listing, in the order of `_place`."""
    for shelf in ("pending", "unfinished"):
        for agent_type in sorted(state.catalogue.agent_types_of(state.caller.workspace)):
            if after and (shelf, agent_type) < after[:2]:
                continue
            past = after[2] if after and (shelf, agent_type) == after[:2] else 0
            span = Listing.within(agent_type=agent_type, shelf=shelf)
            yield from state.query(span, after=Listing.sort.format(seq=past), page=200)


def _place(listing: Listing) -> tuple[str, str, int]:
    return listing.shelf, listing.agent_type, listing.seq


def _why(state: Context, proposal: StoredProposal) -> str | None:
    """A pack's approved proposal is left to its job, which knows what may still be done."""
    connected = proposal.payload.card.snapshot is not None
    if proposal.status != "pending":
        is_waiting = connected and proposal.status in APPROVALS
        return why_dead(state, proposal, plan=False) if is_waiting else None
    if why := why_dead(state, proposal, plan=connected):
        return why
    # A change set that cannot be planned without a read still names its steps' tools.
    unsent = (each.card.tool for each in proposal.set_steps() if each.is_waiting)
    gone = next((name for name in unsent if state.tool(name) is None), None)
    return gone and f"The workspace no longer has the tool {gone}."


def _end_some(tx: Transaction, ids: list[str]) -> list[str]:
    """End as many as fit in one commit, and return the rest."""
    state = tx.state
    state.load(StoredProposal.key(id=each) for each in ids)
    for at, id in enumerate(ids):
        if len(state.staged) >= _FULL:
            return ids[at:]
        proposal = state.get(StoredProposal.key(id=id))
        if not (proposal and (why := _why(state, proposal))):
            continue
        if proposal.status == "pending":
            tx.advance(proposal, "expired", why)
            tx.file(proposal)
        elif (job := job_of(state, proposal)) and not job.may_be_acting:
            code = "denied" if why == REVOKED else Failure.STALE
            tx.fail_job(job, Failure(code=code, error=f"Not sent. {why}"))
    return []
