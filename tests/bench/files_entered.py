"""How many of the package's files one connected write enters: python -m tests.bench.files_entered

An agent proposes a write over MCP, the owner approves it in the console, and it is sent to an MCP
server. A file counts if one of its functions runs. Only a second write is counted, which leaves
out imports and whatever else a container does once.
"""

import sys
import threading
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

import greenroom
from greenroom.base.config import Config
from greenroom.cli.local.emulator import enter
from greenroom.cli.local.folder import DataFolder
from greenroom.cli.main import main
from tests.api.console.visitors import SHOW, member
from tests.bench.report import table
from tests.connections.conftest import Files
from tests.harness.emulator import new_stack
from tests.harness.http import Client
from tests.harness.world import World
from tests.upstream.fakes import serving

PACKAGE = str(Path(greenroom.__file__).parent) + "/"
PREVIEW = "--preview", "read", "--with", "{path: path}", "--after", "content"


def measure():
    """The files entered, by their paths in the package."""
    entered = set()

    def note(frame, event, _):
        if event == "call" and frame.f_code.co_filename.startswith(PACKAGE):
            entered.add(frame.f_code.co_filename.removeprefix(PACKAGE))

    threading.setprofile(note)  # The connections function runs in threads of its own.
    enter({})  # No way to a real AWS account.
    world = World(Config.from_env(environment := new_stack()))
    world.workspace("show")
    with serving(Files()) as server:
        with TemporaryDirectory() as data, DataFolder(Path(data)).publishing(environment):
            for words in ("add", "--mcp", server.url), ("tool", "write", *PREVIEW):
                command = "connection", words[0], "show", "files", *words[1:], "--data", data
                assert main(list(command)) == 0
        owner = world.app.workspaces.owner("show")
        agent = Client(world.app, world.token(owner))
        reviewer = member(world, owner, "sam@example.com", "admin")
        sys.setprofile(note)
        for content in "two", "three":
            entered.clear()
            proposed = agent.call("files_write", path="a.txt", content=content)
            proposal = f"{SHOW}/proposals/{proposed['structuredContent']['proposal_id']}"
            assert reviewer.post(f"{proposal}/approve").status == 200
            world.run_jobs()
            assert server.files["a.txt"] == content
        sys.setprofile(None)
    # These two stand in for Lambda and the queue.
    return sorted(each for each in entered if not each.startswith(("cli/local/", "testing/")))


if __name__ == "__main__":
    with redirect_stdout(StringIO()):
        files = measure()
    parts = {}
    for file in files:
        part, _, rest = file.partition("/")
        parts.setdefault(part, []).append(rest.removesuffix(".py"))
    rows = [(part, len(names), " ".join(names)) for part, names in parts.items()]
    table(["Part", "Files", "Names"], [*rows, ("All", len(files), "")])
