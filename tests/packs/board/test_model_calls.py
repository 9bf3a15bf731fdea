from dataclasses import replace

import pytest

from greenroom import Refusal
from greenroom.base.aws.model import Model
from tests.harness.world import World
from tests.packs.board.show import Show, refused


@pytest.fixture
def answers():
    """What the model will say, in order. A question beyond them fails the test."""
    return []


@pytest.fixture
def show(emulator_config, answers, monkeypatch):
    monkeypatch.setattr(Model, "ask", lambda *_: answers.pop(0))
    show = Show(World(replace(emulator_config, model="stand-in")))
    show.configure(aiParsing=False)
    return show


def test_a_model_parses_an_idea_once_and_the_text_stays_as_submitted(show, answers):
    show.configure(aiParsing=True)
    show.hold_every_call()
    answers.append({"title": "Flip out", "objective": "Flip.", "maxAttempts": 3, "rawText": "no"})
    pending = show.agent("create_challenge", text="flip thrice", authorDisplayName="Ana")
    challenge = show.approve(pending).result["challenge"]
    fields = [challenge[name] for name in ("title", "maxAttempts", "rawText", "parserStatus")]
    assert fields == ["Flip out", 3, "flip thrice", "ai"]
    assert show.suggest("flip thrice") == challenge["id"]
    assert show.chat("ben", "!challenge chat never pays") == ["accepted"]


@pytest.mark.parametrize("answer", [None, {"title": "x", "objective": "x", "timeLimitSeconds": 2}])
def test_a_failed_parse_falls_back_and_says_so(show, answers, answer):
    show.configure(aiParsing=True)
    answers.append(answer)
    created = show.create_challenge(text="Win in 30s", authorDisplayName="Ana")
    assert (created["parserStatus"], created["challenge"]["timeLimitSeconds"]) == ("fallback", 30)


def test_closing_names_the_round_at_once_and_a_job_improves_on_it(show, answers):
    show.voting()
    closed = show.close_vote(ballotId=show.ballot)
    assert (closed["roundName"], closed["namingStatus"]) == ("Operation Stunt 1 in 60s", "fallback")
    answers.append({"name": "Stunt  Double"})
    show.world.run_jobs()
    assert show.session("name") == ("Stunt Double",)


def test_a_name_set_by_hand_is_never_replaced(show):
    first, _ = show.lineup()
    show.set_round_name(name="Mine")
    show.world.run_jobs()
    show.set_challenge_status(challengeId=first, status="rejected")
    show.reopen_vote(durationSeconds=10)
    closed = show.close_vote(ballotId=show.ballot)
    assert (closed["roundName"], closed["namingStatus"]) == ("Mine", None)


def test_generated_names_differ_even_when_the_model_repeats_itself(show, answers):
    with refused("conflict", "no lineup"):
        show.generate_round_name()
    show.set_challenge_status(challengeId=show.suggest("점프 없이 우승"), status="queued")
    answers += [{"name": "무중력"}] * 6
    made = [show.generate_round_name() for _ in range(6)]
    assert [each["generatorStatus"] for each in made] == ["ai"] + ["fallback"] * 5
    assert made[1]["name"] == "점프 없이 우승, 과연 될까?"
    assert len({each["name"] for each in made}) == 6


def test_with_titles_off_nothing_names_the_round(show):
    show.configure(aiTitles=False)
    show.voting()
    closed = show.close_vote(ballotId=show.ballot)
    assert (closed["roundName"], closed["namingStatus"]) == (None, None)
    with refused("conflict", "aiTitles"):
        show.generate_round_name()


def test_a_person_gets_the_suggested_name_that_they_saw_and_pays_for_it_once(show, answers):
    show.lineup()
    answers += [{"name": "Passed Over"}, {"name": "Stunt Double"}]
    show.gate.preview(show.owner, "generate_round_name", {})
    shown = show.gate.preview(show.owner, "generate_round_name", {})
    assert shown["summary"] == "Name the round “Stunt Double”"

    show.set_round_name(name="Just typed")
    with pytest.raises(Refusal) as changed:
        show.gate.act(show.owner, "generate_round_name", {}, shown["digest"])
    assert show.session("name") == ("Just typed",)
    now = changed.value.details["preview"]
    assert now["changes"] == [
        {"label": "Round name", "before": "Just typed", "after": "Stunt Double"}
    ]

    show.gate.act(show.owner, "generate_round_name", {}, now["digest"])
    assert show.session("name") == ("Stunt Double",)
