"""The evidence on which a token earns autonomy for a tool, and loses it."""

from pydantic import Field

from greenroom.gate.model.proposal import Proposal
from greenroom.gate.policy.earned import WINDOW
from greenroom.gate.policy.rules import Policy
from greenroom.gate.storage.records import Record
from greenroom.gate.tools.declarations import Tool


class Evidence(Record):
    partition = "evidence"
    sort = "{token_id}#{tool}"

    token_id: str
    token_name: str
    tool: str
    # People's verdicts, oldest first: `1` for approved unchanged, otherwise `0`.
    verdicts: str = ""
    # The rules under which the token last had autonomy, kept so that a gain or loss is audited.
    earned: list[str] = Field(default_factory=list)
    # How many verdicts were ever listed. The first releases kept verdicts without listing them.
    listed: int = 0

    def add(self, proposal_id: str, decision: str, spot_check: bool) -> "ListedVerdict":
        self.verdicts = with_verdict(self.verdicts, decision, spot_check)
        self.listed += 1
        return ListedVerdict(
            token_id=self.token_id,
            tool=self.tool,
            seq=self.listed,
            id=proposal_id,
            approved=decision == "approved",
        )

    def rules_met(self, policy: Policy, tool: Tool) -> list[str]:
        rules = policy.covering(tool, self.token_id, self.token_name)
        return [rule.name for rule in rules if rule.earned and rule.earned.met_by(self.verdicts)]


class ListedVerdict(Record):
    """The proposal behind one verdict of the evidence, kept apart because every call reads that."""

    partition = "verdicts#{token_id}#{tool}"
    sort = "{seq:012d}"

    token_id: str
    tool: str
    # Counted from 1, in the order of the verdicts.
    seq: int
    id: str
    approved: bool


def draw(proposal_id: str) -> float:
    """A number in [0, 1) that picks the spot checks, from the random end of the proposal's id.

    An agent learns the id only after the call is judged, and a backtest draws the same number.
    """
    return int(proposal_id[-12:], 16) / 16**12


def with_verdict(verdicts: str, decision: str, spot_check: bool) -> str:
    if spot_check and decision == "rejected":
        return ""
    return (verdicts + ("1" if decision == "approved" else "0"))[-WINDOW:]


def counts_as(proposal: Proposal, spot_check: bool) -> str | None:
    """The decision that this proposal adds to the evidence, if any."""
    if proposal.reviewed:
        return proposal.decision
    # An agent that could withdraw its spot checks for free would never be checked.
    withdrawn = proposal.status == "expired" and str(proposal.decided_by).startswith("agent:")
    return "rejected" if spot_check and withdrawn else None
