"""Which round names go with a challenge that is taken down, and renaming a past round."""

from greenroom import Plan
from greenroom.packs.board.rounds import PastRound, Round
from tests.packs.board.show import refused

TYPED = "Charity Speedrun Night"


def names(show):
    listed = [each["name"] for each in show.list_rounds()["rounds"]]
    assert listed == [each["name"] for each in show.get_board()["sessionHistory"]]
    return listed


def test_a_typed_name_outlasts_the_takedown_of_an_idea_that_shares_its_words(show):
    show.set_round_name(name=TYPED)
    show.play_round("chat_won")
    show.start_next_round()
    show.set_round_name(name=TYPED)
    show.take_down_challenge(challengeId=show.suggest("speedrun"))
    assert (show.session("name"), names(show)) == ((TYPED,), [TYPED])


def test_a_generated_name_goes_only_with_the_idea_that_it_was_made_from(show):
    first, second = show.lineup()
    for id in (show.suggest("stunt"), show.suggest("Stunt 1 in 60s", "Copycat"), second):
        show.take_down_challenge(challengeId=id)
        assert show.session("name") == ("Operation Stunt 1 in 60s",)
    show.take_down_challenge(challengeId=first)
    assert show.session("name") == (None,)


def test_a_past_round_loses_a_name_made_from_an_idea_that_it_never_played(show):
    unplayed, played = show.candidates(2)
    for id in (unplayed, played):
        show.set_challenge_status(challengeId=id, status="queued")
    show.generate_round_name()
    show.play(played, "chat_won")
    show.complete_round()
    show.start_next_round()
    show.set_challenge_status(challengeId=unplayed, status="approved")
    assert names(show) == ["Operation Stunt 1 in 60s"]
    show.take_down_challenge(challengeId=unplayed)
    assert names(show) == [None]


def test_a_name_stored_without_its_ideas_goes_if_it_quotes_one_that_was_played(show):
    [id] = show.lineup(1)
    show.play(id, "chat_won")
    show.complete_round()

    def age(state):
        stored = state.get(Round.key()), state.get(PastRound.key(number=1))
        return Plan(save=[each.model_copy(update={"named_after": None}) for each in stored])

    show.gate.commit(show.owner, "age", age)
    show.take_down_challenge(challengeId=id)
    assert (show.session("name"), names(show)) == ((None,), [None])


def test_a_past_round_can_be_renamed_and_then_keeps_its_name(show):
    [id] = show.lineup(1)
    show.play(id, "chat_won")
    show.complete_round()
    show.start_next_round()
    show.configure(blockedWords=["darn"])
    with refused("conflict", "blocked word"):
        show.set_round_name(name="Darn it", roundNumber=1)
    with refused("not_found", "No round 7"):
        show.set_round_name(name=TYPED, roundNumber=7)
    show.set_round_name(name=TYPED, roundNumber=1)
    show.take_down_challenge(challengeId=id)
    assert (show.session("name"), names(show)) == ((None,), [TYPED])
