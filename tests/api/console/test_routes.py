import gzip
import json

from tests.api.console.visitors import SHOW
from tests.harness.http import Client

BRAND = "/api/console/workspaces/brand"


def test_two_reviewers_get_one_outcome_and_the_second_is_told(show, owner, moderator):
    proposal = f"{SHOW}/proposals/{show.agent('cancel_round')['proposal_id']}"

    assert moderator.post(f"{proposal}/reject", {"reason": "Not now"}).json["status"] == "rejected"
    late = owner.post(f"{proposal}/approve")

    assert late.refusal == (409, "conflict")
    assert "already rejected by moderator:Sam" in late.json["error"]
    assert owner.get(proposal).json["status"] == "rejected"


def test_a_bad_edit_names_its_field_and_leaves_the_proposal_pending(show, owner):
    show.hold_every_call()
    proposal = f"{SHOW}/proposals/{show.agent('set_round_name', name='Dull')['proposal_id']}"

    assert owner.post(f"{proposal}/approve", {"name": ""}).json["details"][0]["field"] == "name"
    edited = owner.post(f"{proposal}/approve", {"name": "Bright"}).json

    assert edited["edits"] == {"name": {"before": "Dull", "after": "Bright"}}
    assert [each["id"] for each in owner.get(f"{SHOW}/proposals?status=edited").json] == [
        edited["id"]
    ]


def test_any_packs_tool_has_a_form_without_the_call_options(world, owner):
    world.workspace("own", ["notes"])
    form = owner.get("/api/console/workspaces/own/forms/write_note").json

    assert list(form["input"]["properties"]) == ["name", "text", "colour", "tags", "loud"]
    assert owner.get(f"{SHOW}/forms/write_note").refusal == (404, "unknown_tool")


def test_a_token_is_shown_once_and_stops_working_when_revoked(world, owner):
    issued = owner.post(f"{SHOW}/tokens", {"name": "Host", "rate_limit": "5"}).json
    agent = Client(world.app, issued["token"])
    assert issued["token"] in issued["clients"][0]["text"]
    assert agent.tool("get_board").status == 200
    assert issued["token"] not in owner.get(f"{SHOW}/tokens").text

    owner.request("DELETE", f"{SHOW}/tokens/{issued['id']}")

    assert agent.tool("get_board").status == 401


def test_a_bad_policy_names_the_rule_and_the_old_one_stays(owner):
    before = owner.get(f"{SHOW}/policy").json
    source = "  rules:\n  - {name: typo, tools: [cancel], effect: deny}"

    refused = owner.request("PUT", f"{SHOW}/policy", {"source": source})

    assert refused.json["error"].startswith("Rule 1 (typo): tools: cancel is not")
    assert owner.get(f"{SHOW}/policy").json == before
    assert before["source"] == before["presets"]["supervised"]


def test_a_verdict_shows_in_the_backtest_the_standings_and_the_metrics(world, show, owner):
    proposal_id = show.agent("cancel_round")["proposal_id"]
    world.clock.advance(seconds=4)
    owner.post(f"{SHOW}/proposals/{proposal_id}/reject", {"reason": "No"})

    report = owner.post(f"{SHOW}/policy/backtest", {"source": "open"}).json
    (standing,) = owner.get(f"{SHOW}/standings").json
    (day,) = owner.get(f"{SHOW}/metrics?days=1").json

    assert [miss["id"] for miss in report["misses"]] == [proposal_id]
    assert (standing["tool"], standing["reviews"], standing["approved"]) == ("cancel_round", 1, 0)
    assert (day["reviews"], day["avg_review_latency_ms"]) == (1, 4000)
    assert owner.get(f"{SHOW}/usage").json["proposals"] == 1
    assert owner.get(f"{SHOW}/policy").json["version"] == 1


def test_settings_come_with_titled_forms_and_their_changes_are_audited(owner):
    form = owner.get(f"{SHOW}/settings").json["forms"]["board"]
    saved = owner.request("PATCH", f"{SHOW}/settings", {"changes": {"roundBonus": "50"}}).json

    assert form["properties"]["roundBonus"]["title"] == "Bonus for winning the round"
    assert (saved["roundBonus"], saved["scoring"]) == (50, "custom")
    logged = [row["tool"] for row in owner.get(f"{SHOW}/audit").json]
    assert logged == ["workspace.set", "session.start", "link.issue", "workspace.create"]
    assert [row["seq"] for row in owner.get(f"{SHOW}/audit?before=2").json] == [1]
    assert owner.get(f"{SHOW}/audit/verification").json["ok"]


def test_a_webhooks_address_is_never_shown_again(owner):
    owner.request("PUT", f"{SHOW}/webhook", {"url": "https://hooks.example.com/made-up-secret"})

    shown = owner.get(f"{SHOW}/webhook")

    assert shown.json["host"] == "hooks.example.com"
    assert "made-up-secret" not in shown.text
    owner.request("DELETE", f"{SHOW}/webhook")
    assert owner.get(f"{SHOW}/webhook").json is None


def test_an_upload_is_previewed_and_stores_nothing(world, owner):
    owner.post("/api/console/workspaces", {"id": "brand", "packs": ["outreach"]})
    content = "계정,이름,팔로워\nsample_a,가나,1.2만\nsample_b,다라,많음\n".encode("cp949")

    reply = owner.post(f"{BRAND}/sheets", body=content, headers={"accept-encoding": "gzip"})

    sheet = json.loads(gzip.decompress(reply.content))
    assert sheet["rows"] == [
        {"handle": "sample_a", "name": "가나", "followers": 12_000},
        {"handle": "sample_b", "name": "다라"},
    ]
    assert ([each["row"] for each in sheet["warnings"]], sheet["refused"]) == ([3], [])
    assert owner.post(f"{BRAND}/actions/list_influencers").json["total"] == 0
    assert owner.post(f"{BRAND}/sheets", body=b"x" * (4 * 2**20 + 1)).refusal == (413, "too_large")
