"""The job that a request's commit schedules, when its caller should hear how it ends.

A connected write that can go at once is claimed in the commit that approves it, and sent by the
same request. That is only a short cut: whatever stands in its way, the job is stored unclaimed, and
the worker deals with it as with any other.
"""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from datetime import timedelta

from greenroom.base.errors import Busy
from greenroom.gate.context import ConnectedTool, Context, Store
from greenroom.gate.jobs import final_check
from greenroom.gate.jobs.final_check import Behind, Failed, Frozen, Later, NotDelivered
from greenroom.gate.jobs.runs import run_job, settle
from greenroom.gate.jobs.work import JobRun
from greenroom.gate.model.jobs import StoredJob
from greenroom.gate.model.proposal import APPROVALS
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.proposals.transaction import Transaction, Unfinished
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.records import Record, Ref
from greenroom.gate.tools.declarations import Tool

# Longer than a request's function can live, so a claim that runs out belongs to a dead one.
_CLAIM = timedelta(seconds=60)
# A request stops waiting for its job this long before its deadline, to leave time to answer.
_ANSWER_SECONDS = 2


class OwnJob(ExitStack):
    """Enter it around the commit and `finish`. It holds what the send needs until then."""

    def __init__(self, store: Store, caller: Principal) -> None:
        super().__init__()
        self._store, self._caller = store, caller
        self._claimed: tuple[Callable[[JobRun], None], Context] | None = None
        self._is_put_off = False

    def claim(self, tx: Transaction, tool: Tool, unfinished: Unfinished) -> Unfinished:
        """Call it last in the commit, once the proposal is filed as approved."""
        state, job, self._is_put_off = tx.state, unfinished.job, False
        try:
            if isinstance(tool, ConnectedTool) and (send := tool.send_now(state, job, self)):
                # A rule has approved an agent's call in this very commit.
                if self._caller.role != "agent":
                    final_check.check_allowed(state, job)
                tx.save(job := job.model_copy(update=job.claim(state.now + _CLAIM, timer=False)))
                self._claimed = send, state
        except Later as later:
            # The worker would find the same, and this spares it a look at each write of an outage.
            tx.delete(job.ref)
            tx.save(job := JobRun(self._store, self._caller, job).as_put_off(tx, later))
            self._is_put_off = True
        except (Behind, Failed, Frozen, NotDelivered):
            pass
        return unfinished._replace(job=job)

    def finish(self, unfinished: Unfinished, wait_for: Tool | None = None) -> Context:
        """Run the job if this request should, and return a view in which to read the outcome.

        The call has committed, so a failure from here on is left to the worker.
        """
        store, job, state = self._store, unfinished.job, self._store.view(self._caller)
        with suppress(Busy):
            if self._claimed and job.claimed:
                send, committed = self._claimed
                sender = Principal.of(self._caller.workspace, "timer", "timer", via="request")
                settle(work := JobRun(store, sender, job, after=committed), send)
                if work.ended and work.committed:
                    state.take_over(work.committed)
            elif unfinished.inline:
                run_job(store, self._caller, job)
            elif wait_for and not self._is_put_off:
                self.close()
                if not isinstance(wait_for, ConnectedTool) or wait_for.may_wait(state, self):
                    self._wait(job)
        state.now = store.aws.clock.now()
        return state

    def _wait(self, stored: StoredJob) -> None:
        """Wait until the worker has ended the job or put it off, or the request's time is up."""
        clock, pause = self._store.aws.clock, 0.05
        refs: list[Ref[Record]] = [stored.ref, StoredProposal.key(id=stored.proposal_id)]
        while clock.remaining() > _ANSWER_SECONDS:
            clock.sleep(pause := min(pause * 1.2, 0.5))
            state = self._store.view(self._caller, refs)
            proposal = state.get(StoredProposal.key(id=stored.proposal_id))
            # A change set goes from one job to the next.
            goes_on = proposal and proposal.is_set and proposal.status in APPROVALS
            if not (goes_on or state.get(stored.ref)) or (proposal and proposal.call.delay):
                return
