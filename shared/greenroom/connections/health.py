"""Whether a connection worked when it was last tried, and whether its credential is checked.

A request that succeeds proves nothing about a credential unless it needed it. So the request is
repeated with a decoy in the credential's place, and the credential is checked if that is refused.
"""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from http import HTTPStatus

from pydantic import Field

from greenroom.base.aws.items import Put
from greenroom.base.aws.table import Conflict
from greenroom.base.errors import Refusal
from greenroom.connections import accounts
from greenroom.connections.records import Connection
from greenroom.gate.context import Context
from greenroom.gate.storage.records import Record
from greenroom.upstream.messages import Call, Reply

DECOY_SECONDS = 3
# How long a container lets calls succeed before it reads the connection's health again.
_REMEMBERED = timedelta(minutes=1)
# Some APIs answer 404 for what the caller may not see.
_TURNED_AWAY = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND)


class Health(Record):
    """Stored apart from the connection, so that a test does not change the workspace's revision."""

    partition = "connection-health"
    sort = "{connection}"
    guarded = False

    connection: str
    checked_at: datetime | None = None
    # What the last test found.
    problem: str | None = None
    # The stored names of the credential that the fields below are about.
    about: str = ""
    # Whether the connection's runner was given a credential.
    runner_has_credential: bool = False
    checked: bool = False
    # The tool whose call was refused, and how. No test clears this unless it checks the credential.
    refused: str | None = None
    refusal: str | None = None
    # Reads that succeeded even with a decoy. They prove nothing, so they are not tried with one
    # again.
    public: list[str] = Field(default_factory=list)


def of(state: Context, connection: Connection) -> Health:
    """Read afresh, since calls change it outside any commit."""
    item = state.table.get(Health.key(connection=connection.id).key)
    return _current(connection, Health.from_item(item) if item else None)


def of_each(state: Context, connections: list[Connection]) -> list[Health]:
    """For a list, in one batch."""
    refs = [Health.key(connection=each.id) for each in connections]
    state.load(refs)
    return [_current(each, state.get(ref)) for each, ref in zip(connections, refs, strict=True)]


def _current(connection: Connection, stored: Health | None) -> Health:
    stored = stored or Health(connection=connection.id)
    target = connection.target
    about = " ".join(filter(None, [target.credential, target.url_key])) if target else ""
    if stored.about == about:
        return stored
    return Health(**stored.model_dump(include={"connection", "checked_at", "problem"}), about=about)


def save(state: Context, health: Health) -> None:
    health.checked_at = state.clock.now()
    state.table.write(Put(health.ref.key, health.to_item()))
    state.store.cache.pop(_cache_key(health.connection), None)


def is_unchecked(connection: Connection, health: Health) -> bool:
    target = connection.target
    return not health.checked and (
        target.has_credential if target else health.runner_has_credential
    )


def problem(state: Context, connection: Connection, health: Health) -> str | None:
    if health.problem or not health.refused:
        return health.problem
    return f"A call of {health.refused} failed. {health.refusal} {renewal(state, connection)}"


def renewal(state: Context, connection: Connection) -> str:
    if not connection.target:
        return "Restart its runner with the right credential."
    if connection.person:
        return f"{connection.person} can renew it at {accounts.link(state)}"
    where = f"{state.caller.workspace.id} {connection.name}"
    return f"To renew it: greenroom connection credential {where}"


def is_refusal(reply: Reply) -> bool:
    return reply.status == HTTPStatus.UNAUTHORIZED or reply.cause == "credential"


def stopped(decoy: Reply) -> bool:
    """Whether a decoy's request failed in a way that a wrong credential explains."""
    is_tool_error = decoy.outcome == "upstream_error" and decoy.status is None
    return decoy.status in _TURNED_AWAY or is_tool_error


def with_decoy(call: Call) -> Call:
    return call.model_copy(update={"decoy": True, "timeout": DECOY_SECONDS})


def note_read(
    state: Context, connection: Connection, call: Call, reply: Reply, send: Callable[[Call], Reply]
) -> None:
    # Repeat only what the upstream itself calls a read: an admin may have marked a write as one.
    decoy = partial(send, with_decoy(call)) if call.tool.access == "read" else None
    note_call(state, connection, call.tool.name, reply, decoy)


def note_call(
    state: Context,
    connection: Connection,
    tool: str,
    reply: Reply,
    decoy: Callable[[], Reply] | None = None,
) -> None:
    """Record what a call showed. `decoy` repeats a read with one, and a write has none."""
    # The call has been made, and its caller must get its outcome whatever becomes of this.
    with suppress(Refusal, Conflict):
        if is_refusal(reply):
            health = of(state, connection)
            health.checked, health.refused, health.refusal = False, tool, reply.problem
            save(state, health)
        elif reply.outcome == "delivered":
            _note_success(state, connection, tool, decoy)


def _note_success(
    state: Context, connection: Connection, tool: str, decoy: Callable[[], Reply] | None
) -> None:
    cache, key = state.store.cache, _cache_key(connection.id)
    if state.now < cache.get(key, state.now):
        return
    health = of(state, connection)
    unchecked = is_unchecked(connection, health)
    if not (unchecked or health.refused):
        cache[key] = state.now + _REMEMBERED
        return
    if not unchecked or tool == health.refused or connection.signs_in:
        needed = True
    elif decoy is None:
        # A write cannot be repeated. It is taken to need the credential, unless that is in doubt.
        needed = not health.refused
    elif tool in health.public:
        return
    else:
        needed = stopped(decoy())
        # Another call may have been refused meanwhile.
        health = of(state, connection)
        health.public += [] if needed else [tool]
    if needed:
        health.checked, health.refused, health.problem = unchecked, None, None
    save(state, health)


def _cache_key(connection: str) -> str:
    return f"connection-health#{connection}"
