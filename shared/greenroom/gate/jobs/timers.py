"""Waking the worker for a job. Late, repeated and outdated wake-ups do no harm."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Self

from greenroom.base import telemetry
from greenroom.base.aws.items import Item, locate
from greenroom.base.aws.queue import Queue
from greenroom.base.aws.table import Table
from greenroom.base.clock import millis
from greenroom.gate.context import Store
from greenroom.gate.jobs.runs import run_job
from greenroom.gate.model.jobs import DUE_SHARDS, StoredJob
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.workspace import Workspace
from greenroom.gate.values.arguments import Model

# Scheduler is precise to a minute only, so an SQS delay covers the last stretch.
HANDOVER = timedelta(seconds=120)
# A schedule fires at any second of its minute, so up to this long before or after its time.
DRIFT = timedelta(seconds=60)
# SQS delays are whole seconds; the worker sleeps off a remainder up to this.
_NAP = timedelta(seconds=2)
# How long a worker goes on from one job to the next, before it lets the queue's others go first.
_STINT = timedelta(seconds=1.5)


class Alarm(Model):
    """The queue's message: look at this job."""

    scope: str
    job: str
    due_at: int

    @classmethod
    def of(cls, item: Item) -> Self:
        scope, key = locate(item)
        return cls(scope=scope, job=key.sk, due_at=item["due_at"])


@dataclass(frozen=True)
class Timers:
    store: Store

    def set(self, alarm: Alarm) -> None:
        queue, body = Queue(self.store.aws), alarm.model_dump_json()
        due = datetime.fromtimestamp(alarm.due_at / 1000, UTC)
        wait = due - self.store.aws.clock.now()
        # The margin keeps a schedule from being set in the past, or handing over to itself.
        if wait > HANDOVER + DRIFT:
            queue.send_at(body, due - HANDOVER)
            return
        queue.send(body, delay=max(0, int(wait.total_seconds())))
        if wait > _NAP:
            queue.send_at(body, due + DRIFT)

    def ring(self, alarm: Alarm, *, crashed: bool = False) -> None:
        clock, ref = self.store.aws.clock, StoredJob.key(id=alarm.job)
        started = clock.now()
        found = Table(self.store.aws, alarm.scope).get_many([ref.key, Workspace.key().key])
        if len(found) < 2:
            return
        job = StoredJob.from_item(found[ref.key])
        if job.held:
            return
        wait = job.due - clock.now()
        if wait > _NAP:
            # If the job was rescheduled, it has another alarm for its new time, and this one stops.
            if millis(job.due) == alarm.due_at:
                self.set(alarm)
            return
        clock.sleep(max(0, wait.total_seconds()))
        workspace = Workspace.from_item(found[Workspace.key().key])
        address = workspace.address(alarm.scope)
        telemetry.note(workspace=workspace.id, job=job.id, proposal_id=job.proposal_id)
        caller = Principal.timer(address)
        run = run_job(self.store, caller, job, crashed=crashed, goes_on=True)
        try:
            while (following := run.successor) and clock.now() < started + _STINT:
                telemetry.note(job=following.id, proposal_id=following.proposal_id)
                run = run_job(self.store, caller, following, goes_on=True, after=run.committed)
        finally:
            if following := run.successor:
                self.set(Alarm(scope=alarm.scope, job=following.id, due_at=millis(following.due)))

    def sweep(self) -> int:
        """Queue every job that is due: those with no timer, and those whose timer was lost."""
        table, now = Table(self.store.aws), millis(self.store.aws.clock.now())
        alarms = [Alarm.of(item) for shard in DUE_SHARDS for item in table.due(shard, now)]
        for alarm in alarms:
            self.set(alarm)
        return len(alarms)
