"""A connected write's card in each of its kinds, and what a list warns of."""

import json

import pytest

from greenroom.cli.operations.restores import flag_open_proposals
from greenroom.connections.admin.setup import NewConnection, Setup
from greenroom.gate.reports.search import Search, search
from greenroom.upstream.messages import packed
from tests.cli.conftest import greenroom  # noqa: F401
from tests.connections.previews.test_previews import ID, OBJECT, Things
from tests.packs.board.show import refused
from tests.upstream.connected import document, json_body
from tests.upstream.fakes import serving


@pytest.fixture
def server(team):
    item = {name: {"operationId": name, **json_body(OBJECT)} for name in ("put", "patch")}
    paths = {
        "/things/{id}": item | {"get": {"operationId": "get"}, "parameters": [ID]},
        "/ping": {"post": {"operationId": "ping", **json_body(OBJECT)}},
    }
    description, app = packed(json.dumps(document(paths)).encode()), team.world.app
    with serving(Things(thing={"amount": 5, "notes": "Call first"})) as things:
        wanted = NewConnection(name="api", description=description, base_url=things.url)
        Setup(app.gate, app.tokens, app.upstream).add(team.owner, wanted)
        team.owner = app.workspaces.owner("ops")
        team.agent = team.world.agent(team.owner)
        yield things


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (
            {"tool": "api_put", "id": "7", "body": {"amount": 9}},
            ["Exact preview", "~ amount: 5 → 9", '- notes: "Call first"', 'api_get (id: "7")'],
        ),
        (
            {"tool": "api_patch", "id": "7", "body": {"value": 9}},
            ["not predicted", "body.value: 9", 'notes: "Call first"'],
        ),
        ({"tool": "api_ping", "body": {"to": "a\u200bb"}}, ["Nothing was read", '"a\\u200bb"']),
    ],
    ids=["exact", "context", "none"],
)
def test_a_card_says_its_kind_and_can_be_approved(team, server, call, words):
    id, message = team.posted(**call)

    assert [each for each in words if each not in message.words] == []
    team.click(team.person("ada@example.com"), message)
    team.world.run_jobs()
    assert (team.proposal(id)["status"], len(server.written)) == ("executed", 1)


def test_an_unread_card_has_no_approve_button_and_its_digest_sends_nothing(team, server):
    server.down = True

    id, message = team.posted(tool="api_patch", id="7", body={"amount": 9})

    assert "The read failed" in message.words
    assert "Down for repairs" in message.words
    assert "Approve" not in message.buttons
    [row] = search(team.world.gate.view(team.owner), Search()).proposals
    with refused("conflict"):
        team.world.gate.approve(team.owner, id, None, row.digest)
    team.world.run_jobs()
    assert server.written == []


def test_a_write_that_may_be_done_already_says_so(team, server, greenroom, capsys):  # noqa: F811
    call = {"tool": "api_ping", "body": {"to": "a"}}
    team.world.gate.approve(team.owner, team.propose(**call))
    team.world.run_jobs()
    team.propose(**call)
    flag_open_proposals(team.world.gate, team.owner)

    team.wait()

    [row] = search(team.world.gate.view(team.owner), Search()).proposals
    for words in (team.slack.messages[-1].words, row.warning):
        assert "possibly done already" in words
        assert "same call was sent within the hour" in words
    capsys.readouterr()
    assert "possibly" in greenroom("inbox", "list", "ops")


def test_an_approved_write_says_what_it_waits_for(team, server, monkeypatch):
    monkeypatch.setattr(server, "answer", lambda _: (429, {"Retry-After": 3000}, b""))
    posted = [team.posted(tool="api_ping", body={"to": to}) for to in "ab"]

    for id, _ in posted:
        team.world.gate.approve(team.owner, id)
        team.world.run_jobs()
        team.wait()

    first, second = (message.words for _, message in posted)
    cause = "its rate limit has been reached. It will not be sent before 2031-03-04 12:50"
    assert (cause in first, cause in second) == (True, True)
    assert ("waits for earlier writes" in first, "waits for earlier" in second) == (False, True)
