"""What every command shares: where it acts, how it prints and how it fails."""

import json
import os

import pytest

from greenroom.base.aws.stack import SOURCES
from greenroom.cli.local.template import properties, template
from greenroom.cli.main import main


def test_shared_options_go_before_between_or_after_the_commands(greenroom, tmp_path):
    del os.environ["GREENROOM_DATA"]
    shared = ["--json", "--data", tmp_path]
    for place in range(3):
        words = ["workspace", "list"]
        words[place:place] = shared
        assert greenroom(*words) == "[]\n"
    assert greenroom("workspace", "list", "--data", tmp_path) == "There are no workspaces.\n"


def test_a_flag_outranks_the_environment_and_two_targets_are_refused(greenroom, tmp_path):
    os.environ["GREENROOM_STACK"] = "production"
    assert greenroom.json("workspace", "list", "--data", tmp_path) == []
    assert "either --data or --stack" in greenroom.fails("workspace", "list")


def test_a_folder_left_by_a_stopped_run_is_not_taken_for_a_running_one(greenroom, tmp_path):
    stopped = tmp_path / "stopped"
    stopped.mkdir()
    (stopped / "environment.json").write_bytes((tmp_path / "environment.json").read_bytes())
    for folder in (stopped, tmp_path / "missing"):
        assert "Start `greenroom dev`" in greenroom.fails("workspace", "list", "--data", folder)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("workspace show nowhere", "There is no workspace 'nowhere'"),
        ("workspace create show --pack bored", "choose from board"),
        ("workspace create show --pack board --daily-cap many", "--daily-cap"),
        ("workspace create show --pack board --policy .", "Is a directory"),
        ("workspace create show --pack board --name \udcff", "UTF-8"),
        ("workspce list", "workspace"),
        ("env --stack production", "Leave out --stack"),
    ],
)
def test_a_failure_is_one_line_that_names_the_cause(greenroom, words, cause):
    assert cause in greenroom.fails(*words.split())


def test_a_group_without_a_command_shows_its_commands(capsys):
    assert main(["token"]) == 2
    assert "revoke" in capsys.readouterr().out


def test_env_prints_the_functions_environment_also_for_sam(greenroom, emulator_environment):
    assert json.loads(greenroom("env")) == emulator_environment
    assert json.loads(greenroom("env", "--sam")) == {"Parameters": emulator_environment}


def test_each_variable_is_read_from_the_output_or_parameter_that_the_functions_get():
    outputs = {name: each["Value"] for name, each in template()["Outputs"].items()}
    values = outputs | {name: {"Ref": name} for name in template()["Parameters"]}
    variables = template()["Globals"]["Function"]["Environment"]["Variables"]
    variables = variables | properties("McpFunction")["Environment"]["Variables"]
    ours = {name: value for name, value in variables.items() if name.startswith("GREENROOM_")}
    assert {name: values[source] for name, source in SOURCES.items()} == ours


def test_stack_finds_a_deployment_by_its_outputs(greenroom, stack, emulator_environment):
    deployed = emulator_environment | {"GREENROOM_URL": "https://greenroom.example"}
    outputs = {
        out: {"Value": deployed[name]} for name, out in SOURCES.items() if deployed.get(name)
    }
    body = json.dumps({"Resources": {"Queue": {"Type": "AWS::SQS::Queue"}}, "Outputs": outputs})
    cloudformation = stack.aws.client("cloudformation", read_timeout=30)
    cloudformation.create_stack(StackName="production", TemplateBody=body)
    waiter = cloudformation.get_waiter("stack_create_complete")
    waiter.wait(StackName="production", WaiterConfig={"Delay": 0.1})
    stack.workspaces.create("show", ["board"])
    os.environ.update({k: v for k, v in emulator_environment.items() if k.startswith("AWS_")})

    issued = greenroom.json("token", "issue", "show", "--stack", "production")

    assert issued["mcp_url"] == "https://greenroom.example/mcp"
    assert stack.tokens.authenticate(f"Bearer {issued['token']}").workspace.id == "show"
    missing = greenroom.fails("workspace", "list", "--stack", "staging")
    assert "There is no stack staging in us-east-1" in missing
