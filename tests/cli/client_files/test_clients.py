"""What each client's file means, as the runner would start it."""

from pathlib import Path

import pytest

from greenroom.base.errors import Refusal
from greenroom.cli.client_files.clients import ClientFile
from greenroom.cli.client_files.runner_file import Served


def started(path):
    file = ClientFile(path)
    server, _ = file.server(file.entries()[0])
    return Served(**server.model_dump(), token="made-up").settings("made-up", Path("runner.json"))


@pytest.mark.parametrize(
    ("name", "written", "meant"),
    [
        (".mcp.json", "${SHOP}/${UNSET:-a b}/$SHOP/$$/$${SHOP}", "shop/a b/$SHOP/$$/$shop"),
        (".mcp.json", "Authorization:${OWN}", "Authorization:own"),
        (".mcp.json", "${CLAUDE_PROJECT_DIR}", "PROJECT"),
        ("claude_desktop_config.json", "${SHOP} $SHOP", "${SHOP} $SHOP"),
        (".cursor/mcp.json", "${env:SHOP} ${OWN} ${workspaceFolder}${/}a", "shop ${OWN} PROJECT/a"),
        ("~/.cursor/mcp.json", "${userHome} ${workspaceFolderBasename}", "HOME project"),
        (".vscode/mcp.json", "${input:api-key} ${env:SHOP}", "typed shop"),
        (".gemini/settings.json", "$SHOP ${SHOP}s ${UNSET:-x} 5$", "shop shops x 5$"),
    ],
)
def test_variables_mean_what_they_do_in_that_client(put, monkeypatch, name, written, meant):
    monkeypatch.setenv("SHOP", "shop")
    monkeypatch.setenv("INPUT_API_KEY", "typed")
    entry = {"command": "run", "args": [written, 8080], "env": {"OWN": "own", "GONE": None}}

    settings = started(put(name, {"servers" if "vscode" in name else "mcpServers": {"a": entry}}))

    meant = meant.replace("PROJECT", str(Path.cwd())).replace("HOME", str(Path.home()))
    assert settings.command == ["run", meant, "8080"]
    assert (settings.environment, settings.folder) == ({"OWN": "own"}, str(Path.cwd()))


def test_codex_names_its_variables_in_fields_of_their_own(put, monkeypatch):
    monkeypatch.setenv("SHOP", "shop")
    remote = """[mcp_servers.a]
url = "https://example.com/${SHOP}"
bearer_token_env_var = "SHOP"
http_headers = {X-Team = "$1", Content-Type = "application/json"}
env_http_headers = {X-Shop = "SHOP", X-Unset = "UNSET"}
"""
    local = """[mcp_servers.a]
command = "run"
cwd = "tools"
env_vars = ["UNSET", {name = "SHOP", source = "local"}]
"""

    settings = started(put(".codex/config.toml", remote))
    assert settings.target.url == "https://example.com/${SHOP}"
    assert settings.headers == {"X-Team": "$1", "X-Shop": "shop", "Authorization": "Bearer shop"}
    settings = started(put(".codex/config.toml", local))
    assert (settings.environment, settings.folder) == ({"SHOP": "shop"}, f"{Path.cwd()}/tools")


def unused(path):
    return {each.name: each.unused for each in ClientFile(path).entries() if each.unused}


def test_a_server_that_is_off_or_in_another_project_is_not_used(put):
    servers = {name: {"command": "run"} for name in "abcd"}
    here = {"mcpServers": {"e": {"command": "run"}}, "disabledMcpServers": ["b"]}
    projects = {str(Path.cwd()): here, "/made/up": {"mcpServers": {"f": {"command": "run"}}}}
    user = put("~/.claude.json", {"mcpServers": servers, "projects": projects})
    put(".claude/settings.local.json", {"disabledMcpjsonServers": ["c"]})
    put("~/.gemini/mcp-server-enablement.json", {"a": {"enabled": False}})
    gemini = {"mcpServers": servers, "mcp": {"allowed": ["a", "b", "c"], "excluded": ["b"]}}

    assert unused(user) == {
        "b": "It is turned off.",
        "f": "It belongs to the project /made/up. Run this in that folder.",
    }
    assert unused(put(".mcp.json", {"mcpServers": servers})).keys() == {"b", "c"}
    assert unused(put(".gemini/settings.json", gemini)).keys() == {"a", "b", "d"}
    assert unused(put(".cursor/mcp.json", {"mcpServers": {"a": {"disabled": True}}}))
    assert unused(put(".codex/config.toml", "[mcp_servers.a]\nenabled = false"))


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        ("made-up-secret", "not a server's settings"),
        ({}, "either a command or a URL"),
        ({"command": "run", "args": "made-up-secret"}, "args: Input should be a valid list"),
        ({"command": "${command:pick}"}, "Only the editor knows"),
        ({"command": "run", "sandboxEnabled": True}, "in a sandbox"),
        ({"command": "run", "includeTools": []}, "None of its tools"),
        ({"type": "ws", "url": "wss://example.com"}, "Its transport"),
        ({"url": "https://example.com", "headersHelper": "run"}, "from another program"),
    ],
)
def test_an_entry_that_cannot_be_served_as_it_is_written_says_why(put, entry, reason):
    with pytest.raises(Refusal, match=reason) as raised:
        started(put(".vscode/mcp.json", {"servers": {"a": entry}}))
    assert "made-up-secret" not in raised.value.message
