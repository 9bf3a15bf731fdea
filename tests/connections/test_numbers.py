"""Numbers keep their digits from the agent to the upstream, and back."""

import json
import random
import re

import pytest

from greenroom.base import exact_json
from greenroom.gate.values.canonical import canonical
from tests.packs.board.show import refused
from tests.upstream.connected import document, json_body
from tests.upstream.fakes import JSON, Api, Mcp, serving, tool

SPELLINGS = [
    "0.123456789012345678",
    "1e400",
    "-1E-400",
    "1.10",
    "2.0",
    "1e-07",
    "12345678901234567890",
    "12345678901234567890.0",
]
NUMBERS = f"[{','.join(SPELLINGS)}]"


def propose(ops, name, arguments, way="rest"):
    """`arguments` is JSON text, which nothing in the test has rounded."""
    if way == "rest":
        return ops.client.post(f"/api/v1/tools/{name}", body=arguments.encode())
    params = f'{{"name":"{name}","arguments":{arguments}}}'
    message = f'{{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{params}}}'
    return ops.client.post("/mcp", body=message.encode())


def held(reply):
    return reply.json["result"]["structuredContent"] if "jsonrpc" in reply.json else reply.json


def answer_reads_with(orders, monkeypatch, text):
    def answer(request):
        return (
            (200, JSON, text.encode()) if request.method == "GET" else Api.answer(orders, request)
        )

    monkeypatch.setattr(orders, "answer", answer)


@pytest.mark.parametrize("way", ["rest", "mcp"])
def test_an_api_gets_each_number_as_it_was_written(ops, orders, way):
    body = f'{{"rates":{NUMBERS}}}'
    orders.script.append((200, JSON, f'{{"kept":{NUMBERS}}}'.encode()))
    reply = propose(ops, "shop_update", f'{{"id":1,"body":{body}}}', way)
    assert NUMBERS in reply.text

    ops.approve(pending := held(reply))

    assert (ops.ending(pending), orders.written[0].body.decode()) == ("executed", body)
    ended = propose(ops, "get_proposal", json.dumps({"proposal_id": pending["proposal_id"]}), way)
    assert f'"body":{body}' in ended.text
    assert f'{{"kept":{NUMBERS}}}' in ended.text


class Ledger(Mcp):
    """Its results hold `NUMBERS`, in a reply that arrives a few bytes at a time."""

    def answer(self, request):
        status, headers, body = super().answer(request)
        body = body.replace(b'"NUMBERS"', NUMBERS.replace(",", " , ").encode())
        return status, headers, (body[at : at + 7] for at in range(0, len(body), 7))


@pytest.mark.parametrize("as_stream", [False, True])
@pytest.mark.parametrize("access", ["read", "write"])
def test_an_mcp_server_gets_and_gives_each_number_as_it_was_written(
    ops, monkeypatch, as_stream, access
):
    result = {"content": [], "structuredContent": {"kept": "NUMBERS", "text": 'é " 1.10'}}
    schema = {"type": "object", "properties": {"rate": {"minimum": 1e-7}}}
    ledger = Ledger(tools=[tool("book", inputSchema=schema)], result=result, as_stream=as_stream)
    ops.set_policy("{name: all, effect: auto_approve}")
    ops.work_while_waiting(monkeypatch)
    with serving(ledger):
        ops.cli("connection", "add", "bank", "--mcp", ledger.url)
        ops.cli("connection", "tool", "bank", "book", "--access", access)

        reply = propose(ops, "bank_book", f'{{"rates":{NUMBERS}}}', "mcp")

    assert f'"arguments":{{"rates":{NUMBERS}}}' in ledger.received[-1].body.decode()
    assert f'"kept":{NUMBERS},"text":"é \\" 1.10"' in reply.text


def test_a_whole_number_in_a_path_or_query_has_no_point_zero(ops, tmp_path):
    parameters = [
        {"name": "id", "in": "path", "required": True, "schema": {"type": "integer"}},
        {"name": "n", "in": "query", "schema": {"type": "array"}},
    ]
    post = {"operationId": "pay", "parameters": parameters, **json_body({"type": "object"})}
    (file := tmp_path / "api.json").write_text(json.dumps(document({"/a/{id}": {"post": post}})))
    with serving(Api()) as api:
        ops.cli("connection", "add", "shop", "--openapi", file, "--base-url", api.url)
        sent = '{"id":12345678901234567890.0,"n":[7.0,-3.00,1.10,1e400],"body":{"n":7.0}}'
        ops.approve(pending := held(propose(ops, "shop_pay", sent)))

        assert ops.ending(pending) == "executed"

    assert api.received[-1].path == "/a/12345678901234567890?n=7&n=-3&n=1.10&n=1e400"
    assert api.received[-1].body == b'{"n":7.0}'


def test_a_schema_judges_every_digit(ops, orders):
    reply = propose(ops, "shop_update", '{"id":1.00000000000000000001,"body":{}}')

    assert reply.refusal == (400, "invalid_input")
    assert "integer" in reply.json["error"]


def test_a_change_in_the_last_digit_makes_a_write_stale(ops, orders, monkeypatch):
    answer_reads_with(orders, monkeypatch, '{"rate":0.123456789012345678}')
    reply = propose(ops, "shop_update", '{"id":1,"body":{"rate":1.10}}')
    assert '"before":0.123456789012345678,"after":1.10' in reply.text
    answer_reads_with(orders, monkeypatch, '{"rate":0.123456789012345679}')

    ops.approve(pending := held(reply))

    assert (ops.ending(pending), orders.written) == ("stale", [])


def test_a_state_too_large_to_show_is_checked_to_its_last_digit(ops, files, monkeypatch):
    def holds(rate):
        def answer(request):
            status, headers, body = Mcp.answer(files, request)
            return status, headers, body.replace(b'"RATE"', rate)

        monkeypatch.setattr(files, "answer", answer)

    files.result = {"content": [], "structuredContent": {"notes": "x" * 1_100_000, "rate": "RATE"}}
    holds(b"0.123456789012345678")
    pending = ops.call("files_write", path="a.txt", content="mine")
    holds(b"0.123456789012345679")

    ops.approve(pending)

    assert (ops.ending(pending), files.written) == ("stale", [])


def test_a_retry_sends_the_same_digits(ops, orders):
    body = f'{{"rates":{NUMBERS}}}'
    orders.script.append((422, JSON, {"error": "Not today"}))
    ops.approve(pending := held(propose(ops, "shop_update", f'{{"id":1,"body":{body}}}')))
    assert ops.ending(pending) == "upstream_error"

    ops.cli("inbox", "retry", pending["proposal_id"])

    assert ops.ending(pending) == "executed"
    assert [each.body.decode() for each in orders.written] == [body, body]


def test_the_terminal_shows_the_digits_and_an_edit_of_only_them_is_sent(
    ops, orders, greenroom, capsys
):
    pending = held(propose(ops, "shop_update", '{"id":1,"body":{"big":1e400,"rate":1.10}}'))
    id = pending["proposal_id"]
    capsys.readouterr()
    shown = greenroom("inbox", "show", "ops", id)
    assert re.search(r"big\b.* 1e400\b.*\n.*rate\b.* 1\.10\b", shown)

    edited = '{"big":1e400,"rate":1.100}'
    greenroom("inbox", "approve", "ops", id, "--yes", "--edit", f'{{"body":{edited}}}')

    assert (ops.ending(pending), orders.written[0].body.decode()) == ("executed", edited)
    assert ops.gate.look(ops.owner, id).decision == "edited"


def test_calls_that_differ_in_the_last_digit_are_different_calls(ops, orders):
    call = '{"id":1,"idempotency_key":"k","body":{"rate":0.12345678901234567%d}}'
    assert propose(ops, "shop_update", call % 8).status == 202

    assert propose(ops, "shop_update", call % 8).json["replayed"]
    assert propose(ops, "shop_update", call % 9).json["code"] == "idempotency_conflict"


@pytest.mark.parametrize(
    ("when", "amount", "approved"),
    [
        ("arguments.body.n <= `100`", "100.00", True),
        ("arguments.body.n <= `100`", "100.00000000000000000001", False),
        ("arguments.body.n <= `100`", "1e400", False),
        ("arguments.body.n == `0.1`", "0.10", True),
        ("sum(arguments.body.n) < `4`", "[1.10,2.50]", True),
    ],
)
def test_a_rule_compares_numbers_by_their_value(ops, orders, when, amount, approved):
    ops.set_policy(f"{{name: small, when: '{when}', effect: auto_approve}}")

    answer = propose(ops, "shop_update", f'{{"id":1,"body":{{"n":{amount}}}}}').json

    assert answer["proposal_status"] == ("auto_approved" if approved else "pending")


def test_a_budget_counts_such_numbers_and_a_new_spelling_starts_no_new_total(ops, orders):
    budget = "{max: 3, per: day, sum: arguments.body.n, by: arguments.id}"
    ops.set_policy(f"{{name: some, effect: auto_approve, budget: {budget}}}")

    statuses = [
        propose(ops, "shop_update", f'{{"id":{id},"body":{{"n":{n}}}}}').json["proposal_status"]
        for id, n in [("1", "1e400"), ("1", "1.10"), ("1.0", "1.90"), ("1.00", "0.010")]
    ]

    assert statuses == ["pending", "auto_approved", "auto_approved", "pending"]


@pytest.mark.parametrize("number", ["1e5000", "1e99999999999999999999999", "0." + "1" * 5000])
def test_a_number_past_the_limit_is_refused(ops, orders, number):
    with refused("invalid_input", "more than 4,300 digits"):
        ops.gate.call(ops.owner, "shop_update", f'{{"id":1,"body":{{"n":{number}}}}}')


def test_any_json_comes_back_as_it_was_written():
    rng = random.Random(8)

    def digits():
        return str(rng.randrange(10 ** rng.randint(1, 22)))

    def written(depth):
        match rng.randrange(5 if depth else 3):
            case 0:
                return json.dumps("".join(rng.choices(['"', "\\", "1.10", ":", ",", "e5"], k=4)))
            case 1 | 2:
                fraction = rng.choice(["", ".0", f".{digits()}", f".{digits()}0"])
                exponent = rng.choice(["", "", "e-7", "E+400", "e21"])
                return f"{rng.choice(['', '-'])}1{digits()[1:]}{fraction}{exponent}"
            case 3:
                return f"[{','.join(written(depth - 1) for _ in range(3))}]"
        return f'{{"a":{written(depth - 1)},"b":{written(depth - 1)}}}'

    for text in (written(3) for _ in range(500)):
        value = exact_json.loads(text)
        assert exact_json.dumps(value).decode() == canonical(value) == text
        through_a_library = json.dumps(json.loads(exact_json.marked_text(text)))
        assert canonical(exact_json.unmarked(json.loads(through_a_library))) == text
