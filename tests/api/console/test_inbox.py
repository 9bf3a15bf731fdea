from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from random import Random
from urllib.parse import urlencode

import pytest

from greenroom.base.errors import Refusal
from greenroom.gate.reports import search
from tests.api.console import crowd
from tests.api.console.visitors import signed_in
from tests.harness.world import World

POLICY = """
rules:
  - {name: no-large, tools: [give_credit], when: "arguments.cents > `9000`", effect: deny}
"""


class Shop:
    """A workspace of the shop pack, with two agents of one name and the owner's browser."""

    def __init__(self, world):
        self.world, self.gate = world, world.gate
        self.owner = world.workspace("shop", ["shop"], POLICY)
        self.first, self.second = (world.agent(self.owner, name="Helper") for _ in range(2))
        self.browser = signed_in(world, world.app.people.owner_link())

    def propose(self, customer, agent=None, **arguments):
        call = {"customer": customer, **arguments}
        return self.gate.call(agent or self.first, "give_credit", call)["proposal_id"]

    def get(self, path, **query):
        query = {name: value for name, value in query.items() if value != ""}
        return self.browser.get(f"/api/console/workspaces/shop/{path}?{urlencode(query)}")

    def find(self, **query):
        """The ids from every step."""
        step = self.get("inbox", **query).json
        ids = [each["id"] for each in step["proposals"]]
        return ids + (self.find(**query | {"cursor": step["cursor"]}) if step["cursor"] else [])

    def waiting(self):
        return self.get("live").json["waiting"]


@pytest.fixture
def shop(world):
    return Shop(World(replace(world.app.config, packs=("tests.system.browser.shop",))))


@pytest.mark.parametrize("limit", [1, 7, 30, 500])
def test_paging_gives_each_proposal_once_pending_oldest_first_and_history_newest(shop, limit):
    ids = crowd.credits(shop.gate, shop.first, 29)
    ids.append(shop.gate.call(shop.first, "ship", {"name": "mug"})["proposal_id"])

    assert shop.find(limit=limit) == ids
    assert shop.find(limit=limit, status="all") == ids[::-1]


def test_a_step_reads_a_bounded_number_and_the_next_goes_on_from_there(shop, monkeypatch):
    monkeypatch.setattr(search, "STEP", 10)
    ids = crowd.credits(shop.gate, shop.first, 25)

    step = shop.get("inbox", words="customer-24").json

    assert (step["proposals"], bool(step["cursor"])) == ([], True)
    assert shop.find(words="customer-24") == [ids[24]]


def test_proposals_are_found_by_agent_tool_age_and_words(shop):
    old = shop.propose("Ada", remark="Late Parcel")
    shop.world.clock.advance(hours=2)
    hour_ago = shop.world.clock.now().replace(hour=13).isoformat()
    other = shop.propose("Grace", shop.second)
    parcel = shop.gate.call(shop.first, "ship", {"name": "mug"})["proposal_id"]

    assert shop.find(token_id=shop.second.token_id) == [other]
    assert shop.find(tool="ship") == shop.find(agent_type="shipping") == [parcel]
    assert shop.find(until=hour_ago) == shop.find(words="parcel ADA") == [old]
    assert shop.find(since=hour_ago) == [other, parcel]
    assert shop.find(since=hour_ago, status="all") == [parcel, other]


@pytest.mark.parametrize("query", [{"limit": 501}, {"status": "odd"}, {"since": "yesterday"}])
def test_a_bad_search_names_its_field(shop, query):
    reply = shop.get("inbox", **query)
    assert reply.refusal == (400, "invalid_input")
    assert reply.json["error"].startswith(*query)


def test_each_ending_is_counted_apart_and_leads_to_its_proposals(shop):
    expired = shop.propose("Ada")
    shop.world.run_jobs(hours=25)
    rejected, waiting = shop.propose("Grace"), shop.propose("Edsger")
    shop.gate.reject(shop.owner, rejected, "No")
    with pytest.raises(Exception, match="denies") as denial:
        shop.propose("Alan", cents=9001)
    shop.gate.call(shop.owner, "set_terms", {"text": "not_delivered"})
    failed = shop.gate.call(shop.first, "ship", {"name": "mug"})["proposal_id"]
    shop.gate.approve(shop.owner, failed)
    shop.world.run_jobs(seconds=1)
    endings = {
        "expired": expired,
        "rejected": rejected,
        "denied": denial.value.body["proposal_id"],
        "failed": failed,
    }

    rows = shop.get("metrics").json

    assert {name: sum(row[name] for row in rows) for name in endings} == dict.fromkeys(endings, 1)
    assert {name: shop.find(status=name)[0] for name in endings} == endings
    assert sum(len(shop.find(status=name)) for name in endings) == 4
    assert (shop.find(), shop.find(status="attention")) == ([waiting], [failed])
    assert shop.waiting() == {
        "pending": 1,
        "pending_by_pack": {"shop": 1},
        "attention": 1,
        "more_attention": False,
    }


def test_one_past_its_time_is_expired_before_the_timer_moves_it(shop):
    late = shop.propose("Ada")
    shop.world.clock.advance(hours=25)
    assert (shop.find(), shop.find(status="expired")) == ([], [late])


def test_a_poll_makes_the_same_calls_and_is_the_same_size_however_many_are_pending(shop):
    def poll():
        shop.world.calls.clear()
        reply = shop.get("live")
        return reply.json["waiting"]["pending"], [*shop.world.calls], len(reply.content)

    crowd.credits(shop.gate, shop.first, 11, "few")
    few, calls, size = poll()
    crowd.credits(shop.gate, shop.first, 300, "many")

    assert (few, *poll()) == (11, 311, calls, pytest.approx(size, abs=6))


def test_changes_name_only_what_happened_since_and_are_repeated_until_they_have_settled(shop):
    kept, rejected = shop.propose("Ada"), shop.propose("Grace")
    row = shop.get("live").json["rows"]
    shop.gate.reject(shop.owner, rejected, "No")
    added = shop.propose("Edsger")

    fresh = shop.get("inbox/changes", row=row).json
    shop.world.clock.advance(seconds=1)
    settled = shop.get("inbox/changes", row=row).json

    statuses = {each["id"]: each["status"] for each in fresh["proposals"]}
    assert statuses == {rejected: "rejected", added: "pending"}
    assert kept not in statuses
    assert (fresh["cursor"], settled["cursor"]) == (row, row + 2)


def test_a_page_that_is_far_behind_is_told_to_read_the_list_again(shop, monkeypatch):
    monkeypatch.setattr(search, "STEP", 2)
    crowd.credits(shop.gate, shop.first, 10)
    assert shop.get("inbox/changes").json == {"proposals": [], "cursor": None}


def test_a_page_reads_the_list_again_once_a_pack_is_taken_away(shop):
    shop.propose("Ada")
    row = shop.get("live").json["rows"]
    shop.world.app.workspaces.change(shop.owner, {"packs": ["board"]})
    assert shop.get("inbox/changes", row=row).json["cursor"] is None


# Each list of History that Insights counts, and the daily figures that add up to its length.
LISTS = {
    **{name: [name] for name in ("auto_approved", "approved", "edited", "rejected", "denied")},
    **{name: [name] for name in ("expired", "failed")},
    "all": ["proposed"],
    "reviewed": ["reviews"],
    "unchanged": ["approved", "auto_approved"],
    "decided": ["approved", "auto_approved", "edited", "rejected", "denied"],
}
MIXED = f"""{POLICY}
  - {{name: tiny, tools: [give_credit], when: "arguments.cents < `9`", effect: auto_approve}}
  - {{name: trust, tools: [give_credit], effect: auto_approve,
      earned: {{min_reviews: 2, min_ratio: 0.2, spot_check: 1}}}}
"""


def live_through(shop, random):
    """Three days of every kind of ending, of which the timer has not seen the last."""
    gate, owner, waiting = shop.gate, shop.owner, []
    shop.world.app.workspaces.set_policy(owner, MIXED)
    gate.call(owner, "set_terms", {"text": "not_delivered"})
    verdicts = [
        *[lambda id: gate.approve(owner, id)] * 3,
        lambda id: gate.approve(owner, id, {"cents": 77}),
        lambda id: gate.reject(owner, id, "No"),
        lambda id: gate.call(shop.first, "withdraw_proposal", {"proposal_id": id}),
    ]
    for number in range(60):
        with suppress(Refusal):
            if number % 6:
                cents = random.choice([1, 500, 500, 500, 9001])
                waiting.append(shop.propose(f"customer-{number}", cents=cents))
            else:
                gate.approve(owner, gate.call(shop.first, "ship", {"name": "mug"})["proposal_id"])
        if len(waiting) > 2 and random.random() < 0.7:
            with suppress(Refusal):
                random.choice(verdicts)(waiting.pop(-random.randint(1, 3)))
        shop.world.run_jobs(hours=1)
    shop.propose("Overdue", shop.second)
    shop.world.clock.advance(hours=24)
    shop.browser = signed_in(shop.world, shop.world.app.people.owner_link())


def test_every_figure_of_insights_is_the_length_of_the_list_behind_it(shop):
    live_through(shop, Random(3))
    midnight = shop.world.clock.now().replace(hour=0, minute=0, second=0, microsecond=0)

    for days, kind in [(3, "selling"), (3, ""), (7, "shipping"), (7, "")]:
        narrowed = {"since": (midnight - timedelta(days=days - 1)).isoformat(), "agent_type": kind}
        rows = [row for row in shop.get("metrics", days=days).json if kind in row["agent_type"]]
        figures = {name: sum(row[f] for row in rows for f in LISTS[name]) for name in LISTS}
        assert figures == {name: len(shop.find(status=name, **narrowed)) for name in LISTS}
    assert all(figures.values())

    [record] = [each for each in shop.get("standings").json if each["tool"] == "give_credit"]
    whose = {"token_id": record["token_id"], "tool": "give_credit", "limit": 2}
    assert len(shop.find(status="evidence", **whose)) == record["reviews"]
    assert len(shop.find(status="evidence_approved", **whose)) == record["approved"]
    # A rejected spot check has wiped the earlier verdicts from the record.
    assert 0 < record["approved"] < record["reviews"] < len(shop.find(status="reviewed", **whose))


def test_insights_leaves_out_what_history_no_longer_lists(shop):
    shop.propose("Ada")
    shop.world.app.workspaces.change(shop.owner, {"packs": ["board"]})
    assert shop.get("metrics").json == shop.find(status="all") == []


def test_the_filters_offer_every_agent_and_write_tool_before_any_is_listed(shop):
    shop.world.app.tokens.revoke(shop.owner, shop.second.token_id)
    assert shop.get("inbox/filters").json == {
        "agents": {
            shop.first.token_id: "Helper",
            shop.second.token_id: "Helper",
            "webmcp": "webmcp",
        },
        "tools": ["place_order", "set_terms", "give_credit", "ship"],
    }
