"""A connection's lines: sends that go one at a time, in the order of their jobs' ids.

Only the job at the front of a line has a timer. The others are held, and cost nothing until the
commit that ends the one ahead wakes the next.
"""

import re
from datetime import timedelta

from greenroom.gate.context import Context
from greenroom.gate.model.jobs import StoredJob, Turn, Watch
from greenroom.gate.model.proposal import APPROVALS, FROZEN, Delay
from greenroom.gate.model.stored import StoredProposal

# The part of a send's id before its serial number. People's approvals keep their order. What a
# rule approved is in no line, until it has to wait: for a system that did not take it, or for room.
APPROVED, NO_LINE, _UNDELIVERED, _CROWDED = "0", "1", "2", "3"
_SEND = re.compile(r"(?P<line>(?P<prefix>send\..+\.)(?P<kind>\d)\.)\d{12,}")
# Less than the five minutes between sweeps, so that each sweep finds a line's watch due.
_WATCHED_AFTER = timedelta(minutes=4)
_FOR_RUNNER = "It waits for its runner to take it."
_BEHIND = "It waits for earlier writes to the same connection."


def place(state: Context, prefix: str, kind: str) -> str:
    """The id for a send that this commit adds to the end of a line."""
    return f"{prefix}{kind}.{state.serial:012d}"


def line_of(job: StoredJob) -> str | None:
    send = _SEND.fullmatch(job.id)
    return send["line"] if send and send["kind"] != NO_LINE else None


def front(state: Context, line: str) -> StoredJob | None:
    # Only commits in lane 0 add to a line.
    return next(state.query(StoredJob.within(id=line), limit=1, all_lanes=False), None)


def is_behind(state: Context, job: StoredJob) -> bool:
    first = front(state, line) if (line := line_of(job)) else None
    return first is not None and first.id < job.id


def waiting(state: Context, job: StoredJob) -> StoredJob:
    """The job as it must be stored to wait: held, if it is behind another."""
    if not (line := line_of(job)):
        return job
    if not state.peek(StoredJob.key(id=Watch.id_for(line))):
        watch(state, line)
    return job.model_copy(update={"held": True, "behind": True}) if is_behind(state, job) else job


def moved(state: Context, job: StoredJob, *, failed: bool) -> StoredJob:
    """A send that is put off goes to the end of a line, where the first one tries for them all."""
    send, kind = _SEND.fullmatch(job.id), _UNDELIVERED if failed else _CROWDED
    if not send or send["kind"] in (APPROVED, _UNDELIVERED, kind):
        return job
    return job.model_copy(update={"id": place(state, send["prefix"], kind), "lane": None})


def wake(state: Context, line: str | None) -> StoredJob | None:
    """Release the job that is now at the front of a line, and return it."""
    first = front(state, line) if line else None
    if first and first.behind:
        due = max(first.due, state.now)
        state.stage([first.model_copy(update={"held": None, "behind": None, "due": due})])
    return first


def watch(state: Context, line: str) -> None:
    job = Watch(line=line, due=state.now + _WATCHED_AFTER)
    state.stage([StoredJob.of(job, Watch.id_for(line), state.now, timer=False)])


def hold_ups(state: Context, prefix: str) -> list[Delay]:
    """What holds up each line whose name begins so, if its first job has tried and failed."""
    watches = state.query(StoredJob.within(id=Watch.id_for(prefix)))
    fronts = (front(state, each.opened(Watch).line) for each in watches)
    return [it for first in fronts if first and first.failures and (it := _hold_up(state, first))]


def load_jobs(state: Context, proposals: list[StoredProposal]) -> None:
    """Read in one batch what `delay` will need for these."""
    ids = (each.call.job_id for each in proposals if each.status in APPROVALS)
    state.load(StoredJob.key(id=id) for id in ids if id)


def delay(state: Context, proposal: StoredProposal) -> Delay | None:
    """Why an approved proposal waits, if that is not what it has stored.

    This is worked out for each reader. Storing it would rewrite the whole line at every retry.
    """
    call = proposal.call
    if proposal.status not in APPROVALS or call.stopping or not call.job_id:
        return None
    if (job := state.peek(StoredJob.key(id=call.job_id))) is None or job.may_be_acting:
        return None
    follows = job.kind == Turn.kind
    # A send that was left for a runner that was then online has no delay stored.
    own = Delay(reason=_FOR_RUNNER) if job.held and not (job.behind or call.delay) else None
    if not (line := line_of(job.opened(Turn).then if follows else job)):
        return own
    if (key := f"line#{line}") not in state.memo:
        first = front(state, line)
        state.memo[key] = first, first and _hold_up(state, first)
    first, cause = state.memo[key]
    if first is None or not (follows or first.id < job.id):
        return own
    if state.workspace.frozen:
        return Delay(reason=FROZEN)
    why = call.delay.reason if follows and call.delay else _BEHIND
    return Delay(reason=f"{why} {cause.reason}", until=cause.until) if cause else Delay(reason=why)


def _hold_up(state: Context, first: StoredJob) -> Delay | None:
    if first.proposal_id is None:
        failed = first.failures and not first.claimed
        return Delay(reason="The first was not delivered.", until=first.due) if failed else None
    proposal = state.peek(StoredProposal.key(id=first.proposal_id))
    if not (proposal and (own := proposal.call.delay)) or first.claimed:
        return None
    # Other agents read this, and the sentences after the first can quote what the system holds.
    reason = proposal.secrets().masked(own.reason).partition(". ")[0].removesuffix(".")
    return Delay(reason=f"{reason}.", until=own.until)
