"""What a running job can do: read, claim, send, finish and fail. Each step is one commit."""

from collections.abc import Callable, Mapping
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from pydantic_core import to_json

from greenroom.base.aws.parameters import Parameters
from greenroom.base.aws.table import Conflict
from greenroom.base.errors import Busy, Refusal
from greenroom.gate.context import Context, Store
from greenroom.gate.jobs import final_check
from greenroom.gate.jobs.final_check import Later, Planner, Retry
from greenroom.gate.model.jobs import StoredJob
from greenroom.gate.model.plans import Move, Plan
from greenroom.gate.model.proposal import APPROVALS, FROZEN, Delay, Failure
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.proposals import bookkeeping, lines
from greenroom.gate.proposals.idempotency import IdempotencyRecord
from greenroom.gate.proposals.model_calls import ModelCall
from greenroom.gate.proposals.transaction import Transaction, transact
from greenroom.gate.storage.guards import check_now
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.secrets import secret_parameter
from greenroom.gate.storage.workspace import Workspace
from greenroom.gate.values.canonical import digest, plain
from greenroom.gate.values.sizes import ITEM_BYTES, fitted, shortened

if TYPE_CHECKING:
    from greenroom.base.net.http import Response

# Longer than a worker can live, so a claim that runs out belongs to a dead one.
CLAIM = timedelta(seconds=90)
# A line whose next try is further away than this needs attention. A shorter wait passes by itself.
_LONG_WAIT = timedelta(seconds=20)


class Overtaken(Exception):
    """Another worker, or a person, changed the job first."""


class JobRun:
    """One run of a job. A pack sees the part of it that `Work` describes."""

    def __init__(
        self,
        store: Store,
        caller: Principal,
        stored: StoredJob,
        *,
        goes_on: bool = False,
        after: Context | None = None,
    ) -> None:
        self._store, self._caller, self._goes_on = store, caller, goes_on
        found = store.job_kind(caller.workspace, stored.kind)
        self._preload = found[0].preload if found else ()
        self.kind = found[1] if found else None
        # The job as last committed, and what is known of its effect.
        self.stored = stored
        self.ended = self.happened = False
        # The view of the commit that last stored it, if that was made here.
        self.committed = after
        self._view: Context | None = None
        # If this run `goes_on`, the job that its end made due. The stream does not announce it.
        self.successor: StoredJob | None = None

    @property
    def tries(self) -> int:
        return self.stored.tries

    @property
    def failures(self) -> int:
        """How many of its tries certainly had no effect."""
        return self.stored.failures or 0

    def state(self) -> Context:
        return self._store.view(self._caller, self._preload)

    def view(self) -> Context:
        """Like `state`, but it is read once, and afterwards is as the last commit left it."""
        if self._view is None:
            self._view = self._store.view(self._caller)
            if self.committed:
                self._view.stand_in_for(self.committed)
                self.committed = self._view
            elif proposal_id := self.stored.proposal_id:
                self._view.load([Workspace.key(), StoredProposal.key(id=proposal_id)])
        return self._view

    def secret(self, name: str) -> str:
        value = Parameters(self._store.aws).get(secret_parameter(self._caller, name))
        if value is None:
            raise Refusal("failed", f"The owner has not set the secret {name}.")
        return value

    def claim(
        self,
        planner: Planner | None = None,
        *,
        basis: Callable[[Context], Any] | None = None,
        lock: str = "",
        within: timedelta = CLAIM,
        holder: str | None = None,
        timer: bool = True,
    ) -> None:
        """This checks the freeze, the deny rules and the token again. If `basis` is given, it must
        still return the plan's basis, and jobs of this kind with the same `lock` take turns.
        From here the job never runs again unless it raises `Later`. If it is not finished
        `within` that time, it fails with `delivery_unknown`, and a person decides.
        """

        def steps(tx: Transaction) -> StoredJob:
            # A job that has claimed before may have acted, so it is too late to say "not sent".
            if not self.stored.claimed:
                final_check.check_allowed(tx.state, self.stored)
            if basis:
                final_check.check_basis(tx.state, self.stored, basis, lock)
            tx.apply(planner(tx.state) if planner else None)
            self._explain(tx, None)
            claim = self.stored.claim(tx.state.now + within, timer=timer)
            return self._changed(holder=holder, **claim)

        self.commit(steps)

    def send(
        self,
        method: str,
        url: str,
        *,
        json: Any = None,
        body: bytes = b"",
        headers: Mapping[str, str] | None = None,
        timeout: float = 20,
        basis: Callable[[Context], Any] | None = None,
        lock: str = "",
    ) -> "Response":
        from greenroom.gate.jobs import http_request  # Only the worker needs it.

        if self.happened:
            raise RuntimeError("A job sends one request. Schedule another job for the next.")
        usual = {"Idempotency-Key": self._idempotency_key()}
        if json is not None:
            usual["Content-Type"], body = "application/json", to_json(plain(json))
        sent = {**usual, **(headers or {})}
        http_request.check(method, url, sent)
        self.claim(basis=basis, lock=lock)
        now = self._store.aws.clock.now()
        response = http_request.send(method, url, body, sent, timeout, now=now)
        self.happened = True
        return response

    def finish(self, planner: Planner | None = None, *, note: str | None = None) -> None:
        """End the job and its proposal, with the planner's effects. A `Plan` is audited."""
        stored = self.stored
        self.happened |= stored.claimed

        def steps(tx: Transaction) -> None:
            state = tx.state
            state.begin(call_id, proposal_id=stored.proposal_id, answer=model_call.answer)
            effects = planner(state) if planner else None
            model_call.settle(state)
            tx.apply(effects, stored.proposal_id or stored.origin_id)
            result = effects.result if isinstance(effects, Plan) else None
            if stored.proposal_id:
                tx.move(Move(stored.proposal_id, "executed", note, result=result))
            elif note or isinstance(effects, Plan):
                reason = stored.secrets().masked(note)
                tx.log(stored.kind, reason=reason, **stored.row_fields(self._caller))
            if stored.receipt_id and result is not None:
                for record in state.get_many([IdempotencyRecord.key(id=stored.receipt_id)]):
                    record.result = fitted(result, ITEM_BYTES)
                    bookkeeping.keep_receipt(state, record, stored.secrets())

        call_id = digest([self._caller.workspace.scope, stored.id, stored.due])
        with ModelCall(call_id) as model_call:
            self.commit(steps)

    def fail(self, code: str, message: str, *, undo: bool = True) -> None:
        failure = Failure(code=code, error=message)
        self.commit(lambda tx: tx.fail_job(self.stored, failure, undo=undo))

    def start(self) -> None:
        """Mark the job as running, after which it is too late to cancel it."""
        # The later due time keeps other workers away, and wakes one if this one dies.
        self.commit(lambda tx: self._changed(running=True, due=tx.state.now + CLAIM))

    def put_off(self, later: Later) -> None:
        """Give up any claim, and run again later."""
        self.commit(lambda tx: self.as_put_off(tx, later))

    def as_put_off(self, tx: Transaction, later: Later) -> StoredJob:
        """The job to store in this one's place. It may have another id."""
        tx.apply(later.planner(tx.state) if later.planner else None)
        failures = self.failures + (failed := isinstance(later, Retry))
        job = self._changed(claimed=False, due=later.until, failures=failures or None)
        job.timer |= self.stored.claimed
        job = lines.waiting(tx.state, lines.moved(tx.state, job, failed=failed))
        if job.id != self.stored.id:
            for proposal in tx.state.get_many([StoredProposal.key(id=job.proposal_id)]):
                proposal.call.job_id = job.id
                tx.save(proposal)
        if later.reason:
            self._explain(tx, Delay(reason=shortened(later.reason), until=later.until))
        if failed and later.until - tx.state.now > _LONG_WAIT and not job.behind:
            self._flag(tx, job)
        return job

    def stand_in_line(self) -> None:
        """Wait for the jobs ahead, which may have ended already."""
        self.commit(lambda tx: lines.waiting(tx.state, self._changed()))

    def hold(self) -> None:
        """Wait until the freeze is lifted, which it may be already."""

        def steps(tx: Transaction) -> StoredJob:
            if not tx.state.workspace.frozen:
                return self._changed(due=tx.state.now)
            self._explain(tx, Delay(reason=FROZEN))
            return self._changed(held=True)

        self.commit(steps)

    def park(self, reason: str | None) -> None:
        """Wait for someone else's claim."""

        def steps(tx: Transaction) -> StoredJob:
            self._explain(tx, Delay(reason=reason) if reason else None)
            if reason and not lines.is_behind(tx.state, self.stored):
                self._flag(tx, self.stored)
            return self._changed(held=True)

        self.commit(steps)

    def _idempotency_key(self) -> str:
        stored = self.stored
        if stored.proposal_id is None:
            # A pack may use one job's id again for another request.
            return digest([self._caller.workspace.scope, stored.id, stored.payload])
        # The job was stored in one commit with its approval, but can become readable first.
        proposal = self.state().get(StoredProposal.key(id=stored.proposal_id))
        if proposal is None or proposal.status not in APPROVALS:
            raise Conflict
        return proposal.idempotency_key

    def _changed(self, **changes: Any) -> StoredJob:
        return self.stored.model_copy(update=dict.fromkeys(("held", "behind", "running")) | changes)

    def _flag(self, tx: Transaction, job: StoredJob) -> None:
        """The first write of a line that is held up needs attention, on behalf of all behind it."""
        if not (job.proposal_id and lines.line_of(job)):
            return
        proposal = tx.state.get(StoredProposal.key(id=job.proposal_id))
        if proposal and not proposal.attention:
            tx.record(proposal, "delayed")
            proposal.attention = proposal.decisions[-1].place
            tx.file(proposal)

    def _explain(self, tx: Transaction, delay: Delay | None) -> None:
        proposal_id = self.stored.proposal_id
        proposal = tx.state.get(StoredProposal.key(id=proposal_id)) if proposal_id else None
        if proposal and proposal.call.delay != delay:
            proposal.call.delay = delay
            # An old proposal, whose `undone` is None, may be missing from the unfinished list.
            tx.save(proposal, *(proposal.listings() if proposal.call.undone is None else ()))

    def commit(self, steps: Callable[[Transaction], StoredJob | None]) -> None:
        """Commit what `steps` stages. It returns the job as it goes on, or None to end it."""
        stored = self.stored
        proposal = StoredProposal.key(id=stored.proposal_id) if stored.proposal_id else None

        def guarded(tx: Transaction) -> tuple[Context, StoredJob | None, StoredJob | None]:
            if tx.state.get(stored.ref) != stored:
                raise Overtaken
            # Before the steps, which may schedule a successor under the same id.
            tx.delete(stored.ref)
            tx.state.begin(stored.id, proposal_id=stored.proposal_id)
            try:
                kept = steps(tx)
            except Refusal as refusal:
                # A job and its proposal change together, but either can become readable first.
                if proposal and not isinstance(refusal, Busy):
                    check_now(tx.state, stored.ref.key, proposal.key)
                raise
            if kept:
                tx.save(kept)
            if not (kept and kept.id == stored.id):
                lines.wake(tx.state, lines.line_of(stored))
            return tx.state, kept, tx.take_over() if self._goes_on and not kept else None

        refs = [stored.ref, *self._preload, *([proposal] if proposal else [])]
        self.committed, kept, self.successor = transact(
            self._store, self._caller, guarded, refs, lane=stored.lane or 0, after=self.committed
        )
        self.stored, self.ended, self._view = kept or stored, kept is None, None
