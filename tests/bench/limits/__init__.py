"""Every stated limit, at its bound and just past it, under a function's memory and time.

LIMITS=word,word runs only the cases with one of those words in their name or their module's.
"""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

from tests.bench.limits.case import CASES, MEMORY, REQUEST_SECONDS, in_a_fork
from tests.bench.limits.site import Site
from tests.bench.report import Figure, table

AREAS = ("requests", "proposals", "access", "board", "outreach", "upstreams", "declared")
AREAS += ("refusals",)


def tried(site, case):
    """The case's row, what went wrong in it, and its outcomes."""
    cells, problems, outcomes = [], [], []
    for size, must_work in (case.bound, True), (case.past, False):
        if size is None:
            cells.append("")
            continue
        outcomes.append(outcome := in_a_fork(site, case.attempt, size))
        if must_work:
            problem = outcome.fault or outcome.refusal
        elif case.words in (outcome.refusal or ""):
            problem = outcome.fault
        else:
            problem = outcome.fault or outcome.refusal or "It was accepted."
        problems += [f"{case.name}, at {size:,}: {problem}"] if problem else []
        seconds = outcome.slowest if must_work else outcome.last
        cost = f"{seconds * 1e3:,.0f} ms, {outcome.peak / 2**20:.0f} MiB"
        cells.append(f"{size:,}: {'FAILED' if problem else cost}")
    return (case.name, *cells), problems, outcomes


def measure():
    """In a new process, because it forks, and because the site changes botocore and the log."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_quietly).result()


def _quietly():
    """The handlers' logs are no part of the report."""
    with Path(os.devnull).open("w") as nowhere, redirect_stdout(nowhere):
        return _try_all()


def _try_all():
    for area in AREAS:
        import_module(f"{__name__}.{area}")
    site, words = Site(), os.environ.get("LIMITS", "").split(",")
    # Loaded once here, so that no case pays for it.
    site.mcp("get_board"), site.rest("get_board"), site.console("GET", "/live")
    rows, failed, peak, slowest = [], 0, 0, 0
    for case in CASES:
        if any(word in f"{case.attempt.__module__} {case.name}" for word in words):
            row, problems, outcomes = tried(site, case)
            rows.append(row)
            failed += bool(problems)
            peak = max(peak, *(each.peak for each in outcomes))
            slowest = max(slowest, *(each.slowest for each in outcomes))
            print(*problems, sep="\n", end="\n" if problems else "", file=sys.stderr)
    table(["Limit", "Works at", "Refused at"], rows)
    return [
        Figure(f"Limits: cases that fail, of {len(rows)}", failed, 0),
        Figure("Limits: the most memory", peak / 2**20, MEMORY / 2**20, " MiB"),
        Figure("Limits: the slowest request's processor time", slowest, REQUEST_SECONDS, " s"),
    ]
