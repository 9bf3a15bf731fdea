"""A fleet in which no rule approves anything, and the reviewers give and revoke permits."""

import json
from collections import Counter
from datetime import timedelta

from tests.faults.fleet import Fleet
from tests.faults.history import History

LARGE = {"when": "arguments.cents >= `1000`", "reviewers": ["finance"], "approvals": 2}
RULES = [{"name": "large", "tools": ["pay_order"], "effect": "review", **LARGE}]


class PermittingFleet(Fleet):
    def __init__(self, run):
        super().__init__(run)
        # The terms asked for, by proposal. Asking again for one proposal asks for the same.
        self.terms = {}
        # For each revocation that was acknowledged, the table's changes by then.
        self.revoked = {}

    def act(self):
        if self.terms and self._left > 0 and self.random.random() < 0.04:
            id = self.random.choice([*self.terms][-3:])
            if self.manage("permit.revoke", "DELETE", f"permits/{id}").accepted:
                self.revoked.setdefault(id, self.run.sources.place())
        super().act()

    def approve(self):
        if self.random.random() < 0.4:
            return super().approve()
        entry, choice = self.random.choice(self.waiting[-3:]), self.random.choice
        at_most = choice(({}, {}, {"cents": 300}, {"cents": 5000}))
        terms = {"minutes": choice((1, 30)), "calls": choice((1, 2, 4)), "at_most": at_most}
        return self.decide("permit", entry, self.terms.setdefault(entry[1]["proposal_id"], terms))

    def change_policy(self, denied=()):
        stops = [{"name": "stop", "tools": [tool], "effect": "deny"} for tool in denied]
        source = json.dumps({"rules": stops or RULES})
        assert self.manage("policy.set", "PUT", "policy", {"source": source}).accepted

    def check(self, history):
        super().check(history)
        self.uses = PermitHistory(self, self.run.sources.changes).uses


class PermitHistory(History):
    """Judges each use by the terms that were sent, and never by the stored permit."""

    def __init__(self, fleet, changes):
        self._fleet, self._place, self._versions, self.uses = fleet, 0, {}, Counter()
        super().__init__(changes)

    def _follow(self, change):
        self._place += 1
        super()._follow(change)
        for id in self._fleet.terms.keys() & self.proposals.keys() - self._versions.keys():
            if self.proposals[id].decision:
                self._versions[id] = self.workspace.policy_version

    def _propose(self, proposal):
        super()._propose(proposal)
        if proposal.decision != "auto_approved":
            return
        permit = proposal.policy.permit
        assert permit, "a call was approved by neither a rule nor a permit"
        given, terms = self.proposals[permit.id], self._fleet.terms[permit.id]
        self.uses[permit.id] += 1
        assert self.uses[permit.id] <= terms["calls"], "a permit's count was exceeded"
        assert (given.decided_by, given.token_id) == (permit.by, proposal.token_id)
        assert permit.by in self.members, "a permit outlived its giver"
        assert self._versions[permit.id] == proposal.policy.version, "a permit outlived its policy"
        ends = given.decided_at + timedelta(minutes=terms["minutes"])
        assert proposal.created_at < ends, "a permit was used after its time"
        assert self._place <= self._fleet.revoked.get(permit.id, self._place), (
            "a revoked permit was used"
        )
        cents = proposal.arguments["cents"]
        assert cents <= terms["at_most"].get("cents", cents), "a permit's limit was exceeded"
        assert permit.by in proposal.decisions[1].reason, "a use was logged without its giver"


def a_fleet_with_permits(run):
    run.fleet = PermittingFleet(run)
    run.fleet.play()
