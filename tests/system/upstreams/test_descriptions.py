"""Real OpenAPI files. `pytest -s` prints how many operations are callable, and why not the rest."""

import json
import re
from collections import Counter

from jsonschema import Draft202012Validator

from greenroom.upstream.openapi.document import first_server, read
from greenroom.upstream.openapi.operations import Operations
from tests.system.upstreams.programs import MODULES
from tests.upstream.connected import Connected

GITHUB = MODULES / "@octokit/openapi/generated/api.github.com.json"
EXAMPLES = MODULES / "@readme/oas-examples"


def every_tool(file):
    document = read(file.read_bytes())
    operations = Operations(document, first_server(document) or "")
    return [operations.tool(name) for name in operations.names]


def tally(title, tools):
    kinds = (re.match(r"It is served from|.*", it.unsupported or "")[0] for it in tools)
    reasons = Counter(kinds)
    print(f"\n{title}: {reasons['']:,} of {len(tools):,} operations are callable.")
    for reason, count in Counter(it.unsupported for it in tools if it.unsupported).most_common():
        print(f"{count:5} {reason}")
    return reasons


def assert_strict(tools):
    for schema in {json.dumps(tool.input_schema) for tool in tools}:
        root = json.loads(schema)
        Draft202012Validator.check_schema(root)
        assert root["type"] == "object"
        assert not root.keys() & {"anyOf", "oneOf", "allOf"}
        assert '"$ref": "' not in schema


def test_all_but_one_of_githubs_operations_are_callable():
    tools = every_tool(GITHUB)

    assert tally("GitHub", tools) == {"": 1233, "It is served from": 1}
    assert_strict(tools)


def test_githubs_description_is_read_whole_or_by_tag(world, api):
    whole = Connected(world.app.upstream, api.url, GITHUB.read_bytes())
    issues = Connected(world.app.upstream, api.url, GITHUB.read_bytes(), only=["issues"])
    change = {"title": "Mended", "milestone": None}
    issues.write("issues/update", {"owner": "o", "repo": "r", "issue_number": 7, "body": change})

    assert len(whole.tools) == 1234
    assert list(issues.tools) == [name for name in whole.tools if name.startswith("issues/")]
    assert issues.tools["issues/update"].preview.name == "issues/get"
    [sent] = api.received
    assert (sent.method, sent.path, sent.json) == ("PATCH", "/repos/o/r/issues/7", change)


def test_every_example_is_read_and_only_other_servers_are_unsupported():
    files = [*EXAMPLES.glob("3.*/**/*.json"), *EXAMPLES.glob("3.*/**/*.yaml")]
    tools = [tool for file in files for tool in every_tool(file)]

    assert tally(f"{len(files)} examples", tools) == {
        "": 1249,
        "It is served from": 18,
    }
    assert_strict(tools)


def test_every_swagger_2_example_is_callable():
    files = [*EXAMPLES.glob("2.0/**/*.json"), *EXAMPLES.glob("2.0/**/*.yaml")]
    tools = [tool for file in files for tool in every_tool(file)]

    assert tally(f"{len(files)} examples of Swagger 2", tools) == {"": 70}
    assert_strict(tools)
