"""Asking the policy about a call, with the freeze, the evidence and the budgets."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import partial
from typing import Protocol

from greenroom.base.errors import Refusal
from greenroom.gate.context import Context
from greenroom.gate.limits import budget_use
from greenroom.gate.limits.allowances import Spending
from greenroom.gate.model.calls import Outcome
from greenroom.gate.model.change_sets import steps_of
from greenroom.gate.model.plans import PROPOSE_CHANGES, StepCard
from greenroom.gate.model.proposal import History
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.policy import reasons, token_names
from greenroom.gate.policy.budgets import Charge
from greenroom.gate.policy.facts import Facts
from greenroom.gate.policy.rules import NotKnownYet, Policy, Rule, Verdict
from greenroom.gate.proposals.autonomy import Evidence
from greenroom.gate.storage.records import Ref
from greenroom.gate.tools.declarations import Tool

# What the policy judges of one proposal, by the number of each step.
Writes = dict[int, Facts]


class HasTools(Protocol):
    def tool(self, name: str) -> Tool | None: ...


def judge(state: Context, facts: Facts, draw: float) -> Verdict:
    if state.workspace.freeze:
        return Verdict("deny")
    key = Evidence.key(token_id=facts.token_id, tool=facts.tool.name)
    evidence = state.peek(key)
    verdict = state.workspace.policy.decide(facts, evidence.verdicts if evidence else "", draw)
    if verdict.rule and verdict.rule.earned:
        state.get(key)  # Unlike `peek`, this makes the commit check that the evidence is unchanged.
    verdict = verdict.within_budget(facts, state.now, partial(budget_use.used, state))
    return reasons.explained(state.workspace.policy, facts, verdict)


def likely_budgets(policy: Policy, facts: Facts, now: datetime) -> Iterator[Ref[Spending]]:
    """The totals that a call may be charged to, as far as its arguments alone can tell."""
    spender = token_names.spender(facts.token_id, facts.token_name)
    for rule in policy.covering(facts.tool, facts.token_id, facts.token_name):
        charge = rule.budget and rule.budget.charge(rule.name, facts.call, spender, now)
        if isinstance(charge, Charge):
            yield budget_use.ref(charge)


def writes_in(
    state: HasTools, call: Facts, cards: Sequence[StepCard], outcomes: Sequence[Outcome] = ()
) -> Writes:
    """The call itself or, if it is a change set, each of its steps that is still to be sent."""
    if call.tool.name != PROPOSE_CHANGES:
        return {1: call}
    return {
        step.number: call._replace(
            tool=tool,
            arguments=step.arguments,
            proposal_data=step.card.proposal_data,
            unknown=step.unknown,
        )
        for step in steps_of(call.arguments, cards, outcomes)
        if step.is_waiting and (tool := state.tool(step.card.tool))
    }


def as_approved(state: Context, proposal: StoredProposal) -> Writes:
    """Empty if its tool is gone."""
    if (tool := state.tool(proposal.call.tool)) is None:
        return {}
    payload = proposal.payload
    call = payload.approved_arguments, payload.card.proposal_data
    facts = Facts(tool, proposal.token_id, proposal.token_name, *call, proposal.read_ages)
    return writes_in(state, facts, payload.card.steps, payload.outcomes)


def may_decide(facts: Facts, rules: Iterable[Rule]) -> Iterator[Rule]:
    """Each of these rules that could be the first to match, once every value is known."""
    for rule in rules:
        try:
            if not rule.holds(facts):
                continue
        except NotKnownYet:
            yield rule
            continue
        except Exception:
            yield rule  # A broken condition decides too: it holds the call.
            return
        yield rule
        return


def needs_nobody(state: Context, facts: Facts) -> bool:
    """Whether a rule approves this write outright, with no budget to keep and nothing to earn."""
    verdict = state.workspace.policy.decide(facts)
    rule = verdict.rule if verdict.effect == "auto_approve" else None
    return rule is not None and not (rule.budget or rule.earned)


def denying_rule(state: Context, *writes: Facts) -> str | None:
    verdicts = map(state.workspace.policy.decide, writes)
    return next((it.rule.name for it in verdicts if it.rule and it.effect == "deny"), None)


def check_allowed(state: Context, proposal: History, writes: Writes) -> None:
    """Refuse a person's approval or retry of what the freeze or a deny rule now stops."""
    stays = f"The proposal is still {proposal.status}."
    if freeze := state.workspace.freeze:
        raise Refusal("denied", f"{freeze} ({stays})", proposal_id=proposal.id)
    if rule := denying_rule(state, *writes.values()):
        message = f"The policy rule {rule} denies this. {stays}"
        raise Refusal("denied", message, proposal_id=proposal.id)


def check_justified(
    state: Context, facts: Facts, verdict: Verdict, justification: str | None
) -> None:
    rules = [verdict.rule] if verdict.rule else []
    if rules and facts.unknown:
        covering = state.workspace.policy.covering(facts.tool, facts.token_id, facts.token_name)
        rules = list(may_decide(facts, covering))
    if not justification and (rule := next((it for it in rules if it.require_justification), None)):
        message = f"justification: the policy rule {rule.name} asks why you want this."
        raise Refusal("invalid_input", f"{message} Say so in a sentence or two, and call again.")
