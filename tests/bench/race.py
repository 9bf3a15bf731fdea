"""Cold starts, warm protocol cost and memory, against the peers and the floor.

Each run is a fresh process on Lambda's Python. The peers find the built layer first on their
path, so they gain from all of its tuning. The floor has boto3 as it is published.
"""

import json
import os
import re
import subprocess
from datetime import UTC, datetime
from pathlib import Path
from random import Random
from statistics import median, quantiles

from greenroom.base.aws.items import stored_key
from greenroom.gate.storage.head import Head
from greenroom.notifications.slack import blocks
from tests.api.console.visitors import SESSION, SHOW, signed_in
from tests.api.slack.stand_in import MAIN
from tests.bench import slack as chat
from tests.bench.report import Figure, table
from tests.bench.stack import LEGACY, MODERN, mid_show, request, rpc

ROUNDS = 15
LAYER = Path(".tools/bench/python").resolve()
PEERS = Path(".tools/peers").resolve()
RIVALS = Path(__file__).parent / "rivals"
OURS, SDK, FASTMCP, FLOOR = "MCP function", "Official SDK", "FastMCP", "Floor"
REST, CONSOLE, SLACK = "REST function", "Console's first load", "Slack click"


def entrants(world, slack):
    """For each, its module, its import path and the events that it gets or what makes them."""
    show, playing = mid_show(world)
    token = world.token(show.owner)
    counting = {"challengeId": playing, "delta": 1, "idempotency_key": "bench"}
    asked = {"tools/list": (), "get_board": ("get_board",)}
    asked["adjust_attempts"] = ("adjust_attempts", counting)
    mcp = {"cold": [rpc(token, "get_board")]} | {
        f"{name} {version}": rpc(token, *call, version=version)
        for name, call in asked.items()
        for version in (MODERN, LEGACY)
    }
    reviewer = chat.connect(world, show.owner, slack)
    held = world.call(world.agent(show.owner), "cancel_round")["proposal_id"]
    proposal = world.gate.look(show.owner, held)
    slack.chat_postMessage(MAIN, **blocks.message("http://x", "show", proposal, world.clock.now()))

    def click():
        world.clock.time = datetime.now(UTC)  # A signature is good for five minutes.
        return {"cold": [chat.approval(slack, reviewer)]}

    [packages] = PEERS.glob("lib/*/site-packages")
    board = request(token, "POST", "/api/v1/tools/get_board")
    head = stored_key(show.owner.workspace.scope, Head.key().key)
    return {
        OURS: ("handler", ["functions/mcp", LAYER], mcp),
        SDK: ("on_sdk", [LAYER, packages], mcp),
        FASTMCP: ("on_fastmcp", [LAYER, packages], mcp),
        FLOOR: ("floor", [packages], {"cold": [head]}),
        REST: ("handler", ["functions/rest", LAYER], {"cold": [board]}),
        CONSOLE: ("handler", ["functions/rest", LAYER], {"cold": first_load(world)}),
        SLACK: ("handler", ["functions/slack", LAYER], click),
    }


def first_load(world):
    """What a signed-in person's browser asks for, with an empty cache, until Review is drawn."""
    browser = signed_in(world, world.app.people.owner_link())
    [assets] = {*re.findall(r"assets/\w+", browser.get("/").text)}
    files = ["greenroom.css", "greenroom.js", "icon.svg", "board/pages.css", "board/pages.js"]
    urls = ["/", *(f"/{assets}/{name}" for name in files), SESSION, f"{SHOW}/live", f"{SHOW}/inbox"]
    events = [request(None, "GET", url, headers={"accept-encoding": "gzip"}) for url in urls]
    return [event | {"cookies": browser.cookies} for event in events]


def run(environment, module, path, events):
    # -S: nothing is importable but what the path names.
    done = subprocess.run(
        [PEERS / "bin/python", "-S", "-B", RIVALS / "probe.py", module],
        input=json.dumps(events() if callable(events) else events).encode(),
        env=environment | {"PYTHONPATH": os.pathsep.join(map(str, path))},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(done.stderr)


def substance(reply):
    """What a reply tells an agent, less the parts that change from one call to the next."""
    assert reply["statusCode"] == 200, reply
    body = json.loads(reply["body"])
    result = body.get("result", body)
    if "tools" in result:
        return sorted((tool["name"], tool["inputSchema"]) for tool in result["tools"])
    content = result.get("structuredContent", result)
    return content.get("challenges") or content["proposal_id"]


def race(rounds):
    """Every entrant's runs. A round runs each once, in a shuffled order."""
    with chat.stack_with_slack() as (world, environment, slack):
        field, random = entrants(world, slack), Random(0)
        runs = {name: [] for name in field}
        for _ in range(rounds):
            for name in random.sample(list(field), len(field)):
                runs[name].append(run(environment, *field[name]))
    # A quick wrong answer must not win.
    for name in (SDK, FASTMCP, REST):
        for ours, theirs in zip(runs[OURS], runs[name], strict=True):
            for event, timing in theirs["timings"].items():
                assert substance(timing["reply"]) == substance(ours["timings"][event]["reply"])
    return runs


def measure(rounds=ROUNDS):
    runs = race(rounds)

    def seconds(name, event):
        return [each["timings"][event]["seconds"] for each in runs[name]]

    def ratio(name, other, event="cold"):
        pairs = zip(seconds(name, event), seconds(other, event), strict=True)
        return median(mine / theirs for mine, theirs in pairs)

    def worst(*messages):
        return max(ratio(OURS, SDK, f"{m} {v}") for m in messages for v in (MODERN, LEGACY))

    def cold(name):
        low, middle, high = (each * 1e3 for each in quantiles(seconds(name, "cold")))
        return f"{middle:.0f} ({low:.0f} to {high:.0f})"

    peak = {name: median(each["peak_mib"] for each in runs[name]) for name in runs}
    table(
        ["Handler", "Cold start, ms (quartiles)", "Peak memory, MiB"],
        [(name, cold(name), f"{peak[name]:.0f}") for name in runs],
    )
    servers, (_, *warm) = (OURS, SDK, FASTMCP), runs[OURS][0]["timings"]
    table(
        ["Warm, µs", *servers],
        [(each, *(f"{median(seconds(s, each)) * 1e6:,.0f}" for s in servers)) for each in warm],
    )
    layer = sum(path.stat().st_size for path in LAYER.rglob("*") if path.is_file())
    return [
        Figure("MCP cold start, to the official SDK", ratio(OURS, SDK), 0.38, "×"),
        Figure("MCP cold start, to FastMCP", ratio(OURS, FASTMCP), 0.25, "×"),
        Figure("MCP cold start, to the floor", ratio(OURS, FLOOR), 1.15, "×"),
        Figure("Warm `tools/call`, to the SDK", worst("get_board", "adjust_attempts"), 0.15, "×"),
        Figure("Warm `tools/list`, to the SDK", worst("tools/list"), 0.05, "×"),
        Figure("MCP peak memory, to the SDK", peak[OURS] / peak[SDK], 0.70, "×"),
        Figure("REST cold start, to the floor", ratio(REST, FLOOR), 1.8, "×"),
        Figure("The console's first load, to the floor", ratio(CONSOLE, FLOOR), 2.0, "×"),
        Figure("A Slack click from cold, to the floor", ratio(SLACK, FLOOR), 1.1, "×"),
        Figure("Layer, unzipped", layer / 1e6, 40, " MB"),
    ]
