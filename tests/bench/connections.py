"""What the gate adds to a call of someone else's MCP server, beside FastMCP's proxy.

Each function is a warm process of its own, on Lambda's Python and the built layers. Processor
time is that of all our functions together, their calls to AWS included, and not the emulator's.
"""

import json
import os
import subprocess
import time
from base64 import b64decode
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx

from greenroom.base.clock import Clock
from greenroom.cli.local.folder import DataFolder
from greenroom.cli.local.triggers import Triggers
from greenroom.cli.main import main
from tests.bench.race import LAYER, PEERS, RIVALS
from tests.bench.report import Figure, table
from tests.bench.stack import rpc, stack
from tests.system.upstreams import programs
from tests.upstream.connected import document, json_body

ROUNDS, CALLS = 7, 10
LIBRARIES = Path(".tools/bench-connections/python").resolve()
POLICY = "rules: [{name: notes, tools: [notes_add_note], effect: auto_approve}]"
DIRECT, OURS, PROXY = "No gateway", "Greenroom", "FastMCP's proxy"


@contextmanager
def container(module, path, environment):
    """Yields a client for it."""
    with subprocess.Popen(
        [PEERS / "bin/python", "-S", "-B", RIVALS / "container.py", module],
        env=environment | {"PYTHONPATH": os.pathsep.join(map(str, path))},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    ) as process:
        try:
            with _client(f"http://127.0.0.1:{int(process.stderr.readline())}") as client:
                yield client
        finally:
            process.kill()


def _client(url):
    return httpx.Client(base_url=url, trust_env=False, timeout=60)


def result_of(body):
    result = json.loads(body)["result"]
    assert not result.get("isError"), result
    return result


def through(client):
    return lambda event: result_of(client.post("/", json=event).json()["body"])


def straight(client):
    def call(event):
        headers = {name: it for name, it in event["headers"].items() if name != "host"}
        return result_of(
            client.post("/mcp", content=b64decode(event["body"]), headers=headers).content
        )

    return call


def timed(call, event, containers):
    """The processor time and the median latency of one round's calls, in ms."""
    before, waits = sum(each.get("/").json() for each in containers), []
    for _ in range(CALLS):
        started = time.perf_counter()
        call(event)
        waits.append(time.perf_counter() - started)
    spent = sum(each.get("/").json() for each in containers) - before
    return spent / CALLS * 1e3, median(waits) * 1e3


def connect(environment, upstream):
    """A workspace with the upstream, and another with 1,000 tools."""
    fields = {name: {"type": "string", "description": f"Its {name}."} for name in "abcdef"}
    body = json_body({"type": "object", "properties": fields})
    paths = {f"/things-{n}/{{id}}": {"put": {"summary": "Change it.", **body}} for n in range(200)}
    with TemporaryDirectory() as name, DataFolder(folder := Path(name)).publishing(environment):

        def run(*words):
            assert main([*map(str, words), "--data", name]) == 0

        (api := folder / "api.json").write_text(json.dumps(document(paths)))
        (policy := folder / "policy.yaml").write_text(POLICY)
        for workspace in "one", "many":
            run("workspace", "create", workspace)
        run("connection", "add", "one", "notes", "--mcp", f"{upstream}/mcp")
        run("policy", "set", "one", policy)
        for number in range(5):
            run(
                "connection",
                "add",
                "many",
                f"api{number}",
                "--openapi",
                api,
                "--base-url",
                upstream,
            )


def measure():
    [packages] = PEERS.glob("lib/*/site-packages")
    with ExitStack() as held:
        start = held.enter_context
        world, environment = start(stack(Clock()))
        upstream = start(programs.notes(PEERS / "bin", "sdk", "stateless", programs.free_port()))
        outside = start(
            container("handler", ["functions/connections", LIBRARIES, LAYER], environment)
        )
        environment |= {"AWS_ENDPOINT_URL_LAMBDA": str(outside.base_url)}
        gate = start(container("handler", ["functions/mcp", LAYER], environment))
        # A write is sent by the worker, which hears of it from the stream and then the queue.
        worker = start(container("handler", ["functions/worker", LAYER], environment))
        start(Triggers(world.app, lambda event, _: worker.post("/", json=event).json()).running())
        theirs = {"UPSTREAM_URL": f"{upstream}/mcp", "FASTMCP_CHECK_FOR_UPDATES": "off"}
        proxy = start(container("fastmcp_proxy", [LAYER, packages], theirs))
        connect(environment, upstream)
        token, many = (world.token(world.app.workspaces.owner(name)) for name in ("one", "many"))
        entrants = {
            DIRECT: (straight(start(_client(upstream))), "", []),
            OURS: (through(gate), "notes_", [gate, outside, worker]),
            PROXY: (through(proxy), "", [proxy]),
        }
        asked = {"read": ("count_notes", {}), "write": ("add_note", {"note": {"text": "Hello"}})}
        rounds = {(name, kind): [] for name in entrants for kind in asked}
        # The first round warms up.
        for _ in range(1 + ROUNDS):
            for (name, kind), figures in rounds.items():
                (call, prefix, containers), (tool, arguments) = entrants[name], asked[kind]
                figures.append(timed(call, rpc(token, prefix + tool, arguments), containers))
                # The worker's share of the last write must not count towards the next reads.
                time.sleep(1 if (name, kind) == (OURS, "write") else 0)
        # A quick wrong answer must not win.
        written = through(gate)(rpc(token, "notes_count_notes"))["content"][0]["text"]
        assert int(written) == len(entrants) * (1 + ROUNDS) * CALLS
        before = gate.get("/").json()
        listed = through(gate)(rpc(many))
        first = (gate.get("/").json() - before) * 1e3
        assert sum(tool["name"].startswith("api") for tool in listed["tools"]) == 1000
        warm, _ = timed(through(gate), rpc(many), [gate])

    def paired(name, other, kind):
        return list(zip(rounds[name, kind][1:], rounds[other, kind][1:], strict=True))

    def row(name, kind):
        pairs = paired(name, DIRECT, kind)
        added = median(ours[1] - direct[1] for ours, direct in pairs)
        return f"{name}, {kind}", f"{median(ours[0] for ours, _ in pairs):.1f}", f"{added:.1f}"

    table(
        ["Forwarded call", "Processor time, ms", "Latency added, ms"],
        [row(name, kind) for kind in asked for name in (OURS, PROXY)],
    )
    table(
        ["`tools/list`, 1,000 connected tools", "Processor time, ms"],
        [("A container's first", f"{first:.0f}"), ("Later ones", f"{warm:.1f}")],
    )
    ratio = median(ours[0] / theirs[0] for ours, theirs in paired(OURS, PROXY, "read"))
    return [Figure("A forwarded read's processor time, to FastMCP's proxy", ratio, 0.5, "×")]
