"""What a request may cost: AWS calls when warm, and imports when cold."""

import os
import subprocess
import sys

import pytest

from greenroom.base.config import Config
from tests.harness.http import Client
from tests.harness.world import World
from tests.packs.board.show import Show

HEAVY = {"fastapi", "starlette", "mangum", "typer", "rich", "yaml", "boto3", "openpyxl"}
COLD_START = """
import json, runpy, sys
handle = runpy.run_path("functions/mcp/handler.py")["handle"]
for name in sys.argv[2:]:
    with open(f"events/{name}.json") as file:
        reply = handle(json.loads(file.read().replace("TOKEN", sys.argv[1])), None)
    assert reply["statusCode"] == 200 and "result" in json.loads(reply["body"]), reply
print(*sys.modules)
"""


@pytest.mark.parametrize("transport", ["call", "tool"])
def test_warm_requests_make_few_aws_calls(world, transport):
    show = Show(world)
    playing = show.lineup()[0]
    show.start_challenge(challengeId=playing)
    client = Client(world.app, world.token(show.owner))
    call = getattr(client, transport)

    def warm_cost(request, *args, **kwargs):
        request(*args, **kwargs)
        world.calls.clear()
        request(*args, **kwargs)
        return len(world.calls)

    assert warm_cost(client.rpc, "tools/list") == 1
    assert 2 <= warm_cost(call, "get_board") <= 4
    assert warm_cost(call, "adjust_attempts", challengeId=playing, delta=1) <= 4
    assert world.calls[-1] == "TransactWriteItems"


def imported_by(emulator_environment, *events):
    world = World(Config.from_env(emulator_environment))
    token = world.token(world.workspace(packs=["board", "outreach"]))
    command = [sys.executable, "-c", COLD_START, token, *events]
    environment = os.environ | emulator_environment
    ran = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True)
    return set(ran.stdout.splitlines()[-1].split())


def test_a_first_read_imports_nothing_of_writing_or_of_another_pack(emulator_environment):
    modules = imported_by(emulator_environment, "mcp-tools-call")
    assert "greenroom.packs.board.queries" in modules
    later = (
        "gate.audit.log",
        "gate.proposals.proposal",
        "packs.board.attempts",
        "packs.outreach",
        "packs.inbox",
    )
    assert not modules & {"aws_lambda_powertools", *(f"greenroom.{name}" for name in later)}


def test_the_function_serves_every_pack_without_a_heavy_import(emulator_environment):
    modules = imported_by(emulator_environment, "mcp-tools-list", "mcp-tools-call")
    assert {"greenroom.packs.board", "greenroom.packs.outreach"} <= modules
    assert not modules & {*HEAVY, "greenroom.cli", "greenroom.api.rest"}
    assert [name for name in modules if name.startswith("greenroom") and "extension" in name] == []
