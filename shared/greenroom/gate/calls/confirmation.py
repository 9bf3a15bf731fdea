"""Binding a person's own call to its preview, as an approval is bound to a proposal's."""

import secrets
from typing import Any

from greenroom.base.errors import Refusal
from greenroom.gate.context import Context
from greenroom.gate.model.plans import Plan
from greenroom.gate.model.proposal import Preview
from greenroom.gate.proposals.idempotency import attempt, basis_of
from greenroom.gate.tools.declarations import Tool
from greenroom.gate.values.arguments import Input
from greenroom.gate.values.canonical import digest


class Confirmation:
    """`shown` is the digest of the preview that the person saw. Without `runs`, nothing is done."""

    def __init__(self, shown: str | None, *, runs: bool) -> None:
        self.shown, self.runs = shown, runs
        # A digest begins with a ticket, under which the preview's model answer is stored. So the
        # call runs with the answer that was shown, and does not pay for another.
        self.ticket = shown.partition(".")[0] if shown else secrets.token_hex(8)
        self.preview: dict[str, Any] = {}

    def look(
        self, state: Context, tool: Tool, arguments: Input, answer: dict[str, Any] | None
    ) -> None:
        """Plan under a fixed id, so that new records' ids do not make two previews differ."""
        state.begin("preview", answer=answer, dry_run=True)
        outcome = attempt(state, tool, arguments)
        plan = outcome if isinstance(outcome, Plan) else Plan(summary="This is already done.")
        read = Preview(
            summary=plan.summary, proposal_data=plan.proposal_data, snapshot=plan.snapshot
        )
        self.preview = {
            "summary": read.summary,
            "changes": read.changes,
            "destructive": tool.destructive,
            "digest": f"{self.ticket}.{digest([tool.name, read.digest, basis_of(plan)])[:32]}",
        }

    def check(self) -> None:
        if self.shown != self.preview["digest"]:
            message = "Nothing was done, because this has changed since its preview."
            raise Refusal("conflict", message, details={"preview": self.preview})
