"""64 agents, reviewers and a flaky connection on the real handlers, at two sizes of history.

LOAD_SECONDS sets how long they call, and LOAD_HISTORY the proposals in the smaller history.
"""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from statistics import median, quantiles

from tests.bench.report import Figure, table

KINDS = ("Read", "Write", "Connected read", "Connected write", "Change set")
KINDS += ("Poll", "List or open", "Verdict", "Undo")
MIB = 2**20
_DONE = ("sets", "undos", "permits")


def measure():
    # Here, so that the functions' processes, which import this package, hold nothing else.
    from tests.bench.load.run import run

    seconds = int(os.environ.get("LOAD_SECONDS", "600"))
    history = int(os.environ.get("LOAD_HISTORY", "5000"))
    sizes = history, 10 * history
    context = get_context("spawn")
    with context.Manager() as shared, ProcessPoolExecutor(len(sizes), context) as pool:
        together = shared.Barrier(len(sizes))
        results = list(pool.map(partial(run, seconds=seconds, together=together), sizes))
    headings = [f"{size:,} proposals" for size in sizes]

    def compare(title, rows):
        table([title, *headings], [(name, *map(cell, results)) for name, cell in rows.items()])

    compare("The load", _TOTALS)
    compare("Wait in ms: median, 95th and 99th percentile", {k: _waits(k) for k in KINDS})
    compare("Memory in MiB, mid-run and at the end", {n: _memory(n) for n in results[0].memory})

    problems = [each for result in results for each in result.record.problems]
    wrong = [each for result in results for each in result.discrepancies]
    # A function logs that it was busy when it gives a message back to the queue.
    faults = {f for result in results for f in result.faults if not f.startswith("Busy ")}
    print(*problems[:10], *wrong[:10], *faults, sep="\n", file=sys.stderr)
    unclean = sum(result.record.statuses["unclean 503"] for result in results)
    levels = [_levels(samples) for result in results for samples in result.memory.values()]
    idle = sum(not (r.record.verdicts and r.paid and r.record.statuses["503"]) for r in results)
    untried = sum(not result.done[kind] for result in results for kind in _DONE)
    late = max(1 - result.paid_under_load / (result.paid or 1) for result in results)
    return [
        Figure("Load: runs with no verdict, no payment or no 503", idle, 0),
        Figure("Load: runs with no change set, no undo or no use of a permit", untried, 0),
        Figure("Load: payments left until the load had ended", late * 100, 5, "%"),
        Figure(
            "Load: unexpected answers, such as a 5xx but a clean 503", len(problems) + unclean, 0
        ),
        Figure("Load: kinds of fault in the logs", len(faults), 0),
        Figure(
            "Load: writes lost, doubled, unapproved, unfinished or misattributed", len(wrong), 0
        ),
        Figure("Load: audit logs that do not verify", sum(not r.audit.ok for r in results), 0),
        Figure(
            "Load: a function's memory, end to mid-run", max(b / a for a, b in levels), 1.05, "×"
        ),
    ]


def _requests(result):
    return sum(result.record.statuses.values())


_TOTALS = {
    "Requests": lambda r: f"{_requests(r):,} in {r.seconds:.0f} s",
    "Requests a second": lambda r: f"{_requests(r) / r.seconds:.1f}",
    "Acknowledged writes": lambda r: f"{len(r.record.writes):,}",
    "Verdicts": lambda r: f"{len(r.record.verdicts):,}",
    "Payments made under load, and in all": lambda r: f"{r.paid_under_load:,} of {r.paid:,}",
    "Change sets, undos and uses of permits": lambda r: ", ".join(f"{r.done[k]:,}" for k in _DONE),
    "Clean 503s": lambda r: f"{r.record.statuses['503']:,}",
    "Transactions that met another": lambda r: (
        f"{r.events['conflicts'] / r.events['transactions']:.1%}"
    ),
    "Audit rows verified": lambda r: f"{r.audit.rows:,}",
    "Functions' processor time a request": lambda r: (
        f"{sum(r.processor.values()) / _requests(r) * 1e3:.1f} ms"
    ),
}


def _waits(kind):
    def cell(result):
        if len(result.record.waits[kind]) < 2:
            return "Too few"
        cuts = quantiles(result.record.waits[kind], n=100, method="inclusive")
        return " / ".join(f"{cuts[percent - 1] * 1e3:,.0f}" for percent in (50, 95, 99))

    return cell


def _levels(samples):
    """The median of the tenth of the run before its middle, and of its last tenth."""
    tenth, middle = len(samples) // 10, len(samples) // 2
    return median(samples[middle - tenth : middle]), median(samples[-tenth:])


def _memory(name):
    return lambda result: " → ".join(f"{each / MIB:.1f}" for each in _levels(result.memory[name]))
