"""What each kind of request uses when warm: AWS calls, DynamoDB units and CPU time."""

from collections import Counter
from itertools import count
from statistics import median

from tests.api.console.visitors import SHOW, signed_in
from tests.bench import features, model, personal
from tests.bench.model import HEARD, IDLE, LANED, READ, VOTES, WRITE, WRITES, seconds
from tests.bench.report import Figure, table
from tests.bench.stack import mid_show, request, rpc, stack
from tests.bench.units import Meter

REPEATS = 11


def requests(world, meter):
    """Each kind of request, and what makes a new one. The show moves on between them."""
    show, playing = mid_show(world)
    # The longest name, because the audit entry and the proposal repeat it.
    agent = world.token(show.owner, name="a" * 64)
    bot, serial = world.token(show.owner, role="chat"), count()
    cookies = signed_in(world, world.app.people.owner_link()).cookies

    def counting():
        key = f"{next(serial):036}"
        arguments = {"challengeId": playing, "delta": 1, "idempotency_key": key}
        return rpc(agent, "adjust_attempts", arguments)

    def poll(tag=None):
        event = request(None, "GET", f"{SHOW}/live?board=true", headers={"if-none-match": tag})
        return event | {"cookies": cookies}

    def chat(text):
        messages = [show.message(f"viewer{next(serial)}", text) for _ in range(100)]
        return request(bot, "POST", "/api/v1/board/chat", {"messages": messages})

    yield "`tools/list`", lambda: rpc(agent)
    yield READ, lambda: rpc(agent, "get_board")
    yield WRITE, counting
    rule = {"Name": "all", "EventBusName": world.app.config.event_bus}
    world.app.aws.client("events").put_rule(**rule, EventPattern='{"source": ["greenroom"]}')
    yield HEARD, counting
    world.app.aws.client("events").delete_rule(**rule)
    world.clock.advance(minutes=2)
    shop = world.token(world.workspace("shop", ["orders"], "open", lanes=True), name="a" * 64)
    yield (
        LANED,
        lambda: rpc(shop, "pay", {"order": "1", "idempotency_key": f"{next(serial):036}"}),
    )
    yield "Poll, changed", poll
    yield "Poll, unchanged", lambda: poll(meter.send(poll())[1]["headers"]["etag"])
    show.cancel_round()
    show.voting(10, winners=5)
    yield VOTES, lambda: chat("!vote 3")
    assert sum(show.tally()) == 100 * REPEATS
    show.cancel_round()
    show.set_submissions(open=True)
    yield "100 ideas", lambda: chat("!challenge Win a round in 60s with no jumping")
    assert show.get_board()["counts"]["pending_review"] == 100 * REPEATS
    world.run_jobs(hours=1)
    yield "Sweep", lambda: {"sweep": True}


def usual(runs):
    """The first run is cold. Of the rest, the most of each count and the median time."""
    most = Counter({name: max(run[name] for run in runs[1:]) for name in runs[-1]})
    most["cpu"] = median(run["cpu"] for run in runs[1:])
    return most


def measure():
    own, whole = {}, {}
    with stack(GREENROOM_PACKS="tests.gate.storage.lanes.orders") as (world, _):
        meter = Meter(world)
        for kind, new in requests(world, meter):
            runs = [(meter.send(new())[0], meter.drain()) for _ in range(REPEATS)]
            own[kind] = usual([used for used, _ in runs])
            whole[kind] = usual([used + later for used, later in runs])
    rows = [
        (
            kind,
            *(f"{used[name]:g}" for name in ("calls", "read_units", "write_units")),
            f"{used['cpu'] * 1e3:.1f}",
            f"{seconds(used) * 1e3:.0f}",
        )
        for kind, used in own.items()
        if kind != HEARD
    ]
    measured = ["AWS calls", "Read units", "Write units", "CPU, ms"]
    table(["Request", *measured, "Modelled, ms"], rows)
    whole |= (extras := features.measure() | personal.idle())
    counted = ("invocations", "calls", "read_units", "write_units", "queue_requests")
    table(
        ["With the worker's part", "Invocations", *measured[:3], "Queue requests"],
        [(kind, *(f"{used[name]:.3g}" for name in counted)) for kind, used in extras.items()],
    )
    dollars = model.show(own, whole)
    return [
        Figure("AWS calls of a warm `tools/list`", own["`tools/list`"]["calls"], 1),
        Figure("AWS calls of a warm `get_board`", own[READ]["calls"], 4),
        Figure("AWS calls of a warm `adjust_attempts`", own[WRITE]["calls"], 4),
        Figure("Write units of a keyed `adjust_attempts`", own[WRITE]["write_units"], 16),
        Figure("Write units of a keyed write in a lane", own[LANED]["write_units"], 16),
        Figure(
            "Keyed writes a second with lanes, modelled", model.lanes_ceiling(own), at_least=200
        ),
        Figure("Dollars for a million keyed writes", dollars[WRITES], 15),
        Figure("AWS calls of an automatic connected write", extras[model.AUTOMATIC]["calls"], 8),
        Figure("Dollars for a million approved writes", dollars[model.APPROVED_WRITES], 35),
        Figure("Dollars for an idle month", dollars[IDLE], 1),
    ]
