"""template.yaml, from which the local run takes its resources, routes and event sources."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from greenroom.cli.local import cloudformation

PACKAGE = Path(__file__).parents[2]
# The template, the functions and the layers' build. A wheel has copies; a checkout, the originals.
STACK = PACKAGE / "stack" if (PACKAGE / "stack").is_dir() else PACKAGE.parents[1]


@cache
def template() -> dict[str, Any]:
    parsed: dict[str, Any] = cloudformation.load((STACK / "template.yaml").read_bytes())
    return parsed


def properties(resource: str) -> dict[str, Any]:
    return dict(template()["Resources"][resource]["Properties"])


def worker_event(name: str) -> dict[str, Any]:
    return dict(properties("WorkerFunction")["Events"][name]["Properties"])


@cache
def routes() -> dict[str, str]:
    """Each route key of the API, and the function behind it."""
    found = {}
    for resource in template()["Resources"].values():
        if resource["Type"] == "AWS::ApiGatewayV2::Route":
            route = resource["Properties"]
            integration = re.findall(r"\$\{(\w+)\}", route["Target"]["Sub"])[0]
            uri = properties(integration)["IntegrationUri"]["Sub"]
            found[route["RouteKey"]] = re.findall(r"\$\{(\w+)\.Arn\}", uri)[0]
    return found
