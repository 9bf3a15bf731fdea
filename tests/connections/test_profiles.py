"""Profiles: how one is read, picked and outranked, and what its keys do to a card."""

import base64
import difflib
import json
from dataclasses import dataclass
from random import Random

import pytest

from greenroom.connections.previews.dry_runs import changes_in
from greenroom.connections.profiles import files as profile_files
from tests.connections.claims import with_passages
from tests.connections.conftest import TEXT, Files, Orders, takes, text
from tests.packs.board.show import refused
from tests.upstream.connected import document, json_body
from tests.upstream.fakes import serving, tool

WRITE = """
tools:
  write:
    preview: read
    with: "{path: path}"
    after: content
    fails_when: failed
    summary: Write {path}
"""
DRY_RUN = "tools: {append: {dry_run_with: {check: true}}}"


@dataclass
class Editor(Files):
    """`append` adds a line, and answers with a diff. With `check`, it only answers."""

    def __post_init__(self):
        super().__post_init__()
        self.tools.append(tool("append", **takes(path=TEXT, line=TEXT, check={"type": "boolean"})))

    def run(self, name, /, path=None, line=None, check=False, **more):
        if name != "append":
            return super().run(name, path=path, **more)
        if (old := self.files[path]) == "locked":
            return text("It is locked.", isError=True)
        if not (check and "check" in self.tools[-1]["inputSchema"]["properties"]):
            self.files[path] = old + line
        sides = old.splitlines(True), (old + line).splitlines(True)
        return text("".join(difflib.unified_diff(*sides, path, path)))


@pytest.fixture
def saved(tmp_path):
    def save(profile):
        (file := tmp_path / "profile.yaml").write_text(profile)
        return file

    return save


@pytest.fixture
def editor(ops, saved):
    with serving(Editor()) as server:

        def connect(profile):
            ops.cli("connection", "add", "files", "--mcp", server.url, "--profile", saved(profile))
            return server

        yield connect


@pytest.fixture
def shop(ops, saved, tmp_path):
    with serving(Orders()) as server:

        def connect(profile, order=None, *, title="Sample", names=("update", "replace")):
            server.order = order or server.order
            id = {"name": "id", "in": "path", "required": True, "schema": {"type": "integer"}}
            body = json_body({"type": "object"})
            item = {"parameters": [id], "get": {"operationId": "get"}}
            item |= {"patch": {"operationId": names[0], **body}}
            item |= {"put": {"operationId": names[1], **body}}
            described = document({"/orders/{id}": item}, info={"title": title, "version": "1"})
            (file := tmp_path / "orders.json").write_text(json.dumps(described))
            words = ["--openapi", file, "--base-url", server.url]
            words += ["--profile", saved(profile) if ":" in profile else profile]
            ops.cli("connection", "add", "shop", *words)
            return server

        yield connect


def shown(ops, connection, name):
    tools = ops.cli("connection", "show", connection)["tools"]
    return next(each for each in tools if each["upstream"] == name)


def card(ops, pending):
    return ops.gate.look(ops.owner, pending["proposal_id"]).proposal_data


def changes(ops, pending):
    return {it["label"]: (it["before"], it["after"]) for it in card(ops, pending)["changes"]}


def approved(ops, pending):
    ops.approve(pending)
    return ops.ending(pending)


@pytest.mark.parametrize("name", profile_files.shipped_names())
def test_a_shipped_profile_is_valid_and_says_whose_it_is(name):
    profile = profile_files.shipped(name)
    assert profile.server or profile.requires


@pytest.mark.parametrize(
    ("entry", "problem"),
    [
        ("prevew: read", "Line 4 of the profile: write: prevew: unknown name"),
        ("preview: read\n    with: '{'", "Line 5 of the profile: write: with: '{' is not valid JM"),
        ("after: content", "Line 2 of the profile: write: `with`, `after` and `basis` need a"),
        (
            "ignore:\n      - a\n      - b..c",
            "Line 6 of the profile: write: ignore: 'b..c' is not a",
        ),
        (
            "exact_when: '!before.big'",
            "Line 4 of the profile: write: exact_when: JMESPath reads !a",
        ),
        ("access: read", "Line 4 of the profile: write: access: Input should be 'write' or"),
        ("summary: Write {path", "Line 4 of the profile: write: summary: each { needs"),
        ("undo: write\n    undo_with: path", "Line 5 of the profile: write: undo_with: it reads"),
        ("secret: [a\n", "is not valid YAML: while parsing a flow sequence at line 4"),
        ("note: Again", "note is given twice near line 3"),
    ],
)
def test_a_bad_profile_is_refused_with_its_line_and_cause(ops, greenroom, saved, entry, problem):
    file = saved(f"tools:\n  write:\n    note: Hello\n    {entry}\n")

    assert problem in greenroom.fails(
        "connection", "add", "ops", "x", "--runner", "--profile", file
    )
    assert ops.cli("connection", "list") == []


def test_a_profile_that_fits_no_tool_is_refused(ops, greenroom, saved, files):
    file = saved("tools:\n  write:\n    preview: echo")

    said = greenroom.fails("connection", "profile", "ops", "files", file)

    assert "Line 2: echo is not one of this connection's reads." in said
    assert ops.cli("connection", "show", "files")["profile"] is None


def test_a_profile_gives_a_preview_and_its_slips_are_listed(ops, editor, greenroom):
    editor(WRITE + "  wirte: {note: Hello}\n  echo: {undo: read}\n")

    assert changes(ops, ops.call("files_write", path="a.txt", content="two")) == {
        "a.txt": ("one\n", "two")
    }
    printed = greenroom("connection", "show", "ops", "files")
    assert "Line 9: there is no tool wirte." in printed
    assert "Line 10: read is not one of this connection's writes." in printed


def test_an_admin_outranks_the_profile_until_they_reset(ops, editor):
    editor(WRITE)

    def setting(*words):
        entry = ops.cli("connection", "tool", "files", "write", *words)
        return entry["preview"] and entry["preview"]["basis"], entry["fails_when"], entry["summary"]

    assert setting("--basis", "@", "--summary", "Save") == ("@", "failed", "Save")
    ops.cli("connection", "refresh", "files")
    assert setting("--fails-when", "") == ("@", "", "Save")
    assert shown(ops, "files", "write")["preview"]["after"] == "content"
    assert ops.cli("connection", "tool", "files", "write", "--no-preview")["preview"] is None
    assert setting("--reset") == (None, "failed", "Write {path}")


def test_an_entry_whose_schema_no_longer_fits_is_not_used_but_for_its_masks(ops, editor):
    server = editor(WRITE + "    secret: [content]\n")
    server.tools[2] = tool("write", **takes(file=TEXT, content=TEXT))

    ops.cli("connection", "refresh", "files")
    ops.cli("connection", "accept", "files")

    entry = shown(ops, "files", "write")
    assert entry["misfit"] == "Line 3: write has no argument path."
    assert (entry["preview"], entry["summary"], entry["secrets"]) == (None, None, ["content"])


def test_a_profile_sets_only_the_starting_access(ops, editor):
    editor("tools: {'picture, echo': {access: hidden}, 'r*, !picture': {access: write}}")
    ops.cli("connection", "tool", "files", "echo", "--access", "write")

    tools = ops.cli("connection", "refresh", "files")["tools"]

    access = {each["upstream"]: each["access"] for each in tools}
    assert [access[name] for name in ("picture", "echo", "read")] == ["hidden", "write", "write"]


@pytest.mark.parametrize(
    ("wanted", "title", "names", "picked"),
    [
        ("auto", "Gitea API", ("orgEdit", "replace"), "gitea"),
        ("none", "Gitea API", ("orgEdit", "replace"), None),
        ("auto", "Gitea API", ("update", "replace"), None),
        ("auto", "A fork", ("orgEdit", "replace"), None),
        ("gitea", "A fork", ("orgEdit", "replace"), "gitea"),
        ("auto", "Shop", ("orders_partial_update", "orders_update"), "django-rest-framework"),
    ],
)
def test_a_profile_is_picked_by_the_name_and_the_tools(ops, shop, wanted, title, names, picked):
    shop(wanted, title=title, names=names)

    assert ops.cli("connection", "show", "shop")["profile"] == picked
    assert ops.cli("connection", "profile", "shop", "none")["profile"] is None


def test_a_dry_run_is_the_diff_and_is_made_again_only_before_the_send(ops, editor):
    server = editor(DRY_RUN)

    pending = ops.call("files_append", path="a.txt", line="two\n", check=False)

    assert changes(ops, pending) == {"a.txt, from line 1": ("one\n", "one\ntwo\n")}
    assert server.files["a.txt"] == "one\n"
    assert approved(ops, pending) == "executed"
    assert [call["arguments"]["check"] for call in server.calls[-2:]] == [True, False]
    assert server.files["a.txt"] == "one\ntwo\n"
    assert ops.gate.look(ops.owner, pending["proposal_id"]).as_predicted is None


def test_a_dry_run_that_may_leave_something_out_is_drawn_but_not_exact(ops, editor, greenroom):
    editor("tools: {append: {dry_run_with: {check: true}, exact_when: '`false`'}}")

    pending = ops.call("files_append", path="a.txt", line="two\n")

    printed = greenroom("inbox", "show", "ops", pending["proposal_id"])
    assert card(ops, pending)["preview_kind"] == "context"
    assert "it makes these changes, and may make others" in printed
    assert "from line 1:\n       one\n      +two\n\nArguments" in printed


@pytest.mark.parametrize("theirs", ["mine\n", "locked"])
def test_a_write_whose_dry_run_has_changed_or_fails_is_stale(ops, editor, theirs):
    server = editor(DRY_RUN)
    pending = ops.call("files_append", path="a.txt", line="two\n")
    ops.approve(pending)

    server.files["a.txt"] = theirs

    assert (ops.ending(pending), server.files["a.txt"]) == ("stale", theirs)


def test_no_dry_run_goes_to_a_tool_that_has_lost_its_switch(ops, editor):
    server = editor("tools: {read: {access: hidden}}")
    ops.cli("connection", "tool", "files", "append", "--dry-run-with", '{"check": true}')
    server.tools[-1] = tool("append", **takes(path=TEXT, line=TEXT))

    unread = ops.call("files_append", path="a.txt", line="two\n")
    assert card(ops, unread)["preview_kind"] == "unread"
    ops.cli("connection", "refresh", "files")
    ops.cli("connection", "accept", "files")
    ops.call("files_append", path="a.txt", line="three\n")

    assert server.files["a.txt"] == "one\n"


def test_an_agents_own_dry_run_is_not_shown_as_a_change(ops, editor):
    editor(DRY_RUN)

    shown = card(ops, ops.call("files_append", path="a.txt", line="two\n", check=True))

    assert (shown["preview_kind"], shown["changes"]) == ("context", [])


@pytest.mark.parametrize(
    ("words", "problem"),
    [
        (["--dry-run-with", '{"dry": true}'], "does not declare dry, so"),
        (["--dry-run-with", '{"check": "yes"}'], "does not declare check with that value"),
        (["--undo", "read"], "read is a read"),
        (["--undo-with", "arguments"], "with --undo"),
        (["--summary", "Add to {file}"], "append has no argument file"),
    ],
)
def test_a_flag_that_does_not_fit_is_refused(ops, editor, greenroom, words, problem):
    editor(WRITE)
    assert problem in greenroom.fails("connection", "tool", "ops", "files", "append", *words)


def test_an_undo_is_stored(ops, editor):
    editor(WRITE)
    words = "--undo", "files_write", "--undo-with", "{path: arguments.path, content: before}"

    ops.cli("connection", "tool", "files", "append", *words)

    entry = shown(ops, "files", "append")
    assert (entry["undo"], entry["undo_with"]) == ("write", words[-1])


@pytest.mark.parametrize("seed", range(30))
def test_the_hunks_of_a_diff_turn_the_old_text_into_the_new(seed):
    random = Random(seed)
    lines = ["a\n", "b\n", "\n", "-- c\n", "++ d\n", "@@ -1 +1 @@\n", "\\ e\n", "f\r\n"]
    old = random.choices(lines, k=random.randrange(30))
    new = [it for line in old for it in random.choices([[line], [], [line, "new\n"]], [8, 1, 1])[0]]
    diff = "".join(difflib.unified_diff(old, [*new, "end\n"], n=seed % 3))

    passages = [vars(each) for each in changes_in(f"```diff\n{diff}```\n")]

    assert with_passages("".join(old), passages) == "".join([*new, "end\n"])


@pytest.mark.parametrize(
    "answer",
    ["Done", "@@ -1,2 +1,2 @@\n-a\n+b\n", "@@ -1 +1 @@\n-a\n+b\n--- c\n+++ c\n@@ -1 +1 @@\n"],
)
def test_an_answer_that_is_not_one_whole_diff_predicts_nothing(answer):
    assert changes_in(answer) is None


def test_base64_is_shown_as_text_and_sent_as_it_came(ops, shop):
    old, new, binary = (base64.b64encode(each).decode() for each in (b"Old", b"New", b"\xff"))
    server = shop("tools: {update: {decode: [label]}}", {"label": old})

    pending = ops.call("shop_update", id=1, body={"label": new})
    not_text = card(ops, ops.call("shop_update", id=1, body={"label": binary}))

    assert changes(ops, pending) == {"label": ("Old", "New")}
    assert approved(ops, pending) == "executed"
    assert server.written[0].json == {"label": new}
    assert not_text["sent"][-1]["value"] == {"not_text": binary}


def test_a_field_that_the_system_resets_is_shown_and_checked(ops, shop):
    server = shop("tools: {update: {resets: {city: ''}}}")
    pending = ops.call("shop_update", id=1, body={"state": "paid"})

    assert changes(ops, pending) == {"state": ("draft", "paid"), "city": ("Oslo", "")}
    ops.approve(pending)
    server.order["city"] = "Bergen"
    assert ops.ending(pending) == "stale"


def test_what_a_system_may_tidy_or_keep_is_not_predicted(ops, shop):
    plain = "matches(arguments.body.state, '[a-z]+')"
    shop(f'tools: {{update: {{exact_when: "{plain}"}}, replace: {{may_keep: true}}}}')

    def kind(name, **body):
        return card(ops, ops.call(name, id=1, body=body))["preview_kind"]

    assert (kind("shop_update", state="paid"), kind("shop_update", state="PAID")) == (
        "exact",
        "context",
    )
    assert kind("shop_replace", state="paid", city="Oslo", views=0) == "exact"
    assert kind("shop_replace", state="paid") == "context"


def test_a_new_order_of_an_unordered_list_is_no_change(ops, shop):
    server = shop("tools: {update: {unordered: [tags]}}", {"tags": ["b", "a"]})
    pending = ops.call("shop_update", id=1, body={"tags": ["c"]})

    server.order["tags"].reverse()

    assert approved(ops, pending) == "executed"


def test_an_argument_that_is_left_out_is_not_drawn_as_null(ops, shop):
    shop("tools: {update: {preview: get, after: '{state: body.status, city: body.town}'}}")

    pending = ops.call("shop_update", id=1, body={"status": "paid"})

    assert changes(ops, pending) == {"state": ("draft", "paid")}


def test_a_basis_of_several_fields_checks_them_and_no_others(ops, shop):
    server = shop("tools: {update: {preview: get, basis: '[state, city]'}}")
    first, second = (ops.call("shop_update", id=1, body={"note": it}) for it in "ab")

    server.order["views"] = 1
    assert approved(ops, first) == "executed"
    server.order["city"] = "Bergen"
    assert approved(ops, second) == "stale"


def test_a_profile_past_its_limit_is_refused(ops):
    with refused("too_large", "32 KB"):
        profile_files.read("# " + "x" * 32_000, "own")
