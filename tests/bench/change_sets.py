"""Proposing a change set against an API that takes 100 ms a call.

The gate, the connections function, the emulator and the API all run in this process, so the
processor time is that of all four.
"""

import json
import time
from statistics import median

from greenroom.base.clock import Clock
from greenroom.base.config import Config
from greenroom.connections.admin.setup import NewConnection, Setup
from greenroom.upstream.messages import packed
from tests.bench.report import Figure, table
from tests.connections.sets.tracker import DESCRIPTION, Tracker, update
from tests.harness.emulator import new_stack
from tests.harness.http import Client
from tests.harness.world import World
from tests.upstream.fakes import serving

SIZES, ROUNDS, CALL_SECONDS = (1, 10, 25, 50), 7, 0.1


class Slow(Tracker):
    def answer(self, request):
        time.sleep(CALL_SECONDS)
        return super().answer(request)


def timed(agent, size, turn):
    steps = [update(number, cost=turn) for number in range(1, size + 1)]
    started = time.perf_counter(), time.process_time()
    held = agent.tool("propose_changes", title="Set costs", steps=steps).json
    assert (len(held["steps"]), held["proposal_data"]["preview_kind"]) == (size, "exact")
    return time.perf_counter() - started[0], time.process_time() - started[1]


def measure():
    world = World(Config.from_env(new_stack()), Clock())
    app, owner = world.app, world.workspace("ops", daily_cap=100_000)
    with serving(Slow()) as api:
        file = packed(json.dumps(DESCRIPTION).encode())
        wanted = NewConnection(name="forge", description=file, base_url=api.url)
        Setup(app.gate, app.tokens, app.upstream).add(owner, wanted)
        agent = Client(app, world.token(app.workspaces.owner("ops")))
        rounds = [{size: timed(agent, size, turn) for size in SIZES} for turn in range(ROUNDS + 1)]
    # The first round warms up.
    wall, cpu = ({n: median(it[n][part] for it in rounds[1:]) for n in SIZES} for part in (0, 1))
    rows = [(n, f"{wall[n]:.2f} s", f"{cpu[n] * 1e3:.0f} ms") for n in SIZES]
    table(["Steps", "Proposed in", "Processor time"], rows)
    return [
        Figure("Proposing a set of 50 steps", wall[50], 2, " s"),
        Figure("Its processor time, to that of 25 steps", cpu[50] / cpu[25], 2.2, "x"),
    ]
