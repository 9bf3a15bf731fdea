"""Sending an approved write, here or by a runner: check again, claim, send once, record."""

from datetime import timedelta
from http import HTTPStatus

from greenroom.base import telemetry
from greenroom.base.aws.table import Conflict
from greenroom.base.errors import Busy, Refusal
from greenroom.connections import failure_signs, health
from greenroom.connections.binding import Binding, problem, traced, words
from greenroom.connections.calls import last_check, plans, queue
from greenroom.connections.jobs import Send
from greenroom.connections.previews import observations
from greenroom.connections.previews.present import read_or_none
from greenroom.connections.previews.reading import Read
from greenroom.connections.records import Connection
from greenroom.connections.runner import relay
from greenroom.gate.context import Context, Store
from greenroom.gate.jobs.final_check import Failed, NotDelivered, Parked
from greenroom.gate.jobs.http_request import quoting
from greenroom.gate.jobs.runs import settle
from greenroom.gate.jobs.work import JobRun
from greenroom.gate.model.calls import Observation
from greenroom.gate.model.jobs import StoredJob
from greenroom.gate.model.plans import Plan
from greenroom.gate.model.proposal import APPROVALS, UNCONFIRMED, Failure
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.records import Record
from greenroom.gate.values.references import references_in
from greenroom.upstream.messages import DIRECT_SECONDS, Call, Reply
from greenroom.upstream.runner.protocol import Claim, Report, Task

# How long past its timeout a call's outcome may take to be reported.
_REPORTING = timedelta(seconds=40)
# The worker lives for a minute, which must hold the preview, the call and the last commit.
_WORKER_SECONDS = 54
_ACCEPTED = "The system accepted this (HTTP 202), and has not yet confirmed that it is done."


def send(work: JobRun, job: Send) -> None:
    state = work.state()
    job = _with_arguments(state, work.stored)
    tool = _tool(state, job)
    if tool.connection.kind == "runner":
        raise Parked(relay.offline_since(state, tool.connection))
    queue.wait_for_turn(state, job.line, work.stored)
    call, preview = _call(state, tool, job, work.stored), _preview(state, tool, job, work.stored)
    telemetry.trace(call.traceparent)
    seen = tool.upstream.send(preview) if preview else None
    if preview and seen and health.is_refusal(seen):
        health.note_call(state, tool.connection, preview.tool.name, seen)
    _claim(work, job, seen)
    left = _WORKER_SECONDS - (state.clock.now() - state.now).total_seconds()
    etag = seen.etag if seen and _takes_if_match(tool) else None
    changes = {"if_match": etag, "timeout": max(1, min(call.timeout, left))}
    reply = tool.upstream.send(call.model_copy(update=changes))
    # Before the outcome is recorded, which lets the connection's next write go.
    left = _WORKER_SECONDS - (state.clock.now() - state.now).total_seconds()
    readings = None
    again = preview if preview and not preview.dry_run else None
    if again and seen and reply.outcome == "delivered" and left > again.timeout:
        readings = seen, tool.upstream.send(again)
    _record(work, job, reply, tool.connection, readings)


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
        queue.wait_for_turn(state := work.state(), connection, work.stored)
        _claim(work, _with_arguments(state, work.stored), asked.preview, _holder(asked))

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
        settle(work, lambda work: _record(work, job, told.reply, connection, told.readings))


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


def _claim(work: JobRun, job: Send, seen: Reply | None, holder: str | None = None) -> None:
    def check(state: Context) -> None:
        tool = _tool(state, job)
        last_check.check(state, tool, job, _read(tool, job), seen)

    timeout = _tool(work.state(), job).entry.timeout or DIRECT_SECONDS
    work.claim(check, within=timedelta(seconds=timeout) + _REPORTING, holder=holder)


def _record(
    work: JobRun,
    job: Send,
    reply: Reply,
    connection: Connection | None,
    readings: tuple[Reply, Reply] | None,
) -> None:
    entry = next((e for e in (connection.tools if connection else ()) if e.name == job.tool), None)
    reply = failure_signs.judged(reply, entry.in_force().fails_when if entry else None)

    def note_health() -> None:
        if connection and entry:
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
                save.append(
                    plans.Executed.of(
                        state, job.tool, _with_arguments(state, work.stored).arguments
                    )
                )
            return Plan(result=result, save=save, reschedule=queue.wake(state, job.line))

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


def _observe(work: JobRun, readings: tuple[Reply, Reply]) -> Observation | None:
    """The write has happened, so nothing that goes wrong here may change its outcome."""
    state = work.state()
    try:
        job = _with_arguments(state, work.stored)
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
