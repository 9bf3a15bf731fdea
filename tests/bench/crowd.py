"""A show with 5,000 viewers, through the REST function, with several batches in flight at once."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from random import Random
from statistics import median

from greenroom.base.clock import Clock
from tests.api.console.visitors import SHOW, signed_in
from tests.bench.report import Figure, table
from tests.bench.stack import stack
from tests.harness.http import Client
from tests.packs.board.show import Show

VIEWERS, VOTES_EACH, BALLOT = 5_000, 5, 10
BATCH, IN_FLIGHT = 100, 4


def batches(messages):
    """One batch in twenty is sent again, as a bot does when it misses the answer."""
    cut = [messages[start : start + BATCH] for start in range(0, len(messages), BATCH)]
    return [batch for number, batch in enumerate(cut) for _ in range(1 + (number % 20 == 0))]


def deliver(bot, batch):
    """The outcomes of a batch, which is sent until it is answered."""
    while (reply := bot.post("/api/v1/board/chat", {"messages": batch})).status == 503:
        pass
    return Counter(each["outcome"] for each in reply.json["results"])


def flood(show, bot, pool):
    """Viewers fill the round with ideas. Returns each click's status and time, and the ideas."""
    ideas = show.candidates(BALLOT)
    owner = signed_in(show.world, show.world.app.people.owner_link())
    texts = (f"!challenge Win round {n} in 60s with no jumping" for n in range(VIEWERS - BALLOT))
    messages = [show.message(f"viewer{n}", text) for n, text in enumerate(texts)]
    sending = [pool.submit(deliver, bot, batch) for batch in batches(messages)]
    statuses, clicks = cycle(["approved", "pending_review"]), []
    while not all(each.done() for each in sending):
        click, started = {"challengeId": ideas[0], "status": next(statuses)}, time.monotonic()
        reply = owner.post(f"{SHOW}/actions/set_challenge_status", click)
        clicks.append((reply.status, time.monotonic() - started))
        time.sleep(0.25)
    assert not any(each.result()["refused"] for each in sending)
    assert sum(show.get_board()["counts"].values()) == VIEWERS
    return clicks, ideas


def vote(show, bot, pool, ideas):
    """Returns how many votes were cast, and by how many the closed ballot's tallies are off."""
    ballot = show.open_vote(challengeIds=ideas, durationSeconds=900, winnersCount=VOTES_EACH)["id"]
    random, positions = Random(0), range(1, BALLOT + 1)
    cast = [(n, each) for n in range(VIEWERS) for each in random.sample(positions, VOTES_EACH)]
    random.shuffle(cast)
    messages = [show.message(f"viewer{n}", f"!vote {position}") for n, position in cast]
    outcomes = sum(pool.map(lambda batch: deliver(bot, batch), batches(messages)), Counter())
    show.close_vote(ballotId=ballot)
    expected = Counter(position for _, position in cast)
    wrong = sum(
        abs(expected[at] - votes) for at, votes in zip(positions, show.tally(), strict=True)
    )
    return outcomes["accepted"], wrong


def measure():
    with stack(Clock()) as (world, _), ThreadPoolExecutor(IN_FLIGHT) as pool:
        show = Show(world)
        bot = Client(world.app, world.token(show.owner, role="chat"))
        started = time.monotonic()
        clicks, ideas = flood(show, bot, pool)
        flooded = time.monotonic()
        accepted, wrong = vote(show, bot, pool, ideas)
        voted = time.monotonic()
    waits = [seconds for _, seconds in clicks]
    rows = [
        ("Ideas taken in", f"{VIEWERS:,} in {flooded - started:.0f} s"),
        ("The owner's clicks meanwhile", len(clicks)),
        ("A click's wait", f"{median(waits):.2f} s at the median, {max(waits):.2f} s at most"),
        ("Votes accepted", f"{accepted:,} in {voted - flooded:.0f} s"),
    ]
    table(["The show", "Measured"], rows)
    failed = sum(status != 200 for status, _ in clicks)
    return [
        Figure("5,000 viewers and 25,000 votes: votes miscounted", wrong, 0),
        Figure("The owner's clicks that fail in a flood of ideas", failed, 0),
    ]
