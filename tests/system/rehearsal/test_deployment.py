"""template.yaml itself, deployed with `sam deploy`. The last test deletes the shared stack."""

import json
import shutil
from types import SimpleNamespace

import pytest
from botocore.exceptions import ClientError

from greenroom.base.aws.clients import Aws
from greenroom.base.clock import Clock
from greenroom.base.config import Config
from greenroom.upstream.messages import Discover, ForgetCredential, KeepCredential, Target, packed
from greenroom.upstream.remote import RemoteUpstream
from tests.harness.http import event, message
from tests.harness.running import eventually
from tests.system.rehearsal.cloud import BUILD, running_cloud
from tests.system.rehearsal.journeys import await_close, open_vote, over_mcp, play_round, sign_in
from tests.system.rehearsal.runtime import lambda_runtime
from tests.upstream.connected import Connected
from tests.upstream.fakes import Mcp, serving

SENDER = "team@brand.example"
# Too long for an SQS delay alone, so it needs a schedule to fire.
LONG_VOTE_SECONDS = 190


@pytest.fixture(scope="module")
def cloud(tmp_path_factory):
    with running_cloud(tmp_path_factory.mktemp("cloud")) as cloud:
        cloud.deploy()
        cloud.client("sesv2").create_email_identity(EmailIdentity=SENDER)
        yield cloud


def environment_of(cloud, name):
    """A function's variables, with credentials for its own role."""
    function = cloud.function(name)
    role = cloud.client("sts").assume_role(RoleArn=function["Role"], RoleSessionName="rehearsal")
    return function["Environment"]["Variables"] | {
        "AWS_ENDPOINT_URL": cloud.endpoint,
        "AWS_REGION": "us-east-1",
        "AWS_ACCESS_KEY_ID": role["Credentials"]["AccessKeyId"],
        "AWS_SECRET_ACCESS_KEY": role["Credentials"]["SecretAccessKey"],
        "AWS_SESSION_TOKEN": role["Credentials"]["SessionToken"],
    }


def new_brand(cloud, workspace):
    """Returns its token, and the arguments that draft a message to its one influencer."""
    cloud.cli("workspace", "create", workspace, "--pack", "outreach")
    token = cloud.cli("token", "issue", workspace)["token"]
    person = over_mcp(cloud, token, "upsert_influencer", handle="hiker", email="hiker@example.com")
    campaign = over_mcp(cloud, token, "create_campaign", name="Autumn", brief="Show the flask.")
    pair = {"influencerId": person["influencer"]["id"], "campaignId": campaign["campaign"]["id"]}
    over_mcp(cloud, token, "enroll_influencer", **pair)
    cloud.cli("mail", "connect", workspace, "--provider", "ses", "--address", SENDER)
    return token, pair


@pytest.fixture(scope="module")
def earlier(cloud, tmp_path_factory):
    """What was in place when new code was deployed. Other tests run while its vote is open."""
    upgrade = shutil.copytree(BUILD, tmp_path_factory.mktemp("upgrade") / "build")
    for handler in upgrade.glob("*Function/handler.py"):
        handler.write_text(f"{handler.read_text()}# A new version.\n")
    (upgrade / "ToolsLayer/python/new_version.py").touch()
    earlier = SimpleNamespace(worker=cloud.function("WorkerFunction"), browser=sign_in(cloud))
    earlier.token, _ = open_vote(cloud, "upgraded", LONG_VOTE_SECONDS)
    cloud.cli("policy", "set", "upgraded", "strict")
    earlier.held = over_mcp(cloud, earlier.token, "set_round_name", name="After")["proposal_id"]
    cloud.deploy("ExtraOrigins=https://tools.example", build=upgrade)
    return earlier


def test_tokens_sessions_and_proposals_survive_an_upgrade(cloud, earlier):
    worker = cloud.function("WorkerFunction")
    assert worker["CodeSha256"] != earlier.worker["CodeSha256"]
    assert worker["Layers"] != earlier.worker["Layers"]
    assert cloud.http.get("/api/console/session", headers=earlier.browser).json()["owner"]
    cloud.cli("inbox", "approve", "upgraded", earlier.held)
    session = cloud.call(earlier.token, "get_board")["session"]
    assert (session["name"], session["phase"]) == ("After", "voting")


def test_the_roles_are_enforced(cloud):
    aws = Aws(Config.from_env(environment_of(cloud, "McpFunction")), Clock())
    with pytest.raises(ClientError, match="AccessDenied"):
        aws.client("dynamodb").scan(TableName=aws.config.table)
    with pytest.raises(ClientError, match="AccessDenied"):
        aws.client("ssm").get_parameter(Name=f"{aws.config.parameter_path}/secrets/any")


def test_a_round_is_played_through_the_api(cloud):
    play_round(cloud, "show")


def test_an_approved_email_is_delivered_once(cloud):
    token, pair = new_brand(cloud, "brand")
    held = over_mcp(cloud, token, "generate_dm", **pair)["proposal_id"]
    cloud.cli("inbox", "approve", "brand", held, "--edit", '{"subject": "Edited by the owner"}')

    def outcome():
        status = over_mcp(cloud, token, "get_proposal", proposal_id=held)["status"]
        return status != "edited" and status

    assert eventually(outcome, pause=1) == "executed"
    captured = cloud.http.get(f"{cloud.endpoint}/_ministack/ses/messages").json()["messages"]
    [sent] = [each for account in captured.values() for each in account]
    assert sent["Subject"] == "Edited by the owner"


def test_the_console_stores_tokens_and_secrets(cloud):
    cloud.cli("workspace", "create", "settings", "--pack", "board")
    browser, base = sign_in(cloud), "/api/console/workspaces/settings"

    def send(method, path, body=None):
        return cloud.http.request(
            method, base + path, json=body, headers=browser
        ).raise_for_status()

    token = send("POST", "/tokens", {"name": "host"}).json()["token"]
    assert cloud.call(token, "get_board")["session"]["phase"] == "collecting"
    send("DELETE", f"/tokens/{token.split('_')[1]}")
    assert cloud.post(token, "/api/v1/tools/get_board", {}).status_code == 401
    # With nothing pending, a webhook is never called.
    send("PUT", "/webhook", {"url": "https://hooks.example.com/rehearsal"})
    send("DELETE", "/webhook")


def test_the_operators_commands_work_with_the_guides_policy(cloud, tmp_path):
    checks = cloud.cli("doctor")["checks"]
    # The emulator ignores the template's time to live, and polls its triggers once a second.
    assert {each["check"] for each in checks if each["status"] != "ok"} <= {"table", "timer"}

    before = cloud.cli("workspace", "list")
    new_brand(cloud, "moving")
    cloud.cli("workspace", "export", "moving", tmp_path / "export")
    cloud.cli("workspace", "delete", "moving", "--yes")
    assert cloud.cli("workspace", "list") == before
    cloud.cli("workspace", "import", tmp_path / "export")
    assert cloud.cli("call", "moving", "list_influencers")["total"] == 1


def test_each_function_runs_on_the_layer_alone(cloud):
    token, pair = new_brand(cloud, "alone")
    bearer = {"authorization": f"Bearer {token}", "content-type": "application/json"}
    call = json.dumps(message("tools/call", {"name": "generate_dm", "arguments": pair})).encode()

    with lambda_runtime("McpFunction", environment_of(cloud, "McpFunction")) as invoke:
        reply = json.loads(invoke(event("POST", "/mcp", call, bearer))["body"])
        assert reply["result"]["structuredContent"]["proposal_status"] == "pending"

    with lambda_runtime("RestFunction", environment_of(cloud, "RestFunction")) as invoke:
        for path in ("/", "/api/v1/openapi.json", "/api/v1/tools"):
            assert invoke(event("GET", path, headers=bearer))["statusCode"] == 200
        # These two import the libraries of its second layer.
        assert invoke(event("POST", "/oauth/token"))["statusCode"] == 400
        assert invoke(event("GET", "/auth/sso"))["statusCode"] == 404

    with lambda_runtime("SlackFunction", environment_of(cloud, "SlackFunction")) as invoke:
        assert invoke(event("POST", "/slack/interactions"))["statusCode"] == 401

    with lambda_runtime("WorkerFunction", environment_of(cloud, "WorkerFunction")) as invoke:
        assert "queued" in invoke({"sweep": True})


def test_only_the_connections_function_holds_a_credential_and_it_runs_on_its_layers(cloud):
    def aws_of(function):
        return Aws(Config.from_env(environment_of(cloud, function)), Clock())

    agents, upstream = aws_of("McpFunction"), RemoteUpstream(aws_of("RestFunction"))
    stored = f"{agents.config.parameter_path}/connections/ops/docs/1"
    with serving(Mcp()) as server:
        target = Target(kind="mcp", url=server.url, credential="ops/docs/1")
        upstream.send(KeepCredential(target=target, headers={"X-Api-Key": "made-up-key"}))
        docs = Connected(RemoteUpstream(agents), server.url, credential=target.credential)
        assert docs.write("note").outcome == "delivered"
        name = "ConnectionsFunction"
        with lambda_runtime(name, environment_of(cloud, name)) as invoke:
            yaml = packed(b"{openapi: 3.1.0, paths: {/a: {get: {}}}}")
            api = Discover(target=target.model_copy(update={"kind": "openapi"}), description=yaml)
            for request in Discover(target=target), api:
                assert len(invoke(request.model_dump(mode="json"))["tools"]) == 1
    assert {each.headers["x-api-key"] for each in server.received} == {"made-up-key"}

    for function in "McpFunction", "RestFunction", "WorkerFunction":
        with pytest.raises(ClientError, match="AccessDenied"):
            aws_of(function).client("ssm").get_parameter(Name=stored)
    key = {"pk": {"S": "any"}, "sk": {"S": "any"}}
    with pytest.raises(ClientError, match="AccessDenied"):
        aws_of(name).client("dynamodb").get_item(TableName=agents.config.table, Key=key)
    assert upstream.send(ForgetCredential(credential="ops")).outcome == "delivered"


def test_a_timer_from_before_the_upgrade_still_fires(cloud, earlier):
    await_close(cloud, earlier.token, LONG_VOTE_SECONDS)


def test_a_deleted_stacks_table_is_adopted_and_at_last_purged(cloud):
    token, _ = open_vote(cloud, "heirloom", 900)
    table = cloud.outputs["Table"]
    cloud.sam("delete", "--no-prompts")

    stream = cloud.cli("adopt", table, administrator=True)["stream_arn"]
    cloud.deploy(f"ExistingTable={table}", f"ExistingTableStreamArn={stream}")
    assert cloud.call(token, "get_board")["session"]["phase"] == "voting"
    await_close(cloud, open_vote(cloud, "successor", 10)[0])

    cloud.sam("delete", "--no-prompts")
    assert cloud.cli("purge", "--yes", administrator=True)["tables"] == [table]
    assert cloud.client("dynamodb").list_tables()["TableNames"] == []
    assert cloud.client("ssm").describe_parameters()["Parameters"] == []
