import pytest

from tests.harness.http import Client
from tests.packs.board.show import Show

CHAT = "/api/v1/board/chat"
PUBLIC = "/api/public/state?channel=show"


@pytest.fixture
def show(world):
    return Show(world)


def bot(show, **fields):
    return Client(show.world.app, show.world.token(show.owner, role="chat", **fields))


def said(*texts):
    lines = enumerate(texts)
    return {
        "messages": [
            {"id": f"m{n}", "userId": f"u{n}", "displayName": "Ana", "text": text}
            for n, text in lines
        ]
    }


def test_votes_and_chat_reach_the_public_tally(show):
    ids, client = show.voting(), bot(show)
    path, vote = f"/api/ballots/{show.ballot}/vote", {"challengeId": ids[0], "voterId": "v"}
    assert [client.post(path, vote).json["outcome"] for _ in range(2)] == ["accepted", "duplicate"]
    results = client.post(CHAT, said("!vote 1", "hello", "!vote 9")).json["results"]
    assert [each["outcome"] for each in results] == ["accepted", "ignored", "refused"]
    ballot = Client(show.world.app).get(PUBLIC).json["ballot"]
    assert [entry["votes"] for entry in ballot["entries"]] == [2, 0, 0]
    show.clock.advance(seconds=61)
    assert client.post(path, vote | {"voterId": "late"}).refusal == (409, "conflict")


def test_agents_cannot_speak_for_viewers_nor_bots_call_tools(show):
    agent = Client(show.world.app, show.world.token(show.owner))
    for reply in (
        agent.post(CHAT, said("!vote 1")),
        agent.post("/api/ballots/b/vote", {"challengeId": "c", "voterId": "v"}),
        bot(show).get("/api/v1/board"),
    ):
        assert reply.refusal == (403, "out_of_scope")


def test_a_bot_is_metered_by_the_message(show):
    client = bot(show, rate_limit=102)
    assert client.post(CHAT, said(*["hi"] * 101)).refusal == (400, "invalid_input")
    assert client.post(CHAT, said(*["hi"] * 100)).status == 200
    assert client.post(CHAT, said("hi", "hi")).refusal == (429, "rate_limited")
    assert client.post(CHAT, said("hi")).status == 200


def test_a_private_board_looks_like_none_at_all(world):
    anyone = Client(world.app)
    assert anyone.get("/api/public/state").refusal == (400, "invalid_input")
    absent = anyone.get(PUBLIC)
    Show(world).configure(publicPage=False)
    assert (anyone.get(PUBLIC), absent.status) == (absent, 404)
