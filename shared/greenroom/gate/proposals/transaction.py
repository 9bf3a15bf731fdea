"""Building one commit: a change, with its proposal, audit rows, jobs and counters."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from greenroom.base.clock import millis
from greenroom.base.errors import Refusal
from greenroom.gate.audit import log as audit
from greenroom.gate.audit import seals
from greenroom.gate.audit.log import Row, Transition
from greenroom.gate.context import Context, Store
from greenroom.gate.limits import budget_use
from greenroom.gate.model.jobs import FailedJob, Follow, StoredJob, Turn, job_of
from greenroom.gate.model.plans import Effects, Job, Move, Plan
from greenroom.gate.model.proposal import (
    APPROVALS,
    ENDINGS,
    FIXED_REASONS,
    OVERDUE,
    POLICY,
    Delay,
    Failure,
    Status,
)
from greenroom.gate.model.stored import Review, StoredProposal
from greenroom.gate.model.transitions import TRANSITIONS
from greenroom.gate.proposals import (
    bookkeeping,
    failure_hooks,
    lines,
    metrics,
    secret_masks,
    set_progress,
)
from greenroom.gate.proposals.attribution import about
from greenroom.gate.proposals.idempotency import IdempotencyRecord, basis_of
from greenroom.gate.proposals.room import check_room
from greenroom.gate.storage.head import Reach
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.records import Record, Ref
from greenroom.gate.storage.storage import Refs
from greenroom.gate.storage.unit_of_work import UnitOfWork
from greenroom.gate.tools.catalogue import MissingPack
from greenroom.gate.values.masks import Secrets
from greenroom.gate.values.sizes import ITEM_BYTES, fitted, shortened

T = TypeVar("T")

_CLAIMED = "It is being sent right now, so it is too late to cancel. Wait for its outcome."


class Transaction:
    def __init__(self, unit: UnitOfWork[Context]) -> None:
        self.unit, self.state, self.head = unit, unit.state, unit.head
        self.audit = audit.Writer(unit)
        self.log = self.audit.append
        self._jobs = 0

    def save(self, *records: Record) -> None:
        self.state.stage(save=records)

    def delete(self, *refs: Ref[Record]) -> None:
        self.state.stage(delete=refs)

    def apply(self, effects: Effects | None, origin_id: str | None = None) -> None:
        """`origin_id` is the proposal that these effects carry out, if any."""
        if effects is None:
            return
        self.state.stage(effects.save, effects.delete)
        self.unit.writes += effects.writes
        self.audit.events += effects.events
        for job in effects.jobs:
            self.schedule(job, origin_id=origin_id)
        for waiting in self.state.get_many(StoredJob.key(id=each) for each in effects.reschedule):
            if not waiting.may_be_acting:
                self.save(waiting.model_copy(update={"due": effects.reschedule[waiting.id]}))
        for waiting in self.state.get_many(StoredJob.key(id=each) for each in effects.cancel):
            if waiting.may_be_acting:
                raise Refusal("conflict", _CLAIMED)
            self.fail_job(waiting, Failure(code=Failure.CANCELLED, error="Cancelled."))
        ids = [*(move.proposal_id for move in effects.moves), *effects.erase]
        self.state.load(StoredProposal.key(id=each) for each in ids)
        for move in effects.moves:
            self.move(move)
        for proposal in self.state.get_many(StoredProposal.key(id=each) for each in effects.erase):
            self._erase_for_pack(proposal)

    def schedule(self, job: Job, **links: Any) -> StoredJob:
        self._jobs += 1
        id = job.job_id or f"{self.state.serial}.{self._jobs}"
        stored = StoredJob.of(job, id, self.state.now, lane=self.state.lane or None, **links)
        self.save(stored)
        return stored

    def take_over(self) -> StoredJob | None:
        """A proposal's job that this commit makes due, which the caller will run at once.

        The stream does not announce it, since a second worker would only race the caller. It stays
        in the index of due jobs, so the sweep finds it if the caller dies.
        """
        for key, item in self.state.staged.items():
            if item and item.get("kind") == "job" and item["due_at"] <= millis(self.state.now):
                job = StoredJob.from_item(item)
                if job.proposal_id and not job.may_be_acting:
                    self.state.staged[key] = {k: v for k, v in item.items() if k != "kind"}
                    return job
        return None

    def fail_job(self, job: StoredJob, failure: Failure, *, undo: bool = True) -> None:
        """End a job and fail its proposal. With `undo`, the pack's `failed` function joins in."""
        self.delete(job.ref)
        lines.wake(self.state, lines.line_of(job))
        failure = Failure(code=failure.code, error=shortened(failure.error))
        effects = Effects()
        if undo:
            effects, failure = failure_hooks.plan(self.state, job, failure)
        self.apply(effects)
        if job.proposal_id is None:
            why = job.secrets().masked(failure.error)
            self.log_sealed(job.kind, "failed", why, **job.row_fields(self.state.caller))
            if job.receipt_id and (
                kept := self.state.get(IdempotencyRecord.key(id=job.receipt_id))
            ):
                kept.error = failure
                bookkeeping.keep_receipt(self.state, kept, job.secrets())
            return
        proposal = self._find(job.proposal_id)
        proposal.call.undone = bool(proposal.call.undone) or effects.changes_data
        if not proposal.is_erased:
            self.save(FailedJob(proposal_id=proposal.id, job=job))
        self.fail(proposal, failure)

    def propose(self, proposal: StoredProposal) -> None:
        proposal.payload.salt = seals.new_salt(self.state)
        self.record(proposal, "proposed", digest=proposal.payload.arguments)

    def advance(
        self, proposal: StoredProposal, to: Status, reason: str | None = None, *, actor: str = ""
    ) -> None:
        """Make one of the `TRANSITIONS`. Call `file` after the last one."""
        if to not in TRANSITIONS[proposal.stage]:
            raise proposal.already_decided()
        actor, review, call = actor or self.state.caller.actor, proposal.review, proposal.call
        if proposal.status == "pending":
            review.decided_by, review.decided_at, review.reason = actor, self.state.now, reason
            review.decision = to if to not in ("pending", "expired", "executed", "failed") else None
        if proposal.status == "failed" and to != "failed":
            self.delete(FailedJob.key(proposal_id=proposal.id))
        if to == "pending":
            proposal.review = Review(
                sponsor=review.sponsor, routing=review.routing, comments=review.comments
            )
            call.job_id = call.undone = call.payload.result = call.after = call.checked_at = None
        if to != "failed":
            call.at = None
        proposal.status = to
        call.error = call.delay = call.stopping = call.payload.approved = None
        proposal.attention = proposal.routine = None
        edits = call.payload.edits if to == "edited" else None
        transition: Transition = "reopened" if to == "pending" else to
        self.record(proposal, transition, actor=actor, reason=reason, digest=edits)

    def record(self, proposal: StoredProposal, transition: Transition, **fields: Any) -> None:
        """Add a row to the log and to the proposal's own history.

        A row can never be erased, so what is given as its `digest` is salted and hashed here, and
        its `reason` is sealed.
        """
        if fields.get("digest") is not None:
            salt = proposal.payload.salt or seals.new_salt(self.state)
            fields["digest"] = seals.salted_digest(salt, fields["digest"])
        place = self.audit.next_place(proposal.decisions[-1].place if proposal.decisions else 0)
        if proposal.decisions:
            waited = millis(self.state.now) - millis(proposal.decisions[-1].at)
            fields["latency_ms"] = max(0, waited)
        reason, actor = fields.get("reason"), fields.get("actor") or self.state.caller.actor
        # A rule's denial names only the rule, but a freeze quotes the person who made it.
        by_rule = actor == POLICY and not self.state.workspace.freeze
        if reason and not (by_rule or reason in FIXED_REASONS):
            fields["reason"] = self.seal(proposal, place, reason)
        row = self.log_about(proposal, transition, **fields)
        # The proposal says these once, which keeps its item small.
        known = dict.fromkeys(("token_id", "sponsor", "connection"))
        proposal.decisions.append(row.model_copy(update={"reason": reason, **known}))

    def seal(self, proposal: StoredProposal, place: int, text: str) -> str:
        """Store a reason where it can be erased, masked because the log's readers see it."""
        masked = secret_masks.secrets_of(self.state, proposal).masked(text)
        return seals.seal(self.state, proposal.id, place, masked)

    def log_about(self, proposal: StoredProposal, transition: Transition, **fields: Any) -> Row:
        """Add a row to the log alone, and not to the proposal's own history."""
        return self.log(
            proposal.call.tool, transition, **about(self.state, proposal, transition, fields)
        )

    def log_sealed(self, action: str, transition: Transition, text: str, **fields: Any) -> None:
        """Log a row that belongs to no proposal. Its reason quotes someone, so it is sealed."""
        seal = seals.seal(self.state, None, self.audit.next_place(), Secrets().masked(text))
        self.log(action, transition, reason=seal, **fields)

    def file(self, proposal: StoredProposal) -> None:
        """Store a proposal, and bring everything that depends on its status into line."""
        state = self.state
        before = state.get(proposal.ref)
        if before is None:
            proposal.routine = proposal.status == "executed" or None
        elif "pending" in (before.status, proposal.status):
            state.need(Reach.LANE_0)  # Consoles watch only lane 0 for changes to the queue.
        bookkeeping.time_escalation(state, before, proposal)
        if proposal.status == "pending" or proposal.status in APPROVALS:
            check_room(proposal)
        secret_masks.note_paths(state, proposal)
        self.save(proposal)
        bookkeeping.move_listings(state, before, proposal)
        bookkeeping.time_erasure(state, proposal)
        if proposal.reverses:
            from greenroom.gate.proposals import undos  # An agent's call never loads it.

            undos.follow(state, self.audit, before, proposal)
        if before and (before.status, before.call.error) == (proposal.status, proposal.call.error):
            return
        if proposal.status in ENDINGS:
            bookkeeping.wake_followers(state, proposal)
        try:
            tool, missing = state.tool(proposal.call.tool), False
        except MissingPack:
            # Only a rejection works without the pack. Other changes may need its hooks or jobs.
            if proposal.status != "rejected":
                raise
            tool, missing = None, True
            self.schedule(Follow(proposal_id=proposal.id))
        if before and before.status != "pending" == proposal.status:
            metrics.uncount(self.unit, before)
            bookkeeping.time_expiry(state, proposal, new=False)
        if before is None or before.status == "pending":
            metrics.count(self.unit, proposal, new=before is None)
            bookkeeping.time_expiry(state, proposal, new=before is None)
            if (tool or missing) and not proposal.reverses:
                bookkeeping.update_evidence(state, self.audit, proposal)
        if tool and tool.follow:
            self.apply(tool.follow(state, proposal.unmasked()))

    def set_result(self, proposal: StoredProposal, result: Any) -> None:
        """A result too large to store is cut short, not refused, because the write has happened."""
        proposal.payload.result = None
        if result is not None:
            room = ITEM_BYTES - len(proposal.to_item()["data"].encode())
            proposal.payload.result = fitted(result, room)

    def move(self, move: Move) -> None:
        proposal = self._find(move.proposal_id)
        if move.to == "approved" and proposal.status not in ("failed", "executed"):
            raise proposal.already_decided()
        if move.to == "failed":
            self._stop(proposal, Failure(code=move.code, error=shortened(move.reason or "")))
            return
        if move.to == "executed" and proposal.is_set and self._goes_on(proposal, move):
            return
        self.advance(proposal, move.to, move.reason)
        if move.result is not None and not proposal.is_set:
            self.set_result(proposal, move.result)
        if move.finish:
            proposal.call.job_id = self.schedule(move.finish, proposal_id=proposal.id).id
            proposal.call.undone = False
        self.file(proposal)

    def send_next_step(self, proposal: StoredProposal) -> None:
        self._hand_to(proposal, set_progress.begin_step(self.state, proposal))

    def _goes_on(self, proposal: StoredProposal, move: Move) -> bool:
        """Record that a change set's step has happened. False if that was its last."""
        if not set_progress.record_step(self.state, self.audit, proposal, move.result):
            return False
        stopping, was_in_doubt = proposal.call.stopping, proposal.in_doubt
        if was_in_doubt:
            self.advance(proposal, "approved", move.reason)
        if stopping:
            self.fail(proposal, stopping)
        elif was_in_doubt:
            # Time has passed, so the rest is checked again first.
            self._hand_to(proposal, set_progress.check(self.state, proposal))
        else:
            self.send_next_step(proposal)
        return True

    def _hand_to(self, proposal: StoredProposal, job: Job) -> None:
        proposal.call.job_id = self.schedule(job, proposal_id=proposal.id).id
        proposal.call.delay = proposal.attention = None
        self.file(proposal)

    def _stop(self, proposal: StoredProposal, failure: Failure) -> None:
        """Fail a proposal at a person's or a pack's request, and end its job too."""
        if proposal.in_doubt and proposal.goes_on_after_step and failure.code == Failure.CANCELLED:
            self._stop_later(proposal, failure, "It is cancelled. Say whether its step happened.")
            return
        if proposal.in_doubt:
            if failed := self.state.get(FailedJob.key(proposal_id=proposal.id)):
                undo = failure_hooks.plan(self.state, failed.job, failure)
                if proposal.call.undone is False or not failure_hooks.ignores_doubt(
                    self.state, failed.job, undo
                ):
                    self.apply(undo.effects)
                proposal, failure = self._find(proposal.id), undo.failure
                proposal.call.undone = bool(proposal.call.undone) or undo.effects.changes_data
        elif proposal.status in APPROVALS and (job := job_of(self.state, proposal)):
            if not job.may_be_acting:
                self.fail_job(job, failure)
            elif sum(each.is_waiting for each in proposal.set_steps()) > 1:
                why = f"Step {proposal.call.at} is being sent. It stops after that."
                self._stop_later(proposal, failure, why)
            else:
                raise Refusal("conflict", _CLAIMED, proposal_id=proposal.id)
            return
        self.fail(proposal, failure)

    def _stop_later(self, proposal: StoredProposal, failure: Failure, why: str) -> None:
        proposal.call.stopping, proposal.call.delay = failure, Delay(reason=why)
        self.file(proposal)

    def fail(self, proposal: StoredProposal, failure: Failure) -> None:
        stopping = proposal.call.stopping
        self.advance(proposal, "failed", failure.error)
        proposal.call.error = failure
        # A cancellation that came during the step still holds once its outcome is known.
        proposal.call.stopping = stopping if proposal.in_doubt else None
        if failure.code != Failure.CANCELLED:
            proposal.attention = proposal.decisions[-1].place
        if not proposal.in_doubt:
            budget_use.give_back(self.state, proposal)
        self.file(proposal)

    def erase(self, proposal: StoredProposal, why_expired: str = OVERDUE) -> StoredProposal:
        """Forget all that anyone wrote in a proposal, and return what is left."""
        if proposal.status == "pending":
            self.advance(proposal, "expired", why_expired)
            self.file(proposal)
        if proposal.status == "failed":
            self.delete(FailedJob.key(proposal_id=proposal.id))
        self.delete(seals.SealedReasons.key(proposal_id=proposal.id))
        self.save(erased := proposal.erased())
        return erased

    def _erase_for_pack(self, proposal: StoredProposal) -> None:
        erased = self.erase(proposal, "What it was about was deleted.")
        tool = self.state.tool(proposal.call.tool)
        kept = tool.redact(self.state, proposal.unmasked()) if tool and tool.redact else None
        if kept is not None:
            erased.payload.card.summary = proposal.payload.card.summary
            erased.payload.card.proposal_data = kept
            erased.payload.arguments = proposal.payload.arguments
            erased.call.secret_paths = proposal.call.secret_paths
            erased.payload.salt = proposal.payload.salt and ""
            self.save(erased)

    def _find(self, proposal_id: str) -> StoredProposal:
        if (proposal := self.state.get(StoredProposal.key(id=proposal_id))) is None:
            raise Refusal("not_found", f"There is no proposal {proposal_id} here.")
        return proposal


def transact(
    store: Store,
    caller: Principal,
    steps: Callable[[Transaction], T],
    preload: Refs | Callable[[Context], Refs] = (),
    *,
    lane: int = 0,
    give_way: bool = False,
    after: Context | None = None,
) -> T:
    """Commit what `steps` stages, running it again whenever another commit came first."""

    def stage(unit: UnitOfWork[Context]) -> T:
        tx = Transaction(unit)
        outcome = steps(tx)
        tx.audit.stage()
        bookkeeping.time_clearing(unit.state)
        bookkeeping.time_checkpoint(unit)
        return outcome

    return store.write(caller, stage, preload, lane=lane, give_way=give_way, after=after)


class Unfinished(NamedTuple):
    """A committed call whose job the request should run (`inline`) or wait for before answering."""

    job: StoredJob
    inline: bool


def execute(tx: Transaction, proposal: StoredProposal, plan: Plan, actor: str) -> Unfinished | None:
    """Carry out a plan, in the commit that approves it."""
    tx.apply(plan, proposal.id)
    tx.set_result(proposal, plan.result)
    if plan.finished and not plan.finish:
        tx.advance(proposal, "executed", actor=actor)
        return None
    proposal.call.undone = not plan.changes_data
    if not plan.finish:
        return None
    finish, links = plan.finish, {"proposal_id": proposal.id, "basis": basis_of(plan)}
    if first := proposal.call.after and tx.state.get(StoredProposal.key(id=proposal.call.after)):
        first.followers = sorted({*(first.followers or ()), proposal.id})
        tx.save(first)
        id = finish.job_id or f"{proposal.id}.{proposal.attempts()}"
        then = StoredJob.of(finish, id, tx.state.now, **links)
        finish = Turn(job_id=Turn.id_for(proposal.id), then=then)
    job = tx.schedule(finish, **links)
    proposal.call.job_id = job.id
    return Unfinished(job, finish.inline) if finish.inline or finish.awaited else None
