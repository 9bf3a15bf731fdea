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
from itertools import count, repeat
from operator import truediv
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx

from greenroom.base.clock import Clock
from greenroom.cli.local.folder import DataFolder
from greenroom.cli.local.triggers import POLL_SECONDS, Triggers
from greenroom.cli.main import main
from tests.api.console.visitors import ORIGIN, signed_in
from tests.bench.race import LAYER, PEERS, RIVALS
from tests.bench.report import Figure, table
from tests.bench.stack import request, rpc, stack
from tests.system.upstreams import programs
from tests.upstream.connected import document, json_body

ROUNDS, CALLS = 7, 10
LIBRARIES = Path(".tools/bench-connections/python").resolve()
POLICY = "rules: [{name: notes, tools: [notes_add_note, read_add_note], effect: auto_approve}]"
READ, WRITE, PREVIEWED = "read", "write", "write with a preview and read-back"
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


def clicked(world, gate, rest, outside, token):
    """The median ms from an approval until the upstream answers the write, and until we answer."""
    cookies, waits = signed_in(world, world.app.people.owner_link()).cookies, []
    for number in range(ROUNDS * CALLS):
        through(gate)(rpc(token, "asked_add_note", {"note": {"text": f"Note {number}"}}))
        [pending] = world.call(world.app.workspaces.owner("one"), "list_inbox")
        url = f"/api/console/workspaces/one/proposals/{pending['id']}/approve"
        click = request(None, "POST", url, headers={"origin": ORIGIN}) | {"cookies": cookies}
        started = time.monotonic()
        proposal = json.loads(rest.post("/", json=click).json()["body"])
        ended = time.monotonic()
        waits.append((outside.get("/written").json() - started, ended - started))
        # The worker sends a tool's first write.
        assert proposal["status"] == ("executed" if number else "approved"), proposal
        time.sleep(0.1 if number else 2)
    return [median(each) * 1e3 for each in zip(*waits[1:], strict=True)]


def timed(call, events, containers):
    """The processor time and the median latency of one round's calls, in ms."""
    before, waits = sum(each.get("/").json() for each in containers), []
    for event in events:
        started = time.perf_counter()
        call(event)
        waits.append(time.perf_counter() - started)
    # The worker hears of each commit from the stream, and that counts too.
    time.sleep(3 * POLL_SECONDS if len(containers) > 1 else 0)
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
        for connection in "notes", "read", "asked":
            run("connection", "add", "one", connection, "--mcp", f"{upstream}/mcp")
        for connection in "read", "asked":
            rule = "--preview", "count_notes", "--with", "`{}`"
            run("connection", "tool", "one", connection, "add_note", *rule)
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
        rest = start(container("handler", ["functions/rest", LAYER], environment))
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
        # A write that repeats an earlier one takes two reads more, to say so.
        notes = ({"note": {"text": f"Hello {number}"}} for number in count())
        asked = {READ: ("count_notes", repeat({})), WRITE: ("add_note", notes)}
        rounds = {(name, kind): [] for name in entrants for kind in asked} | {(OURS, PREVIEWED): []}
        # The first round warms up.
        for _ in range(1 + ROUNDS):
            for (name, kind), figures in rounds.items():
                call, prefix, containers = entrants[name]
                tool, arguments = asked.get(kind, asked[WRITE])
                prefix = "read_" if kind == PREVIEWED else prefix
                events = [rpc(token, prefix + tool, next(arguments)) for _ in range(CALLS)]
                figures.append(timed(call, events, containers))
        arrived, answered = clicked(world, gate, rest, outside, token)
        # A quick wrong answer must not win.
        written = through(gate)(rpc(token, "notes_count_notes"))["content"][0]["text"]
        assert int(written) == ((len(entrants) + 1) * (1 + ROUNDS) + ROUNDS) * CALLS
        before = gate.get("/").json()
        listed = through(gate)(rpc(many))
        first = (gate.get("/").json() - before) * 1e3
        assert sum(tool["name"].startswith("api") for tool in listed["tools"]) == 1000
        warm, _ = timed(through(gate), [rpc(many)] * CALLS, [gate])

    def spent(name, kind):
        return [cpu for cpu, _ in rounds[name, kind][1:]]

    def added(name, kind):
        """Over the upstream's own time, which for a preview includes its two reads."""
        own = [WRITE, READ, READ] if kind == PREVIEWED else [kind]
        direct = [sum(rounds[DIRECT, each][n][1] for each in own) for n in range(1, 1 + ROUNDS)]
        return [wait - own for (_, wait), own in zip(rounds[name, kind][1:], direct, strict=True)]

    def ratio(figure, kind):
        return median(map(truediv, figure(OURS, kind), figure(PROXY, kind)))

    table(
        ["Forwarded call", "Processor time, ms", "Latency added, ms"],
        [
            (f"{name}, {kind}", *(f"{median(each(name, kind)):.1f}" for each in (spent, added)))
            for kind in (*asked, PREVIEWED)
            for name in (OURS, PROXY)
            if (name, kind) in rounds
        ],
    )
    table(
        ["`tools/list`, 1,000 connected tools", "Processor time, ms"],
        [("A container's first", f"{first:.0f}"), ("Later ones", f"{warm:.1f}")],
    )
    write, read = (median(wait for _, wait in rounds[DIRECT, it]) for it in (WRITE, READ))
    arrived, answered = arrived - read - write, answered - read - write - read
    table(
        ["Over the upstream's own time, from a click", "ms"],
        [("Until it has the write", f"{arrived:.0f}"), ("Until the answer", f"{answered:.0f}")],
    )
    return [
        Figure("A forwarded read's processor time, to the proxy's", ratio(spent, READ), 0.5, "×"),
        Figure("An automatic write's processor time, to its", ratio(spent, WRITE), 0.6, "×"),
        Figure("An automatic write's added latency, to its", ratio(added, WRITE), 0.8, "×"),
        Figure("From a click to the upstream, over its own time", arrived, 100, " ms"),
    ]
