"""Numbers keep their digits through a real runner and its stdio server."""

import sys
from pathlib import Path
from uuid import uuid4

from tests.connections.test_numbers import NUMBERS
from tests.system.upstreams.test_through_the_gate import Team

SERVER = sys.executable, Path("tests/upstream/stdio_server.py").resolve()


def test_a_read_and_a_write_keep_their_digits_both_ways(dev):
    team, sent = Team(dev), f'{{"rates":{NUMBERS},"for":"{uuid4()}"}}'
    with team.runner(*SERVER):
        written = dev.run("call", team.id, "it_echo", sent)
        team.set_tool("echo", "--access", "read")
        read = dev.run("call", team.id, "it_echo", sent)

    for printed in written, read:
        assert sent in "".join(printed.stdout.split())
