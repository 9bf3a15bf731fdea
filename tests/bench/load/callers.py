"""Agents and reviewers, and the record that they keep of every answer."""

import json
import time
from collections import Counter, defaultdict, deque
from itertools import count
from random import Random

from tests.api.console.visitors import ORIGIN
from tests.bench.load.forge import ISSUES_EACH
from tests.bench.stack import rpc
from tests.connections.sets.tracker import update
from tests.harness.http import Client

WORKSPACE = "/api/console/workspaces/fleet"
# The policy holds a call for a person above this.
SMALL_CENTS = 500
ACCOUNTS = 500
# Each agent starts a call this often, on average, and each reviewer polls.
AGENT_SECONDS, POLL_SECONDS = 2.5, 2
PATIENCE_SECONDS = 120
# So many agents often ask for more than the policy approves, and reviewers give them permits.
SPENDERS, PERMITTED_CALLS, PERMITTED_CENTS = 4, 2, 900


class Record:
    def __init__(self):
        self.waits, self.statuses = defaultdict(list), Counter()
        self.problems = []
        # The proposal's id and status that each write was answered with, by its reference.
        self.writes = {}
        # The decision that each verdict was answered with, by its proposal's id.
        self.verdicts = defaultdict(list)
        # The proposals with which a permit was asked for, and the change sets that may be undone.
        self.permits, self.tasks = set(), deque(maxlen=5)


class Caller(Client):
    def __init__(self, functions, record, seed, headers=None, cookies=()):
        self.headers, self.cookies = {"host": "127.0.0.1:3000"} | (headers or {}), list(cookies)
        self._mcp, self._rest = functions["mcp"], functions["rest"]
        self.record, self.random = record, Random(seed)

    def until_answered(self, kind, send, expected=(200,)):
        """A 503 is retried as it says, with the same request. The wait includes the retries."""
        started = time.monotonic()
        while (reply := send()).status == 503 and time.monotonic() - started < PATIENCE_SECONDS:
            is_clean = "retry-after" in reply.headers and '"code":"busy"' in reply.text
            self.record.statuses["503" if is_clean else "unclean 503"] += 1
            time.sleep(int(reply.headers.get("retry-after", 1)))
        self.record.waits[kind].append(time.monotonic() - started)
        self.record.statuses[str(reply.status)] += 1
        if reply.status not in expected:
            self.record.problems.append(f"{kind}: {reply.status} {reply.text[:300]}")
        return reply


class Agent(Caller):
    """Odd ones use MCP, and even ones REST."""

    def __init__(self, functions, record, number, token):
        super().__init__(functions, record, number, {"authorization": f"Bearer {token}"})
        self._token, self._number, self._serial = token, number, count()
        self._latest = None

    def run(self, stopped):
        steps = {self.credit: 40, self.balance: 30, self.follow: 15, self.pay: 8, self.rates: 7}
        steps[self.task] = 2
        due = time.monotonic()
        while True:
            due = max(due + self.random.expovariate(1 / AGENT_SECONDS), time.monotonic())
            if stopped.wait(due - time.monotonic()):
                return
            self.random.choices(list(steps), steps.values())[0]()

    def credit(self):
        self._write("Write", "credit", lambda payment: payment | self._account())

    def pay(self):
        self._write("Connected write", "shop_pay", lambda payment: {"body": payment})

    def task(self):
        """A change set on two issues that nothing else changes, but an undo."""
        first = self._number * ISSUES_EACH + 2 * next(self._serial)

        def steps(payment):
            fields = {"title": payment["reference"], "cost": payment["cents"]}
            each = [update(number, **fields) for number in (first, first + 1)]
            return {"title": payment["reference"], "steps": each}

        if self._write("Change set", "propose_changes", steps, waiting=0.25) == "executed":
            self.record.tasks.append(self._latest)

    def balance(self):
        self._call("Read", "get_balance", self._account())

    def rates(self):
        self._call("Connected read", "shop_rates", {}, "upstream_error")

    def follow(self):
        if self._latest:
            self._call("Read", "get_proposal", {"proposal_id": self._latest})

    def _account(self):
        return {"account": f"a{self.random.randrange(ACCOUNTS)}"}

    def _write(self, kind, tool, shaped, waiting=0.05):
        """Some wait for a person. One in twenty is sent again, as if the answer was lost."""
        is_large = self.random.random() < (0.6 if self._number < SPENDERS else waiting)
        cents = self.random.randint(1, SMALL_CENTS) + SMALL_CENTS * is_large
        reference = f"{self._number}-{next(self._serial)}"
        arguments = shaped({"cents": cents, "reference": reference})
        for _ in range(1 + (self.random.random() < 0.05)):
            keyed = arguments | {"idempotency_key": reference}
            answer = self._call(kind, tool, keyed, "upstream_error", "failed", "rejected")
            self._latest, status = answer.get("proposal_id"), answer.get("proposal_status")
            first, _ = self.record.writes.setdefault(reference, (self._latest, status))
            if first != self._latest or not first:
                self.record.problems.append(f"{reference} was {first}, and then {answer}")
        return status

    def _call(self, kind, tool, arguments, *refusals):
        if self._number % 2:
            event = rpc(self._token, tool, arguments)
            reply = self.until_answered(kind, lambda: self.send(event))
            result = reply.json.get("result", {})
            answer = result.get("structuredContent") or _refusal_in(result)
        else:
            expected = 200, 202, 409, 424
            answer = self.until_answered(kind, lambda: self.tool(tool, **arguments), expected).json
        if answer.get("code") not in (None, *refusals):
            self.record.problems.append(f"{tool}: {answer}")
        return answer


def _refusal_in(result):
    return json.loads(result["content"][0]["text"]) if result else {"code": "none"}


class Reviewer(Caller):
    """Reviewers work on the same few proposals, so some verdicts come second."""

    def __init__(self, functions, record, number, cookies, shop, forge):
        super().__init__(functions, record, f"reviewer {number}", {"origin": ORIGIN}, cookies)
        self._shop, self._forge = shop, forge

    def run(self, stopped):
        seen = {}
        for turn in count():
            if stopped.wait(self.random.uniform(0.5, 1.5) * POLL_SECONDS):
                return
            poll = self._get("Poll", "/live", headers=seen, expected=(200, 304))
            seen = {"if-none-match": poll.headers.get("etag")}
            if poll.status == 200 and turn % 5:
                self._review()
            elif poll.status == 200:
                self._settle()
                self._undo()

    def _review(self):
        if not (id := self._pick("pending")):
            return
        shown = self._get("List or open", f"/proposals/{id}").json
        if shown["tool"] == "credit" and self._is_a_spenders(shown) and self.random.random() < 0.7:
            self.record.permits.add(id)
            terms = {"calls": PERMITTED_CALLS, "at_most": {"cents": PERMITTED_CENTS}}
            reply = self._post(f"/proposals/{id}/permit?digest={shown['digest']}", terms)
        elif self.random.random() < 0.8:
            reply = self._post(f"/proposals/{id}/approve?digest={shown['digest']}", {})
        else:
            reply = self._post(f"/proposals/{id}/reject", {"reason": "Too much."})
        if reply.status == 200:
            self.record.verdicts[id].append(reply.json["decision"])

    def _is_a_spenders(self, shown):
        agent, _, _ = shown["arguments"]["reference"].partition("-")
        return int(agent) < SPENDERS and shown["arguments"]["cents"] <= PERMITTED_CENTS

    def _undo(self):
        """Another reviewer may be undoing the same change set."""
        if tasks := list(self.record.tasks):
            route = f"{WORKSPACE}/proposals/{self.random.choice(tasks)}/undo"
            self.until_answered("Undo", lambda: self.post(route, {}), (200, 409))

    def _happened(self, shown):
        if shown["tool"] == "shop_pay":
            return shown["arguments"]["body"]["reference"] in self._shop.paid
        sent = next(step["arguments"] for step in shown["steps"] if step["status"] == "failed")
        return (sent["number"], sent["body"]["title"]) in self._forge.written

    def _settle(self):
        """Where an outcome is unknown, the reviewer looks it up in the other system."""
        if not (id := self._pick("attention")):
            return
        shown = self._get("List or open", f"/proposals/{id}").json
        if (shown["error"] or {}).get("code") == "delivery_unknown":
            answer = {"happened": self._happened(shown), "attempt": shown["attempt"]}
            self._post(f"/proposals/{id}/resolve", answer)
        else:
            self._post(f"/proposals/{id}/dismiss", {})

    def _pick(self, status):
        found = self._get("List or open", f"/inbox?status={status}&limit=20").json["proposals"]
        return self.random.choice(found[:5])["id"] if found else None

    def _get(self, kind, path, expected=(200,), **options):
        return self.until_answered(kind, lambda: self.get(WORKSPACE + path, **options), expected)

    def _post(self, path, body):
        return self.until_answered("Verdict", lambda: self.post(WORKSPACE + path, body), (200, 409))
