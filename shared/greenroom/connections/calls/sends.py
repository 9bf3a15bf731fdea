"""Sending an approved write, here or by a runner: check again, claim, send once, record."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from datetime import datetime, timedelta
from http import HTTPStatus
from typing import NamedTuple

from greenroom.base import telemetry
from greenroom.base.aws.table import Conflict
from greenroom.base.clock import Clock
from greenroom.base.errors import Busy, Refusal
from greenroom.connections import failure_signs, health, under_way
from greenroom.connections.binding import Binding, problem, traced, words
from greenroom.connections.calls import last_check, plans, queue
from greenroom.connections.jobs import Send
from greenroom.connections.previews import observations
from greenroom.connections.previews.present import read_or_none
from greenroom.connections.previews.reading import Read
from greenroom.connections.records import Connection
from greenroom.connections.runner import relay
from greenroom.connections.under_way import Crowded, Place, system_of
from greenroom.gate.context import Context, Store
from greenroom.gate.jobs.final_check import Failed, Later, NotDelivered, Parked
from greenroom.gate.jobs.http_request import quoting
from greenroom.gate.jobs.runs import settle
from greenroom.gate.jobs.work import JobRun
from greenroom.gate.model.calls import Observation
from greenroom.gate.model.jobs import StoredJob
from greenroom.gate.model.plans import Plan
from greenroom.gate.model.proposal import APPROVALS, UNCONFIRMED, Failure
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.proposals import lines
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.records import Record
from greenroom.gate.values.canonical import digest
from greenroom.gate.values.references import references_in
from greenroom.upstream.messages import DIRECT_SECONDS, Call, Reply
from greenroom.upstream.runner.protocol import Claim, Report, Task

# How long past its timeout a call's outcome may take to be reported.
_REPORTING = timedelta(seconds=40)
# The worker lives for a minute, which must hold the preview, the call and the last commit.
_WORKER_SECONDS = 54
# What a request gives a write that it sends itself, and what it keeps for recording the outcome.
_REQUEST_SECONDS, _SPARE_SECONDS = 20, 2
_CROWDED_WAIT, _RENEWED_AFTER = timedelta(seconds=2), timedelta(seconds=0.5)
_ACCEPTED = "The system accepted this (HTTP 202), and has not yet confirmed that it is done."

# What the preview's read saw before the write, and after it.
Readings = tuple[Reply, Reply]


def send(work: JobRun, job: Send) -> None:
    state = work.view()
    job = _with_arguments(state, work.stored)
    tool = _tool(state, job)
    if tool.connection.kind == "runner":
        raise Parked(relay.offline_since(state, tool.connection))
    queue.wait_for_turn(state, work.stored)
    call, preview = _call(state, tool, job, work.stored), _preview(state, tool, job, work.stored)
    until = state.now + timedelta(seconds=_WORKER_SECONDS)
    try:
        with Place(state, system_of(tool.connection), "job", _WORKER_SECONDS) as place:
            seen = tool.upstream.send(preview) if preview else None
            if preview and seen and health.is_refusal(seen):
                health.note_call(state, tool.connection, preview.tool.name, seen)
            _claim(work, tool, job, seen)
            answers = _Write(tool, call, preview, seen).send(state.clock, place, until)
    except Crowded:
        raise _until_there_is_room(state, job) from None
    _record(work, job, tool.connection, *answers)


def in_request(
    state: Context, stored: StoredJob, held: ExitStack
) -> Callable[[JobRun], None] | None:
    """Check a write in the commit that approves it, and return what sends it after that commit.

    A request cannot wait as long as a worker can, so it sends only what was quick last time.
    """
    job = _with_arguments(state, stored)
    tool = _tool(state, job)
    timeout = tool.entry.timeout or _REQUEST_SECONDS
    has_time = timeout <= _REQUEST_SECONDS < state.clock.remaining() - _SPARE_SECONDS - 1
    if not (tool.connection.target and has_time):
        held.close()
        return None
    queue.wait_for_turn(state, stored)
    place = _place(state, tool, held)
    if place.is_jammed:
        raise _until_there_is_room(state, job)
    if not place.is_held:
        return None
    read, preview, seen = _read(tool, job), _preview(state, tool, job, stored), None
    if read and preview:
        # A write in a line needs a read from after the one ahead of it. If another commit has come
        # first, that may have been such a write, so the worker reads again.
        in_line = lines.line_of(stored) is not None
        if in_line and state.memo.setdefault("read at", state.head.seq) != state.head.seq:
            return None
        if (key := f"seen#{digest(preview)}") not in state.memo:
            known = None if in_line else tool.answered(state, read.call)
            hurried = preview.model_copy(update={"timeout": under_way.QUICK_SECONDS})
            state.memo[key] = known or tool.upstream.send(hurried)
        seen = state.memo[key]
    last_check.check(state, tool, job, read, seen)
    call = _call(state, tool, job, stored).model_copy(update={"timeout": timeout})

    def send(work: JobRun) -> None:
        clock = state.clock
        if (left := clock.remaining() - _SPARE_SECONDS) < timeout:
            raise Later(clock.now())
        until = clock.now() + timedelta(seconds=left)
        with held:
            answers = _Write(tool, call, preview, seen).send(clock, place, until)
        _record(work, job, tool.connection, *answers)

    return send


def _place(state: Context, tool: Binding, held: ExitStack) -> Place:
    """It is held only if this write is likely to be quick.

    A commit that loses a race keeps it, but not for long: others would take it for an overdue call.
    """
    place: Place | None = state.memo.get("place")
    if place and not (place.is_held and place.age > _RENEWED_AFTER):
        return place
    held.close()
    system, seconds = system_of(tool.connection), state.clock.remaining()
    place = state.memo["place"] = Place(state, system, "send", seconds)
    with suppress(Crowded), ExitStack() as own:
        if own.enter_context(place).is_quick(tool.entry):
            held.push(own.pop_all())
    return place


def _until_there_is_room(state: Context, job: Send) -> Later:
    why = f"Connection {job.connection}: {under_way.CROWDED}"
    return Later(state.clock.now() + _CROWDED_WAIT, reason=why)


class _Write(NamedTuple):
    """A claimed write, with its preview's read and what that has just seen."""

    tool: Binding
    call: Call
    preview: Call | None
    seen: Reply | None

    def send(self, clock: Clock, place: Place, until: datetime) -> tuple[Reply, Readings | None]:
        tool, seen, started = self.tool, self.seen, clock.now()
        telemetry.trace(self.call.traceparent)
        etag = seen.etag if seen and _takes_if_match(tool) else None
        timeout = max(1, min(self.call.timeout, (until - started).total_seconds()))
        reply = tool.upstream.send(
            self.call.model_copy(update={"if_match": etag, "timeout": timeout})
        )
        took = (clock.now() - started).total_seconds()
        if took > under_way.QUICK_SECONDS or reply.outcome != "not_delivered":
            place.note(tool.entry, quick=took <= under_way.QUICK_SECONDS)
        # Before the outcome is recorded, which lets the connection's next write go.
        again = self.preview if self.preview and not self.preview.dry_run else None
        left = (until - clock.now()).total_seconds()
        if not (again and seen and reply.outcome == "delivered" and left >= 1):
            return reply, None
        again = again.model_copy(update={"timeout": min(again.timeout, left)})
        return reply, (seen, tool.upstream.send(again))


def offers(state: Context, connection: Connection) -> list[Task]:
    """The writes that a runner may claim. One that can no longer be sent fails here."""
    tasks: list[Task] = []

    def offer(work: JobRun) -> None:
        job = _with_arguments(state, work.stored)
        tool = _tool(state, job)
        task = Task(
            id=_attempt(work.stored),
            request=_call(state, tool, job, work.stored),
            preview=_preview(state, tool, job, work.stored),
            if_match=_takes_if_match(tool),
        )
        telemetry.trace(_traceparent(state, work.stored))
        tasks.append(task)

    # A runner takes one write at a time, and asks again as soon as that is done.
    for stored in [] if state.workspace.frozen else queue.ready(state, connection.line)[:2]:
        settle(JobRun(state.store, state.caller, stored), offer)
    return tasks


def claim(store: Store, caller: Principal, connection: str, asked: Claim) -> bool:
    """Whether this runner, and no other, may now run the task."""

    def take(work: JobRun) -> None:
        queue.wait_for_turn(state := work.view(), work.stored)
        job = _with_arguments(state, work.stored)
        _claim(work, _tool(state, job), job, asked.preview, _holder(asked))

    # The worker may park the job at the same moment, which is no reason to say no.
    for _ in range(3):
        stored = _job(store, caller, connection, asked.task)
        if stored is None or stored.claimed or _attempt(stored) != asked.task:
            return stored is not None and stored.claimed and stored.holder == _holder(asked)
        settle(work := JobRun(store, caller, stored), take)
        if work.ended or work.stored != stored:
            return work.stored.claimed and not work.ended
    return False


def report(store: Store, caller: Principal, connection: Connection, told: Report) -> None:
    """Record a runner's outcome. A late or repeated one changes nothing."""
    stored = _job(store, caller, connection.line, told.task)
    if stored and stored.claimed and stored.holder == _holder(told):
        job = stored.opened(Send)
        # The write has been sent, so its outcome counts even if its tool has since been changed.
        work = JobRun(store, caller, stored)
        settle(work, lambda work: _record(work, job, connection, told.reply, told.readings))


def _with_arguments(state: Context, stored: StoredJob) -> Send:
    job = stored.opened(Send)
    if stored.proposal_id:
        # The job was stored in one commit with its approval, but can become readable first.
        proposal = state.get(StoredProposal.key(id=stored.proposal_id))
        if not (proposal and proposal.status in APPROVALS and proposal.call.job_id == stored.id):
            raise Conflict
        job.arguments = proposal.payload.approved_arguments
        if proposal.call.at:
            job.arguments = proposal.set_steps()[proposal.call.at - 1].arguments
            for _, it in references_in(job.arguments):
                why = f"Not sent. The result of step {it.step} has no value at {it.path}."
                advice = "Have the set reviewed again, and type the value in or drop the step."
                raise Failed(Failure.NOT_DELIVERED, f"{why} {advice}")
    return job


def _job(store: Store, caller: Principal, connection: str, task: str) -> StoredJob | None:
    id = task.partition(":")[0][:200]
    ours = id.startswith(queue.prefix(connection))
    return store.view(caller).get(StoredJob.key(id=id)) if ours else None


def _attempt(stored: StoredJob) -> str:
    return f"{stored.id}:{stored.tries}:{stored.failures or 0}"


def _holder(message: Claim | Report) -> str:
    return f"{message.runner}:{message.task}"


def _tool(state: Context, job: Send) -> Binding:
    if tool := plans.binding_of(state, job.tool):
        try:
            tool = tool.as_person(state, job.person, job.token_id)
        except Busy:
            raise
        except Refusal as refusal:
            raise Failed(Failure.NOT_DELIVERED, f"Not sent. {refusal.message}") from None
        connection, entry = tool.connection, tool.entry
        if (connection.id, entry.version, entry.state) == (job.connection_id, job.pinned, "pinned"):
            return tool
    raise Failed("stale", f"Not sent. {job.tool} was changed or removed since this was approved.")


def _preview(state: Context, tool: Binding, job: Send, stored: StoredJob) -> Call | None:
    return traced(read.call, _traceparent(state, stored)) if (read := _read(tool, job)) else None


def _traceparent(state: Context, stored: StoredJob) -> str | None:
    proposal = state.get(StoredProposal.key(id=stored.proposal_id)) if stored.proposal_id else None
    return proposal.call.traceparent if proposal else None


def _read(tool: Binding, job: Send) -> Read | None:
    """None too if the preview's rule has changed, and then the claim fails as stale."""
    return read_or_none(tool, job.arguments) if job.basis or job.is_step else None


def _takes_if_match(tool: Binding) -> bool:
    if tool.entry.if_match is not None:
        return tool.entry.if_match
    return bool(tool.definition.operation and tool.definition.operation.takes_if_match)


def _idempotency_key(state: Context, job: Send, stored: StoredJob) -> str:
    proposal = state.get(StoredProposal.key(id=stored.proposal_id)) if stored.proposal_id else None
    return proposal.idempotency_key if proposal else f"{job.connection_id}.{stored.id}"


def _call(state: Context, tool: Binding, job: Send, stored: StoredJob) -> Call:
    key = _idempotency_key(state, job, stored)
    timeout = tool.entry.timeout or DIRECT_SECONDS
    call = tool.call(
        tool.definition, job.arguments, write=True, timeout=timeout, idempotency_key=key
    )
    return traced(call, _traceparent(state, stored))


def _claim(
    work: JobRun, tool: Binding, job: Send, seen: Reply | None, holder: str | None = None
) -> None:
    def check(state: Context) -> None:
        now = _tool(state, job)
        last_check.check(state, now, job, _read(now, job), seen)

    within = timedelta(seconds=tool.entry.timeout or DIRECT_SECONDS) + _REPORTING
    # A laptop is often shut midway. A worker seldom dies, and a timer costs more than the send.
    work.claim(check, within=within, holder=holder, timer=holder is not None)


def _record(
    work: JobRun,
    job: Send,
    connection: Connection,
    reply: Reply,
    readings: Readings | None,
) -> None:
    entry = next((e for e in connection.tools if e.name == job.tool), None)
    reply = failure_signs.judged(reply, entry.in_force().fails_when if entry else None)

    def note_health() -> None:
        if entry:
            health.note_call(work.state(), connection, entry.upstream, reply)

    if reply.outcome == "delivered":
        result, note = reply.result, None
        if result and result.get("status") == HTTPStatus.ACCEPTED:
            result, note = {UNCONFIRMED: _ACCEPTED, **result}, _ACCEPTED
        observed = _observe(work, readings) if readings and work.stored.proposal_id else None
        if observed and note:
            observed.as_predicted = None  # The change may not have been applied yet.

        def plan(state: Context) -> Plan:
            save = _with_observation(state, job, observed) if observed else []
            if job.is_step:
                arguments = _with_arguments(state, work.stored).arguments
                save.append(plans.Executed.of(state, job.tool, arguments, job.person))
            return Plan(result=result, save=save)

        work.finish(plan, note=note)
        # Health is recorded second, so that a failure there cannot lose the outcome.
        note_health()
        return
    note_health()
    why = problem(job.connection, reply, job.person)
    if reply.cause == "unavailable":
        raise NotDelivered(why, reply.retry_after)
    if reply.cause == "schema_changed":
        raise Failed("stale", f"Not sent. {why}")
    if reply.outcome == "not_delivered":
        raise Failed(Failure.NOT_DELIVERED, f"Not sent. {why}")
    if job.basis and (reply.result or {}).get("status") == HTTPStatus.PRECONDITION_FAILED:
        raise Failed("stale", "The system refused this, as it has changed since it was approved.")
    said = words(reply.result) or words({"body": (reply.result or {}).get("structuredContent")})
    raise Failed(reply.outcome, quoting(reply.outcome, why, said))


def _observe(work: JobRun, readings: Readings) -> Observation | None:
    """The write has happened, so nothing that goes wrong here may change its outcome."""
    state = work.view()
    try:
        job = _with_arguments(state, work.stored)
        job.token_id = None  # Who sponsors the token by now no longer matters.
        return observations.observe(_tool(state, job), job.arguments, *readings)
    except (Failed, Conflict):
        return None
    except Exception as error:
        work.stored.log_fault(error, state)
        return None


def _with_observation(state: Context, job: Send, observed: Observation) -> list[Record]:
    proposals = state.get_many([StoredProposal.key(id=state.proposal_id)])
    for proposal in proposals:
        proposal.payload.observed = observed
    if observed.as_predicted is not False:
        return [*proposals]
    blank = observations.Misses(connection_id=job.connection_id.partition("~")[0], tool=job.tool)
    misses = state.get(blank.ref) or blank
    misses.count += 1
    return [*proposals, misses]
