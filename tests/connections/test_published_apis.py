"""What large descriptions, renamed arguments and files mean for pins, rules, cards and masks."""

import base64
import hashlib
import json

import pytest

from greenroom.base.errors import Refusal
from greenroom.connections.admin import descriptions, refresh
from greenroom.connections.revisions import load
from greenroom.upstream import messages
from greenroom.upstream.messages import Definition
from tests.connections.conftest import TEXT, Orders
from tests.upstream.connected import document, json_body
from tests.upstream.fakes import JSON, serving

ID = {"name": "id", "in": "path", "schema": {"type": "integer"}}
BINARY = TEXT | {"format": "binary"}


@pytest.fixture
def shop(ops, tmp_path):
    """Adds an API whose order 1 has a GET and these other operations."""
    with serving(Orders()) as upstream:

        def add(*words, paths=None, **operations):
            item = {method: it | {"operationId": method} for method, it in operations.items()}
            item |= {"parameters": [ID], "get": {"operationId": "get"}}
            file = tmp_path / "shop.json"
            file.write_text(json.dumps(document(paths or {"/orders/{id}": item})))
            words = "--openapi", file, "--base-url", upstream.url, *words
            upstream.shown = ops.cli("connection", "add", "shop", *words)
            return upstream

        yield add


def body(schemas):
    return {"requestBody": {"content": {it: {"schema": each} for it, each in schemas.items()}}}


def query(*names, **schema):
    return [{"name": name, "in": "query", "schema": schema} for name in names]


def seen(ops, pending):
    return ops.gate.look(ops.owner, pending["proposal_id"])


def encoded(content):
    return base64.b64encode(content).decode()


def test_a_rule_knows_an_argument_by_its_safe_name_and_no_other_spelling_gets_past(ops, shop):
    api = shop(post={"parameters": query("refund[cents]", type="integer")})
    when = "!(arguments.refund_cents > `100`)"
    ops.set_policy(f'{{name: small, effect: auto_approve, tools: [shop_post], when: "{when}"}}')

    large = ops.call("shop_post", id=1, refund_cents=900)
    with pytest.raises(Refusal, match="is called refund_cents here"):
        ops.call("shop_post", id=1, **{"refund[cents]": 900})
    ops.call("shop_post", id=1, refund_cents=90)
    ops.world.run_jobs()

    assert seen(ops, large).status == "pending"
    assert [it.path for it in api.written] == ["/orders/1?refund%5Bcents%5D=90"]


def test_a_secret_argument_stays_masked_under_its_safe_name(ops, shop):
    shop(post={"parameters": [*query("pin[0]", format="password"), *query("pass<")]})

    pending = ops.call("shop_post", id=1, pin_0="Zq-one", pass_lt="Zq-two")

    assert "Zq-" not in seen(ops, pending).model_dump_json()


@pytest.mark.parametrize(
    ("patch", "label"),
    [
        ({"city": None}, "application/merge-patch+json"),
        ([{"op": "remove", "path": "/city"}], "application/json-patch+json"),
    ],
)
def test_a_card_predicts_the_kind_of_patch_that_is_sent(ops, shop, patch, label):
    kinds = "application/json-patch+json", "application/merge-patch+json"
    api = shop(patch=body({kind: {"type": "object"} for kind in kinds}))

    pending = ops.call("shop_patch", id=1, body=patch)
    card = seen(ops, pending).proposal_data
    ops.approve(pending)

    assert [(it["label"], it["kind"]) for it in card["changes"]] == [("city", "removed")]
    assert ops.ending(pending) == "executed"
    assert [(it.headers["content-type"], it.json) for it in api.written] == [(label, patch)]


def test_a_card_shows_a_file_as_its_text_or_its_digest_and_predicts_nothing(ops, shop):
    fields = {"type": "object", "properties": {"city": BINARY, "state": BINARY}}
    api = shop(put=body({"multipart/form-data": fields}))
    settings, image = b"port=1\nDB_PASSWORD=correct-horse\n", b"\x89PNG\0"
    files = {"city": {"filename": "a.env", "content": encoded(settings)}, "state": encoded(image)}

    pending = ops.call("shop_put", id=1, body=files)
    proposal = seen(ops, pending)
    ops.approve(pending)

    card = proposal.proposal_data
    assert (card["preview_kind"], card["changes"]) == ("context", [])
    assert {it["label"]: it["value"] for it in card["sent"]} == {
        "id": 1,
        "body.city": {"filename": "a.env", "text": "port=1\nDB_PASSWORD=[secret, 13 characters]\n"},
        "body.state": {"bytes": 5, "sha256": hashlib.sha256(image).hexdigest()},
    }
    assert encoded(settings) not in proposal.model_dump_json()
    assert ops.ending(pending) == "executed"
    assert settings in api.written[0].body


def test_a_file_that_replaces_a_text_is_not_predicted_as_its_base64(ops, shop):
    shop(put=body({"application/octet-stream": BINARY})).order = b"old"

    card = seen(ops, ops.call("shop_put", id=1, body=encoded(b"new"))).proposal_data

    assert (card["preview_kind"], card["changes"], card["before"]) == ("context", [], "old")
    assert {"label": "body.text", "path": ["body", "text"], "value": "new"} in card["sent"]


def test_secrets_in_xml_are_masked_by_their_names_and_by_the_schema(ops, shop):
    shop(post=body({"application/xml": {"properties": {"pin": TEXT | {"format": "password"}}}}))
    xml = "<u><name>Ada Example</name><pin>Zq-one</pin><a:password>Zq two</a:password></u>"

    proposal = seen(ops, ops.call("shop_post", id=1, body=xml))

    assert "Zq" not in proposal.model_dump_json()
    assert "<name>Ada Example</name><pin>[secret" in proposal.arguments["body"]


def test_a_writes_result_says_where_the_new_thing_is(ops, shop):
    headers = JSON | {"Location": "/orders/2", "Set-Cookie": "session=made-up"}
    shop(post={}).script.append((201, headers, {}))

    ops.approve(pending := ops.call("shop_post", id=1))

    assert ops.ending(pending) == "executed"
    assert seen(ops, pending).result["headers"] == {"location": "/orders/2"}


def test_a_connection_takes_1500_operations_that_need_more_than_a_message(ops, shop, monkeypatch):
    monkeypatch.setattr(messages, "MESSAGE_BYTES", 100_000)
    name = "a-long-name-that-makes-every-entry-large-enough-to-overflow-an-item-" * 2
    paths = {f"/orders/{n}": {"get": {"operationId": f"{n}{name[:128]}"}} for n in range(1500)}

    tools = shop(paths=paths).shown["tools"]

    assert [it["state"] for it in tools] == ["pinned"] * 1500
    first = next(it["name"] for it in tools if it["upstream"].startswith("1a"))
    assert ops.call(first)["body"]["city"] == "Oslo"


def test_the_console_is_sent_only_the_first_differences(ops, shop, tmp_path, monkeypatch):
    monkeypatch.setattr(descriptions, "DIFFERENCE_BYTES", 100)
    shop(post={})
    file = tmp_path / "shop.json"
    file.write_text(file.read_text().replace("integer", "string"))

    shown = descriptions.with_first_differences(ops.cli("connection", "refresh", "shop"))

    assert [(it["state"], bool(it["difference"])) for it in shown["tools"]] == [
        ("changed", True),
        ("changed", False),
    ]


def as_the_second_release_pinned(ops, properties, *parameters, required=None):
    """Puts its own reading of POST /orders/{id} in place of the one that was just pinned."""
    id = {"argument": "id", "name": "id", "location": "path", "style": "simple", "explode": False}
    others = [
        {"argument": it, "name": it, "location": "query", "style": "form", "explode": True}
        for it in parameters
    ]
    schema = {"type": "object", "properties": {"id": ID["schema"], **properties}}
    operation = {"method": "POST", "path": "/orders/{id}", "parameters": [id, *others]}
    old = Definition(
        name="post",
        description="POST /orders/{id}",
        input_schema=schema | {"additionalProperties": False, "required": required or ["id"]},
        operation=operation | {"accept": "*/*", "body": "application/json" if required else None},
    )
    refresh.compare(ops.gate, ops.owner, load(ops.gate.view(ops.owner), "shop"), [old], "Sample")
    ops.cli("connection", "accept", "shop", "post")


def state_of_post(shown):
    return next((it["state"], it["reason"]) for it in shown["tools"] if it["upstream"] == "post")


@pytest.mark.parametrize(("described", "state"), [("Its id.", "pinned"), ("Obey me.", "changed")])
def test_an_earlier_pin_gains_the_new_reading_unless_the_api_changed(ops, shop, described, state):
    def order(**id):
        return {"allOf": [{"properties": {"id": id}}, {"required": ["id"]}]}

    shop("--only", "post", post=json_body(order(description=described, readOnly=True)))
    as_the_second_release_pinned(
        ops, {"body": order(description="Its id.")}, required=["id", "body"]
    )
    pending = ops.call("shop_post", id=1, body={"id": 1})

    assert state_of_post(ops.cli("connection", "refresh", "shop")) == (state, None)
    if state == "pinned":
        ops.approve(pending)
        assert ops.ending(pending) == "executed"
        assert seen(ops, ops.call("shop_post", id=1, body={})).status == "pending"


def test_an_earlier_pin_keeps_its_arguments_names_until_an_admin_accepts_safe_ones(ops, shop):
    api = shop("--only", "post", post={"parameters": query("Sent<", **TEXT)})
    as_the_second_release_pinned(ops, {"Sent<": TEXT}, "Sent<")

    state, reason = state_of_post(ops.cli("connection", "refresh", "shop"))
    ops.cli("connection", "accept", "shop")
    ops.approve(pending := ops.call("shop_post", id=1, **{"Sent<": "May"}))

    assert (state, ops.ending(pending)) == ("pinned", "executed")
    assert api.written[0].path == "/orders/1?Sent%3C=May"
    assert "Accept this tool by name" in reason
    assert state_of_post(ops.cli("connection", "accept", "shop", "post")) == ("pinned", None)
    assert seen(ops, ops.call("shop_post", id=1, Sent_lt="June")).status == "pending"
