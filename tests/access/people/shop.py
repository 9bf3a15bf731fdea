"""A shop under the policy that the manual shows, with people to review its refunds."""

import re
from pathlib import Path

from tests.access.people.payouts import Paid

PACKS = ("tests.access.people.payouts",)
[POLICY] = re.findall(r"```yaml\n(.*?)```", Path("docs/reviewers/people.md").read_text(), re.DOTALL)
STAFF = {
    "ana": ("reviewer", "finance"),
    "bo": ("reviewer", "finance"),
    "cy": ("reviewer", "finance"),
    "lee": ("reviewer", "leads"),
    "sam": ("reviewer",),
    "ada": ("admin",),
}


class Shop:
    def __init__(self, world):
        self.world, self.gate = world, world.gate
        self.owner = world.workspace("shop", ["payouts"])
        for name, standing in STAFF.items():
            self.add(name, *standing)
        self.set_policy(POLICY)
        self.agent = world.agent(self.owner)

    def add(self, name, role, *groups):
        self.world.app.members.add(self.owner, f"{name}@example.com", role, groups)

    def remove(self, name):
        self.world.app.members.remove(self.owner, f"{name}@example.com")

    def set_policy(self, source):
        self.world.app.workspaces.set_policy(self.owner, source)

    def person(self, name):
        if name == "owner":
            return self.owner
        return self.world.app.members.principal(self.owner.workspace, f"{name}@example.com", None)

    def propose(self, cents, agent=None, **arguments):
        agent = agent or self.agent
        return self.world.call(agent, "refund_order", cents=cents, **arguments)["proposal_id"]

    def approve(self, name, id, digest=None, **edits):
        return self.gate.approve(self.person(name), id, edits, digest)

    def count(self, id):
        """As the agent sees it: the status, who has approved, and how many must."""
        seen = self.world.call(self.agent, "get_proposal", proposal_id=id)
        names = [each["by"].removesuffix("@example.com") for each in seen["approvals"]]
        return seen["status"], names, seen["approvals_needed"]

    def paid(self):
        return sum(each.cents for each in self.gate.view(self.owner).query(Paid.within()))
