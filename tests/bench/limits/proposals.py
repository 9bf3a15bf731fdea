"""Proposals, the caps on them, and policies."""

from unittest.mock import patch

from greenroom import Change, Plan
from tests.bench.limits.case import Refused, fits, limit, refused
from tests.bench.limits.site import WIDE
from tests.gate import notes
from tests.harness.model_server import answer, stand_in

KB = 1024
OPEN = {"name": "open", "effect": "auto_approve"}


def lists(site):
    """Every list that holds proposals can still be read."""
    site.mcp("list_inbox", limit=200)
    for path in "/proposals?limit=200", "/inbox?limit=500", "/inbox/changes", "/audit", "/live":
        site.console("GET", path)


@limit("Proposals a day, with a cap of 50", 50, "daily_cap")
def _(site, count):
    site.console("PATCH", "/settings", {"changes": {"daily_cap": 50}})
    for _ in range(count):
        site.mcp("like")


@limit("Denied calls that are recorded in a day", 1000, "denied")
def _(site, count):
    site.policy({"name": "no", "effect": "deny"})
    for number in range(count):
        reply = site.timed(site.agent.tool, "like", name=str(number))
    assert reply.refusal == (403, "denied")
    if "proposal_id" not in reply.json:
        raise Refused(reply.text)


@limit("Calls within a rule's budget of 20", 20, "budget of 20")
def _(site, count):
    site.policy(OPEN | {"budget": {"max": 20, "per": "day"}})
    for _ in range(count):
        if (result := site.rest("like"))["proposal_status"] == "pending":
            raise Refused(result["held_because"])


@limit("Model calls a day, with a budget of 5", 5, "fallback")
def _(site, count):
    model = site.held.enter_context(stand_in())
    model.replies = [answer({"title": "Asked"})] * count
    site.reconfigure(model="sample", model_endpoint=model.url)
    site.console("PATCH", "/settings", {"changes": {"daily_model_calls": 5}})
    for number in range(count):
        if (title := site.rest("title_note", name=str(number))["title"]) != "Asked":
            raise Refused(title)


@limit("Records in one plan", 88, "can change 88")
def _(site, count):
    id = site.rest("add_pad", sheets=count, idempotency_key="pad")["proposal_id"]
    assert site.console("POST", f"/proposals/{id}/approve", {})["status"] == "executed"


@limit("Comments on a proposal, each at its longest", 20, "20 comments")
def _(site, count):
    id = site.rest("write_note", text="x" * 200_000, justification=WIDE * 500)["proposal_id"]
    for number in range(count):
        site.console("POST", f"/proposals/{id}/comments", {"text": f"{number:02}{WIDE * 498}"})
    site.console("POST", f"/proposals/{id}/reject", {"reason": WIDE * 500})


@limit("Bytes in a proposal", 375_000, "can hold 380 KB", past=380_001)
def _(site, size):
    def like(state, call):
        return Plan(summary="Like it", changes=[Change("Text", "", "x" * size)])

    site.held.enter_context(patch.dict(vars(notes.pack.tools["like"]), run=like))
    site.console("PUT", "/policy", {"source": "strict"})
    id = site.rest("like")["proposal_id"]
    site.console("POST", f"/proposals/{id}/reject", {"reason": WIDE * 500})


@fits("Waiting proposals of 250 KB, in every list", 60)
def _(site, count):
    for number in range(count):
        site.rest("write_note", name=str(number), text='"' * 125_000)
    lists(site)


def save(site, source):
    site.console("PUT", "/policy", {"source": source})
    site.mcp("like")


@limit("Rules in a policy", 100, "at most 100")
def _(site, count):
    whens = (" || ".join([f"arguments.times == `{number}`"] * 18) for number in range(count))
    site.policy(*(OPEN | {"name": str(number), "when": it} for number, it in enumerate(whens)))
    site.mcp("like")


@limit("Bytes in a policy", 256 * KB - 20, "larger than 256 KB", past=256 * KB + 1)
def _(site, size):
    save(site, "rules: [] #".ljust(size, "x"))


@fits("Versions of a policy of 250 KB, in its history", 21)
def _(site, count):
    for _ in range(count):
        save(site, "rules: [] #" + '"' * 125_000)
    site.console("GET", "/policy/versions")


@fits("Rules that each name about 100 tools and agent types", 100)
def _(site, count):
    tools = ["adjust_attempts", "set_challenge_status", "generate_round_name"] * 16
    rule = {
        "tools": tools,
        "agent_types": ["campaign_management", "board_moderation"] * 25,
        "effect": "review",
    }
    site.policy(*(rule | {"name": str(n), "when": f"'{n:x>150}'"} for n in range(count)))
    site.mcp("like")


@refused("Levels in a policy", 100_000, "nested")
def _(site, depth):
    save(site, f"rules: {'[' * depth}{']' * depth}")


@refused("Values in a policy", 125_000, "Rule 1")
def _(site, count):
    save(site, f"rules: [{'0,' * count}]")


@refused("Digits of a number in a policy", 250_000, "olicy")
def _(site, size):
    save(site, f"rules: [{{name: 1{'1' * size}, effect: deny}}]")


@refused("Levels of YAML aliases in a policy", 30, "aliases")
def _(site, depth):
    levels = (f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]" for n in range(1, depth))
    save(site, "\n".join(["a0: &a0 []", *levels]))


@limit("Characters in a rule's condition, all of them nesting", 500, "500")
def _(site, size):
    site.policy(OPEN | {"when": f"{'(' * 245}{'!' * (size - 499)}arguments{')' * 245}"})
    site.mcp("like")
