"""A server on the SDK of early 2025: early_server.py stdio, or early_server.py sse PORT"""

import sys

from mcp.server.fastmcp import FastMCP

transport, port, *_ = *sys.argv[1:], 0
server = FastMCP("notes", host="127.0.0.1", port=int(port), log_level="CRITICAL")
notes = []


@server.tool()
def add_note(text: str) -> int:
    notes.append(text)
    return len(notes)


server.run(transport)
