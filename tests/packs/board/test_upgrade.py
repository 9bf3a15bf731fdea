"""Takedowns, undoing and added time, on rounds that release a3242da stored."""

import json
from datetime import datetime
from functools import partial

import pytest

from greenroom.gate.values.canonical import plain
from greenroom.packs.board.public import public_state
from tests.compatibility.test_first_release import Restored


def opened(config, workspace):
    old = Restored(config, workspace)
    return old, partial(old.call, old.owner)


@pytest.mark.parametrize("workspace", ["voting", "ready", "playing", "played", "complete"])
def test_taking_everything_down_leaves_no_words_and_no_awards(emulator_config, workspace):
    old, call = opened(emulator_config, workspace)
    listed = call("get_board")["challenges"]
    listed += [each for past in call("list_rounds")["rounds"] for each in past["challenges"]]
    assert listed

    for each in listed:
        call("take_down_challenge", challengeId=each["id"])

    public = plain(public_state(old.gate, old.owner))
    on_air = json.dumps([public, call("list_rounds")], ensure_ascii=False)
    assert [each["title"] for each in listed if each["title"] in on_air] == []
    assert [row for row in public["leaderboard"] if row["points"]] == []


def test_a_stored_result_can_be_undone(emulator_config):
    _, call = opened(emulator_config, "played")
    won = [each for each in call("get_board")["challenges"] if each["status"].endswith("_won")]
    assert won

    for each in won:
        call("undo_challenge", challengeId=each["id"])

    session = call("get_board")["session"]
    assert (session["streamerScore"], session["chatScore"]) == (0, 0)


def test_a_stored_deadline_does_not_close_an_extended_vote(emulator_config):
    old, call = opened(emulator_config, "voting")
    left = datetime.fromisoformat(call("get_board")["ballot"]["endsAt"]) - old.clock.now()
    call("extend_clock", seconds=60)

    old.run_jobs(seconds=left.total_seconds() + 30)
    assert call("get_board")["session"]["phase"] == "voting"
    old.run_jobs(seconds=31)
    assert call("get_board")["session"]["phase"] == "ready"
