import gc
import os
import sys
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import pytest

from tests.harness import warm_typer
from tests.harness.short_calls import short_calls
from tests.harness.world import World

# Whatever the shell holds, no test can reach an AWS account.
for name in [name for name in os.environ if name.startswith(("AWS_", "GREENROOM_"))]:
    del os.environ[name]
os.environ |= {
    "AWS_ACCESS_KEY_ID": "test",
    "AWS_SECRET_ACCESS_KEY": "test",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "AWS_EC2_METADATA_DISABLED": "true",
    "SAM_CLI_TELEMETRY": "0",
}
# Most of the heap is API models and imported code, which the collector would keep searching.
gc.set_threshold(50_000, 20, 100)
RECURSION_LIMIT = sys.getrecursionlimit()
warm_typer.install()

# These are about the wire, or measure it, so none of their calls takes the short path.
ON_THE_WIRE = [Path(__file__).with_name(name) for name in ("base", "bench", "races", "system")]

# For testing the gate without a real pack.
NOTES = ("tests.gate.notes",)


def pytest_collection_modifyitems(items):
    """Files that start processes and wait for real timers go first, so no worker ends up alone."""

    def is_slow(item):
        return "dev" in item.fixturenames or hasattr(item.module, "running_dev")

    slow = {item.path for item in items if is_slow(item) or item.path.parent.name == "faults"}
    items.sort(key=lambda item: item.path not in slow)


def pytest_collection_finish():
    """What has been imported by now stays, so the collector need never search it."""
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    on_the_wire = any(map(item.path.is_relative_to, ON_THE_WIRE))
    with nullcontext() if on_the_wire else short_calls():
        return (yield)


@pytest.fixture(autouse=True)
def recursion_limit():
    """MiniStack's CloudFormation raises it, which changes what later tests find too deep."""
    sys.setrecursionlimit(RECURSION_LIMIT)


@pytest.fixture
def world(emulator_config):
    """An app with a stack of its own on the emulator. Threads may share it."""
    return World(replace(emulator_config, packs=NOTES))
