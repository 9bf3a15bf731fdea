"""How often a search of GitHub's tools has the right one among its first five."""

import re

from tests.connections.conftest import api, greenroom, ops  # noqa: F401
from tests.harness.http import message
from tests.system.upstreams.programs import HERE, MODULES

GITHUB = MODULES / "@octokit/openapi/generated/api.github.com.json"


def labelled():
    _, *parts = re.split(r"^\[(.+)\]$", (HERE / "search_requests.txt").read_text(), flags=re.M)
    for name, lines in zip(parts[::2], parts[1::2], strict=True):
        yield name, [line.split(" | ") for line in lines.strip().splitlines()]


def test_the_right_one_of_githubs_tools_is_usually_among_the_first_five(ops, api):  # noqa: F811
    added = ops.cli("connection", "add", "github", "--openapi", GITHUB, "--base-url", api.url)
    upstream = {each["name"]: each["upstream"] for each in added["tools"]}

    def first_five(query):
        call = message("tools/call", {"name": "search_tools", "arguments": {"query": query}})
        found = ops.client.post("/mcp?tools=search", call).json["result"]["structuredContent"]
        return {upstream.get(each["name"]) for each in found["tools"]}

    for name, requests in labelled():
        hits = sum(not first_five(query).isdisjoint(right.split()) for query, right in requests)
        print(f"{name}: {hits} of {len(requests)} requests, among {len(upstream)} tools")
        assert hits >= 0.75 * len(requests)
