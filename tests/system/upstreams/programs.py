"""The real servers, which `make test-upstreams` installs from the registries."""

import os
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.harness.running import eventually

HERE = Path(__file__).parent
MODULES = HERE / "node_modules"
# The official SDK and FastMCP as they are now, and as they were in the handshake era.
CURRENT, OLDER = (HERE.parents[2] / f".tools/servers-{age}/bin" for age in ("new", "old"))
# The SDK from before Streamable HTTP, which stops at any method that it does not know.
EARLY = CURRENT.parents[1] / "servers-early/bin"

EVERYTHING = str(MODULES / "@modelcontextprotocol/server-everything/dist/index.js")
FILESYSTEM = ["node", str(MODULES / "@modelcontextprotocol/server-filesystem/dist/index.js")]
GIT = [str(OLDER / "mcp-server-git")]
PRISM = ["node", str(MODULES / "@stoplight/prism-cli/dist/index.js")]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as unused:
        return unused.getsockname()[1]


@contextmanager
def listening(command, port, **options):
    """Yields the program's address once it takes connections."""
    quiet = {"FASTMCP_CHECK_FOR_UPDATES": "off", "PATH": os.environ["PATH"], "PORT": str(port)}

    def is_up():
        assert process.poll() is None, f"{command} stopped."
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
            return True

    options = {"env": quiet, "stdout": subprocess.DEVNULL} | options
    with subprocess.Popen(command, **options) as process:
        try:
            eventually(is_up, seconds=120, pause=0.05)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def everything(port, transport="streamableHttp"):
    command = ["node", "--import", HERE / "loopback.mjs", EVERYTHING, transport]
    return listening(command, port)


def notes(programs, framework, mode, port):
    command = [programs / "python", "-P", HERE / "notes_server.py", framework, str(port), mode]
    return listening(command, port)
