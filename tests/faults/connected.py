"""Stories of writes to another system, sent directly or by runners that die."""

import json
from collections import Counter, defaultdict
from contextlib import contextmanager, suppress
from functools import partial

from greenroom.connections.admin.setup import NewConnection, Setup
from greenroom.connections.admin.tool_settings import ToolChange, set_tool
from greenroom.upstream.messages import Discover, Reply, Target, packed
from greenroom.upstream.runner import protocol
from greenroom.upstream.runner.loop import RunnerLoop
from greenroom.upstream.runner.rounds import Rounds
from tests.faults.dice import RATES
from tests.faults.payments import MISHAPS
from tests.faults.recovery import see_through
from tests.faults.stories import EVERYTHING, done

ID = {"name": "id", "in": "path", "required": True, "schema": {"type": "string"}}
BODY = {"content": {"application/json": {"schema": {"type": "object"}}}}
PATHS = {
    "/orders/{id}": {
        "get": {"operationId": "getOrder", "parameters": [ID]},
        "put": {"operationId": "putOrder", "parameters": [ID], "requestBody": BODY},
    },
    "/orders/{id}/refund": {
        "post": {"operationId": "refund", "parameters": [ID], "requestBody": BODY}
    },
}
DESCRIPTION = packed(json.dumps({"openapi": "3.1.0", "paths": PATHS}).encode())
PAUSE = 5


class Orders:
    """An HTTP API that fails as the bank does, and counts the writes that took effect."""

    def __init__(self, run):
        self.dice, self.written = run.functions.dice, Counter()
        self.effects, self.requests = Counter(), defaultdict(list)
        self.is_limited = False
        run.systems.append(self)
        self.url = f"http://127.0.0.1:{run.cloud.listen(self.answer)}"

    def answer(self, request):
        order = request.path.removeprefix("/orders/").removesuffix("/refund")
        state = json.dumps({"refunded": bool(self.written[order])}).encode()
        fine = 200, {"Content-Type": "application/json"}, state
        if not request.body:
            return fine
        if self.is_limited:
            return 429, {"Retry-After": "400"}, b""
        mishap = self.dice.roll(("job connection.send", "the upstream"), list(MISHAPS))
        acts, answer = MISHAPS.get(mishap, (True, fine))
        self.written[order] += acts
        # A person's retry has a key of its own, and its effect counts for the same proposal.
        proposal_id = request.headers["idempotency-key"][:36]
        self.effects[proposal_id] += acts
        self.requests[proposal_id].append({"id": order, "body": request.json})
        return answer


def connect(run, name="shop", **connection):
    app = run.world.app
    setup = Setup(app.gate, app.tokens, app.upstream)
    _, runner_token = setup.add(run.workspace, NewConnection(name=name, **connection))
    run.workspace = app.workspaces.owner("studio")
    run.token = app.tokens.issue(run.workspace, rate_limit=100_000)[1]
    run.expect("token.issue")
    return runner_token


def without_preview(run, tool):
    set_tool(run.world.app.gate, run.workspace, "shop", tool, ToolChange(no_preview=True))
    run.expect("connection.tool")


def decided(run, tool, **arguments):
    """Propose, and approve while it is pending. Each is asked again after a pause if refused.

    The connections function may be down, or dead requests may hold the connection's places.
    """
    while "proposal_id" not in (answer := run.agent(tool, **arguments)):
        assert answer["code"] == "upstream_error", answer
        run.sources.run(PAUSE)
    while run.proposal(answer)["status"] == "pending":
        if "code" in run.review("approve", answer):
            run.sources.run(PAUSE)
    return answer


def write_once(run, api, tool, order, meanwhile=lambda: None):
    """Propose and approve, again if the preview could not be read each time, and see it through."""
    answer = None
    while not answer or run.proposal(answer)["status"] == "expired":
        answer = decided(run, tool, id=order, body={"refunded": True})

    def happened():
        meanwhile()
        return api.written[order]

    see_through(run, answer, happened)


def a_direct_connection(run):
    api = Orders(run)
    connect(run, description=DESCRIPTION, base_url=api.url)
    for order in "AB":
        write_once(run, api, "shop_putOrder", order)
    # What a rule approves is sent within the agent's own request.
    run.set_policy(EVERYTHING)
    for order in "CD":
        write_once(run, api, "shop_refund", order)


def writes_that_requests_send(run):
    """Calmly and one at a time, since a line or a slow request leaves a write to the worker."""
    api, dice = Orders(run), run.functions.dice
    dice.rate = min(dice.rate, *RATES)
    connect(run, description=DESCRIPTION, base_url=api.url)
    without_preview(run, "shop_refund")
    tool = dice.random.choice(("shop_putOrder", "shop_refund"))
    for number in range(12):
        if number == 5:
            run.set_policy(EVERYTHING)
        write_once(run, api, tool, f"order-{number}")


def a_line_behind_a_rate_limit(run):
    api = Orders(run)
    connect(run, description=DESCRIPTION, base_url=api.url)
    api.is_limited, waiting = True, {}

    def propose(order):
        waiting[order] = decided(run, "shop_refund", id=order, body={})

    for order in "ABC":
        propose(order)
    run.set_policy(EVERYTHING)
    for order in "DE":
        propose(order)
    run.sources.run(700)
    api.is_limited = False
    for order, answer in waiting.items():
        if run.proposal(answer)["status"] != "expired":
            see_through(run, answer, partial(api.written.__getitem__, order))


class Died(BaseException):
    pass


class Process:
    """The real runner, taken one step at a time. It can die at each step of a write."""

    def __init__(self, run, token, url, description=DESCRIPTION):
        self.run, self.token, self._writing = run, token, False
        self.restarted = partial(Process, run, token, url, description)
        found = Discover(target=Target(kind="openapi", url=url), description=description)
        self.runner = RunnerLoop(self, self, lambda: found, lambda _: None, Rounds(), ())
        complete(self.runner.start(""))

    def poll(self):
        answer = complete(self.insist("poll", protocol.Poll(runner=self.runner._id)))
        return protocol.Tasks.model_validate(answer).tasks

    def read(self):
        for task in self.poll():
            if not task.request.write:
                complete(self.runner._read(task))

    def write(self, task):
        if task.request.write and task.id not in self.runner._written:
            self._writing = True
            complete(self.runner._write(task, task.request))
            self._writing = False

    async def insist(self, route, message):
        """In place of its link to the gate."""
        body = (await message() if callable(message) else message).model_dump(mode="json")
        with self._mortal(route):
            url = f"{protocol.PREFIX}/{route}"
            return done(self.run.with_token(f"runner {route}", url, body, self.token).answer)

    async def answer(self, request):
        """In place of its own client of the upstream."""
        with self._mortal(request.action):
            return Reply(**self.run.cloud.call_upstream(request.model_dump(mode="json")))

    @contextmanager
    def _mortal(self, step):
        steps = ["death before", "death after"] * (self._writing and step != "poll")
        death = steps and self.run.functions.dice.roll(("the runner", step), steps)
        if death == "death before":
            raise Died
        yield
        if death:
            raise Died


def complete(coroutine):
    """Nothing that it awaits here ever waits."""
    try:
        coroutine.send(None)
    except StopIteration as end:
        return end.value
    raise AssertionError("the runner waited")


def two_runners(run):
    api = Orders(run)
    token = connect(run, runner=True)
    processes = [Process(run, token, api.url) for _ in range(2)]
    # These runners move only when the story steps them, so none would answer a preview's read.
    without_preview(run, "shop_refund")

    def work():
        """Both are offered each write before either claims it."""
        for place, tasks in list(enumerate(each.poll() for each in processes)):
            with suppress(Died):
                for task in tasks:
                    processes[place].write(task)
                continue
            processes[place] = processes[place].restarted()

    for order in "ABC":
        write_once(run, api, "shop_refund", order, work)


STORIES = [a_direct_connection, a_line_behind_a_rate_limit, two_runners]
