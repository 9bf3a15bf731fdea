"""No list is cut short without saying so."""

import pytest

from greenroom.packs import inbox


@pytest.fixture
def show(world):
    owner = world.workspace("show", ["board"], audit_reads=True)
    agent = world.agent(owner)
    for number in range(5):
        world.app.workspaces.set_policy(owner, f"rules: [{{name: r{number}, effect: review}}]")
        world.call(agent, "set_round_name", name=f"Round {number}")
        world.call(agent, "get_board")
    return agent


@pytest.fixture
def large(monkeypatch):
    """Each proposal fills a page."""
    monkeypatch.setattr(inbox, "PAGE_BYTES", 1)


def marks(page):
    return [each.get("more") for each in page]


def test_the_last_proposal_of_a_page_says_whether_more_follow(world, show, monkeypatch):
    first = world.call(show, "list_inbox", limit=3)
    rest = world.call(show, "list_inbox", limit=2, before=first[-1]["id"])
    assert (marks(first), marks(rest)) == ([None, None, True], [None, None])

    monkeypatch.setattr(inbox, "PAGE_BYTES", 1)
    assert marks(world.call(show, "list_inbox", limit=200)) == [True]


@pytest.mark.parametrize("narrowed", [(), ("--tool", "set_*")])
def test_inbox_list_gives_as_many_as_were_asked_for_however_large(show, large, greenroom, narrowed):
    def page(limit):
        return marks(greenroom.json("inbox", "list", "show", "--limit", limit, *narrowed))

    assert (page(200), page(5), page(3)) == ([None] * 5, [None] * 5, [None, None, True])


@pytest.mark.parametrize("command", ["inbox list", "audit list", "audit reads", "policy history"])
def test_following_what_a_list_says_gives_every_row_once(show, greenroom, command):
    words = *command.split(), "show"
    whole, rows, go_on = greenroom.json(*words), [], ()
    while True:
        page = greenroom.json(*words, "--limit", 4, *go_on)
        last = greenroom(*words, "--limit", 4, *go_on).splitlines()[-1]
        rows += page
        assert page[-1].get("more", False) == last.startswith("There is more: add --before ")
        if not page[-1].pop("more", False):
            break
        go_on = last.split()[-2:]

    assert go_on
    assert rows == whole
