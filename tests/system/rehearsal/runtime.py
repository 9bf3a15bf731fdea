"""A built function under AWS's runtime emulator, with nothing on its path but its built layers."""

import os
import platform
import signal
import subprocess
from contextlib import contextmanager, suppress

import httpx

from greenroom.cli.local.template import properties, template
from tests.harness.running import eventually
from tests.packs.outreach.post_office import free_port
from tests.system.rehearsal.cloud import BUILD, TOOLS


@contextmanager
def lambda_runtime(function, environment):
    """Yields a function that invokes it with an event and returns its reply."""
    processor = "x86_64" if platform.machine() == "x86_64" else "arm64"
    [emulator] = TOOLS.glob(f"sam/lib/*/site-packages/samcli/local/rapid/*-rie-{processor}")
    outside, inside = (f"127.0.0.1:{free_port()}" for _ in range(2))
    addresses = ["--runtime-interface-emulator-address", outside, "--runtime-api-address", inside]
    # -S leaves out site-packages, where MiniStack's own dependencies would hide a missing one.
    client = [TOOLS / "cloud/bin/python", "-S", "-B", "-m", "awslambdaric", "handler.handle"]
    shared = template()["Globals"]["Function"]["Layers"]
    # Lambda unpacks them into one folder, where a later layer's files replace an earlier one's.
    layers = reversed([*shared, *properties(function).get("Layers", [])])
    folders = [*(BUILD / each["Ref"] / "python" for each in layers), TOOLS / "cloud/runtime"]
    path = os.pathsep.join(map(str, folders))
    with (
        subprocess.Popen(
            [emulator, *addresses, *client],
            cwd=BUILD / function,
            env=environment | {"PYTHONPATH": path, "AWS_EC2_METADATA_DISABLED": "true"},
            start_new_session=True,
        ) as process,
        httpx.Client(base_url=f"http://{outside}", timeout=60, trust_env=False) as http,
    ):

        def listening():
            with suppress(httpx.ConnectError):
                return http.get("/")

        def invoke(event):
            reply = http.post("/2015-03-31/functions/function/invocations", json=event).json()
            assert "errorType" not in reply, reply
            return reply

        try:
            eventually(listening)
            yield invoke
        finally:
            process.send_signal(signal.SIGTERM)
