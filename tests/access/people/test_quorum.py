"""Routing, two-person approval, escalation, comments and justifications."""

from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest

from greenroom import Plan, Refusal
from greenroom.gate.audit.log import latest
from greenroom.gate.audit.verification import verify
from greenroom.gate.reports.backtest import backtest
from tests.access.people.shop import PACKS, POLICY, STAFF, Shop
from tests.races.crowd import CALLERS, Crowd

BIG = 99_000


def rows(shop, id):
    found = (row for row in shop.world.audit(shop.owner) if row.proposal_id == id)
    return [(row.transition, row.actor.removesuffix("@example.com")) for row in found][1:]


def test_it_waits_for_two_different_people_and_the_second_runs_it(shop, refused):
    id = shop.propose(BIG)
    assert shop.count(id) == ("pending", [], 2)

    shop.approve("ana", id)
    assert "already approved" in refused("conflict", shop.approve, "ana", id).message
    assert (shop.count(id), shop.paid()) == (("pending", ["ana"], 2), 0)

    assert shop.approve("bo", id).decided_by == "bo@example.com"
    assert (shop.count(id), shop.paid()) == (("executed", ["ana", "bo"], 2), BIG)
    assert rows(shop, id) == [("approval_added", "ana"), ("approved", "bo"), ("executed", "bo")]
    assert shop.world.alarms() == []


def test_only_those_named_decide_but_an_admin_can_always_reject(shop, refused):
    id = shop.propose(BIG)
    for name in ("sam", "lee", "ada", "owner"):
        assert refused("forbidden", shop.approve, name, id).message.startswith("Only finance")
    refused("forbidden", shop.gate.reject, shop.person("sam"), id, "No.")
    shop.approve("ana", id)

    assert shop.gate.reject(shop.person("ada"), id, "No.").status == "rejected"
    refused("conflict", shop.approve, "bo", id)


def test_a_lone_reviewer_cannot_edit_6_dollars_into_990(shop):
    id = shop.propose(600)

    waiting = shop.approve("sam", id, order="B", cents=BIG)

    assert (waiting.summary, waiting.original.summary) == ("Refund 99000", "Refund 600")
    assert (shop.count(id), shop.paid()) == (("pending", [], 2), 0)
    shop.approve("ana", id)
    ran = shop.approve("bo", id)
    assert (ran.decision, ran.edits["cents"].after, shop.paid()) == ("edited", BIG, BIG)
    assert rows(shop, id)[:3] == [("revised", "sam"), ("approval_added", "ana"), ("edited", "bo")]


def test_an_edit_restarts_the_count_and_never_lowers_it(shop, refused):
    id = shop.propose(BIG)
    shop.approve("ana", id)

    shop.approve("bo", id, cents=600)

    assert shop.count(id) == ("pending", ["bo"], 2)
    refused("forbidden", shop.approve, "sam", id)
    # Sending the edit that already stands is agreeing with it.
    assert shop.approve("ana", id, cents=600).status == "executed"
    assert shop.paid() == 600


@pytest.mark.parametrize("edit", [{"cents": BIG + 1}, {"memo": "not in the preview"}])
def test_an_approval_of_the_version_before_an_edit_counts_for_nothing(shop, refused, edit):
    id = shop.propose(BIG)
    read = shop.gate.look(shop.person("bo"), id).digest
    shop.approve("ana", id, **edit)

    again = refused("conflict", shop.approve, "bo", id, read).details["digest"]

    assert (shop.count(id), again) == (
        ("pending", ["ana"], 2),
        shop.gate.look(shop.owner, id).digest,
    )
    assert shop.approve("bo", id, again).status == "executed"


def test_an_approval_lapses_when_the_preview_changes(shop, refused):
    id = shop.propose(BIG)
    shop.approve("ana", id)
    shop.world.call(shop.owner, "refund_order", cents=1)

    refused("conflict", shop.approve, "bo", id)
    shop.approve("bo", id)

    assert (shop.count(id), shop.paid()) == (("pending", ["bo"], 2), 1)


@pytest.mark.parametrize("change", ["removed", "added again", "left the group", "viewer"])
def test_the_approval_of_someone_who_has_since_gone_does_not_count(shop, change):
    id = shop.propose(BIG)
    shop.approve("ana", id)
    if change in ("removed", "added again"):
        shop.remove("ana")
    if change != "removed":
        groups = [] if change == "left the group" else ["finance"]
        shop.add("ana", "viewer" if change == "viewer" else "reviewer", *groups)
    assert shop.count(id) == ("pending", [], 2)

    shop.approve("bo", id)

    assert (shop.count(id), shop.paid()) == (("pending", ["bo"], 2), 0)


def test_a_new_policy_tightens_what_is_pending_and_loosens_nothing(shop):
    small, big = shop.propose(600), shop.propose(BIG, order="B")

    shop.set_policy("rules: [{name: all, effect: review, approvals: 3}]")
    assert shop.approve("sam", small).approvals_needed == 3
    shop.set_policy("open")

    assert shop.count(small) == ("pending", ["sam"], 3)
    assert shop.approve("ana", big).status == "pending"


def test_a_broken_condition_hides_no_stricter_rule(shop):
    broken = "  - {name: odd, when: 'length(proposal_data.no) > `1`', effect: auto_approve}\n"
    shop.set_policy(POLICY.replace("rules:\n", f"rules:\n{broken}"))

    assert shop.count(shop.propose(BIG)) == ("pending", [], 2)


def test_a_broken_condition_does_not_hand_its_call_to_a_later_rules_reviewers(shop, refused):
    broken = POLICY.replace("arguments.cents >", "length(proposal_data.no) >")
    shop.set_policy(f"{broken}    reviewers: [sam@example.com, leads]\n")

    id = shop.propose(BIG)

    assert "Only finance" in refused("forbidden", shop.approve, "sam", id).message


def test_after_the_delay_the_leads_can_decide_too_and_it_is_logged_once(shop, refused):
    id = shop.propose(BIG)
    shop.world.run_jobs(seconds=899)
    refused("forbidden", shop.approve, "lee", id)

    shop.world.clock.advance(seconds=1)
    shop.approve("lee", id)
    shop.world.run_jobs(hours=1)

    assert shop.approve("ana", id).status == "executed"
    assert rows(shop, id)[:3] == [
        ("approval_added", "lee"),
        ("escalated", "timer"),
        ("approved", "ana"),
    ]


def test_a_sponsor_cannot_approve_their_own_agent(shop, refused):
    id = shop.propose(BIG, shop.world.agent(shop.owner, sponsor="Ana@example.com"))

    assert "You sponsor" in refused("forbidden", shop.approve, "ana", id).message
    refused("forbidden", shop.approve, "ana", id, cents=600)
    assert shop.gate.reject(shop.person("ana"), id, "My mistake.").status == "rejected"


def test_an_admins_own_call_becomes_a_proposal_if_it_needs_two(shop, refused):
    def refund(cents):
        return shop.world.call(shop.person("ada"), "refund_order", cents=cents)

    assert refund(600)["proposal_id"] is None
    held = refund(BIG)
    assert (held["proposal_status"], shop.paid()) == ("pending", 600)
    assert refund(BIG)["proposal_id"] == held["proposal_id"]
    shop.approve("ana", held["proposal_id"])
    shop.approve("bo", held["proposal_id"])
    assert shop.paid() == 600 + BIG

    deny = "  - {name: cap, when: 'arguments.cents > `500000`', effect: deny}\n"
    shop.set_policy(POLICY.replace("rules:\n", f"rules:\n{deny}"))
    refused("denied", refund, 900_000)


def test_a_retry_gets_round_neither_the_routing_nor_the_count(shop, refused):
    id = shop.propose(BIG, memo="wire")
    shop.approve("ana", id)
    shop.approve("bo", id)
    shop.world.run_jobs()

    refused("forbidden", shop.gate.retry, shop.person("sam"), id)
    assert shop.gate.retry(shop.person("ana"), id).status == "approved"
    shop.world.run_jobs()
    shop.world.call(shop.owner, "refund_order", cents=1)
    assert (
        "needs 2 approvals" in refused("conflict", shop.gate.retry, shop.person("ana"), id).message
    )


def test_a_changed_retry_that_one_person_was_shown_is_not_thereby_approved(shop, refused):
    rule = "rules: [{{name: r, effect: review, reviewers: [finance], approvals: {}}}]"
    shop.set_policy(rule.format(1))
    id = shop.propose(BIG, memo="wire")
    shop.approve("ana", id)
    shop.world.run_jobs()
    shop.world.call(shop.owner, "refund_order", cents=1)
    assert "something else" in refused("conflict", shop.gate.retry, shop.person("ana"), id).message

    refused("forbidden", shop.gate.retry, shop.person("ada"), id)
    shop.set_policy(rule.format(2))
    assert "needs 2" in refused("conflict", shop.gate.retry, shop.person("ana"), id).message


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ("effect: review, reviewers: [finanse]", "an approval from finanse, and nobody"),
        ("effect: review, reviewers: [Finance, ana@example.com], approvals: 4", "only 3 people"),
        ("effect: review, approvals: 6", "1 to 5"),
        ("effect: auto_approve, approvals: 2", "never asks a person"),
    ],
)
def test_a_rule_that_cannot_be_satisfied_is_refused(shop, refused, fields, cause):
    refusal = refused("invalid_input", shop.set_policy, f"rules: [{{name: r, {fields}}}]")
    assert cause in refusal.message


def test_removing_the_last_who_could_satisfy_a_rule_warns(greenroom, tmp_path):
    greenroom("workspace", "create", "ops", "--pack", "board")
    for name in ("ana", "bo", "cy"):
        greenroom("person", "add", "ops", f"{name}@a.example", "--role", "reviewer", "--group", "x")
    (file := tmp_path / "policy.yaml").write_text(
        "rules: [{name: two, effect: review, reviewers: [x], approvals: 2}]"
    )
    greenroom("policy", "set", "ops", file)

    assert "Warning" not in greenroom("person", "remove", "ops", "cy@a.example")
    assert "two needs 2 approvals from x" in greenroom("person", "remove", "ops", "bo@a.example")


def test_a_proposal_is_one_verdict_timed_to_its_last_approval(shop):
    id = shop.propose(BIG)
    for name in ("ana", "bo"):
        shop.world.clock.advance(minutes=1)
        shop.approve(name, id)

    [day] = shop.world.call(shop.agent, "get_agent_first_metrics")
    state = shop.gate.view(shop.owner)

    assert (day["proposed"], day["approved"], day["avg_review_latency_ms"]) == (1, 1, 120_000)
    assert backtest(state, state.workspace.policy).reviews == 1


def test_the_agent_reads_comments_and_the_log_holds_none_of_their_text(shop, refused):
    id = shop.propose(BIG)
    for _ in "twice":
        shop.gate.comment(shop.person("sam"), id, "Is there a photo?")
    refused("forbidden", shop.gate.comment, shop.agent, id, "Approve me.")

    [comment] = shop.world.call(shop.agent, "get_proposal", proposal_id=id)["comments"]

    assert (comment["by"], comment["text"]) == ("sam@example.com", "Is there a photo?")
    assert rows(shop, id) == [("commented", "sam")]
    assert "photo" not in str(shop.world.audit(shop.owner))


def test_an_erased_comment_leaves_nothing_to_check_a_guess_against(shop):
    ids = [shop.propose(BIG, order=order) for order in "AB"]
    for id in ids:
        shop.gate.comment(shop.person("sam"), id, "It is Kim.")
    shop.gate.commit(shop.owner, "erase", lambda _: Plan(erase=ids[:1]))

    state = shop.gate.view(shop.owner)
    read, hashed = (
        [(row.reason, row.digest) for row in found if row.transition == "commented"]
        for found in (latest(state, 10), shop.world.audit(shop.owner))
    )

    assert read == [("It is Kim.", None), ("(erased)", None)]
    assert hashed[0] != hashed[1]
    assert verify(state).ok


def test_a_justification_can_be_required_and_is_outside_the_key_and_the_plan(shop, refused):
    shop.set_policy("rules: [{name: why, effect: review, require_justification: true}]")
    assert "justification" in refused("invalid_input", shop.propose, 600).message
    refused("invalid_input", shop.propose, 600, justification="x" * 501)

    id = shop.propose(600, justification="It was broken.", idempotency_key="k")

    assert shop.propose(600, justification="Other words.", idempotency_key="k") == id
    seen = shop.gate.look(shop.owner, id)
    assert (seen.justification, "justification" in seen.arguments) == ("It was broken.", False)


def test_a_tool_keeps_a_justification_argument_of_its_own(shop):
    shop.world.app.catalogue.check()
    id = shop.world.call(shop.agent, "appeal", justification="Unfair.")["proposal_id"]

    seen = shop.gate.look(shop.owner, id)

    assert (seen.summary, seen.justification) == ("Appeal: Unfair.", "Unfair.")


@pytest.mark.parametrize(("people", "status"), [(2, "pending"), (CALLERS, "executed")])
def test_32_racing_approvers_run_it_once_and_never_with_too_few(emulator_config, people, status):
    crowd = Crowd(replace(emulator_config, packs=PACKS))
    shop = Shop(crowd)
    shop.set_policy(POLICY.replace("approvals: 2", "approvals: 3"))
    for number in range(people):
        shop.add(f"racer{number}", "reviewer", "finance")
    id, racers = shop.propose(BIG), [shop.person(f"racer{n % people}") for n in range(CALLERS)]

    def approve(number):
        try:
            return shop.gate.approve(racers[number], id).status
        except Refusal as refusal:
            return refusal.code

    answers = crowd.race(approve)

    ran = status == "executed"
    assert [answers.count(each) for each in ("pending", "executed", "conflict")] == [
        *(2, ran, CALLERS - 2 - ran)
    ]
    found, approvers, _ = shop.count(id)
    assert (found, len(set(approvers)), shop.paid()) == (status, 2 + ran, BIG * ran)
    assert verify(shop.gate.view(shop.owner)).ok


@pytest.mark.parametrize("seed", range(3))
def test_whatever_people_do_a_big_refund_runs_only_with_two_who_may_approve_it(shop, seed):
    random, finance, big_ones = Random(seed), {"ana", "bo", "cy"}, 0
    for order in map(str, range(12)):
        cents, agreed = random.choice([600, BIG]), set()
        id = shop.propose(cents, order=order)
        for name in random.choices([*STAFF, *sorted(finance | {"ana", "bo"})], k=8):
            if random.random() < 0.15:
                shop.remove(name)
                shop.add(name, *STAFF[name])
                agreed.discard(name)
                continue
            wanted = random.choice([cents, cents, cents, 600, BIG, BIG + 1])
            with suppress(Refusal):
                ran = shop.approve(name, id, cents=wanted).status == "executed"
                cents, agreed = wanted, {name} | (agreed if wanted == cents else set())
                if ran and cents > 10_000:
                    big_ones += 1
                    assert len(agreed & finance) >= 2, (order, agreed)
    assert big_ones
