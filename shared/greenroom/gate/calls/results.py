"""A write tool's answer: one flat object with the tool's own fields and the gate's."""

from collections.abc import Sequence
from typing import Any

from greenroom.base.errors import Refusal
from greenroom.gate.model.change_sets import listed
from greenroom.gate.model.proposal import APPROVALS, Proposal, ProposalStep, Status
from greenroom.gate.policy.rules import Effect, Verdict
from greenroom.gate.tools.declarations import Tool
from greenroom.gate.values.arguments import Model
from greenroom.gate.values.canonical import canonical, plain
from greenroom.gate.values.schemas import Schema, output_schema

Result = dict[str, Any]

# Some frameworks give a tool call five seconds in all.
WAIT_SECONDS = 3
_STALE = (
    "Nothing was written. A person can review it again, so check with get_proposal later; or "
    "read the thing again, and propose a write that fits it."
)
_IN_DOUBT = (
    "Do not repeat it, since it could then happen twice. A person will find out whether it "
    "happened, so check with get_proposal later."
)


class GateFields(Model):
    dry_run: bool
    proposal_id: str | None
    proposal_status: Status | None
    replayed: bool
    proposal_data: dict[str, Any] = {}  # noqa: RUF012
    policy_effect: Effect | None = None
    held_because: str | None = None
    next_step: str | None = None


def result_schema(tool: Tool) -> Schema:
    """A pending or dry-run result lacks a write's own fields, so the schema requires none."""
    own = output_schema(tool.output)
    if not tool.writes:
        return own
    gate = output_schema(GateFields)
    return gate | {"properties": own.get("properties", {}) | gate["properties"]}


def direct(result: Any, *, replayed: bool = False) -> Result:
    """The answer to a call that has no proposal."""
    gate = {"dry_run": False, "proposal_id": None, "proposal_status": None, "replayed": replayed}
    return {**(plain(result) or {}), **gate}


def previewed(
    tool: Tool,
    proposal_data: dict[str, Any],
    verdict: Verdict | None,
    steps: Sequence[ProposalStep] = (),
) -> Result:
    effect = verdict.effect if verdict else None
    gate = {"dry_run": True, "proposal_data": proposal_data, "policy_effect": effect}
    gate |= {"held_because": verdict.held_because} if verdict and verdict.held_because else {}
    return direct(_steps(steps, cards=True) if steps else _previews(tool, proposal_data)) | gate


def reported(tool: Tool, proposal: Proposal, *, replayed: bool = False) -> Result:
    """A proposal as its tool's result. Raises if it ended without effect, or is in doubt."""
    if proposal.status in ("rejected", "expired", "failed"):
        why = proposal.error.error if proposal.error else proposal.reason or "No reason was given."
        what = {"rejected": f"was rejected by {proposal.decided_by}"}.get(proposal.status)
        message = f"This call's proposal {what or proposal.status}: {why}"
        details: Result = {"reason": why} | (
            {"code": proposal.error.code} if proposal.error else {}
        )
        if proposal.is_set and (proposal.error or _happened(proposal)):
            details |= _steps(proposal.steps, cards=False) | {"next_step": _after_stop(proposal)}
        elif "reopen" in proposal.ways_forward:
            details["next_step"] = _STALE
        elif proposal.in_doubt:
            details["next_step"] = _IN_DOUBT
        message = f"{message} {details.get('next_step', '')}".strip()
        raise Refusal(proposal.status, message, details=details, proposal_id=proposal.id)
    pending = proposal.status == "pending"
    own = _previews(tool, proposal.proposal_data) if pending else proposal.result
    if proposal.is_set:
        own = _steps(proposal.steps, cards=pending)
    result = direct(own, replayed=replayed) | {
        "proposal_id": proposal.id,
        "proposal_status": proposal.status,
        "proposal_data": proposal.proposal_data,
    }
    if pending and proposal.held_because:
        result["held_because"] = proposal.held_because
    return result | {"next_step": step} if (step := _next_step(proposal)) else result


def _previews(tool: Tool, proposal_data: dict[str, Any]) -> Result:
    return {name: proposal_data[name] for name in tool.previews if name in proposal_data}


def _steps(steps: Sequence[ProposalStep], *, cards: bool) -> Result:
    """Without the arguments, which the agent has, and with cards only while they are news."""
    left_out = ("arguments", *(() if cards else ("proposal_data", "observed")))
    kept = [{k: v for k, v in plain(it).items() if k not in left_out} for it in steps]
    return {"steps": [{k: v for k, v in it.items() if v is not None} for it in kept]}


def _happened(proposal: Proposal) -> str | None:
    done = [each.number for each in proposal.steps if each.status == "executed"]
    return f"{listed(done).capitalize()} happened." if done else None


def _after_stop(proposal: Proposal) -> str:
    happened = _happened(proposal) or "No step is known to be done."
    if not proposal.error:
        return f"{happened} The rest will not be sent."
    return (
        f"{happened} A person can continue it or undo it, so check with get_proposal later, and "
        "do not propose the same steps again."
    )


def _next_step(proposal: Proposal) -> str | None:
    follow = f"call get_proposal with proposal_id {proposal.id}"
    if proposal.status == "pending":
        reopened = proposal.opening.transition == "reopened"
        again = "It went stale, and is being reviewed again against the present state. " * reopened
        waits = f"{again}Nothing has changed yet"
        if happened := _happened(proposal):
            waits = f"{happened} Then it stopped, and the rest waits"
        needed = proposal.approvals_needed
        who = f"{needed} people" if needed > 1 else "a person"
        return (
            f"{waits} because {who} must approve this; {follow} and "
            f"wait_seconds {WAIT_SECONDS} for the verdict, and do not repeat the call. A review "
            "can take hours. If it is still pending after a few tries, tell the user that it "
            "awaits review, with its proposal_id, and go on with other work. It stays open until "
            f"{proposal.expires_at:%Y-%m-%d %H:%M} UTC. To pick it up later, even in another "
            "session, call get_proposal with that id, or find it with list_inbox."
        )
    if proposal.unconfirmed:
        return f"{proposal.unconfirmed} Do not repeat it, and check before you rely on it."
    if proposal.decision == "edited":
        edits = canonical({name: edit.after for name, edit in (proposal.edits or {}).items()})
        return f"A reviewer approved this with changes, {edits}, so do not repeat your version."
    if proposal.status in APPROVALS:
        return (
            f"This is approved but has not finished; {follow} and wait_seconds to see how it ends. "
            f"{proposal.delay or ''}"
        ).strip()
    return None
