"""Erasing what ended proposals hold: their secrets after a week, and the rest if asked."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from greenroom.base.aws.items import Delete, Key
from greenroom.base.aws.table import Conflict
from greenroom.base.errors import Refusal
from greenroom.gate.audit import seals
from greenroom.gate.audit.seals import SealedReasons
from greenroom.gate.context import Context, Store
from greenroom.gate.jobs.work import JobRun
from greenroom.gate.model.jobs import Erasure, FailedJob, StoredJob, Sweep
from greenroom.gate.model.plans import Snapshot
from greenroom.gate.model.proposal import SECRETS_KEPT, id_at
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.proposals import bookkeeping, lists, secret_masks
from greenroom.gate.proposals.transaction import Transaction, transact
from greenroom.gate.storage.principal import Principal
from greenroom.gate.tools.declarations import Pack
from greenroom.gate.values.masks import Secrets

# Each proposal is four items of the hundred that a commit holds.
AT_ONCE = 10
_READ_AT_ONCE = 100
SWEEP_EVERY = timedelta(hours=1)
# How often a proposal that is older than the retention period, and has not ended, is looked at.
_LOOK_AGAIN = timedelta(days=1)

pack = Pack()


def erase(store: Store, caller: Principal, ids: Sequence[str]) -> list[str]:
    """Returns the ids of those that were not erased already. One bad id erases nothing."""
    ids, state = list(dict.fromkeys(ids)), store.view(caller)
    for id in ids:
        _erasable(state, id)

    def erase_some(some: Sequence[str]) -> list[str]:
        def steps(tx: Transaction) -> list[str]:
            found = [_erasable(tx.state, id) for id in some]
            return [proposal.id for proposal in found if _erase(tx, proposal)]

        return transact(store, caller, steps)

    return [id for at in range(0, len(ids), AT_ONCE) for id in erase_some(ids[at : at + AT_ONCE])]


@pack.job(Erasure)
def run(work: JobRun, job: Erasure) -> None:
    def steps(tx: Transaction) -> None:
        if proposal := tx.state.get(StoredProposal.key(id=job.proposal_id)):
            _erase_what_is_due(tx, proposal)

    if job.partition:
        _drop_expired(work.state(), job.partition)
    else:
        work.commit(steps)


@pack.job(Sweep)
def sweep(work: JobRun, job: Sweep) -> None:
    """It never goes back, so a proposal that is not due yet gets an erasure job of its own."""
    state = work.state()
    oldest_kept = _oldest_kept(state)
    if not (job.tool or oldest_kept):
        return
    until = id_at(oldest_kept) if oldest_kept and not job.tool else None
    page = [
        *state.query(StoredProposal.within(), after=job.after, until=until, limit=_READ_AT_ONCE)
    ]
    wanted = [
        each for each in page if not each.is_erased and (not job.tool or _uses(each, job.tool))
    ]
    notes = seals.notes_before(state, oldest_kept, 3 * AT_ONCE) if oldest_kept else []
    done = wanted[:AT_ONCE] if len(wanted) > AT_ONCE else page
    more = len(wanted) > AT_ONCE or len(page) == _READ_AT_ONCE or bool(notes)

    def steps(tx: Transaction) -> None:
        for proposal in tx.state.get_many(each.ref for each in wanted[:AT_ONCE]):
            _erase_what_is_due(tx, proposal)
        tx.delete(*notes)
        if more or not job.tool:
            due = tx.state.now if more else tx.state.now + SWEEP_EVERY
            after = done[-1].id if done else job.after
            tx.schedule(Sweep(job_id=work.stored.id, due=due, tool=job.tool, after=after))

    work.commit(steps)


def without_secrets(proposal: StoredProposal, secrets: Secrets) -> StoredProposal:
    """Its salt and digests go too, since a guess at a secret could be checked against them."""
    erased = secrets.erased(proposal).model_copy(deep=True)
    payload, review = erased.payload, erased.review
    payload.salt, review.printed, review.offered = payload.salt and "", None, None
    for card in filter(None, (payload.card, payload.original, payload.approved)):
        if card.snapshot:
            kept = card.snapshot.model_dump(include={"kind", "connection_id"})
            card.snapshot = Snapshot(**kept, outdated=True)
        for step in card.steps:
            step.snapshot = Snapshot(kind=step.snapshot.kind, outdated=True)
    for signature in review.signatures or ():
        signature.digest = ""
    return erased


def job_without_secrets(job: StoredJob, secrets: Secrets) -> StoredJob:
    return job.model_copy(update={"payload": secrets.erased(job.payload)})


def reasons_without_secrets(kept: SealedReasons, secrets: Secrets) -> SealedReasons:
    """A sealed text cannot be changed, so one that holds a secret goes whole."""
    clean = {
        at: each for at, each in kept.reasons.items() if secrets.masked(each.text) == each.text
    }
    return kept.model_copy(update={"reasons": clean})


def _uses(proposal: StoredProposal, tool: str) -> bool:
    return tool in (proposal.call.tool, *(each.tool for each in proposal.payload.card.steps))


def _erasable(state: Context, proposal_id: str) -> StoredProposal:
    proposal = lists.find(state, proposal_id)
    if proposal.in_doubt:
        why = "its outcome is unknown. Resolve it first"
    elif proposal.ended_at is None and not proposal.overdue(state.now):
        why = f"it has not ended. {'Reject' if proposal.status == 'pending' else 'Cancel'} it first"
    else:
        return proposal
    message = f"Proposal {proposal.id} cannot be erased, because {why}."
    raise Refusal("conflict", message, proposal_id=proposal.id)


def _erase(tx: Transaction, proposal: StoredProposal) -> bool:
    if proposal.is_erased:
        return False
    tx.erase(proposal)
    tx.log(proposal.call.tool, "erased", proposal_id=proposal.id, agent_type=proposal.agent_type)
    return True


def _erase_what_is_due(tx: Transaction, proposal: StoredProposal) -> None:
    state, ended_at, oldest_kept = tx.state, proposal.ended_at, _oldest_kept(tx.state)
    if oldest_kept and ended_at and ended_at <= oldest_kept and not proposal.in_doubt:
        _erase(tx, proposal)
        return
    paths, secrets = proposal.call.secret_paths, secret_masks.secrets_of(state, proposal)
    booked = False
    if (
        secrets
        and proposal.payload.salt is not None
        and ended_at
        and ended_at + SECRETS_KEPT <= state.now
    ):
        tx.save(without_secrets(proposal, secrets))
        for failed in state.get_many([FailedJob.key(proposal_id=proposal.id)]):
            tx.save(failed.model_copy(update={"job": job_without_secrets(failed.job, secrets)}))
        for kept in state.get_many([SealedReasons.key(proposal_id=proposal.id)]):
            tx.save(reasons_without_secrets(kept, secrets))
    else:
        tx.save(*([proposal] if paths != proposal.call.secret_paths else []))
        booked = bookkeeping.time_erasure(state, proposal)
    if oldest_kept and not (booked or proposal.is_erased):
        wait = ended_at - oldest_kept if ended_at and not proposal.in_doubt else _LOOK_AGAIN
        tx.save(Erasure(proposal_id=proposal.id, due=state.now + wait).stored(state))


def _drop_expired(state: Context, partition: str) -> None:
    now = {"now": int(state.now.timestamp())}
    for item in state.table.query(Key(partition, " "), "~"):
        with suppress(Conflict):
            state.table.write(
                Delete(Key(partition, item["sk"]), condition="#ttl <= :now", values=now)
            )


def _oldest_kept(state: Context) -> datetime | None:
    days = state.workspace.retention_days
    return state.now - timedelta(days=days) if days else None
