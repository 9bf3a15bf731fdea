"""What became of a call."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, Self

Status = Literal["executed", "pending", "approved", "rejected", "expired", "failed", "previewed"]

# The codes with which a repeated call reports a proposal that ended without effect.
ENDINGS = ("rejected", "expired", "failed")
PROPOSE_CHANGES = "propose_changes"
_STEP_FIELDS = ("number", "tool", "status", "result", "error", "dropped_because")
_APPROVALS = ("approved", "edited", "auto_approved")
# What the gate adds to a write tool's own result.
_GATE_FIELDS = ("dry_run", "proposal_id", "proposal_status", "replayed")
_OPTIONAL_GATE_FIELDS = ("proposal_data", "policy_effect", "next_step")


@dataclass(frozen=True)
class Outcome:
    """`pending` and `approved` are not final: the wait ended before the proposal did."""

    status: Status
    # The tool's own result once it has executed, or the preview of a dry run.
    result: Any = None
    # What a reviewer changed, as {argument: {"before": ..., "after": ...}}.
    edits: dict[str, dict[str, Any]] = field(default_factory=dict)
    # Why it was rejected, expired or failed.
    reason: str | None = None
    proposal_id: str | None = None
    # A failure's code. `delivery_unknown` means that the effect may have happened.
    code: str | None = None
    # Of a change set: each step's `number`, `tool` and `status`, and its `result`, `error` or
    # `dropped_because`. A set that failed may have steps that happened.
    steps: list[dict[str, Any]] = field(default_factory=list)

    @property
    def ended(self) -> bool:
        return self.status not in ("pending", "approved")

    def __str__(self) -> str:
        """JSON, ready to hand to a model as the tool's result."""
        known = {name: value for name, value in asdict(self).items() if value not in (None, {})}
        if not self.steps:
            del known["steps"]
        return json.dumps(known, ensure_ascii=False)

    @classmethod
    def of_proposal(cls, proposal: dict[str, Any]) -> Self:
        """From the result of `get_proposal`."""
        failure = proposal.get("error") or {}
        steps = proposal["steps"] if proposal["tool"] == PROPOSE_CHANGES else []
        return cls(
            status="approved" if proposal["status"] in _APPROVALS else proposal["status"],
            result=proposal.get("result") if proposal["status"] == "executed" else None,
            edits=proposal.get("edits") or {},
            reason=failure.get("error") or proposal.get("reason"),
            proposal_id=proposal["id"],
            code=failure.get("code"),
            steps=[{name: it[name] for name in _STEP_FIELDS if it.get(name)} for it in steps],
        )

    @classmethod
    def of_result(cls, result: Any) -> Self:
        """From the result of any other tool."""
        if not (isinstance(result, dict) and all(name in result for name in _GATE_FIELDS)):
            return cls("executed", result)
        if result["dry_run"]:
            return cls("previewed", result.get("proposal_data"))
        status: Any = result["proposal_status"] or "executed"
        proposal_id = result["proposal_id"]
        if status != "executed":
            return cls("approved" if status in _APPROVALS else status, proposal_id=proposal_id)
        gates = (*_GATE_FIELDS, *_OPTIONAL_GATE_FIELDS)
        own = {name: value for name, value in result.items() if name not in gates}
        return cls("executed", own, proposal_id=proposal_id)
