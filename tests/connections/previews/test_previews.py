"""What a card says of a write, what the send then checks, and the ways forward."""

import json
from dataclasses import dataclass, field
from itertools import count

import pytest

from tests.connections.conftest import takes, text
from tests.packs.board.show import refused
from tests.upstream.connected import document
from tests.upstream.fakes import HANG_UP, JSON, Api, serving, tool

TEXT, OBJECT = {"type": "string"}, {"type": "object"}
ID = {"name": "id", "in": "path", "required": True, "schema": TEXT}


@dataclass
class Things(Api):
    """Answers every read with `wrap(thing)`, and writes nothing."""

    thing: object = None
    wrap: object = field(default=lambda thing: thing)
    down: bool = False

    def answer(self, request):
        if request.method not in ("GET", "HEAD"):
            return 200, JSON, {}
        if self.down:
            return 503, JSON, {"error": "Down for repairs"}
        return (404, JSON, {}) if self.thing is None else (200, JSON, self.wrap(self.thing))

    @property
    def written(self):
        return [each for each in self.received if each.method not in ("GET", "HEAD")]


@pytest.fixture
def api(ops, tmp_path):
    def connect(thing, *, body=OBJECT, reply=None, media="application/json", query=()):
        sends = {"requestBody": {"content": {media: {"schema": body}}}}
        answers = {"200": {"description": "", "content": {"application/json": {"schema": reply}}}}
        asks = [{"name": name, "in": "query", "schema": TEXT} for name in query]
        item = {name: {"operationId": name, **sends} for name in ("put", "patch", "delete")}
        item["get"] = {"operationId": "get", "parameters": asks, "responses": answers}
        described = document({"/things/{id}": item | {"parameters": [ID]}})
        (file := tmp_path / "things.json").write_text(json.dumps(described))
        ops.cli("connection", "add", "api", "--openapi", file, "--base-url", server.url)
        server.thing = thing
        return server

    with serving(Things()) as server:
        yield connect


@pytest.fixture
def shown(ops, greenroom, capsys):
    def show(pending):
        capsys.readouterr()
        return greenroom("inbox", "show", "ops", pending["proposal_id"])

    return show


def card(result):
    data = result["proposal_data"] if isinstance(result, dict) else result.proposal_data
    rows = [(it["kind"], it["label"], it["before"], it["after"]) for it in data["changes"]]
    return data["preview_kind"], rows


def sent(result):
    return {row["label"]: row["value"] for row in result["proposal_data"]["sent"]}


def notes(result):
    return " ".join(result["proposal_data"]["notes"])


def ends(ops, pending):
    ops.approve(pending)
    return ops.ending(pending)


def test_a_put_shows_and_checks_what_it_leaves_out(ops, api):
    server = api({"id": "7", "name": "Rent", "amount": 5, "notes": "Call", "tags": ["a"]})

    pending = ops.call("api_put", id="7", body={"name": "Rent", "amount": 9})

    assert card(pending) == (
        "exact",
        [
            ("changed", "amount", 5, 9),
            ("removed", "notes", "Call", None),
            ("removed", "tags", ["a"], None),
        ],
    )
    assert [row["label"] for row in pending["proposal_data"]["unchanged"]] == ["name"]
    server.thing["notes"] = "A colleague's"
    assert (ends(ops, pending), server.written) == ("stale", [])


def test_a_put_leaves_alone_what_only_the_system_sets(ops, api):
    fields = {"name": TEXT, "notes": TEXT}
    kept = {"seen": TEXT | {"readOnly": True}, "made": TEXT}
    server = api(
        {"name": "a", "notes": "b", "seen": "1", "made": "2"},
        body={"properties": fields},
        reply={"properties": fields | kept},
    )

    pending = ops.call("api_put", id="7", body={"name": "c"})

    assert card(pending)[1] == [("changed", "name", "a", "c"), ("removed", "notes", "b", None)]
    server.thing["seen"] = "3"
    assert ends(ops, pending) == "executed"


@pytest.mark.parametrize(
    "wrapper", ["record", "data", "thing", "anything"], ids=lambda name: f"in {name}"
)
@pytest.mark.parametrize(("ttl", "ending"), [(60, "executed"), (999, "stale")])
def test_a_wrapped_record_is_compared_and_its_wrapper_is_not(ops, api, wrapper, ttl, ending):
    server, requests = api({"id": "7", "ttl": 60}), count()
    server.wrap = lambda thing: {wrapper: thing, "success": True, "request": next(requests)}

    pending = ops.call("api_patch", id="7", body={"ttl": 300})

    assert card(pending) == ("exact", [("changed", "ttl", 60, 300)])
    server.thing["ttl"] = ttl
    assert ends(ops, pending) == ending


@pytest.mark.parametrize(
    ("thing", "body"),
    [
        ({"name": "V", "data": "old"}, {"value": "new"}),
        ({"id": "7", "title": "t", "owner": {"name": "Ann"}}, {"name": "n"}),
        ({"title": "t", "owner": {"name": "Ann"}}, {"name": "n"}),
        ({"labels": [{"id": 1}]}, {"labels": [2]}),
        ([{"name": "a"}, {"name": "b"}], {"name": "c"}),
    ],
    ids=["renamed", "its owner's", "its owner's, with no id", "another shape", "a list"],
)
def test_without_evidence_nothing_is_predicted_and_everything_is_checked(ops, api, thing, body):
    server = api(thing)

    pending = ops.call("api_patch", id="7", body=body)

    assert (card(pending), pending["proposal_data"]["before"]) == (("context", []), thing)
    assert sent(pending) == {"id": "7"} | {f"body.{name}": it for name, it in body.items()}
    server.thing = [*thing, {}] if isinstance(thing, list) else thing | {"more": 1}
    assert (ends(ops, pending), server.written) == ("stale", [])


def test_a_field_that_the_reply_declares_can_be_added(ops, api):
    server = api({"name": "a"}, reply={"properties": {"name": TEXT, "note": TEXT}})

    pending = ops.call("api_patch", id="7", body={"note": "b"})

    assert card(pending) == ("exact", [("added", "note", None, "b")])
    server.thing["note"] = "A colleague's"
    assert ends(ops, pending) == "stale"


def test_a_patch_sets_only_its_leaves(ops, api):
    server = api(
        {"fields": {"title": "a", "views": 1, "old": 2}}, media="application/merge-patch+json"
    )

    pending = ops.call("api_patch", id="7", body={"fields": {"title": "b", "old": None}})

    assert card(pending)[1] == [
        ("changed", "fields.title", "a", "b"),
        ("removed", "fields.old", 2, None),
    ]
    server.thing["fields"]["views"] = 2
    assert ends(ops, pending) == "executed"


@pytest.mark.parametrize(("change", "ending"), [({"n": 2}, "executed"), ({"tags": []}, "stale")])
def test_a_json_patch_is_applied_to_what_was_read(ops, api, change, ending):
    server = api(
        {"tags": ["a"], "n": 1}, body={"type": "array"}, media="application/json-patch+json"
    )

    pending = ops.call("api_patch", id="7", body=[{"op": "add", "path": "/tags/-", "value": "b"}])

    assert card(pending) == ("exact", [("changed", "tags", ["a"], ["a", "b"])])
    server.thing |= change
    assert ends(ops, pending) == ending


def test_a_delete_with_a_body_takes_the_whole_record(ops, api):
    server = api({"name": "a", "reason": "old"})

    pending = ops.call("api_delete", id="7", body={"reason": "spam"})

    assert card(pending)[1] == [("removed", "name", "a", None), ("removed", "reason", "old", None)]
    assert sent(pending) == {"id": "7", "body.reason": "spam"}
    server.thing["name"] = "b"
    assert (ends(ops, pending), server.written) == ("stale", [])


@pytest.mark.parametrize("method", ["put", "delete"])
def test_a_write_to_a_branch_does_not_claim_the_version_that_was_read(ops, api, method):
    api({"content": "on main"}, query=["ref"])

    pending = ops.call(f"api_{method}", id="7", body={"content": "new", "branch": "dev"})

    assert card(pending) == ("context", [])
    assert "another version" in notes(pending)


@pytest.mark.parametrize("method", ["patch", "delete"])
def test_a_change_to_something_absent_says_so(ops, api, method):
    server = api(None)

    pending = ops.call(f"api_{method}", id="7", body={"name": "a"})

    assert card(pending) == ("context", [])
    assert notes(pending) == "The read found that it does not exist at present."
    server.thing = {"name": "b"}
    assert ends(ops, pending) == "stale"


@pytest.mark.parametrize(
    ("name", "kind"), [("delete", "exact"), ("delete_file", "exact"), ("delete_tags", "context")]
)
def test_an_mcp_delete_shows_the_thing_going_away(ops, files, name, kind):
    reads = {"annotations": {"readOnlyHint": True}}
    files.tools += [tool(name, **takes(path=TEXT)), tool("read_file", **takes(path=TEXT), **reads)]
    files.run = lambda *_, **__: text("one\n")
    ops.cli("connection", "refresh", "files"), ops.cli("connection", "accept", "files")
    ops.cli("connection", "tool", "files", name, "--preview", "read_file")

    pending = ops.call(f"files_{name}", path="a.txt")

    assert card(pending) == (kind, [("removed", "a.txt", "one\n", None)] * (kind == "exact"))


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ("Access token not found", "unread"),
        ("Not found", "unread"),
        ("data.txt does not exist", "unread"),
        ("Permission denied: a.txt", "unread"),
        ("ENOENT: no such file or directory, open '/srv/a.txt'", "exact"),
        ("File a.txt not found.", "exact"),
    ],
)
def test_only_an_error_that_names_the_thing_says_that_it_is_absent(ops, files, said, kind):
    files.run = lambda *_, **__: text(said, isError=True)

    pending = ops.call("files_write", path="a.txt", content="new")

    assert card(pending) == (kind, [("added", "a.txt", None, "new")] * (kind == "exact"))


def test_an_admin_can_say_what_absence_looks_like(ops, api):
    api({"ok": False, "error": "thing_not_found"})
    assert card(ops.call("api_put", id="7", body={"a": 1}))[0] == "unread"

    ops.cli("connection", "tool", "api", "put", "--absent-when", "error == 'thing_not_found'")

    assert ops.call("api_put", id="8", body={"a": 1})["proposal_data"]["absent"]


def test_an_unread_preview_is_read_again_and_stops_the_approval_with_the_difference(ops, api):
    server = api({"n": 1})
    server.down = True
    pending = ops.call("api_patch", id="7", body={"n": 2})
    assert card(pending) == ("unread", [])
    assert "Down for repairs" in pending["proposal_data"]["warning"]
    server.down = False

    assert card(ops.gate.look(ops.owner, pending["proposal_id"]))[0] == "exact"
    with refused("conflict", "n 1 → 2"):
        ops.gate.approve(ops.owner, pending["proposal_id"], unchecked=True)

    server.thing["n"] = 3
    assert (ends(ops, pending), server.written) == ("stale", [])


def test_sending_without_checking_takes_a_flag_and_is_audited(ops, api, greenroom):
    server = api({"n": 1})
    server.down = True
    pending = ops.call("api_patch", id="7", body={"n": 2})
    with refused("conflict", "approve it by itself and send it without checking."):
        ops.approve(pending)
    assert "add --unchecked" in greenroom.fails("inbox", "approve", "ops", pending["proposal_id"])

    ops.cli("inbox", "approve", pending["proposal_id"], "--unchecked")

    assert (ops.ending(pending), len(server.written)) == ("executed", 1)
    [row] = [row for row in ops.cli("audit", "list") if row["transition"] == "approved"]
    assert "without checking" in row["reason"]


@pytest.mark.parametrize("size", [500_000, 1_500_000])
@pytest.mark.parametrize(("end", "ending"), [("a", "executed"), ("b", "stale")])
def test_a_state_too_large_to_show_is_still_checked(ops, api, files, size, end, ending):
    server = api({"text": "x" * size + "a"})
    files.files["a.txt"] = "x" * size + "a"
    writes = [
        ops.call("api_put", id="7", body={"text": "short"}),
        ops.call("files_write", path="a.txt", content="short"),
    ]

    server.thing["text"] = files.files["a.txt"] = "x" * size + end

    assert [ends(ops, pending) for pending in writes] == [ending, ending]


@pytest.mark.parametrize("piece", ["0123456789", "one line\n", ["item"] * 2], ids=repr)
def test_an_edit_deep_in_a_large_field_is_shown(ops, api, shown, piece):
    half = piece * 5000
    old, new = (half + (it if isinstance(half, str) else [it]) + half for it in ("OLD", "NEW"))
    api({"field": old})

    pending = ops.call("api_patch", id="7", body={"field": new})

    [(_, _, before, after)] = card(pending)[1]
    assert ("OLD" in before, "NEW" in after, len(before + after) < 1500) == (True, True, True)
    assert "NEW" in shown(pending)


def test_what_does_not_fit_on_the_card_is_counted(ops, api):
    api({f"f{n}": "a" * 120 for n in range(1500)})

    pending = ops.call("api_patch", id="7", body={f"f{n}": "b" * 120 for n in range(1500)})

    assert "KB of this is not shown" in pending["proposal_data"]["not_shown"]
    assert ends(ops, pending) == "executed"


def test_every_argument_is_on_the_card(ops, files, shown):
    files.run = lambda *_, **__: text('{"enabled": false}')
    ops.cli("connection", "tool", "files", "write", "--after", "enabled")
    others = {"path": "a", "force": True, "Possible duplicate": "yes"}

    pending = ops.call("files_write", enabled=True, **others)

    assert card(pending) == ("exact", [("changed", "enabled", False, True)])
    assert sent(pending) == {"path": "a", "force": True, '"Possible duplicate"': "yes"}
    assert "force: true" in shown(pending)


def test_the_terminal_shows_invisible_characters_and_a_change_of_type(ops, api, shown):
    api({"to": "a@b.example", "n": 1, "name": "👩\u200d💻"})

    body = {"to": "a@b\u200b\u200d\xa0.example", "n": "1", "name": "👩\u200d💻"}
    printed = shown(ops.call("api_patch", id="7", body=body))

    assert r'"a@b.example" → "a@b\u200b\u200d\u00a0.example"' in printed
    assert '1 → "1"' in printed
    assert 'already\n  name: "👩\u200d💻"' in printed


def test_a_hidden_write_cannot_be_a_preview_and_a_hidden_read_can(ops, files, greenroom):
    for name in ("echo", "read"):
        ops.cli("connection", "tool", "files", name, "--access", "hidden")

    said = greenroom.fails("connection", "tool", "ops", "files", "write", "--preview", "echo")

    assert "must be an accepted read" in said
    pending = ops.call("files_write", path="a.txt", content="two")
    assert card(ops.gate.look(ops.owner, pending["proposal_id"]))[0] == "exact"
    assert files.written == []


def test_a_get_that_an_admin_made_a_write_is_no_preview(ops, api):
    server = api({"n": 1})
    ops.cli("connection", "tool", "api", "get", "--access", "write")
    server.received.clear()

    assert card(ops.call("api_patch", id="7", body={"n": 2})) == ("none", [])
    assert server.received == []


def test_each_tool_and_a_rule_know_the_kind(ops, api, files):
    api({"n": 1})
    kinds = {
        each["name"]: each["preview_kind"]
        for name in ("api", "files")
        for each in ops.cli("connection", "show", name)["tools"]
    }
    assert [kinds[it] for it in ("api_patch", "files_echo", "files_read")] == [
        "exact",
        "none",
        None,
    ]
    ops.set_policy("{name: a, when: \"proposal_data.preview_kind == 'exact'\", effect: deny}")

    assert ops.call("api_patch", id="7", body={"m": 2})["proposal_status"] == "pending"
    with refused("denied"):
        ops.call("api_patch", id="7", body={"n": 2})


@pytest.mark.parametrize("found", ["at the send", "when it is opened", "after a rule approved"])
def test_a_stale_write_is_reviewed_again_with_what_changed(ops, api, found):
    server = api({"n": 1})
    if found == "after a rule approved":
        ops.set_policy("{name: all, effect: auto_approve}")
    pending = ops.call("api_patch", id="7", body={"n": 2}, idempotency_key="k")
    id, server.thing = pending["proposal_id"], {"n": 5}
    if found == "at the send":
        ops.approve(pending)
    assert ops.ending(pending) == "stale"
    assert ops.gate.look(ops.owner, id).ways_forward == ["reopen", "dismiss"]
    assert [each["id"] for each in ops.cli("inbox", "list", "--status", "attention")] == [id]
    with refused("conflict", "You can reopen"):
        ops.gate.retry(ops.owner, id)

    again = ops.cli("inbox", "reopen", id)

    assert (again["status"], again["approvals"], again["error"]) == ("pending", [], None)
    assert card(again) == ("exact", [("changed", "n", 5, 2)])
    assert [(it["before"], it["after"]) for it in again["proposal_data"]["changed_since"]] == [
        (1, 5)
    ]
    assert (
        "went stale"
        in ops.call("api_patch", id="7", body={"n": 2}, idempotency_key="k")["next_step"]
    )
    assert [each["id"] for each in ops.cli("inbox", "list")] == [id]
    assert (ends(ops, pending), len(server.written)) == ("executed", 1)
    [counts] = ops.call("get_agent_first_metrics")
    outcomes = [counts[it] for it in ("proposed", "approved", "auto_approved", "expired")]
    assert outcomes == [1, 1, 0, 0]


def test_reviewing_again_keeps_the_edit_and_expires_in_its_own_time(ops, api):
    server = api({"n": 1})
    pending = ops.call("api_patch", id="7", body={"n": 2})
    ops.approve(pending, body={"n": 3})
    server.thing["n"] = 5
    assert ops.ending(pending, hours=30) == "stale"

    assert card(ops.gate.reopen(ops.owner, pending["proposal_id"]))[1] == [("changed", "n", 5, 3)]

    assert ops.ending(pending, hours=23) == "pending"
    assert (ends(ops, pending), server.written[0].json) == ("executed", {"n": 3})


def test_a_write_that_is_not_stale_or_whose_connection_has_gone_is_not_reopened(ops, api):
    api({"n": 1})
    pending = ops.call("api_patch", id="7", body={"n": 2})
    with refused("conflict", "Only a stale connected write"):
        ops.gate.reopen(ops.owner, pending["proposal_id"])
    ops.approve(pending)
    ops.cli("connection", "remove", "api", "--yes")
    assert ops.ending(pending) == "stale"

    with refused("conflict", "cannot be reviewed again"):
        ops.gate.reopen(ops.owner, pending["proposal_id"])


def test_a_field_that_changes_at_every_read_is_named_and_can_be_ignored(ops, api, shown):
    server, reads = api({"name": "a"}), count()
    server.wrap = lambda thing: thing | {"meta": {"read at": next(reads)}}
    pending = ops.call("api_delete", id="7")

    assert """connection tool ops api api_delete --ignore 'meta."read at"'""" in shown(pending)

    ops.cli("connection", "tool", "api", "delete", "--ignore", 'meta."read at"')
    ops.cli("inbox", "reopen", pending["proposal_id"])
    assert ends(ops, pending) == "executed"


def test_a_stale_write_that_cannot_be_read_comes_back_unread(ops, files):
    pending = ops.call("files_write", path="a.txt", content="mine")
    files.files["a.txt"] = "theirs"
    assert ends(ops, pending) == "stale"
    files.script.extend([HANG_UP] * 9)

    assert card(ops.cli("inbox", "reopen", pending["proposal_id"]))[0] == "unread"
