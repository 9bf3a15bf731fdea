"""Five hundred approved writes behind a rate limit: what the wait costs, and how fast they drain.

The backlog is made on a clock set an hour back, which is then moved through the wait. Then
`greenroom dev` starts on the same data, finds the first write due, and drains the line.
"""

import json
import os
import time
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from greenroom.api import worker
from greenroom.base.config import Config
from greenroom.cli.local.emulator import emulator, enter
from greenroom.cli.local.lambda_api import ColdFunction, lambda_api
from greenroom.cli.local.resources import create_resources, stack_environment
from greenroom.connections.admin.setup import NewConnection, Setup
from greenroom.upstream.messages import packed
from tests.bench.local_writes import used
from tests.bench.report import Figure, table
from tests.cli.local.processes import emulator_of
from tests.harness.running import eventually, running_dev
from tests.harness.world import FakeClock, World
from tests.upstream.connected import document, json_body
from tests.upstream.fakes import JSON, Api, serving

# Fewer make a quick profile.
WRITES = int(os.environ.get("BACKLOG_WRITES", 500))
MINUTES, SWEEP_MINUTES = 50, 5
PUT = {"operationId": "put", **json_body({"type": "object"})}
PATHS = {"/orders/{id}": {"get": {"operationId": "get"}, "put": PUT}}


@dataclass
class Shop(Api):
    orders: dict = field(default_factory=dict)
    times: list = field(default_factory=list)

    def answer(self, request):
        if request.method == "PUT":
            if self.script:
                return self.script.popleft()
            self.orders[request.path] = request.json
            self.times.append(time.perf_counter())
        return 200, JSON, self.orders.get(request.path, {"state": "draft"})


def approve_all(world, shop):
    app = world.app
    description = packed(json.dumps(document(PATHS)).encode())
    connection = NewConnection(name="shop", description=description, base_url=shop.url)
    Setup(app.gate, app.tokens, app.upstream).add(world.workspace("ops", []), connection)
    agent = world.agent(owner := app.workspaces.owner("ops"))
    shop.script.append((429, {"Retry-After": 60 * (MINUTES + 1)}, b""))
    for number in range(WRITES):
        pending = world.call(agent, "shop_put", id=str(number), body={"state": "paid"})
        world.gate.approve(owner, pending["proposal_id"])
    # The worker looks at each once, as the stream would have it do.
    for alarm in sorted(world.alarms(), key=lambda each: each.job):
        if alarm.job.startswith("send."):
            world.deliver(alarm)
    newest = world.call(owner, "list_inbox", status="unfinished", limit=1)[0]
    assert "429" in newest["delay"]["reason"]


def cost_of_waiting(world):
    """The worker's AWS calls and ms of processor time a minute, the sweep's included."""
    calls, seconds, handle = 0, 0, worker.handler(world.app)

    def metered(event):
        nonlocal calls, seconds
        made, started = len(world.calls), time.process_time()
        handle(event, None)
        calls, seconds = calls + len(world.calls) - made, seconds + time.process_time() - started

    for _ in range(MINUTES // SWEEP_MINUTES):
        world.clock.advance(minutes=SWEEP_MINUTES)
        metered({"sweep": True})
        # The sweep has queued whatever is due, and a write that polled would be among them.
        for alarm in world.alarms():
            if alarm.due_at <= world.clock.now().timestamp() * 1000:
                metered({"Records": [{"messageId": "1", "body": alarm.model_dump_json()}]})
    return calls / MINUTES, seconds * 1000 / MINUTES


def measure():
    with TemporaryDirectory() as name, serving(Shop()) as shop:
        with ExitStack() as held:
            held.enter_context(patch.dict(os.environ))
            endpoint = held.enter_context(emulator(Path(name)))
            environment = stack_environment(endpoint, "greenroom", "http://127.0.0.1:3000")
            connections = lambda_api(ColdFunction(Config.from_env(environment)))
            enter(environment | {"AWS_ENDPOINT_URL_LAMBDA": held.enter_context(connections)})
            create_resources(config := Config.from_env(os.environ))
            world = World(config, FakeClock(datetime.now(UTC) - timedelta(hours=1)))
            approve_all(world, shop)
            calls, processor = cost_of_waiting(world)
        assert not shop.times
        with running_dev(Path(name), "--no-demo") as dev:
            pids = dev.process.pid, emulator_of(dev)
            eventually(lambda: shop.times, seconds=120, pause=0.01)
            begun, before = len(shop.times), [used(each)[0] for each in pids]
            eventually(lambda: len(shop.times) >= WRITES, seconds=2 * WRITES)
            spent = [used(pid)[0] - it for pid, it in zip(pids, before, strict=True)]
    each = [f"{it * 1000 / (WRITES - begun):.1f}" for it in spent]
    table(["Processor time for a write that drains, ms", "The emulator's"], [each])
    assert list(shop.orders) == [f"/orders/{number}" for number in range(WRITES)]
    assert len(shop.times) == WRITES
    rate = (WRITES - 1) / (shop.times[-1] - shop.times[0])
    return [
        Figure(f"AWS calls a minute while {WRITES} writes wait", calls, 5),
        Figure(f"Processor time a minute while {WRITES} writes wait", processor, 20, " ms"),
        Figure("Writes a second as that backlog drains", rate, at_least=20),
    ]
