from dataclasses import replace

import pytest

from greenroom.base.aws.parameters import Parameters
from greenroom.gate.jobs.work import secret_parameter
from tests.cli.conftest import greenroom  # noqa: F401
from tests.compatibility.refunds import first_refunds_pack
from tests.harness.world import World
from tests.packs.board.show import Show
from tests.testing.payments import guides_pack, payment_service


class Shop:
    """A workspace with a refunds pack, its owner and an agent."""

    def __init__(self, config, pack, url):
        self.world = World(replace(config, packs=(pack,)))
        self.gate, self.clock = self.world.gate, self.world.clock
        self.owner = self.world.workspace("shop", ["refunds"])
        self.agent = self.world.agent(self.owner, name="helpdesk")
        self.point_at(url)
        Parameters(self.world.app.aws).put(secret_parameter(self.owner, "payments_key"), "key")

    def point_at(self, url):
        self.world.app.workspaces.change(self.owner, {"payments_url": url})

    def set_policy(self, source):
        self.world.app.workspaces.set_policy(self.owner, source)

    def refund(self, cents=600, order="A-1", **more):
        return self.world.call(self.agent, "refund_order", order_id=order, cents=cents, **more)

    def approved(self, *call):
        return self.gate.approve(self.owner, self.refund(*call)["proposal_id"]).id

    def proposal(self, id):
        return self.gate.look(self.owner, id)

    def ending(self, id, **delta):
        self.world.run_jobs(**delta)
        proposal = self.proposal(id)
        return proposal.error.code if proposal.error else proposal.status

    def listed(self, status):
        return [each["id"] for each in self.world.call(self.owner, "list_inbox", status=status)]


@pytest.fixture
def payments():
    with payment_service() as service:
        yield service


@pytest.fixture
def shop(emulator_config, payments):
    """With the guide's pack, whose orders are held in the payment service."""
    return Shop(emulator_config, guides_pack(), payments.url)


@pytest.fixture
def first_shop(emulator_config, payments):
    """With the first release's pack, which keeps a record of each refund and calls urlopen."""
    return Shop(emulator_config, first_refunds_pack(), payments.url)


@pytest.fixture
def show(world):
    return Show(world)


@pytest.fixture
def desk(world):
    """The owner and an agent of a workspace with the notes pack."""
    owner = world.workspace("desk", ["notes"])
    return owner, world.agent(owner, name="scribe")
