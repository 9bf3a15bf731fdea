from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta

import pytest

from tests.harness.model_server import answer, stand_in
from tests.races.crowd import CALLERS, Crowd, Server, outcomes

RAN = ["proposed", "auto_approved", "executed"]


def test_one_key_sent_by_all_at_once_runs_once(crowd):
    call = {"challengeId": crowd.playing(), "delta": 1, "idempotency_key": "same"}

    answers = crowd.race(lambda n: crowd.by_agent(n, "adjust_attempts", **call))

    (id,) = {each["proposal_id"] for each in answers}
    assert Counter(each["replayed"] for each in answers) == {False: 1, True: CALLERS - 1}
    assert (crowd.attempts(), crowd.lives()) == (1, {id: RAN})


def test_one_key_with_two_meanings_runs_one_and_refuses_the_other(crowd):
    crowd.app.workspaces.set_policy(crowd.owner, "open")

    answers = crowd.race(
        lambda n: crowd.by_agent(n, "set_round_name", name=f"Side {n % 2}", idempotency_key="same")
    )

    assert outcomes(answers) == {"ok": CALLERS / 2, "idempotency_conflict": CALLERS / 2}
    (name,) = {each["name"] for each in answers if "code" not in each}
    assert crowd.by_owner("get_board")["session"]["name"] == name
    assert list(crowd.lives().values()) == [RAN]


def test_one_key_sent_by_all_at_once_pays_a_model_once(emulator_config):
    with stand_in() as model:
        model.replies = [answer({"title": "Leap", "objective": "Leap."})] * CALLERS
        crowd = Crowd(replace(emulator_config, model="stand-in", model_endpoint=model.url))
        call = {"text": "Jump", "authorDisplayName": "Ana", "idempotency_key": "same"}

        answers = crowd.race(lambda n: crowd.by_agent(n, "create_challenge", **call), "UpdateItem")

    assert len(model.requests) == 1
    assert {each["challenge"]["title"] for each in answers} == {"Leap"}
    assert list(crowd.lives().values()) == [RAN]


def test_of_racing_approvals_one_wins_and_runs_once(crowd):
    challenge = crowd.playing()
    crowd.app.workspaces.set_policy(crowd.owner, "strict")
    id = crowd.by_agent(0, "adjust_attempts", challengeId=challenge, delta=1)["proposal_id"]

    answers = crowd.race(lambda _: crowd.review("approve", id))

    assert outcomes(answers) == {"ok": 1, "conflict": CALLERS - 1}
    assert (crowd.attempts(), crowd.lives()) == (1, {id: ["proposed", "approved", "executed"]})


@pytest.mark.parametrize("rivals", [["reject"], ["expire"], ["reject", "expire", "withdraw"]])
def test_approvals_against_other_endings_leave_one_ending(crowd, rivals):
    challenge = crowd.playing()
    crowd.app.workspaces.set_policy(crowd.owner, "strict")
    id = crowd.by_agent(0, "adjust_attempts", challengeId=challenge, delta=1)["proposal_id"]
    # The worker's clock has reached the deadline, and the reviewers' is just short of it.
    worker, (alarm,) = Server(crowd.app.config), crowd.alarms()
    expires_at = crowd.by_owner("get_proposal", proposal_id=id)["expires_at"]
    worker.clock.time = datetime.fromisoformat(expires_at)
    crowd.clock.time = worker.clock.time - timedelta(milliseconds=1)
    moves = {
        "approve": lambda: crowd.review("approve", id),
        "reject": lambda: crowd.review("reject", id, reason="No."),
        "withdraw": lambda: crowd.by_agent(0, "withdraw_proposal", proposal_id=id),
        "expire": lambda: worker.deliver(alarm) or {"code": "unseen"},
    }
    sides = ["approve", *rivals]

    answers = crowd.race(lambda n: moves[sides[n % len(sides)]]())

    told = [each["status"] for each in answers if "code" not in each]
    life = crowd.lives()[id]
    assert told == [life[-1]] or (told, life[-1], "expire" in rivals) == ([], "expired", True)
    assert life[1:] in (["approved", "executed"], ["rejected"], ["expired"])
    assert crowd.attempts() == (life[-1] == "executed")
    assert outcomes(answers).keys() <= {"ok", "conflict", "unseen"}


def test_racing_cancellations_cancel_one_round(crowd):
    crowd.app.workspaces.set_policy(crowd.owner, "open")
    crowd.playing()

    answers = crowd.race(lambda n: crowd.by_agent(n, "cancel_round", idempotency_key=f"key {n}"))

    assert outcomes(answers) == {"ok": 1, "conflict": CALLERS - 1}
    (fresh,) = [each["id"] for each in answers if "code" not in each]
    session = crowd.by_owner("get_board")["session"]
    assert (session["id"], session["number"]) == (fresh, 2)
    assert list(crowd.lives().values()) == [RAN]


@pytest.mark.parametrize("closer", ["agent", "timer"])
def test_votes_against_the_close_count_if_and_only_if_accepted(crowd, closer):
    crowd.app.workspaces.set_policy(crowd.owner, "open")
    ideas, bot = crowd.ideas(2), crowd.token(crowd.owner, role="chat")
    ballot = crowd.by_owner("open_vote", challengeIds=ideas, durationSeconds=60)["id"]
    worker, (alarm,) = Server(crowd.app.config), crowd.alarms()
    worker.clock.advance(seconds=60)

    def close():
        if closer == "timer":
            return worker.deliver(alarm)
        return crowd.by_agent(0, "close_vote", ballotId=ballot)

    def vote_until_closed(number):
        accepted = 0
        while True:
            # Two callers send each viewer's vote, as a bot that retries too early would.
            body = {"challengeId": ideas[number // 2 % 2], "voterId": f"{number // 2} {accepted}"}
            if (reply := crowd.post(f"/api/ballots/{ballot}/vote", body, bot)).get("code"):
                assert reply["code"] == "conflict"
                return
            accepted += 1
            yield body["challengeId"], reply["outcome"]

    def caller(number):
        votes = vote_until_closed(number)
        if number:
            return list(votes)
        first = next(votes)
        close()
        return [first]

    told = Counter(vote for votes in crowd.race(caller) for vote in votes)

    closed = crowd.by_owner("get_board")["ballot"]
    assert closed["status"] == "closed"
    assert [each["votes"] for each in closed["entries"]] == [told[id, "accepted"] for id in ideas]
    assert list(crowd.lives().values()) == [RAN] * (closer == "agent")


def test_the_daily_cap_admits_exactly_its_number_and_loses_none_of_them(crowd):
    challenge = crowd.playing()
    crowd.app.workspaces.change(crowd.owner, {"daily_cap": 12})

    answers = crowd.race(
        lambda n: crowd.by_agent(n, "adjust_attempts", challengeId=challenge, delta=1)
    )

    assert outcomes(answers) == {"ok": 12, "daily_cap": CALLERS - 12}
    assert crowd.attempts() == 12
    assert crowd.lives() == {each["proposal_id"]: RAN for each in answers if "code" not in each}


def test_the_rate_limit_admits_exactly_its_number_each_minute(crowd):
    crowd.agent_token = crowd.token(crowd.owner, rate_limit=CALLERS - 1)

    for _ in range(3):
        answers = crowd.race(lambda n: crowd.by_agent(n, "list_rounds"), "UpdateItem")

        assert outcomes(answers) == {"ok": CALLERS - 1, "rate_limited": 1}
        crowd.clock.advance(minutes=1)


def test_the_model_budget_pays_for_exactly_its_number(emulator_config):
    with stand_in() as model:
        model.replies = [answer({"title": "Leap", "objective": "Leap."})] * CALLERS
        crowd = Crowd(replace(emulator_config, model="stand-in", model_endpoint=model.url))
        crowd.app.workspaces.change(crowd.owner, {"daily_model_calls": 5})
        call = {"text": "Jump", "authorDisplayName": "Ana", "dry_run": True}

        answers = crowd.race(lambda n: crowd.by_agent(n, "create_challenge", **call), "UpdateItem")

    assert Counter(each["parserStatus"] for each in answers) == {"ai": 5, "fallback": CALLERS - 5}
    assert len(model.requests) == 5


def test_all_who_rename_the_round_at_once_succeed(crowd):
    crowd.app.workspaces.set_policy(crowd.owner, "open")

    answers = crowd.race(lambda n: crowd.by_agent(n, "set_round_name", name=f"Round {n}"))

    assert outcomes(answers) == {"ok": CALLERS}
    assert crowd.lives() == {each["proposal_id"]: RAN for each in answers}
    last = crowd.by_owner("list_inbox", status="executed", limit=1)[0]["arguments"]["name"]
    assert crowd.by_owner("get_board")["session"]["name"] == last
