"""Workspaces, tokens, review, calls, policy and the audit log, from a terminal."""

import io
import json
import shlex

import pytest

from greenroom.base.errors import Refusal

HOSTILE = "[bold red]x[/] [/nope] :smile: \x1b]0;title\x07 \x9b2J \u202egnp"


@pytest.fixture
def agent(greenroom, stack):
    """Calls a tool in the workspace `show`, where every write waits for review."""
    greenroom("workspace", "create", "show", "--pack", "board", "--policy", "strict")
    token = greenroom.json("token", "issue", "show", "host")["token"]
    caller = stack.tokens.authenticate(f"Bearer {token}")
    return lambda tool, **arguments: stack.gate.call(caller, tool, arguments)


def test_a_workspace_is_created_listed_and_changed(greenroom):
    greenroom(*shlex.split("workspace create show --pack board --name 'Late show' --daily-cap 0"))
    [listed] = greenroom.json("workspace", "list")
    assert (listed["name"], listed["daily_cap"], listed["policy"]) == ("Late show", 0, "supervised")

    greenroom("workspace", "set", "show", "name=2024", "daily-cap=50", "autoNext=true")
    greenroom("workspace", "set", "show", "roundBonus=7", "packs=board, outreach")

    shown = greenroom.json("workspace", "show", "show")
    assert (shown["name"], shown["daily_cap"], shown["autoNext"]) == ("2024", 50, True)
    assert (shown["roundBonus"], shown["packs"]) == (7, ["board", "outreach"])
    assert "roundBonus" in greenroom("workspace", "show", "show")


def test_settings_are_read_as_people_type_them(greenroom, agent):
    typed = ["auto-next=On", "public_page=off", "aiTitles=no", "dailyCap=5", "name=off"]
    shown = greenroom.json("workspace", "set", "show", *typed)
    names = ("autoNext", "publicPage", "aiTitles", "daily_cap", "name")
    assert [shown[name] for name in names] == [True, False, False, 5, "off"]


def test_one_flag_takes_several_packs_or_agent_types(greenroom):
    created = greenroom.json("workspace", "create", "both", "--pack", "board", "outreach")
    types = ["board_show", "dm_generation"]
    issued = greenroom.json("token", "issue", "both", "host", "--agent-type", *types)
    assert (created["packs"], issued["allowed_agent_types"]) == (["board", "outreach"], types)
    assert "Repeat --agent-type" in greenroom.fails(
        "token", "issue", "both", "--agent-type", *types
    )
    assert "quotes" in greenroom.fails("token", "issue", "both", "my", "dm_generation")


@pytest.mark.parametrize("mistake", ["colour=red", "shortlistSize=99", "autoNext", "policy=open"])
def test_one_bad_setting_is_named_and_none_is_changed(greenroom, agent, mistake):
    before = greenroom.json("workspace", "show", "show")
    line = greenroom.fails("workspace", "set", "show", "name=New", mistake)
    assert mistake.partition("=")[0] in line
    assert greenroom.json("workspace", "show", "show") == before


def test_a_token_is_shown_once_with_its_scope_and_works_until_revoked(greenroom, stack):
    greenroom("workspace", "create", "show", "--pack", "board")
    flags = "--agent-type board_show --read-only --rate-limit 5 --expires-in-days 2"
    issued = greenroom.json("token", "issue", "show", "viewer", *flags.split())
    caller = stack.tokens.authenticate(f"Bearer {issued['token']}")
    assert (caller.name, caller.agent_types, caller.read_only) == ("viewer", ("board_show",), True)
    assert (issued["mcp_url"], issued["rate_limit"]) == ("http://127.0.0.1:3000/mcp", 5)

    listing = greenroom("token", "list", "show")
    assert f"{issued['token'][-4:]} " in listing
    assert "board_show, read-only" in listing
    assert issued["token"] not in listing + greenroom("token", "list", "show", "--json")

    greenroom("token", "revoke", "show", issued["id"])
    with pytest.raises(Refusal, match="valid token"):
        stack.tokens.authenticate(f"Bearer {issued['token']}")


def test_an_empty_agent_type_does_not_mean_all_of_them(greenroom, agent):
    assert "--agent-type" in greenroom.fails("token", "issue", "show", "--agent-type", "")


def test_each_clients_configuration_carries_the_url_and_the_token(greenroom, agent):
    issued = greenroom.json("token", "issue", "show")
    url, bearer = issued["mcp_url"], f"Bearer {issued['token']}"
    text = {each["client"]: each["text"] for each in issued["clients"]}

    for client in ("Claude Code", "Inspector"):
        words = shlex.split(text[client])
        assert url in words
        assert words[-2:] == ["--header", f"Authorization: {bearer}"]
    direct = {"url": url, "headers": {"Authorization": bearer}}
    assert json.loads(text["Cursor"]) == {"mcpServers": {"greenroom": direct}}
    assert json.loads(text["VS Code"]) == {"servers": {"greenroom": {"type": "http", **direct}}}
    bridge = json.loads(text["Claude Desktop"])["mcpServers"]["greenroom"]
    assert bridge["args"][1:] == ["mcp-remote", url, "--header", "Authorization:${GREENROOM_AUTH}"]
    assert bridge["env"] == {"GREENROOM_AUTH": bearer}


def test_a_proposal_is_listed_shown_and_approved_once_with_an_edit(greenroom, agent):
    held = agent("set_round_name", name="Boss rush")["proposal_id"]
    assert held in greenroom("inbox", "list", "show")
    assert "Boss rush" in greenroom("inbox", "show", "show", held)
    assert "JSON" in greenroom.fails("inbox", "approve", "show", held, "--edit", "{name}")

    approved = greenroom.json("inbox", "approve", "show", held, "--edit", '{"name": "Finale"}')

    assert (approved["decision"], approved["status"]) == ("edited", "executed")
    assert agent("get_board")["session"]["name"] == "Finale"
    assert "already edited" in greenroom.fails("inbox", "approve", "show", held)
    assert greenroom.json("inbox", "list", "show") == []


def test_the_agent_reads_why_it_was_rejected(greenroom, agent):
    held = agent("set_submissions", open=True)["proposal_id"]
    greenroom("inbox", "reject", "show", held, "--reason", "--json")
    proposal = agent("get_proposal", proposal_id=held)
    assert (proposal["status"], proposal["reason"]) == ("rejected", "--json")


def test_users_text_is_neither_markup_nor_terminal_commands(greenroom, agent):
    held = agent("set_submissions", open=True)["proposal_id"]
    greenroom("inbox", "reject", "show", held, "--reason", HOSTILE)
    spelled_out = r"[bold red]x[/] [/nope] :smile: \u001b]0;title\u0007 \u009b2J \u202egnp"

    assert spelled_out in greenroom("inbox", "show", "show", held)
    assert spelled_out in greenroom("audit", "list", "show")
    assert spelled_out in greenroom("inbox", "show", "show", held, "--json")
    assert spelled_out in greenroom.fails("inbox", "approve", "show", held)
    assert greenroom.json("inbox", "show", "show", held)["reason"] == HOSTILE


def test_call_acts_as_the_owner_with_an_audit_row_and_no_proposal(greenroom, agent, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO('{"name": "Finale"}'))
    greenroom("call", "show", "set_round_name", "-")
    assert greenroom.json("call", "show", "set_submissions", '{"open": true}')["ok"]

    session = json.loads(greenroom("call", "show", "get_board"))["session"]
    assert (session["name"], session["submissionsOpen"]) == ("Finale", True)
    assert greenroom.json("inbox", "list", "show", "--status", "all") == []
    [row] = greenroom.json("audit", "list", "show", "--limit", "1")
    assert (row["tool"], row["actor"]) == ("set_submissions", "owner")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_shown_policy_can_be_edited_on_any_system_and_set(greenroom, agent, tmp_path, encoding):
    greenroom("policy", "set", "show", "Supervised")
    rule = "rules:\n- {name: 취소-금지, tools: [cancel_round], effect: deny}\n"
    file = tmp_path / "policy.yaml"
    edited = greenroom("policy", "show", "show").replace("rules:\n", rule)
    file.write_text(edited, encoding, newline="\r\n")

    saved = greenroom.json("policy", "set", "show", file)

    assert (saved["version"], saved["preset"], saved["rules"][0]["name"]) == (3, None, "취소-금지")
    assert agent("cancel_round", dry_run=True)["policy_effect"] == "deny"
    assert agent("set_submissions", open=True, dry_run=True)["policy_effect"] == "auto_approve"


def test_a_bad_policy_is_named_and_the_old_one_stays(greenroom, agent, tmp_path):
    file = tmp_path / "policy.yaml"
    file.write_text("rules: [{name: typo, tools: [cancel], effect: deny}]")
    assert "(typo): tools" in greenroom.fails("policy", "set", "show", file)
    assert "neither a file nor a preset" in greenroom.fails("policy", "set", "show", "strct")
    assert greenroom.json("policy", "show", "show")["preset"] == "strict"


def test_a_policy_shown_as_json_can_be_set(greenroom, agent, tmp_path):
    shown = greenroom.json("policy", "show", "show")
    file = tmp_path / "policy.json"
    file.write_text(greenroom("policy", "show", "show", "--json"))

    assert greenroom.json("policy", "set", "show", file) == shown | {"version": 2}
