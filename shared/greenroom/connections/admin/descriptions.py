"""Connections as the command line and the console show them."""

import json
from collections import Counter
from itertools import accumulate, chain
from typing import Any

from greenroom.access.accounts import Account
from greenroom.connections import accounts, health
from greenroom.connections.admin.personal import kinds
from greenroom.connections.admin.pins import WAITING
from greenroom.connections.binding import Binding, bindings
from greenroom.connections.calls import queue
from greenroom.connections.names import account_name
from greenroom.connections.previews.observations import Misses
from greenroom.connections.previews.prediction import likely_kind
from greenroom.connections.profiles import choice
from greenroom.connections.records import Connection, Entry, definitions_of
from greenroom.connections.revisions import find_tool
from greenroom.connections.runner import presence
from greenroom.gate.context import Context
from greenroom.gate.proposals import lines
from greenroom.upstream.address_keys import bare
from greenroom.upstream.messages import Definition
from greenroom.upstream.remote import RemoteUpstream

# With 1,500 tools beside them, they must fit in a function's 6 MB.
DIFFERENCE_BYTES = 2_000_000
# One person's credential or runner says nothing of another's.
_EACH_THEIR_OWN = {"ok": True, "status": "personal", "problem": None, "checked_at": None}


def overview(state: Context) -> list[dict[str, Any]]:
    return [_summary(state, connection) for connection in state.query(Connection.within())]


def own(state: Context) -> list[dict[str, Any]]:
    """The personal connections, each with the caller's own credential or runner, if any."""
    personal = [each for each in state.query(Connection.within()) if each.personal]
    state.load(Account.key(name=account_name(each.name, state.caller.name)) for each in personal)

    def described(connection: Connection) -> dict[str, Any]:
        account = accounts.find(state, connection, state.caller.name)
        shown = _summary(state, connection) | {
            "takes": _takes(connection),
            "connected": account is not None,
            "health": None,
        }
        if account is None:
            return shown
        theirs = accounts.through(connection, account)
        return shown | _account(account, _health(state, theirs, health.of(state, theirs)))

    return [described(each) for each in personal]


def _takes(connection: Connection) -> list[dict[str, Any]]:
    return [each.model_dump() | {"browser": each.uses_browser} for each in kinds(connection)]


def _account(account: Account, well: dict[str, Any]) -> dict[str, Any]:
    return account.model_dump(include={"person", "set_by", "set_at"}) | {"health": well}


def _people(state: Context, connection: Connection) -> list[dict[str, Any]]:
    found = accounts.every(state, connection)
    theirs = [accounts.through(connection, each) for each in found]
    runners = [] if connection.target else presence.runners(state, connection)
    return [
        _account(account, _health(state, each, last, runners))
        for account, each, last in zip(found, theirs, health.of_each(state, theirs), strict=True)
    ]


def in_full(state: Context, connection: Connection) -> dict[str, Any]:
    definitions = definitions_of(state, (e for e in connection.tools if e.state in WAITING))
    writes = [entry for entry in connection.tools if entry.pinned and entry.access == "write"]
    bound = bindings(RemoteUpstream(state.store.aws), state, connection, writes)
    previews = {each.entry.name: _preview(each) for each in bound}
    counts = Counter(each["preview_kind"] for each in previews.values())
    unpreviewed = dict.fromkeys(("preview_kind", "read", "read_from", "creates"))
    misses = {it.tool: it.count for it in state.query(Misses.within(connection_id=connection.id))}
    target = connection.target
    return _summary(state, connection) | {
        "revision": connection.revision,
        "takes": _takes(connection) if connection.personal else [],
        "people": _people(state, connection) if connection.personal else [],
        "rules_naming": rules_naming(state, connection),
        "description_url": target and target.description_url and bare(target.description_url),
        "key_in_address": bool(target and target.has_query_or_user),
        "needs_file": connection.needs_file,
        "only": connection.only,
        "server": connection.server,
        "profile": connection.profile,
        "profile_unmatched": choice.unmatched(connection),
        "login": connection.login and connection.login.model_dump(),
        "preview_kinds": {kind: counts[kind] for kind in ("exact", "context", "none")},
        "tools": [
            tool(entry)
            | previews.get(entry.name, unpreviewed)
            | {"difference": _difference(entry, definitions)}
            | {"misses": misses.get(entry.name, 0)}
            for entry in connection.tools
        ],
    }


def with_first_differences(shown: dict[str, Any]) -> dict[str, Any]:
    """For the console, which shows the next ones once these have been accepted."""
    sizes = accumulate(len(json.dumps(each["difference"])) for each in shown["tools"])
    ahead = zip(shown["tools"], chain([0], sizes), strict=False)
    tools = [it if size < DIFFERENCE_BYTES else it | {"difference": None} for it, size in ahead]
    return shown | {"tools": tools}


def status(state: Context, connection: Connection) -> str:
    return str(_health(state, connection, health.of(state, connection))["status"])


def rules_naming(state: Context, connection: Connection) -> list[str]:
    names = [entry.name for entry in connection.tools]
    return state.workspace.policy.rules_naming(names, [connection.name])


def with_arguments(state: Context, tools: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Described tools, with what a policy can be checked against. The console needs none of it."""
    offered = {each.name: each for each in state.store.connections().tools(state)}
    return [
        each
        | {"destructive": (found := offered.get(each["name"])) and found.destructive}
        | {"input_schema": found and found.arguments_schema}
        for each in tools
    ]


def tool(entry: Entry) -> dict[str, Any]:
    private = {"pinned", "found", "accepted_as", "hidden_as", "profile", "inferred", "reversal"}
    return entry.in_force().model_dump(exclude=private)


def _preview(write: Binding) -> dict[str, Any]:
    own = find_tool(write.connection, write.entry.name)
    named = write.entry.preview or write.entry.dry_run_with
    source = "admin" if own.preview or own.dry_run_with else "profile" if named else "inference"
    return {
        "preview_kind": likely_kind(write),
        "read": write.reader_name,
        "read_from": source if write.reader else None,
        "creates": write.creates,
    }


def _summary(state: Context, connection: Connection) -> dict[str, Any]:
    offered = [e for e in connection.tools if e.state == "pinned" and e.access != "hidden"]
    return {
        "name": connection.name,
        "kind": connection.kind,
        "url": connection.target and bare(connection.target.url),
        "personal": connection.personal,
        "offered": len(offered),
        "to_accept": sum(entry.state in WAITING for entry in connection.tools),
        "health": _EACH_THEIR_OWN
        if connection.personal
        else _health(state, connection, health.of(state, connection)),
        "added_at": connection.added_at,
    }


def _health(
    state: Context,
    connection: Connection,
    last: health.Health,
    everyones: list[presence.Presence] | None = None,
) -> dict[str, Any]:
    """A list of people gives `everyones` runners, and then nothing is read for this one."""
    problem = health.problem(state, connection, last)
    if not connection.target:
        problem = presence.offline_since(state, connection, everyones) or problem
    waits = (
        []
        if problem or everyones is not None
        else lines.hold_ups(state, queue.prefix(connection.line))
    )
    well = "not checked" if health.is_unchecked(connection, last) else "ok"
    status = "not working" if problem else well
    if waits:
        status, problem = "writes wait", f"Approved writes are waiting. {waits[0]}"
    return {"ok": not problem, "status": status, "problem": problem, "checked_at": last.checked_at}


def _difference(entry: Entry, definitions: dict[str, Definition]) -> dict[str, str] | None:
    if entry.state not in WAITING:
        return None
    before, after = (definitions.get(id or "") for id in (entry.pinned, entry.found))
    return {"before": _as_text(before), "after": _as_text(after)}


def _as_text(definition: Definition | None) -> str:
    """All of it, a value to a line, since any part could be where an instruction is hidden."""
    if definition is None:
        return ""
    rest = definition.model_dump(exclude={"name", "description", "edition"}, exclude_defaults=True)
    rest["access"] = definition.access
    return f"{definition.description}\n\n{json.dumps(rest, indent=2, ensure_ascii=False)}\n"
