"""A first connected read from cold, beside the same through FastMCP's proxy.

The MCP function is a fresh process, and so is the connections function that it invokes. Both
connections have a credential, which the connections function must first fetch.
"""

import json
from contextlib import ExitStack, contextmanager
from pathlib import Path
from random import Random
from statistics import median

from greenroom.base.clock import Clock
from greenroom.cli.local.lambda_api import ColdFunction, lambda_api
from greenroom.connections.admin.logins import Login
from greenroom.connections.admin.setup import NewConnection, Setup
from greenroom.upstream.messages import packed
from tests.bench.race import LAYER, PEERS, run
from tests.bench.report import Figure, table
from tests.bench.stack import rpc, stack
from tests.harness.receiver import receiving
from tests.system.upstreams import programs
from tests.upstream.connected import document

ROUNDS = 11
LIBRARIES = Path(".tools/bench-connections/python").resolve()
API, SERVER, PROXY = "Greenroom, an API", "Greenroom, an MCP server", "FastMCP's proxy"
TOOLS = {API: "api_count_notes", SERVER: "server_count_notes", PROXY: "count_notes"}


@contextmanager
def connected():
    """Yields a function that reads through one entrant from cold, and lists each process's run."""
    [packages] = PEERS.glob("lib/*/site-packages")
    runs = []

    def cold(environment, module, path, event):
        runs.append(done := run(environment, module, path, {"cold": [event]}))
        return done["timings"]["cold"]["reply"]

    def invoke_cold(event, _):
        return cold(environment, "handler", ["functions/connections", LIBRARIES, LAYER], event)

    def read(name):
        runs.clear()
        event = rpc(token, TOOLS[name])
        if name == PROXY:
            theirs = {"UPSTREAM_URL": f"{server}/mcp", "FASTMCP_CHECK_FOR_UPDATES": "off"}
            reply = cold(theirs, "fastmcp_proxy", [LAYER, packages], event)
        else:
            ours = environment | {"AWS_ENDPOINT_URL_LAMBDA": cold_function}
            reply = cold(ours, "handler", ["functions/mcp", LAYER], event)
        # A quick wrong answer must not win.
        result = json.loads(reply["body"])["result"]
        assert result["structuredContent"] in ({"result": 0}, {"status": 200, "body": 0}), result
        return runs[::-1]

    with ExitStack() as held:
        start = held.enter_context
        server = start(programs.notes(PEERS / "bin", "sdk", "stateless", programs.free_port()))
        api = start(receiving())
        api.answer = lambda _: (200, {"Content-Type": "application/json"}, b"0")
        cold_function = start(lambda_api(invoke_cold))
        # Connecting is not timed, so it goes through a function in this process.
        warm_function = start(lambda_api(lambda *invocation: warm(*invocation)))
        world, environment = start(stack(Clock(), AWS_ENDPOINT_URL_LAMBDA=warm_function))
        warm = ColdFunction(world.app.config)
        token = connect(world, f"{server}/mcp", f"http://127.0.0.1:{api.port}")
        yield read


def connect(world, server, api):
    """Returns an agent's token."""
    app, owner = world.app, world.workspace(packs=())
    described = json.dumps(document({"/notes": {"get": {"operationId": "count_notes"}}}))
    login = Login(headers={"Authorization": "Bearer made-up-credential"})
    for wanted in (
        NewConnection(
            name="api", description=packed(described.encode()), base_url=api, login=login
        ),
        NewConnection(name="server", mcp=server, login=login),
    ):
        Setup(app.gate, app.tokens, app.upstream).add(owner, wanted)
        # A connection's very first read also tests its credential, which no later one does.
        world.call(world.agent(app.workspaces.owner("show")), f"{wanted.name}_count_notes")
    return world.token(owner)


def measure(rounds=ROUNDS):
    runs, random = {name: [] for name in TOOLS}, Random(0)
    with connected() as read:
        for _ in range(rounds):
            for name in random.sample(list(TOOLS), len(TOOLS)):
                runs[name].append(read(name))

    def seconds(name):
        return [[each["timings"]["cold"]["seconds"] for each in turn] for turn in runs[name]]

    def row(name):
        each = (f"{median(process) * 1e3:.0f}" for process in zip(*seconds(name), strict=True))
        return name, f"{median(map(sum, seconds(name))) * 1e3:.0f}", " + ".join(each)

    def ratio(name):
        pairs = zip(seconds(name), seconds(PROXY), strict=True)
        return median(sum(ours) / sum(theirs) for ours, theirs in pairs)

    table(["A first read from cold", "Processor time, ms", "By function"], map(row, TOOLS))
    return [
        Figure("A first read of an API, to FastMCP's proxy", ratio(API), 0.5, "×"),
        Figure("A first read of an MCP server, to FastMCP's proxy", ratio(SERVER), 0.8, "×"),
    ]
