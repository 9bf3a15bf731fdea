"""Stories with no script: agents, reviewers and an admin act at random, in each other's way.

Whenever the dice hold up a call, the next of them acts in the middle of it, and meets faults too.
The verdict is left to `History` and to what the outside systems received.
"""

import json
from collections import Counter
from datetime import timedelta
from itertools import count

from greenroom.gate.model.proposal import APPROVALS
from tests.faults.errands import Letters, Payments, Refunds
from tests.faults.recovery import ROUNDS, recover

AGENTS, REVIEWERS = 3, ("ana", "bo", "cy")


def policy(cents, calls, others, denied):
    def budgeted(name, tool, **budget):
        budget |= {"per": "day"}
        return {"name": name, "tools": [tool], "effect": "auto_approve", "budget": budget}

    large = {"when": "arguments.cents >= `1000`", "reviewers": ["finance"], "approvals": 2}
    rules = [
        {"name": "large", "tools": ["pay_order"], "effect": "review", **large},
        budgeted("small", "pay_order", sum="arguments.cents", max=cents),
        *(budgeted("counted", tool, max=calls) for tool in others),
    ]
    stops = [{"name": "stop", "tools": [tool], "effect": "deny"} for tool in denied]
    return [*stops, *(rule for rule in rules if rule["tools"][0] not in denied)]


class Fleet:
    def __init__(self, run, *others):
        self.run, self.random = run, run.functions.dice.random
        self.others = [each.tool for each in others]
        self.errands = {each.tool: each for each in (Payments(run), *others)}
        app, owner = run.world.app, run.workspace
        self.tokens = [app.tokens.issue(owner, rate_limit=100_000) for _ in range(AGENTS)]
        run.expect(*["token.issue"] * AGENTS)
        self.browsers = {}
        for address in (f"{name}@example.com" for name in REVIEWERS):
            app.members.add(owner, address, "reviewer", ["finance"])
            self.browsers[address] = run.browser(app.people.link_for(owner, address))
        # The token, key and order of each call, and the proposals that agents were told of.
        self.sent, self.waiting, self.approved = [], [], []
        # For each call that met the daily cap, the stretch of the table's changes that it spanned.
        self.capped = []
        self._orders, self._left, self._caps = count(), 0, set()
        # The admin soon lifts whatever stops the agents, so that most of a run is work.
        self._stopped = self._full = False
        # Whether the last verdict left its proposal one approval short.
        self._halfway = False

    def play(self, actions=80):
        run, self._left = self.run, actions
        if self.random.random() < 0.2:  # So that the day's counts start again in the middle.
            run.clock.time = run.clock.now().replace(hour=23, minute=57)
        self.change_policy()
        self.change_cap()
        run.functions.rival, run.functions.depth = self.act, 2
        while self._left > 0:
            self.act()
            run.sources.run(self.random.choice((0, 0, 0, 1, 20)))
        run.functions.depth = 1
        self.resume()
        self.see_through()
        run.checks.append(self.check)

    def act(self):
        self._left -= 1
        self.run.maybe_open_lanes()
        weights = {
            self.propose: 50,
            self.reuse_a_key: 6,
            self.approve: 25 * bool(self.waiting),
            self.reject: 2 * bool(self.waiting),
            self.cancel: 3 * bool(self.approved),
            self.freeze: 2,
            self.deny: 1,
            self.resume: 40 * self._stopped,
            self.change_policy: 2,
            self.change_cap: 30 if self._full else 2,
            self.revoke: 1 * (len(self.tokens) > 1),
            self.remove_reviewer: 20 * self._halfway * (len(self.browsers) > 2),
            self.run.sources.run: 10,
        }
        (action,) = self.random.choices([*weights], [*weights.values()])
        (action if self._left >= 0 else self.run.sources.run)()

    # Agents.

    def propose(self, token=None, key=None):
        order = f"order-{next(self._orders)}"
        token, key = token or self.random.choice(self.tokens)[1], key or order
        tool = self.random.choice([*self.errands, *self.others])
        arguments = self.errands[tool].arguments(order)
        self.sent.append((token, key, arguments[self.errands[tool].subject]))
        start = self.run.sources.place()
        answer = self.run.agent_with(token, key, tool, arguments)
        if answer.get("code") == "daily_cap":
            self.capped.append(range(start, self.run.sources.place() + 1))
            self._full = True
        if status := answer.get("proposal_status"):
            (self.waiting if status == "pending" else self.approved).append((tool, answer))

    def reuse_a_key(self):
        """For another order, as a confused agent would. The first call may still be under way."""
        self.propose(*self.sent[-1][:2] if self.sent else ())

    # Reviewers.

    def approve(self):
        tool, _ = entry = self.random.choice(self.waiting[-3:])
        edit = tool == "pay_order" and self.random.random() < 0.15
        self.decide("approve", entry, {"cents": self.random.choice((900, 1500))} if edit else {})

    def reject(self):
        self.decide("reject", self.random.choice(self.waiting), {"reason": "No."})

    def decide(self, verdict, entry, body):
        address = self.random.choice([*self.browsers])
        # The last to act goes last, and so is the one whom the admin removes.
        browser = self.browsers[address] = self.browsers.pop(address)
        answer = recover(self.run, verdict, entry[1], browser, **body).answer
        status = answer.get("status") or answer.get("details", {}).get("status", "pending")
        if status != "pending" and entry in self.waiting:
            self.waiting.remove(entry)
            self.approved.append(entry)
        self._halfway = status == "pending" and bool(answer.get("approvals"))

    def cancel(self):
        recover(self.run, "cancel", self.approved[-1][1])

    # The admin.

    def manage(self, action, method, route, body=None):
        return self.run.owner(action, method, route, body, logged=False)

    def freeze(self):
        self.manage("workspace.freeze", "PUT", "freeze", {})
        self._stopped = True

    def deny(self):
        self.change_policy(denied=[self.random.choice([*self.errands])])
        self._stopped = True

    def resume(self):
        self._stopped = False
        self.manage("workspace.unfreeze", "DELETE", "freeze")
        self.change_policy()

    def change_policy(self, denied=()):
        cents, calls = self.random.choice((1000, 2500, 6000)), self.random.choice((3, 8, 20))
        source = json.dumps({"rules": policy(cents, calls, self.others, denied)})
        assert self.manage("policy.set", "PUT", "policy", {"source": source}).accepted

    def change_cap(self):
        self._full = False
        wanted = len(self.sent) + self.random.choice((3, 12, 100))
        # Setting the value that it has is no change, and is not logged.
        self._caps.add(cap := next(each for each in count(wanted) if each not in self._caps))
        self.run.configure(daily_cap=cap)

    def revoke(self):
        token, _ = self.tokens.pop()
        assert self.manage("token.revoke", "DELETE", f"tokens/{token.id}").accepted

    def remove_reviewer(self):
        address, _ = self.browsers.popitem()
        self.manage("person.remove", "POST", "people/remove", {"address": address})

    # Afterwards.

    def effects(self, tool, arguments):
        errand = self.errands[tool]
        return errand.effects(arguments[errand.subject])

    def see_through(self):
        """A careful person settles each doubt by asking the outside system, and retries once."""
        run, retried = self.run, set()
        for _ in range(ROUNDS):
            run.settle()
            busy = False
            for each in run.read("list_inbox", status="attention", limit=200):
                id = each["id"]
                if each["error"]["code"] == "delivery_unknown":
                    happened = bool(self.effects(each["tool"], each["arguments"]))
                    attempt = each["attempt"]
                    recover(run, "resolve", {"proposal_id": id}, happened=happened, attempt=attempt)
                elif id in retried:
                    continue
                else:
                    retried.add(id)
                    recover(run, "retry", {"proposal_id": id})
                busy = True
            if run.read("list_inbox", status="unfinished"):
                run.wait_until(run.clock.now() + timedelta(minutes=5))
            elif not busy:
                return
        raise AssertionError("a proposal had no way forward")

    def check(self, history):
        orders = Counter()
        for proposal in history.proposals.values():
            effects = self.effects(proposal.tool, proposal.arguments)
            assert proposal.status not in APPROVALS, "an approved proposal never ended"
            assert effects <= 1, "an outside effect happened twice"
            assert effects == (proposal.status == "executed"), "an outcome is not what happened"
            orders[proposal.arguments[self.errands[proposal.tool].subject]] += 1
        keys = Counter()
        for token, key, order in self.sent:
            keys[token, key] += orders[order]
        assert max(keys.values(), default=0) <= 1, "one key made two proposals"
        for stretch in self.capped:
            assert history.capped.intersection(stretch), "a call was refused below the daily cap"


def a_fleet(run):
    Fleet(run).play()


def a_fleet_behind_a_connection(run):
    Fleet(run, Refunds(run)).play()


def a_fleet_that_sends_mail(run):
    Fleet(run, Letters(run, 25)).play(25)
