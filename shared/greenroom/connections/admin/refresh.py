"""Comparing a connection's pinned tools with what its upstream offers now."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import cast

from greenroom.base.errors import Refusal
from greenroom.connections import accounts
from greenroom.connections.admin import checks
from greenroom.connections.admin.logins import Logins
from greenroom.connections.admin.pins import WAITING, compared
from greenroom.connections.admin.tool_settings import sweeps
from greenroom.connections.jobs import Refresh, TellOwner
from greenroom.connections.profiles import choice
from greenroom.connections.records import (
    Connection,
    Entry,
    StoredDefinition,
    definitions_of,
    store_definitions,
)
from greenroom.connections.revisions import change, infer_previews, load, retarget
from greenroom.connections.runner import relay
from greenroom.gate.authorize import allows, authorize
from greenroom.gate.context import Context
from greenroom.gate.gate import Gate
from greenroom.gate.jobs.work import JobRun
from greenroom.gate.model.plans import Effects, Plan
from greenroom.gate.storage.people import find_person
from greenroom.gate.storage.principal import Principal
from greenroom.upstream.messages import Definition, Discover
from greenroom.upstream.remote import RemoteUpstream


def refresh(
    gate: Gate,
    principal: Principal,
    name: str,
    description: str | None = None,
    person: str | None = None,
) -> Connection:
    """`description` is an OpenAPI file as `packed` gives it.

    A personal connection's tools are listed as `person`, or else as its `lister`.
    """
    authorize(principal, "workspace.manage")
    state = gate.view(principal)
    connection = load(state, name)
    if description and connection.kind != "openapi":
        raise Refusal("invalid_input", f"{name} is not described by an OpenAPI file.")
    if connection.needs_file and not description:
        raise Refusal("invalid_input", f"{name} was added from a file. Give the file again.")
    if connection.personal or person:
        connection = _for_listing(state, connection, person)
    asked = Discover(
        target=connection.target,
        only=tuple(connection.only),
        must_match=False,
        description=description,
        timeout=checks.seconds_to_list(state, connection),
    )
    if connection.target:
        reply = RemoteUpstream(gate.aws).send(asked)
    else:
        reply = relay.ask(state, connection, asked)
    # Reading an uploaded file does not contact the upstream, so its health is left alone.
    noted = None if description else checks.note(state, connection, checks.Trial(reply))
    if reply.problem:
        raise Refusal("failed", f"{name}: {noted or reply.problem}")
    return compare(gate, principal, connection, reply.tools, reply.server)


def lister(state: Context, connection: Connection) -> str | None:
    """The admin whose view of a personal connection's tools is compared with the pinned ones.

    People's credentials and runners may offer different tools. If everyone's counted, one person
    could have a tool withheld from all the others.
    """
    people = (each.person for each in accounts.every(state, connection))
    return next((each for each in people if _manages(state, each)), None)


def _manages(state: Context, person: str) -> bool:
    found = find_person(state, person)[0]
    return found is not None and allows(found, "workspace.manage")


def _for_listing(state: Context, connection: Connection, person: str | None) -> Connection:
    if person or (person := lister(state, connection)):
        return accounts.as_named(state, connection, person)
    if not connection.target:
        advice = "Ask someone else's with --as (Compare tools), or connect your own."
        raise Refusal("invalid_input", f"No admin has a runner for {connection.name}. {advice}")
    nobodys = connection.target.model_copy(update={"credential": None})
    return connection.model_copy(update={"target": nobodys})


def compare_report(
    state: Context, connection: Connection, definitions: Sequence[Definition], server: str | None
) -> None:
    """For the tools that a runner reports as it starts."""
    vouched = True
    if connection.person:
        has_pins = any(each.pinned for each in connection.tools)
        if has_pins and connection.person != lister(state, connection):
            return
        # A runner could call a write a read, which would then need nobody's approval.
        account = accounts.find(state, connection, connection.person)
        vouched = account is not None and _manages(state, account.set_by)
    compare(cast(Gate, state.store), state.caller, connection, definitions, server, vouched=vouched)


def compare(
    gate: Gate,
    principal: Principal,
    read: Connection,
    definitions: Sequence[Definition],
    server: str | None,
    *,
    vouched: bool = True,
) -> Connection:
    """Unless `vouched` for by an admin, even a first list of tools waits to be accepted."""
    found = stored(gate.view(principal), read, definitions)
    plan = partial(plan_refresh, read=read, found=found, server=server, vouched=vouched)
    return change(gate, principal, read.name, "connection.refresh", plan)


def plan_refresh(
    state: Context,
    connection: Connection,
    read: Connection,
    found: dict[str, Definition],
    server: str | None,
    vouched: bool = True,
) -> Plan:
    if connection.id != read.shared_id:
        raise Refusal("conflict", f"{read.name} was replaced meanwhile. Try again.")
    before = connection.model_copy()
    connection.server, connection.listed = server, connection.listed or not vouched
    pin(state, connection, found)
    infer_previews(state, connection)
    if connection == before:
        return Plan()
    known = {(each.name, each.state, each.found) for each in before.tools}
    waiting = {(it.name, it.state, it.found) for it in connection.tools if it.state in WAITING}
    jobs = sweeps(before.tools, connection.tools)
    jobs += [TellOwner(name=read.name, job_id=f"tell-{connection.id}")] if waiting - known else []
    return Plan(summary=f"{read.name} has {counted(connection.tools)}.", jobs=jobs)


def stored(
    state: Context, connection: Connection, definitions: Sequence[Definition]
) -> dict[str, Definition]:
    """Store the definitions that are new to this connection, and return them all by id."""
    found = {StoredDefinition.of(each).id: each for each in definitions}
    known = {id for entry in connection.tools for id in (entry.pinned, entry.found)}
    store_definitions(
        state, (d for id, d in found.items() if id not in known and not d.unsupported)
    )
    return found


def pin(state: Context, connection: Connection, found: dict[str, Definition]) -> None:
    # Avoid the tool names of all packs, because the workspace may turn on another one later.
    taken = [tool.name for tool in state.catalogue.tools(state.catalogue.names)]
    pinned = definitions_of(state, (each for each in connection.tools if each.pinned not in found))
    known = {each.upstream for each in connection.tools}
    connection.tools, connection.listed = compared(connection, found, pinned, taken), True
    choice.apply(connection, pinned | found, {each.name for each in found.values()} - known)


def counted(entries: Sequence[Entry]) -> str:
    """Such as "12 tools: 11 pinned, 1 changed"."""
    states = ", ".join(
        f"{n} {state}" for state, n in Counter(e.state for e in entries).most_common()
    )
    return f"{len(entries)} tool{'s' * (len(entries) != 1)}{states and ': '}{states}"


def tomorrow(state: Context, connection: Connection) -> Refresh:
    due = state.now + timedelta(days=1)
    return Refresh(name=connection.name, job_id=f"refresh-{connection.name}", due=due)


def _stow_keys(state: Context, old: Connection) -> Connection:
    """A connection may have been stored with a key in its address. This moves it to the vault."""
    if not old.target:
        return old
    with Logins(RemoteUpstream(state.store.aws)).stowing(state, old.name, old.target) as target:
        if target == old.target:
            return old
        new = old.model_copy(update={"target": target})
        summary = f"Moved the key in the address of {old.name} to its credential."
        return retarget(cast(Gate, state.store), state.caller, old, new, summary)


def daily(work: JobRun, job: Refresh) -> None:
    state = work.state()
    if (connection := state.get(Connection.key(name=job.name))) is None:
        return
    with suppress(Refusal):
        connection = _stow_keys(state, connection)
    if connection.needs_file:
        if not connection.personal:
            checks.test(state, connection, reads=False)
    else:
        # The connection's health has the reason, and tomorrow is soon enough to try again.
        with suppress(Refusal):
            refresh(cast(Gate, state.store), state.caller, job.name)
    work.finish(lambda now: Effects(jobs=[tomorrow(now, connection)]))
