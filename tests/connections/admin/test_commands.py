"""`greenroom connection`, and what it leaves stored."""

import io
import json

import pytest

from greenroom.base.aws.parameters import Parameters
from greenroom.cli.main import main
from greenroom.connections.admin import setup
from tests.upstream.connected import document
from tests.upstream.fakes import refusing, serving, tool
from tests.upstream.protected import Protected, browse

READ = {"annotations": {"readOnlyHint": True}}
KEY = "made-up-key-0123"


@pytest.fixture
def run(greenroom, monkeypatch):
    """Runs `greenroom connection WORD ops …`, and returns its JSON."""

    def command(word, *words, stdin="", fails=False):
        monkeypatch.setattr("sys.stdin", io.StringIO(stdin))
        return (greenroom.fails if fails else greenroom.json)("connection", word, "ops", *words)

    command.terminal = greenroom
    greenroom("workspace", "create", "ops")
    return command


def column(shown, name):
    return {each["upstream"]: each[name] for each in shown["tools"]}


def credentials(world):
    return Parameters(world.app.aws).names("connections")


def test_adding_pins_what_is_found(run, server):
    server.tools = [
        tool("look", **READ),
        tool("note"),
        tool("job", execution={"taskSupport": "required"}),
    ]

    added = run("add", "docs", "--mcp", server.url)

    assert added == run("show", "docs")
    assert [(it["name"], it["access"], it["state"]) for it in added["tools"]] == [
        ("docs_job", "write", "unsupported"),
        ("docs_look", "read", "pinned"),
        ("docs_note", "write", "pinned"),
    ]
    assert [(it["name"], it["offered"], it["health"]["ok"]) for it in run("list")] == [
        ("docs", 2, True)
    ]


def test_names_fit_every_client_and_no_two_collide(run, server):
    long = "x" * 60
    server.tools = [
        tool(name) for name in ("a.b", "a_b", "é/d-e", f"{long}1", f"{long}2", "proposal")
    ]

    names = column(run("add", "get", "--mcp", server.url), "name")
    server.tools.insert(0, tool("a b"))
    later = column(run("refresh", "get"), "name")

    assert (names["a_b"], names["é/d-e"], len(names[f"{long}1"])) == ("get_a_b", "get___d-e", 48)
    assert names["proposal"].startswith("get_proposal_")
    assert names.items() < later.items()
    assert len(set(later.values())) == 7


def test_what_changes_upstream_is_withheld_and_shown_until_it_is_accepted(run, server):
    server.tools = [tool("same"), tool("edited", description="Kind", **READ), tool("dropped")]
    run("add", "docs", "--mcp", server.url, "--only", "dropped", "--only", "*e*")
    server.tools = [tool("same"), tool("edited", description="Sly"), tool("fresh")]

    states = column(run("refresh", "docs"), "state")
    printed = run.terminal("connection", "show", "ops", "docs")
    partly = column(run("accept", "docs", "fresh"), "state")
    wholly = run("accept", "docs")

    assert states == {"same": "pinned", "edited": "changed", "dropped": "gone", "fresh": "new"}
    assert "docs_edited is changed:" in printed
    assert "-Kind\n+Sly" in printed
    assert partly == states | {"fresh": "pinned"}
    assert column(wholly, "state") == dict.fromkeys(["edited", "fresh", "same"], "pinned")
    assert column(wholly, "access")["edited"] == "write"


def test_a_change_that_is_undone_upstream_needs_no_acceptance(run, server):
    run("add", "docs", "--mcp", server.url)
    tools, server.tools = server.tools, [tool("other")]
    run("refresh", "docs")
    server.tools = tools

    assert column(run("refresh", "docs"), "state") == {"note": "pinned"}


def test_an_api_that_is_down_or_refuses_the_credential_is_not_added(run, api, world, tmp_path):
    (file := tmp_path / "api.json").write_text(json.dumps(document({"/a": {"get": {}}})))
    add = "add", "api", "--openapi", file, "--base-url"
    api.answer = lambda request: (200 if request.headers["x-key"] == "right" else 401, {}, b"")

    with refusing() as url:
        assert "the connection was refused" in run(*add, url, fails=True)
    assert "HTTP 401" in run(*add, api.url, "--header", "X-Key", stdin="wrong\n", fails=True)

    assert (run("list"), credentials(world)) == ([], [])
    assert run(*add, api.url, "--header", "X-Key", stdin="right\n")["health"]["ok"]


def test_an_api_is_refreshed_from_its_file_and_a_dead_one_can_be_forced_in(run, tmp_path):
    (file := tmp_path / "api.json").write_text(json.dumps(document({"/a": {"get": {}}})))
    with refusing() as url:
        added = run("add", "api", "--openapi", file, "--base-url", url, "--force")
        assert "the connection was refused" in run("test", "api", fails=True)
    file.write_text(json.dumps(document({"/a": {"get": {}, "post": {}}})))

    assert "the connection was refused" in added["health"]["problem"]
    assert column(run("refresh", "api"), "state") == {"get_a": "pinned", "post_a": "new"}
    file.unlink()
    assert "Give the file with --openapi" in run("refresh", "api", fails=True)


def test_a_tools_access_timeout_and_preview_are_set_and_survive_a_refresh(run, server):
    server.tools = [tool("look", **READ), tool("note")]
    run("add", "docs", "--mcp", server.url)

    run("tool", "docs", "note", "--preview", "docs_look", "--with", "{id: id}", "--timeout", "45")
    run("tool", "docs", "docs_note", "--after", "text")
    run("tool", "docs", "look", "--access", "hidden")

    look, note = run("refresh", "docs")["tools"]
    assert (look["access"], note["timeout"]) == ("hidden", 45)
    assert note["preview"] == {
        "tool": "look",
        "arguments": "{id: id}",
        "after": "text",
        "basis": None,
    }
    assert "must be an accepted read" in run(
        "tool", "docs", "look", "--access", "write", fails=True
    )
    assert run("tool", "docs", "note", "--no-preview")["preview"] is None


@pytest.mark.parametrize(
    ("words", "error"),
    [
        (["nope"], "docs has no tool 'nope'"),
        (["note", "--access", "all"], "access"),
        (["note", "--timeout", "51"], "A direct call can take up to 50 s."),
        (["note", "--preview", "note"], "must be an accepted read"),
        (["note", "--preview", "note", "--with", "{"], "is not valid JMESPath"),
        (["note", "--after", "text"], "Name the read"),
    ],
)
def test_a_bad_setting_changes_nothing(run, server, words, error):
    added = run("add", "docs", "--mcp", server.url)

    assert error in run("tool", "docs", *words, fails=True)
    assert run("show", "docs") == added


def test_bad_input_is_explained_and_leaves_nothing_half_added(run, api, world, tmp_path):
    api.answer = lambda request: (401, {}, b"")
    (text := tmp_path / "notes.txt").write_text("Dear diary")
    for words, error in [
        (["docs", "--mcp", api.url, "--header", "Authorization"], "credential is missing or was"),
        (["docs", "--openapi", text, "--header", "Authorization"], "is not OpenAPI"),
        (["docs", "--openapi", tmp_path / "none.yaml"], "No such file"),
        (["docs", "--mcp", api.url, "--runner"], "Choose one of"),
        (["docs"], "Choose one of"),
        (["My_Docs", "--runner"], "lower-case letter"),
        ([world.app.catalogue.agent_types(["board"])[0], "--runner"], "name"),
    ]:
        printed = run("add", *words, stdin=KEY, fails=True)
        assert error in printed
        assert KEY not in printed

    assert (run("list"), credentials(world)) == ([], [])


def test_a_workspace_has_a_limited_number_of_connections_with_different_names(run, monkeypatch):
    monkeypatch.setattr(setup, "MOST_CONNECTIONS", 1)
    run("add", "one", "--runner")

    assert "already a connection one" in run("add", "one", "--runner", fails=True)
    assert "up to 1 connections" in run("add", "two", "--runner", fails=True)
    run("remove", "one")
    assert run("add", "two", "--runner")["token"]


def test_a_credential_is_replaced_only_by_one_that_works_and_goes_with_its_connection(
    run, server, world
):
    answer, keys = server.answer, {KEY, "made-up-key-new"}
    server.answer = lambda it: answer(it) if it.headers["x-key"] in keys else (401, {}, b"")
    run("add", "docs", "--mcp", server.url, "--header", "X-Key", stdin=f"{KEY}\n")
    [first] = credentials(world)

    assert "was refused" in run("credential", "docs", stdin="mistyped", fails=True)
    assert credentials(world) == [first]
    keys.remove(KEY)
    assert "greenroom connection credential ops docs" in run("test", "docs", fails=True)
    assert run("credential", "docs", stdin="made-up-key-new")["health"]["ok"]
    assert len(credentials(world)) == 1
    run("remove", "docs")
    assert credentials(world) == []


def test_oauth_signs_in_through_the_browser_or_as_a_client(run, monkeypatch, capsys):
    monkeypatch.setattr("webbrowser.open", browse)
    with serving(Protected()) as server:
        words = ["--mcp", f"{server.url}/mcp", "--oauth"]
        run("add", "robot", *words, "--client-id", "robot", stdin="robot-secret")
        assert main(["connection", "add", "ops", "person", *words]) == 0
        assert "Sign in at:" in capsys.readouterr().err

    assert server.grants == ["client_credentials", "authorization_code"]
    assert [each["offered"] for each in run("list")] == [1, 1]


def test_an_export_carries_a_connection_but_no_way_to_its_credential(run, server, world, tmp_path):
    run("add", "docs", "--mcp", server.url, "--header", "X-Key", stdin=KEY)
    run("add", "files", "--runner")
    run("tool", "docs", "note", "--access", "hidden")
    terminal, file, [stored] = run.terminal, tmp_path / "export", credentials(world)

    terminal("workspace", "export", "ops", file)
    terminal("workspace", "import", file, "--id", "copy")

    assert not [
        it for it in (KEY, stored.rpartition("/")[2], "runner-keys") if it in file.read_text()
    ]
    assert (
        terminal.json("connection", "show", "copy", "docs")["tools"] == run("show", "docs")["tools"]
    )
    assert "connection credential copy docs" in terminal.fails("connection", "test", "copy", "docs")
    assert world.app.workspaces.address("copy").connections == ["docs", "files"]
    terminal("workspace", "delete", "ops", "--yes")
    assert credentials(world) == []
