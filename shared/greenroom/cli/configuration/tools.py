"""Giving a connection's tools the pins, profile and settings that the file has."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial

from greenroom.base.errors import Refusal
from greenroom.cli.configuration import describe
from greenroom.cli.configuration.model import ConnectionEntry, ToolEntry
from greenroom.cli.configuration.source import Source, tidied
from greenroom.connections.admin import tool_settings
from greenroom.connections.admin.tool_settings import ToolChange
from greenroom.connections.profiles import choice
from greenroom.connections.records import Access, Connection, Entry, definitions_of
from greenroom.gate.context import Context
from greenroom.gate.model.plans import Plan
from greenroom.gate.values.sizes import shortened


def has_digest(entry: Entry, digest: str | None) -> bool:
    return digest in (None, entry.pinned, entry.accepted_as, entry.found)


def plan_tools(
    state: Context, connection: Connection, source: Source, wanted: ConnectionEntry, prune: bool
) -> Plan:
    """One commit, so that no tool is ever offered without the settings that the file gives it."""
    at = partial(source.at, "connections", connection.name)
    before, plans = [each.model_copy() for each in connection.tools], []
    listed = wanted.tools or {}
    for name in listed if connection.tools else ():
        with at("tools", name):
            _check(connection, name, listed[name])
    if accepting := _to_accept(connection, wanted, prune):
        plans.append(tool_settings.plan_acceptance(state, connection, accepting, None))
    if tidied(wanted.profile) != tidied(connection.wanted_profile or choice.AUTO):
        with at("profile"):
            plans.append(tool_settings.plan_profile(state, connection, tidied(wanted.profile)))
    if wanted.tools is not None:
        unlisted = {it.upstream: ToolEntry() for it in connection.tools if prune and it.pinned}
        plans += _settings(state, connection, unlisted | listed, partial(at, "tools"))
    summary = " ".join(each.summary for each in plans if each.summary)
    return Plan(summary=shortened(summary), jobs=tool_settings.sweeps(before, connection.tools))


def _check(connection: Connection, name: str, wanted: ToolEntry) -> None:
    entry = next((each for each in connection.tools if each.upstream == name), None)
    if entry is None:
        raise Refusal("not_found", "The upstream has no such tool. Use the upstream's own name.")
    if not has_digest(entry, wanted.digest):
        raise Refusal(
            "conflict",
            f"digest: the upstream's tool has {entry.found or entry.pinned or 'none'}. "
            "`connection refresh` shows a changed definition, and a new connection withholds a "
            "tool that its file leaves out. Read it before you put its digest here.",
        )


def _to_accept(connection: Connection, wanted: ConnectionEntry, prune: bool) -> list[str]:
    listed = wanted.tools or {}
    # A file with no digests trusts a connection's first list, as `connection add` does.
    has_pins = any(it.pinned for it in connection.tools) or any(it.digest for it in listed.values())
    # Anyone's runner could have reported a personal connection's.
    is_trusted = not has_pins and not (connection.personal and connection.kind == "runner")

    def is_accepted(entry: Entry) -> bool:
        if (tool := listed.get(entry.upstream)) and tool.digest:
            return tool.digest == entry.found
        if entry.state == "gone":
            return prune and not tool and wanted.tools is not None
        return bool(listed and entry.found and is_trusted)

    return [each.name for each in connection.tools if is_accepted(each)]


def _settings(
    state: Context,
    connection: Connection,
    wanted: dict[str, ToolEntry],
    at: Callable[[str], AbstractContextManager[None]],
) -> list[Plan]:
    usual, plans = _usual_access(state, connection), []
    changes = {
        entry.name: (entry, tool.model_copy(update={"access": tool.access or access}))
        for entry in connection.tools
        if (tool := wanted.get(entry.upstream)) and (access := usual.get(entry.upstream))
    }
    # Every access comes first, since a tool's other settings can name another tool as a read.
    for name, (entry, tool) in changes.items():
        if tool.access != entry.access:
            change = ToolChange(access=tool.access)
            plans.append(tool_settings.plan_tool(state, connection, name, change))
    for name, (entry, tool) in changes.items():
        said = tool.model_dump(by_alias=True, exclude_defaults=True) | {"digest": entry.pinned}
        if said != describe.tool(entry):
            with at(entry.upstream):
                plans.append(tool_settings.plan_tool(state, connection, name, _change(tool)))
    return plans


def _usual_access(state: Context, connection: Connection) -> dict[str, Access]:
    """What each accepted tool would have if it were added now."""
    definitions = definitions_of(state, connection.tools)
    fresh = [
        each.model_copy(update={"access": definitions[each.pinned].access, "hidden_as": None})
        for each in connection.tools
        if each.pinned
    ]
    copy = connection.model_copy(update={"tools": fresh})
    choice.apply(copy, definitions, {each.upstream for each in fresh})
    return {each.upstream: each.access for each in copy.tools}


def _change(tool: ToolEntry) -> ToolChange:
    given = tool.model_dump(exclude={"digest"}, exclude_none=True)
    # An empty path makes a list replace the profile's, which it would otherwise be added to.
    lists = {key: ["", *given[key]] for key in tool_settings.LISTS if key in given}
    return ToolChange(reset=True).model_copy(update=given | lists | {"timeout": tool.timeout or 0})
