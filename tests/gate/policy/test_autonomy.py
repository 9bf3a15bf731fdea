from greenroom.gate.reports.progress import autonomy_progress as standings
from tests.bench.autonomy import simulate

THRICE = ["approve"] * 3


def changes(desk):
    return [row.tool for row in desk.world.audit(desk.owner) if row.tool.startswith("autonomy.")]


def standing(desk):
    [only] = standings(desk.state())
    return only.approved, only.reviews, only.autonomous, only.approvals_needed


def test_the_example_bar_takes_35_approvals(desk):
    desk.adopt(desk.earned(min_reviews=35, min_ratio=0.9))
    desk.review(*["approve"] * 34)
    assert (standing(desk), changes(desk)) == ((34, 34, False, 1), [])
    desk.review("approve")
    assert desk.propose() is None
    assert (standing(desk), changes(desk)) == ((35, 35, True, 0), ["autonomy.gained"])


def test_autonomy_is_for_one_token_and_one_tool(desk):
    desk.adopt(desk.earned())
    desk.review(*THRICE)
    assert desk.propose() is None
    assert desk.propose("title_note")
    assert desk.propose(agent=desk.world.agent(desk.owner, name="scribe"))


def test_edits_and_rejections_count_against_and_expiry_not_at_all(desk):
    desk.adopt(desk.earned())
    desk.review("approve", "edit", "reject")
    desk.propose()
    desk.world.run_jobs(days=2)
    assert standing(desk) == (1, 3, False, 5)


def test_a_late_rejection_can_take_autonomy_away(desk):
    desk.adopt(desk.earned())
    late = desk.propose()
    desk.review(*THRICE)
    desk.judge(late, "reject")
    assert desk.propose()
    assert changes(desk) == ["autonomy.gained", "autonomy.lost"]


def test_a_rejected_spot_check_clears_the_evidence(desk):
    desk.adopt(desk.earned(spot_check=1))
    desk.review(*THRICE, "approve", "approve", "edit")
    assert standing(desk) == (5, 6, True, 0)
    assert desk.judge(desk.propose(), "reject").policy.spot_check
    assert standing(desk) == (0, 0, False, 3)
    assert changes(desk) == ["autonomy.gained", "autonomy.lost"]


def test_withdrawing_a_spot_check_is_no_way_around_it(desk):
    desk.adopt(desk.earned(spot_check=1))
    desk.review(*THRICE)
    desk.world.call(desk.agent, "withdraw_proposal", proposal_id=desk.propose())
    assert standing(desk) == (0, 0, False, 3)


def test_a_dry_run_does_not_reveal_a_spot_check(desk):
    desk.adopt(desk.earned(spot_check=1))
    desk.review(*THRICE)
    assert desk.world.call(desk.agent, "like", dry_run=True)["policy_effect"] == "auto_approve"


def test_verdicts_from_before_the_rule_count(desk):
    desk.review(*THRICE)
    assert standing(desk) == (3, 3, False, 32)
    desk.adopt(desk.earned())
    assert desk.propose() is None
    assert changes(desk) == ["autonomy.gained"]


def test_a_rule_that_no_call_can_reach_grants_nothing(desk):
    first = {"name": "first", "tools": ["like"], "effect": "review"}
    desk.adopt({"rules": [first, *desk.earned()["rules"]]})
    desk.review(*THRICE)
    assert (standings(desk.state())[0].rule, changes(desk)) == (None, [])


def test_a_revoked_token_has_no_standing(desk):
    desk.review("approve")
    desk.world.app.tokens.revoke(desk.owner, desk.agent.token_id)
    assert standings(desk.state()) == []


def test_the_simulated_agents_meet_the_aims():
    def runs(*accuracies):
        return [simulate(accuracies, seed) for seed in range(9)]

    assert sum(run.saved for run in runs(0.99, 0.99)) >= 0.75 * 9 * 2000
    assert sum(run.saved for run in runs(0.7, 0.7)) < 0.01 * 9 * 2000
    assert sorted(run.caught_after for run in runs(0.99, 0.5))[4] <= 30
