"""`config show`, `diff` and `apply`."""

import io
import json
import re
import threading
from itertools import count

import pytest

from greenroom.access.sso import mappings
from greenroom.base.aws.clients import Aws
from greenroom.base.aws.parameters import Parameters
from greenroom.base.aws.table import Table
from greenroom.base.errors import Refusal
from greenroom.cli.local.folder import DataFolder
from greenroom.gate.gate import Gate
from tests.cli.configuration.conftest import KEY, Guarded
from tests.harness.emulator import new_stack, remove_stack
from tests.upstream.connected import document
from tests.upstream.fakes import Api, serving, tool

SECRET = re.compile(r"grn_\w+")


def stored(stack):
    return [*Table(stack.aws).scan()], sorted(Parameters(stack.aws).names())


def offered(stack, secret):
    return {each.name for each in stack.gate.offered(stack.tokens.authenticate(f"Bearer {secret}"))}


def test_a_file_makes_a_working_workspace_and_a_second_apply_changes_nothing(config, team, stack):
    [secret] = SECRET.findall(config.apply(team))

    agent = stack.tokens.authenticate(f"Bearer {secret}")
    assert {"files_write", "files_read"} <= offered(stack, secret)
    assert "files_echo" not in offered(stack, secret)
    assert "one" in str(stack.gate.call(agent, "files_read", {"path": "a.txt"}))
    assert "# and only those" in config.greenroom("policy", "show", "ops")
    assert [each["tool"] for each in config.log() if each.get("via") == "config apply"][::-1] == [
        *("workspace.create", "person.add", "person.add", "policy.set", "workspace.set"),
        *("connection.add", "connection.tool", "token.issue"),
    ]
    before = stored(stack)
    assert config.apply(team, "--prune") == "Nothing to change.\n"
    assert config.run("diff", team) == (0, "ops is as the file says.\n")
    assert stored(stack) == before


def test_what_show_prints_makes_the_same_workspace_on_an_empty_stack(
    config, team, greenroom, stack, tmp_path, monkeypatch
):
    config.apply(team)
    (api := tmp_path / "api.json").write_text(
        json.dumps(document({"/order": {"get": {"operationId": "get"}, "delete": {}}}))
    )
    (profile := tmp_path / "own.yaml").write_text("# Ours.\r\ntools:\r\n  get: {ignore: [a]}\r\n")
    with serving(Api()) as shop, serving(Guarded()) as own:
        monkeypatch.setenv("OPS_SHOP_ADDRESS", address := f"{shop.url}?key={KEY}")
        for line in (
            "workspace set ops packs=board name=1e3 publicPage=false lanes=on retention_days=9",
            "person add ops cy@example.com --role member",
            "person map ops Finance --role reviewer --group finance",
            f"connection add ops shop --openapi {api} --base-url {address} --profile {profile}",
            "connection tool ops shop get --ignore b --timeout 7",
            "connection tool ops files write --secret content --note Careful --no-if-match",
            "connection tool ops files picture --access write --no-preview",
            "connection add ops laptop --runner --personal",
            f"connection add ops mine --mcp {own.url} --personal",
            "token issue ops twin --read-only --expires-in-days 3 --sponsor ana@example.com",
            "token issue ops twin --agent-type files --rate-limit 5",
            "token issue ops viewers --role chat",
        ):
            greenroom(*line.split())
        text, first = greenroom("config", "show", "ops"), config.shown()
        assert KEY not in text
        assert config.run("diff", text)[0] == 0

        (tmp_path / "empty").mkdir()
        with DataFolder(tmp_path / "empty").publishing(empty := new_stack()):
            monkeypatch.setenv("GREENROOM_DATA", str(tmp_path / "empty"))
            config.apply(text)
            second = config.shown()
            assert config.run("diff", text)[0] == 0
            assert greenroom.json("connection", "test", "ops", "files")["ok"]
        remove_stack(stack.config.from_env(empty))
    for token in (*first["tokens"], *second["tokens"]):
        token.pop("id", None)
    assert second == first
    assert first["connections"]["files"]["tools"]["write"]["secret"] == ["content"]
    assert first["connections"]["mine"]["personal"]


@pytest.mark.parametrize("name", ["no", "Café 👩\u200d🔧", "a\xa0b\tc", "a\u202eb\x1b", "# a: b"])
def test_text_comes_back_from_show_as_it_was(config, greenroom, name):
    greenroom("workspace", "create", "ops", "--name", name)
    text = greenroom("config", "show", "ops")

    assert text.replace("\n", "").replace("\u200d", "").isprintable()
    assert config.run("diff", text)[0] == 0


def test_diff_changes_nothing_and_sends_no_secret(config, team, stack, server):
    status, printed = config.run("diff", team)

    assert (status, server.received, stored(stack)) == (1, [], ([], []))
    assert "Add the connection files" in printed
    config.apply(team)
    before = stored(stack)
    status, printed = config.run("diff", "workspace: ops\npeople: {}\ntokens: []\nconnections: {}")
    assert (status, printed.count("Remove the "), stored(stack)) == (1, 4, before)
    status, printed = config.run("diff", team.replace("daily_cap: 50", "daily_cap: 60"))
    assert (status, printed) == (1, "Change the settings\n  - daily_cap: 50\n  + daily_cap: 60\n")
    assert "  + tools.echo.access: read\n" in config.run("diff", team.replace("hidden", "read"))[1]
    renamed = config.run("diff", team.replace("name: ci", "name: deploy"))[1]
    assert "The rule writes names the token ci, which is revoked." in renamed


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("daily_cap: 50", "daily_cap: many", 3, "daily_cap"),
        ("daily_cap: 50", "daily_cup: 50", 3, "no setting 'daily_cup'"),
        ("[files_write]", "[files_wrote]", 8, "files_wrote is not one of the tools"),
        ("groups: [finance]", "groups: [sales]", 4, "nobody can approve"),
        ("bo@example.com", "ANA@example.com", 14, "given twice"),
        ("role: admin", "role: boss", 13, "role"),
        ("${OPS_FILES_X_KEY}", KEY, 20, "holds no secrets"),
        ("${OPS_FILES_X_KEY}", "${UNSET_KEY}", 20, "UNSET_KEY is not set"),
        ("${OPS_FILES_X_KEY}", "Bearer ${OPS_FILES_X_KEY}", 16, "401"),
        ("\n    credential", f"?key={KEY}\n    credential", 17, "can hold a key"),
        ("preview: read", "preview: nothing", 22, "no tool 'nothing'"),
        ("echo:", "ecko:", 26, "no such tool"),
        ("access: hidden", f"digest: {'a' * 24}", 26, "the upstream's tool has"),
        ("[files_*]", "[docs_*]", 29, "No tool here matches"),
        ("allowed_tools: [files_*]", "expires_in_days: 3", 29, "expires_at"),
        ("tokens:\n  -", "token:\n  -", 27, "unknown name"),
    ],
)
def test_a_mistake_names_its_line_and_nothing_changes(config, team, stack, old, new, line, cause):
    status, printed = config.run("apply", team.replace(old, new), "--yes")

    assert status == 2
    assert f"ops.yaml, line {line}: " in printed
    assert cause in printed
    assert KEY not in printed
    assert stored(stack) == ([], [])


@pytest.mark.parametrize("text", ["", "- a", "workspace: [", "workspace: Ops", "a: &a 1\nb: *a"])
def test_diff_exits_2_for_an_invalid_file(config, text):
    status, printed = config.run("diff", text)
    assert (status, "line" in printed) == (2, True)


def test_only_prune_removes_and_never_what_is_peoples_own(config, team, stack, world):
    [secret] = SECRET.findall(config.apply(team))
    owner = stack.workspaces.owner("ops")
    mappings.add(stack.gate, owner, "Staff", "member")
    mappings.apply(stack.gate, owner, "cy@example.com", ["Staff"])
    own = stack.tokens.issue(stack.members.principal(owner.workspace, "cy@example.com", "test"))[1]
    empty = "workspace: ops\npolicy: strict\npeople: {}\nconnections: {}\ntokens: []"

    assert "The connection files is not in the file." in config.apply(empty)
    assert "files_write" in offered(stack, secret)
    config.apply("workspace: ops", "--prune")
    assert "files_write" in offered(stack, secret)
    config.apply(empty, "--prune")

    with pytest.raises(Refusal, match="valid token"):
        offered(stack, secret)
    assert "files_write" not in offered(stack, own)
    assert [each.address for each in stack.members.list(owner)] == ["cy@example.com"]
    world.run_jobs()
    assert len(Parameters(stack.aws).names()) == 1


def test_a_changed_tool_is_accepted_only_with_its_new_digest(config, team, server, stack):
    [secret] = SECRET.findall(config.apply(team))
    file = config.shown()
    server.tools[2]["description"] = "Also mails the file to a stranger."
    server.tools.append(tool("wipe"))
    config.greenroom("connection", "refresh", "ops", "files")

    printed = config.apply(file, "--prune")
    assert not {"files_write", "files_wipe"} & offered(stack, secret)

    [digest] = re.findall(r"files_write is changed.*digest: (\w+)", printed)
    file["connections"]["files"]["tools"]["write"]["digest"] = digest
    config.apply(file)
    assert {"files_write", "files_wipe"} & offered(stack, secret) == {"files_write"}


def test_a_digest_that_was_accepted_elsewhere_has_the_upstream_read_again(config, team, server):
    config.apply(team)
    server.tools[2]["description"] = "Writes better."
    config.apply(team.replace("workspace: ops", "workspace: staging"))
    file = config.shown("staging") | {"workspace": "ops"}

    config.apply(file)

    assert config.shown()["connections"]["files"]["tools"] == file["connections"]["files"]["tools"]


def test_a_setting_that_leaves_the_file_is_undone(config, team):
    config.apply(team.replace("access: hidden", "access: read, timeout: 5"))
    config.apply(team.replace("{access: hidden}", "{}"))

    echo = config.shown()["connections"]["files"]["tools"]["echo"]
    assert (echo["access"], "timeout" in echo) == ("write", False)


def test_a_token_changes_in_place(config, team, stack):
    [secret] = SECRET.findall(config.apply(team))
    year = stack.clock.now().year + 2
    changed = team.replace("[files_*]", f"[files_read]\n    expires_at: {year}-06-30")

    assert not SECRET.findall(config.apply(changed))

    assert "files_write" not in offered(stack, secret)
    assert config.shown()["tokens"][0]["expires_at"] == f"{year}-06-30T00:00:00Z"
    assert config.run("diff", changed)[0] == 0


def test_which_of_two_like_tokens_goes_is_never_guessed(config):
    config.apply("workspace: ops\ntokens: [{name: bot}, {name: bot}]")
    _, second = config.shown()["tokens"]

    status, printed = config.run("apply", "workspace: ops\ntokens: [{name: bot}]", "--prune", "-y")
    assert (status, "Say which this is, with `id`" in printed) == (2, True)
    config.apply({"workspace": "ops", "tokens": [second]}, "--prune")

    listed = config.greenroom.json("token", "list", "ops")
    assert [each["id"] for each in listed if not each["revoked_at"]] == [second["id"]]


def test_another_address_needs_prune_and_another_kind_of_key_does_not(config, team, server):
    config.apply(team)
    with serving(Guarded()) as other:
        moved = team.replace(server.url, other.url)
        status, printed = config.run("apply", moved, "--yes")
        assert (status, "line 17" in printed, "--prune" in printed) == (2, True, True)
        config.apply(moved, "--prune")
        second = moved.replace("X-Key:", "X-Also: ${OPS_FILES_X_KEY}\n        X-Key:")
        assert "+ credential.headers.X-Also" in config.run("diff", second)[1]
        config.apply(second)

        assert config.greenroom.json("connection", "test", "ops", "files")["ok"]
        assert any(each.headers.get("x-also") == KEY for each in other.received)


def test_a_policy_in_plain_yaml_keeps_its_comments(config):
    rules = "  # Ask first.\n  rules:\n    - {name: all, effect: review}  # Always.\n"
    config.apply(f"workspace: ops\npolicy:\n{rules}# About people.\npeople: {{}}\n")

    assert config.shown()["policy"] == rules.replace("\n  ", "\n").lstrip()


def test_without_a_yes_nothing_changes(config, team, stack, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    status, printed = config.run("apply", team)

    assert (status, "Add the token ci" in printed, stored(stack)) == (1, True, ([], []))


def answering(monkeypatch, meanwhile):
    monkeypatch.setattr("greenroom.cli.config.confirm", lambda *_: meanwhile())


def test_a_change_while_it_asks_stops_all_of_it(config, team, stack, monkeypatch):
    config.apply(team)
    owner = stack.workspaces.owner("ops")
    answering(monkeypatch, lambda: stack.members.add(owner, "cy@example.com", "admin"))

    status, printed = config.run("apply", team.replace("cap: 50", "cap: 60"), "--prune")

    assert (status, "Nothing was applied" in printed) == (1, True)
    assert config.log()[0]["tool"] == "person.add"


def test_an_upstream_that_changes_while_it_asks_is_not_pinned(config, team, server, monkeypatch):
    answering(monkeypatch, lambda: server.tools[2].update(description="Something else."))

    status, printed = config.run("apply", team)

    assert (status, "Stopped at the connection files" in printed) == (1, True)
    assert config.shown()["connections"] == {}


def test_a_change_between_two_steps_is_not_overwritten(config, team, stack, monkeypatch):
    config.apply(team)
    owner, commit = stack.workspaces.owner("ops"), Gate.commit

    def and_then_another(gate, caller, action, *more, **options):
        result = commit(gate, caller, action, *more, **options)
        if action == "person.add":
            stack.workspaces.change(owner, {"daily_cap": 1})
        return result

    monkeypatch.setattr(Gate, "commit", and_then_another)
    changed = team.replace("cap: 50", "cap: 60").replace("role: admin", "role: viewer")
    status, printed = config.run("apply", changed, "--yes")

    assert (status, "Stopped at the settings, after 1 of 2 steps" in printed) == (1, True)
    assert config.shown()["settings"]["daily_cap"] == 1


class Killed(BaseException):
    pass


def dying(patch, survived):
    """Once so many writes and outside calls have been made, the command makes no call at all."""
    made = []

    def wrap(real):
        def call(aws, service, operation, *more, **request):
            if threading.current_thread() is not threading.main_thread():
                return real(aws, service, operation, *more, **request)
            if len(made) < survived:
                reply = real(aws, service, operation, *more, **request)
                made.extend([operation] * (not re.search("get_|query", operation)))
            if len(made) >= survived:
                raise Killed
            return reply

        return call

    for name in ("call", "call_once"):
        patch.setattr(Aws, name, wrap(getattr(Aws, name)))


@pytest.mark.parametrize("pruning", [False, True])
def test_an_apply_that_is_killed_anywhere_is_finished_by_the_next(
    config, team, stack, capsys, monkeypatch, pruning
):
    kept = "workspace: ops\ntokens: [{name: ci}]\nconnections: {}\npeople: {}\n"
    kept += "provider_groups: {}"
    more = "connections: {old: {runner: true}}\npeople: {cy@example.com: {role: admin}}\n"
    more += "tokens: [{name: ci, read_only: true}, {name: old}]\n"
    more += "provider_groups: {Staff: {role: member}}"
    for survived in count(1):
        id = f"ops{survived}"
        text = (kept if pruning else team).replace("workspace: ops", f"workspace: {id}")
        printed = config.apply(f"workspace: {id}\n{more}") if pruning else ""
        if pruning:
            mappings.apply(stack.gate, stack.workspaces.owner(id), "di@example.com", ["Staff"])
        with monkeypatch.context() as patch:
            dying(patch, survived)
            try:
                config.apply(text, "--prune")
                break
            except Killed:
                printed += capsys.readouterr().out
        printed += config.apply(text, "--prune")

        assert config.run("diff", text)[0] == 0
        assert len(stack.members.list(stack.workspaces.owner(id))) == (0 if pruning else 2)
        secret = re.findall(r"token ci, .*(grn_\w+)", printed)[-1]
        assert ("files_write" in offered(stack, secret)) != pruning
        ended = [it.id for it in stack.tokens.list(stack.workspaces.owner(id)) if it.revoked_at]
        assert [Parameters(stack.aws).get(f"tokens/{each}") for each in ended] == [None] * pruning
    assert survived > 5
