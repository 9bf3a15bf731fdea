"""A stdio MCP server that starts at once. Its tool `exit` ends the process without an answer.

With the argument `strict` it exits on a method that it does not know, and with `stateless` it
refuses the handshake.
"""

import json
import os
import sys

TOOLS = [{"name": name, "inputSchema": {"type": "object"}} for name in ("about", "exit", "echo")]
ABOUT = {"capabilities": {}, "serverInfo": {"name": "stdio", "version": "1"}}
CACHING = {"resultType": "complete", "ttlMs": 0, "cacheScope": "private"}

print("A banner, which does not belong on standard output.", flush=True)
for line in sys.stdin:
    match message := json.loads(line):
        case {"method": "server/discover"} if "strict" in sys.argv:
            sys.exit()
        case {"method": "server/discover"} if "stateless" in sys.argv:
            answer = {"result": {"supportedVersions": ["2026-07-28"], **ABOUT, **CACHING}}
        case {"method": "initialize"} if "stateless" not in sys.argv:
            answer = {"result": {"protocolVersion": "2025-06-18", **ABOUT}}
        case {"method": "tools/list"}:
            answer = {"result": {"tools": TOOLS}}
        case {"params": {"name": "about"}}:
            about = {"pid": os.getpid(), "variables": list(os.environ)}
            answer = {"result": {"content": [], "structuredContent": about}}
        case {"params": {"name": "exit"}}:
            sys.exit()
        case {"params": {"name": "echo"}}:
            # The request's own text, so that no number is rounded here.
            result = f'{{"content":[],"structuredContent":{line.strip()}}}'
            print(f'{{"jsonrpc":"2.0","id":{message["id"]},"result":{result}}}', flush=True)
            continue
        case _:
            answer = {"error": {"code": -32601, "message": "No such method"}}
    if "id" in message:
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **answer}), flush=True)
