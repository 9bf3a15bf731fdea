"""An emulated AWS account, to which the SAM CLI deploys what `make build` built."""

import io
import json
import os
import socket
import subprocess
from contextlib import contextmanager, redirect_stdout
from functools import partial
from pathlib import Path
from unittest.mock import patch

import httpx

from greenroom.base.aws.clients import Aws
from greenroom.base.aws.stack import account_config
from greenroom.base.clock import Clock
from greenroom.cli.main import main
from tests.harness.running import Dev

ROOT = Path(__file__).parents[3]
BUILD = ROOT / ".aws-sam/build"
TOOLS = ROOT / ".tools"
STACK = "greenroom"


class Cloud:
    call, post = Dev.call, Dev.post

    def __init__(self, endpoint, folder):
        self.endpoint, self.folder = endpoint, folder
        # The emulator imports each service on its first call, which is slow on a busy machine.
        self.client = partial(Aws(account_config(STACK), Clock()).client, read_timeout=60)
        self.operator = self._operator()

    def sam(self, *words):
        command = [TOOLS / "sam/bin/sam", *words, "--region", "us-east-1"]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=240)
        assert done.returncode == 0, done.stdout + done.stderr

    def deploy(self, *parameters, build=BUILD):
        files = [
            "--template-file",
            build / "template.yaml",
            "--config-file",
            ROOT / "samconfig.toml",
        ]
        options = [*files, "--no-confirm-changeset"]
        # The emulator's Bedrock has only canned answers.
        self.sam("deploy", *options, "--parameter-overrides", 'BedrockModel=""', *parameters)
        [stack] = self.client("cloudformation").describe_stacks(StackName=STACK)["Stacks"]
        self.outputs = {each["OutputKey"]: each["OutputValue"] for each in stack["Outputs"]}
        self.url = self.http.base_url = self.outputs["Url"]

    def function(self, name):
        where = {"StackName": STACK, "LogicalResourceId": name}
        found = self.client("cloudformation").describe_stack_resource(**where)
        physical = found["StackResourceDetail"]["PhysicalResourceId"]
        return self.client("lambda").get_function_configuration(FunctionName=physical)

    def cli(self, *words, administrator=False, stdin=""):
        """Run a command that must succeed, with no more than the guide's IAM policy allows."""
        with (
            patch.dict(os.environ, {} if administrator else self.operator),
            patch("sys.stdin", io.StringIO(stdin)),
            redirect_stdout(io.StringIO()) as printed,
        ):
            status = main([*map(str, words), "--stack", STACK, "--json"])
        assert status == 0, printed.getvalue()
        return json.loads(printed.getvalue())

    def _operator(self):
        iam, user = self.client("iam"), {"UserName": "operator"}
        iam.create_user(**user)
        document = (ROOT / "docs/cli-policy.json").read_text()
        policy = iam.create_policy(PolicyName="greenroom-cli", PolicyDocument=document)
        iam.attach_user_policy(**user, PolicyArn=policy["Policy"]["Arn"])
        key = iam.create_access_key(**user)["AccessKey"]
        return {
            "AWS_ACCESS_KEY_ID": key["AccessKeyId"],
            "AWS_SECRET_ACCESS_KEY": key["SecretAccessKey"],
        }


@contextmanager
def running_cloud(folder):
    assert (TOOLS / "cloud").exists(), "Run these tests with `make rehearsal`."
    command = [TOOLS / "cloud/bin/python", "-P", Path(__file__).with_name("cloud_server.py")]
    with (
        (folder / "cloud.log").open("w") as log,
        subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            start_new_session=True,
            env={"TMPDIR": str(folder), "AWS_EC2_METADATA_DISABLED": "true"},
        ) as server,
    ):
        endpoint = server.stdout.readline().strip()
        assert endpoint, f"The emulator did not start: see {log.name}"
        environment = {"AWS_ENDPOINT_URL": endpoint, "no_proxy": "*", "SAM_CLI_POLL_DELAY": "0.5"}
        with (
            patch.dict(os.environ, environment),
            patch("socket.getaddrinfo", _on_loopback(socket.getaddrinfo)),
            httpx.Client(timeout=30, trust_env=False) as http,
        ):
            cloud = Cloud(endpoint, folder)
            cloud.http = http
            yield cloud


def _on_loopback(resolve):
    """The API's host ends in .localhost, which not every system resolves."""
    return lambda host, *more, **options: resolve(
        "127.0.0.1" if str(host).endswith(".localhost") else host, *more, **options
    )
