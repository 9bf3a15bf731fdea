"""What an agent or a member sees of a connected write. A preview is allowed as a read is."""

from typing import Any, TypeVar

from greenroom.base.errors import Refusal
from greenroom.gate import reads
from greenroom.gate.authorize import Sponsored, allows
from greenroom.gate.context import Context
from greenroom.gate.limits.permits import Permits
from greenroom.gate.model.proposal import Proposal, ProposalStep
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.policy import token_names
from greenroom.gate.policy.facts import Facts
from greenroom.gate.policy.rules import is_named
from greenroom.gate.proposals import quorum
from greenroom.gate.proposals.rulings import Writes
from greenroom.gate.values.canonical import digest

P = TypeVar("P", bound=Proposal)

WITHHELD = "This token may not make the read that previews this write, so the reviewer sees more."
_TWIN = "possible_duplicate_of"
_HELD = "A person must look at this before it runs."


def is_private(state: Context, agent_type: str) -> bool:
    """Whether the caller sees only its own proposals of this type.

    Packs' inboxes are shared among the tokens that admins issue.
    """
    caller = state.caller
    return caller.role == "agent" and (
        caller.self_issued or agent_type in state.workspace.connections
    )


def is_own_business(state: Context, proposal: Proposal | StoredProposal) -> bool:
    """Whether only this proposal's own token may see it, even after its connection is removed."""
    card = proposal if isinstance(proposal, Proposal) else proposal.payload.card
    was_connected = state.caller.role == "agent" and card.snapshot is not None
    return was_connected or is_private(state, proposal.agent_type)


def of_proposal(state: Context, proposal: P) -> P:
    # A pack may answer a call with the proposal of whoever made the same call first.
    if state.caller.self_issued and proposal.token_id != state.caller.token_id:
        raise Refusal("conflict", "Another agent has already asked for this. Nothing was done.")
    if not is_limited(state, proposal):
        return proposal
    original, steps = proposal.original, proposal.steps
    if proposal.is_set:
        data, steps = of_set(state, proposal.proposal_data, steps)
        first = {}  # A net change does not say which reads it was made from.
    else:
        data = of_preview(state, proposal.proposal_data, proposal.approved_arguments)
        first = of_preview(state, original.proposal_data, proposal.arguments) if original else {}
        steps = [_without_read(each) if data.get("withheld") else each for each in steps]
    original = original and original.model_copy(update={"proposal_data": first})
    seen: dict[str, Any] = {"proposal_data": data, "original": original, "steps": steps}
    if data.get("withheld"):
        # A budget's explanation can quote a number from the withheld read.
        seen["held_because"] = proposal.held_because and _HELD
        seen |= dict.fromkeys(("observed", "as_predicted", "undoable"))
        seen["ways_forward"] = [each for each in proposal.ways_forward if each != "undo"]
    return proposal.model_copy(update=seen)


def is_limited(state: Context, proposal: Proposal) -> bool:
    """A member who is not asked to decide it sees no more than their own token could read."""
    if proposal.snapshot is None:
        return state.caller.role == "agent" and proposal.agent_type in state.workspace.connections
    if state.caller.role != "person":
        return is_own_business(state, proposal)
    sees_all = allows(state.caller, "proposals.read")
    return not sees_all and quorum.why_not(state, proposal, approving=False) is not None


def of_set(
    state: Context, data: dict[str, Any], steps: list[ProposalStep]
) -> tuple[dict[str, Any], list[ProposalStep]]:
    """The net change is made of all the steps' reads, so it is withheld if any of them is."""
    seen = []
    for step in steps:
        card = of_preview(state, step.proposal_data or {}, step.arguments or {})
        if card.get("withheld"):
            step, data = _without_read(step), {"changes": [], "withheld": True, "notes": [WITHHELD]}
        elif "read" not in card:
            # Its read was first known at its send, so nothing shows that the agent may make it.
            step = step.model_copy(update={"observed": None, "as_predicted": None})
        seen.append(step.model_copy(update={"proposal_data": card}))
    return data, seen


def verdict_tells(state: Context, writes: Writes) -> bool:
    """Whether a dry run's verdict depends on its reads.

    Dry runs are free and unlogged, so an agent could work a withheld read out from verdicts.
    """
    covering = state.workspace.policy.covering
    rules = (
        rule for it in writes.values() for rule in covering(it.tool, it.token_id, it.token_name)
    )
    # Whether an approving rule or a permit is held back also depends on the read.
    permits = (Permits.key(token_id=it.token_id, tool=it.tool.name) for it in writes.values())
    may_approve = (rule.effect == "auto_approve" or rule.reads_preview for rule in rules)
    return any(may_approve) or any(map(state.peek, permits))


def _without_read(step: ProposalStep) -> ProposalStep:
    unknown = dict.fromkeys(("observed", "as_predicted", "undo_reason"))
    return step.model_copy(update={**unknown, "undoable": False})


def of_preview(state: Context, data: dict[str, Any], arguments: dict[str, Any]) -> dict[str, Any]:
    """All of it if the agent could make the same read now, and otherwise its own arguments."""
    if twin_id := data.get(_TWIN):
        twin = state.peek(StoredProposal.key(id=twin_id))
        if twin is None or not (
            twin.token_id == state.caller.token_id
            or allows(state.caller, "proposals.read", Sponsored(twin.belongs_to))
        ):
            data = {name: value for name, value in data.items() if name != _TWIN}
    if not data or data.get("preview_kind") == "none" or _reads(state, data.get("read", {})):
        return data
    sent = [{"label": name, "path": [name], "value": value} for name, value in arguments.items()]
    # Even the kind is left out: it says whether the thing exists, and whether a patch's test holds.
    kept = {_TWIN: data[_TWIN]} if _TWIN in data else {}
    return kept | {"changes": [], "sent": sent, "withheld": True, "notes": [WITHHELD]}


def _reads(state: Context, read: dict[str, Any]) -> bool:
    """Whether the caller may make this read. If so, it is recorded as made."""
    tool = state.tool(read["tool"]) if "arguments" in read else None
    if not tool or tool.writes or tool.withheld:
        return False
    if state.caller.role == "person":
        facts = Facts(tool, "", token_names.all_of(state.caller.name), read["arguments"], {})
        return state.workspace.policy.decide(facts).rule is None
    if not allows(state.caller, "tools.call", tool) or reads.denial(state, tool, read["arguments"]):
        return False
    if any(is_named(tool.name, each.tools) for each in state.workspace.policy.watched):
        reads.note(state, tool.name)
    # The memo outlives a lost race, so that planning the call again records no second read.
    key = f"read#{digest(read)}"
    if state.workspace.audit_reads and key not in state.memo:
        state.memo[key] = state.store.new_id()
        reads.record(state, state.memo[key], tool, read["arguments"], denied=False)
    return True
