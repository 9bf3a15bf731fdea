"""A change is rehearsed to learn what it would do, and later held to that as it is committed.

Both times the same function runs, the one behind the matching command. Only the gate differs.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from greenroom.access.tokens import Tokens
from greenroom.access.workspaces import Workspaces
from greenroom.base.aws.clients import Aws
from greenroom.base.aws.items import Delete, Item, Key, Put
from greenroom.base.aws.table import Table
from greenroom.base.errors import Refusal
from greenroom.connections.catalogue import Connections
from greenroom.gate.context import Context
from greenroom.gate.gate import Gate
from greenroom.gate.model.plans import Plan
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.storage import Refs
from greenroom.upstream.messages import ForgetCredential, KeepCredential, Reply, Request, Upstream

Planner = Callable[[Context], Plan]
# Takes what a new secret belongs to, and the secret.
Reveal = Callable[[str, str], None]
# What the audit log says of each change.
VIA = "config apply"
_READS = {"get_item", "batch_get_item", "query", "get_parameter"}


@dataclass(frozen=True)
class Session:
    """What a step acts through."""

    gate: Gate
    upstream: Upstream
    workspace_id: str
    reveal: Reveal = lambda *_: None

    @property
    def tokens(self) -> Tokens:
        return Tokens(self.gate)

    @property
    def workspaces(self) -> Workspaces:
        return Workspaces(self.gate, self.tokens)

    @property
    def owner(self) -> Principal:
        """Read afresh, since an earlier step may have added a pack or a connection."""
        return replace(self.workspaces.owner(self.workspace_id), via=VIA)

    def state(self) -> Context:
        return self.gate.view(self.owner)


@dataclass(frozen=True)
class Step:
    # Such as `connection docs`.
    subject: str
    # Describes the subject, as None if there is none.
    look: Callable[[Context], Any]
    run: Callable[[Session], object]
    before: Any
    after: Any
    # Whether only --prune allows it.
    prunes: bool = False


class Rehearsal(Gate):
    """A gate that keeps every change in memory, where its later reads find it."""

    def __init__(self, real: Gate, upstream: Upstream) -> None:
        connected = Connections(upstream)
        super().__init__(_Reader(real.aws), real.random, real.catalogue, lambda: connected)
        self._seen: dict[Key, Item | None] = {}
        self._staged: dict[Key, Item | None] = {}

    def view(self, caller: Principal, preload: Refs = (), *, writing: bool = False) -> Context:
        state = super().view(caller)
        state.seen, state.staged = self._seen, self._staged
        state.table = _Staging(self.aws, caller.workspace.scope, self._staged)
        return state

    def commit(self, caller: Principal, action: str, planner: Planner, *_: Any, **__: Any) -> Any:
        return self.write_apart(caller, planner)

    def write_apart(self, caller: Principal, planner: Planner) -> Any:
        plan = planner(state := self.view(caller))
        state.stage(plan.save, plan.delete)
        return plan.result


class Borrowing:
    """An upstream for a rehearsal. It forgets only the credentials that the rehearsal gave it."""

    def __init__(self, upstream: Upstream) -> None:
        self._upstream = upstream
        self._kept: set[str] = set()

    def send(self, request: Request) -> Reply:
        if isinstance(request, ForgetCredential):
            return Reply()
        if isinstance(request, KeepCredential):
            self._kept.add(str(request.target.credential))
        return self._upstream.send(request)

    def close(self) -> None:
        for each in self._kept:
            self._upstream.send(ForgetCredential(credential=each))


class AsShown(Gate):
    """A gate that commits a step only if it does what it did in the rehearsal.

    Its first commit is the change. Any others carry it out, as when a person's tokens are revoked.
    """

    def __init__(self, real: Gate, step: Step) -> None:
        super().__init__(real.aws, real.random, real.catalogue, real.connections)
        self._step, self._is_made = step, False

    def commit(
        self, caller: Principal, action: str, planner: Planner, *more: Any, **options: Any
    ) -> Any:
        held = planner if self._is_made else lambda state: self._held(state, planner)
        result = super().commit(caller, action, held, *more, **options)
        self._is_made = True
        return result

    def _held(self, state: Context, planner: Planner) -> Plan:
        step = self._step
        if step.look(state) != step.before:
            raise changed_meanwhile(f"The {step.subject}")
        plan = planner(state)
        # A view of its own, since `state` must stage nothing until the commit does.
        result = self.view(state.caller)
        result.seen = dict(state.seen)
        result.stage(plan.save, plan.delete)
        if step.after is not None and step.look(result) != step.after:
            raise changed_meanwhile(f"The {step.subject}")
        return plan


def changed_meanwhile(what: str) -> Refusal:
    message = f"{what} has changed since the difference was shown."
    return Refusal("conflict", f"{message} Run this again to see the new difference.")


class _Reader(Aws):
    """It drops every call but a read, so that no function can change anything in a rehearsal."""

    def __init__(self, real: Aws) -> None:
        super().__init__(real.config, real.clock)
        self._real = real

    def client(self, service: str, read_timeout: float = 3) -> Any:
        return self._real.client(service, read_timeout)

    def call(self, service: str, operation: str, **request: Any) -> dict[str, Any]:
        return self._real.call(service, operation, **request) if operation in _READS else {}


class _Staging(Table):
    """Tools' definitions are written ahead of their commit, and must be found afterwards too."""

    def __init__(self, aws: Aws, scope: str, staged: dict[Key, Item | None]) -> None:
        super().__init__(aws, scope)
        self._staged = staged

    def write_many(self, writes: Iterable[Put | Delete]) -> None:
        self._staged |= {it.key: it.item if isinstance(it, Put) else None for it in writes}
