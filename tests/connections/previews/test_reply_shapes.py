"""Whatever shape an API gives its replies, an exact card is true and no colleague's work is lost.

Each seed makes one resource of a stand-in API. What it stores is the truth that a card is held to.
"""

import json
import os
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field
from random import Random

import pytest

from greenroom.base.errors import Refusal
from tests.connections.claims import assert_card_is_true, assert_nothing_is_lost, facts
from tests.upstream.connected import document
from tests.upstream.fakes import JSON, Api, serving

RESOURCES = 20 * int(os.environ.get("EPISODES", "1"))
SHAPES = ["plain", "wrapped", "renamed", "listed", "nested", "partial"]
FIELDS = {"name": str, "notes": str, "amount": int, "tags": list, "place": dict}
MERGE_PATCH = "application/merge-patch+json"
NEIGHBOUR = {"id": 8, "name": "another's name", "notes": "another's notes", "amount": -1}

WRAPPERS = [
    lambda record: {"data": record},
    lambda record: {"result": record, "success": True, "errors": []},
    lambda record: {"thing": record, "links": {"self": "/things/7"}},
    lambda record: {"response": {"record": record}, "took": 3},
    # The wrapper has a field of the same name as one of the record's.
    lambda record: {"data": record, "name": "things.get"},
]
LISTS = [
    lambda record: [record],
    lambda record: {"items": [record], "total": 1},
    lambda record: [NEIGHBOUR, record],
    lambda record: {"results": [record, NEIGHBOUR]},
]
NESTS = [
    lambda record: {"data": {"id": 7, "type": "things", "attributes": record}},
    lambda record: {"id": 7, "properties": record, "owner": NEIGHBOUR},
    lambda record: {"data": record, "included": NEIGHBOUR},
]


def value_of(kind, random):
    number = random.randrange(10**9)
    word = f"word{number}"
    return {str: word, int: number, list: [word], dict: {"city": word, "street": f"{word}!"}}[kind]


def schema_of(value):
    if isinstance(value, dict):
        return {"type": "object", "properties": {key: schema_of(it) for key, it in value.items()}}
    if isinstance(value, list):
        return {"type": "array", "items": schema_of(value[0]) if value else {}}
    return {"type": {str: "string", int: "integer", bool: "boolean"}[type(value)]}


class Resource:
    """One record, with seeded habits in how it is read and written."""

    def __init__(self, shape, method, seed):
        self.random = random = Random(f"{shape} {method} {seed}")
        self.method, self.version = method, 1
        self.stored = {name: value_of(kind, random) for name, kind in FIELDS.items()}
        some = random.sample(list(FIELDS), random.randint(1, 3))
        self.renamed = {name: f"{name}_now" for name in some} if shape == "renamed" else {}
        self.hidden = some if shape == "partial" else []
        either = [lambda record: record, *WRAPPERS[:2]]
        forms = {"plain": either[:1], "wrapped": WRAPPERS, "listed": LISTS, "nested": NESTS}
        self.wrap = random.choice(forms.get(shape, either))
        # Nobody could know of a field that is neither read nor described.
        self.described = random.random() < 0.6 or shape == "partial"
        self.media_type = random.choice([MERGE_PATCH, "application/json"])
        if method != "PATCH":
            self.media_type = "application/json"
        # Then `place` is described as taking any value, and a PATCH replaces it whole.
        self.opaque = self.described and self.media_type != MERGE_PATCH and random.random() < 0.7

    def record(self, *, hidden=False):
        """By the names that a read uses. `version` is all that tells of a hidden field's change."""
        if self.stored is None:
            return None
        shown = [name for name in self.stored if hidden or name not in self.hidden]
        fields = {self.renamed.get(name, name): deepcopy(self.stored[name]) for name in shown}
        return {"id": 7, "version": self.version} | fields

    def write(self, method, body):
        self.version += 1
        if method == "DELETE":
            self.stored = None
        elif method == "PUT":
            self.stored = body
        elif self.opaque:
            self.stored |= body
        else:
            place = {"place": self.stored["place"] | body["place"]} if "place" in body else {}
            self.stored |= body | place

    def some_fields(self, most):
        names = self.random.sample(list(FIELDS), self.random.randint(1, most))
        body = {name: value_of(FIELDS[name], self.random) for name in names}
        if "place" in body and self.random.random() < 0.5:
            del body["place"][self.random.choice(["city", "street"])]
        return body

    def operations(self, name):
        body = schema_of(self.stored) if self.described else {"type": "object"}
        if self.opaque:
            body["properties"]["place"] = {}
        reply = {"content": {"application/json": {"schema": schema_of(self.wrap(self.record()))}}}
        return {
            "parameters": [{"name": "id", "in": "path", "required": True, "schema": {}}],
            "get": {"responses": {"200": {"description": ""} | (reply if self.described else {})}},
            self.method.lower(): {
                "operationId": name,
                "requestBody": {"content": {self.media_type: {"schema": body}}},
            },
        }


@dataclass
class Store(Api):
    resources: dict = field(default_factory=dict)

    def answer(self, request):
        resource = self.resources.get(request.path.removeprefix("/").partition("/")[0])
        if resource is None or resource.stored is None:
            return 404, {}, b""
        if request.method == "GET":
            return 200, JSON, resource.wrap(resource.record())
        resource.write(request.method, request.json if request.body else None)
        return 204, {}, b""


def run(ops, name, resource, *, with_colleague):
    """One write, from its proposal to its end. Returns its card's kind, and its ending."""
    body = (
        {"reason": "unused"} if resource.method == "DELETE" else resource.some_fields(len(FIELDS))
    )
    before, reply = resource.record(hidden=True), resource.wrap(resource.record())
    held = ops.call(f"api_{name}", id=7, body=body)
    card = ops.gate.look(ops.owner, held["proposal_id"]).proposal_data
    if with_colleague:
        resource.write("PATCH", resource.some_fields(1))
    theirs = resource.record(hidden=True)

    try:
        ops.approve(held)
    except Refusal:
        assert with_colleague
    ending, after = ops.ending(held), resource.record(hidden=True)

    if with_colleague:
        assert_nothing_is_lost(before, theirs, after, ["version"])
    if ending != "executed":
        assert (with_colleague, ending, after) == (True, "stale", theirs)
    elif resource.method == "DELETE":
        assert_removal_is_true(card, before, reply)
    else:
        assert_card_is_true(card, theirs, after, ["version"])
    return card["preview_kind"], ending


def assert_removal_is_true(card, record, reply):
    """All that a read shows of the record goes away, and nothing of another record in a list."""
    if card["preview_kind"] == "exact":
        assert {each["kind"] for each in card["changes"]} == {"removed"}
        gone = json.dumps([each["before"] for each in card["changes"]])
        assert all(text in gone for _, text in facts(record, ()) if text in json.dumps(reply))
        assert not any(
            NEIGHBOUR in each for each in lists([it["before"] for it in card["changes"]])
        )


def lists(values):
    for value in values:
        if isinstance(value, list):
            yield value
        elif isinstance(value, dict):
            yield from lists(value.values())


@pytest.mark.parametrize("method", ["PUT", "PATCH", "DELETE"])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_card_is_true_and_no_work_is_lost(ops, tmp_path, shape, method):
    resources = {f"r{seed}": Resource(shape, method, seed) for seed in range(RESOURCES)}
    paths = {f"/{name}/things/{{id}}": each.operations(name) for name, each in resources.items()}
    (file := tmp_path / "api.json").write_text(json.dumps(document(paths)))
    seen = Counter()

    with serving(Store(resources=resources)) as store:
        ops.cli("connection", "add", "api", "--openapi", file, "--base-url", store.url)
        for number, (name, resource) in enumerate(resources.items()):
            print(name, resource.wrap(resource.record()))
            seen.update(run(ops, name, resource, with_colleague=number % 2 == 1))

    # Never predicting, or calling everything stale, would keep both claims too.
    assert seen["executed"] >= RESOURCES / 2
    assert seen["exact"] or shape not in ("plain", "wrapped")
    assert seen["stale"]
