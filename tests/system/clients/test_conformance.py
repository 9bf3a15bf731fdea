"""The official conformance suite. conformance.yaml says what is left out, and why."""

import json
import re
from fnmatch import fnmatch
from pathlib import Path

import pytest
import yaml

from tests.system.clients.harness import bearer_proxy, reviewer

PLAN = yaml.safe_load(Path(__file__).with_name("conformance.yaml").read_text())
SUITE = "node_modules/.bin/conformance"


@pytest.fixture(scope="module")
def scenarios(shell):
    """The suite's scenarios, each with its protocol versions."""
    listed = re.findall(r"- (\S+) \[(.*)\]", shell(SUITE, "list", "--server").stdout)
    return {name: versions.split(",") for name, versions in listed}


def matching(names, patterns):
    """A pattern that matches nothing is an exclusion that has outlived its cause."""
    found = {pattern: {name for name in names if fnmatch(name, pattern)} for pattern in patterns}
    assert all(found.values()), found
    return set().union(*found.values())


def test_every_scenario_is_run_or_excluded_with_a_reason(scenarios):
    patterns = [pattern for group in PLAN["excluded"].values() for pattern in group]
    assert matching(scenarios, patterns) | PLAN["run"].keys() == scenarios.keys()


@pytest.mark.parametrize("scenario", PLAN["run"])
def test_the_scenario_passes(dev, shell, scenarios, scenario, tmp_path):
    owner = dev.app.workspaces.create(scenario[:40], dev.app.catalogue.names)
    token = dev.app.tokens.issue(owner, rate_limit=100_000)[1]

    for version in scenarios[scenario]:
        flags = ["--scenario", scenario, "--output-dir", tmp_path / version]
        flags += [] if version == "extension" else ["--spec-version", version]
        with bearer_proxy(dev.url, token) as url, reviewer(dev.app.gate, owner):
            shell(SUITE, "server", "--url", f"{url}/mcp", *flags)

        [report] = (tmp_path / version).rglob("checks.json")
        checks = json.loads(report.read_text())
        missed = {c["id"]: c for c in checks if c["status"] not in ("SUCCESS", "INFO")}
        excused = matching(missed, PLAN["run"][scenario])
        assert [check for id, check in missed.items() if id not in excused] == []
        assert any(c["status"] == "SUCCESS" and c["id"] != "wire-schema-valid" for c in checks)
