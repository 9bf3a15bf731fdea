import pytest

from tests.api.console.visitors import SHOW

POLLS = pytest.mark.parametrize(
    "url", [f"{SHOW}/live?board=true", "/api/public/state?channel=show"]
)


def again(browser, url, earlier):
    return browser.get(url, headers={"if-none-match": earlier.headers["etag"]})


@pytest.mark.parametrize(
    ("url", "reads"), [(f"{SHOW}/live", 3), ("/api/public/state?channel=show", 2)]
)
def test_an_unchanged_poll_has_no_body_and_reads_no_further_than_the_head(world, owner, url, reads):
    first = owner.get(url)
    world.calls.clear()

    second = again(owner, url, first)

    assert (second.status, second.content) == (304, b"")
    assert world.calls == ["GetItem"] * reads


def test_a_new_proposal_changes_the_poll(show, owner):
    first = owner.get(f"{SHOW}/live")
    show.agent("cancel_round")

    assert again(owner, f"{SHOW}/live", first).json["waiting"]["pending_by_pack"] == {"board": 1}


@POLLS
def test_a_vote_changes_the_poll_although_the_head_stays(show, owner, url):
    show.voting()
    first = owner.get(url)
    assert again(owner, url, first).status == 304

    assert (
        owner.post(f"{SHOW}/chat", {"name": "Pat", "text": "!vote 2"}).json["outcome"] == "accepted"
    )

    answer = again(owner, url, first).json
    assert [entry["votes"] for entry in answer.get("board", answer)["ballot"]["entries"]][:2] == [
        0,
        1,
    ]


def test_an_old_tag_does_not_keep_a_hidden_board_on_screen(show, owner):
    url = "/api/public/state?channel=show"
    first = owner.get(url)
    show.configure(publicPage=False)

    assert again(owner, url, first).refusal == (404, "not_found")
