"""`doctor` against the real handlers behind a loopback server, on a clock that it moves itself."""

import json
import os
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from unittest.mock import patch

import pytest
from botocore.stub import Stubber

from greenroom.base.aws.account import Account
from greenroom.cli.local.folder import DataFolder
from greenroom.cli.local.loopback import address, listen
from greenroom.cli.main import main
from greenroom.cli.operations import doctor
from greenroom.cli.operations.doctor import examine
from tests.harness.http import Client
from tests.harness.world import FakeClock, World


class Stack(FakeClock):
    """While the doctor sleeps, its worker runs, `lag` seconds behind."""

    lag, schedules, renamed = 0, True, {}

    def start(self, config):
        self.world = World(config, FakeClock())
        self.client = Client(self.world.app)
        self.app = World(config, self).app

    def now(self):
        return self.world.clock.now()

    def sleep(self, seconds):
        self.world.clock.sleep(seconds)
        for alarm in self.world.alarms():
            if self.schedules:
                self.world.app.timers.set(alarm)
            if alarm.due_at / 1000 + self.lag <= self.now().timestamp():
                self.world.deliver(alarm)

    def troubles(self, deployed=False):
        findings = list(examine(self.app, deployed=deployed))
        assert self.app.workspaces.addresses() == []
        return {each.check: (each.status, each.detail) for each in findings if each.status != "ok"}


@pytest.fixture
def stack(emulator_config):
    stack = Stack()

    class Gateway(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            headers = {name.lower(): value for name, value in self.headers.items()}
            reply = stack.client.request(self.command, self.path, body=body, headers=headers)
            self.send_response_only(reply.status)
            for name, value in reply.headers.items():
                self.send_header(stack.renamed.get(name.lower(), name), value)
            self.end_headers()
            self.wfile.write(reply.content)

        do_GET = do_POST

    with HTTPServer(("127.0.0.1", 0), Gateway) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        stack.start(replace(emulator_config, url=f"http://127.0.0.1:{server.server_port}"))
        yield stack
        server.shutdown()


def test_a_healthy_stack_passes_and_is_left_as_it_was(stack, everything):
    assert stack.troubles() == {}
    assert everything() == []


def test_a_new_accounts_quota_and_another_version_are_warnings(stack, monkeypatch):
    monkeypatch.setattr(Account, "concurrency_quota", lambda _: 10)
    monkeypatch.setattr(doctor, "VERSION", "9.0.0")

    troubles = stack.troubles(deployed=True)

    assert (troubles["api"][0], troubles["concurrency"][0]) == ("warning", "warning")
    assert "this command line is 9.0.0" in troubles["api"][1]
    assert "10 functions at once" in troubles["concurrency"][1]


def test_what_works_but_not_well_is_a_warning(stack, monkeypatch):
    monkeypatch.setattr(Account, "concurrency_quota", lambda _: 1000)
    stack.lag, stack.renamed = 5, {"www-authenticate": "x-amzn-Remapped-WWW-Authenticate"}
    aws = stack.app.aws
    aws.client("sqs").send_message(QueueUrl=f"{aws.config.queue_url}-dead", MessageBody="{}")

    assert stack.troubles(deployed=True) == {
        "table": ("warning", "Point-in-time recovery is off."),
        "dead letters": ("warning", "The dead-letter queue holds 1. The worker's log says why."),
        "authentication": ("warning", "The gateway renames or drops WWW-Authenticate."),
        "timer": ("warning", "A vote closed itself 5.00 s after its deadline."),
    }


def test_a_dead_worker_fails(stack):
    stack.sleep = lambda _: stack.world.clock.advance(seconds=30)
    assert stack.troubles() == {
        "timer": ("failed", "A vote did not close itself. Read the worker's log.")
    }


def test_a_worker_that_cannot_schedule_fails_though_short_timers_work(stack):
    stack.schedules = False
    assert "set no schedule" in stack.troubles()["timer"][1]


def test_a_model_that_only_falls_back_fails(stack):
    stack.app.config = replace(stack.app.config, model="some-model")
    assert stack.troubles()["model"][0] == "failed"


@pytest.mark.parametrize(
    ("agreement", "status", "said"),
    [
        ("AVAILABLE", "ok", "is enabled"),
        ("PENDING", "warning", "pending"),
        ("NOT_AVAILABLE", "failed", "aws-marketplace:Subscribe"),
    ],
)
def test_bedrocks_refusal_is_explained(stack, agreement, status, said):
    stack.app.config = replace(stack.app.config, model="us.anthropic.made-up")
    reply = {
        "modelId": "anthropic.made-up",
        "agreementAvailability": {"status": agreement},
        "authorizationStatus": "AUTHORIZED",
        "entitlementAvailability": "AVAILABLE",
        "regionAvailability": "AVAILABLE",
    }
    with Stubber(stack.app.aws.client("bedrock")) as bedrock:
        bedrock.add_response(
            "get_foundation_model_availability", reply, {"modelId": reply["modelId"]}
        )
        found = next(it for it in examine(stack.app, deployed=True) if it.check == "model access")
    assert (found.status, said in found.detail) == (status, True)


def test_an_api_that_is_down_fails_the_command(emulator_environment, tmp_path, capsys):
    with listen(0) as closed:
        url = address(closed)
    with (
        patch.dict(os.environ),
        DataFolder(tmp_path).publishing(emulator_environment | {"GREENROOM_URL": url}),
    ):
        assert main(["doctor", "--json", "--data", str(tmp_path)]) == 1
    printed = capsys.readouterr()
    assert "Cannot reach" in json.loads(printed.out)["checks"][0]["detail"]
    assert printed.err == "Error: These checks failed: api.\n"
