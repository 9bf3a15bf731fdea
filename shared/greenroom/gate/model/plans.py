"""What a write tool returns. It describes a change; only the gate makes one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, ClassVar, Literal

from greenroom.base.aws.items import Write
from greenroom.gate.audit.events import Event
from greenroom.gate.storage.records import Record, Ref
from greenroom.gate.values.arguments import Model
from greenroom.gate.values.canonical import plain

# The tool of every change set.
PROPOSE_CHANGES = "propose_changes"


class RetryPolicy:
    """The seconds to wait after each try that had no effect. If `endless`, the last one repeats."""

    def __init__(self, *seconds: float, endless: bool = False) -> None:
        self._seconds, self._endless = seconds, endless

    def wait(self, failures: int) -> timedelta | None:
        """After this many failures in a row, counting from 1. None means to give up."""
        if failures > len(self._seconds) and not self._endless:
            return None
        return timedelta(seconds=self._seconds[min(failures, len(self._seconds)) - 1])


class Job(Model):
    """Work for after the commit. A subclass names its `kind` and adds the fields it needs."""

    kind: ClassVar[str]
    # Whether the call that it finishes runs it at once, instead of leaving it to the worker.
    inline: ClassVar[bool] = False
    # Whether the call that it finishes waits for the worker, for as long as the request allows.
    awaited: ClassVar[bool] = False
    # Whether it acts outside Greenroom. An imported or restored workspace fails such a job.
    external: ClassVar[bool] = False
    # Whether a commit marks it as running first, so that it cannot be cancelled while it acts.
    # A job that always claims before it acts, or that nothing cancels, can spare that commit.
    marks_start: ClassVar[bool] = True
    # When to try again what the other system certainly did not take.
    retry_policy: ClassVar[RetryPolicy] = RetryPolicy(2, 10, 30, 120)

    due: datetime | None = None
    # A job replaces any earlier one with the same id.
    job_id: str | None = None


@dataclass(frozen=True)
class Change:
    """One line of the before and after that a reviewer reads."""

    label: str
    before: Any
    after: Any


class Snapshot(Model):
    """What was read of another system for a write's preview. The contents are in the preview."""

    kind: Literal["exact", "context", "none", "unread"]
    # The digest of what must not change before the write is sent.
    basis: str | None = None
    # Set when the state has changed since, or an earlier release read it.
    outdated: bool = False
    # The id of the connection, which one that is added again under its name does not have.
    connection_id: str | None = None
    # If it is exact, a digest that is the same for every write to the same thing.
    thing: str | None = None
    # The token's earlier proposals that it was previewed on top of, oldest first, each with the
    # digest of its arguments; and whether it would be stale without them.
    on_top_of: dict[str, str] | None = None
    needs_them: bool | None = None

    @property
    def holds(self) -> bool:
        """Whether planning the write again may use this reading, and need not make another."""
        return self.kind != "unread" and not self.outdated


class StepCard(Model):
    """What a reviewer reads of one step of a change set."""

    tool: str
    summary: str
    proposal_data: dict[str, Any]
    snapshot: Snapshot
    # The connection and the version of the tool that it was planned with.
    pinned: tuple[str, str]
    dropped_because: str | None = None


@dataclass(frozen=True)
class Move:
    """A step for an existing proposal.

    `failed` also stops a job that has not been claimed. `approved` gives a failed proposal another
    try, or undoes the `executed` of one that had no job. After an unknown outcome, `executed` and
    `failed` say what really happened.
    """

    proposal_id: str
    to: Literal["approved", "executed", "failed", "expired"]
    reason: str | None = None
    code: str = "failed"
    result: Any = None
    finish: Job | None = None


@dataclass(frozen=True, kw_only=True)
class Effects:
    save: Sequence[Record] = ()
    delete: Sequence[Ref[Record]] = ()
    jobs: Sequence[Job] = ()
    # New due times for jobs that are waiting, by their `job_id`.
    reschedule: Mapping[str, datetime] = field(default_factory=dict)
    # Waiting jobs to fail as `cancelled`, by their `job_id`.
    cancel: Sequence[str] = ()
    moves: Sequence[Move] = ()
    # For the event bus, if the commit is audited.
    events: Sequence[Event] = ()
    # Ids of proposals whose text must be forgotten. Their audit rows stay.
    erase: Sequence[str] = ()
    # For items that are not records, such as counters that also change outside commits.
    writes: Sequence[Write] = ()

    @property
    def changes_data(self) -> bool:
        return bool(self.save or self.delete or self.jobs or self.writes)


@dataclass(frozen=True, kw_only=True)
class Plan(Effects):
    result: Any = None
    summary: str = ""
    changes: Sequence[Change] = ()
    preview: Mapping[str, Any] = field(default_factory=dict)
    # The facts that an approval depends on. If they differ by then, the proposal is stale.
    basis: Any = None
    # Why no rule may approve it: a person must look.
    held_because: str | None = None
    # What the reviewer's choices changed. Any such change makes the approval an edit.
    edits: Sequence[Change] = ()
    # The proposal stays approved until this job ends, or, if not `finished`, until a `Move`.
    finish: Job | None = None
    finished: bool = True
    # For a connected write, whose `preview` has its changes too.
    snapshot: Snapshot | None = None
    # For a change set.
    steps: Sequence[StepCard] = ()
    # Gives the plan to use instead, if any, should this one have to wait for a person.
    if_held: "Callable[[], Plan | None] | None" = None

    @property
    def proposal_data(self) -> dict[str, Any]:
        if self.snapshot:
            return dict(self.preview)
        changes = [plain(vars(change)) for change in self.changes]
        return {**plain(dict(self.preview)), "changes": changes}


@dataclass(frozen=True)
class Repeat:
    """The call's natural key matched, so there is nothing new to propose."""

    result: Any = None
    proposal_id: str | None = None
