"""What a call uses in a team of one and in a team of forty, and what the forty's runners cost.

Each person has four personal connections to MCP servers, and a runner of their own.
"""

from collections import Counter
from contextlib import contextmanager
from itertools import count
from unittest.mock import patch

from greenroom.base.aws.vault import ParameterVault
from greenroom.cli.local.lambda_api import lambda_api
from greenroom.connections.admin.logins import Login
from greenroom.connections.admin.personal import Personal
from greenroom.connections.admin.setup import NewConnection, Setup
from greenroom.upstream.runner.protocol import IDLE_SECONDS
from tests.api.console.visitors import signed_in
from tests.bench import model
from tests.bench.features import REPEATS, FullMeter
from tests.bench.model import FOUR_POLLS, OWN_POLL, PEOPLE, TEAM_IDLE, TEAM_IDLE_FOUR
from tests.bench.report import Figure, table
from tests.bench.stack import request, rpc, stack
from tests.harness.http import Client
from tests.upstream.fakes import Mcp, serving, tool

SERVERS = ("wiki", "forge", "desk", "mail")
TOOLS = [tool("look", annotations={"readOnlyHint": True}), tool("add"), tool("note")]
REPORTED = [{"name": "look", "access": "read"}]
# How many of the people make each kind of call.
SAMPLED = 8


class Guarded(Mcp):
    def answer(self, request):
        has_key = request.headers.get("authorization", "").startswith("key of ")
        return super().answer(request) if has_key else (401, {}, b"")


@contextmanager
def metered():
    """The connections function has AWS clients of its own, so its reads of keys are added here."""
    read = ParameterVault.get

    def counted(vault, name):
        meter.used["calls"] += 1
        return read(vault, name)

    with (
        lambda_api(lambda *invocation: meter.connections_function(*invocation)) as function,
        stack(AWS_ENDPOINT_URL_LAMBDA=function) as (world, _),
        patch.object(ParameterVault, "get", counted),
    ):
        meter = FullMeter(world)
        yield world, meter


class Team:
    def __init__(self, world, size):
        self.world, self.id, app = world, f"team-{size}", world.app
        self.setup = Setup(app.gate, app.tokens, app.upstream)
        self.personal = Personal(app.gate, app.upstream)
        self.people = [f"person-{number}@example.com" for number in range(size)]
        world.workspace(self.id, [])
        for person in self.people:
            app.members.add(self.owner, person, "reviewer")

    @property
    def owner(self):
        return self.world.app.workspaces.owner(self.id)

    def add_server(self, name, url):
        self.setup.add(self.owner, NewConnection(name=name, mcp=url, personal=True))
        for person in self.people:
            login = Login(headers={"Authorization": f"key of {person}"})
            self.personal.connect(self.owner, name, login, person=person)

    def add_runner(self, name):
        """Returns each person's runner token."""
        self.setup.add(self.owner, NewConnection(name=name, runner=True, personal=True))
        keys = [self.personal.connect(self.owner, name, None, person=it) for it in self.people]
        for key in keys:
            report = {"runner": "a" * 32, "tools": REPORTED}
            assert Client(self.world.app, key).post("/api/v1/runner/tools", report).status == 200
        return keys


def calls(world, meter, upstream, size):
    """The most AWS calls that each kind of request made, with the worker's part."""
    team, serial = Team(world, size), count()
    for name in SERVERS:
        team.add_server(name, upstream.url)
    keys = team.add_runner("files")
    rule = "rules: [{name: notes, effect: auto_approve, tools: ['*_note']}]"
    world.app.workspaces.set_policy(team.owner, rule)
    tokens = [world.token(team.owner, sponsor=person) for person in team.people]
    reviewer = meter.through(signed_in(world, world.app.people.owner_link()))

    def write(who, name):
        meter.visit(rpc(tokens[who], name, {"idempotency_key": f"{next(serial):036}"}))

    def approved(who):
        write(who, "forge_add")
        [pending] = world.call(team.owner, "list_inbox")
        reviewer.post(f"/api/console/workspaces/{team.id}/proposals/{pending['id']}/approve")

    def poll(who):
        meter.visit(request(keys[who], "POST", "/api/v1/runner/poll", {"runner": "a" * 32}))

    def through_runner(who):
        """Only the agent's request is counted. Its runner answers while it waits."""
        runner, me = Client(world.app, keys[who]), {"runner": "a" * 32}

        def answer(_):
            so_far = meter.used.copy()
            for task in runner.post("/api/v1/runner/poll", me).json["tasks"]:
                reply = {"task": task["id"], "reply": {"result": {"content": []}}}
                runner.post("/api/v1/runner/outcome", me | reply)
            meter.used = so_far

        runner.post("/api/v1/runner/poll", me)
        with patch.object(world.clock, "sleep", answer):
            meter.visit(rpc(tokens[who], "files_look"))

    kinds = {
        "Read": lambda who: meter.visit(rpc(tokens[who], "wiki_look")),
        "Read through a runner": through_runner,
        "Write that a rule approves": lambda who: write(who, "desk_note"),
        "Write that a person approves": approved,
        "Runner's poll": poll,
    }
    most, asked = {}, [number * size // SAMPLED for number in range(SAMPLED)]
    for kind, act in kinds.items():
        runs = []
        # The first round warms each token up. People take turns, so none finds another's cache.
        for who in asked * 2:
            upstream.received.clear()
            act(who)
            runs.append(meter.take()["calls"])
            called = (each for each in upstream.received if b"tools/call" in each.body)
            used = {each.headers["authorization"] for each in called}
            assert used == (set() if "unner" in kind else {f"key of {team.people[who]}"})
        most[kind] = max(runs[SAMPLED:])
    return most


def idle():
    """The mean use of one person's idle poll, in a team of forty."""
    with metered() as (world, meter):
        team = Team(world, PEOPLE)
        keys = [team.add_runner(name)[0] for name in SERVERS]
        shared = {"tokens": {digit * 32: key for digit, key in zip("abcd", keys, strict=True)}}
        polls = {OWN_POLL: ("poll", {"runner": "a" * 32}), FOUR_POLLS: ("polls", shared)}
        kinds = {}
        for kind, (route, body) in polls.items():
            runs = []
            for _ in range(REPEATS):
                world.clock.advance(seconds=IDLE_SECONDS)
                meter.visit(request(keys[0], "POST", f"/api/v1/runner/{route}", body))
                runs.append(meter.take())
            total = sum(runs[1:], Counter())
            kinds[kind] = Counter({name: n / (REPEATS - 1) for name, n in total.items()})
    return kinds


def measure():
    with metered() as (world, meter), serving(Guarded(tools=TOOLS)) as upstream:
        one, many = (calls(world, meter, upstream, size) for size in (1, PEOPLE))
    table(["AWS calls", "1 person", f"{PEOPLE} people"], [(it, one[it], many[it]) for it in one])
    kinds = idle()
    bills = {it: model.bill(kinds, *model.SCENARIOS[it]) for it in (TEAM_IDLE, TEAM_IDLE_FOUR)}
    model.show_bills(bills)
    return [
        Figure(f"{kind}, AWS calls with {PEOPLE} people", many[kind], one[kind]) for kind in one
    ]
