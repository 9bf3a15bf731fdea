"""Asking the policy about a call, with the freeze, the evidence and the budgets."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial

from greenroom.base.errors import Refusal
from greenroom.gate.context import Context
from greenroom.gate.limits import budget_use
from greenroom.gate.limits.allowances import Spending
from greenroom.gate.model.proposal import History
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.policy.budgets import Charge
from greenroom.gate.policy.rules import Facts, Policy, Verdict
from greenroom.gate.proposals.autonomy import Evidence
from greenroom.gate.storage.records import Ref
from greenroom.gate.tools.declarations import Tool

_CUT = "Its preview is too large to keep whole, so the rules that read it cannot judge it."


def judge(state: Context, facts: Facts, draw: float) -> Verdict:
    if state.workspace.freeze:
        return Verdict("deny")
    key = Evidence.key(token_id=facts.token_id, tool=facts.tool.name)
    evidence = state.peek(key)
    verdict = state.workspace.policy.decide(facts, evidence.verdicts if evidence else "", draw)
    if verdict.rule and verdict.rule.earned:
        state.get(key)  # Unlike `peek`, this makes the commit check that the evidence is unchanged.
    if verdict.effect == "auto_approve" and "not_shown" in facts.proposal_data:
        rules = state.workspace.policy.covering(facts.tool, facts.token_id, facts.token_name)
        if any(rule.reads_preview for rule in rules):
            return Verdict("review", verdict.rule, held_because=_CUT)
    return verdict.within_budget(facts, state.now, partial(budget_use.used, state))


def likely_budgets(policy: Policy, facts: Facts, now: datetime) -> Iterator[Ref[Spending]]:
    """The totals that a call may be charged to, as far as its arguments alone can tell."""
    for rule in policy.covering(facts.tool, facts.token_id, facts.token_name):
        charge = rule.budget and rule.budget.charge(rule.name, facts.call, facts.token_id, now)
        if isinstance(charge, Charge):
            yield budget_use.ref(charge)


def as_approved(proposal: StoredProposal, tool: Tool) -> Facts:
    call = proposal.payload.approved_arguments, proposal.payload.card.proposal_data
    return Facts(tool, proposal.token_id, proposal.token_name, *call)


def denying_rule(state: Context, facts: Facts) -> str | None:
    verdict = state.workspace.policy.decide(facts)
    return verdict.rule.name if verdict.rule and verdict.effect == "deny" else None


def check_allowed(state: Context, proposal: History, facts: Facts) -> None:
    """Refuse a person's approval or retry of what the freeze or a deny rule now stops."""
    stays = f"The proposal is still {proposal.status}."
    if freeze := state.workspace.freeze:
        raise Refusal("denied", f"{freeze} ({stays})", proposal_id=proposal.id)
    if rule := denying_rule(state, facts):
        message = f"The policy rule {rule} denies this. {stays}"
        raise Refusal("denied", message, proposal_id=proposal.id)


def check_justified(verdict: Verdict, justification: str | None) -> None:
    if verdict.rule and verdict.rule.require_justification and not justification:
        message = f"justification: the policy rule {verdict.rule.name} asks why you want this."
        raise Refusal("invalid_input", f"{message} Say so in a sentence or two, and call again.")
