"""Jobs as they are stored: in the commit that causes them, until the commit that ends them."""

import zlib
from datetime import datetime, timedelta
from typing import Any, Self, TypeVar

from greenroom.base import exact_json
from greenroom.base.aws.items import Item
from greenroom.base.clock import millis
from greenroom.gate.model.plans import Job, RetryPolicy
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.records import Record
from greenroom.gate.storage.view import View
from greenroom.gate.values.arguments import Model
from greenroom.gate.values.canonical import digest
from greenroom.gate.values.masks import Secrets

J = TypeVar("J", bound=Job)

# The due-time index is shared by all workspaces, so it is spread over a few partitions.
DUE_SHARDS = ("0", "1", "2", "3")


class Attribution(Model):
    """Whose own call a job finishes, and on which connection."""

    actor: str
    connection: str | None = None


class StoredJob(Record):
    partition = "jobs"
    sort = "{id}"
    sparse = True
    laned = True

    id: str
    kind: str
    payload: dict[str, Any]
    # This alone decides when it runs. A timer only wakes the worker to check.
    due: datetime
    # Without a timer of its own, it waits for the sweeper.
    timer: bool = True
    # Set while a worker runs it, so that it cannot be cancelled. Unlike a claim, this allows a
    # rerun.
    running: bool | None = None
    claimed: bool = False
    # Who claimed it, if that was not a worker.
    holder: str | None = None
    tries: int = 0
    # How often it has tried without effect.
    failures: int | None = None
    # Set while it waits for a freeze to be lifted, a runner or another job. No timer wakes it.
    held: bool | None = None
    # Set if it is held until it comes to the front of its line.
    behind: bool | None = None
    # The digest of its plan's basis, for `Work.claim` to check.
    basis: str | None = None
    # The proposal whose plan scheduled it, when it does not finish that proposal.
    origin_id: str | None = None
    # What it finishes: an agent's proposal, or the receipt of a person's call.
    proposal_id: str | None = None
    receipt_id: str | None = None
    # For its row in the log, if it has no proposal to say so.
    logged_as: Attribution | None = None
    # The lane that scheduled it, in which its commits run too.
    lane: int | None = None
    # What its tool calls secret, if it has no proposal to say so.
    secret_paths: list[str] | None = None

    @classmethod
    def of(cls, job: Job, id: str, now: datetime, **links: Any) -> Self:
        payload = exact_json.model_fields(job, by_alias=False, exclude={"due", "job_id"})
        return cls(id=id, kind=job.kind, payload=payload, due=job.due or now, **links)

    @property
    def may_be_acting(self) -> bool:
        return self.claimed or bool(self.running)

    def claim(self, until: datetime, *, timer: bool) -> dict[str, Any]:
        """The fields that claim it. Without a `timer`, the sweep notices if its claimant dies."""
        return {
            "claimed": True,
            "tries": self.tries + 1,
            "due": until,
            "timer": self.timer and timer,
        }

    def row_fields(self, caller: Principal) -> dict[str, Any]:
        """A call's outcome is logged under its caller, and not under whatever ran its job."""
        if self.logged_as is None:
            return {}
        return dict(self.logged_as, via=caller.sender)

    def opened(self, kind: type[J]) -> J:
        return kind.model_validate(self.payload | {"due": self.due}, by_name=True)

    def secrets(self) -> Secrets:
        return Secrets(self.payload, paths=self.secret_paths or ())

    def log_fault(self, error: Exception, state: View) -> None:
        from greenroom.base import telemetry  # Few calls get here.

        facts = {"job": self.id, "job_kind": self.kind, "workspace": state.caller.workspace.id}
        telemetry.fault(error, proposal_id=self.proposal_id or self.origin_id, **facts)

    def attributes(self) -> Item:
        if self.held:
            return {}
        shard = DUE_SHARDS[zlib.crc32(self.id.encode()) % len(DUE_SHARDS)]
        due = {"due_shard": shard, "due_at": millis(self.due)}
        return due | {"kind": "job"} if self.timer else due


def job_of(state: View, proposal: StoredProposal) -> StoredJob | None:
    """The job that will finish an approved proposal, if it has one."""
    if proposal.call.job_id:
        job = state.get(StoredJob.key(id=proposal.call.job_id))
        return job if job and job.proposal_id == proposal.id else None
    # A step whose `undone` is not known may have a job that it does not name.
    jobs = state.query(StoredJob.within(), all_lanes=False) if proposal.call.undone is None else ()
    return next((job for job in jobs if job.proposal_id == proposal.id), None)


class FailedJob(Record):
    """What a failed proposal's job was, kept so that a person can retry or resolve it."""

    partition = "failed-job#{proposal_id}"
    laned = True

    proposal_id: str
    job: StoredJob


class Lock(Record):
    """A lock lasts only while the job that took it is claimed, so it is never released by hand."""

    partition = "job-lock#{name}"
    laned = True

    name: str
    job_id: str
    taken_at: datetime

    def attributes(self) -> Item:
        return {"ttl": int((self.taken_at + timedelta(days=1)).timestamp())}


class Resume(Job):
    """Wakes the jobs that a freeze held, a batch at a time."""

    kind = "resume"

    after: str | None = None


class Watch(Job):
    """Looks at a line in each sweep while it has jobs, in case its first one was never woken."""

    kind = "line.watch"

    line: str

    @staticmethod
    def id_for(line: str) -> str:
        return f"watch.{line}"


class Clearing(Job):
    """Goes through the open proposals, and ends those that can never run."""

    kind = "clearing"

    # The shelf, agent type and place of the last one that was looked at.
    after: tuple[str, str, int] | None = None


class Checkpoint(Job):
    """Records in lane 0 where the other lanes have got to."""

    kind = "lanes.checkpoint"


class Expiry(Job):
    kind = "expiry"

    proposal_id: str


class Erasure(Job):
    """Erases what is due of one proposal, or else a partition's items that are past their `ttl`.

    DynamoDB can be days late in dropping those, which will not do for a secret.
    """

    kind = "erasure"

    proposal_id: str | None = None
    partition: str | None = None

    def stored(self, state: View) -> StoredJob:
        id = f"{self.kind}.{self.proposal_id or digest([self.partition, self.due])[:32]}"
        return StoredJob.of(self, id, state.now, timer=False)


class Sweep(Job):
    """Goes through proposals for what to erase: those past the retention period, or one tool's."""

    kind = "erasure.sweep"

    tool: str | None = None
    after: str | None = None


class Escalation(Job):
    kind = "escalation"

    proposal_id: str


class Turn(Job):
    """Holds a proposal's own job back until the proposal that it must follow is executed."""

    kind = "turn"
    external = True
    marks_start = False

    then: StoredJob

    @staticmethod
    def id_for(proposal_id: str) -> str:
        return f"turn.{proposal_id}"


class Follow(Job):
    """Runs a tool's `follow` for a verdict that was given on a machine without its pack."""

    kind = "follow"

    proposal_id: str


class Announcement(Job):
    """Tells the workspace's webhook what has become pending."""

    kind = "announcement"
    external = True
    marks_start = False
    retry_policy = RetryPolicy(30, 120, 600, 3600, endless=True)
