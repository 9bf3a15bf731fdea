"""A project's template.yaml: Greenroom's own, with the project's additions."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

from greenroom.base.errors import Refusal
from greenroom.cli.local import cloudformation
from greenroom.cli.local.cloudformation import Intrinsic
from greenroom.cli.local.template import STACK, template
from greenroom.cli.projects.additions import FILE, Additions

PACK_LAYER = "PackLayer"
_CODE = {"AWS::Serverless::Function": "CodeUri", "AWS::Serverless::LayerVersion": "ContentUri"}
_SECRET = (
    "arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}"
    ":parameter/greenroom/${AWS::StackName}/secrets/*/pack-"
)
_HEADING = f"# Made by `greenroom template` from Greenroom's template and {FILE}. Do not edit.\n"


def write_template(folder: Path, additions: Additions, secrets: Sequence[str]) -> bool:
    """Returns whether it changed. `secrets` are those that reads and previews may use."""
    path, text = folder / "template.yaml", _HEADING + cloudformation.dump(_made(additions, secrets))
    if path.exists() and path.read_text("utf-8") == text:
        return False
    path.write_text(text, "utf-8")
    return True


def code_folders() -> dict[str, Path]:
    """Each function and layer of Greenroom's own template, and the folder that it comes from."""
    resources = template()["Resources"]
    return {
        name: STACK / each["Properties"][_CODE[each["Type"]]]
        for name, each in resources.items()
        if each["Type"] in _CODE
    }


def _made(additions: Additions, secrets: Sequence[str]) -> Any:
    made = deepcopy(template())
    resources = made["Resources"]
    _add_pack_layer(resources)
    for each in resources.values():
        if each["Type"] in _CODE:
            # The project's Makefile asks the installed Greenroom for each of them.
            each["Properties"][_CODE[each["Type"]]] = "."
            each.setdefault("Metadata", {})["BuildMethod"] = "makefile"
    _add_variables(made, additions)
    _add_statements(resources, additions, secrets)
    if architecture := additions.architecture:
        made["Parameters"]["Architecture"] |= {
            "Default": architecture,
            "AllowedValues": [architecture],
        }
    return made


def _gate_functions(resources: dict[str, Any]) -> Iterator[tuple[Any, Any]]:
    """Each function that can reach the table, and so runs packs, with its role."""
    for each in resources.values():
        if each["Type"] == "AWS::Serverless::Function":
            role = resources[each["Properties"]["Role"]["GetAtt"].removesuffix(".Arn")][
                "Properties"
            ]
            if {"Ref": "FunctionPolicy"} in role["ManagedPolicyArns"]:
                yield each["Properties"], role


def _add_pack_layer(resources: dict[str, Any]) -> None:
    resources[PACK_LAYER] = layer = deepcopy(resources["ToolsLayer"])
    layer["Properties"]["LayerName"] = Intrinsic(Sub="${AWS::StackName}-packs")
    for function, _ in _gate_functions(resources):
        function.setdefault("Layers", []).append(Intrinsic(Ref=PACK_LAYER))


def _add_variables(made: dict[str, Any], additions: Additions) -> None:
    variables = made["Globals"]["Function"]["Environment"]["Variables"]
    if taken := variables.keys() & additions.variables.keys():
        raise Refusal("invalid_input", f"{FILE}: Greenroom sets the variable {min(taken)} itself.")
    variables |= additions.variables | additions.environment()
    # As a parameter, it would keep its first value when the project gains a pack.
    del made["Parameters"]["ExtraPacks"]
    made["Outputs"]["ExtraPacks"] = {"Value": variables["GREENROOM_PACKS"]}


def _add_statements(
    resources: dict[str, Any], additions: Additions, secrets: Sequence[str]
) -> None:
    shared = list(additions.statements.tools)
    if secrets:
        readable = [Intrinsic(Sub=_SECRET + name) for name in sorted(secrets)]
        shared.append({"Effect": "Allow", "Action": "ssm:GetParameter", "Resource": readable})
    worker = resources["WorkerRole"]["Properties"]
    for _, role in _gate_functions(resources):
        # The worker plans too, when it checks a plan again before its job.
        statements = shared + additions.statements.jobs if role is worker else shared
        if statements:
            document = {"Version": "2012-10-17", "Statement": statements}
            policy = {"PolicyName": "project", "PolicyDocument": document}
            role["Policies"].append(policy)
