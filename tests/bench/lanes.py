"""How many keyed writes one workspace commits a second, without lanes and with them."""

import json
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import count
from statistics import quantiles

from greenroom.access import freeze
from greenroom.api import mcp
from greenroom.app import App
from greenroom.gate.audit import log
from greenroom.gate.audit.verification import verify
from greenroom.gate.limits.budget_use import budget_use
from tests.bench.network import Network
from tests.bench.report import Figure, table
from tests.bench.simulated_account import Account
from tests.bench.simulated_time import SimulatedTime
from tests.bench.stack import rpc
from tests.harness.memory.aws import CONFIG, Memory

AGENTS, CONNECTED_AGENTS, SECONDS = 64, 64, 10
ORDERS = replace(CONFIG, packs=("tests.gate.storage.lanes.orders",))
POLICY = "rules: [{name: small, effect: auto_approve, budget: {max: 1000000, per: day}}]"


class Fleet:
    """Agents that each have a container of their own, and pay on a new order with every call."""

    def __init__(self, agents, *, lanes):
        self.clock = SimulatedTime()
        self.memory = Memory(self.clock)
        self.network = Network(self.clock, self.memory.table)
        self.app = self._container()
        self.owner = self.app.workspaces.create(
            "shop", ["orders"], POLICY, lanes=lanes, daily_cap=1_000_000
        )
        issued = (self.app.tokens.issue(self.owner, rate_limit=100_000) for _ in range(agents))
        self.tokens = [text for _, text in issued]
        self.paid, self.answers, self._orders = {}, Counter(), count()

    def _container(self):
        self.memory.attach((app := App(ORDERS, self.clock)).aws, self.network)
        return app

    def work(self, token):
        handle = mcp.handler(self._container())
        while True:
            order, started = str(next(self._orders)), self.clock.seconds
            reply = handle(rpc(token, "pay", {"order": order, "idempotency_key": order}), None)
            body = json.loads(reply["body"])
            answer = json.loads(body["result"]["content"][0]["text"]) if "result" in body else body
            self.answers[code := answer.get("code", "paid")] += 1
            if code == "denied":
                return
            if code == "paid":
                self.paid[order] = started, self.clock.seconds

    def watch(self):
        """Let them settle, count for a while, and then freeze the workspace under them."""
        self.clock.sleep(3)
        before, start = self.network.counted.copy(), self.clock.seconds
        self.clock.sleep(SECONDS)
        counted, end = self.network.counted - before, self.clock.seconds
        freeze.freeze(self.app.gate, self.owner, freeze.FreezeRequest())
        return counted, start, end, self.clock.seconds - end

    def run(self):
        agents = [partial(self.work, token) for token in self.tokens]
        counted, start, end, frozen = self.clock.together([self.watch, *agents])[0]
        self._check()
        waits = [ended - started for started, ended in self.paid.values() if start <= ended < end]
        percentiles = quantiles(waits, n=100)
        return {
            "Writes a second": round(len(waits) / (end - start)),
            "Median, ms": round(percentiles[49] * 1e3),
            "99th percentile, ms": round(percentiles[98] * 1e3),
            "Transactions a write": round(counted["transactions"] / len(waits), 2),
            "Write units a write": round(1 + counted["write_units"] / len(waits)),
            "Throttled": counted["ThrottlingError"],
            "503s": self.answers["busy"],
            "A freeze takes, ms": round(frozen * 1e3),
        }

    def _check(self):
        state = self.app.gate.view(self.owner)
        assert self.answers.keys() <= {"paid", "denied", "busy"}, self.answers
        assert self.app.gate.call(self.owner, "list_orders") == dict.fromkeys(self.paid, 1)
        assert [each.used for each in budget_use(state)] == [len(self.paid)]
        assert verify(state).ok
        steps = [(row.tool, row.transition) for row in log.rows(state)]
        assert ("pay", "executed") not in steps[steps.index(("workspace.freeze", "executed")) :]


def connected_writes():
    """How many a second reach an upstream that takes 100 ms, and have their outcome recorded."""
    account, done = Account(quota=1000), []
    app, clock, names = account.app, account.clock, count()
    app.workspaces.create("shop", [], POLICY, lanes=True, daily_cap=1_000_000)
    account.connect("shop", "notes")
    owner = app.workspaces.owner("shop")

    def work(token):
        call = account.agent(token)
        while account.is_open:
            name = str(next(names))
            answer = call("notes_add", name=name, idempotency_key=name)
            done.append((answer.get("proposal_status"), clock.seconds))

    def watch():
        clock.sleep(3)
        start = clock.seconds
        clock.sleep(SECONDS)
        account.is_open = False
        return sum(status == "executed" and at >= start for status, at in done) / SECONDS

    tokens = [app.tokens.issue(owner, rate_limit=100_000)[1] for _ in range(CONNECTED_AGENTS)]
    rate = clock.together([watch, *(partial(work, it) for it in tokens), *account.triggers()])[0]
    arrived = Counter(name for _, name, _ in account.arrived)
    assert max(arrived.values()) == 1
    assert len(arrived) >= sum(status == "executed" for status, _ in done)
    assert verify(app.gate.view(owner)).ok
    return rate


def measure():
    runs = {
        (lanes, agents): Fleet(agents, lanes=lanes).run()
        for lanes, agents in ((False, 4), (False, AGENTS), (True, 4), (True, AGENTS))
    }
    busiest = runs[True, AGENTS]
    table(
        ["Lanes", "Agents", *busiest],
        [("on" if on else "off", agents, *run.values()) for (on, agents), run in runs.items()],
    )
    return [
        Figure("Keyed writes a second with lanes", busiest["Writes a second"], at_least=200),
        Figure("Connected writes a second with lanes", connected_writes(), at_least=150),
    ]
