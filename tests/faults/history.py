"""Replaying the table's changes in the order of their commits, to judge each by what held then.

A final state can look right though a payment slipped past a freeze on the way. This finds that.
"""

from collections import Counter, defaultdict

from greenroom.base.aws.items import decode
from greenroom.gate.model.jobs import StoredJob
from greenroom.gate.model.proposal import APPROVALS
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.storage.workspace import Workspace


class History:
    def __init__(self, changes):
        self.workspace, self.proposals, self.rows = None, {}, []
        self.members, self.revoked = set(), set()
        # How often a job was claimed, by its proposal and by its kind.
        self.claims = Counter()
        # The places in `changes` after which the daily cap was used up.
        self.capped = set()
        self._claimed, self._made, self._day = set(), Counter(), None
        self._used, self._charges, self._approvers = Counter(), {}, defaultdict(set)
        # The items of one commit share a revision. Its claims are judged once it has been read.
        self._revision, self._unjudged = None, []
        for place, record in enumerate(changes, 1):
            self._follow(record["dynamodb"])
            if self.workspace and self._made[self._day] >= self.workspace.daily_cap:
                self.capped.add(place)
        self._judge_claims()

    def _judge_claims(self):
        while self._unjudged:
            self._claim(self._unjudged.pop())

    def _follow(self, change):
        _, partition, *rest = change["Keys"]["pk"]["S"].split("#")
        sort, image = change["Keys"]["sk"]["S"], change.get("NewImage")
        if image and image.get("rev", self._revision) != self._revision:
            self._revision = image["rev"]
            self._judge_claims()
        match partition:
            case "workspace":
                self.workspace = Workspace.from_item(decode(image))
            case "workspace-people":
                (self.members.add if image else self.members.discard)(sort)
            case "revocation":
                self.revoked.add(rest[0])
            case "proposals":
                self._proposal(StoredProposal.from_item(decode(image)).unmasked())
            case "jobs":
                job = image and StoredJob.from_item(decode(image))
                if job and job.claimed and sort not in self._claimed:
                    self._unjudged.append(job)
                (self._claimed.add if job and job.claimed else self._claimed.discard)(sort)

    def _claim(self, job):
        self.claims.update([job.kind, job.proposal_id])
        assert not self.workspace.frozen, "a job was started during a freeze"
        if job.proposal_id:
            proposal = self.proposals[job.proposal_id]
            assert proposal.status in APPROVALS, "a job was started unapproved"
            assert proposal.token_id not in self.revoked, "a revoked token's job was started"
            assert not self._denied(proposal), "a job was started that the policy denies"

    def _proposal(self, proposal):
        before = self.proposals.get(proposal.id)
        self.proposals[proposal.id] = proposal
        rows = proposal.decisions[len(before.decisions) if before else 0 :]
        self.rows += rows
        if before is None:
            self._propose(proposal)
        for row in rows:
            if row.transition == "revised":
                self._approvers[proposal.id].clear()
            if row.transition in ("revised", "approval_added", *APPROVALS):
                self._approvers[proposal.id].add(row.actor)
            if row.transition in APPROVALS and row.actor != "timer":
                assert not self.workspace.frozen, "a proposal was approved during a freeze"
                assert not self._denied(proposal), "a proposal was approved that the policy denies"
        if before and before.status == "pending" and proposal.decision in APPROVALS:
            assert proposal.token_id not in self.revoked, "a revoked token's proposal was approved"
            self._count_approvers(proposal)
        if proposal.status == "failed" and not proposal.in_doubt:
            self._used.subtract(self._charges.pop(proposal.id, {}))

    def _propose(self, proposal):
        workspace, day = self.workspace, proposal.created_at.date()
        assert proposal.policy.version == workspace.policy_version, "an old policy judged a call"
        if proposal.decision == "rejected":
            return
        assert not workspace.freeze, "a call was admitted during a freeze"
        assert proposal.token_id not in self.revoked, "a revoked token's call was admitted"
        self._day = day
        self._made[day] += 1
        assert self._made[day] <= workspace.daily_cap, "the daily cap was exceeded"
        if proposal.decision == "auto_approved":
            self._count_approvers(proposal)
        for rule in workspace.policy.rules:
            if rule.name == proposal.policy.rule and rule.budget:
                self._spend(proposal, (day, rule.name), rule.budget)

    def _spend(self, proposal, total, budget):
        """The stories' budgets are for a day, and count either calls or cents."""
        amount = proposal.arguments["cents"] if budget.sum else 1
        fits = self._used[total] + amount <= budget.max
        if proposal.decision == "auto_approved":
            assert fits, "a budget was exceeded"
            self._charges[proposal.id] = {total: amount}
            self._used[total] += amount
        elif not proposal.shown.is_unread:  # No rule approves a write whose preview failed.
            assert not fits, "a call waited though its budget had room"

    def _count_approvers(self, proposal):
        """The stories' rules ask for two people for every payment, or for those of 1,000 cents."""
        large = proposal.approved_arguments.get("cents", 0) >= 1000
        for rule in self.workspace.policy.rules:
            if rule.approvals and proposal.tool in rule.tools and (large or not rule.when):
                approvers = self._approvers[proposal.id] & self.members
                assert len(approvers) >= rule.approvals, "too few people approved"

    def _denied(self, proposal):
        """The stories put their deny rules first, with no condition."""
        rules = self.workspace.policy.rules
        return any(rule.effect == "deny" and proposal.tool in rule.tools for rule in rules)
