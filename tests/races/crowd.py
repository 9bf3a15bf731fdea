"""Many callers at once, through the real handlers, on MiniStack."""

import json
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from threading import Barrier

from tests.faults.invariants import state_agrees_with_the_log
from tests.harness.http import Client
from tests.harness.world import FakeClock, World

CALLERS = 32

_start = ContextVar("start")


class StillClock(FakeClock):
    """Pauses are real, but time stands still, so a slow machine runs out no deadline or minute."""

    def sleep(self, seconds):
        time.sleep(seconds)


class Server(World):
    """One container. The first write of each racing caller waits for all the others'."""

    def __init__(self, config):
        super().__init__(config, StillClock())
        self.app.aws.session.register("before-call.dynamodb", self._hold)
        self.http = Client(self.app, headers={"origin": config.url})

    def _hold(self, model, **_):
        if barrier := _start.get({}).pop(model.name, None):
            barrier.wait(60)


class Crowd(Server):
    def __init__(self, config, packs=("board",)):
        super().__init__(config)
        self.owner = self.workspace(packs=packs)
        self.agent_token = self.token(self.owner)
        link = self.app.people.owner_link().url.partition("#login=")[2]
        (cookie,) = self.http.post("/api/console/session", {"secret": link}).cookies
        self.http.cookies = [cookie.split(";")[0]]

    def race(self, caller, at="TransactWriteItems"):
        """Run `caller(number)` for each caller. All have read before any makes the write `at`."""
        barrier = Barrier(CALLERS)

        def run(number):
            _start.set({at: barrier})
            return caller(number)

        with ThreadPoolExecutor(CALLERS) as threads:
            return list(threads.map(run, range(CALLERS)))

    def post(self, url, body, token=None):
        return self.http.post(
            url, body, headers={"authorization": token and f"Bearer {token}"}
        ).json

    def by_agent(self, number, tool, /, **arguments):
        """Odd callers use REST, and even ones MCP."""
        if number % 2:
            return self.post(f"/api/v1/tools/{tool}", arguments, self.agent_token)
        bearer = {"authorization": f"Bearer {self.agent_token}"}
        reply = self.http.rpc("tools/call", {"name": tool, "arguments": arguments}, headers=bearer)
        if reply.status != 200:
            return reply.json
        return json.loads(reply.json["result"]["content"][0]["text"])

    def review(self, verdict, proposal_id, **body):
        return self.post(f"/api/console/workspaces/show/proposals/{proposal_id}/{verdict}", body)

    def look(self, route):
        return self.http.get(f"/api/console/workspaces/show/{route}").json

    def by_owner(self, tool, /, **arguments):
        return self.call(self.owner, tool, **arguments)

    def ideas(self, count):
        self.by_owner("set_submissions", open=True)
        texts = (f"Stunt {number}" for number in range(count))
        return [
            self.by_owner("create_challenge", text=t, authorDisplayName="A")["id"] for t in texts
        ]

    def playing(self):
        (id,) = self.ideas(1)
        self.by_owner("set_challenge_status", challengeId=id, status="approved")
        self.by_owner("start_challenge", challengeId=id)
        return id

    def attempts(self):
        return self.by_owner("get_board")["activeRound"]["attemptsUsed"]

    def lives(self):
        """Each proposal's transitions, once the chain, the lists and the counters are checked."""
        return state_agrees_with_the_log(self, self.owner)


def outcomes(answers):
    return Counter(answer.get("code", "ok") for answer in answers)
