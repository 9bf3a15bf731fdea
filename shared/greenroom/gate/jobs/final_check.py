"""What the gate checks again just before a job acts, however long ago it was approved."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from greenroom.gate.context import Context
from greenroom.gate.model.jobs import Lock, StoredJob
from greenroom.gate.model.plans import Effects, Plan
from greenroom.gate.model.proposal import REVOKED, Failure
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.policy.facts import Facts
from greenroom.gate.proposals import rulings
from greenroom.gate.proposals.idempotency import basis_of
from greenroom.gate.proposals.replans import Revocation
from greenroom.gate.values.canonical import digest
from greenroom.gate.values.masks import holds_erased

Planner = Callable[[Context], Effects | None]

LOCK_WAIT = timedelta(seconds=2)
_CHECKS_ERASED = "Not sent. What its steps are checked against was erased with its secrets."


class Later(Exception):
    """Raise it anywhere in a job to give up any claim and run again at `until`.

    The planner's effects join the commit that puts the job off. People see the `reason`.
    """

    def __init__(
        self, until: datetime, planner: Planner | None = None, *, reason: str | None = None
    ) -> None:
        self.until, self.planner, self.reason = until, planner, reason


class Retry(Later):
    """It tried and certainly had no effect. That counts towards giving up."""


class NotDelivered(Exception):
    """The other system did not take it. The kind's `retry_policy` says when to try again."""

    def __init__(self, why: str, asked_seconds: float | None = None) -> None:
        self.why, self.asked = why, timedelta(seconds=asked_seconds or 0)


class Parked(Exception):
    """Someone else will claim the job, so no worker need look at it again."""

    def __init__(self, reason: str | None) -> None:
        self.reason = reason


class Behind(Exception):
    """The job must wait until those ahead of it in its line have ended."""


class Frozen(Exception):
    """The job must wait until the freeze is lifted."""


class Failed(Exception):
    """The job has failed, with a code that no caller would be refused with."""

    def __init__(self, code: str, message: str) -> None:
        self.failure = Failure(code=code, error=message)


def check_allowed(state: Context, job: StoredJob) -> None:
    if state.workspace.frozen:
        raise Frozen
    proposal_id = job.proposal_id or job.origin_id
    if not (proposal_id and (proposal := state.get(StoredProposal.key(id=proposal_id)))):
        return
    if proposal.call.error and proposal.call.error.code == Failure.CANCELLED:
        raise Failed(Failure.CANCELLED, "Not sent. The proposal that it was part of was cancelled.")
    if stopping := proposal.call.stopping:
        raise Failed(stopping.code, stopping.error)
    writes = rulings.as_approved(state, proposal).values()
    # A connected write's job takes its arguments from the proposal.
    was_erased, snapshot = proposal.payload.salt == "", proposal.payload.card.snapshot
    if holds_erased([job.payload, *(each.arguments for each in writes if was_erased)]):
        raise Failed(Failure.NOT_DELIVERED, "Not sent. A secret that it needs has been erased.")
    if was_erased and proposal.is_set and snapshot and snapshot.outdated:
        raise Failed(Failure.STALE, _CHECKS_ERASED)
    if state.get(Revocation.key(token_id=proposal.token_id)):
        raise Failed("denied", f"Not sent. {REVOKED}")
    check_rules(state, *writes)


def check_rules(state: Context, *writes: Facts) -> None:
    if rule := rulings.denying_rule(state, *writes):
        raise Failed("denied", f"Not sent. The policy rule {rule} now denies this.")


def check_basis(state: Context, job: StoredJob, basis: Callable[[Context], Any], lock: str) -> None:
    """Jobs that share a lock take turns, so each sees what the one before it did."""
    mine = Lock(name=digest([job.kind, lock])[:32], job_id=job.id, taken_at=state.now)
    if (held := state.get(mine.ref)) and held.job_id != job.id:
        holder = state.get(StoredJob.key(id=held.job_id))
        if holder and holder.claimed:
            raise Later(state.now + LOCK_WAIT, reason="It waits for an earlier one to finish.")
    if job.basis and basis_of(Plan(basis=basis(state))) != job.basis:
        raise Failed("stale", "Not sent. What it would act on has changed since it was approved.")
    state.stage([mine])
