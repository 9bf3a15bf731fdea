"""The template's promises that an emulator would not notice being broken."""

import json
import re

import pytest

from greenroom.api import worker
from greenroom.cli.local.resources import stack_environment
from greenroom.cli.local.template import properties, template, worker_event

RESOURCES = template()["Resources"]
FUNCTIONS = [
    "McpFunction",
    "RestFunction",
    "SlackFunction",
    "WorkerFunction",
    "ConnectionsFunction",
]


def of_type(kind):
    return {name: properties(name) for name, each in RESOURCES.items() if each["Type"] == kind}


def listed(value):
    return value if isinstance(value, list) else [value]


def statements(function):
    """What the function's role allows, with every optional statement on, outside a VPC."""
    role = properties(properties(function)["Role"]["GetAtt"].removesuffix(".Arn"))
    attached = role.get("ManagedPolicyArns", ())
    managed = [properties(each["Ref"]) for each in attached if "Ref" in each]
    policies = managed + role["Policies"]
    found = [each for policy in policies for each in policy["PolicyDocument"]["Statement"]]
    return [each["If"][1] if "If" in each else each for each in found]


def actions(function):
    return {action for each in statements(function) for action in listed(each["Action"])}


@pytest.mark.parametrize("function", FUNCTIONS)
def test_a_role_names_each_action_and_its_resources(function):
    assert not [action for action in actions(function) if "*" in action]
    unscoped = [each["Action"] for each in statements(function) if "*" in listed(each["Resource"])]
    # IAM has no resource for these.
    listing = ["events:ListRules"] if function == "WorkerFunction" else []
    tracing = ["xray:PutTraceSegments", "xray:PutTelemetryRecords"]
    quota = [] if function == "ConnectionsFunction" else ["lambda:GetAccountSettings"]
    assert unscoped == [*quota, tracing, *listing]


def test_the_mcp_function_can_read_token_hashes_and_no_other_parameter():
    [ssm] = [each for each in statements("McpFunction") if "ssm:" in str(each["Action"])]
    assert ssm["Action"] == "ssm:GetParameter"
    assert ssm["Resource"]["Sub"].endswith(":parameter/greenroom/${AWS::StackName}/tokens/*")


def test_the_connections_function_alone_has_credentials_and_it_has_nothing_else():
    def folders(function):
        ssm = [each["Resource"] for each in statements(function) if "ssm:" in str(each["Action"])]
        return {re.search(r"StackName\}/([^/]*)", str(each))[1] for each in ssm}

    assert folders("ConnectionsFunction") == {"connections"}
    assert not any(folders(each) & {"connections", "*"} for each in FUNCTIONS[:3])
    assert {each.split(":")[0] for each in actions("ConnectionsFunction")} == {
        "logs",
        "ssm",
        "xray",
    }


def test_only_the_worker_passes_a_role_and_only_the_schedulers():
    assert [each for each in FUNCTIONS if "iam:PassRole" in actions(each)] == ["WorkerFunction"]
    [passing] = [each for each in statements("WorkerFunction") if each["Action"] == "iam:PassRole"]
    assert passing["Resource"] == {"GetAtt": "SchedulerRole.Arn"}
    assert passing["Condition"] == {
        "StringEquals": {"iam:PassedToService": "scheduler.amazonaws.com"}
    }


def test_the_worker_has_what_lambda_asks_of_a_role_that_reads_a_stream():
    asked = {"ListStreams", "DescribeStream", "GetShardIterator", "GetRecords"}
    assert {f"dynamodb:{action}" for action in asked} <= actions("WorkerFunction")


def test_only_this_api_may_invoke_the_http_functions():
    permissions = of_type("AWS::Lambda::Permission").values()
    assert [each["FunctionName"]["Ref"] for each in permissions] == FUNCTIONS[:3]
    assert all(each["SourceArn"]["Sub"].endswith(":${Api}/*") for each in permissions)


def test_no_route_key_ends_in_a_slash_which_api_gateway_refuses():
    keys = [each["RouteKey"] for each in of_type("AWS::ApiGatewayV2::Route").values()]
    assert keys
    assert not [key for key in keys if key.endswith("/")]


def test_two_stacks_share_no_name():
    names = [
        value
        for name in RESOURCES
        for key, value in RESOURCES[name].get("Properties", {}).items()
        if key.endswith("Name")
        and key not in {"MetricName", "StageName", "FunctionName", "DomainName"}
    ]
    assert names
    assert all("AWS::StackName" in str(name) for name in names)
    # SAM names this schedule after its event, the same in every stack.
    assert worker_event("Sweep")["GroupName"] == {"Ref": "ScheduleGroup"}


def test_the_table_outlives_the_stack_and_can_be_restored():
    table = RESOURCES["Table"]
    assert (table["DeletionPolicy"], table["UpdateReplacePolicy"]) == ("Retain", "Retain")
    assert table["Properties"]["PointInTimeRecoverySpecification"]["PointInTimeRecoveryEnabled"]


def test_a_message_stays_hidden_for_six_of_the_workers_timeouts():
    assert properties("Queue")["VisibilityTimeout"] >= 6 * properties("WorkerFunction")["Timeout"]


def test_failing_work_ends_in_the_dead_letter_queue_whose_alarm_is_wired():
    dead = {"GetAtt": "DeadLetters.Arn"}
    assert properties("Queue")["RedrivePolicy"]["deadLetterTargetArn"] == dead
    assert worker_event("Stream")["DestinationConfig"]["OnFailure"]["Destination"] == dead
    assert worker_event("Stream")["MaximumRetryAttempts"] in range(1, 10)
    alarms = of_type("AWS::CloudWatch::Alarm")
    assert "DeadLettersAlarm" in alarms
    assert all(each["AlarmActions"] == [{"Ref": "AlarmTopic"}] for each in alarms.values())


def test_an_alarm_watches_the_metric_that_a_failed_job_writes(world, capsys):
    worker.handler(world.app)({"Records": [{"messageId": "1", "body": "not a job"}]}, None)
    line, alarm = json.loads(capsys.readouterr().out.splitlines()[-1]), properties("JobFaultsAlarm")
    [written] = line["_aws"]["CloudWatchMetrics"]
    watched = {each["Name"]: each["Value"] for each in alarm["Dimensions"]}
    assert (written["Namespace"], written["Dimensions"]) == (alarm["Namespace"], [list(watched)])
    assert (line[alarm["MetricName"]], line["function"]) == (1, watched["function"])


def test_an_idle_stack_pays_for_its_alarms_and_for_no_dashboard_or_metric(world, capsys):
    worker.handler(world.app)({"sweep": True}, None)
    line = json.loads(capsys.readouterr().out)
    assert (line["swept"], "_aws" in line) == (0, False)
    assert template()["Parameters"]["WithDashboard"]["Default"] == "false"
    assert RESOURCES["Dashboard"]["Condition"] == "HasDashboard"
    assert not any("Condition" in RESOURCES[name] for name in of_type("AWS::CloudWatch::Alarm"))


def test_the_dashboard_is_json_and_shows_every_alarm():
    body = properties("Dashboard")["DashboardBody"]["Sub"]
    shown = json.loads(body)["widgets"][0]["properties"]["alarms"]
    assert shown == [f"${{{name}.Arn}}" for name in of_type("AWS::CloudWatch::Alarm")]


def test_the_access_log_is_json_without_query_strings():
    logged = json.loads(properties("Stage")["AccessLogSettings"]["Format"]).values()
    assert "$context.requestId" in logged
    assert not [field for field in logged if re.search("query|header", field, re.IGNORECASE)]


def test_the_local_run_sets_the_variables_that_the_template_sets():
    deployed = template()["Globals"]["Function"]["Environment"]["Variables"]
    deployed = deployed | properties("McpFunction")["Environment"]["Variables"]
    local = stack_environment("http://127.0.0.1:1", "name", "http://127.0.0.1:2")
    assert (
        local.keys() - {"AWS_REGION", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"}
        == deployed.keys()
    )


def test_the_api_comes_before_the_functions_so_that_sam_local_finds_its_routes():
    assert list(RESOURCES).index("Api") < min(list(RESOURCES).index(each) for each in FUNCTIONS)


@pytest.mark.parametrize("function", FUNCTIONS)
def test_in_a_vpc_each_role_can_make_its_network_interfaces_before_its_function_exists(function):
    role = properties(properties(function)["Role"]["GetAtt"].removesuffix(".Arn"))
    switched = {"If": ["InVpc", {"Ref": "VpcPolicy"}, {"Ref": "AWS::NoValue"}]}
    assert switched in role["ManagedPolicyArns"]
    assert template()["Globals"]["Function"]["VpcConfig"]["If"][0] == "InVpc"


def test_the_vpc_the_domain_and_secrets_for_previews_are_off_by_default():
    names = ("SubnetIds", "DomainName", "PreviewSecrets")
    assert [template()["Parameters"][name]["Default"] for name in names] == ["", "", ""]


def test_the_functions_and_the_command_line_agree_on_the_domain():
    url = template()["Globals"]["Function"]["Environment"]["Variables"]["GREENROOM_URL"]
    assert url == template()["Outputs"]["Url"]["Value"]
    assert url["If"][:2] == ["HasDomain", {"Sub": "https://${DomainName}"}]


def test_jobs_cannot_take_all_of_a_new_accounts_ten_functions():
    assert worker_event("Queue")["ScalingConfig"]["MaximumConcurrency"] == {
        "If": ["UsualConcurrency", 4, {"Ref": "WorkerConcurrency"}]
    }
    # A job that calls a connection holds two functions, and the stream needs one.
    assert template()["Parameters"]["WorkerConcurrency"]["Default"] * 2 + 1 < 10
