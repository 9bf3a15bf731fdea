"""What a write costs on the local stack as its data grows. It reads /proc, so it needs Linux.

.venv/bin/python -m tests.bench.local_writes
"""

import os
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from greenroom.base.aws.items import Key, Put
from greenroom.base.aws.table import Table
from tests.cli.local.processes import emulator_of
from tests.harness.running import running_dev

WRITES = 200
SIZES = 0, 100_000


def used(pid):
    """Processor seconds and bytes written, by the process and the children that it has reaped."""
    ticks = Path(f"/proc/{pid}/stat").read_text().split()[13:17]
    counts = dict(line.split(": ") for line in Path(f"/proc/{pid}/io").read_text().splitlines())
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), int(counts["wchar"])


def measure(dev, token, size):
    def write(number):
        started = time.perf_counter()
        dev.call(token, "set_round_name", name=f"Round {size} {number}")
        return time.perf_counter() - started

    write("to warm up")
    before = used(pid := emulator_of(dev))
    seconds = median(map(write, range(WRITES)))
    processor, written = ((b - a) / WRITES for a, b in zip(before, used(pid), strict=True))
    print(
        f"{size:>7} more items: {seconds * 1000:.1f} ms a write at the median. The emulator used "
        f"{processor * 1000:.1f} ms of processor time and wrote {written / 1000:.0f} KB for each."
    )


if __name__ == "__main__":
    with TemporaryDirectory() as folder, running_dev(Path(folder), "--no-demo") as dev:
        owner = dev.app.workspaces.create("show", ["board"], "open")
        _, token = dev.app.tokens.issue(owner, rate_limit=100_000)
        for size in SIZES:
            filler = (Put(Key(f"filler#{n % 100}", str(n)), {"t": "x" * 330}) for n in range(size))
            Table(dev.app.aws, owner.workspace.scope).write_many(filler)
            measure(dev, token, size)
