"""The gate's side of the runner's protocol."""

from dataclasses import dataclass
from typing import Self

from greenroom.base.errors import Refusal
from greenroom.connections import health
from greenroom.connections.admin import refresh
from greenroom.connections.calls import sends
from greenroom.connections.records import Connection
from greenroom.connections.runner import presence, relay
from greenroom.connections.runner.keys import authenticate
from greenroom.gate.context import Context
from greenroom.gate.gate import Gate
from greenroom.upstream.messages import DEFINITION_BYTES, MOST_TOOLS
from greenroom.upstream.runner import protocol


@dataclass(frozen=True)
class RunnerService:
    gate: Gate
    state: Context
    connection: Connection

    @classmethod
    def of(cls, gate: Gate, authorization: str | None) -> Self:
        return cls(gate, *authenticate(gate, authorization))

    def hello(self) -> protocol.Assignment:
        return protocol.Assignment(
            workspace=self.state.workspace.id,
            connection=self.connection.name,
            only=tuple(self.connection.only),
            must_match=not self.connection.listed,
        )

    def tools(self, message: protocol.Tools) -> None:
        names = {tool.name for tool in message.tools}
        largest = max((len(tool.model_dump_json().encode()) for tool in message.tools), default=0)
        if not len(message.tools) == len(names) <= MOST_TOOLS or largest > DEFINITION_BYTES:
            problem = (
                f"A runner reports up to {MOST_TOOLS} tools, each small and named differently."
            )
            raise Refusal("invalid_input", problem)
        refresh.compare_report(self.state, self.connection, message.tools, message.server)
        # A runner that starts may have another credential, so nothing known of the last one holds.
        fresh = health.Health(
            connection=self.connection.id, runner_has_credential=message.has_credential
        )
        health.save(self.state, fresh)
        presence.forget_offline(self.state, self.connection)
        presence.notice(self.state, self.connection, message.runner)

    def poll(self, message: protocol.Poll) -> protocol.Tasks:
        presence.notice(self.state, self.connection, message.runner, left=message.leaving)
        if message.leaving:
            return protocol.Tasks()
        writes = sends.offers(self.state, self.connection)
        tasks = [*relay.take(self.state, self.connection), *writes]
        return protocol.Tasks(tasks=tuple(task for task in tasks if task.id not in message.busy))

    def claim(self, message: protocol.Claim) -> protocol.Grant:
        granted = sends.claim(self.gate, self.state.caller, self.connection.line, message)
        return protocol.Grant(granted=granted)

    def outcome(self, message: protocol.Report) -> None:
        if message.task.startswith(relay.PREFIX):
            relay.answer(self.state, self.connection, message)
        else:
            sends.report(self.gate, self.state.caller, self.connection, message)
