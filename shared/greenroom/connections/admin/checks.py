"""Trying a connection and its credential on purpose, as opposed to watching agents' calls."""

from dataclasses import dataclass
from datetime import timedelta
from http import HTTPStatus

from greenroom.connections import health
from greenroom.connections.records import Connection, definitions_of
from greenroom.connections.runner import relay
from greenroom.gate.context import Context
from greenroom.upstream.messages import DIRECT_SECONDS, Call, Discover, Probe, Reply
from greenroom.upstream.remote import RemoteUpstream

PROBE_SECONDS = 8
MOST_READS = 8
# Most APIs serve nothing at their base URL, but answer 404 or 405 only to a valid credential.
_NOTHING_THERE = (HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED)


@dataclass(frozen=True)
class Trial:
    reply: Reply
    # Whether it needed the credential, and succeeded.
    checked: bool = False
    # The read that was refused, if one was.
    refused: str | None = None


def seconds_left(state: Context) -> float:
    """How long an upstream may take, leaving time for a cold start and for the commit after."""
    return max(1, min(18, state.clock.remaining() - 7))


def seconds_to_list(state: Context, connection: Connection) -> float:
    """A command has time to wait for a description that is large, or is in many files."""
    is_unhurried = connection.kind == "openapi" and not state.clock.has_deadline
    return DIRECT_SECONDS if is_unhurried else seconds_left(state)


def test(state: Context, connection: Connection, *, reads: bool) -> str | None:
    """What is wrong, if anything is. With `reads`, some may be called to check the credential."""
    unchecked = health.is_unchecked(connection, health.of(state, connection))
    trial = probe(state, connection, check=unchecked)
    if reads and unchecked:
        trial = with_reads(state, connection, trial)
    return note(state, connection, trial)


def probe(state: Context, connection: Connection, *, check: bool) -> Trial:
    """No tool is called."""
    if not (target := connection.target):
        asked = Discover(only=tuple(connection.only), must_match=False, timeout=10)
        return Trial(relay.ask(state, connection, asked))
    upstream = RemoteUpstream(state.store.aws)
    reply = upstream.send(Probe(target=target, timeout=min(PROBE_SECONDS, seconds_left(state))))
    status = reply.status or HTTPStatus.OK
    let_in = not reply.problem and (
        status < HTTPStatus.MULTIPLE_CHOICES or status in _NOTHING_THERE
    )
    if not (check and let_in and target.has_credential):
        return Trial(reply)
    if connection.signs_in:
        return Trial(reply, checked=True)
    decoy = upstream.send(Probe(target=target, decoy=True, timeout=health.DECOY_SECONDS))
    return Trial(reply, checked=decoy.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN))


def with_reads(state: Context, connection: Connection, probed: Trial) -> Trial:
    """If the probe did not prove the credential, try read tools that take no arguments."""
    # Some APIs answer 401 at their base URL whatever the credential, so that is not the last word.
    may_work = connection.kind == "openapi" and probed.reply.status == HTTPStatus.UNAUTHORIZED
    if probed.checked or (probed.reply.problem and not may_work):
        return probed

    def send(call: Call) -> Reply:
        if connection.target:
            return RemoteUpstream(state.store.aws).send(call)
        return relay.ask(state, connection, call)

    until = state.clock.now() + timedelta(seconds=seconds_left(state) - health.DECOY_SECONDS)
    trial = probed
    for call in _reads(state, connection):
        if (left := (until - state.clock.now()).total_seconds()) <= 0:
            break
        reply = send(call.model_copy(update={"timeout": min(left, PROBE_SECONDS)}))
        if reply.outcome == "delivered" and health.stopped(send(health.with_decoy(call))):
            return Trial(reply, checked=True)
        if health.is_refusal(reply):
            # One operation may want another kind of credential. More tries could lock an account.
            if trial.refused:
                break
            trial = Trial(reply, refused=call.tool.name)
    return trial


def note(state: Context, connection: Connection, trial: Trial) -> str | None:
    """Record a trial, and return what is then wrong with the connection."""
    known, reply = health.of(state, connection), trial.reply
    known.problem = None if trial.refused else reply.problem
    known.refused = None if trial.checked else trial.refused or known.refused
    known.refusal = reply.problem if trial.refused else known.refusal
    known.checked = trial.checked or (known.checked and not health.is_refusal(reply))
    if known.problem and reply.cause == "credential":
        known.problem += f" {health.renewal(state, connection)}"
    health.save(state, known)
    return health.problem(state, connection, known)


def _reads(state: Context, connection: Connection) -> list[Call]:
    known = health.of(state, connection)
    entries = [e for e in connection.tools if e.state == "pinned" and e.access == "read"]
    # Trust only tools that the upstream also calls reads: an admin may have marked a write as one.
    tools = [
        each
        for each in definitions_of(state, entries).values()
        if each.access == "read" and not each.input_schema.get("required")
    ]
    tools.sort(key=lambda it: (it.name != known.refused, it.name in known.public, it.name))
    calls = (Call(target=connection.target, tool=it, arguments={}, write=False) for it in tools)
    return list(calls)[:MOST_READS]
