import heapq
from dataclasses import replace
from datetime import timedelta
from itertools import count

import pytest

from greenroom.api import worker
from greenroom.base.aws.queue import Queue
from greenroom.notifications.slack import settings
from tests.api.slack.stand_in import BOT_TOKEN, MAIN, SIGNING_SECRET, Slack
from tests.conftest import NOTES
from tests.harness.http import Client
from tests.harness.receiver import receiving
from tests.harness.world import World


class Team:
    """A workspace and its Slack, with the table's stream and the queue on the test's clock."""

    def __init__(self, world, slack):
        self.world, self.slack, self.http = world, slack, Client(world.app)
        self.owner = world.workspace("ops", ["notes"])
        self.agent = world.agent(self.owner, name="Sample agent")
        self.queue, self._order, self._streamed = [], count(), set()

    def connect(self, **changes):
        given = {"channel": MAIN, "bot_token": BOT_TOKEN, "signing_secret": SIGNING_SECRET}
        settings.connect(self.world.gate, self.owner, **given | changes)
        self.slack.messages.clear()
        self.wait()

    def person(self, email, role="reviewer", groups=(), **slack_fields):
        """Add them to both, and return their id in Slack."""
        self.world.app.members.add(self.owner, email, role, list(groups))
        return self.slack.member(email, **slack_fields)

    def propose(self, tool="write_note", **arguments):
        arguments = arguments or {"text": f"Note {next(self._order)}"}
        return self.world.call(self.agent, tool, **arguments)["proposal_id"]

    def posted(self, **arguments):
        """A new proposal's id and its message."""
        id = self.propose(**arguments)
        self.wait()
        return id, self.slack.messages[-1]

    def proposal(self, id):
        return self.world.call(self.owner, "get_proposal", proposal_id=id)

    def post(self, body, headers):
        return self.http.post("/slack/interactions", body=body, headers=headers)

    def send(self, payload):
        reply = self.post(*self.slack.signed(payload))
        assert (reply.status, reply.content) == (200, b"")
        self.wait()

    def click(self, user, message, label="Approve"):
        self.send(self.slack.click(user, message, label))

    def enqueue(self, body, delay=0):
        assert 0 <= delay <= 900
        due = self.world.clock.now() + timedelta(seconds=delay)
        heapq.heappush(self.queue, (due, next(self._order), body))

    def enqueue_at(self, body, moment):
        heapq.heappush(self.queue, (moment, next(self._order), body))

    def wait(self, seconds=5):
        clock = self.world.clock
        end = clock.now() + timedelta(seconds=seconds)
        self._stream()
        while self.queue and self.queue[0][0] <= end:
            due, _, body = heapq.heappop(self.queue)
            clock.time = max(clock.now(), due)
            self._work([{"messageId": "1", "body": body}])
            self._stream()
        clock.time = max(clock.now(), end)

    def _stream(self):
        scan = self.world.app.aws.client("dynamodb").scan(TableName=self.world.app.config.table)
        items = {
            (item["sk"]["S"], item["rev"]["N"]): item
            for item in scan["Items"]
            if item.get("kind") == {"S": "audit"}
            or '"slack.refresh"' in item.get("data", {}).get("S", "")
        }
        new = sorted(items.keys() - self._streamed)
        self._streamed |= items.keys()
        if new:
            self._work([{"dynamodb": {"NewImage": items[k], "SequenceNumber": k[0]}} for k in new])
            self._stream()

    def _work(self, records):
        reply = worker.handler(self.world.app)({"Records": records}, None)
        assert reply == {"batchItemFailures": []}


@pytest.fixture
def unconnected(emulator_config, monkeypatch):
    with receiving() as server:
        api = f"http://127.0.0.1:{server.port}/api/"
        world = World(replace(emulator_config, packs=NOTES, slack_api=api))
        team = Team(world, Slack(world.clock))
        server.answer = team.slack.answer
        monkeypatch.setattr(Queue, "send", team.enqueue)
        monkeypatch.setattr(Queue, "send_at", team.enqueue_at)
        yield team


@pytest.fixture
def team(unconnected):
    unconnected.wait()
    unconnected.connect()
    return unconnected
