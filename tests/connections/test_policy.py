"""Policies over connected tools: what is refused on saving, and what the keys match."""

import json
import re
from pathlib import Path

import pytest

from greenroom import Refusal
from greenroom.cli.main import main
from greenroom.gate.limits.budget_use import budget_use
from greenroom.gate.policy.facts import CARD_SCHEMA
from greenroom.gate.review.permits import Terms
from tests.upstream.connected import document, json_body
from tests.upstream.fakes import Api, serving

SMALL = "name: small, tools: [pay_refund], effect: auto_approve"


@pytest.fixture
def pay(ops, tmp_path):
    fields = {"cents": {"type": "integer"}, "why": {"type": "string", "enum": ["late", "broken"]}}
    order = {"name": "order_id", "in": "path", "required": True, "schema": {"type": "integer"}}
    body = json_body({"type": "object", "properties": fields})
    paths = {
        "/refunds/{order_id}": {"parameters": [order], "post": {"operationId": "refund", **body}}
    }
    paths |= {f"/other{n}": {"post": {"operationId": f"other{n}"}} for n in range(9)}
    (file := tmp_path / "pay.json").write_text(json.dumps(document(paths)))
    with serving(Api()) as upstream:
        ops.cli("connection", "add", "pay", "--openapi", file, "--base-url", upstream.url)
        yield upstream


def refusal(ops, rules):
    with pytest.raises(Refusal) as caught:
        ops.set_policy(rules)
    return caught.value


def refund(ops, cents, **more):
    return ops.call("pay_refund", order_id=1, body={"cents": cents}, **more)


CORRECTED = {
    "cents < 500": "numbers need backticks",
    "cents < `500`": "cents is neither arguments nor proposal_data",
    "arguments.cents < `500`": "(the nearest: arguments.body.cents, ",
    "arguments.body.cents < '500'": "arguments.body.cents is a number and '500' is text",
    'arguments.body.cents < "500"': "500 is neither",
}


def test_the_correction_that_an_error_offers_approves_what_was_meant(ops, pay):
    for typed, cause in CORRECTED.items():
        refused = refusal(ops, f"{{{SMALL}, when: {json.dumps(typed)}}}")
        [detail] = refused.details
        assert (detail["rule"], detail["field"]) == (1, "when")
        assert refused.message.startswith("Rule 1 (small): when: ")
        assert cause in refused.message
        assert refused.message.endswith(". Write: arguments.body.cents < `500`")
    ops.set_policy(f"{{{SMALL}, when: {json.dumps(detail['fix'])}}}")
    effects = [refund(ops, cents, dry_run=True)["policy_effect"] for cents in (499, 500)]
    assert effects == ["auto_approve", "review"]


def test_a_rule_can_name_all_that_the_manual_says_a_card_holds():
    page = (Path(__file__).parents[2] / "docs/reviewers/previews.md").read_text()
    table = page.partition("## `proposal_data`")[2].partition("## ")[0]
    first_cells = " ".join(re.findall(r"^\| (.*?) \|", table, re.MULTILINE))

    assert set(re.findall(r"`(\w+)`", first_cells)) == CARD_SCHEMA["properties"].keys()


def test_other_slips_in_a_condition_are_named(ops, pay):
    for typed, said in {
        "cents<=4.5 AND why = late": "Write: arguments.body.cents<=`4.5` && arguments.body.why",
        "arguments.body.why == late": "Write: arguments.body.why == 'late'",
        "arguments.body.why == \u2018late\u2019": "Write: arguments.body.why == 'late'",
        "arguments.body.why == 'Late'": "is never 'Late' (the nearest: late",
        "proposal_data.preview_knd == 'exact'": (
            "has proposal_data.preview_knd (the nearest: proposal_data.preview_kind, "
        ),
        "proposal_data.preview_kind == 'Exact'": "is never 'Exact' (the nearest: exact",
        "proposal_data.undoable == 'true'": "is true or false and 'true' is text",
        "!arguments.body.why": "Write: !(arguments.body.why)",
        "'cents' < `500`": "neither is from the call",
        "centz < 500": "as in centz < `500`. Also, centz is neither",
        "starts_with(arguments.body.cents, '5')": "text, and arguments.body.cents is a number",
        "length(arguments.body) == '2'": "length(…) is a number and '2' is text",
        "arguments" + " | [@, @]" * 30: "over 500 copies",
    }.items():
        assert said in refusal(ops, f"{{{SMALL}, when: {json.dumps(typed)}}}").message


def test_an_unknown_tool_gets_three_names_and_an_empty_pattern_is_refused(ops, pay):
    message = refusal(ops, "{name: a, tools: [pay_refnud], effect: deny}").message
    near = message.partition("The nearest: ")[2].split(", ")
    assert (near[0], len(near)) == ("pay_refund", 3)
    assert (
        "pay_*Delete* matches none"
        in refusal(ops, "{name: a, tools: [pay_*Delete*], effect: deny}").message
    )


def test_a_held_call_says_which_rule_held_it_and_why_others_missed(ops, pay):
    when = "arguments.order_id > `0` && arguments.body.cents < `500`"
    ops.set_policy(
        f"{{{SMALL}, when: '{when}'}}, "
        "{name: unrelated, tools: [pay_other1], effect: auto_approve},"
        "{name: rest, effect: review}"
    )
    assert refund(ops, 900)["held_because"] == (
        "The rule rest holds it. The rule small did not approve it: its condition is not met by "
        "arguments.body.cents."
    )
    assert (
        "arguments.body.cents, which is missing"
        in ops.call("pay_refund", order_id=1, body={})["held_because"]
    )
    assert "held_because" not in ops.call("pay_other2")


@pytest.mark.parametrize(
    "when", ["starts_with(arguments.path, 'docs/')", "glob(lower(arguments.path), 'docs/*')"]
)
def test_a_rule_for_a_folder_never_approves_a_way_out_of_it(ops, files, when):
    ops.set_policy(f'{{name: docs, tools: [files_write], effect: auto_approve, when: "{when}"}}')

    def answer(path):
        return ops.call("files_write", path=path, content="../../x", dry_run=True)

    for path in ("docs/../m9.py", "docs/a\\..\\..\\m9.py", "docs/%2e%2E/m9.py", "docs/.."):
        assert answer(path)["policy_effect"] == "review"
        assert "has a .. step" in answer(path)["held_because"]
    assert answer("docs/a..b/...md")["policy_effect"] == "auto_approve"


def test_rules_match_by_pattern_preview_and_destructiveness(ops, orders):
    def effects():
        calls = [("shop_update", {"body": {"city": "Rome"}}), ("shop_delete", {})]
        found = [
            ops.call(tool, id=1, dry_run=True, **more)["policy_effect"] for tool, more in calls
        ]
        return [*found, ops.call("cancel_round", dry_run=True)["policy_effect"]]

    ops.set_policy("{name: a, tools: [shop_*del*], effect: deny}")
    assert effects() == ["review", "deny", "review"]
    ops.set_policy("{name: a, preview: [exact], destructive: false, effect: auto_approve}")
    assert effects() == ["auto_approve", "review", "review"]
    held = ops.call("shop_delete", id=1)["held_because"]
    assert held == "No rule matches it. The rule a did not approve it: the tool is destructive."


def test_a_deny_rule_covers_its_agent_types_reads_only_if_it_says_so(ops, orders):
    ops.set_policy("{name: a, agent_types: [shop], effect: deny}")
    assert ops.call("shop_get", id=1)["body"]["city"] == "Oslo"
    ops.set_policy("{name: a, tools: [shop_*], destructive: true, effect: deny}")
    assert ops.call("shop_get", id=1)["body"]["city"] == "Oslo"
    ops.set_policy("{name: a, agent_types: [shop], reads: true, effect: deny}")
    with pytest.raises(Refusal, match="rule a denies"):
        ops.call("shop_get", id=1)
    assert ops.call("list_inbox") == []


TESTED = """rules:
  - {name: small, tools: [pay_refund], when: 'arguments.body.cents < `%d`', effect: auto_approve}
tests:
  - {tool: pay_refund, arguments: {order_id: 1, body: {cents: 300}}, expect: auto_approve}
  - {name: large, tool: pay_refund, arguments: {order_id: 1, body: {cents: 900}}, expect: review}
"""


def test_a_policys_tests_run_on_saving_and_with_no_stack(
    ops, pay, greenroom, tmp_path, monkeypatch
):
    good, bad, tools = (tmp_path / name for name in ("good.yaml", "bad.yaml", "tools.json"))
    good.write_text(TESTED % 500)
    bad.write_text(TESTED % 5000)
    # As PowerShell redirects it.
    tools.write_text(greenroom("connection", "show", "ops", "pay", "--json"), "utf-16")
    failure = "Error: Test 2 (large): expect: it expects review, and gets auto_approve from "
    failure += "the rule small."
    assert len(ops.cli("policy", "set", good)["tests"]) == 2
    assert greenroom.fails("policy", "set", "ops", bad) == failure
    assert greenroom.fails("policy", "test", "ops", bad) == failure
    assert ops.cli("policy", "show")["version"] == 2

    monkeypatch.setenv("GREENROOM_DATA", str(tmp_path / "no-stack"))
    assert greenroom.json("policy", "check", good, "--tools", tools) == {"rules": 1, "tests": 2}
    assert greenroom.fails("policy", "check", bad, "--tools", tools) == failure
    assert "pay_refund is not one of the tools" in greenroom.fails("policy", "check", good)
    assert "is not what" in greenroom.fails("policy", "check", good, "--tools", good)
    bad.write_text((TESTED % 500).replace("cents: 900", "cent: 900"))
    message = greenroom.fails("policy", "check", bad, "--tools", tools)
    assert "pay_refund has no body.cent (the nearest: arguments.body.cents" in message


def test_a_strict_backtest_fails_on_what_a_person_rejected(ops, pay, tmp_path):
    (draft := tmp_path / "draft.yaml").write_text(TESTED % 500)
    words = ["policy", "test", "ops", str(draft), "--strict"]
    ops.gate.reject(ops.owner, refund(ops, 900)["proposal_id"], "No.")
    assert main(words) == 0
    ops.gate.reject(ops.owner, refund(ops, 300)["proposal_id"], "No.")
    assert (main(words), main([*words, "--json"]), main(words[:-1])) == (1, 1, 0)


def test_removing_tools_says_which_rules_name_them(ops, pay, greenroom):
    ops.set_policy(
        "{name: a, tools: [pay_ref*], effect: deny}, {name: b, agent_types: [pay], effect: review},"
        "{name: c, tools: [cancel_round], effect: deny}, {name: d, effect: review}"
    )
    assert "rules name its tools: a, b." in greenroom("connection", "remove", "ops", "pay")
    assert ops.cli("workspace", "set", "packs=outreach")["rules_naming"] == ["c"]


def refunds(ops, *cents):
    steps = [
        {"tool": "pay_refund", "arguments": {"order_id": 1, "body": {"cents": n}}} for n in cents
    ]
    return ops.call("propose_changes", title="Refunds", steps=steps)


def test_a_change_set_runs_under_a_permit_only_if_all_its_steps_fit_the_count(ops, pay):
    terms = Terms(calls=3, at_most={"body.cents": 500})
    ops.gate.approve(ops.owner, refund(ops, 1)["proposal_id"], permit=terms)
    unknown = {"$step": 1, "path": "body.total"}
    for cents in ((2, 3, 4, 5), (2, 900), (2, unknown)):
        held = refunds(ops, *cents)
        assert held["proposal_status"] == "pending"
    assert "single call" in ops.gate.look(ops.owner, held["proposal_id"]).cannot_permit
    assert refunds(ops, 2, 3)["proposal_status"] != "pending"
    assert [each["used"] for each in ops.cli("permit", "list")] == [2]


def test_the_backtest_replays_a_change_sets_steps(ops, pay, tmp_path):
    for cents in ((1, 2), (3, 900), (4, 5), (6,)):
        ops.world.clock.advance(seconds=1)
        ops.gate.reject(ops.owner, refunds(ops, *cents)["proposal_id"], "No.")
    rule = f"{SMALL}, when: 'arguments.body.cents < `500`', budget: {{max: 3, per: day}}"
    (draft := tmp_path / "draft.yaml").write_text(f"rules: [{{{rule}}}]")
    report = ops.cli("policy", "test", draft)
    counts = [(each["approved"], each["held"], each["over_budget"]) for each in report["rules"]]
    assert (counts, report["missed"]) == ([(2, 1, 1), (0, 1, 0)], 2)


def test_a_preview_counts_as_its_read_for_later_calls_and_not_its_own(ops, orders):
    ops.set_policy(
        "{name: wary, after_reading: {tools: [shop_get]}, effect: review},"
        "{name: open, effect: auto_approve}"
    )
    first, second = (ops.call("shop_update", id=1, body={"city": city}) for city in "AB")
    assert first["proposal_data"]["before"]["city"] == "Oslo"
    assert (first["proposal_status"] == "pending", second["proposal_status"]) == (False, "pending")


def test_a_permit_is_given_listed_and_revoked_on_the_command_line(ops, pay, greenroom):
    id, other = (refund(ops, cents)["proposal_id"] for cents in (100, 101))
    approve = "inbox", "approve", "ops", id
    terms = "--allow-minutes", 30, "--allow-calls", 20, "--same", "order_id"
    terms += "--at-most", "body.cents=499.5"
    assert "need --allow-minutes" in greenroom.fails(*approve, "--same", "order_id")
    assert "is not a number" in greenroom.fails(*approve, *terms, "--at-most", "order_id=few")
    assert f"also fits {other}" in greenroom(*approve, *terms, "--dry-run")
    assert ops.cli("permit", "list") == []

    assert "20 more calls of pay_refund in 30 min, if order_id is 1" in greenroom(*approve, *terms)
    statuses = [refund(ops, cents)["proposal_status"] == "pending" for cents in (499, 500)]
    [listed] = ops.cli("permit", "list")
    assert (statuses, listed["used"], listed["same"]) == ([False, True], 1, {"order_id": 1})

    ops.cli("permit", "revoke", id)
    assert refund(ops, 300)["proposal_status"] == "pending"
    assert "no permit" in greenroom.fails("permit", "revoke", "ops", id)


def test_the_reversible_preset_runs_an_exact_update_and_holds_a_delete(ops, orders):
    ops.cli("policy", "set", "reversible")
    assert ops.call("shop_update", id=1, body={"city": "Rome"})["proposal_status"] != "pending"
    assert "the tool is destructive" in ops.call("shop_delete", id=1)["held_because"]
    [budget] = budget_use(ops.gate.view(ops.owner))
    assert (budget.used, budget.max, budget.per, budget.by) == (1, 100, "hour", "token")
