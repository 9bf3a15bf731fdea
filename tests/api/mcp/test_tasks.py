import json
from unittest.mock import patch

import pytest

from greenroom.base.errors import Busy
from tests.harness.http import Client

TASKS = {"extensions": {"io.modelcontextprotocol/tasks": {}}}
METHODS = ["tasks/get", "tasks/update", "tasks/cancel"]


def call(client, name="write_note", **arguments):
    params = {"name": name, "arguments": arguments}
    return client.modern("tools/call", params, capabilities=TASKS).json["result"]


def ask(client, task, method="tasks/get"):
    return client.modern(method, {"taskId": task["taskId"]}, capabilities=TASKS).json


def refusal(task):
    assert (task["status"], task["result"]["isError"]) == ("completed", True)
    return json.loads(task["result"]["content"][0]["text"])


@pytest.fixture
def task(client):
    return call(client, text="hello")


def test_a_pending_proposal_is_a_task_that_completes_with_the_tools_result(
    world, owner, client, task
):
    assert (task["resultType"], task["status"], task["ttlMs"]) == ("task", "working", None)
    assert ask(client, task)["result"] == task | {"resultType": "complete"}
    world.clock.advance(minutes=1)
    world.gate.approve(owner, task["taskId"], {"text": "hi"})
    done = ask(client, task)["result"]
    assert (done["createdAt"], done["lastUpdatedAt"]) == (task["createdAt"], "2031-03-04T12:01:00Z")
    result = done["result"]["structuredContent"]
    assert (done["status"], result["ok"], result["proposal_status"]) == (
        "completed",
        True,
        "executed",
    )
    assert '"hi"' in result["next_step"]


def test_a_task_works_until_the_approved_effect_has_happened(world, owner, client):
    world.app.workspaces.set_policy(owner, "strict")
    task = call(client, "post_note")
    world.gate.approve(owner, task["taskId"])
    assert ask(client, task)["result"]["status"] == "working"
    world.run_jobs(seconds=1)
    assert ask(client, task)["result"]["status"] == "completed"


def test_an_outage_does_not_complete_a_task_with_an_error(world, owner, client, task):
    world.gate.approve(owner, task["taskId"])

    with patch.object(type(world.gate), "admit", side_effect=Busy):
        reply = client.modern("tasks/get", {"taskId": task["taskId"]}, capabilities=TASKS)

    assert reply.status == 503
    assert ask(client, task)["result"]["result"]["structuredContent"]["ok"]


def test_a_rejection_completes_the_task_with_its_reason(world, owner, client, task):
    world.gate.reject(owner, task["taskId"], "Too curt.")
    body = refusal(ask(client, task)["result"])
    assert (body["code"], body["details"]["reason"]) == ("rejected", "Too curt.")


def test_an_overdue_proposal_completes_the_task_although_its_timer_is_late(world, client, task):
    world.clock.advance(hours=25)
    assert refusal(ask(client, task)["result"])["code"] == "expired"


def test_cancelling_withdraws_the_proposal_and_can_be_repeated(client, task):
    for _ in range(2):
        assert set(ask(client, task, "tasks/cancel")["result"]) == {"resultType", "_meta"}
    assert ask(client, task)["result"]["status"] == "cancelled"
    assert client.tool("get_proposal", proposal_id=task["taskId"]).json["status"] == "expired"


def test_cancelling_or_updating_does_not_undo_a_verdict(world, owner, client, task):
    world.gate.approve(owner, task["taskId"])
    for method in ("tasks/cancel", "tasks/update"):
        assert ask(client, task, method)["result"]["resultType"] == "complete"
    assert ask(client, task)["result"]["result"]["isError"] is False


def test_a_repeated_call_gets_the_same_task(client, task):
    assert call(client, text="hello") == task


def test_only_a_pending_proposal_becomes_a_task(client):
    for result in (call(client, "like"), call(client, text="x", dry_run=True), call(client)):
        assert result["resultType"] == "complete"


def test_a_client_without_the_extension_never_meets_a_task(client, task):
    params = {"name": "write_note", "arguments": {"text": "hello"}}
    result = client.modern("tools/call", params).json["result"]
    assert result["structuredContent"]["proposal_status"] == "pending"
    for method in METHODS:
        reply = client.modern(method, {"taskId": task["taskId"]})
        assert (reply.status, reply.json["error"]["code"]) == (400, -32021)
        assert reply.json["error"]["data"] == {"requiredCapabilities": TASKS}
        assert client.rpc(method, {"taskId": task["taskId"]}).json["error"]["code"] == -32601


def test_another_tokens_task_looks_like_one_that_does_not_exist(world, owner, client, task):
    other = Client(world.app, world.token(owner))
    for method in METHODS:
        hidden, unknown = ask(other, task, method), ask(client, {"taskId": "nope"}, method)
        assert (hidden, hidden["error"]["code"]) == (unknown, -32602)
    assert ask(client, task)["result"]["status"] == "working"


def test_the_name_header_must_repeat_the_task_id(client, task):
    params, headers = {"taskId": task["taskId"]}, {"mcp-name": "other"}
    reply = client.modern("tasks/get", params, capabilities=TASKS, headers=headers)
    assert (reply.status, reply.json["error"]["code"]) == (400, -32020)
