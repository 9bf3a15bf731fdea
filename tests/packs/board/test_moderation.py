import unicodedata

import pytest

from tests.packs.board.show import Show, refused


def test_a_new_board_is_collecting_with_submissions_closed(show):
    board = show.get_board()
    assert show.session("phase", "submissionsOpen", "name") == ("collecting", False, None)
    assert (board["challenges"], board["ballot"], board["activeRound"]) == ([], None, None)
    first = board["session"]["id"]
    show.set_submissions(open=True)
    assert show.session("id") == (first,)


def test_an_idea_is_parsed_and_goes_to_review_only_while_intake_is_open(show):
    early = show.create_challenge(text=" Two flips in 45s ", authorDisplayName="Ana", game="Skate")
    show.set_submissions(open=True)
    late = show.suggest("One flip")
    challenge = early["challenge"]
    assert (challenge["rawText"], challenge["game"]) == ("Two flips in 45s", "Skate")
    assert (challenge["timeLimitSeconds"], early["parserStatus"]) == (45, "fallback")
    assert show.statuses([early["id"], late]) == ["inbox", "pending_review"]


def test_the_same_author_and_text_is_one_idea_until_the_next_round(show):
    first = show.agent("create_challenge", text="Win blind", authorDisplayName="민수")
    decomposed = unicodedata.normalize("NFD", "민수")
    again = show.agent("create_challenge", text="win  BLIND", authorDisplayName=decomposed)
    assert (again["id"], again["proposal_id"]) == (first["id"], first["proposal_id"])
    assert again["replayed"]
    assert show.suggest("Win blind", "지수") != first["id"]
    show.cancel_round()
    assert show.suggest("Win blind", "민수") != first["id"]


def test_an_author_is_known_by_id_then_login_then_name(show):
    assert show.suggest("x", "A", authorId="1") == show.suggest("x", "B", authorId="1")
    assert show.suggest("x", "A", authorLogin="al") == show.suggest("x", "B", authorLogin="AL")
    assert show.get_board()["counts"]["inbox"] == 2


def test_a_preview_shows_the_draft_but_no_id(show):
    preview = show.agent("create_challenge", text="Win in 30s", authorDisplayName="A", dry_run=True)
    assert preview["challenge"]["timeLimitSeconds"] == 30
    assert "id" not in preview | preview["challenge"]
    assert show.get_board()["challenges"] == []


def test_ten_challenges_can_be_queued(show):
    *ten, eleventh = show.candidates(11)
    for id in [*ten, ten[0]]:
        show.set_challenge_status(challengeId=id, status="queued")
    with refused("conflict", "10 challenges are queued"):
        show.set_challenge_status(challengeId=eleventh, status="queued")
    assert show.get_board()["lineupIds"] == ten


def test_an_update_keeps_what_is_left_out_and_null_clears(show):
    show.set_submissions(open=True)
    id = show.suggest("Win in 30s, 2 tries")
    updates = {"game": "Skate", "timeLimitSeconds": None, "objective": None}
    show.update_challenge(challengeId=id, updates=updates)
    (challenge,) = show.get_board()["challenges"]
    fields = [challenge[name] for name in (*updates, "maxAttempts")]
    assert fields == ["Skate", None, "Win in 30s, 2 tries", 2]


def test_a_reviewer_reads_an_edit_in_words_and_it_never_overwrites_a_newer_one(show):
    (id,) = show.candidates(1)
    show.hold_every_call()
    target = {"label": "flips", "value": 3, "comparison": "exactly", "requiresStreak": True}
    updates = {"timeLimitSeconds": None, "targets": [target]}
    limit = show.agent("update_challenge", challengeId=id, updates=updates)
    title = show.agent("update_challenge", challengeId=id, updates={"title": "Agent's"})
    assert limit["proposal_data"]["changes"] == [
        {"label": "Time limit seconds", "before": 60, "after": None},
        {"label": "Targets", "before": None, "after": "flips: exactly 3 in a row"},
    ]
    show.update_challenge(challengeId=id, updates={"title": "Owner's"})
    with refused("expired", "stale"):
        show.approve(title)
    show.approve(limit)
    (challenge,) = show.get_board()["challenges"]
    assert (challenge["title"], challenge["timeLimitSeconds"]) == ("Owner's", None)


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("create_challenge", {"text": "가" * 501, "authorDisplayName": "A"}, "1 to 500"),
        ("create_challenge", {"text": "  ", "authorDisplayName": "A"}, "text"),
        ("create_challenge", {"text": "x", "author_display_name": "A"}, "authorDisplayName"),
        ("update_challenge", {"challengeId": "x", "updates": {}}, "at least one"),
        ("update_challenge", {"challengeId": "x", "updates": {"status": "active"}}, "unknown"),
        ("open_vote", {"challengeIds": ["a", "a"], "durationSeconds": 10}, "only once"),
        ("open_vote", {"challengeIds": ["a", "b"], "durationSeconds": 9}, "10 to 900"),
        ("adjust_attempts", {"challengeId": "x", "delta": 2}, "delta"),
        ("adjust_attempts", {"challengeId": "x", "delta": True}, "delta"),
        ("list_challenges", {"cursor": "nonsense"}, "cursor"),
        ("get_board", {"channel": "show"}, "unknown"),
    ],
)
def test_bad_input_is_refused_by_name(show, tool, arguments, words):
    with refused("invalid_input", words):
        show.agent(tool, **arguments)


def test_another_boards_challenge_is_not_found(show):
    other = Show(show.world, "other").suggest("Win")
    with refused("not_found"):
        show.set_challenge_status(challengeId=other, status="approved")


def test_the_board_shows_40_candidates_approved_first_and_the_10_newest_of_the_inbox(show):
    show.post([show.message(f"v{n}", f"!challenge Old {n}") for n in range(12)])
    (oldest,) = show.candidates(1)
    show.post([show.message(f"v{n}", f"!challenge New {n}") for n in range(45)])
    show.set_challenge_status(challengeId=oldest, status="approved")
    board = show.get_board()
    titles = [challenge["title"] for challenge in board["challenges"]]
    assert (titles[0], len(titles), board["truncated"]) == ("Stunt 1 in 60s", 50, True)
    assert titles[40:] == [f"Old {n}" for n in range(11, 1, -1)]
    assert [board["counts"][each] for each in ("approved", "pending_review", "inbox")] == [
        1,
        45,
        12,
    ]


def test_listing_pages_through_every_idea_once_and_filters(show):
    ids = show.candidates(7)
    show.set_challenge_status(challengeId=ids[6], status="rejected")
    show.open_vote(challengeIds=ids[:2], durationSeconds=60)

    def pages(**query):
        page = show.list_challenges(limit=2, **query)
        found = [each["id"] for each in page["challenges"]]
        return found + (
            pages(**query | {"cursor": page["nextCursor"]}) if page["nextCursor"] else []
        )

    assert sorted(pages()) == sorted(ids)
    assert pages(status="inbox") == ids[5:1:-1]
    assert pages(status="rejected") == [ids[6]]
    assert pages(status="pending_review") == []
    assert pages(search="VIEWER 4") == [ids[3]]
