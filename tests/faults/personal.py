"""Stories of personal connections, whose systems note whose key each request has.

Those who approve and undo have keys too, so a request made as the wrong person would succeed.
"""

from collections import defaultdict
from contextlib import contextmanager
from unittest.mock import patch

from greenroom.connections.admin.setup import NewConnection, Setup
from greenroom.upstream.address_keys import DECOY
from tests.faults import change_sets
from tests.faults.errands import Refunds
from tests.faults.fleet import Fleet

SPONSORS = [f"{name}@example.com" for name in ("dee", "eli", "fay")]
WRONG_KEY = "a request had another person's credential"


class People:
    def __init__(self, run):
        self.run, self.browsers, self._holders = run, {"owner": None}, {}
        # Each request to a personal connection, with the person whose key it had.
        self.requests = []
        for address in SPONSORS:
            run.world.app.members.add(run.workspace, address, "reviewer")
            link = run.world.app.people.link_for(run.workspace, address)
            self.browsers[address] = run.browser(link)

    @contextmanager
    def connecting(self):
        """Each system that starts meanwhile is watched, and each connection is personal."""
        listen, add = self.run.cloud.listen, Setup.add

        def watched(answer):
            def noted(request):
                headers = {name.lower(): it for name, it in request.headers.items()}
                # A read is repeated with a made-up key, to learn whether the system checks keys.
                if (key := headers.get("authorization")) != f"Bearer {DECOY}" or request.body:
                    self.requests.append((self._holders.get(key), request))
                return answer(request)

            return listen(noted)

        def personal(setup, caller, wanted):
            fields = wanted.model_dump(exclude_unset=True)
            added = add(setup, caller, NewConnection(**fields, personal=True))
            with patch.object(self.run.functions.dice, "rate", 0):
                for person in self.browsers:
                    assert self.give_key(person, wanted.name).accepted
            return added

        with patch.object(self.run.cloud, "listen", watched), patch.object(Setup, "add", personal):
            yield

    def give_key(self, person, name):
        self._holders[key := f"Bearer key-{len(self._holders)}"] = person
        body = {"login": {"headers": {"Authorization": key}}}
        return self.own("give a key", "PUT", person, name, body)

    def own(self, action, method, person, name, body=None):
        route, browser = f"my-connections/{name}", self.browsers[person]
        return self.run.owner(action, method, route, body, logged=False, browser=browser)

    def token(self, sponsor):
        self.run.expect("token.issue")
        tokens = self.run.world.app.tokens
        return tokens.issue(self.run.workspace, rate_limit=100_000, sponsor=sponsor)


def tasks_made_as_a_sponsor(run):
    """The owner approves, retries and undoes them."""
    people = People(run)
    with people.connecting():
        team = change_sets.Team(run, runners=False)
    run.token = people.token(SPONSORS[0])[1]
    people.requests.clear()

    def check(_):
        assert {holder for holder, _ in people.requests} == {SPONSORS[0]}, WRONG_KEY

    run.checks.append(check)
    for task in change_sets.TASKS:
        task(team)


class PersonalFleet(Fleet):
    """Meanwhile people replace their keys and disconnect, and tokens get other sponsors."""

    def __init__(self, run):
        self.people = People(run)
        with self.people.connecting():
            super().__init__(run, Refunds(run))
        with patch.object(run.functions.dice, "rate", 0):
            self.people.browsers |= self.browsers
            for reviewer in self.browsers:
                assert self.people.give_key(reviewer, "shop").accepted
        self.tokens = [self.people.token(sponsor) for sponsor in SPONSORS]
        # Each token's sponsors, and the place among them of the last that was acknowledged.
        self._sponsors = {text: [token.sponsor] for token, text in self.tokens}
        self._settled, self._first, self._changing = defaultdict(int), {}, False
        self._disconnected = []

    def act(self):
        if self._left > 0 and self.random.random() < 0.08 + 0.3 * bool(self._disconnected):
            usual = self.replace_a_key, self.replace_a_key, self.disconnect, self.change_sponsor
            (self.replace_a_key if self._disconnected else self.random.choice(usual))()
        super().act()

    def replace_a_key(self):
        person = self._disconnected.pop() if self._disconnected else self.random.choice(SPONSORS)
        self.people.give_key(person, "shop")

    def disconnect(self):
        self.people.own("disconnect", "DELETE", person := self.random.choice(SPONSORS), "shop")
        self._disconnected.append(person)

    def change_sponsor(self):
        """One change at a time, so that their order is known."""
        if self._changing:
            return
        token, text = self.random.choice(self.tokens)
        self._sponsors[text].append(sponsor := self.random.choice(SPONSORS))
        with patch.object(self, "_changing", True):
            call = self.manage("token.set", "PATCH", f"tokens/{token.id}", {"sponsor": sponsor})
        if call.accepted:
            self._settled[text] = len(self._sponsors[text]) - 1

    def propose(self, token=None, key=None):
        token = token or self.random.choice(self.tokens)[1]
        self._first[len(self.sent)] = self._settled[token]
        super().propose(token, key)

    def check(self, history):
        super().check(history)
        sponsors = {
            order: self._sponsors[token][self._first[place] :]
            for place, (token, _, order) in enumerate(self.sent)
        }
        for holder, request in self.people.requests:
            if request.path.startswith("/orders/"):
                assert holder in sponsors[request.path.split("/")[2]], WRONG_KEY
            if request.body:
                proposal = history.proposals[request.headers["idempotency-key"][:36]]
                assert holder == proposal.proposal_data["acts_as"], WRONG_KEY


def a_fleet_with_personal_credentials(run):
    run.fleet = PersonalFleet(run)
    run.fleet.play()
