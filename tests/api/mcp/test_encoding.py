"""What is encoded by hand for speed says the same as the general way."""

import json
from types import SimpleNamespace

import pytest
from aws_lambda_powertools.metrics import EphemeralMetrics

from greenroom.api.mcp import results
from greenroom.base import telemetry


@pytest.mark.parametrize("result", [{}, {"a": ['"%b\\\n', "한글", None]}, [1], "100%", None])
def test_a_result_is_the_same_when_both_halves_share_one_encoding(result):
    assert json.loads(results.encoded(result)) == results.succeeded(result)


def test_the_log_line_has_its_metrics_as_powertools_writes_them(capsys):
    with telemetry.Invocation("mcp", SimpleNamespace(aws_request_id="1")):
        telemetry.note(tool='100%d "sure"')
        telemetry.count("ToolCalls")
        telemetry.count("ToolCalls")
    line = json.loads(capsys.readouterr().out)

    facts = {"level": "INFO", "message": "Handled", "request_id": "1", "tool": '100%d "sure"'}
    expected = EphemeralMetrics(namespace="Greenroom").serialize_metric_set(
        {"Invocations": {"Unit": "Count", "Value": 1}, "ToolCalls": {"Unit": "Count", "Value": 2}},
        {"service": line["service"], "function": "mcp"},
        facts | {"duration_ms": line["duration_ms"]},
    )
    assert line["_aws"].pop("Timestamp") == pytest.approx(expected["_aws"].pop("Timestamp"), 1e-3)
    assert line == expected
