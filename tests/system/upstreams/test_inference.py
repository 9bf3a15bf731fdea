"""Previews of real MCP servers' writes, with no profile and no rule."""

import pytest

from tests.system.upstreams.programs import CURRENT, EVERYTHING, FILESYSTEM, GIT, HERE
from tests.system.upstreams.test_through_the_gate import Team


@pytest.fixture
def team(dev):
    team = Team(dev)
    dev.cli("connection", "profile", team.id, "it", "none")
    return team


def reads_of(team):
    tools = team.dev.cli("connection", "show", team.id, "it")["tools"]
    return {each["upstream"]: each["read"] for each in tools if each["preview_kind"]}


def test_a_refund_shows_its_order_and_is_stale_once_another_has_been_made(team):
    with team.runner(CURRENT / "python", "-P", HERE / "orders_server.py"):
        first, second = (
            team.propose("it_refund_order", order_id=1002, amount_cents=cents) for cents in (300, 5)
        )
        shown = team.proposal(first)
        team.approve(first)
        assert team.ended(first)["status"] == "executed"
        team.approve(second)
        assert team.ended(second)["error"]["code"] == "stale"

    assert shown["summary"] == "Refund order 1002: 300 cents"
    assert shown["proposal_data"]["before"] == {"id": 1002, "state": "paid", "refunded_cents": 0}


def test_the_filesystem_servers_writes_show_what_is_at_their_path(team, tmp_path):
    (file := tmp_path / "notes.txt").write_text("first\n")
    with team.runner(*FILESYSTEM, tmp_path):
        old, new = (
            team.proposal(team.propose("it_write_file", path=str(path), content="second\n"))
            for path in (file, tmp_path / "new.txt")
        )

    assert reads_of(team) == {
        "write_file": "it_read_file",
        "edit_file": "it_read_file",
        "create_directory": "it_list_directory",
        "move_file": None,
    }
    assert old["proposal_data"]["before"] == {"content": "first\n"}
    assert (new["proposal_data"]["preview_kind"], new["proposal_data"]["absent"]) == (
        "context",
        True,
    )


@pytest.mark.parametrize("command", [GIT, ["node", EVERYTHING]], ids=["git", "everything"])
def test_no_read_is_guessed_where_none_plainly_fits(team, command):
    with team.runner(*command):
        assert set(reads_of(team).values()) == {None}
