"""What 100 rules over 1,500 tools add to a warm write, beside a policy of one rule.

Each call goes through the MCP handler, and the last rule approves it. The tools are a pack's, so
that no other system's time hides the difference.
"""

from statistics import median

from tests.bench.report import Figure, table
from tests.bench.stack import rpc, stack
from tests.bench.units import Meter

TURNS = 300
LAST = {"name": "last", "effect": "auto_approve"}


def condition(number):
    return f"path_within(arguments.path, 'folder{number}') && arguments.cents > `{number}`"


def rules(tools):
    keys = ({"name": f"rule {n}", "when": condition(n), "effect": "review"} for n in range(99))
    return [*(each | {"tools": tools(n)} for n, each in enumerate(keys)), LAST]


POLICIES = {
    "One rule": [LAST],
    "100 rules, a tenth of which name the tool": rules(lambda n: [f"api_*_thing*{n % 10}"]),
    "100 rules that all name the tool": rules(lambda _: ["api_*"]),
}


def measure():
    with stack(GREENROOM_PACKS="tests.bench.many_tools") as (world, _):
        meter, tokens = Meter(world), []
        for number, policy in enumerate(POLICIES.values()):
            tokens.append(
                world.token(world.workspace(f"w{number}", ["many_tools"], {"rules": policy}))
            )
        used = [[] for _ in tokens]
        for turn in range(TURNS + 10):
            call = f"api_edit_thing{turn % 10}", {"cents": turn, "path": f"docs/{turn}.md"}
            for side in range(len(tokens))[:: (-1) ** turn]:
                used[side].append(meter.send(rpc(tokens[side], *call))[0])
    rows, figures = [], []
    for name, calls in zip(POLICIES, used, strict=True):
        pairs = list(zip(used[0], calls, strict=True))[10:]
        added = 1000 * median(after["cpu"] - before["cpu"] for before, after in pairs)
        rows.append((name, f"{added:.2f} ms", median(each["read_units"] for each in calls)))
        figures.append(Figure(f"{name}: time added to a warm write", added, 1, " ms"))
    table(["Policy", "CPU time added", "Read units"], rows)
    return figures[1:]
