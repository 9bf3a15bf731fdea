"""The line that tells one connected write from the next."""

import pytest

from greenroom.connections.previews.summaries import describe
from greenroom.upstream.mcp.server import definition
from greenroom.upstream.openapi.operations import Operations
from tests.upstream.connected import document, json_body

ISSUE, NAMED = "/repos/{owner}/{repo}/issues/{n}", {"owner": "acme", "repo": "site", "n": 7}


@pytest.mark.parametrize(
    ("request_line", "title", "arguments", "summary"),
    [
        (
            "post /orders/{id}/refund",
            None,
            {"id": 1002, "body": {"amount_cents": 300}},
            "Refund order 1002: 300 cents",
        ),
        (
            "put /invoices/{id}",
            "Put Invoice",
            {"id": 7, "body": {"paid": True, "total": 1.5}},
            "Set invoice 7: paid true, total 1.5",
        ),
        (
            f"patch {ISSUE}",
            "Edit an issue. Only the fields that are given change.",
            NAMED | {"body": {"title": "It is, 5 late"}},
            'Edit issue 7 in repo acme/site: title "It is, 5 late"',
        ),
        (
            f"post {ISSUE}/comments",
            None,
            NAMED | {"body": {"body": "One\nTwo"}},
            "Create comment in issue 7 in repo acme/site: body (2 lines)",
        ),
        (f"delete {ISSUE}/lock", None, NAMED, "Delete lock for issue 7 in repo acme/site"),
        (
            f"delete {ISSUE}",
            "Remove an issue from a repository",
            NAMED,
            "Remove issue 7 from repository acme/site",
        ),
        ("delete /addresses/{sid}.json", None, {"sid": "AD1"}, "Delete address AD1"),
        (
            "post /payments",
            None,
            {"body": {"a": True, "b": "x", "c": "y", "to": {"name": "Sample"}, "amount": 5}},
            "Create payment: b x, c y, to name Sample, amount 5 and 1 more",
        ),
    ],
)
def test_an_operation_is_named_by_its_title_or_its_path(request_line, title, arguments, summary):
    method, path = request_line.split()
    operation = {"operationId": "it", "summary": title, **json_body({"type": "object"})}

    tool = Operations(document({path: {method: operation}}), "").tool("it")

    assert describe(tool, arguments) == summary


@pytest.mark.parametrize(
    ("name", "arguments", "summary"),
    [
        ("refund_order", {"order_id": 1002, "cents": 300}, "Refund order 1002: 300 cents"),
        ("pay", {"invoice_id": "in_9", "amount": 12}, "Pay invoice in_9: amount 12"),
        ("pay", {"to": "Sample Ltd", "amount": 12}, 'Pay: to "Sample Ltd", amount 12'),
        ("writeFile", {"path": "/a/b.txt", "content": ""}, 'Write file /a/b.txt: content ""'),
        ("create_entities", {"entities": [{"name": "Ada"}]}, "Create entities: entities [Ada]"),
        ("결제", {"금액": 5}, "결제: 금액 5"),
        ("say", {"text": "word " * 99}, f'Say: text "{"word " * 10}…"'),
    ],
)
def test_an_mcp_tool_is_named_by_its_name(name, arguments, summary):
    tool = definition({"name": name, "inputSchema": {"type": "object"}})

    assert describe(tool, arguments) == summary


def summary_of(ops, **body):
    held = ops.call("shop_update", id=1, body=body)
    return ops.gate.look(ops.owner, held["proposal_id"]).summary


def test_the_order_of_the_arguments_makes_no_difference(ops, orders):
    assert summary_of(ops, state=None, city="Bergen") == "Update order 1: city Bergen, state null"


def test_a_secret_is_masked_before_it_is_cut(ops, orders):
    summary = summary_of(ops, password="hunter2 " * 20)

    assert summary == 'Update order 1: password "[secret, 160 characters]"'


def test_an_admins_wording_is_used_if_the_call_has_its_values(ops, orders):
    ops.cli("connection", "tool", "shop", "update", "--summary", "Send {id} to {body.city}")

    assert summary_of(ops, city="Bergen") == "Send 1 to Bergen"
    assert summary_of(ops, state="sent") == "Update order 1: state sent"


def test_a_wordings_own_fallback_is_not_quoted(ops, orders):
    wording = "Send {id} to {body.city || 'the usual place'}"
    ops.cli("connection", "tool", "shop", "update", "--summary", wording)

    assert summary_of(ops, state="sent") == "Send 1 to the usual place"
    assert summary_of(ops, city="New York") == 'Send 1 to "New York"'
