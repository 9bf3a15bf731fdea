"""The JSON Schema for editors."""

import json
import re
from pathlib import Path

import yaml
from jsonschema_rs import Draft7Validator

from greenroom.access.token_records import TokenRequest
from greenroom.cli.configuration import model, source
from greenroom.connections.records import LoginKind, PreviewRule, Settings


def test_it_is_current(greenroom):
    """If not, run `.venv/bin/python -m greenroom.cli.configuration.model`."""
    assert greenroom("config", "schema") == model.schema()


def test_it_takes_what_show_prints_and_refuses_a_slip(config, team):
    schema = Draft7Validator(json.loads(model.schema()))
    config.apply(team)

    schema.validate(config.shown())
    assert not schema.is_valid(yaml.safe_load(team.replace("preview:", "preveiw:")))
    assert not schema.is_valid(yaml.safe_load(team.replace("${OPS_FILES_X_KEY}", "secret")))


def test_the_file_has_a_key_for_all_that_is_stored_of_a_tool_a_credential_and_a_token():
    assert TokenRequest.model_fields.keys() - {"expires_in_days"} <= {
        *model.TokenEntry.model_fields
    }
    of_a_tool = {*Settings.model_fields, *PreviewRule.model_fields} - {"tool"}
    assert of_a_tool <= model.ToolEntry.model_fields.keys()
    assert LoginKind.model_fields.keys() - {"basic"} <= model.Credential.model_fields.keys()


def test_the_manuals_example_is_read(tmp_path):
    page = (Path(__file__).parents[3] / "docs/operators/configuration.md").read_text()
    (file := tmp_path / "ops.yaml").write_text(re.findall(r"```yaml\n(.*?)```", page, re.S)[0])

    assert source.read(file).wanted.workspace == "ops"
