import weakref
from datetime import timedelta

from greenroom import Plan
from greenroom.gate.reports import backtest as backtesting
from greenroom.gate.reports.backtest import backtest

SMALL = """
rules:
  - {name: huge, tools: [like], when: "arguments.times > `7`", effect: deny}
  - {name: small, tools: [like], when: "arguments.times < `3`", effect: auto_approve}
"""


def replay(desk, policy, **options):
    draft = desk.world.app.workspaces.read_policy(policy)
    return backtest(desk.state(), draft, **options)


def counts(report):
    return {each.rule: (each.approved, each.held, each.denied) for each in report.rules}


def test_it_reports_each_rule_and_each_miss_and_changes_nothing(desk):
    _, edited, rejected = desk.review("approve", "edit", "reject")
    desk.judge(desk.propose(times=5))
    desk.judge(desk.propose(times=8), "reject")
    desk.propose()
    desk.world.calls.clear()
    report = replay(desk, SMALL)
    assert set(desk.world.calls) == {"GetItem", "Query"}
    assert counts(report) == {"huge": (0, 0, 1), "small": (4, 0, 0), None: (0, 1, 0)}
    assert (report.proposals, report.reviews, report.reviews_saved) == (6, 5, 4)
    assert [(miss.id, miss.rule, miss.decision, miss.reason) for miss in report.misses] == [
        (edited, "small", "edited", None),
        (rejected, "small", "rejected", "Not that one."),
    ]


def test_denying_what_a_person_approved_saves_no_review(desk):
    desk.review("approve", "edit", "reject")
    report = replay(desk, "frozen")
    assert (report.reviews, report.reviews_saved, report.now_denied) == (3, 1, 2)


def test_it_says_what_the_history_cannot_tell(desk):
    desk.review("approve")
    draft = """rules:
      - {name: a, tools: [read_note], effect: deny}
      - {name: b, effect: review, require_justification: true}"""
    unjustified, reads = replay(desk, draft).not_replayed
    assert unjustified.startswith("1 call gave no justification")
    assert reads.startswith("The rule a also denies reads")
    assert replay(desk, SMALL).not_replayed == []


def test_a_stricter_draft_adds_reviews(desk):
    desk.adopt("open")
    desk.propose()
    assert replay(desk, "strict").reviews_added == 1


def test_earned_knows_only_the_verdicts_given_by_then(desk):
    for held in [desk.propose() for _ in range(5)]:
        desk.judge(held)
    desk.review("approve", "approve")
    assert counts(replay(desk, desk.earned()))["trusted"] == (2, 5, 0)


def test_a_verdict_that_the_draft_would_not_have_asked_for_teaches_it_nothing(desk):
    desk.review(*["approve"] * 3, *["reject"] * 3)
    assert replay(desk, desk.earned()).missed == 3


def test_the_live_policy_replays_exactly_as_it_ran(desk):
    policy, held = desk.earned(spot_check=0.4), 0
    desk.adopt(policy)
    for call in range(40):
        if proposal_id := desk.propose():
            held += 1
            desk.judge(proposal_id, "reject" if call % 5 == 4 else "approve")
    report = replay(desk, policy)
    assert 10 < held < 35
    assert counts(report)["trusted"] == (40 - held, held, 0)
    assert (report.reviews_saved, report.reviews_added) == (0, 0)


def test_days_leaves_out_older_proposals(desk):
    desk.review("approve")
    desk.world.clock.advance(days=3)
    desk.review("approve")
    assert [replay(desk, "open", days=days).proposals for days in (2, 4, 10**9)] == [1, 2, 2]


def test_an_erased_proposal_is_skipped(desk):
    erased = desk.review("reject")
    desk.world.gate.commit(desk.owner, "erase", lambda _: Plan(erase=erased))
    report = replay(desk, "open")
    assert (report.proposals, report.skipped, report.misses) == (0, 1, [])


def test_a_request_says_when_it_covered_or_shows_only_a_part(desk, monkeypatch):
    first, *_ = desk.review(*["reject"] * 4)
    monkeypatch.setattr(backtesting, "MISSES_SHOWN", 1)
    history = backtesting.history

    def slowly(*arguments):
        for proposal in history(*arguments):
            desk.world.clock.advance(seconds=6)
            yield proposal

    monkeypatch.setattr(backtesting, "history", slowly)
    report = replay(desk, "open")
    assert (report.complete, report.proposals, report.missed) == (False, 2, 2)
    assert report.last_at - report.first_at == timedelta(seconds=2)
    assert [miss.id for miss in report.misses] == [first]


def test_it_keeps_no_proposal_while_its_verdict_is_still_to_come(desk):
    for proposal_id in [desk.propose() for _ in range(4)]:
        desk.judge(proposal_id)
    state, seen = desk.state(), []
    replayed = backtesting.Replay(state.workspace.policy, state.catalogue.tools(["notes"]))
    history = (seen.append(weakref.ref(each)) or each for each in backtesting.history(state))
    assert list(replayed.misses(history)) == []
    assert [each() for each in seen] == [None] * 4
