"""What connections offer the gate: a workspace's connected tools, and the code for their jobs."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from greenroom.base.aws.table import Conflict
from greenroom.connections.binding import bindings
from greenroom.connections.calls.tools import connected
from greenroom.connections.records import Connection, Entry
from greenroom.gate.context import ChangeSetTool, Context
from greenroom.gate.model.plans import PROPOSE_CHANGES
from greenroom.gate.storage.principal import Address
from greenroom.gate.tools.declarations import Pack, Tool
from greenroom.upstream.messages import Upstream


@dataclass
class _Loaded:
    connection: Connection
    entries: dict[str, Entry]
    # Made as they are first needed, so that one call does not read every definition.
    tools: dict[str, Tool] = field(default_factory=dict)


class Connections:
    """A container keeps each connection's tools until the connection's revision changes."""

    def __init__(self, upstream: Upstream) -> None:
        self.upstream = upstream
        self._loaded: dict[tuple[str, str], _Loaded] = {}

    # A read needs neither of these, so its cold start does not import them.

    @cached_property
    def pack(self) -> Pack:
        from greenroom.connections.job_handlers import pack

        return pack

    @cached_property
    def change_sets(self) -> ChangeSetTool:
        from greenroom.connections.sets.tool import PROPOSE

        return PROPOSE

    def remembered(self, workspace: Address, name: str) -> Tool | None:
        loaded = self._loaded.get((workspace.scope, name.partition("_")[0]))
        return loaded.tools.get(name) if loaded else None

    def tool(self, state: Context, name: str) -> Tool | None:
        if name == PROPOSE_CHANGES:
            return self.change_sets
        for loaded in self._current(state, [name.partition("_")[0]]):
            if name in loaded.entries:
                return self._tools(state, loaded, [name])[0]
        return None

    def tools(self, state: Context) -> list[Tool]:
        current = self._current(state, sorted(state.workspace.connections))
        return [tool for each in current for tool in self._tools(state, each, each.entries)]

    def _current(self, state: Context, names: list[str]) -> list[_Loaded]:
        scope, revisions = state.caller.workspace.scope, state.workspace.connections
        known = {name: self._loaded.get((scope, name)) for name in names}
        current = {
            name: loaded
            for name, loaded in known.items()
            if loaded and loaded.connection.revision == revisions.get(name)
        }
        for name in known.keys() - current.keys():
            self._loaded.pop((scope, name), None)
        missing = [name for name in names if revisions.get(name) and name not in current]
        for connection in state.get_many(Connection.key(name=name) for name in missing):
            if connection.revision != revisions[connection.name]:
                raise Conflict  # The commit that changed it is only partly readable yet.
            usable = (each for each in connection.tools if each.pinned and each.access != "hidden")
            current[connection.name] = _Loaded(connection, {each.name: each for each in usable})
        self._loaded |= {(scope, name): loaded for name, loaded in current.items()}
        return [current[name] for name in names if name in current]

    def _tools(self, state: Context, loaded: _Loaded, names: Iterable[str]) -> list[Tool]:
        if missing := [loaded.entries[name] for name in names if name not in loaded.tools]:
            for binding in bindings(self.upstream, state, loaded.connection, missing):
                loaded.tools[binding.entry.name] = connected(binding)
        return [loaded.tools[name] for name in names]
