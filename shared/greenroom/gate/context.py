"""Storage joined with tools: what all of the gate's own code works with."""

import uuid
from collections.abc import Callable, Collection
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from random import Random
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from pydantic import BaseModel

from greenroom.base.aws.clients import Aws
from greenroom.base.aws.items import Item, Update
from greenroom.base.aws.table import Conflict
from greenroom.base.errors import Refusal
from greenroom.gate.authorize import allows, authorize, callable_by, own, unknown_tool
from greenroom.gate.model.plans import PROPOSE_CHANGES, Job, Plan
from greenroom.gate.policy.facts import CARD_SCHEMA
from greenroom.gate.storage.principal import Address, Principal
from greenroom.gate.storage.secrets import read_secret
from greenroom.gate.storage.storage import Storage
from greenroom.gate.storage.unit_of_work import commit_staged
from greenroom.gate.storage.view import View
from greenroom.gate.tools.catalogue import Catalogue
from greenroom.gate.tools.declarations import JobKind, Pack, Tool
from greenroom.gate.tools.interfaces import Question
from greenroom.gate.values.canonical import digest
from greenroom.gate.values.schemas import Schema

if TYPE_CHECKING:
    from greenroom.gate.model.change_sets import SetStep
    from greenroom.gate.model.jobs import StoredJob
    from greenroom.gate.model.stored import StoredProposal

M = TypeVar("M", bound=BaseModel)


class Context(View):
    """A view of a workspace in which tools plan. A pack sees the part that `State` describes."""

    store: "Store"

    def __init__(self, store: "Store", caller: Principal, *, writing: bool = False) -> None:
        super().__init__(store, caller, writing=writing)
        self.catalogue = store.catalogue
        self.aws, self.random, self.cache = store.aws, store.random, store.cache
        # The pack whose tool is running, if it declares secrets.
        self._secret_holder: Pack | None = None
        self.begin("")

    def begin(
        self,
        call_id: str,
        *,
        proposal_id: str | None = None,
        answer: dict[str, Any] | None = None,
        choices: BaseModel | None = None,
        dry_run: bool = False,
        proposal: "StoredProposal | None" = None,
    ) -> None:
        """Start planning a call. Planning it again gives the same ids and the same answer."""
        self.proposal_id, self.dry_run = proposal_id, dry_run
        # The proposal that is being planned again, as this commit has it so far.
        self.proposal = proposal
        self.question: Question[Any] | None = None
        self._call_id, self._ids = call_id, 0
        self._answer, self._choices = answer, choices

    def run(self, tool: Tool, arguments: Any) -> Any:
        """A pack with secrets calls an outside system, so its tools' errors become refusals."""
        if not tool.pack.secrets:
            return tool.run(self, arguments)
        self._secret_holder = tool.pack
        try:
            return tool.run(self, arguments)
        except (Refusal, Conflict):
            raise
        except Exception as error:
            # Only its type, because its message could quote the secret.
            what = f"The pack {tool.pack.name} failed in {tool.name} ({type(error).__name__})."
            raise Refusal("failed", f"{what} Nothing was changed. Try again later.") from error
        finally:
            self._secret_holder = None

    def tool(self, name: str) -> Tool | None:
        # A change set must be able to end even if its last connection has been removed.
        connected = name == PROPOSE_CHANGES or _is_connected(name, self.workspace.connections)
        found = self.store.connections().tool(self, name) if connected else None
        return found or self.catalogue.find(self.workspace.packs, name)

    def tools(self) -> list[Tool]:
        connected = self.store.connections().tools(self) if self.workspace.connections else []
        return [*self.catalogue.tools(self.workspace.packs), *connected]

    def confirm(self, tool: Tool) -> None:
        """Raise `Outdated` if this connected tool has changed since `Store.admit` cached it."""
        if isinstance(tool, ConnectedTool) and self.tool(tool.name) is not tool:
            raise Outdated

    def update_now(self, update: Update) -> Item:
        return self.table.write(update)

    def secret(self, name: str) -> str:
        if not ((pack := self._secret_holder) and name in pack.secrets):
            cure = f"Its pack must declare it, as in Pack(secrets=[{name!r}])."
            raise Refusal("failed", f"This tool may not read the secret {name}. {cure}")
        return read_secret(self.store.aws, self.caller, pack.name, name)

    def new_id(self) -> str:
        self._ids += 1
        return str(uuid.UUID(digest([self._call_id, self._ids])[:32], version=4))

    def ask(self, question: Question[M]) -> M | None:
        """The first plan always gets None. If the call would go ahead, the gate then pays for the
        answer and plans again with it. Approval plans with the answer that the reviewer saw.
        """
        self.question = question
        return None if self._answer is None else question.answer.model_validate(self._answer)

    def choices(self, model: type[M]) -> M:
        return self._choices if isinstance(self._choices, model) else model()


class Outdated(Exception):
    """A call began with a connected tool that has changed since this container last saw it."""


@dataclass(frozen=True, eq=False)
class ConnectedTool(Tool):
    """Another system's tool. Its arguments and results pass through untouched."""

    @property
    def listed_schema(self) -> Schema:
        return self.arguments_schema

    @property
    def preview_schema(self) -> Schema:
        return CARD_SCHEMA

    def corrected(self, fields: dict[str, Any]) -> dict[str, Any]:
        return fields

    def recheck(self, state: Context, proposal: "StoredProposal") -> dict[str, Any] | None:
        """Read the system again. If the proposal is stale, return what to add to its preview."""
        raise NotImplementedError

    def send_now(
        self, state: Context, job: "StoredJob", held: ExitStack
    ) -> Callable[[Any], None] | None:
        """If this request can send the job that it has staged, what does so after the commit.

        That takes the job's `JobRun`. `held` keeps whatever must last until then.
        """
        return None

    def may_wait(self, state: Context, held: ExitStack) -> bool:
        """Whether this request may hold its function while someone else sends its job."""
        raise NotImplementedError

    def is_fresh(self, state: Context, proposal: "StoredProposal") -> bool:
        """Whether a read finds it as previewed. One that cannot be read is not stale, nor this."""
        return False

    def present_state(self, state: Context, proposal: "StoredProposal") -> dict[str, Any] | None:
        """Read the system again, for a person who must say whether the write happened."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class ChangeSetTool(ConnectedTool):
    """`propose_changes`. The gate keeps count of its steps, and asks it for each one's job."""

    def check(self) -> Job:
        """The job that checks the steps still to be sent, and then sends the first."""
        raise NotImplementedError

    def send(self, state: Context, proposal: "StoredProposal", step: "SetStep") -> Job:
        raise NotImplementedError

    def undo(self, store: "Store", caller: Principal, proposal_id: str) -> dict[str, Any]:
        raise NotImplementedError

    def undo_token(
        self, store: "Store", caller: Principal, token_id: str, since: datetime, *, dry_run: bool
    ) -> dict[str, Any]:
        raise NotImplementedError


class Connections(Protocol):
    """The tools that a workspace stores as data, beside those of its packs."""

    @property
    def pack(self) -> Pack:
        """It has no tools, only their jobs."""

    @property
    def change_sets(self) -> ChangeSetTool: ...

    def tool(self, state: Context, name: str) -> Tool | None: ...

    def tools(self, state: Context) -> list[Tool]: ...

    def remembered(self, workspace: Address, name: str) -> Tool | None:
        """The tool as it was last seen, with no read."""


class Store(Storage[Context]):
    kind = Context

    def __init__(
        self, aws: Aws, random: Random, catalogue: Catalogue, connections: Callable[[], Connections]
    ) -> None:
        """`connections` is a function, so that only a workspace which has some loads their code."""
        super().__init__(aws, random)
        self.catalogue, self.connections = catalogue, connections

    def offered(self, caller: Principal) -> list[Tool]:
        """What this caller can call, in a fixed order."""
        tools, state = self.catalogue.tools(caller.workspace.packs), self.view(caller)
        if connected := caller.workspace.connections:
            tools += [t for t in self.connections().tools(state) if not t.withheld]
        tools = callable_by(caller, tools)
        if caller.role == "agent" and caller.workspace.may_deny:
            policy, token = state.workspace.policy, (str(caller.token_id), caller.name)
            # Withdrawing a proposal is the one write that no rule judges.
            unruled = {t.name for t in tools if t.writes and not t.agent_type}
            tools = [t for t in tools if t.name in unruled or not policy.always_denies(t, *token)]
        if connected and any(each.writes and isinstance(each, ConnectedTool) for each in tools):
            tools.append(self.connections().change_sets)
        return tools

    def admit(self, caller: Principal, name: str) -> Tool:
        """The tool, if the caller may call it."""
        packs = caller.workspace.packs
        if _is_connected(name, caller.workspace.connections):
            tool = self._connected(caller, name) or self.catalogue.find(packs, name)
        else:
            tool = self.catalogue.find(packs, name) or self._connected(caller, name)
        if tool is None:
            raise unknown_tool(name)
        # The core pack's read tools are how anyone reads proposals, even with no other tool.
        reads_proposals = allows(caller, "proposals.read", own(caller)) and not tool.writes
        if not (reads_proposals and self.catalogue.find((), name)):
            authorize(caller, "tools.call", tool)
        return tool

    def job_kind(self, workspace: Address, kind: str) -> tuple[Pack, JobKind] | None:
        """Search the workspace's packs, then all, as one that is now off may have left a job."""
        own, every = map(self.catalogue.packs, (workspace.packs, self.catalogue.names))
        first = [self.connections().pack] if workspace.connections else []
        # A generator, so that their code is loaded only if no other pack has this kind.
        last = (connections().pack for connections in [self.connections])
        packs = chain(first, own, self.catalogue.job_packs(), every, last)
        return next(((pack, pack.runners[kind]) for pack in packs if kind in pack.runners), None)

    def write_apart(self, caller: Principal, planner: Callable[[Context], Plan]) -> Any:
        """Commit a plan's records and raw writes without the head or the log, as votes need.

        Only the records that the planner read and then rewrites are protected from races, and a
        commit that is under way need not notice the change.
        """

        def commit(state: Context) -> Any:
            plan = planner(state)
            state.stage(plan.save, plan.delete)
            commit_staged(state, plan.writes)
            return plan.result

        return self._retry(lambda: self.view(caller, writing=True), commit)

    def _connected(self, caller: Principal, name: str) -> Tool | None:
        """A cached tool, which saves a read. `Context.confirm` later checks that it is current."""
        if not caller.workspace.connections:
            return None
        tool = self.connections().remembered(caller.workspace, name)
        # A refusal never reaches `confirm`, so it must rest on the tool as it is now.
        if tool is None or tool.withheld or not allows(caller, "tools.call", tool):
            tool = self.connections().tool(self.view(caller), name)
        return None if tool and tool.withheld else tool


def _is_connected(name: str, connections: Collection[str]) -> bool:
    """Whether to look for a tool in a connection first, since searching the packs imports them all.

    No connected tool is pinned under a name that one of the stack's packs has.
    """
    return name.partition("_")[0] in connections
