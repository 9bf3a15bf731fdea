"""An empty stack on the emulator, and the requests that the benchmarks send to it."""

import json
from contextlib import contextmanager
from datetime import UTC, datetime

from greenroom.base.config import Config
from greenroom.cli.local.emulator import SEALED, emulator, enter
from greenroom.cli.local.resources import create_resources, stack_environment
from tests.harness.http import MODERN, event, message
from tests.harness.world import FakeClock, World
from tests.packs.board.show import Show

LEGACY = "2025-11-25"


@contextmanager
def stack(clock=None, **variables):
    """Yields a world, whose clock by default stands still at now, and its environment."""
    with emulator() as endpoint:
        environment = SEALED | stack_environment(endpoint, "bench", "http://127.0.0.1:3000")
        enter(environment := environment | variables)
        create_resources(config := Config.from_env(environment))
        yield World(config, clock or FakeClock(datetime.now(UTC))), environment


def mid_show(world, id="show"):
    """A board in its second round, with ten ideas on the ballot. Returns the one being played."""
    show = Show(world, id)
    show.play_round("chat_won", "streamer_won", "chat_won")
    show.start_next_round()
    show.voting(10, winners=3)
    playing = show.close_vote(ballotId=show.ballot)["winnerIds"][0]
    show.start_challenge(challengeId=playing)
    return show, playing


def request(token, method, url, body=None, headers=None):
    usual = {
        "host": "127.0.0.1:3000",
        "authorization": token and f"Bearer {token}",
        "content-type": "application/json",
        "accept": "application/json, text/event-stream",
    }
    return event(method, url, json.dumps(body).encode() if body else b"", usual | (headers or {}))


def rpc(token, tool=None, arguments=None, version=MODERN):
    """A call of `tool` over MCP, or with no tool a request for the list."""
    method = "tools/call" if tool else "tools/list"
    params = {"name": tool, "arguments": arguments or {}} if tool else {}
    headers = {"mcp-protocol-version": version}
    if version == MODERN:
        headers |= {"mcp-method": method, "mcp-name": tool}
        params["_meta"] = {
            "io.modelcontextprotocol/protocolVersion": version,
            "io.modelcontextprotocol/clientCapabilities": {},
        }
    return request(token, "POST", "/mcp", message(method, params), headers)
