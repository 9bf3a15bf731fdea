"""What the owner decides about a connection's tools: accepting changes, access and previews."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated

from pydantic import Field

from greenroom.base.errors import Refusal
from greenroom.connections.admin.pins import WAITING, accepted
from greenroom.connections.profiles import choice
from greenroom.connections.profiles.fit import misfits
from greenroom.connections.profiles.keys import Keys
from greenroom.connections.records import (
    Access,
    Connection,
    Entry,
    PreviewRule,
    Settings,
    definitions_of,
)
from greenroom.connections.revisions import change, find_tool
from greenroom.gate.context import Context
from greenroom.gate.gate import Gate
from greenroom.gate.model.jobs import Sweep
from greenroom.gate.model.plans import Job, Plan
from greenroom.gate.storage.principal import Principal
from greenroom.gate.values.settings import from_to
from greenroom.gate.values.sizes import shortened
from greenroom.upstream.messages import DIRECT_SECONDS, RUNNER_SECONDS

# What an admin gives for these is added to what is in force, and an empty one removes them all.
LISTS = ("ignore", "decode", "unordered", "unrelated")
_RULE = {"arguments", "after", "basis"}


class ToolChange(Keys):
    """What is left out stays as it is."""

    access: Access | None = None
    # 0 goes back to the default.
    timeout: Annotated[int, Field(ge=0)] | None = None
    no_preview: bool = False
    # Whether to go back to the profile's read, or else the inferred one.
    auto_preview: bool = False
    no_secrets: bool = False
    # Whether to forget the admin's earlier settings first, apart from access and timeout.
    reset: bool = False


def accept(
    gate: Gate, principal: Principal, name: str, tools: Sequence[str], revision: str | None = None
) -> Connection:
    """With no tools named, every change. `revision` is that of the differences that were shown."""
    plan = partial(plan_acceptance, tools=tools, revision=revision)
    return change(gate, principal, name, "connection.accept", plan)


def plan_acceptance(
    state: Context, connection: Connection, tools: Sequence[str], revision: str | None
) -> Plan:
    if revision not in (None, connection.revision):
        message = f"{connection.name} has changed again. Read the differences once more."
        raise Refusal("conflict", message)
    named = [find_tool(connection, tool) for tool in tools] or connection.tools
    chosen = {
        entry.name: entry for entry in named if entry.state in WAITING or (tools and entry.found)
    }
    if not chosen:
        return Plan()
    definitions = definitions_of(state, chosen.values())
    connection.tools = [
        each
        for entry in connection.tools
        for each in (accepted(entry, definitions) if entry.name in chosen else [entry])
    ]
    choice.apply(connection, definitions_of(state, connection.tools))
    listed = ", ".join(f"{entry.name} ({entry.state})" for entry in chosen.values())
    return Plan(summary=shortened(f"Accepted {listed}."))


def set_profile(gate: Gate, principal: Principal, name: str, wanted: str) -> Connection:
    """`wanted` is `auto`, `none`, the name of a shipped profile, or YAML."""
    return change(gate, principal, name, "connection.profile", partial(plan_profile, wanted=wanted))


def plan_profile(state: Context, connection: Connection, wanted: str) -> Plan:
    before, definitions = connection.tools, definitions_of(state, connection.tools)
    was, connection.wanted_profile = connection.profile or choice.NONE, choice.checked(wanted)
    untouched = [
        each.upstream
        for each in before
        if each.pinned and each.access == definitions[each.pinned].access
    ]
    choice.apply(connection, definitions, untouched)
    choice.check_used(connection)
    summary = (
        f"Set the profile of {connection.name} from {was} to {connection.profile or choice.NONE}."
    )
    return Plan(summary=summary, jobs=sweeps(before, connection.tools))


def set_tool(gate: Gate, principal: Principal, name: str, tool: str, wanted: ToolChange) -> Entry:
    plan = partial(plan_tool, tool=tool, wanted=wanted)
    return find_tool(change(gate, principal, name, "connection.tool", plan), tool)


def plan_tool(state: Context, connection: Connection, tool: str, wanted: ToolChange) -> Plan:
    entry = find_tool(connection, tool)
    before = entry.model_copy()
    change_entry(state, connection, entry, wanted)
    was, now = before.model_dump(), entry.model_dump(exclude={"hidden_as"})
    settings = from_to({key: was[key] for key in now}, now)
    summary = settings and shortened(f"Set {entry.name}'s {settings}.")
    return Plan(summary=summary, jobs=sweeps([before], [entry]))


def sweeps(before: Sequence[Entry], after: Sequence[Entry]) -> list[Job]:
    """Proposals that have ended may hold what has just become a secret."""
    known = {each.name: set(each.in_force().secrets or ()) for each in before}
    return [
        Sweep(job_id=f"secrets.{each.name}", tool=each.name)
        for each in after
        if each.name in known and not known[each.name].issuperset(each.in_force().secrets or ())
    ]


def change_entry(state: Context, connection: Connection, entry: Entry, wanted: ToolChange) -> None:
    for key in [*Settings.model_fields, "no_preview"] if wanted.reset else ():
        setattr(entry, key, None)
    if wanted.access not in (None, entry.access):
        entry.hidden_as = entry.access if wanted.access == "hidden" else None
    entry.access = wanted.access or entry.access
    if wanted.timeout is not None:
        entry.timeout = _timeout(connection, wanted.timeout)
    kept = () if wanted.no_secrets else entry.secrets or ()
    entry.secrets = sorted({*kept, *(wanted.secrets or ())}) or None
    _set_preview(connection, entry, wanted)
    plain = Settings.model_fields.keys() - {"preview", "secrets"}
    given = {key: it for key, it in wanted if key in plain and it not in (None, [])}
    for key, value in given.items():
        if key in LISTS:
            kept = () if "" in value else getattr(entry.in_force(), key) or ()
            given[key] = sorted({*kept, *value} - {""})
    given |= {"undo": find_tool(connection, wanted.undo).upstream} if wanted.undo else {}
    for key, value in given.items():
        # An empty value is kept only where it has a profile's to outrank.
        is_said = value or value is False or getattr(entry.profile, key, None)
        setattr(entry, key, value if is_said else None)
    _check(state, connection, entry, Settings(**given))


def _set_preview(connection: Connection, entry: Entry, wanted: ToolChange) -> None:
    """Naming the read starts a new rule. Otherwise the expressions change the present one."""
    given = wanted.model_dump(include=_RULE, exclude_none=True)
    expressions = {key: it or None for key, it in given.items()}
    if wanted.dry_run_with and (wanted.preview or expressions):
        raise Refusal("invalid_input", "Give either --preview or --dry-run-with.")
    if wanted.auto_preview and (wanted.no_preview or wanted.preview or expressions):
        raise Refusal("invalid_input", "--auto-preview goes with no other choice of preview.")
    if wanted.no_preview or wanted.auto_preview or wanted.dry_run_with:
        entry.preview, entry.dry_run_with = None, None
        entry.no_preview = wanted.no_preview or None
    elif wanted.preview or expressions:
        if entry.access == "read":
            message = f"{entry.name} is a read, and only a write has a preview."
            raise Refusal("invalid_input", message)
        read = wanted.preview and find_tool(connection, wanted.preview).upstream
        if not (rule := PreviewRule(tool=read) if read else entry.in_force().preview):
            message = f"Name the read that previews {entry.name}, with --preview."
            raise Refusal("invalid_input", message)
        entry.preview = rule.model_copy(update=expressions)
        entry.dry_run_with, entry.no_preview = None, None


def _check(state: Context, connection: Connection, entry: Entry, given: Settings) -> None:
    for key, value in given:
        if value and entry.access == "read" and key not in ("absent_when", "ignore", "if_match"):
            message = f"{entry.name} is a read, and --{key.replace('_', '-')} is for writes."
            raise Refusal("invalid_input", message)
    if given.undo_with and not entry.in_force().undo:
        raise Refusal("invalid_input", f"Name the write that reverses {entry.name}, with --undo.")
    definitions = definitions_of(state, [entry])
    is_http = any(each.operation for each in definitions.values())
    if given.if_match and (entry.access == "read" or not is_http):
        message = f"{entry.name} is not a write of an HTTP API, and only those carry If-Match."
        raise Refusal("invalid_input", message)
    if given.undo and find_tool(connection, given.undo).access == "read":
        raise Refusal("invalid_input", f"{given.undo} is a read, so it cannot reverse anything.")
    for definition in definitions.values():
        if why := next(misfits(given, definition, {}), None):
            raise Refusal("invalid_input", why)


def _timeout(connection: Connection, seconds: int) -> int | None:
    if connection.target and seconds > DIRECT_SECONDS:
        advice = f"A runner allows {RUNNER_SECONDS}."
        raise Refusal("invalid_input", f"A direct call can take up to {DIRECT_SECONDS} s. {advice}")
    if seconds > RUNNER_SECONDS:
        raise Refusal(
            "invalid_input", f"A call through a runner can take up to {RUNNER_SECONDS} s."
        )
    return seconds or None
