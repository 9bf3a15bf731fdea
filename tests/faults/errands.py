"""What a fleet's agents ask for. Each call has its own `subject`, whose effects are counted."""

from tests.faults.connected import DESCRIPTION, Orders, connect
from tests.packs.outreach.post_office import PASSWORD, USER


class Payments:
    tool, subject = "pay_order", "order"

    def __init__(self, run):
        self.bank, self.random = run.bank, run.functions.dice.random

    def arguments(self, order):
        cents, wait = self.random.choice((100, 300, 700, 2000)), self.random.choice((0, 0, 30))
        return {"order": order, "cents": cents, "after_seconds": wait}

    def effects(self, order):
        return self.bank.paid[order]


class Refunds:
    tool, subject = "shop_refund", "id"

    def __init__(self, run):
        self.api = Orders(run)
        connect(run, description=DESCRIPTION, base_url=self.api.url)

    def arguments(self, order):
        return {"id": order, "body": {"refunded": True}}

    def effects(self, order):
        return self.api.written[order]


class Letters:
    tool, subject = "generate_dm", "influencerId"

    def __init__(self, run, most):
        self.run = run
        smtp = {"provider": "smtp", "host": "127.0.0.1", "port": run.office.port}
        way = run.functions.dice.random.choice([smtp | {"password": PASSWORD}, {"provider": "ses"}])
        assert run.owner("mail.connect", "PUT", "mailbox", {"address": USER} | way).accepted
        self.campaign = run.person("create_campaign", name="Fall", brief="Flasks.")["campaign"][
            "id"
        ]
        rows = [{"handle": f"fan{n}", "email": f"fan{n}@example.com"} for n in range(most)]
        run.person("import_influencers", rows=rows)
        listed = run.read("list_influencers", perPage=most)["influencers"]
        self.addresses = {each["id"]: each["email"] for each in listed}
        self.unused = [*self.addresses]
        run.person("enroll_influencer", campaignId=self.campaign, influencerIds=self.unused)

    def arguments(self, order):
        return {"influencerId": self.unused.pop(), "campaignId": self.campaign}

    def effects(self, influencer):
        return sum(each["To"] == self.addresses[influencer] for each in self.run.mail)
