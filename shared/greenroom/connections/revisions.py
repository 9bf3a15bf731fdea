"""Reading a connection, and the one way in which it changes."""

import re
import secrets
from collections.abc import Callable
from functools import partial

from greenroom.base.errors import Refusal
from greenroom.connections.inference import inferred
from greenroom.connections.names import NAME
from greenroom.connections.records import Connection, Entry, definitions_of
from greenroom.connections.reversals import with_reversals
from greenroom.gate.context import Context
from greenroom.gate.gate import Gate
from greenroom.gate.model.plans import Plan
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.workspace import Workspace


def load(state: Context, name: str) -> Connection:
    found = state.get(Connection.key(name=name)) if re.fullmatch(NAME, name) else None
    if found is None:
        raise Refusal("not_found", f"There is no connection {name[:60]!r} in this workspace.")
    return found


def current(state: Context, name: str) -> Connection | None:
    """Read only when its revision has changed. The caller must not change what it gets."""
    if not (revision := state.workspace.connections.get(name)):
        return None
    key = f"runner-connection#{state.caller.workspace.scope}#{name}"
    kept: Connection | None = state.store.cache.get(key)
    if not (kept and kept.revision == revision):
        kept = state.store.cache[key] = state.get(Connection.key(name=name))
    return kept


def find_tool(connection: Connection, name: str) -> Entry:
    """By the name that agents see, or else by the upstream's."""
    named = {e.upstream: e for e in connection.tools} | {e.name: e for e in connection.tools}
    if name not in named:
        message = f"{connection.name} has no tool {name[:60]!r}. `connection show` lists its tools."
        raise Refusal("not_found", message)
    return named[name]


def revised(state: Context, connection: Connection) -> tuple[Connection, Workspace]:
    """What to save. The workspace holds the revision, so every commit notices a change."""
    check_previews(state, connection)
    infer_previews(state, connection)
    connection.revision = secrets.token_hex(8)
    revisions = state.workspace.connections | {connection.name: connection.revision}
    return connection, state.workspace.model_copy(update={"connections": revisions})


def infer_previews(state: Context, connection: Connection) -> None:
    """One tool's change can give another a better read, or take its read away."""
    definitions = definitions_of(state, connection.tools)
    connection.tools = with_reversals(inferred(connection.tools, definitions), definitions)


def change(
    gate: Gate,
    principal: Principal,
    name: str,
    action: str,
    edit: Callable[[Context, Connection], Plan],
) -> Connection:
    """`edit` changes the connection in place. If its plan has no summary, nothing is saved."""
    changed: Connection = gate.commit(principal, action, partial(plan_change, name=name, edit=edit))
    return changed


def plan_change(state: Context, name: str, edit: Callable[[Context, Connection], Plan]) -> Plan:
    connection = load(state, name)
    edited = edit(state, connection)
    if not edited.summary:
        return Plan(result=connection)
    save = [*edited.save, *revised(state, connection)]
    return Plan(result=connection, summary=edited.summary, save=save, jobs=edited.jobs)


def retarget(
    gate: Gate, principal: Principal, old: Connection, new: Connection, summary: str
) -> Connection:
    """Give a connection the target and login of `new`, if it still has those of `old`."""
    plan = partial(plan_target, old=old, new=new, summary=summary)
    return change(gate, principal, old.name, "connection.credential", plan)


def plan_target(
    _: Context, connection: Connection, old: Connection, new: Connection, summary: str
) -> Plan:
    if (connection.id, connection.target) != (old.id, old.target):
        raise Refusal("conflict", f"{old.name} was changed meanwhile. Try again.")
    connection.target, connection.login = new.target, new.login
    return Plan(summary=summary)


def check_previews(state: Context, connection: Connection) -> None:
    """A preview is read before anyone has approved anything, so it must not be a write."""
    named = {entry.preview.tool for entry in connection.tools if entry.preview}
    readers = [entry for entry in connection.tools if entry.pinned and entry.upstream in named]
    definitions = definitions_of(state, readers)
    reads = {each.upstream for each in readers if each.reads(definitions[str(each.pinned)])}
    for entry in connection.tools:
        if entry.preview and entry.preview.tool not in reads:
            raise Refusal(
                "conflict",
                f"The preview of {entry.name} must be an accepted read, and {entry.preview.tool} "
                "would not be one. Give it another preview, or none.",
            )
