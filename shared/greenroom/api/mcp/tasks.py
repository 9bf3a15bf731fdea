"""The Tasks extension. A task is a view of a proposal and shares its id; nothing more is stored."""

from greenroom.api.mcp.protocol import Json
from greenroom.api.mcp.results import failed, relayed, succeeded
from greenroom.app import App
from greenroom.base.errors import Busy, Refusal
from greenroom.gate.calls.results import reported
from greenroom.gate.context import ConnectedTool
from greenroom.gate.model.proposal import APPROVALS, WITHDRAWN, Proposal
from greenroom.gate.proposals import lists
from greenroom.gate.storage.principal import Principal

POLL_MS = 2000


def find(app: App, caller: Principal, task_id: str) -> Proposal | None:
    """The proposal behind a task, if this token made it."""
    state = app.gate.view(caller)
    try:
        proposal = lists.present(state, lists.find(state, task_id))
    except Busy:
        raise
    except Refusal:
        return None
    return proposal if proposal.token_id == caller.token_id else None


def view(app: App, caller: Principal, proposal: Proposal) -> Json:
    moments = [proposal.decided_at or proposal.created_at, proposal.decisions[-1].at]
    task = {
        "taskId": proposal.id,
        "createdAt": proposal.created_at,
        "lastUpdatedAt": max(moments),
        "ttlMs": None,
        "pollIntervalMs": POLL_MS,
    }
    if proposal.status == "pending":
        waiting = f"Nothing has changed yet: a person must approve proposal {proposal.id}."
        return task | {"status": "working", "statusMessage": waiting}
    if proposal.status in APPROVALS:
        waiting = f"Approved, and not yet finished. {proposal.delay or ''}".strip()
        return task | {"status": "working", "statusMessage": waiting}
    if WITHDRAWN in (proposal.reason, proposal.error and proposal.error.error):
        return task | {"status": "cancelled", "statusMessage": WITHDRAWN}
    try:
        tool = app.gate.admit(caller, proposal.tool)
        result = (relayed if isinstance(tool, ConnectedTool) else succeeded)(
            reported(tool, proposal)
        )
    except Busy:
        raise  # A completed task is final, and an outage says nothing of the proposal.
    except Refusal as refusal:
        # The status `failed` is for protocol errors only.
        result = failed(refusal)
    return task | {"status": "completed", "result": {"resultType": "complete", **result}}


def cancel(app: App, caller: Principal, proposal: Proposal) -> None:
    """Withdraw the proposal. A verdict that came first stands, and is no error."""
    try:
        app.gate.call(caller, "withdraw_proposal", {"proposal_id": proposal.id})
    except Refusal as refusal:
        if refusal.code != "conflict":
            raise
