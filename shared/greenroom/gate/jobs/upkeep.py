"""The gate's own small jobs, which every workspace has whatever its packs."""

from itertools import islice

from greenroom.base.aws.table import Conflict
from greenroom.gate.audit import checkpoints
from greenroom.gate.context import Context
from greenroom.gate.jobs import clearing
from greenroom.gate.jobs.final_check import Failed, Parked
from greenroom.gate.jobs.work import JobRun
from greenroom.gate.model.jobs import (
    Checkpoint,
    Clearing,
    Escalation,
    Expiry,
    Follow,
    Resume,
    StoredJob,
    Turn,
    Watch,
)
from greenroom.gate.model.plans import Effects, Move
from greenroom.gate.model.proposal import APPROVALS, ENDINGS, OVERDUE, Failure
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.proposals import lines, lists
from greenroom.gate.proposals.transaction import Transaction
from greenroom.gate.tools.declarations import Pack

RESUMED_AT_ONCE = 40

pack = Pack()


@pack.job(Expiry)
def expire(work: JobRun, job: Expiry) -> None:
    work.finish(lambda _: Effects(moves=[Move(job.proposal_id, "expired", OVERDUE)]))


@pack.job(Clearing)
def clear(work: JobRun, job: Clearing) -> None:
    clearing.clear(work, job)


@pack.job(Checkpoint)
def checkpoint(work: JobRun, job: Checkpoint) -> None:
    def steps(tx: Transaction) -> None:
        marks = checkpoints.written(map(checkpoints.Mark.of, tx.state.heads()[1:]))
        tx.log(job.kind, reason="Recorded each lane's last row.", checkpoint=marks)

    work.commit(steps)


@pack.job(Escalation)
def escalate(work: JobRun, job: Escalation) -> None:
    """It only writes the audit row. The webhook and Slack tell more people when they see that."""

    def steps(tx: Transaction) -> None:
        proposal = tx.state.get(StoredProposal.key(id=job.proposal_id))
        routing = proposal.review.routing if proposal else None
        if proposal and routing and proposal.as_of(tx.state.now).status == "pending":
            to = ", ".join(routing.escalates_to or ())
            tx.record(proposal, "escalated", reason=f"Escalated to {to}.")
            proposal.review.escalated = proposal.decisions[-1].place
            tx.file(proposal)

    work.commit(steps)


@pack.job(Turn)
def take_turn(work: JobRun, job: Turn) -> None:
    def steps(tx: Transaction) -> None:
        proposal = tx.state.get(StoredProposal.key(id=work.stored.proposal_id))
        if not (proposal and proposal.call.job_id == work.stored.id and proposal.call.after):
            raise Conflict  # The job became readable before its approval did.
        first = lists.find(tx.state, proposal.call.after)
        if first.status == "pending" or first.status in APPROVALS:
            raise Parked(f"It waits for {first.id}, which was approved together with it.")
        if first.status != "executed" and not _goes_ahead(proposal, first):
            how = "is in doubt" if first.in_doubt else f"is {first.status}"
            why = f"Not sent. It was to follow {first.id}, which {how}."
            if proposal.was_retried and first.attention:
                why += " To send it anyway, resolve or dismiss that one first, and then retry."
            raise Failed(Failure.STOPPED, why)
        proposal.call.job_id, proposal.call.delay = job.then.id, None
        tx.save(proposal, job.then.model_copy(update={"due": tx.state.now}))

    work.commit(steps)


def _goes_ahead(proposal: StoredProposal, first: StoredProposal) -> bool:
    """Whether a person retried it in the knowledge of how the one before it ended.

    They know of the failure that first stopped it, and of one that they have dealt with. They may
    not know of a newer one: of several that are retried in a row, the first can fail again at once.
    Nor does one more retry show that they do, since a request can arrive twice.
    """
    since = proposal.decisions[proposal.decisions.index(proposal.opening) :]
    stops = [row for row in since if row.transition in ENDINGS]
    if not (stops and proposal.was_retried):
        return False
    known_since = stops[0] if first.attention else proposal.approval
    return first.ending.place < known_since.place


@pack.job(Watch)
def watch(work: JobRun, job: Watch) -> None:
    def steps(tx: Transaction) -> None:
        if lines.wake(tx.state, job.line):
            lines.watch(tx.state, job.line)

    work.commit(steps)


@pack.job(Follow)
def follow(work: JobRun, job: Follow) -> None:
    def effects(state: Context) -> Effects | None:
        proposal = lists.find(state, job.proposal_id)
        tool = state.tool(proposal.call.tool)
        return tool.follow(state, proposal.unmasked()) if tool and tool.follow else None

    work.finish(effects)


@pack.job(Resume)
def resume(work: JobRun, job: Resume) -> None:
    stored = work.state().query(StoredJob.within(), after=job.after)
    held = (each.ref for each in stored if each.held and not each.behind)
    batch = list(islice(held, RESUMED_AT_ONCE))

    def wake(state: Context) -> Effects:
        woken = [
            each.model_copy(update={"held": None, "behind": None}) for each in state.get_many(batch)
        ]
        return Effects(save=woken, jobs=[Resume(after=batch[-1].key.sk)] if batch else [])

    work.finish(wake)
