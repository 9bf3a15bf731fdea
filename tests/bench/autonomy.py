"""What earned autonomy buys, in a seeded simulation: python -m tests.bench.autonomy

Agents are coins, and the reviewer answers at once, approving exactly the proposals that are right.
The evaluator and the keeping of evidence are the gate's own.
"""

from dataclasses import dataclass
from random import Random
from statistics import mean, median, quantiles

from greenroom.gate.policy.earned import Earned
from greenroom.gate.policy.facts import Facts
from greenroom.gate.policy.rules import Policy, Rule, preset
from greenroom.gate.proposals.autonomy import with_verdict
from tests.gate.notes import pack

CALLS, SEEDS = 2000, 500
BAR = Earned(min_reviews=35, min_ratio=0.9, spot_check=0.1)
POLICIES = {
    "earned": Policy(rules=[Rule(name="trusted-writer", effect="auto_approve", earned=BAR)]),
    "strict": preset("strict"),
    "always approve": Policy(rules=[Rule(name="always", effect="auto_approve")]),
}
# How often each is right, in the first and in the second half of its calls.
AGENTS = {"99%": (0.99, 0.99), "90%": (0.9, 0.9), "70%": (0.7, 0.7), "99%, then 50%": (0.99, 0.5)}
CALL = Facts(pack.tools["write_note"], "1", "agent", {}, {})


@dataclass
class Run:
    saved: int = 0
    wrong_let_through: int = 0
    # Calls from the midpoint until the first that is held for want of autonomy.
    caught_after: int | None = None


def simulate(accuracies, seed, policy=POLICIES["earned"]):
    random, run, verdicts = Random(seed), Run(), ""
    for call in range(CALLS):
        late = call >= CALLS // 2
        right = random.random() < accuracies[late]
        verdict = policy.decide(CALL, verdicts, random.random())
        if verdict.effect == "auto_approve":
            run.saved += 1
            run.wrong_let_through += not right
            continue
        if late and run.caught_after is None and not verdict.spot_check:
            run.caught_after = call - CALLS // 2
        verdicts = with_verdict(verdicts, "approved" if right else "rejected", verdict.spot_check)
    return run


def main():
    print("| Agent | Policy | Reviews saved (5th to 95th percentile) | Wrong actions let through |")
    for agent, accuracies in AGENTS.items():
        for name, policy in POLICIES.items():
            runs = [simulate(accuracies, seed, policy) for seed in range(SEEDS)]
            saved = [run.saved / CALLS for run in runs]
            low, *_, high = quantiles(saved, n=20)
            wrong = mean(run.wrong_let_through for run in runs)
            print(
                f"| {agent} | {name} | {mean(saved):.2%} ({low:.1%} to {high:.1%}) | {wrong:.1f} |"
            )
    runs = (simulate(AGENTS["99%, then 50%"], seed) for seed in range(SEEDS))
    # An agent that had no autonomy when it fell would flatter the figure.
    caught = [run.caught_after for run in runs if run.caught_after]
    print(
        f"In the {len(caught)} runs where the falling agent had autonomy to lose, it lost it after "
        f"{median(caught):.0f} calls at the median, {quantiles(caught, n=20)[-1]:.0f} at the 95th "
        f"percentile and {max(caught)} at most."
    )


if __name__ == "__main__":
    main()
