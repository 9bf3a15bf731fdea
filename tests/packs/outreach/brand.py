"""A workspace with one campaign, and the steps that most outreach tests take in it."""

from contextlib import contextmanager

import pytest

from greenroom import Plan, Refusal
from greenroom.packs.outreach import mailbox
from tests.packs.outreach.post_office import PASSWORD, USER


@contextmanager
def refused(code, match=None):
    with pytest.raises(Refusal, match=match) as caught:
        yield
    assert caught.value.code == code


class Steps:
    """Steps that need only tools, which a subclass calls with `by_agent` and `by_owner`."""

    def new_campaign(self, **fields):
        fields = {"name": "Autumn", "brief": "Show the flask outdoors."} | fields
        return self.by_owner("create_campaign", **fields)["campaign"]["id"]

    def add(self, handle="hiker", **fields):
        return self.by_owner("upsert_influencer", handle=handle, **fields)["influencer"]["id"]

    def enrolled(self, handle="hiker", **fields):
        """The ids that name a new influencer's draft."""
        id = self.add(handle, **{"email": f"{handle}@example.com"} | fields)
        pair = {"influencerId": id, "campaignId": self.campaign}
        self.by_owner("enroll_influencer", **pair)
        return pair

    def propose(self, pair, **options):
        return self.by_agent("generate_dm", **pair, **options)["proposal_id"]

    def proposal(self, id):
        return self.by_agent("get_proposal", proposal_id=id)

    def standing(self, pair):
        return self.by_agent("get_influencer", influencerId=pair["influencerId"])["enrollments"][0]

    def handles(self, **filters):
        return [
            each["handle"] for each in self.by_agent("list_influencers", **filters)["influencers"]
        ]

    def deliveries(self, state):
        return self.by_owner("list_deliveries", state=state)["deliveries"]


class Brand(Steps):
    def __init__(self, world, id="brand"):
        self.world = world
        self.owner = world.workspace(id, ["outreach"])
        self.agent = world.agent(self.owner)
        self.campaign = self.new_campaign()

    def by_agent(self, tool, **arguments):
        return self.world.call(self.agent, tool, **arguments)

    def by_owner(self, tool, **arguments):
        return self.world.call(self.owner, tool, **arguments)

    def approve(self, proposal_id, **edits):
        return self.world.gate.approve(self.owner, proposal_id, edits)

    def approved(self, pair, **edits):
        return self.approve(self.propose(pair), **edits).id

    def reject(self, proposal_id, reason="Too stiff."):
        self.world.gate.reject(self.owner, proposal_id, reason)

    def set_policy(self, policy):
        self.world.app.workspaces.set_policy(self.owner, policy)

    def connect(self, office=None, **fields):
        login = office and {"host": "127.0.0.1", "port": office.port, "password": PASSWORD}
        given = {
            "provider": "smtp" if office else "ses",
            "address": USER,
            **(login or {}),
            **fields,
        }
        return mailbox.connect(self.world.gate, self.owner, mailbox.Connection(**given))

    def store(self, record):
        self.world.gate.commit(self.owner, "test", lambda _: Plan(save=[record]))

    def stored(self):
        """Every item of the workspace, as text."""
        return str(list(self.world.gate.view(self.owner).table.scan()))
