"""What an agent may see of a connected write. A preview is a read, and is allowed as one."""

from typing import Any

from greenroom.gate import reads
from greenroom.gate.authorize import allows
from greenroom.gate.context import Context
from greenroom.gate.model.proposal import Proposal
from greenroom.gate.values.canonical import digest

WITHHELD = "This token may not make the read that previews this write, so the reviewer sees more."


def is_private(state: Context, agent_type: str) -> bool:
    """Whether the caller sees only its own proposals of this type. Packs' inboxes are shared."""
    return state.caller.role == "agent" and agent_type in state.workspace.connections


def of_proposal(state: Context, proposal: Proposal) -> Proposal:
    if not is_private(state, proposal.agent_type):
        return proposal
    data = of_preview(state, proposal.proposal_data, proposal.approved_arguments)
    original = proposal.original and proposal.original.model_copy(
        update={
            "proposal_data": of_preview(state, proposal.original.proposal_data, proposal.arguments)
        }
    )
    hidden = dict.fromkeys(("observed", "as_predicted") if data.get("withheld") else ())
    return proposal.model_copy(update={"proposal_data": data, "original": original} | hidden)


def of_preview(state: Context, data: dict[str, Any], arguments: dict[str, Any]) -> dict[str, Any]:
    """All of it if the agent could make the same read now, and otherwise its own arguments."""
    if not data or data.get("preview_kind") == "none" or _reads(state, data.get("read", {})):
        return data
    sent = [{"label": name, "path": [name], "value": value} for name, value in arguments.items()]
    kept = {name: data[name] for name in ("preview_kind", "possible_duplicate_of") if name in data}
    return kept | {"changes": [], "sent": sent, "withheld": True, "notes": [WITHHELD]}


def _reads(state: Context, read: dict[str, Any]) -> bool:
    """Whether the caller may make this read. If so, it is recorded as made."""
    tool = state.tool(read["tool"]) if "arguments" in read else None
    if not tool or tool.writes or tool.withheld or not allows(state.caller, "tools.call", tool):
        return False
    if reads.denial(state, tool, read["arguments"]):
        return False
    # The memo outlives a lost race, so that planning the call again records no second read.
    key = f"read#{digest(read)}"
    if state.workspace.audit_reads and key not in state.memo:
        state.memo[key] = state.store.new_id()
        reads.record(state, state.memo[key], tool, read["arguments"], denied=False)
    return True
