"""The input that costs most to refuse: as many mistakes as a body holds, against wide schemas."""

from unittest.mock import patch

from tests.bench.limits.case import fits, refused
from tests.bench.limits.site import encoded
from tests.bench.limits.upstreams import answered, mcp
from tests.gate import notes
from tests.gate.values.test_refusal_costs import Many
from tests.upstream.fakes import tool


def choice(ways):
    return {"oneOf": [{"properties": {"k": {"const": n}}, "required": ["k"]} for n in range(ways)]}


def taking(site, schema):
    return mcp(site, tool("post", inputSchema={"type": "object", "properties": {"a": schema}}))


@fits("Right items against a choice of 30", 10_000)
def _(site, count):
    taking(site, {"items": choice(30)})
    site.rest("up_post", a=[{"k": 29}] * count)


@refused("Wrong items against a choice of 30", 10_000, "a.4: ")
def _(site, count):
    taking(site, {"items": choice(30)})
    site.rest("up_post", a=[{"k": 99}] * count)


@refused("Wrong items against a choice of 2,000", 85_000, "a.4: ")
def _(site, count):
    taking(site, {"items": choice(2000)})
    site.rest("up_post", a=[{}] * count)


@refused("Wrong items in a list that is itself in a choice", 85_000, "anyOf")
def _(site, count):
    taking(site, {"anyOf": [{"items": choice(2000)}, {"type": "null"}]})
    site.rest("up_post", a=[{}] * count)


@refused("Right items against a choice of 30, before a wrong one", 28_000, "a.28000: ")
def _(site, count):
    taking(site, {"items": choice(30)})
    site.rest("up_post", a=[{"k": 29}] * count + [{}])


@refused("Wrong items against 15,000 allowed values", 120_000, "a.4: ")
def _(site, count):
    taking(site, {"items": {"enum": [str(number) for number in range(15_000)]}})
    site.rest("up_post", a=[0] * count)


@refused("Items in an object that lacks 10,000 required fields", 85_000, "required")
def _(site, count):
    taking(site, {"required": [str(number) for number in range(10_000)]})
    site.rest("up_post", a={"items": [{}] * count})


@fits("Right items in each of a change set's 50 steps", 6_900)
def _(site, count):
    taking(site, {"items": {"type": "object"}})
    step = {"tool": "up_post", "arguments": {"a": [{}] * count}}
    site.rest("propose_changes", title="All right", steps=[step] * 50)


@refused("Wrong items in each of a change set's 50 steps", 6_900, "Step 1")
def _(site, count):
    taking(site, {"items": choice(2000)})
    step = {"tool": "up_post", "arguments": {"a": [{}] * count}}
    site.rest("propose_changes", title="All wrong", steps=[step] * 50)


@refused("References to an earlier step, before a wrong item", 7_000, "a.7000: ")
def _(site, count):
    taking(site, {"items": choice(30)})
    later = {"a": [{"k": {"$step": 1, "path": "id"}}] * count + [{}]}
    steps = [{"tool": "up_post", "arguments": each} for each in ({}, later)]
    site.rest("propose_changes", title="One wrong", steps=steps)


@refused("Wrong items in a reviewer's edit", 85_000, "a.4: ")
def _(site, count):
    taking(site, {"items": choice(2000)})
    id = site.rest("up_post")["proposal_id"]
    site.console("POST", f"/proposals/{id}/approve", {"a": [{}] * count})


@refused("Wrong items against a pack's choice of 30", 85_000, "items.0")
def _(site, count):
    site.held.enter_context(patch.dict(vars(notes.pack.tools["like"]), input=Many))
    site.rest("like", items=[{}] * count)


@refused("Unknown arguments of a change set", 90_000, "unknown name")
def _(site, count):
    mcp(site)
    site.rest("propose_changes", **{f"{number:x}": 1 for number in range(count)})


@refused("Misspelt names in a condition, over 1,500 tools of 40 fields", 8, "the nearest")
def _(site, count):
    def schema(number):
        return {"properties": {f"the_field_{number}_of_kind_{it}": {} for it in range(40)}}

    mcp(site, *(tool(f"t{number}", inputSchema=schema(number)) for number in range(1500)))
    when = " || ".join(f"arguments.{'the_field_of_kind' * 2}_{number}" for number in range(count))
    site.policy({"name": "a", "tools": ["up_*"], "when": when, "effect": "deny"})


@refused("Characters in a misspelt name in a policy's test", 250_000, "the nearest")
def _(site, size):
    example = {"tool": "write_note", "arguments": {"text" * (size // 4): 1}, "expect": "review"}
    source = encoded({"rules": [], "tests": [example]}).decode().replace('":{"', '":{? "')
    site.console("PUT", "/policy", {"source": source})


@fits("Malformed parts in an MCP server's reply", 490_000)
def _(site, count):
    answered(mcp(site), lambda: b'{"content":[%b{}]}' % (b"{}," * count))
    site.mcp("up_get")
