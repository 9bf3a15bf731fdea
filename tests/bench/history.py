"""The same calls in a workspace with ten times the history, all of it made by real calls."""

from statistics import median

from tests.bench.report import Figure, table
from tests.bench.stack import rpc, stack
from tests.bench.units import Meter
from tests.packs.board.show import Show

SIZES = ((1_000, 500), (10_000, 5_000))
PAIRS = 41
COUNTED = ("calls", "read_units", "write_units")


class Aged:
    def __init__(self, world, proposals, ideas):
        self.show = show = Show(world, f"aged-{proposals:05}")
        show.configure(daily_cap=100_000)
        self.token, self.idea = world.token(show.owner), show.candidates(1)[0]
        for start in range(1, ideas, 100):
            numbers = range(start, min(start + 100, ideas))
            show.post([show.message(f"v{n:04}", f"!challenge Stunt {n:04}") for n in numbers])
        assert show.get_board()["counts"]["pending_review"] == ideas
        # One proposal in ten is left waiting for a person.
        for number in range(proposals // 10):
            self.pending = show.agent("cancel_round", idempotency_key=str(number))["proposal_id"]
            for turn in range(9):
                show.agent("update_challenge", challengeId=self.idea, updates={"title": f"T{turn}"})

    def while_collecting(self, turn):
        yield None, {}
        yield "get_board", {}
        yield "list_challenges", {}
        yield "list_inbox", {}
        yield "get_proposal", {"proposal_id": self.pending}
        yield "get_agent_first_metrics", {}
        yield "update_challenge", {"challengeId": self.idea, "updates": {"title": f"R{turn % 2}"}}

    def while_playing(self, turn):
        if turn == 0:
            self.show.set_challenge_status(challengeId=self.idea, status="approved")
            self.show.start_challenge(challengeId=self.idea)
        counting = {"challengeId": self.idea, "delta": 1, "idempotency_key": f"turn {turn}"}
        yield "adjust_attempts", counting


def measure():
    with stack() as (world, _):
        meter = Meter(world)
        small, large = (Aged(world, *size) for size in SIZES)
        pairs = {}
        for stage in (Aged.while_collecting, Aged.while_playing):
            for turn in range(PAIRS + 1):
                for calls in zip(stage(small, turn), stage(large, turn), strict=True):
                    events = [rpc(small.token, *calls[0]), rpc(large.token, *calls[1])]
                    # Taking turns to go first.
                    order = (-1) ** turn
                    pair = [meter.send(event)[0] for event in events[::order]][::order]
                    pairs.setdefault(calls[0][0] or "tools/list", []).append(pair)

    rows, ratios, differences = [], [], 0
    for name, (_, *warm) in pairs.items():
        used = [[max(pair[side][each] for pair in warm) for side in (0, 1)] for each in COUNTED]
        differences += sum(before != after for before, after in used)
        ratios.append(median(after["cpu"] / before["cpu"] for before, after in warm))
        counts = (f"{before:g} → {after:g}" for before, after in used)
        rows.append((f"`{name}`", *counts, f"{ratios[-1]:.2f}×"))
    table(["Call", "AWS calls", "Read units", "Write units", "CPU time"], rows)
    return [
        Figure("Ten times the history: counts of calls or units that differ", differences, 0),
        Figure("Ten times the history: time of the worst call", max(ratios), 1.2, "×"),
    ]
