"""Previews that nobody set up, through the gate, against stand-ins that no profile fits."""

import json
from dataclasses import dataclass, field

import pytest

from greenroom.base.errors import Refusal
from greenroom.connections.admin import trials
from greenroom.connections.records import Connection, StoredDefinition
from greenroom.gate.model.plans import Plan
from greenroom.upstream.openapi.operations import Operations
from tests.connections.conftest import TEXT, text
from tests.upstream.connected import document, json_body
from tests.upstream.fakes import HANG_UP, JSON, Api, Mcp, serving, tool

ORDER = {"id": 1002, "state": "paid", "city": "Oslo", "notes_count": 0, "updated_at": "Monday"}
ANY = json_body({"type": "object"})
FORM = {"requestBody": {"content": {"application/x-www-form-urlencoded": {"schema": {}}}}}
PATHS = {
    "/orders": {"get": {"operationId": "orders"}, "post": {"operationId": "create", **ANY}},
    "/orders/{id}": {"get": {"operationId": "order"}, "post": {"operationId": "update", **FORM}},
    "/orders/{order}/refund": {"post": {"operationId": "refund", **ANY}},
    "/orders/{id}/notes": {"get": {"operationId": "notes"}, "post": {"operationId": "note", **ANY}},
    "/orders/{id}/notes/{note}": {"delete": {"operationId": "unnote"}},
    "/orders/{id}/events": {"get": {"operationId": "events"}},
    "/logs/{day}/lines": {"get": {"operationId": "lines"}},
    "/logs/{day}/lines/trim": {"post": {"operationId": "trim"}},
    "/search": {"post": {"operationId": "search", **ANY}},
}
REFUND = {"order": "1002", "body": {"amount_cents": 300}}


@dataclass
class Shop(Api):
    """`held` has what each path answers: a value, a status, or a function that gives a value."""

    held: dict = field(default_factory=lambda: {"/orders/1002": dict(ORDER)})

    def answer(self, request):
        if request.method != "GET":
            return super().answer(request)
        found = self.held.get(request.path, 404)
        found = found() if callable(found) else found
        if isinstance(found, int):
            found = found, JSON, {"error": "No."}
        return found if isinstance(found, tuple) else (200, JSON, found)

    @property
    def calls(self):
        return [(each.method, each.path) for each in self.received if each.method != "HEAD"]


@pytest.fixture
def described(tmp_path):
    (file := tmp_path / "shop.json").write_text(json.dumps(document(PATHS)))
    return file


@pytest.fixture
def shop(ops, described):
    with serving(Shop()) as server:
        ops.cli("connection", "add", "shop", "--openapi", described, "--base-url", server.url)
        yield server


def propose(ops, name, /, **arguments):
    held = ops.call(name, **arguments)
    return held, ops.gate.look(ops.owner, held["proposal_id"]).proposal_data


def outcome(ops, held):
    ops.approve(held)
    return ops.ending(held)


def previews(ops, name):
    tools = ops.cli("connection", "show", name)["tools"]
    return {it["upstream"]: (it["preview_kind"], it["read"]) for it in tools if it["preview_kind"]}


def test_show_says_how_many_writes_have_each_kind_and_which_read_each_uses(ops, shop, greenroom):
    assert previews(ops, "shop") == {
        "create": ("none", None),
        "update": ("exact", "shop_order"),
        "refund": ("context", "shop_order"),
        "note": ("context", "shop_order"),
        "unnote": ("context", "shop_notes"),
        "trim": ("context", "shop_lines"),
        "search": ("none", None),
    }
    assert "1 exact, 4 context, 2 none" in greenroom("connection", "show", "ops", "shop")
    assert shop.calls == []


def test_a_post_to_a_thing_is_a_patch_on_evidence(ops, shop):
    held, card = propose(ops, "shop_update", id="1002", body={"city": "Bergen"})
    shop.held["/orders/1002"]["state"] = "sent"

    assert [(it["label"], it["before"], it["after"]) for it in card["changes"]] == [
        ("city", "Oslo", "Bergen")
    ]
    assert (card["preview_kind"], outcome(ops, held)) == ("exact", "executed")


@pytest.mark.parametrize("body", [{"City": "Bergen"}, {"city": None}, {"city": ""}])
def test_a_post_to_a_thing_is_context_in_any_doubt(ops, shop, body):
    _, card = propose(ops, "shop_update", id="1002", body=body)

    assert (card["preview_kind"], card["changes"]) == ("context", [])


def test_a_write_under_a_thing_shows_and_checks_it_and_predicts_nothing(ops, shop):
    held, card = propose(ops, "shop_refund", order="1002", body={"state": "refunded"})
    ops.approve(held)
    shop.held["/orders/1002"]["city"] = "Bergen"

    assert (card["preview_kind"], card["before"]) == ("context", ORDER)
    assert card["read"] == {"tool": "shop_order", "arguments": {"order": "1002"}}
    assert ops.ending(held) == "stale"
    assert set(shop.calls) == {("GET", "/orders/1002")}


def test_a_post_to_a_collection_is_something_new_and_reads_no_list(ops, shop, greenroom):
    held, card = propose(ops, "shop_create", body={"city": "Oslo"})
    _, other = propose(ops, "shop_search", body={"city": "Oslo"})

    assert (card["preview_kind"], card["creates"], card["changes"]) == ("none", "order", [])
    assert [(it["label"], it["value"]) for it in card["sent"]] == [("body.city", "Oslo")]
    assert "creates" not in other
    assert "adds something new" in greenroom("inbox", "show", "ops", held["proposal_id"])
    assert shop.calls == []


@pytest.mark.parametrize(
    ("change", "ending"),
    [({"notes_count": 1, "updated_at": "Tuesday"}, "executed"), ({"state": "void"}, "stale")],
)
def test_one_addition_does_not_outdate_the_next_but_any_other_change_does(
    ops, shop, change, ending
):
    held, card = propose(ops, "shop_note", id="1002", body={"text": "Hello"})
    ops.approve(held)
    shop.held["/orders/1002"] |= change

    assert (card["preview_kind"], card["creates"]) == ("context", "note")
    assert "notes_count, updated_at" in card["notes"][-1]
    assert ops.ending(held) == ending


@pytest.mark.parametrize("reply", [(201, JSON, {}), HANG_UP], ids=["answered", "unknown"])
def test_a_count_that_is_not_checked_still_shows_that_something_was_added(ops, shop, reply):
    def answer(request):
        if request.method != "POST":
            return Shop.answer(shop, request)
        shop.held["/orders/1002"]["notes_count"] += 1
        return reply

    shop.answer = answer
    held, _ = propose(ops, "shop_note", id="1002", body={"text": "Hello"})
    outcome(ops, held)

    ended = ops.gate.look(ops.owner, held["proposal_id"])

    assert [row["label"] for row in ended.observed or ended.present["rows"]] == ["notes_count"]
    assert ended.observed or ended.present["matches"] == "neither"


def test_a_card_leads_with_its_basis_and_then_with_plain_fields(ops, shop, greenroom):
    shop.held["/orders/1002"] = {"payment": {"id": "p1", "api_key": "made-up-key"}, "city": "Oslo"}
    rule = "--preview", "order", "--with", "{id: order}", "--basis", "[payment.id, payment.api_key]"
    ops.cli("connection", "tool", "shop", "refund", *rule)
    held, _ = propose(ops, "shop_refund", **REFUND)

    shown = greenroom("inbox", "show", "ops", held["proposal_id"])

    assert 'as they are\n  payment.id: "p1"\n  payment.api_key: "[secret' in shown
    assert 'Present state\n  city: "Oslo"' in shown


@pytest.mark.parametrize(("changed", "ending"), [(0, "executed"), (1, "stale")])
def test_of_a_list_only_the_entry_that_is_named_is_shown_and_checked(ops, shop, changed, ending):
    notes = [{"id": 6, "likes": 7}, {"id": 7, "likes": 0}]
    shop.held["/orders/1002/notes"] = {"data": notes, "has_more": False}
    held, card = propose(ops, "shop_unnote", id="1002", note="7")
    _, unlisted = propose(ops, "shop_unnote", id="1002", note="8")
    ops.approve(held)
    notes[changed]["likes"] += 1

    assert (card["preview_kind"], card["before"]) == ("context", {"id": 7, "likes": 0})
    assert (unlisted["absent"], "on another page" in unlisted["notes"][-1]) == (False, True)
    assert ops.ending(held) == ending


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (403, "is refused (HTTP 403)"),
        (405, "is refused (HTTP 405)"),
        (["A line of the log."] * 20_000, "too long a list"),
        (map(lambda n: [n], range(9)).__next__, "another answer each time"),  # noqa: C417
        (map(lambda n: [f"{n} " * 600_000], range(9)).__next__, "another answer"),  # noqa: C417
    ],
    ids=["403", "405", "long", "restless", "restless and over 1 MB"],
)
def test_a_read_that_is_no_help_leaves_the_write_usable_and_says_so(ops, shop, answer, why):
    ops.set_policy("{name: all, effect: auto_approve, tools: [shop_trim]}")
    shop.held["/logs/monday/lines"] = answer

    held, card = propose(ops, "shop_trim", day="monday")

    assert (card["preview_kind"], ops.ending(held)) == ("none", "executed")
    assert why in card["notes"][0]
    assert ops.cli("connection", "show", "shop")["health"]["ok"]


@pytest.mark.parametrize("answer", [401, 500, (403, {"Retry-After": "5"}, b"")])
def test_a_read_that_may_work_later_is_unread(ops, shop, answer):
    shop.held["/orders/1002"] = answer

    assert propose(ops, "shop_refund", **REFUND)[1]["preview_kind"] == "unread"


def test_it_follows_access_and_a_rule_outranks_it_and_it_can_be_turned_off(ops, shop):
    def after(*words):
        ops.cli("connection", "tool", "shop", *words)
        return previews(ops, "shop")["refund"][1]

    assert after("order", "--access", "hidden") == "shop_order"
    assert after("order", "--access", "write") == "shop_orders"
    assert after("orders", "--access", "write") is None
    assert after("order", "--access", "read") == "shop_order"
    assert after("refund", "--preview", "events", "--with", "{id: order}") == "shop_events"
    assert after("refund", "--no-preview") is None
    ops.cli("connection", "refresh", "shop")
    assert (propose(ops, "shop_refund", **REFUND)[1]["preview_kind"], shop.calls) == ("none", [])
    assert after("refund", "--auto-preview") == "shop_order"


def test_a_get_that_only_left_out_still_previews(ops, shop, described):
    source = "--openapi", described, "--base-url", shop.url
    ops.cli("connection", "add", "few", *source, "--only", "refund")

    assert propose(ops, "few_refund", **REFUND)[1]["before"] == ORDER


def test_tools_pinned_without_inference_gain_it_at_a_refresh_and_are_not_changed(ops, shop):
    def forget(state):
        connection = state.get(Connection.key(name="shop"))
        for entry in connection.tools:
            stored = state.get(StoredDefinition.key(id=entry.pinned)).definition
            bare = stored.model_copy(update={"nearby": (), "adds_to": None})
            saved.append(StoredDefinition.of(bare))
            entry.pinned, entry.inferred = saved[-1].id, None
        return Plan(summary="Forgot.", save=[connection, *saved])

    saved = []
    ops.gate.commit(ops.owner, "connection.tool", forget)
    assert previews(ops, "shop")["refund"] == ("none", None)

    tools = ops.cli("connection", "refresh", "shop")["tools"]

    assert {each["state"] for each in tools} == {"pinned"}
    assert previews(ops, "shop")["refund"] == ("context", "shop_order")


def answering(status, schema=None):
    content = {"content": {"application/json": {"schema": schema}}} if schema else {}
    return {"get": {"responses": {status: {"description": "", **content}}}}


GET, NEEDY = {"get": {}}, {"get": {"parameters": [{"name": "q", "in": "query", "required": True}]}}


@pytest.mark.parametrize(
    ("write", "gets", "read"),
    [
        ("/calls/{id}/end.json", {"/calls/{sid}.json": GET}, "/calls/{sid}.json"),
        ("/jobs/{id}:cancel", {"/jobs/{id}": GET}, "/jobs/{id}"),
        ("/a/{x}/b/{y}/go", {"/a/{x}": GET, "/a/{y}/b/{x}": GET}, "/a/{y}/b/{x}"),
        ("/a/{x}/b/{y}/go", {"/a/{x}": GET, "/a/{x}/b/{y}": NEEDY}, "/a/{x}"),
        ("/a/{x}/merge", {"/a/{x}": GET, "/a/{x}/merge": answering("204")}, "/a/{x}"),
        ("/a/{x}/log", {"/a/{x}/log": answering("200", {"type": "array"})}, None),
        ("/user/starred/{repo}", {"/user": GET}, None),
    ],
)
def test_the_nearest_get_that_can_be_called_and_shows_something_is_chosen(write, gets, read):
    paths = gets | {write: gets.get(write, {}) | {"post": {"operationId": "write"}}}

    nearby = Operations(document(paths), "").tool("write").nearby

    assert [each.read.operation.path for each in nearby[:1]] == [read] * bool(read)


def declared(signature, **annotations):
    """Such as `get_order(order_id, page:integer?)`. Without a type, an argument is a text."""
    name, _, listed = signature.rstrip(")").partition("(")
    given = {each.rstrip("?"): each[-1] != "?" for each in listed.split(", ") if each}
    pairs = [(*each.partition(":"), needed) for each, needed in given.items()]
    schema = {
        "type": "object",
        "properties": {it: {"type": kind} if kind else TEXT for it, _, kind, _ in pairs},
        "required": [it for it, _, _, needed in pairs if needed],
    }
    return tool(name, inputSchema=schema, annotations=annotations)


def reading(*signatures):
    return [declared(each, readOnlyHint=True) for each in signatures]


@pytest.mark.parametrize(
    ("write", "reads", "chosen"),
    [
        ("cancel_order(order_id, reason)", "get_order(order_id); get_order_log(order_id)", 0),
        ("cancelOrder(orderId)", "listOrders(); getOrder(orderId)", 1),
        ("refund(order_id, user_id?)", "get_order(order_id); get_weather(order_id)", 0),
        ("add_issue_comment(repo, n)", "get_issue_comments(repo, n); get_issue(repo, n)", 1),
        ("update_settings(theme)", "get_settings(); get_me()", 0),
        ("write(path, content)", "read(path); picture()", 0),
        ("cancel_order(order_id)", "get_order(order_id); fetch_order(order_id)", None),
        ("cancel_order(order_id)", "get_order(order_id:integer)", None),
        ("cancel_order(order_id)", "get_order(order_id, shop)", None),
        ("delete_user(id)", "get_order(id)", None),
        ("delete_order_note(id)", "get_order(id)", None),
        ("create_issue(repo, title)", "list_issues(repo)", None),
    ],
)
def test_an_mcp_write_gets_the_read_that_fits_best(ops, write, reads, chosen):
    tools = reading(*reads.split("; "))
    with serving(Mcp(tools=[declared(write), *tools])) as server:
        ops.cli("connection", "add", "it", "--mcp", server.url)

    expected = ("none", None) if chosen is None else ("context", f"it_{tools[chosen]['name']}")
    assert list(previews(ops, "it").values()) == [expected]


@pytest.fixture
def desk(ops):
    tools = [
        *reading("get_order(order_id, branch?, body:boolean?)"),
        declared("peek_order(order_id)"),
        declared("edit_order(order_id, branch?, body:object)"),
        declared("delete_order(order_id)"),
        declared("remove_order(order_id, line)"),
        declared("void_order(order_id)", destructiveHint=True),
    ]
    with serving(Mcp(tools=tools)) as server:
        server.result = text(json.dumps(ORDER))
        ops.cli("connection", "add", "desk", "--mcp", server.url)
        yield server


def test_an_mcp_read_gets_the_arguments_that_match_and_no_effect_is_predicted(ops, desk):
    _, card = propose(ops, "desk_edit_order", order_id="1002", branch="b", body={"city": "Bergen"})

    assert (card["preview_kind"], card["before"]) == ("context", ORDER)
    called = [(each["name"], each["arguments"]) for each in desk.calls]
    assert called[:1] == [("get_order", {"order_id": "1002", "branch": "b"})]


def test_an_mcp_delete_is_exact_only_if_it_takes_nothing_but_the_things_name(ops, desk):
    _, whole = propose(ops, "desk_delete_order", order_id="1002")
    _, part = propose(ops, "desk_remove_order", order_id="1002", line="2")

    assert {it["label"]: it["kind"] for it in whole["changes"]} == dict.fromkeys(ORDER, "removed")
    assert part["preview_kind"] == "context"


def test_an_mcp_tool_previews_only_while_it_is_a_read(ops, desk):
    ops.cli("connection", "tool", "desk", "get_order", "--access", "write")
    assert previews(ops, "desk")["void_order"] == ("none", None)

    ops.cli("connection", "tool", "desk", "peek_order", "--access", "read")
    assert previews(ops, "desk")["void_order"] == ("context", "desk_peek_order")


def test_a_tool_is_destructive_by_its_method_annotation_or_name(ops, desk, shop):
    tools = ops.gate.view(ops.owner).tools()

    found = {each.name for each in tools if each.destructive and each.external}

    assert found == {"desk_delete_order", "desk_remove_order", "desk_void_order", "shop_unnote"}


def test_a_trial_shows_the_masked_card_of_unsaved_settings_and_calls_only_the_read(ops, shop):
    shop.held["/orders/1002/events"] = {"last": "paid", "pin": "123456"}
    settings = {"preview": "events", "arguments": "{id: order}", "secrets": ["pin"]}
    sample = trials.Sample(settings=settings, arguments=REFUND)

    shown = trials.try_preview(ops.gate, ops.owner, "shop", "refund", sample)

    assert shown["summary"] == "Refund order 1002: 300 cents"
    assert shown["proposal_data"]["before"] == {"last": "paid", "pin": "[secret, 6 characters]"}
    assert shop.calls == [("GET", "/orders/1002/events")]
    assert previews(ops, "shop")["refund"] == ("context", "shop_order")


@pytest.mark.parametrize(
    ("settings", "arguments", "why"),
    [
        ({"preview": "trim"}, REFUND, "must be an accepted read"),
        ({"preview": "refund", "access": "read"}, REFUND, "is a read"),
        ({}, {"body": {}}, '"order" is a required property'),
    ],
)
def test_a_trial_that_makes_no_sense_is_refused_and_calls_nothing(
    ops, shop, settings, arguments, why
):
    sample = trials.Sample(settings=settings, arguments=arguments)

    with pytest.raises(Refusal, match=why):
        trials.try_preview(ops.gate, ops.owner, "shop", "refund", sample)

    assert shop.calls == []
