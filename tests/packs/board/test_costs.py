"""What calls cost in AWS requests and bytes, with the token's meter included."""

import json

from greenroom.base.aws.items import Put
from greenroom.packs.board import queries
from greenroom.packs.board.board import Board
from greenroom.packs.board.draft import Draft
from tests.packs.board.show import Show


class Meter:
    """Calls tools as a warm function would, and notes each DynamoDB request and reply."""

    def __init__(self, show):
        self.world, self.header = show.world, f"Bearer {show.world.token(show.owner)}"
        self.world.app.tokens.authenticate(self.header)
        events = self.world.app.aws.client("dynamodb").meta.events
        events.register("before-parameter-build.dynamodb.TransactWriteItems", self._write)
        events.register("after-call.dynamodb", self._read)

    def __call__(self, tool, **arguments):
        self.world.calls.clear()
        self.written, self.read = [], 0
        caller = self.world.app.tokens.authenticate(self.header, calls=[tool])
        self.world.call(caller, tool, **arguments)
        return len(self.world.calls), self.read, len(self.written)

    def _write(self, params, **_):
        writes = [action for action in params["TransactItems"] if "ConditionCheck" not in action]
        self.written = [action.get("Put", {}).get("Item") for action in writes]

    def _read(self, parsed, **_):
        self.read = getattr(self, "read", 0) + len(parsed.get("Items", ()))


def flood(show, ideas):
    """Store ideas as intake does, without the time that a commit for every 22 would take."""
    show.set_submissions(open=True)
    board = Board(show.gate.view(show.owner))
    drafts = (Draft(raw_text=f"Idea {n}", title="Idea", objective="Win") for n in range(ideas))
    ids = [board.add(draft, "fallback", "viewer", "Viewer").id for draft in drafts]
    puts = [Put(record.ref.key, record.to_item()) for record in board.plan("").save]
    for start in range(0, len(puts), 100):
        board.state.table.commit(puts[start : start + 100])
    return ids


def test_the_board_takes_at_most_four_calls_in_every_phase(show):
    meter, calls = Meter(show), []
    show.play_round("chat_won")
    calls.append(meter("get_board")[0])
    show.start_next_round()
    ids = show.candidates(3)
    show.set_challenge_status(challengeId=ids[0], status="queued")
    calls.append(meter("get_board")[0])
    show.set_challenge_status(challengeId=ids[2], status="queued")
    show.resolve_challenge(challengeId=ids[2], result="skipped")
    calls.append(meter("get_board")[0])
    ballot = show.open_vote(challengeIds=ids[:2], durationSeconds=60)["id"]
    calls.append(meter("get_board")[0])
    show.close_vote(ballotId=ballot)
    show.start_challenge(challengeId=ids[0])
    calls.append(meter("get_board")[0])
    assert max(calls) == 4, calls


def test_counting_an_attempt_takes_four_calls_and_rewrites_one_small_item(show):
    id = show.suggest("가" * 500)
    show.set_challenge_status(challengeId=id, status="approved")
    show.start_challenge(challengeId=id)
    meter = Meter(show)
    assert meter("adjust_attempts", challengeId=id, delta=1, idempotency_key="k")[0] == 4
    items = {item["pk"]["S"].split("#")[1]: item for item in meter.written}
    assert items.keys() & {"attempt", "round", "pool", "idea", "ideas"} == {"attempt"}
    assert len(json.dumps(items["attempt"], ensure_ascii=False).encode()) < 1024
    assert len(items["audit"]["data"]["S"]) < 800


def test_5000_ideas_are_voted_on_and_cancelled_at_the_cost_of_500(world):
    def costs(ideas):
        show = Show(world, f"board-{ideas}")
        world.app.workspaces.set_policy(show.owner, "open")
        ids, meter = flood(show, ideas), Meter(show)
        spent = [
            meter("get_board"),
            meter("open_vote", challengeIds=ids[:10], durationSeconds=60),
            meter("list_challenges", status="inbox"),
            meter("cancel_round"),
            meter("get_board"),
        ]
        assert show.get_board()["counts"]["inbox"] == ideas
        found = show.list_challenges(search="no such idea")
        assert found == {"challenges": [], "nextCursor": None}, "one search covers a full round"
        return spent

    assert costs(500) == costs(5000)


def test_a_search_reads_a_bounded_stretch_and_its_cursor_goes_on(show, monkeypatch):
    monkeypatch.setattr(queries, "SEARCHED_AT_ONCE", 20)
    ids = flood(show, 30)
    first = show.list_challenges(search="idea 7")
    rest = show.list_challenges(search="idea 7", cursor=first["nextCursor"])
    assert [each["id"] for each in first["challenges"]] == [ids[27], ids[17]]
    assert ([each["id"] for each in rest["challenges"]], rest["nextCursor"]) == ([ids[7]], None)


def test_the_largest_commits_fit_a_transaction(show):
    ids = show.candidates(21)
    for id in ids[:20]:
        show.set_challenge_status(challengeId=id, status="queued")
        if id in ids[:10]:
            show.resolve_challenge(challengeId=id, result="skipped")
    show.set_challenge_status(challengeId=ids[20], status="approved")
    show.play(ids[20], "chat_won")
    for id in ids[:10]:
        show.correct_result(challengeId=id, result="chat_won")
    assert show.approve(show.agent("complete_round", idempotency_key="k")).status == "executed"
