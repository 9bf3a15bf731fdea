"""Imports a large list into the emulator, then searches it from fresh MCP functions.

Run it with `python -m tests.bench.directory [SIZE ...]`. It needs Linux, to read peak memory.
"""

import json
import multiprocessing
import re
import statistics
import sys
import time
from contextlib import redirect_stdout
from datetime import UTC, datetime
from io import StringIO
from pathlib import Path
from random import Random

from greenroom.api import mcp
from greenroom.app import App
from greenroom.base.config import Config
from greenroom.cli.local.emulator import emulator, enter
from greenroom.cli.local.lambda_api import Context
from greenroom.cli.local.resources import create_resources, stack_environment
from greenroom.packs.outreach.import_export import COLUMNS, HEADER
from tests.harness.world import FakeClock, World

NAMES = ["Example Ridge", "Café Exemple", "예시 캠핑", "Made-up Pantry", "가상 인물"]
# Each search, and which of the made-up people it must count.
SEARCHES = [
    ({}, lambda person: True),
    ({"search": "café"}, lambda person: "Café" in person["name"]),
    ({"search": "@person_12"}, lambda person: "person_12" in person["handle"]),
    ({"tier": "mega", "page": 500}, lambda person: person["followers"] >= 1_000_000),
    ({"search": "p", "minFollowers": 1, "category": "FOOD"}, lambda p: p["category"] == "food"),
]


def made_up(size):
    random = Random(size)
    return [
        {
            "handle": f"person_{number}",
            "name": f"{random.choice(NAMES)} {number}",
            "email": f"person{number}@example.com",
            "followers": int(10 ** random.uniform(2, 7)),
            "grade": random.choice("ABC"),
            "category": random.choice(["food", "outdoors", "beauty"]),
            "bio": "A made-up biography, about as long as one on Instagram. " * 2,
        }
        for number in range(size)
    ]


def search(config, token, totals):
    """Runs in a new process: one cold search, then warm ones that each follow a change."""
    started = time.perf_counter()
    app, calls = App(config), []
    app.aws.session.register("before-call", lambda model, **_: calls.append(model.name))
    handle = mcp.handler(app)

    def call(tool, arguments):
        params = {"name": tool, "arguments": arguments}
        event = {
            "requestContext": {"http": {"method": "POST", "path": "/mcp"}},
            "headers": {"authorization": f"Bearer {token}", "content-type": "application/json"},
            "body": json.dumps(
                {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
            ),
        }
        calls.clear()
        before = time.process_time()
        with redirect_stdout(StringIO()):
            reply = handle(event, Context("bench"))
        spent = (time.process_time() - before) * 1000
        return json.loads(reply["body"])["result"]["structuredContent"], spent

    _, cold_cpu = call("list_influencers", {})
    cold = time.perf_counter() - started
    steady, changed, most_calls = [], [], 0
    for turn in range(5):
        for (arguments, _), total in zip(SEARCHES, totals, strict=True):
            call("upsert_influencer", {"handle": "person_0", "grade": "AB"[len(changed) % 2]})
            for times in (changed, steady):
                found, spent = call("list_influencers", arguments)
                assert found["total"] == total, (arguments, turn)
                times.append(spent)
                most_calls = max(most_calls, len(calls))
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
    return (
        f"cold {cold:.2f} s ({cold_cpu:.0f} ms of CPU); "
        f"warm CPU median {statistics.median(steady):.0f} ms, "
        f"worst {max(steady):.0f}; after a change {statistics.median(changed):.0f} ms, "
        f"worst {max(changed):.0f}; {most_calls} AWS calls; peak {int(peak) // 1024} MiB"
    )


def measure(config, size):
    # Imported here, so that it is not in the searching process's memory.
    from greenroom.packs.outreach.spreadsheet import read_sheet

    world, people = World(config, FakeClock(datetime.now(UTC))), made_up(size)
    owner = world.workspace(f"brand-{size}", ["outreach"])
    lines = (",".join(f'"{person[column]}"' for column in COLUMNS) for person in people)
    content = (HEADER + "\n".join(lines)).encode()

    started, cpu = time.perf_counter(), time.process_time()
    for chunk in read_sheet(content).chunks():
        world.call(owner, "import_influencers", **chunk)
    took, cpu = time.perf_counter() - started, time.process_time() - cpu
    print(f"{size:,}: import {took:.1f} s, of which our CPU {cpu:.1f} s", flush=True)

    totals = [sum(map(counts, people)) for _, counts in SEARCHES]
    for stage in ("straight after the import", "once compacted"):
        with multiprocessing.get_context("spawn").Pool(1) as fresh:
            figures = fresh.apply(search, (config, world.token(owner), totals))
        print(f"  {stage}: {figures}", flush=True)
        with redirect_stdout(StringIO()):
            world.run_jobs(minutes=10)


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or ["10000", "100000"]):
        with emulator() as endpoint:
            environment = stack_environment(endpoint, "bench", "http://127.0.0.1:3000")
            enter(environment)
            create_resources(config := Config.from_env(environment))
            measure(config, size)
