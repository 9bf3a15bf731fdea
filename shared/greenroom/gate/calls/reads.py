"""A call of a read tool. It makes no proposal, but an agent's can be denied and recorded."""

from typing import Any

from greenroom.base.errors import Refusal
from greenroom.gate.audit import reads
from greenroom.gate.policy.rules import Facts, Verdict
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.store import Store
from greenroom.gate.storage.view import State
from greenroom.gate.tools.catalogue import confirm
from greenroom.gate.tools.declarations import Tool
from greenroom.gate.values.arguments import Input, as_sent
from greenroom.gate.values.canonical import plain


def read(store: Store, caller: Principal, tool: Tool, arguments: Input) -> Any:
    read_id = store.new_id()

    def steps(state: State) -> Any:
        confirm(state, tool)
        if caller.role == "agent":
            sent = as_sent(arguments)
            denied = denial(state, tool, sent)
            if state.workspace.audit_reads:
                reads.record(state, read_id, tool, sent, denied=denied is not None)
            if denied:
                raise denied
        return tool.run(state, arguments)

    return plain(store.read(caller, steps, [*tool.pack.preload, *tool.preload(arguments)]))


def denial(state: State, tool: Tool, arguments: dict[str, Any]) -> Refusal | None:
    workspace, caller = state.workspace, state.caller
    facts = Facts(tool, str(caller.token_id), caller.name, arguments, {})
    if workspace.freeze and workspace.freeze.reads:
        return _refusal(state, Verdict("deny"))
    # Only deny rules cover a read. One whose condition breaks denies too: no person is asked.
    verdict = workspace.policy.decide(facts)
    return _refusal(state, verdict) if verdict.rule else None


def _refusal(state: State, verdict: Verdict) -> Refusal:
    from greenroom.gate.proposals import rulings  # An allowed read loads nothing of proposals.

    return rulings.denial(state, verdict)
