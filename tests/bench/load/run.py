"""One run: a workspace with a history, then callers on it, then the checks."""

import gc
import json
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, redirect_stdout
from datetime import UTC, datetime, timedelta
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import NamedTuple

from greenroom.base.clock import Clock
from greenroom.base.config import Config
from greenroom.gate.audit.verification import verify
from greenroom.upstream.messages import packed
from tests.api.console.visitors import member
from tests.bench.load import functions as lambdas
from tests.bench.load.callers import ACCOUNTS, SMALL_CENTS, WORKSPACE, Agent, Record, Reviewer
from tests.bench.load.checks import discrepancies, stored_proposals
from tests.bench.load.cloud import EventSources, Network
from tests.bench.load.forge import SPONSORS, Forge, sponsor_of
from tests.bench.load.shop import DESCRIPTION, Shop
from tests.bench.load.wire import serve
from tests.connections.sets import tracker
from tests.harness.memory.aws import Memory
from tests.harness.world import FakeClock, World
from tests.upstream.fakes import serving

AGENTS, REVIEWERS = 64, 4
# Longer than a function's own retries last, so that callers get 503s.
OUTAGE_SECONDS = 6
SAMPLES = 60
DAYS = 30
SMALL = {"effect": "auto_approve", "when": f"arguments.cents <= `{SMALL_CENTS}`"}
CREDITS = SMALL | {"name": "credits", "tools": ["credit"]}
PAYMENTS = (
    {"name": "payments", "tools": ["shop_pay"]}
    | SMALL
    | {"when": f"arguments.body.cents <= `{SMALL_CENTS}`"}
)
TASKS = PAYMENTS | {
    "name": "tasks",
    "tools": ["forge_update"],
    "when": f"arguments.body.cost <= `{SMALL_CENTS}`",
}


class Result(NamedTuple):
    seconds: float
    record: Record
    # Each function's resident bytes through the run, and its processor time.
    memory: dict
    processor: dict
    events: Counter
    discrepancies: list
    faults: Counter
    audit: object
    # The payments made while the load ran, and in all.
    paid_under_load: int
    paid: int
    # How many change sets and undos were executed, and how many calls a permit approved.
    done: Counter


def seed(world, memory, owner, proposals):
    """Real calls in a burst on each day of a month. A person decides one in twenty."""
    agent = world.agent(owner)
    for number in range(proposals):
        world.clock.advance(seconds=0.01)
        if (number + 1) * DAYS // proposals > number * DAYS // proposals:
            world.run_jobs(hours=23)
        credit = {"account": f"a{number % ACCOUNTS}", "reference": f"old-{number}"}
        credit |= {"cents": 1 if number % 20 else 1 + SMALL_CENTS, "idempotency_key": str(number)}
        if (answer := world.call(agent, "credit", **credit))["proposal_status"] == "pending":
            world.gate.approve(owner, answer["proposal_id"], {})
        memory.table.take_stream()


def run(proposals, seconds, together):
    """`together` is a barrier, at which the runs wait for the longest history to be made."""
    with ExitStack() as held:
        hold = held.enter_context
        hold(redirect_stdout(StringIO()))
        held.push(lambda failure, *_: failure and together.abort())
        folder = Path(hold(TemporaryDirectory()))
        functions, shop = hold(lambdas.running(folder)), hold(serving(Shop()))
        forge = hold(serving(Forge()))
        month_ago = FakeClock(datetime.now(UTC) - timedelta(days=DAYS))
        world, memory = World(Config.from_env(lambdas.ENVIRONMENT), month_ago), Memory(Clock())
        memory.attach(world.app.aws, lambdas.invoking(functions["connections"]))
        hold(serve(folder / "aws", (network := Network(memory)).answer))

        owner = world.workspace("fleet", ["accounts"], {"rules": [CREDITS]}, lanes=True)
        world.app.workspaces.change(owner, {"daily_cap": 1_000_000})
        # The collector would search the whole table, and stall every caller meanwhile.
        gc.disable()
        seed(world, memory, owner, proposals)
        gc.collect()
        gc.freeze()
        gc.enable()
        together.wait()
        world.clock.time = datetime.now(UTC)
        record, callers = _gather(world, owner, functions, shop, forge)

        shop.is_flaky = forge.is_flaky = True
        sources = EventSources(memory, functions["worker"])
        before = {name: each.processor_seconds() for name, each in functions.items()}
        loops = [sources.stream, sources.queue, sources.sweep], [each.run for each in callers]
        samples, took = _drive(*loops, functions, network, seconds)
        used = {name: each.processor_seconds() - before[name] for name, each in functions.items()}

        paid_under_load = len(shop.paid)
        # What is still under way gets an hour, on a clock that skips the waits.
        shop.is_flaky = forge.is_flaky = False
        world.clock.time = datetime.now(UTC)
        world.run_jobs(hours=1)
        state = world.gate.view(owner)
        found = list(discrepancies(state, record, shop.paid, forge))
        faults = sum((each.faults() for each in functions.values()), Counter())
        checked = found, faults, verify(state), paid_under_load, len(shop.paid), _done(state)
        return Result(took, record, samples, used, network.events, *checked)


def _done(state):
    done = Counter()
    for each in stored_proposals(state):
        done["permits"] += bool(each.policy.permit)
        if each.tool == "propose_changes" and each.status == "executed":
            done["undos" if each.undoes else "sets"] += 1
    return done


def _gather(world, owner, functions, shop, forge):
    """Connect the two systems, and let the agents and reviewers in."""
    admin = member(world, owner, "admin@example.com", "admin")
    wanted = {"name": "shop", "base_url": shop.url, "login": {"headers": {"X-Key": "made-up"}}}
    file = {"description": packed(json.dumps(DESCRIPTION).encode())}
    assert admin.post(f"{WORKSPACE}/connections", wanted | file).status == 200
    wanted = {"name": "forge", "base_url": forge.url, "personal": True}
    file = {"description": packed(json.dumps(tracker.DESCRIPTION).encode())}
    assert admin.post(f"{WORKSPACE}/connections", wanted | file).status == 200
    owner = world.app.workspaces.owner("fleet")
    world.app.workspaces.set_policy(owner, {"rules": [CREDITS, PAYMENTS, TASKS]})
    record = Record()
    for number in range(SPONSORS):
        _with_key(world, owner, sponsor_of(number))
    tokens = [
        world.token(owner, name=f"agent {n}", rate_limit=None, sponsor=sponsor_of(n))
        for n in range(AGENTS)
    ]
    # Reviewers have keys too, so a write that was made as its approver would succeed.
    people = [_with_key(world, owner, f"r{n}@example.com") for n in range(REVIEWERS)]
    agents = [Agent(functions, record, n, token) for n, token in enumerate(tokens)]
    reviewers = [
        Reviewer(functions, record, n, each.cookies, shop, forge) for n, each in enumerate(people)
    ]
    return record, [*agents, *reviewers]


def _with_key(world, owner, address):
    browser = member(world, owner, address, "reviewer")
    login = {"headers": {"Authorization": f"Bearer {address}"}}
    given = browser.request("PUT", f"{WORKSPACE}/my-connections/forge", {"login": login})
    assert given.status == 200, given.text
    return browser


def _drive(sources, callers, functions, network, seconds):
    """Returns the samples of memory, and how long the callers took to finish."""
    samples = {name: [] for name in functions}
    callers_stopped, sources_stopped, started = Event(), Event(), time.monotonic()
    with ThreadPoolExecutor(len(sources) + len(callers) + 1) as pool:
        feeding = [pool.submit(loop, sources_stopped) for loop in sources]
        calling = [pool.submit(loop, callers_stopped) for loop in callers]
        try:
            for sample in range(1, SAMPLES + 1):
                time.sleep(max(0, started + seconds * sample / SAMPLES - time.monotonic()))
                for name, function in functions.items():
                    samples[name].append(function.resident_bytes())
                if sample == SAMPLES // 6:
                    pool.submit(_outage, network)
            callers_stopped.set()
            for each in calling:
                each.result()
            took = time.monotonic() - started
        finally:
            callers_stopped.set()
            sources_stopped.set()
    for each in feeding:
        each.result()
    return samples, took


def _outage(network):
    network.is_down = True
    time.sleep(OUTAGE_SECONDS)
    network.is_down = False
