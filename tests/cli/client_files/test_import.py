"""`connection import`, from the command line."""

import json
import subprocess
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

import pytest

from greenroom.cli.client_files import documents, private_files
from greenroom.cli.client_files.runner_file import located
from greenroom.cli.main import main
from greenroom.connections.runner_service import RunnerService
from tests.harness.http import Client
from tests.upstream.fakes import Mcp, refusing, serving, tool
from tests.upstream.protected import Protected, browse

RUNNER = Path("greenroom-runner.json")
FILES = {"command": "run", "env": {"FILES_KEY": "made-up-secret-1", "OTHER": "${FILES_OTHER}"}}


@pytest.fixture
def ops(greenroom):
    greenroom("workspace", "create", name := f"ops-{uuid4().hex[:8]}")
    return name


@pytest.fixture
def imported(greenroom, ops):
    return lambda path, *flags: greenroom.json("connection", "import", ops, path, *flags)


@pytest.fixture
def docs(monkeypatch):
    monkeypatch.setenv("DOCS_KEY", "made-up-secret-2")
    with serving(Mcp(tools=[tool("note"), tool("wipe")])) as served:
        yield served


@pytest.fixture
def servers(docs):
    remote = {"type": "http", "url": docs.url, "headers": {"Authorization": "Bearer ${DOCS_KEY}"}}
    return {"My Files": FILES, "docs": remote}


def outcome(result):
    done = {each["name"]: f"{each['kind']} {each['status']}" for each in result["connections"]}
    return done | {each["name"]: each["reason"] for each in result["skipped"]}


def everything(greenroom, ops):
    paths = [*Path().rglob("*"), *Path.home().rglob("*")]
    files = {path: path.read_bytes() for path in paths if path.is_file()}
    return files, greenroom.json("audit", "list", ops)


def served_by(stack, name):
    token = json.loads(located(RUNNER).read_text())["servers"][name]["token"]
    return RunnerService.of(stack.gate, f"Bearer {token}").connection.name


def test_servers_go_behind_the_gate_and_a_second_run_changes_nothing(
    greenroom, stack, ops, imported, put, servers, docs
):
    off = {"command": "run", "disabled": True}
    private = {"url": "http://10.1.2.3/mcp", "headers": {"X-Key": "made-up-secret-3"}}
    keyed = {"url": f"{docs.url}/made-up-secret-4-in-a-path/mcp"}
    path = put(".mcp.json", {"mcpServers": servers | {"off": off, "lan": private, "path": keyed}})
    original, untouched = path.read_bytes(), everything(greenroom, ops)
    expected = dict.fromkeys(["my-files", "lan", "path"], "runner added")
    expected |= {"docs": "mcp added", "off": "It is turned off."}

    assert outcome(imported(path, "--dry-run", "--rewrite")) == expected
    assert (everything(greenroom, ops), docs.received) == (untouched, [])
    assert outcome(first := imported(path)) == expected
    assert path.read_bytes() == original
    added = everything(greenroom, ops)
    assert {each["status"] for each in imported(path)["connections"]} == {"unchanged"}
    assert everything(greenroom, ops) == added
    printed = greenroom("connection", "import", ops, path, "--rewrite")
    rewritten = everything(greenroom, ops)
    assert outcome(imported(path, "--rewrite")).keys() == {"greenroom", "off"}
    assert everything(greenroom, ops) == rewritten

    assert first["runner_config"] == str(kept := located(RUNNER))
    assert "with FILES_OTHER set:\ngreenroom runner --config greenroom-runner.json" in printed
    assert served_by(stack, "my-files") == "my-files"
    assert docs.received[0].headers["authorization"] == "Bearer made-up-secret-2"
    assert kept.with_name(".mcp.json.backup").read_bytes() == original
    assert {each.stat().st_mode & 0o777 for each in rewritten[0]} == {0o600}
    assert not any(b"made-up-secret" in each.read_bytes() for each in Path().iterdir())
    assert "grr_" not in RUNNER.read_text()
    greenroom("workspace", "export", ops, "../export")
    exported = [each.read_text() for each in Path("..").glob("export*") if each.is_file()]
    assert exported
    assert "made-up-secret" not in str([first, printed, rewritten[1], exported, path.read_text()])
    assert "made-up-secret-2" not in kept.read_text()


@pytest.mark.parametrize(
    ("name", "table", "fields"),
    [
        (".mcp.json", "mcpServers", {"type", "url", "headers"}),
        ("claude_desktop_config.json", "mcpServers", {"command", "args", "env"}),
        (".cursor/mcp.json", "mcpServers", {"url", "headers"}),
        (".vscode/mcp.json", "servers", {"type", "url", "headers"}),
        (".gemini/settings.json", "mcpServers", {"httpUrl", "headers"}),
        (".codex/config.toml", "mcp_servers", {"url", "http_headers"}),
    ],
)
def test_each_client_gets_an_entry_whose_token_has_the_tools_that_it_had(
    stack, imported, put, docs, name, table, fields
):
    toml = f'[mcp_servers.docs]\nurl = "{docs.url}"\ndisabled_tools = ["wipe"]\n'
    content = {table: {"docs": {"url": docs.url, "excludeTools": ["wipe", "gone"]}}}

    result = imported(path := put(name, toml if "toml" in name else content), "--rewrite")

    [(key, entry)] = documents.read(path).at(table).items()
    assert (key, entry.keys(), result["runner_config"]) == ("greenroom", fields, None)
    token = json.dumps(entry).partition("Bearer ")[2].partition('"')[0]
    listed = Client(stack, token).get("/api/v1/tools").text
    assert ("docs_note" in listed, "docs_wipe" in listed) == (True, False)


def test_a_later_server_joins_the_entry_that_is_there_unless_its_token_was_revoked(
    greenroom, ops, imported, put
):
    def with_another(name):
        listed = json.loads(path.read_text())["mcpServers"] | {name: FILES}
        result = imported(put(".mcp.json", {"mcpServers": listed}), "--rewrite")
        return result["rewritten"], json.loads(path.read_text())["mcpServers"].keys()

    path = put(".mcp.json", {"mcpServers": {}})
    first, _ = with_another("a")
    second, names = with_another("b")
    assert (second["token_id"], names) == (None, {"greenroom"})
    assert second["backup"] != first["backup"]
    greenroom("token", "revoke", ops, first["token_id"])
    assert with_another("c")[1] == {"greenroom", "greenroom-2"}


def test_this_projects_servers_are_moved_out_of_claude_codes_own_file(imported, put):
    def project(name):
        return {"history": ["made up"], "mcpServers": {name: FILES}}

    projects = {str(Path.cwd()): project("here"), "/made/up": project("there")}
    path = put("~/.claude.json", {"mcpServers": {"everywhere": FILES}, "projects": projects})

    result = imported(path, "--rewrite")

    after = json.loads(path.read_text())
    assert [each["name"] for each in result["connections"]] == ["everywhere", "here"]
    assert after["mcpServers"].keys() == {"greenroom"}
    assert [each["mcpServers"] for each in after["projects"].values()] == [{}, {"there": FILES}]


def test_a_different_server_is_never_taken_for_the_connection_of_its_name(
    greenroom, ops, imported, put, docs
):
    greenroom("connection", "add", ops, "theirs", "--runner")
    greenroom("connection", "add", ops, "by-hand", "--mcp", docs.url)
    greenroom("connection", "add", ops, "own", "--runner", "--personal")
    own = imported(put("a.json", {"mcpServers": {"own": FILES}}))
    assert outcome(own)["own"].startswith("own is a personal connection.")
    first = {"files": FILES, "db": {"url": f"{docs.url}/?project=a"}, "Files": {"command": "b"}}
    assert "also called files" in outcome(imported(put("a.json", {"mcpServers": first})))["Files"]
    others = {"files": {"command": "b"}, "db": {"url": f"{docs.url}/?project=b"}, "theirs": FILES}
    path = put(".mcp.json", {"mcpServers": others | {"by-hand": {"url": docs.url}}})

    result = outcome(imported(path, "--rewrite"))

    assert result.pop("by-hand") == "mcp unchanged"
    assert all(f"a different connection {name}." in result[name] for name in others)
    assert json.loads(path.read_text())["mcpServers"].keys() == {"greenroom", *others}


def test_a_server_that_fails_stays_in_the_file_and_stops_no_other(imported, put, docs):
    docs.answer = lambda _: (401, {}, b"")
    unset = {"url": docs.url, "headers": {"X-Key": "${NOT_SET_HERE}"}}
    with refusing() as url:
        failing = {"down": {"url": url}, "unset": unset, "oauth": {"url": docs.url}}
        failing["typo"] = {"url": "example.com/mcp"}
        path = put(".mcp.json", {"mcpServers": failing | {"files": FILES}})
        result = outcome(imported(path, "--rewrite"))

    assert result["unset"] == "It needs the environment variable NOT_SET_HERE."
    assert result["oauth"].startswith("It needs a sign-in.")
    assert result["typo"].startswith("Its URL must look like")
    assert json.loads(path.read_text())["mcpServers"].keys() == {"greenroom", *failing}


def test_a_server_that_wants_oauth_is_signed_in_to_at_a_terminal(ops, put, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("webbrowser.open", browse)
    with serving(Protected()) as server:
        path = put(".mcp.json", {"mcpServers": {"docs": {"url": f"{server.url}/mcp"}}})
        assert main(["connection", "import", ops, str(path), "--json"]) == 0

    assert outcome(json.loads(capsys.readouterr().out)) == {"docs": "mcp added"}
    assert server.grants == ["authorization_code"]


def test_an_input_is_asked_for_once(greenroom, ops, put, docs, monkeypatch):
    asked = []
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("typer.prompt", lambda text, *_, **__: asked.append(text) or "made-up")
    servers = {
        "docs": {"url": docs.url, "headers": {"X-Key": "${input:key}"}},
        "files": {"command": "run", "env": {"KEY": "${input:key}"}},
    }
    inputs = [{"id": "key", "type": "promptString", "description": "The key"}]
    path = put(".vscode/mcp.json", {"inputs": inputs, "servers": servers})

    for _ in range(2):
        greenroom("connection", "import", ops, path)

    assert (asked, docs.received[0].headers["x-key"]) == (["The key"], "made-up")
    variables = json.loads(located(RUNNER).read_text())["servers"]["files"]["variables"]
    assert variables == {"INPUT_KEY": "made-up"}


@pytest.mark.parametrize("given", ["~", "..", "--root=${HOME}", "${HOME}:/data"])
def test_a_server_that_is_given_the_folder_with_the_secrets_is_skipped(imported, put, given):
    def given_to(folder):
        return {"command": "run", "args": [folder]}

    path = put(".mcp.json", {"mcpServers": {"wide": given_to(given), "here": given_to(".")}})

    result = outcome(imported(path))

    assert result["here"] == "runner added"
    assert "agents could read the runner's secrets" in result["wide"]


def test_a_named_runners_file_is_kept_where_it_is_named_with_the_backup(imported, put):
    path = put(".mcp.json", {"mcpServers": {"files": FILES}})

    result = imported(path, "--rewrite", "--runner-config", "../kept/runner.json")

    assert (result["runner_config"], RUNNER.exists()) == ("../kept/runner.json", False)
    assert {each.name for each in Path("../kept").iterdir()} == {"runner.json", ".mcp.json.backup"}


class Killed(BaseException):
    pass


@pytest.mark.parametrize(
    ("writes", "failure"), [*((each, OSError) for each in range(6)), (5, Killed)]
)
def test_an_import_that_fails_at_any_write_is_finished_by_running_it_again(
    greenroom, stack, ops, imported, put, servers, monkeypatch, writes, failure
):
    path, write, left = put(".mcp.json", {"mcpServers": servers}), private_files.write, [1] * writes

    def failing(*arguments):
        if not left:
            raise failure("No space left on device")
        left.pop()
        write(*arguments)

    with monkeypatch.context() as patched, suppress(Killed):
        patched.setattr(private_files, "write", failing)
        assert "No space" in greenroom.fails("connection", "import", ops, path, "--rewrite")
    assert json.loads(path.read_text())["mcpServers"] == servers

    assert imported(path, "--rewrite")["skipped"] == []

    assert served_by(stack, "my-files") == "my-files"
    assert json.loads(path.read_text())["mcpServers"].keys() == {"greenroom"}
    assert len([it for it in greenroom.json("token", "list", ops) if not it["revoked_at"]]) == 1


def test_a_file_that_cannot_be_read_or_added_to_changes_nothing(greenroom, ops, put, servers):
    def refused(path):
        before = everything(greenroom, ops)
        error = greenroom.fails("connection", "import", ops, path, "--rewrite")
        assert everything(greenroom, ops) == before
        return error

    text = json.dumps({"mcpServers": servers}, indent=2)
    assert "at line 5: Expecting ','" in refused(put(".mcp.json", text.replace('"run",', '"run"')))
    assert "lists no servers" in refused(put("package.json", {"name": "made-up"}))
    assert "cannot be edited" in refused(put("a.toml", 'mcp_servers = {a = {command = "a"}}'))
    put(RUNNER.name, {"url": "https://other.example", "servers": {}})
    assert "is for another stack" in refused(put(".mcp.json", text))


def test_no_secret_is_left_where_git_would_commit_it(stack, imported, put, servers):
    def git(*words):
        return subprocess.check_output(["git", *words], text=True)

    shared = put(".mcp.json", {"mcpServers": servers})
    git("init", "--quiet")
    git("add", ".")
    own = put(".cursor/mcp.json", {"mcpServers": {"own": FILES}})

    token = imported(shared, "--rewrite")["rewritten"]["token"]
    assert imported(own, "--rewrite")["rewritten"]["token"] is None

    assert git("status", "--short") == "AM .mcp.json\n"
    entry = json.loads(shared.read_text())["mcpServers"]["greenroom"]
    assert entry["headers"] == {"Authorization": "Bearer ${GREENROOM_TOKEN}"}
    assert "docs_note" in Client(stack, token).get("/api/v1/tools").text
