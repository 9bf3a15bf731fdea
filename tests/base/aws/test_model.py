"""The real botocore client, which checks each request against the API model, on a stand-in."""

import json

import pytest

from greenroom import Refusal
from greenroom.base.aws.clients import Aws
from greenroom.base.aws.model import Model
from greenroom.base.clock import Clock
from greenroom.base.config import Config
from greenroom.cli.local.model_bridge import model_bridge
from tests.harness.model_server import SILENCE, answer

SCHEMA = {"type": "object", "properties": {"title": {"type": "string", "maxLength": 5000}}}


def ask(endpoint, model="some.model", seconds=5):
    config = Config("table", region="us-east-1", model=model, model_endpoint=endpoint)
    return Model(Aws(config, Clock())).ask("Name it.", "A round", SCHEMA, seconds)


def text_reply(stop):
    message = {"role": "assistant", "content": [{"text": '{"title": "Just text"}'}]}
    return 200, {"output": {"message": message}, "stopReason": stop}


def test_the_answer_comes_through_a_tool_and_thinking_is_skipped(server):
    server.replies = [answer({"title": "Named"})]
    assert ask(server.url) == {"title": "Named"}
    [request] = server.requests
    assert request["path"] == "/model/some.model/converse"
    assert request["toolConfig"]["tools"][0]["toolSpec"]["inputSchema"] == {"json": SCHEMA}
    assert "temperature" not in request["inferenceConfig"]


FAILURES = {
    "a refusal": text_reply("content_filtered"),
    "plain text": text_reply("end_turn"),
    "truncation": answer({"title": "Cut sh"}, stop="max_tokens"),
    "throttling": (429, {"__type": "ThrottlingException"}),
    "an outage": (503, {"__type": "ServiceUnavailableException"}),
    "no object": answer(["Named"]),
    "no JSON": (200, b"<html>"),
    "another shape": (200, {"output": {"message": "Named"}, "stopReason": "tool_use"}),
    "silence": SILENCE,
}


@pytest.mark.parametrize("failure", FAILURES)
def test_a_failure_is_no_answer_and_is_not_paid_for_again(server, failure):
    server.replies = [FAILURES[failure]]
    assert ask(server.url, seconds=1) is None
    assert len(server.requests) == 1


def test_the_emulators_canned_text_is_no_answer(emulator_endpoint):
    assert ask(emulator_endpoint, "anthropic.claude-3-haiku-20240307-v1:0") is None


def chat(content, finish="stop"):
    return 200, {"choices": [{"message": {"content": content}, "finish_reason": finish}]}


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (chat(json.dumps({"title": "이름"})), {"title": "이름"}),
        (chat('{"title": "Cut"}', finish="length"), None),
        (chat("Sure! Here is a title."), None),
        ((500, {}), None),
    ],
)
def test_the_bridge_passes_on_only_a_complete_answer(server, reply, expected):
    server.replies = [(200, {"data": [{"id": "org/tiny"}]}), reply]
    with model_bridge(f"{server.url}/v1/") as (endpoint, model):
        assert ask(endpoint, model) == expected
    request = server.requests[1]
    assert (request["path"], request["model"]) == ("/v1/chat/completions", "org/tiny")
    assert request["response_format"]["json_schema"]["schema"]["properties"] == {
        "title": {"type": "string"}
    }


def test_the_bridge_does_not_start_without_a_model(server):
    server.replies = [(200, {"data": []})]
    with pytest.raises(Refusal, match="lists no model"), model_bridge(server.url):
        pass
