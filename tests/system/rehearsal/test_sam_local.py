"""As much of `sam local invoke` as runs without a container."""

import json

from tests.system.rehearsal.cloud import ROOT
from tests.system.rehearsal.runtime import lambda_runtime


def test_a_built_function_answers_a_sample_event_from_the_local_stack(dev):
    dev.cli("workspace", "create", "sample", "--pack", "board")
    token = dev.cli("token", "issue", "sample")["token"]
    event = (ROOT / "events/mcp-tools-call.json").read_text().replace("TOKEN", token)

    with lambda_runtime("McpFunction", dev.cli("env", "--sam")["Parameters"]) as invoke:
        result = json.loads(invoke(json.loads(event))["body"])["result"]
    assert result["structuredContent"]["channel"]["id"] == "sample"
