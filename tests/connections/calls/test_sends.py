"""What a connected write carries, and what is made of its answer."""

import json

import pytest

from greenroom.base.errors import Refusal
from greenroom.connections.admin import tool_settings
from greenroom.connections.revisions import load
from greenroom.gate.values.arguments import validate
from greenroom.upstream.messages import Definition
from greenroom.upstream.openapi.operations import Operations
from tests.connections.conftest import Orders, text
from tests.packs.board.show import refused
from tests.upstream.connected import document, json_body
from tests.upstream.fakes import JSON, serving

IF_MATCH = {"parameters": [{"name": "If-Match", "in": "header", "schema": {"type": "string"}}]}
REFUSES = {"responses": {"200": {"description": "Done"}, "412": {"description": "Changed"}}}
NO_CHANNEL = {"ok": False, "error": "channel_not_found"}


@pytest.fixture
def shop(ops, tmp_path):
    """Connects an orders API whose PATCH declares what it is given."""

    def connect(declared):
        patch = {"operationId": "update", **json_body({"type": "object"}), **declared}
        paths = {"/orders/{id}": {"get": {"operationId": "get"}, "patch": patch}}
        (file := tmp_path / "shop.json").write_text(json.dumps(document(paths)))
        ops.cli("connection", "add", "shop", "--openapi", file, "--base-url", server.url)
        return server

    with serving(Orders(etag='"7"')) as server:
        yield connect


def approved(ops, id=1):
    ops.approve(pending := ops.call("shop_update", id=id, body={"city": "Rome"}))
    return pending


def look(ops, pending):
    return ops.gate.look(ops.owner, pending["proposal_id"])


@pytest.mark.parametrize(
    ("declared", "flags", "sent"),
    [
        ({}, [], None),
        (IF_MATCH, [], '"7"'),
        (REFUSES, [], '"7"'),
        ({}, ["--if-match"], '"7"'),
        (REFUSES, ["--no-if-match"], None),
    ],
)
def test_if_match_goes_only_to_an_api_that_takes_it(ops, shop, declared, flags, sent):
    server = shop(declared)
    ops.cli("connection", "tool", "shop", "update", *flags)

    assert ops.ending(approved(ops, "1")) == "executed"
    assert server.written[0].headers.get("if-match") == sent


def test_what_an_upgrade_learns_about_a_tool_is_not_a_change(ops, shop, monkeypatch):
    tool = Operations.tool

    def without_the_fact(self, name):
        fields = tool(self, name).model_dump(exclude={"operation": {"declares_412"}})
        return Definition.model_validate(fields)

    with monkeypatch.context() as earlier:
        earlier.setattr(Operations, "tool", without_the_fact)
        server = shop(REFUSES)
    waiting = approved(ops, "1")
    pending = ops.call("shop_update", id="1", body={"city": "Bern"})
    before = load(ops.gate.view(ops.owner), "shop").tools

    refreshed = ops.cli("connection", "refresh", "shop")

    after = load(ops.gate.view(ops.owner), "shop").tools
    assert [each["state"] for each in refreshed["tools"]] == ["pinned", "pinned"]
    assert [old.pinned == new.pinned for old, new in zip(before, after, strict=True)] == [
        True,
        False,
    ]
    assert (ops.ending(waiting), server.written[0].headers["if-match"]) == ("executed", '"7"')
    # The second write was previewed on top of the first, which this server does not store.
    server.order["city"] = "Rome"
    ops.approve(pending)
    assert ops.ending(pending) == "executed"


def test_a_fact_that_the_upstream_takes_back_is_a_change(ops, shop, tmp_path):
    shop(REFUSES)
    file = tmp_path / "shop.json"
    file.write_text(file.read_text().replace('"412"', '"409"'))

    refreshed = ops.cli("connection", "refresh", "shop")

    assert [each["state"] for each in refreshed["tools"]] == ["pinned", "changed"]


def test_a_persons_retry_gets_a_new_key_and_our_own_retries_keep_theirs(ops, orders):
    orders.script.extend([(429, {}, b""), (500, {}, b""), (429, {}, b"")])
    id = (pending := approved(ops))["proposal_id"]
    assert ops.ending(pending, minutes=1) == "delivery_unknown"

    ops.cli("inbox", "resolve", id, "--did-not-happen", "--attempt", "1")
    ops.cli("inbox", "retry", id)

    assert ops.ending(pending, minutes=1) == "executed"
    keys = [each.headers["idempotency-key"] for each in orders.written]
    assert keys == [id, id, f"{id}-2", f"{id}-2"]


@pytest.mark.parametrize(
    ("headers", "wait"),
    [
        ({"Retry-After": 40}, 40),
        ({"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 90}, 90),
        ({"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 4_000_000_000}, 3600),
        ({"RateLimit": '"default";r=0;t=1'}, 2),
    ],
)
def test_a_403_can_be_a_rate_limit(ops, orders, headers, wait):
    orders.script.append((403, headers, b""))
    pending = approved(ops)
    ops.world.run_jobs()

    delay = look(ops, pending).delay

    assert delay.reason == "Connection shop: It answered HTTP 403: its rate limit has been reached."
    assert round((delay.until - ops.world.clock.now()).total_seconds()) == wait
    assert ops.ending(pending, seconds=wait + 1) == "executed"


@pytest.mark.parametrize("headers", [{}, {"X-RateLimit-Remaining": 10}, {"RateLimit": "a;r=05"}])
def test_any_other_403_is_a_refusal(ops, orders, headers):
    orders.script.append((403, headers, b""))

    assert (ops.ending(approved(ops), minutes=5), len(orders.written)) == ("upstream_error", 1)


def test_an_mcp_servers_rate_limit_does_not_ask_for_a_new_credential(ops, files, monkeypatch):
    monkeypatch.setattr(files, "answer", lambda _: (403, {"Retry-After": 5}, b""))

    with pytest.raises(Refusal, match=r"its rate limit has been reached\.$"):
        ops.call("files_read", path="a.txt")


@pytest.mark.parametrize(
    ("body", "ending"),
    [
        (NO_CHANNEL, "delivery_unknown"),
        ({"success": False}, "delivery_unknown"),
        ({"errors": [{"message": "No"}]}, "delivery_unknown"),
        ({"errors": [{"message": "No"}], "data": {"update": None}}, "delivery_unknown"),
        ({"errors": [{"message": "Slow"}], "data": {"update": {"id": 1}}}, "executed"),
        ({"success": True, "errors": []}, "executed"),
        ({"check": {"ok": False}}, "executed"),
        ([{"ok": False}], "executed"),
    ],
)
@pytest.mark.parametrize("label", ["application/json", "text/plain"])
def test_a_success_whose_body_says_otherwise_is_in_doubt(ops, orders, body, ending, label):
    orders.script.append((200, {"Content-Type": label}, body))

    assert ops.ending(approved(ops)) == ending


@pytest.mark.parametrize(
    "result", [text(json.dumps(NO_CHANNEL)), {"content": [], "structuredContent": NO_CHANNEL}]
)
def test_an_mcp_result_that_says_otherwise_needs_attention_with_its_words(
    ops, files, result, monkeypatch
):
    monkeypatch.setattr(files, "run", lambda *_, **__: result)
    ops.approve(pending := ops.call("files_echo"))

    assert ops.ending(pending) == "delivery_unknown"
    [listed] = ops.cli("inbox", "list", "--status", "attention")
    assert "channel_not_found" in listed["error"]["error"]


@pytest.mark.parametrize(
    ("rule", "answer", "ending"),
    [
        ("ok == `false`", NO_CHANNEL, "upstream_error"),
        ("body.ok == `false`", NO_CHANNEL, "upstream_error"),
        ("!ok", {"ok": True}, "executed"),
        ("status == 'error'", {"status": "error"}, "upstream_error"),
        ("contains(body, 'ERR')", b"ERR 7", "upstream_error"),
        ("error == 'other'", NO_CHANNEL, "delivery_unknown"),
        ("contains(error, 'x')", {"ok": True}, "delivery_unknown"),
        ("error", {"text": "x" * 1_100_000, "error": "No"}, "delivery_unknown"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_fails_when_says_which_answers_are_refusals(ops, orders, rule, answer, ending):
    ops.cli("connection", "tool", "shop", "update", "--fails-when", rule)
    orders.script.append((200, JSON, answer))

    assert ops.ending(approved(ops)) == ending


def test_the_settings_are_checked_and_fails_when_can_be_removed(ops, orders, files):
    def change(connection, tool, **wanted):
        change = validate(tool_settings.ToolChange, wanted)
        return tool_settings.set_tool(ops.gate, ops.owner, connection, tool, change)

    with refused("invalid_input", "not valid JMESPath"):
        change("shop", "update", fails_when="ok ==")
    with refused("invalid_input", "is a read"):
        change("shop", "get", fails_when="error")
    with refused("invalid_input", "not a write of an HTTP API"):
        change("files", "write", if_match=True)
    change("shop", "update", fails_when="error")
    assert change("shop", "update", timeout=5).fails_when == "error"
    assert change("shop", "update", fails_when="").fails_when is None


def test_a_202_is_shown_as_accepted_and_not_yet_confirmed(
    ops, orders, greenroom, capsys, monkeypatch
):
    ops.set_policy("{name: all, effect: auto_approve}")
    ops.work_while_waiting(monkeypatch)
    orders.script.append((202, JSON, {"job": 5}))

    answer = ops.call("shop_update", id=1, body={"city": "Rome"})

    assert (answer["status"], answer["body"]) == (202, {"job": 5})
    assert "has not yet confirmed" in answer["unconfirmed"]
    assert answer["next_step"].startswith(answer["unconfirmed"])
    later = ops.call("get_proposal", proposal_id=answer["proposal_id"])
    assert later["result"]["unconfirmed"] == answer["unconfirmed"]
    capsys.readouterr()
    shown = greenroom("inbox", "show", "ops", answer["proposal_id"])
    assert "accepted, and not yet confirmed" in shown
    assert "unconfirmed" not in ops.call("shop_update", id=1, body={"city": "Bern"})
