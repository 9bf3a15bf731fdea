from dataclasses import replace
from itertools import count

import pytest

from greenroom import Refusal
from greenroom.gate.audit.verification import verify
from greenroom.gate.storage.head import LANES, lane_for
from tests.harness.memory.aws import CONFIG, Memory
from tests.harness.world import World

PACKS = ("tests.gate.storage.lanes.orders",)


def order_in(lane):
    return next(str(number) for number in count() if lane_for(str(number)) == lane)


ORDERS = [order_in(lane) for lane in range(1, LANES)]
A, B, C = ORDERS[:3]


class Shop(World):
    """A workspace with lanes, in which a test decides what comes between a plan and its commit."""

    def __init__(self, **basics):
        super().__init__(replace(CONFIG, packs=PACKS))
        self.memory, self._meanwhile, self.commits = Memory(self.clock), [], []
        self.memory.attach(self.app.aws, self._around)
        self.owner = self.workspace("shop", ["orders"], "open", **basics)
        self.payer = self.agent(self.owner)

    def _around(self, service, operation, request, send):
        self.calls.append(operation)
        if operation == "transact_write_items":
            if self._meanwhile:
                self._meanwhile.pop()()
            self.commits.append(request["TransactItems"])
        return send(request)

    def meanwhile(self, act):
        """Do this just before the next commit arrives."""
        self._meanwhile.append(act)

    def pay(self, order, tool="pay", **arguments):
        """The proposal's status, or the code that the call was refused with."""
        try:
            return self.call(self.payer, tool, order=order, **arguments)["proposal_status"]
        except Refusal as refusal:
            return refusal.code

    def paid(self):
        return self.call(self.owner, "list_orders")

    def set(self, **changes):
        self.app.workspaces.change(self.owner, changes)

    def set_rule(self, rule):
        self.app.workspaces.set_policy(self.owner, f"rules: [{{name: only, {rule}}}]")

    def state(self):
        return self.gate.view(self.owner)

    def verify(self, checkpoint=None):
        return verify(self.state(), checkpoint)


@pytest.fixture
def shop():
    shop = Shop(lanes=True)
    # The first commit of each lane also draws its allowance and learns the workspace's revision.
    for order in ORDERS:
        shop.pay(order, amount=0)
    yield shop
    assert shop.verify().ok
