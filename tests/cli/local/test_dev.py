"""`greenroom dev` as a process: starting, stopping, dying and starting again."""

import json
import os
import re
import signal
import subprocess
from dataclasses import replace

import httpx
import pytest

from greenroom.base.aws.clients import Aws, AwsError
from greenroom.base.clock import Clock
from tests.cli.local.processes import emulator_of, kill, refused_start
from tests.harness.running import eventually, running_dev


def printed_token(dev):
    return re.search(r"grn_\w+", dev.printed)[0]


def test_the_printed_curl_line_works_when_pasted(dev):
    [line] = re.findall(r"^curl .*", dev.printed, re.MULTILINE)
    board = json.loads(subprocess.check_output(line, shell=True))
    assert (board["channel"]["id"], len(board["challenges"])) == ("demo", 5)


def test_the_welcome_is_short_and_ends_with_a_link_to_the_waiting_proposal(dev):
    lines = dev.printed.splitlines()

    assert len(lines) <= 12
    assert re.fullmatch(rf"{dev.url}/#login=[\w-]+/demo-shop/review", lines[-1])


def test_a_second_run_cannot_have_the_folder_or_the_port(dev, tmp_path):
    assert "Another `greenroom dev` is using" in refused_start("--port", "0", "--data", dev.data)
    port = dev.url.rpartition(":")[2]
    assert f"port {port}: Address already" in refused_start("--port", port, "--data", tmp_path)
    assert dev.http.get("/api/health").status_code == 200


def test_a_web_page_cannot_use_the_emulator(emulator_endpoint):
    headers = {"Origin": "https://page.example", "Authorization": "Credential=test/"}
    assert httpx.post(emulator_endpoint, headers=headers, trust_env=False).status_code == 403


@pytest.mark.parametrize("key", ["test", "0" * 32])
def test_the_emulator_and_the_connections_function_refuse_any_other_key(dev, key):
    stranger = Aws(replace(dev.app.config, credentials=(key, "test", None)), Clock())
    calls = [
        ("dynamodb", "list_tables", {}),
        ("ssm", "get_parameters_by_path", {"Path": "/greenroom"}),
        ("sqs", "list_queues", {}),
        ("lambda", "invoke", {"FunctionName": "greenroom", "Payload": "{}"}),
    ]

    for service, operation, request in calls:
        dev.app.aws.call(service, operation, **request)
        with pytest.raises(AwsError) as refused:
            stranger.call(service, operation, **request)
        assert refused.value.status == 403


def test_the_key_and_the_data_are_private_even_in_a_folder_that_is_not(tmp_path):
    tmp_path.chmod(0o755)
    (tmp_path / "environment.json").touch(mode=0o644)

    with running_dev(tmp_path, "--no-demo") as dev:
        key = dev.cli("env")["AWS_ACCESS_KEY_ID"]
        assert key not in subprocess.check_output(["ps", "-ww", str(emulator_of(dev))], text=True)

    holders = [file.name for file in tmp_path.iterdir() if key.encode() in file.read_bytes()]
    assert holders == ["environment.json"]
    for name in "environment.json", "data.sqlite":
        assert (tmp_path / name).stat().st_mode & 0o777 == 0o600


def test_data_and_a_running_vote_survive_a_hard_kill_and_then_a_clean_stop(tmp_path):
    with running_dev(tmp_path) as dev:
        token = printed_token(dev)
        ideas = [idea["id"] for idea in dev.call(token, "get_board")["challenges"]]
        dev.call(token, "open_vote", challengeIds=ideas, durationSeconds=10)
        kill(dev, emulator_of(dev))

    with running_dev(tmp_path) as dev:
        assert "grn_" not in dev.printed
        assert dev.printed.endswith("/demo-shop/review\n")
        eventually(lambda: dev.call(token, "get_board")["session"]["phase"] == "ready", pause=0.5)
        dev.call(token, "set_round_name", name="Last words")
        dev.process.send_signal(signal.SIGINT)
        assert dev.process.wait(20) == 0

    assert b"Last words" in (tmp_path / "data.sqlite").read_bytes()


def test_the_shells_aws_settings_are_ignored_and_a_dead_emulator_ends_the_run(tmp_path, capfd):
    # Nothing listens on port 9, so the run fails if it follows any of these.
    shell = dict.fromkeys(["AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_SSM"], "http://127.0.0.1:9")
    shell |= {"AWS_PROFILE": "missing", "http_proxy": "http://127.0.0.1:9", "no_proxy": ""}
    with running_dev(tmp_path, "--no-demo", env=shell) as dev:
        assert dev.cli("workspace", "list", env=os.environ | shell) == []
        os.kill(emulator_of(dev), signal.SIGKILL)
        assert dev.process.wait(20) == 1
    assert "The emulator stopped" in capfd.readouterr().err
