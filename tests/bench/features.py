"""What connections, OAuth and Slack use: each request, and all that it makes the worker do."""

import time
from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import count

from greenroom.api.slack import interactions
from greenroom.cli.local.lambda_api import ColdFunction, lambda_api
from greenroom.connections.admin.setup import NewConnection, Setup
from greenroom.upstream.runner.protocol import IDLE_SECONDS
from tests.access.oauth.application import Application
from tests.api.console.visitors import signed_in
from tests.bench import slack as chat
from tests.bench.model import AUTOMATIC, CLICK, FORWARDED, POLL, POSTED, REFRESH, SENT, SIGN_IN
from tests.bench.stack import request, rpc
from tests.bench.units import Meter
from tests.upstream.fakes import Mcp, serving, tool

# A runner's poll writes only now and then, so these figures are means.
REPEATS = 21


class FullMeter(Meter):
    """Also follows queued messages, schedules and calls of the connections function."""

    def __init__(self, world):
        super().__init__(world)
        self.world, self.total = world, Counter()
        self._slack, self._connections = interactions.handler(world.app), None
        self._records, self._messages = [], []
        world.app.aws.session.register("before-parameter-build", self._follow)

    def visit(self, event, context=None):
        """Hand an event to its function, and add what that used to the total."""
        used, reply = self.send(event)
        self.total.update(used)
        self._records += self.stream
        return reply

    def through(self, client):
        client._handler = lambda path: self.visit
        return client

    def settle(self):
        """Run the worker until nothing is left, with each commit and message on its own."""
        clock = self.world.clock
        while self._records or self._messages:
            if self._records:
                record = {"dynamodb": {"NewImage": self._records.pop(0), "SequenceNumber": "1"}}
            else:
                due, body = min(self._messages)
                self._messages.remove((due, body))
                # The daily look at a connection's tools is no part of any request.
                if due > clock.now() + timedelta(minutes=20):
                    continue
                clock.time, record = max(due, clock.now()), {"messageId": "1", "body": body}
                self.total["queue_requests"] += 3  # Send, receive and delete.
            self.visit({"Records": [record]})

    def take(self):
        self.settle()
        used, self.total = self.total, Counter()
        return used

    def connections_function(self, event, context):
        self._connections = self._connections or ColdFunction(self.world.app.config)
        started = time.process_time()
        reply = self._connections(event, context)
        # Its caller is billed for waiting, so its time and the upstream's count twice.
        cpu, outside = time.process_time() - started, event["action"] != "validate"
        self.used.update(invocations=1, cpu=2 * cpu, outside_calls=2 * outside)
        return reply

    def _handler(self, path):
        return self._slack if path == "/slack/interactions" else super()._handler(path)

    def _follow(self, params, model, **_):
        if model.name == "SendMessage":
            due = self.world.clock.now() + timedelta(seconds=params["DelaySeconds"])
            self._messages.append((due, params["MessageBody"]))
        elif model.name == "CreateSchedule":
            due = datetime.fromisoformat(params["ScheduleExpression"][3:-1]).replace(tzinfo=UTC)
            self._messages.append((due, params["Target"]["Input"]))
            self.used["schedules"] += 1


def connections(world, meter, person, upstream):
    setup, serial = Setup(world.gate, world.app.tokens, world.app.upstream), count()
    setup.add(world.workspace("ops", []), NewConnection(name="notes", mcp=upstream.url))
    owner = world.app.workspaces.owner("ops")
    _, key = setup.add(owner, NewConnection(name="private", runner=True))
    token = world.token(owner)

    def propose():
        # A write that repeats an earlier one costs two reads more, to say so.
        number = next(serial)
        meter.visit(rpc(token, "notes_add", {"n": number, "idempotency_key": f"{number:036}"}))

    def write():
        propose()
        [pending] = world.call(owner, "list_inbox")
        # On AWS the two requests are in different functions, which share no memory.
        world.gate.cache.pop(last_commit := f"last-commit#{owner.workspace.scope}")
        person.post(f"/api/console/workspaces/ops/proposals/{pending['id']}/approve")
        world.gate.cache.pop(last_commit)

    def poll():
        world.clock.advance(seconds=IDLE_SECONDS)
        meter.visit(request(key, "POST", "/api/v1/runner/poll", {"runner": "a" * 32}))

    yield FORWARDED, lambda: meter.visit(rpc(token, "notes_look"))
    yield SENT, write
    world.app.workspaces.set_policy(owner, "rules: [{name: all, effect: auto_approve}]")
    yield AUTOMATIC, propose
    assert Counter(call["name"] for call in upstream.calls) == {"look": REPEATS, "add": 2 * REPEATS}
    yield POLL, poll


def oauth(world, meter, person):
    application, tokens = Application(world), {}
    meter.through(application.http)

    def sign_in():
        world.clock.advance(minutes=1)
        application.authorize()
        application.shown_to(person)
        tokens.update(application.connect(person))

    def refresh():
        world.clock.advance(minutes=1)
        tokens.update(application.refresh(tokens).json)

    yield SIGN_IN, sign_in
    yield REFRESH, refresh
    assert application.works(tokens)


def slack_review(world, meter, slack):
    owner, serial = world.workspace("team", ["board"], "strict"), count()
    reviewer, token = chat.connect(world, owner, slack), world.token(owner)

    def propose():
        name = {"name": f"Round {next(serial)}", "idempotency_key": f"{next(serial):036}"}
        meter.visit(rpc(token, "set_round_name", name))

    def click():
        propose()
        meter.take()
        slack.calls.clear()
        meter.visit(chat.approval(slack, reviewer))

    yield POSTED, propose
    yield CLICK, click
    assert "Approved by" in slack.messages[-1].words


def measure():
    """Each kind's mean use. The first of each is cold, and is left out."""
    tools = [tool("look", annotations={"readOnlyHint": True}), tool("add")]
    kinds = {}
    with (
        lambda_api(lambda *invocation: meter.connections_function(*invocation)) as function,
        chat.stack_with_slack(AWS_ENDPOINT_URL_LAMBDA=function) as (world, _, slack),
        serving(Mcp(tools=tools)) as upstream,
    ):
        meter = FullMeter(world)
        person = meter.through(signed_in(world, world.app.people.owner_link()))
        for part in (
            connections(world, meter, person, upstream),
            oauth(world, meter, person),
            slack_review(world, meter, slack),
        ):
            for kind, act in part:
                runs = []
                for _ in range(REPEATS):
                    slack.calls.clear()
                    act()
                    runs.append(meter.take() + Counter(outside_calls=len(slack.calls)))
                total = sum(runs[1:], Counter())
                kinds[kind] = Counter({name: n / (REPEATS - 1) for name, n in total.items()})
    return kinds
