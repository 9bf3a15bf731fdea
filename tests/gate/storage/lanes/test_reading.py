"""The lanes are read as one workspace: its log, lists, counts, poll and export."""

import json
import re
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import pytest

from greenroom.base.aws.items import Delete, Put
from greenroom.base.clock import millis
from greenroom.cli.operations.deletion import delete_workspace
from greenroom.cli.operations.exports import export_workspace
from greenroom.cli.operations.imports import import_workspace
from greenroom.gate.audit import log, verification
from greenroom.gate.audit.export import exported
from greenroom.gate.audit.log import LaneEntry
from greenroom.gate.audit.verification import verify
from greenroom.gate.storage.head import Head, position
from greenroom.gate.values.canonical import plain
from tests.api.console.visitors import signed_in
from tests.gate.storage.lanes.conftest import ORDERS, A, B, Shop

LIVE = "/api/console/workspaces/shop/live"


@pytest.fixture
def busy():
    """Lane 1 has two commits of three rows. Its log may be broken, unlike `shop`'s."""
    shop = Shop(lanes=True)
    for order in (A, B, A):
        shop.pay(order)
        shop.clock.advance(seconds=1)
    return shop


def entries(shop, lane):
    return [e for e in shop.state().query(LaneEntry.within()) if e.rows[0].lane == lane]


def fault(shop, checkpoint=None):
    found = shop.verify(checkpoint)
    return found.lane, found.row, found.fault


def cut_short(shop):
    """Take lane 1's last commit out, and make its head agree."""
    kept, last = entries(shop, 1)
    head = shop.state().get(Head.key(lane=1))
    head.rows, head.hash = 3, kept.rows[-1].hash
    shop.state().table.write_many([Delete(last.ref.key), Put(head.ref.key, head.to_item())])


def test_a_change_in_any_lane_is_found(busy):
    first, last = entries(busy, 1)
    last.rows[1].actor = "someone else"
    busy.state().table.write(Put(last.ref.key, last.to_item()))
    assert fault(busy) == (1, 5, "altered")
    assert "Row 5 of lane 1 was altered" in busy.verify().message
    busy.state().table.write(Delete(last.ref.key))
    assert fault(busy) == (1, 4, "shortened")
    busy.state().table.write_many([Delete(first.ref.key), Put(last.ref.key, last.to_item())])
    assert fault(busy) == (1, 1, "removed")


def test_a_missing_lane_is_found_and_its_calls_go_on_in_lane_0(busy):
    refs = [Head.key(lane=1), *(each.ref for each in entries(busy, 1))]
    busy.state().table.write_many(Delete(ref.key) for ref in refs)
    assert fault(busy) == (1, 1, "missing")
    assert (busy.pay(A), busy.audit(busy.owner)[-1].lane) == ("executed", 0)


def test_a_lane_cut_short_with_its_head_is_found_by_a_checkpoint(busy):
    checkpoint = busy.verify().checkpoint
    cut_short(busy)
    assert (fault(busy), fault(busy, checkpoint)) == ((None, None, None), (1, 4, "shortened"))


def test_lane_0_records_the_others_while_they_move(busy):
    busy.run_jobs(hours=1)
    assert [row.tool for row in busy.audit(busy.owner)].count("lanes.checkpoint") == 1
    cut_short(busy)
    assert fault(busy) == (1, 4, "shortened")


def test_the_log_reads_in_order_of_time_and_pages_without_a_gap(shop):
    shop.set_rule("effect: review")
    waiting = shop.call(shop.payer, "pay", order=A)["proposal_id"]
    shop.gate.approve(shop.owner, waiting)
    rows, paged = shop.audit(shop.owner), []
    while page := log.latest(shop.state(), 7, paged[-1].place if paged else None):
        paged += page

    assert paged == rows[::-1]
    steps = [(row.transition, row.lane) for row in rows[-3:]]
    assert steps == [("proposed", 1), ("approved", 0), ("executed", 0)]


def test_the_manuals_script_checks_an_export_taken_while_agents_write(busy):
    [script] = re.findall(
        r"```python\n(.*?)```", Path("docs/reviewers/audit.md").read_text(), re.DOTALL
    )
    checkpoint, rows = busy.verify().checkpoint, exported(busy.gate, busy.owner)
    busy.pay(B)
    export = "".join(f"{json.dumps(plain(row))}\n" for row in rows)

    ran = subprocess.run(
        [sys.executable, "-c", script], input=export, capture_output=True, text=True
    )

    assert ran.stdout.strip() == checkpoint


def test_lists_and_counts_cover_every_lane_and_day(shop):
    shop.clock.advance(days=1)
    shop.pay(A)
    shop.set_rule("effect: review")
    waiting = [shop.call(shop.payer, "pay", order=order)["proposal_id"] for order in ORDERS[:4]]
    shop.gate.reject(shop.owner, waiting.pop(), "No.")

    def listed(status):
        return [each["id"] for each in shop.call(shop.owner, "list_inbox", status=status)]

    assert listed("pending") == waiting[::-1]
    assert [len(listed(each)) for each in ("all", "executed", "auto_approved")] == [20, 16, 16]
    days = shop.call(shop.owner, "get_agent_first_metrics")
    counts = [(day["proposed"], day["auto_approved"], day["rejected"]) for day in days]
    assert counts == [(5, 1, 1), (15, 15, 0)]
    assert signed_in(shop, shop.app.people.owner_link()).get(LIVE).json["waiting"]["pending"] == 3


def test_a_poll_sees_every_lane_without_reading_its_head(shop):
    browser = signed_in(shop, shop.app.people.owner_link())

    def changed():
        reply = browser.get(LIVE, headers={"if-none-match": tags[-1]})
        tags.append(reply.headers["etag"])
        return reply.status == 200

    tags = [None]
    shop.clock.advance(minutes=1)
    assert changed()
    shop.calls.clear()
    assert not changed()
    assert "batch_get_item" not in shop.calls
    shop.pay(B)
    assert changed()


def test_a_commit_that_lands_behind_a_newer_one_is_not_missed(shop):
    browser = signed_in(shop, shop.app.people.owner_link())
    shop.set_rule("effect: review")
    seen = []

    def overtake():
        shop.clock.advance(seconds=20)
        shop.pay(B)
        seen.append(browser.get(LIVE).json)

    shop.meanwhile(overtake)
    slow = shop.call(shop.payer, "pay", order=A)["proposal_id"]
    shop.clock.advance(seconds=5)

    assert browser.get(LIVE).json["seq"] > seen[0]["seq"]
    listed = browser.get(f"/api/console/workspaces/shop/inbox?cursor={seen[0]['settled']}").json
    assert listed["proposals"][0]["id"] == slow


def test_an_export_holds_every_lane_and_deleting_leaves_none(shop, tmp_path):
    shop.pay(A)
    checkpoint = shop.verify().checkpoint
    export_workspace(shop.gate, shop.owner, tmp_path / "shop")
    shop.memory.table.take_stream()
    import_workspace(shop.gate, tmp_path / "shop", "copy")
    copy = shop.app.workspaces.owner("copy")

    streamed = json.dumps(shop.memory.table.take_stream(), default=str)
    assert streamed.count('"kind": {"S": "audit"}') == 1
    assert shop.call(shop.agent(copy), "pay", order=A)["paid"] == 2
    assert verify(shop.gate.view(copy), checkpoint).ok
    delete_workspace(shop.app.workspaces, "copy")
    assert not [key for key in shop.memory.table.items if copy.workspace.scope in key[0]]


@pytest.mark.parametrize("lane", [1, 9])
def test_a_row_put_past_a_lanes_head_is_found(busy, lane):
    forged = entries(busy, 1)[-1]
    forged.seq = position(millis(busy.clock.now()), lane)
    busy.state().table.write(Put(forged.ref.key, forged.to_item()))
    assert fault(busy) == (lane, 7 if lane == 1 else 1, "altered")


def test_a_lane_that_moves_while_it_is_verified_is_intact(busy, monkeypatch):
    stored_rows = verification._stored_rows

    def pay_first(state, kind):
        busy.pay(A)
        return stored_rows(state, kind)

    monkeypatch.setattr(verification, "_stored_rows", pay_first)
    assert busy.verify().ok


def test_an_export_stops_a_commit_that_is_already_under_way(shop):
    shop.pay(A)
    heads = []

    def hold():
        shop.gate.hold(shop.owner, shop.clock.now() + timedelta(minutes=1))
        heads.extend(shop.state().heads())

    shop.meanwhile(hold)
    assert shop.pay(A) == "busy"
    assert shop.state().heads() == heads
