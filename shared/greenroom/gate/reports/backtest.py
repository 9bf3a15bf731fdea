"""Replaying past proposals under a draft policy, changing nothing."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import chain
from typing import Self

from pydantic import Field

from greenroom.gate.context import Context
from greenroom.gate.model.plans import PROPOSE_CHANGES
from greenroom.gate.model.proposal import APPROVALS, POLICY, Proposal, id_at
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.policy.budgets import Charge
from greenroom.gate.policy.facts import READS_SHOWN, Facts
from greenroom.gate.policy.rules import Policy, Verdict
from greenroom.gate.proposals import autonomy, rulings
from greenroom.gate.tools.declarations import Tool
from greenroom.gate.values.arguments import Model

# What one request can afford, leaving time for a slow last page.
BUDGET = timedelta(seconds=15)
MISSES_SHOWN = 200
_STRICTEST_FIRST = ("deny", "review", "auto_approve")

_NO_UNDOABLE = "For {}, the card does not say if it can be undone, so it counts as not undoable."
_NO_READS = "For {}, the history may not hold all the reads that after_reading looks back to."
_PERMITTED = "A permit approved {}. Saving a policy ends its permits, so none is replayed."
_UNJUSTIFIED = "{} gave no justification, and would first have been refused for that."


class RuleCount(Model):
    # None counts the calls that no rule matched.
    rule: str | None
    approved: int = 0
    held: int = 0
    denied: int = 0
    # Those of `held` that only its budget held.
    over_budget: int = 0


class Miss(Model):
    """A proposal that the draft would have approved, and that a person edited or rejected."""

    id: str
    tool: str
    token_name: str
    summary: str
    rule: str
    decision: str
    decided_by: str
    reason: str | None
    created_at: datetime


class Totals(Model):
    proposals: int = 0
    # Proposals that were erased, or whose tool the workspace no longer has.
    skipped: int = 0
    first_at: datetime | None = None
    last_at: datetime | None = None
    # False if time ran out, after covering `first_at` to `last_at`.
    complete: bool = True
    rules: list[RuleCount]
    reviews: int = 0
    # Those that it would have approved, and those that it would have denied as the person did.
    reviews_saved: int = 0
    reviews_added: int = 0
    missed: int = 0
    # Calls that a person or a rule approved, and that it would have denied.
    now_denied: int = 0
    # A sentence for each thing that the history cannot tell about this policy.
    not_replayed: list[str] = Field(default_factory=list)


class Backtest(Totals):
    misses: list[Miss]


class Replay:
    """Remembers only the evidence, and the verdicts still to come on proposals it has held."""

    def __init__(self, policy: Policy, tools: Iterable[Tool]) -> None:
        self._policy = policy
        self._tools = {tool.name: tool for tool in tools}
        names = [*(rule.name for rule in policy.rules), None]
        self._counts = {name: RuleCount(rule=name) for name in names}
        self._evidence: defaultdict[tuple[str, str], str] = defaultdict(str)
        self._awaited: list[tuple[datetime, str, tuple[str, str], str, bool]] = []
        self._spent: defaultdict[tuple[str, str], Decimal] = defaultdict(Decimal)
        self._refunds: list[tuple[datetime, str, Charge]] = []
        self._day: date | None = None
        self._gaps: Counter[str] = Counter()
        self.totals = Totals(rules=list(self._counts.values()))

    @classmethod
    def of(cls, state: Context, policy: Policy) -> Self:
        sets = state.tool(PROPOSE_CHANGES) if state.workspace.connections else None
        return cls(policy, [*state.tools(), *filter(None, [sets])])

    def tool(self, name: str) -> Tool | None:
        return self._tools.get(name)

    def misses(self, history: Iterable[StoredProposal]) -> Iterator[Miss]:
        """Replay proposals, oldest first. The totals are final when this is exhausted."""
        for proposal in history:
            names = {proposal.call.tool, *proposal.tools}
            if not names <= self._tools.keys() or proposal.is_erased:
                self.totals.skipped += 1
                continue
            verdict = self._judge(proposal, whole := proposal.unmasked())
            self._count(whole, verdict)
            overruled = proposal.review.by_person and proposal.review.decision != "approved"
            if overruled and verdict.rule and verdict.effect == "auto_approve":
                self.totals.missed += 1
                paths = (path for name in names for path in self._tools[name].secret_paths)
                proposal.call.secret_paths = sorted({*(proposal.call.secret_paths or ()), *paths})
                seen = proposal.as_of(proposal.created_at)
                yield Miss.model_validate(vars(seen) | {"rule": verdict.rule.name})
        self.totals.not_replayed = [
            *(gap.format(f"{n} call{'s' * (n != 1)}") for gap, n in self._gaps.items()),
            *self._unreplayed_reads(),
        ]

    def _unreplayed_reads(self) -> Iterator[str]:
        for rule in self._policy.rules:
            if any(rule.covers(tool) for tool in self._tools.values() if not tool.writes):
                yield f"The rule {rule.name} also denies reads, which leave no proposals to replay."

    def _gaps_in(self, proposal: StoredProposal, facts: Facts, verdict: Verdict) -> Iterator[str]:
        if proposal.policy.permit:
            yield _PERMITTED
        for rule in self._policy.covering(facts.tool, facts.token_id, facts.token_name):
            is_unsaid = proposal.payload.card.snapshot and "undoable" not in facts.proposal_data
            if rule.undoable is not None and is_unsaid:
                yield _NO_UNDOABLE
            if (watch := rule.after_reading) and not watch.found_in(facts.reads):
                is_longer = timedelta(minutes=watch.within_minutes) > READS_SHOWN
                if proposal.reads is None or is_longer:
                    yield _NO_READS
            if rule is verdict.rule:
                if rule.require_justification and not proposal.payload.justification:
                    yield _UNJUSTIFIED
                return

    def _judge(self, stored: StoredProposal, proposal: Proposal) -> Verdict:
        """As the agent first asked. A change set gets the strictest of its steps' verdicts."""
        self._advance(proposal.created_at)
        card, token = (
            stored.payload.original or stored.payload.card,
            (stored.token_id, stored.token_name),
        )
        asked = stored.payload.arguments, card.proposal_data, stored.read_ages
        call = Facts(self._tools[proposal.tool], *token, *asked)
        writes = rulings.writes_in(self, call, card.steps).values()
        verdicts = [self._alone(stored, facts) for facts in writes]
        gaps = (self._gaps_in(stored, *each) for each in zip(writes, verdicts, strict=True))
        self._gaps.update(sorted({*chain(*gaps)}))
        verdict = min(
            verdicts,
            key=lambda each: _STRICTEST_FIRST.index(each.effect),
            default=Verdict("review"),
        )
        for charge in (each.charge for each in verdicts if each.charge):
            if verdict.effect != "auto_approve":
                self._spent[charge[:2]] -= charge.amount
            elif proposal.status == "failed" and not (proposal.in_doubt or stored.is_set):
                heapq.heappush(self._refunds, (proposal.decisions[-1].at, proposal.id, charge))
        spot_check = any(each.spot_check for each in verdicts)
        decision = autonomy.counts_as(proposal, spot_check)
        # Under the draft, nobody would have reviewed an approved call, so it adds no evidence.
        if verdict.effect == "review" and decision and proposal.decided_at:
            for key in ((proposal.token_id, tool) for tool in stored.tools):
                awaited = proposal.decided_at, proposal.id, key, decision, spot_check
                heapq.heappush(self._awaited, awaited)
        return verdict

    def _advance(self, now: datetime) -> None:
        """Apply the verdicts and the refunds that had come by this time."""
        while self._awaited and self._awaited[0][0] <= now:
            _, _, key, given, spot_check = heapq.heappop(self._awaited)
            self._evidence[key] = autonomy.with_verdict(self._evidence[key], given, spot_check)
        while self._refunds and self._refunds[0][0] <= now:
            refund = heapq.heappop(self._refunds)[2]
            self._spent[refund[:2]] -= refund.amount
        if self._day != now.date():
            self._day, self._refunds = now.date(), []
            self._spent.clear()

    def _alone(self, proposal: StoredProposal, facts: Facts) -> Verdict:
        """One write's verdict. What it takes from a budget is counted at once."""
        evidence = self._evidence[facts.token_id, facts.tool.name]
        verdict = self._policy.decide(facts, evidence, autonomy.draw(proposal.id))
        # No rule approves a person's own proposal, or a connected write whose card has a warning.
        has_warning = proposal.payload.card.snapshot and "warning" in facts.proposal_data
        if verdict.effect == "auto_approve" and (
            has_warning or facts.token_id.startswith("person:")
        ):
            return Verdict("review", verdict.rule)
        verdict = verdict.within_budget(facts, proposal.created_at, lambda it: self._spent[it[:2]])
        if charge := verdict.charge:
            self._spent[charge[:2]] += charge.amount
        return verdict

    def _count(self, proposal: Proposal, verdict: Verdict) -> None:
        count, totals = self._counts[verdict.rule.name if verdict.rule else None], self.totals
        held = verdict.effect == "review"
        count.approved += verdict.effect == "auto_approve"
        count.held += held
        count.over_budget += verdict.over_budget
        count.denied += verdict.effect == "deny"
        totals.proposals += 1
        totals.first_at, totals.last_at = (
            totals.first_at or proposal.created_at,
            proposal.created_at,
        )
        totals.reviews += proposal.reviewed
        now_denied = verdict.effect == "deny" and proposal.decision in APPROVALS
        totals.now_denied += now_denied
        totals.reviews_saved += proposal.reviewed and not (held or now_denied)
        totals.reviews_added += (
            proposal.decided_by == POLICY and held and not proposal.policy.permit
        )


def history(state: Context, days: int | None = None) -> Iterator[StoredProposal]:
    """Proposals oldest first, a page at a time."""
    start = id_at(state.now - timedelta(days=min(days, 36_500))) if days else None
    return state.query(StoredProposal.within(), after=start)


def backtest(state: Context, policy: Policy, days: int | None = None) -> Backtest:
    """As much of the history as fits in one request, with the first of its misses."""
    replay = Replay.of(state, policy)

    def in_time() -> Iterator[StoredProposal]:
        for proposal in history(state, days):
            if state.clock.now() >= state.now + BUDGET:
                replay.totals.complete = False
                return
            yield proposal

    shown = [miss for miss in replay.misses(in_time()) if replay.totals.missed <= MISSES_SHOWN]
    return Backtest(**vars(replay.totals), misses=shown)
