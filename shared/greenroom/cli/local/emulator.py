"""Start and stop MiniStack, the emulator of AWS, in a process of its own."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from threading import Thread

from greenroom.base.net import http
from greenroom.cli.local.loopback import HEALTH_PATH, TEST_KEY

# Whatever the machine holds, the SDK finds no profile and asks no metadata service.
SEALED = {
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "AWS_EC2_METADATA_DISABLED": "true",
}


@contextmanager
def emulator(
    folder: Path | None = None, key: str = TEST_KEY, on_exit: Callable[[], object] = lambda: None
) -> Iterator[str]:
    """Yield the endpoint of a running emulator, which answers callers who show `key`.

    It keeps its data in `folder`, if one is given.
    """
    command = [sys.executable, "-P", "-m", "greenroom.cli.local.emulator_server"]
    with subprocess.Popen(
        [*command, str(folder)] if folder else command,
        # It stops when this pipe closes, which also happens if we are killed.
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        # Out of reach of Ctrl-C, so that it outlives the requests that are still using it.
        start_new_session=True,
        # MiniStack obeys many variables with common names, such as AUTH and USE_SSL.
        env={name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ},
    ) as process:
        assert process.stdin
        assert process.stdout
        # Every user of the machine can read a command's arguments.
        print(key, file=process.stdin, flush=True)
        greeting = process.stdout.readline().strip()
        if not greeting.startswith("http://"):
            raise OSError(greeting or "The emulator did not start.")
        Thread(target=lambda: (process.wait(), on_exit()), daemon=True).start()
        yield greeting


def storage_problem(endpoint: str, key: str) -> str | None:
    """Why the emulator cannot save a write at this moment, or None if it can."""
    url, headers = endpoint + HEALTH_PATH, {"Authorization": f"Credential={key}"}
    try:
        reply = http.request("GET", url, headers=headers, destinations="loopback", timeout=10)
        return reply.received.decode() or None
    except ConnectionError:
        return "The emulator does not answer."


def enter(environment: Mapping[str, str]) -> None:
    """Give this process a local stack's environment, and no way to a real AWS account."""
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        del os.environ[name]
    os.environ.update(SEALED | dict(environment))
    exempt = os.environ.get("no_proxy") or os.environ.get("NO_PROXY", "")
    os.environ["no_proxy"] = f"127.0.0.1,{exempt}"
