"""A workspace with every pack, which holds each call for review, and ways to set its stage."""

from dataclasses import replace
from itertools import count
from random import Random

from greenroom.base.aws.parameters import Parameters
from greenroom.gate.jobs.work import secret_parameter
from greenroom.packs.outreach import mailbox
from tests.compatibility.refunds import first_refunds_pack
from tests.faults.wire import response
from tests.harness.in_process import snapshot
from tests.harness.world import World
from tests.packs.board.show import Show


class Scene(Show):
    """As for a `Show`, an attribute that is not defined here is a tool that the owner calls."""

    def __init__(self, config, payments):
        world = World(replace(config, packs=(first_refunds_pack(),)))
        self.world, self.clock, self.gate, self.app = world, world.clock, world.gate, world.app
        self.random, self._serial = Random(), count(1)
        self.payments, self.mail = payments, []
        self.app.aws.session.register("before-send.sesv2.SendEmail", self._mailed)
        self.owner = world.workspace("studio", self.app.catalogue.names, "strict")
        self.proposer = world.agent(self.owner)
        self.configure(payments_url=f"http://127.0.0.1:{payments.port}/")
        secret = secret_parameter(self.owner, "payments_key")
        Parameters(self.app.aws).put(secret, "made-up", secret=True)
        sender = mailbox.Connection(provider="ses", address="us@example.com")
        mailbox.connect(self.gate, self.owner, sender)
        self.ballot = self.held = None
        self._stages = {"empty": self._keep()}

    def seed(self, seed):
        self.random.seed(seed)
        self.gate.random.seed(seed)

    def stage(self, name):
        """Go to the stage that the method of this name sets. It is played once, and then copied."""
        if name not in self._stages:
            self._stages["empty"]()
            getattr(self, name)()
            self._stages[name] = self._keep()
        self._stages[name]()

    def _keep(self):
        restore_table, attributes = snapshot(self.app.config.table), dict(vars(self))
        now = self.clock.now()

        def restore():
            restore_table()
            vars(self).update(attributes)
            self.clock.time = now
            self.gate.cache.clear()

        return restore

    def pick(self, *choices):
        return self.random.choice(choices)

    def fresh(self, word):
        return f"{word}{next(self._serial)}"

    def tool(self, name):
        return self.app.catalogue.find(self.app.catalogue.names, name)

    def write_tools(self):
        return [tool for tool in self.app.catalogue.tools(self.app.catalogue.names) if tool.writes]

    def set_policy(self, *rules):
        self.app.workspaces.set_policy(self.owner, {"rules": [*rules]})

    def revoke(self):
        """The agent loses its token, and another takes its place."""
        self.app.tokens.revoke(self.owner, self.proposer.token_id)
        self.proposer = self.world.agent(self.owner)

    def propose(self, tool, arguments):
        key = {"idempotency_key": self.fresh("key")}
        self.held = self.world.call(self.proposer, tool, **arguments | key)["proposal_id"]
        return self.held

    def proposal(self, id):
        return self.get_proposal(proposal_id=id)

    def pending_list(self):
        """The ids that stay on the list once a person has looked at it."""
        ids = {each["id"] for each in self.list_inbox()}
        return ids - self.gate.expire_dead(self.owner, ids)

    @property
    def sent(self):
        """How many things have left Greenroom."""
        return len(self.mail) + len(self.payments.posts)

    def _mailed(self, request, **_):
        self.mail.append(request.body)
        return response({"MessageId": "1"})

    # The stages, each of which begins from an empty workspace.

    def collecting(self):
        self.set_submissions(open=True)
        self.ideas = [self.suggest(f"{self.fresh('Stunt ')} in 600s") for _ in range(3)]
        self.set_challenge_status(challengeId=self.ideas[0], status="queued")

    def moderating(self):
        self.collecting()
        self.ban_viewer(authorId="name:troll")

    def voting(self):
        self.collecting()
        terms = {"challengeIds": self.ideas, "durationSeconds": 900, "winnersCount": 2}
        self.ballot = self.open_vote(**terms)["id"]

    def ready(self):
        self.voting()
        self.close_vote(ballotId=self.ballot)

    def between_challenges(self):
        self.configure(autoNext=True, autoNextSeconds=300)
        self.ready()
        self.play(self.ideas[0], "chat_won")

    def playing(self):
        """The first idea has its result, and the second is under way."""
        self.ready()
        self.play(self.ideas[0], "chat_won")
        self.start_challenge(challengeId=self.ideas[1])
        self.clock.advance(seconds=11)

    def played(self):
        self.playing()
        self.resolve_challenge(challengeId=self.ideas[1], result="streamer_won")

    def complete(self):
        self.played()
        self.complete_round()

    def idea(self):
        return self.pick(*self.ideas)

    def challenge(self, id):
        return next((each for each in self.get_board()["challenges"] if each["id"] == id), {})

    def votes_come_in(self):
        ballot = self.get_board()["ballot"]
        self.ballot, favourite = ballot["id"], self.pick(*ballot["entries"])["challenge"]["id"]
        for _ in range(self.random.randint(1, 3)):
            self.vote(favourite, self.fresh("viewer"))

    def campaigning(self):
        """A new campaign and two new people, of whom the first is enrolled."""
        self.campaign = self.create_campaign(name="Fall", brief="Flasks.")["campaign"]["id"]
        self.people = [
            self.upsert_influencer(handle=handle, email=f"{handle}@example.com")["influencer"]
            for handle in (self.fresh("hiker"), self.fresh("cook"))
        ]
        self.enroll_influencer(**self.pair())

    def pair(self, which=0):
        return {"campaignId": self.campaign, "influencerId": self.people[which]["id"]}

    def person(self, handle):
        found = self.list_influencers(search=handle)["influencers"]
        return next((each for each in found if each["handle"] == handle), {})

    def selling(self):
        self.orders = [self.fresh("ORDER-"), self.fresh("ORDER-")]
