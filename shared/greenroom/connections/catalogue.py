"""What connections offer the gate: a workspace's connected tools, and the code for their jobs."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from greenroom.access.accounts import ForgetAccount
from greenroom.base.aws.table import Conflict
from greenroom.connections.binding import bindings
from greenroom.connections.calls import queue
from greenroom.connections.calls.tools import connected
from greenroom.connections.jobs import (
    CheckSteps,
    ForgetAccounts,
    ForgetSignIn,
    Refresh,
    Send,
    TellOwner,
)
from greenroom.connections.records import Connection, Entry
from greenroom.connections.sets.tool import PROPOSE
from greenroom.gate.context import ChangeSetTool, Context
from greenroom.gate.jobs.work import JobRun
from greenroom.gate.model.plans import Effects
from greenroom.gate.model.proposal import Failure
from greenroom.gate.storage.principal import Address
from greenroom.gate.tools.declarations import Pack, Tool
from greenroom.upstream.messages import Upstream

# Each job imports its code when it runs, so that listing or reading through a tool loads none.
pack = Pack()


def _wake_next(state: Context, job: Send, _: Failure) -> Effects:
    return Effects(reschedule=queue.wake(state, job.line))


@pack.job(Send, failed=_wake_next)
def _send(work: JobRun, job: Send) -> None:
    from greenroom.connections.calls.sends import send

    send(work, job)


@pack.job(CheckSteps)
def _check_steps(work: JobRun, job: CheckSteps) -> None:
    from greenroom.connections.sets.plans import check_steps

    check_steps(work)


@pack.job(Refresh)
def _refresh(work: JobRun, job: Refresh) -> None:
    from greenroom.connections.admin.refresh import daily

    daily(work, job)


@pack.job(ForgetSignIn)
def _forget_sign_in(work: JobRun, job: ForgetSignIn) -> None:
    from greenroom.connections.admin.logins import forget_if_abandoned

    forget_if_abandoned(work, job)


@pack.job(ForgetAccount)
def _forget_account(work: JobRun, job: ForgetAccount) -> None:
    from greenroom.connections.admin.personal import forget_one

    forget_one(work, job)


@pack.job(ForgetAccounts)
def _forget_accounts(work: JobRun, job: ForgetAccounts) -> None:
    from greenroom.connections.admin.personal import forget_all

    forget_all(work, job)


@pack.job(TellOwner)
def _tell_owner(work: JobRun, job: TellOwner) -> None:
    from greenroom.connections.admin.change_notice import tell

    tell(work, job)


@dataclass
class _Loaded:
    connection: Connection
    entries: dict[str, Entry]
    # Made as they are first needed, so that one call does not read every definition.
    tools: dict[str, Tool] = field(default_factory=dict)


class Connections:
    """A container keeps each connection's tools until the connection's revision changes."""

    pack = pack
    change_sets: ChangeSetTool = PROPOSE

    def __init__(self, upstream: Upstream) -> None:
        self.upstream = upstream
        self._loaded: dict[tuple[str, str], _Loaded] = {}

    def remembered(self, workspace: Address, name: str) -> Tool | None:
        loaded = self._loaded.get((workspace.scope, name.partition("_")[0]))
        return loaded.tools.get(name) if loaded else None

    def tool(self, state: Context, name: str) -> Tool | None:
        if name == PROPOSE.name:
            return PROPOSE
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
