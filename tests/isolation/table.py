"""The rows of permissions/*.txt: each a route or a command, and the callers that it admits."""

import re
from collections import defaultdict
from pathlib import Path

WORKSPACE = "/api/console/workspaces/{workspace}"

# A row names these, or single callers from callers.py.
AUDIENCES = {
    "agents": {"agent", "read-only", "oauth"},
    "tokens": {"agent", "read-only", "oauth", "chat"},
    "admins": {"owner", "admin"},
    # A member is admitted only to what they sponsor, which test_members.py checks.
    "deciders": {"owner", "admin", "reviewer", "moderator", "member"},
    "issuers": {"owner", "admin", "reviewer", "member"},
    "analysts": {"owner", "admin", "reviewer", "viewer"},
    "people": {"owner", "admin", "reviewer", "viewer", "moderator", "member"},
}


def _rows():
    for file in sorted(Path(__file__).with_name("permissions").glob("*.txt")):
        for line in file.read_text().splitlines():
            if line.strip() and not line.startswith("#"):
                name, audiences = re.split(r" {2,}", line.strip())
                admitted = set().union(*(AUDIENCES.get(a, {a}) for a in audiences.split()))
                yield name.replace(" WS/", f" {WORKSPACE}/"), admitted


ROWS = dict(_rows())
COMMANDS = {name: who for name, who in ROWS.items() if name.startswith("greenroom ")}
ROUTES = {tuple(name.split()): who for name, who in ROWS.items() if name not in COMMANDS}

TOKEN_ROUTES = [route for route, who in ROUTES.items() if who & AUDIENCES["tokens"]]
CONSOLE_ROUTES = [route for route in ROUTES if route[1].startswith("/api/console/")]
SIGNED_IN_ROUTES = [route for route in CONSOLE_ROUTES if "anyone" not in ROUTES[route]]


def url(path, **values):
    """The path with its parameters filled in. Those not given are `x`."""
    valid = {"name": "get_board", "tool": "get_board", "address": "x@example.com"}
    return path.replace(":path}", "}").format_map(defaultdict(lambda: "x", valid | values))
