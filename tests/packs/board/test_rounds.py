"""Scoring and the end of a round, through `greenroom.testing` as a team's own pack would be."""

import pytest

from greenroom.packs.board.scores import Slot, final_score, leaderboard_after
from greenroom.packs.board.settings import ScoringRules
from greenroom.packs.board.views import Leader
from greenroom.testing import Workspace
from tests.packs.board.show import Steps, refused

S, C = "streamer_won", "chat_won"
SWEEPS = {"sweep_enabled": True, "round_bonus": 50}


class Show(Steps):
    def __init__(self, workspace):
        self.workspace = workspace

    def __getattr__(self, tool):
        return lambda **arguments: self.workspace.call_as_owner(tool, arguments).result


@pytest.fixture
def workspace():
    with Workspace("board") as workspace:
        yield workspace


@pytest.fixture
def show(workspace):
    return Show(workspace)


@pytest.mark.parametrize(
    ("results", "rules", "outcome"),
    [
        ([S] * 5, SWEEPS, (800, 0, "streamer", "streamer", "Clean sweep")),
        ([C] * 3, SWEEPS | {"challenge_points": 1}, (0, 55, "chat", "chat", "Clean sweep")),
        ([S, S], {}, (200, 0, "streamer", "streamer", None)),
        ([S, "skipped"], SWEEPS, (150, 0, "streamer", None, None)),
        ([C, "voided"], SWEEPS, (0, 150, "chat", None, None)),
        ([C, None], SWEEPS, (0, 150, "chat", None, None)),
        ([S, C], SWEEPS, (100, 100, None, None, None)),
        ([C, C, S], {"challenge_points": 0}, (0, 0, "chat", None, None)),
    ],
)
def test_a_rounds_final_score(results, rules, outcome):
    lineup = [Slot(id="x", author_id="a", author_name="A", result=result) for result in results]
    score = final_score(lineup, ScoringRules(preset="custom", **rules))
    assert tuple(dict(score).values()) == outcome


def test_the_leaderboard_keeps_the_top_50():
    leaders = [Leader(user_id=str(n), display_name="", points=n) for n in range(1, 51)]
    top = leaderboard_after(leaders, [Leader(user_id="new", display_name="", points=99)])
    assert (len(top), top[0].user_id, top[-1].points) == (50, "new", 2)


def test_values_decide_the_preset_and_a_preset_resets_them(show, workspace):
    def rules(**settings):
        workspace.configure(**settings)
        rules = show.get_board()["channel"]["scoringRules"]
        return rules["preset"], rules["challengePoints"], rules["roundBonus"]

    assert rules(scoring="classic") == ("classic", 1, 0)
    assert rules(roundBonus=7) == ("custom", 1, 7)
    assert rules(autoNext=True) == ("custom", 1, 7)
    assert rules(scoring="arcade") == ("arcade", 100, 0)
    assert rules(scoring="custom") == rules(autoNext=False) == ("custom", 100, 0)
    with refused("invalid_input", "100 to 1000"):
        rules(sweepPercent=99)


def test_a_round_keeps_the_rules_of_its_first_vote(show, workspace):
    (id,) = show.lineup(1)
    workspace.configure(scoring="classic")
    show.play(id, C)
    show.complete_round()
    assert show.session("chatScore") == (100,)
    show.start_next_round()
    assert show.session("scoringRules")[0]["preset"] == "classic"


def test_completing_needs_a_result_nothing_active_and_the_voted_lineup_resolved(show):
    first, second = show.lineup()
    with refused("conflict", "no result yet"):
        show.complete_round()
    show.start_challenge(challengeId=first)
    with refused("conflict", "still active"):
        show.complete_round()
    show.resolve_challenge(challengeId=first, result=S)
    with refused("conflict", "1 left to play or skip"):
        show.complete_round()
    show.resolve_challenge(challengeId=second, result="skipped")
    assert show.complete_round()["winner"] == "streamer"
    with refused("conflict", "The round is complete, and you can: start_next_round."):
        show.cancel_round()


def test_totals_streaks_and_history_carry_across_rounds(show):
    show.play_round(S, C)
    show.start_next_round()
    show.play_round(C, "voided", C)
    show.set_round_name(name="Comeback")
    board = show.get_board()
    assert list(board["overallScore"].values()) == [100, 300, 0, 1]
    assert board["streaks"] == {
        "streamer": {"current": 0, "best": 1},
        "chat": {"current": 3, "best": 3},
    }
    assert [(row["points"], row["played"], row["won"]) for row in board["leaderboard"]] == [
        (300, 2, 1),
        (300, 1, 1),
        (200, 1, 1),
    ]
    assert [each["winner"] for each in board["sessionHistory"]] == ["chat", None]
    page = show.list_rounds(limit=1)
    (latest,) = page["rounds"]
    assert [each["result"] for each in latest["challenges"]] == [C, "voided", C]
    assert latest["name"] == board["sessionHistory"][0]["name"] == "Comeback"
    rest = show.list_rounds(cursor=page["nextCursor"])
    assert ([each["number"] for each in rest["rounds"]], rest["nextCursor"]) == ([1], None)


def test_cancelling_drops_the_rounds_effects_and_shelves_what_is_unfinished(show):
    played, active, queued = show.lineup(3)
    show.play(played, C)
    show.start_challenge(challengeId=active)
    assert show.cancel_round()["inboxCount"] == 3
    board = show.get_board()
    assert show.statuses([played, active, queued]) == [None, "inbox", "inbox"]
    assert (board["leaderboard"], board["activeRound"], board["ballot"]) == ([], None, None)
    assert (board["overallScore"]["chatScore"], board["streaks"]["chat"]["best"]) == (0, 0)


def test_a_held_cancellation_survives_new_ideas_but_never_cancels_the_next_round(show, workspace):
    first = workspace.call("cancel_round", key="first")
    second = workspace.call("cancel_round", key="second")
    show.candidates(2)
    assert workspace.approve(first).result["inboxCount"] == 2
    with refused("expired", "stale"):
        workspace.approve(second)
