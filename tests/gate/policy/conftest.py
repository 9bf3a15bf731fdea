from dataclasses import dataclass

import pytest

from greenroom.gate.storage.principal import Principal
from tests.harness.world import World


@dataclass
class Desk:
    """An agent that likes notes, and the owner who judges it. Each step takes a second."""

    world: World
    owner: Principal
    agent: Principal
    calls: int = 0

    def earned(self, spot_check=0.0, min_reviews=3, min_ratio=0.4):
        bar = {"min_reviews": min_reviews, "min_ratio": min_ratio, "spot_check": spot_check}
        return {"rules": [{"name": "trusted", "effect": "auto_approve", "earned": bar}]}

    def adopt(self, policy):
        self.world.app.workspaces.set_policy(self.owner, policy)

    def propose(self, tool="like", agent=None, **arguments):
        """The id of the new proposal if it is held, and None if it ran."""
        self.world.clock.advance(seconds=1)
        self.calls += 1
        result = self.world.call(agent or self.agent, tool, name=f"n{self.calls}", **arguments)
        return result["proposal_id"] if result["proposal_status"] == "pending" else None

    def judge(self, proposal_id, verdict="approve"):
        self.world.clock.advance(seconds=1)
        if verdict == "reject":
            return self.world.gate.reject(self.owner, proposal_id, "Not that one.")
        edits = {"times": 9} if verdict == "edit" else None
        return self.world.gate.approve(self.owner, proposal_id, edits)

    def review(self, *verdicts):
        return [self.judge(self.propose(), verdict).id for verdict in verdicts]

    def state(self):
        return self.world.gate.view(self.owner)


@pytest.fixture
def desk(world):
    owner = world.workspace("desk", ["notes"], "strict")
    return Desk(world, owner, world.agent(owner, name="scribe"))
