"""What a card says of undo, for each shape of API, and the reverse that is then proposed."""

import json
from dataclasses import dataclass, field

import jsonpatch
import pytest

from tests.connections.sets.conftest import refused
from tests.connections.undo.conftest import answers
from tests.upstream.connected import document, json_body
from tests.upstream.fakes import JSON, Api, serving

TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
FIELDS = {"name": TEXT, "note": TEXT, "kind": {"enum": ["a", "b"]}, "api_key": TEXT}
BODY = {"type": "object", "properties": FIELDS}
RECORD = {"id": 1, "name": "Old", "note": "Kept"}


@dataclass
class Store(Api):
    """It does as it is told with `/things/1`."""

    record: dict | None = field(default_factory=RECORD.copy)
    created: int = 201

    def answer(self, request):
        if request.method == "POST":
            self.record = {"id": 1} | request.json
            return self.created, JSON, self.record
        if request.method == "DELETE":
            self.record = None
            return 200, JSON, {}
        if request.method == "PUT":
            self.record = {"id": 1} | request.json
        elif request.method == "PATCH" and isinstance(request.json, list):
            self.record = jsonpatch.apply_patch(self.record, request.json)
        elif request.method == "PATCH":
            self.record = {
                k: it for k, it in (self.record | request.json).items() if it is not None
            }
        return (200, JSON, self.record) if self.record else (404, JSON, {})


def patch(media_type, schema=BODY):
    return {"patch": {"requestBody": {"content": {media_type: {"schema": schema}}}}}


PATCH, MERGE = patch("application/json"), patch("application/merge-patch+json", {})
JSON_PATCH = patch("application/json-patch+json", {"type": "array"})
PUT, UPSERT = {"put": json_body(BODY)}, {"put": json_body(BODY) | answers("201")}
DELETE = {"delete": {}}


@pytest.fixture
def connect(ops, tmp_path):
    def connect(methods, *, noun="things", named="id", made=("id",)):
        item = {"get": answers("200", id=NUMBER, **FIELDS)} | methods
        item = {method: {"operationId": method} | it for method, it in item.items()}
        item["parameters"] = [{"name": named, "in": "path", "required": True, "schema": NUMBER}]
        post = {"operationId": "post", **json_body(BODY)}
        post |= answers("201", **dict.fromkeys(made, NUMBER))
        paths = {f"/{noun}": {"post": post}, f"/{noun}/{{{named}}}": item}
        (file := tmp_path / "store.json").write_text(json.dumps(document(paths)))
        ops.cli("connection", "add", "it", "--openapi", file, "--base-url", store.url)
        return store

    with serving(Store()) as store:
        yield connect


def done(ops, held):
    ops.approve(held)
    assert ops.ending(held) == "executed"
    return held


def undone(ops, held):
    done(ops, ops.gate.undo(ops.owner, held["proposal_id"]))


@pytest.mark.parametrize(
    ("methods", "tool", "body"),
    [
        (PATCH, "patch", {"name": "New"}),
        (MERGE, "patch", {"note": None, "kind": "a"}),
        (JSON_PATCH, "patch", [{"op": "move", "from": "/note", "path": "/name"}]),
        (PUT, "put", {"name": "New", "kind": "a"}),
        (UPSERT | DELETE, "delete", None),
    ],
)
def test_a_write_and_its_undo_leave_the_record_as_it_was(ops, connect, methods, tool, body):
    store = connect(methods)
    held = ops.call(f"it_{tool}", id=1, **{"body": body} if body else {})
    assert held["proposal_data"]["undoable"] is True

    done(ops, held)
    assert store.record != RECORD
    undone(ops, held)

    assert store.record == RECORD


@pytest.mark.parametrize(
    ("tool", "arguments", "named"), [("put", {"id": 1}, "id"), ("post", {}, "thing_id")]
)
def test_what_a_write_created_is_deleted(ops, connect, tool, arguments, named):
    store = connect(PUT | DELETE, named=named)
    store.record = None

    undone(ops, done(ops, ops.call(f"it_{tool}", body={"name": "New"}, **arguments)))

    assert store.record is None


@pytest.mark.parametrize(
    ("methods", "old", "tool", "body", "reason"),
    [
        (PATCH, {}, "patch", {"kind": "a"}, "There was no kind before"),
        (PATCH, {"note": None}, "patch", {"note": "New"}, "does not take the old value of note"),
        (PATCH, {"kind": "retired"}, "patch", {"kind": "a"}, "does not take the old value"),
        (PATCH, {"api_key": "****1234"}, "patch", {"api_key": "new"}, "is a secret"),
        (PATCH, {"note": "caf\ufffd"}, "patch", {"note": "New"}, "not all text"),
        (PATCH, {"note": "x" * 400_000}, "patch", {"name": "New"}, "too large"),
        (PATCH, {}, "patch", {"name": "Old"}, "changes nothing"),
        (PUT | DELETE, {}, "delete", None, "No tool is known to put back"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_without_evidence_a_card_says_why_not(ops, connect, methods, old, tool, body, reason):
    connect(methods).record |= old

    card = ops.call(f"it_{tool}", id=1, **{"body": body} if body else {})["proposal_data"]

    assert card["undoable"] is False
    assert reason in card["undo_reason"]


@pytest.mark.parametrize(
    "api",
    [{"named": "index", "made": ("id", "number")}, {"made": ()}, {"noun": "messages"}],
    ids=["no field of that name", "no answer", "it is sent"],
)
def test_a_create_is_not_undone_on_a_guess(ops, connect, api):
    connect(DELETE, **api)

    assert ops.call("it_post", body={"name": "New"})["proposal_data"]["undoable"] is False


def test_what_was_there_already_is_not_deleted(ops, connect):
    connect(DELETE).created = 200
    held = done(ops, ops.call("it_post", body={"name": "Old"}))

    assert "there already" in refused("conflict", undone, ops, held).message


@pytest.mark.parametrize(
    ("setting", "reason"),
    [
        (("delete", "--access", "hidden"), "Its reverse, it_delete, is hidden."),
        (("post", "--irreversible", "It orders a van."), "It orders a van."),
    ],
)
def test_an_admins_settings_decide(ops, connect, setting, reason):
    connect(DELETE)
    ops.cli("connection", "tool", "it", *setting)

    assert ops.call("it_post", body={"name": "New"})["proposal_data"]["undo_reason"] == reason


def test_a_put_keeps_a_colleagues_value_and_does_not_drop_their_new_field(ops, connect):
    store = connect(PUT)
    held = done(ops, ops.call("it_put", id=1, body={"name": "New", "note": "Kept"}))
    store.record |= {"note": "Theirs", "kind": "b"}

    undo = ops.gate.undo(ops.owner, held["proposal_id"])

    [step] = ops.gate.look(ops.owner, undo["proposal_id"]).steps
    assert step.arguments["body"] == {"name": "Old", "note": "Theirs"}
    assert (step.status, "changed kind." in step.proposal_data["conflict"]) == ("dropped", True)


def test_a_file_gets_its_old_text_back(ops, files):
    undone(ops, done(ops, ops.call("files_write", path="a.txt", content="two\n")))

    assert files.files == {"a.txt": "one\n"}
