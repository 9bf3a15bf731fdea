"""What the MCP function imports for a first connected read, which is most of its cold start."""

import json
import os
import subprocess
import sys

from tests.bench.stack import rpc

FIRST_CALL = """
import json, runpy, sys
reply = runpy.run_path("functions/mcp/handler.py")["handle"](json.load(sys.stdin), None)
assert "Oslo" in reply["body"], reply
print(*sys.modules)
"""
NOT_FOR_A_READ = (
    *("connections.admin", "connections.sets", "connections.previews", "connections.undo"),
    *("connections.calls.plans", "connections.calls.queue", "connections.job_handlers"),
    *("gate.calls", "gate.jobs", "gate.proposals", "gate.model.proposal", "gate.audit.log"),
    "packs",
)


def test_a_first_read_imports_nothing_of_writing_or_administration_and_no_pack(
    ops, orders, emulator_environment
):
    ran = subprocess.run(
        [sys.executable, "-c", FIRST_CALL],
        input=json.dumps(rpc(ops.token, "shop_get", {"id": 1})),
        env=os.environ | emulator_environment,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )

    modules = {name.removeprefix("greenroom.") for name in ran.stdout.splitlines()[-1].split()}
    assert "connections.binding" in modules
    assert sorted(name for name in modules if name.startswith(NOT_FOR_A_READ)) == []
