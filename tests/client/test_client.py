"""Both clients over real HTTP. Their clock is the stack's, so waiting takes no time."""

import asyncio
import json
import subprocess
import sys
from types import SimpleNamespace

import pytest

from greenroom.client import AsyncClient, Client, Outcome, Refusal, clients
from tests.harness import http
from tests.harness.served import served

NOTE = {"text": "Hello"}
THROTTLED = http.Reply(503, {}, b'{"message": "Service Unavailable"}')


class Awaited:
    """An `AsyncClient` with the blocking one's methods."""

    def __init__(self, *settings, **options):
        self._runner, self._client = asyncio.Runner(), AsyncClient(*settings, **options)

    def __getattr__(self, method):
        return lambda *a, **k: self._runner.run(getattr(self._client, method)(*a, **k))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.aclose()
        self._runner.close()


class Desk:
    """`script` holds what happens to the next requests; the rest are simply answered."""

    def __init__(self, world, kind):
        self.world, self.kind, self.script, self.paths = world, kind, [], []
        self.owner = world.workspace("desk", ["notes"])
        self.stack = http.Client(world.app)

    def answer(self, method, path, body, headers):
        self.paths.append(path.rpartition("/")[2])
        step = self.script.pop(0) if self.script else lambda serve: serve()
        return step(lambda: self.stack.request(method, path, body=body, headers=headers))

    def client(self, retry_for=120, **token):
        return self.kind(self.url, self.world.token(self.owner, **token), retry_for=retry_for)

    def decides_at_poll(self, number, verdict):
        def decide(serve):
            [proposal] = self.world.call(self.owner, "list_inbox")
            verdict(self.world.gate, self.owner, proposal["id"])
            return serve()

        self.script = [*[lambda serve: serve()] * number, decide]

    def likes(self):
        return self.world.call(self.owner, "read_note")["likes"]


@pytest.fixture(params=[Client, Awaited], ids=["blocking", "async"])
def desk(request, world, monkeypatch):
    async def sleep(seconds):
        world.clock.sleep(seconds)

    time = SimpleNamespace(monotonic=lambda: world.clock.now().timestamp(), sleep=world.clock.sleep)
    monkeypatch.setattr(clients, "time", time)
    monkeypatch.setattr(clients, "asyncio", SimpleNamespace(sleep=sleep))
    desk = Desk(world, request.param)
    with served(desk.answer) as desk.url:
        yield desk


def test_a_read_a_routine_write_and_a_dry_run_take_one_request_each(desk):
    with desk.client() as client:
        liked = client.call("like", wait=60)
        assert (liked.status, liked.result) == ("executed", {"ok": True, "likes": 1, "title": None})
        assert client.call("list_inbox") == Outcome("executed", [])
        previewed = client.call("write_note", NOTE | {"dry_run": True})
    assert (previewed.status, previewed.result["changes"][0]["after"]) == ("previewed", "Hello")
    assert len(desk.paths) == 3


def test_it_waits_by_long_polling_and_reports_an_edit_even_when_repeated(desk):
    desk.decides_at_poll(4, lambda gate, *which: gate.approve(*which, {"text": "Hi"}))
    started = desk.world.clock.now()
    with desk.client() as client:
        outcome = client.call("write_note", NOTE, wait=3600, key="ticket-1")
        assert (desk.world.clock.now() - started).seconds == 60
        assert client.call("write_note", NOTE, key="ticket-1") == outcome
    assert (outcome.status, outcome.result["ok"]) == ("executed", True)
    assert json.loads(str(outcome))["edits"] == {"text": {"before": "Hello", "after": "Hi"}}


def test_a_rejection_is_an_outcome_also_when_the_call_is_repeated(desk):
    desk.decides_at_poll(1, lambda gate, *which: gate.reject(*which, "Not today."))
    with desk.client() as client:
        outcomes = [client.call("write_note", NOTE, wait=60, key="k") for _ in range(2)]
    assert [(each.status, each.reason) for each in outcomes] == [("rejected", "Not today.")] * 2


def test_a_wait_that_ends_first_leaves_a_proposal_for_another_client(desk):
    with desk.client() as first, desk.client() as second:
        desk.world.app.workspaces.set_policy(desk.owner, "strict")
        asked = first.call("post_note", wait=30)
        assert (asked.status, asked.ended) == ("pending", False)
        desk.world.gate.approve(desk.owner, asked.proposal_id)
        assert second.outcome(asked.proposal_id, wait=5).status == "approved"
        desk.world.run_jobs()
        assert second.outcome(asked.proposal_id, wait=5).status == "executed"


def test_a_refusal_raises_and_is_not_retried(desk):
    with desk.client() as client, pytest.raises(Refusal, match="times") as refused:
        client.call("like", {"times": 10})
    assert (refused.value.code, len(desk.paths)) == ("invalid_input", 1)


def test_a_lost_reply_and_a_throttled_function_are_retried_with_the_same_key(desk):
    desk.script = [lambda serve: serve() and None, lambda _: THROTTLED]
    with desk.client() as client:
        assert client.call("like").result["likes"] == 1
        assert client.call("like").result["likes"] == 2
    assert desk.likes() == 2


def test_the_rate_limit_is_waited_out(desk):
    with desk.client(rate_limit=1) as client:
        assert [client.call("like").result["likes"] for _ in range(3)] == [1, 2, 3]
    assert len(desk.paths) == 5


def test_giving_up_hands_back_the_key(desk):
    desk.script = [lambda serve: serve() and None, *[lambda _: THROTTLED] * 9]
    with desk.client(retry_for=5) as client:
        with pytest.raises(Refusal, match="answered 503") as refused:
            client.call("like")
        desk.script.clear()
        client.call("like", key=refused.value.details["key"])
    assert desk.likes() == 1


def test_an_address_is_taken_as_people_have_it_and_a_wrong_one_is_named(desk):
    token = desk.world.token(desk.owner)
    with desk.kind(f"{desk.url}/mcp/", f"{token}\n") as client:
        assert client.call("like", key="주문 1").status == "executed"
        desk.script = [lambda _: http.Reply(200, {}, b"<html>")]
        with pytest.raises(Refusal, match="not as Greenroom does"):
            client.call("like")
    with pytest.raises(Refusal, match="https://"):
        desk.kind("example.com", token)


def test_importing_it_loads_nothing_of_the_server():
    program = "import sys; from greenroom import client; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "greenroom.client" in loaded
    assert {"botocore", "boto3", "aws_lambda_powertools", "pydantic"}.isdisjoint(loaded)
