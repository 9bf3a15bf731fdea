"""Following one write through the log's rows, the log lines and the upstream's own requests."""

import json

import pytest

from greenroom.gate.audit.verification import verify
from tests.harness.http import Client

TRACE = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"
OTHER = TRACE.replace("0af7", "1234")
WRITE = {"path": "a.txt", "content": "two\n"}


@pytest.fixture
def agent(ops):
    token = ops.world.token(ops.owner, name="scribe", sponsor="ana@example.com")
    return Client(ops.world.app, token, {"traceparent": TRACE})


def rows_of(ops, held):
    return [row for row in ops.world.audit(ops.owner) if row.proposal_id == held["proposal_id"]]


@pytest.mark.parametrize(("effect", "by"), [("review", "owner"), ("auto_approve", "policy")])
def test_rows_name_the_token_its_sponsor_and_the_connection(
    ops, files, agent, monkeypatch, effect, by
):
    ops.set_policy(f"{{name: all, effect: {effect}}}")
    ops.work_while_waiting(monkeypatch)
    held = agent.tool("files_write", **WRITE).json
    if effect == "review":
        ops.approve(held)
    assert ops.ending(held) == "executed"

    rows, token = rows_of(ops, held), ops.world.app.tokens.list(ops.owner)
    [id] = [each.id for each in token if each.name == "scribe"]
    assert {(r.token_id, r.sponsor, r.connection) for r in rows} == {
        (id, "ana@example.com", "files")
    }
    assert [row.actor for row in rows] == ["agent:scribe", by, by]
    assert verify(ops.gate.view(ops.owner)).ok


def test_a_failed_send_is_logged_under_its_approver_and_stays_erasable(ops, orders, agent):
    orders.script.append((400, {}, b"Ana lives in Oslo"))
    ops.approve(held := agent.tool("shop_delete", id=1).json)
    assert ops.ending(held) == "upstream_error"
    last = rows_of(ops, held)[-1]
    assert (last.actor, last.via, last.reason[:7]) == ("owner", "worker", "sealed:")


def test_each_step_names_its_own_connection(ops, files, orders, agent):
    steps = [
        {"tool": "files_write", "arguments": WRITE},
        {"tool": "shop_delete", "arguments": {"id": 1}},
    ]
    ops.approve(held := agent.tool("propose_changes", title="Both", steps=steps).json)
    assert ops.ending(held) == "executed"
    sent = [row for row in rows_of(ops, held) if row.transition == "step_executed"]
    assert [(row.connection, row.actor) for row in sent] == [("files", "owner"), ("shop", "owner")]


def test_a_persons_own_write_and_administration_name_their_connection(ops, files, monkeypatch):
    ops.work_while_waiting(monkeypatch)
    ops.world.call(ops.owner, "files_write", **WRITE)
    ops.world.run_jobs()
    ops.cli("connection", "tool", "files", "write", "--timeout", 9)
    ops.cli("connection", "remove", "files", "--yes")

    rows = ops.world.audit(ops.owner)[-4:]
    assert {(row.actor, row.connection) for row in rows} == {("owner", "files")}
    assert "timeout from unset to 9" in rows[2].reason


def test_a_trace_reaches_an_api_with_the_preview_and_the_later_send(ops, orders, agent, capsys):
    orders.received.clear()
    held = agent.tool("shop_update", id=1, body={"state": "sent"}).json
    assert json.loads(capsys.readouterr().out.splitlines()[-1])["traceparent"] == TRACE
    assert [each.headers["traceparent"] for each in orders.received] == [TRACE]
    ops.approve(held)
    orders.received.clear()

    assert ops.ending(held) == "executed"
    assert {(each.method, each.headers["traceparent"]) for each in orders.received} == {
        ("GET", TRACE),
        ("PATCH", TRACE),
    }


@pytest.mark.parametrize(
    ("sent", "passed"),
    [(OTHER, OTHER), (f"{OTHER}\n", TRACE), ("00-" + "0" * 32 + TRACE[35:], TRACE), (7, TRACE)],
)
def test_a_valid_trace_in_meta_wins_and_reaches_an_mcp_server(files, agent, capsys, sent, passed):
    call = {"name": "files_read", "arguments": {"path": "a.txt"}, "_meta": {"traceparent": sent}}
    agent.rpc("tools/call", call)
    assert files.calls[-1]["_meta"]["traceparent"] == passed
    assert json.loads(capsys.readouterr().out.splitlines()[-1])["traceparent"] == passed
