"""A pinned definition, as a tool of the gate.

`plans` is imported where it is used, so that a read's cold start loads nothing of writing.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from pydantic import ConfigDict

from greenroom.connections import accounts, under_way
from greenroom.connections.binding import READ_SECONDS, Binding, BoundTool
from greenroom.connections.names import deleted_noun
from greenroom.gate.context import Context
from greenroom.gate.model.plans import Effects, Plan
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.records import Record, Ref
from greenroom.gate.tools.declarations import Pack
from greenroom.gate.values.arguments import Input
from greenroom.gate.values.canonical import digest
from greenroom.gate.values.schemas import Schema
from greenroom.upstream.messages import Json

if TYPE_CHECKING:
    from greenroom.gate.model.jobs import StoredJob
    from greenroom.gate.model.proposal import Proposal
    from greenroom.gate.model.stored import StoredProposal
    from greenroom.gate.tools.interfaces import State


class Untouched(Input):
    """Any arguments, as they came. The connections function checks them against the schema."""

    model_config = ConfigDict(extra="allow", str_strip_whitespace=False)


@dataclass(eq=False)
class ConnectionPack(Pack):
    name: str = ""

    @property
    def agent_types(self) -> list[str]:
        return [self.name]


@dataclass(frozen=True, eq=False, kw_only=True)
class PinnedTool(BoundTool):
    @property
    def name(self) -> str:
        return self.binding.entry.name

    @cached_property
    def description(self) -> str:
        own = self.binding.definition.description
        return f"{own} Usually waits for approval.".lstrip() if self.writes else own

    @property
    def arguments_schema(self) -> Schema:
        return {"properties": {}} | self.binding.definition.input_schema

    @cached_property
    def secret_paths(self) -> frozenset[str]:
        return self.binding.secret_paths

    @property
    def withheld(self) -> bool:
        return self.binding.entry.state != "pinned"

    def _first_batch(self, arguments: Any, caller: Principal) -> list[Ref[Record]]:
        refs = accounts.needed_by(caller, self.binding.connection)
        if not self.writes:
            return refs
        from greenroom.connections.calls import plans

        person = accounts.person_behind(caller) if self.binding.connection.personal else None
        call = plans.call_of(self.name, arguments.model_extra, person)
        return [*refs, plans.Executed.key(call=call)]

    def recheck(self, state: Context, proposal: StoredProposal) -> Json | None:
        from greenroom.connections.calls import plans

        return plans.recheck(self.binding, state, proposal)

    def is_fresh(self, state: Context, proposal: StoredProposal) -> bool:
        from greenroom.connections.calls import plans

        return plans.is_fresh(self.binding, state, proposal)

    def send_now(
        self, state: Context, job: StoredJob, held: ExitStack
    ) -> Callable[[Any], None] | None:
        from greenroom.connections.calls import sends

        return sends.in_request(state, job, held)

    def may_wait(self, state: Context, held: ExitStack) -> bool:
        connection = self.binding.connection
        if connection.personal:
            connection = connection.model_copy(update={"person": state.caller.sponsor})
        return under_way.may_wait(state, under_way.system_of(connection), held)

    def present_state(self, state: Context, proposal: StoredProposal) -> Json | None:
        from greenroom.connections.previews import observations  # An agent's call needs none.

        arguments, card = proposal.payload.approved_arguments, proposal.payload.card
        return observations.present_state(self.binding, state, arguments, card)

    @property
    def annotations(self) -> dict[str, bool]:
        """We cannot know that someone else's write destroys nothing."""
        return super().annotations | {"destructiveHint": self.writes}


def connected(binding: Binding) -> PinnedTool:
    entry, definition = binding.entry, binding.definition
    writes, name = entry.access == "write", binding.connection.name
    is_delete = definition.operation is not None and definition.operation.method == "DELETE"
    deletes = is_delete or definition.destructive or deleted_noun(definition.name) is not None
    return PinnedTool(
        ConnectionPack(name=name),
        partial(_write if writes else _read, binding),
        Untouched,
        dict[str, Any],
        writes,
        name if writes else None,
        title=definition.title or definition.name,
        consequential=writes,
        external=True,
        destructive=writes and deletes,
        follow=_follow,
        lane=lambda arguments: digest([entry.name, arguments.model_extra]),
        binding=binding,
    )


def _write(tool: Binding, state: Context, arguments: Untouched) -> Plan:
    from greenroom.connections.calls import plans

    return plans.plan(
        tool.as_sponsor(state, state.proposal), state, dict(arguments.model_extra or {})
    )


def _follow(state: State, proposal: Proposal) -> Effects | None:
    from greenroom.connections.calls import plans

    return plans.follow(state, proposal)


def _read(tool: Binding, state: Context, arguments: Untouched) -> Json | None:
    sent, timeout = dict(arguments.model_extra or {}), tool.entry.timeout or READ_SECONDS
    tool = tool.as_sponsor(state)
    reply = tool.ask(state, tool.call(tool.definition, sent, write=False, timeout=timeout))
    if reply.outcome != "delivered":
        raise tool.refusal(reply)
    return reply.result
