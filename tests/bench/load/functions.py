"""Each function's real entry point in a process of its own, so that its memory is its own."""

import json
import os
import runpy
import sys
from collections import Counter
from contextlib import contextmanager
from functools import cache
from io import BytesIO
from multiprocessing import get_context
from pathlib import Path
from types import SimpleNamespace

from greenroom.base.aws.clients import Aws
from greenroom.cli.local.lambda_api import Context
from greenroom.cli.local.resources import stack_environment
from tests.bench.load.wire import Remote, serve
from tests.harness.memory.aws import CONFIG, Client

NAMES = ("mcp", "rest", "worker", "connections")
ENVIRONMENT = stack_environment(CONFIG.endpoint, CONFIG.table, CONFIG.url) | {
    "GREENROOM_PACKS": "tests.bench.load.accounts"
}
PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")
# How many functions an account may run at once, by default.
QUOTA = 1000


class Function:
    """One process stands for all of a function's containers, with a thread for each invocation."""

    def __init__(self, process, path):
        self._pid, self._remote = process.pid, Remote(path)

    def __call__(self, event, context=None):
        return self._remote(event)

    def faults(self):
        """How often it has logged each fault."""
        return self._remote(None)

    def resident_bytes(self):
        return int(Path(f"/proc/{self._pid}/statm").read_text().split()[1]) * PAGE_BYTES

    def processor_seconds(self):
        fields = Path(f"/proc/{self._pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


@contextmanager
def running(folder):
    """Yields the functions by name. They reach AWS at `folder / "aws"`."""
    context = get_context("spawn")
    pipes = {name: context.Pipe() for name in NAMES}
    processes = {
        name: context.Process(target=_container, args=(name, folder, theirs))
        for name, (_, theirs) in pipes.items()
    }
    try:
        # glibc would give these threads heaps of their own, and each heap would slowly grow to
        # the largest request. A real container takes one request at a time, and has one heap.
        os.environ["MALLOC_ARENA_MAX"] = "1"
        for name, process in processes.items():
            process.start()
            pipes[name][1].close()
        for ours, _ in pipes.values():
            ours.recv()
        yield {name: Function(process, folder / name) for name, process in processes.items()}
    finally:
        for process in processes.values():
            process.kill()


def invoking(connections):
    """A network on which Lambda's Invoke reaches the connections function."""

    def network(service, operation, request, send):
        if service != "lambda":
            return send(request)
        if operation == "get_account_settings":
            return {"AccountLimit": {"UnreservedConcurrentExecutions": QUOTA}}
        answer = connections(json.loads(request["Payload"]))
        return {"Payload": BytesIO(json.dumps(answer).encode())}

    return network


class _Log:
    def __init__(self):
        self.faults = Counter()

    def write(self, line):
        if '"message":"Failed"' in line:
            fault = json.loads(line)
            self.faults[f"{fault['error']} at {fault['frames'][-1:]}"] += 1

    def flush(self):
        pass


def _container(name, folder, parent):
    os.environ.update(ENVIRONMENT)
    sys.stdout = log = _Log()
    aws = SimpleNamespace(answer=Remote(folder / "aws"))
    network = invoking(Remote(folder / "connections"))
    client = cache(lambda service: Client(aws, service, network))
    Aws.client = lambda _, service, read_timeout=None: client(service)
    handle = runpy.run_path(f"functions/{name}/handler.py")["handle"]
    serve(folder / name, lambda event: handle(event, Context(name)) if event else log.faults)
    parent.send("ready")
    # This returns only when the run has ended without stopping us.
    parent.poll(None)
