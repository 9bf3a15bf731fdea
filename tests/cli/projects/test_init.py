"""`greenroom init` and the template that it makes. The rehearsal installs and deploys one."""

import json
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest

from greenroom.base.config import VERSION
from greenroom.base.errors import Refusal
from greenroom.cli.local import cloudformation
from greenroom.cli.local.cloudformation import Intrinsic
from greenroom.cli.local.template import STACK, template
from greenroom.cli.main import main
from greenroom.cli.projects import source
from greenroom.cli.projects.additions import Additions
from tests.cli.conftest import Terminal

ADDITIONS = """\
packs: [tests.testing.orders]
variables: {ORDERS_URL: https://orders.example, RETRIES: 3, TOPIC: !Ref AlarmTopic}
services:
statements:
  jobs:
    - {Effect: Allow, Action: sns:Publish, Resource: !Sub "${AlarmTopic}"}
architecture: x86_64
"""


@pytest.fixture
def greenroom(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return Terminal(capsys)


def requirement(folder):
    return tomllib.loads(Path(folder, "pyproject.toml").read_text())["project"]["dependencies"]


def made():
    return cloudformation.load(Path("template.yaml").read_bytes())


def test_a_project_depends_on_where_this_copy_came_from(greenroom):
    greenroom("init", "Acme Shop")

    assert requirement("Acme Shop") == [f"greenroom[testing] @ {STACK.as_uri()}"]
    assert 'Workspace("acme_shop")' in Path("Acme Shop/tests/test_tools.py").read_text()
    assert Path("Acme Shop/src/acme_shop/__init__.py").exists()
    assert ".greenroom/" in Path("Acme Shop/.gitignore").read_text()


@pytest.mark.parametrize(
    ("given", "written"),
    [
        ("git+https://git.example/g.git@v1", "git+https://git.example/g.git@v1"),
        ("https://git.example/team/g", "git+https://git.example/team/g"),
        ("git@git.example:team/g.git", "git+ssh://git@git.example/team/g.git"),
        (
            "https://files.example/g-1-py3-none-any.whl",
            "https://files.example/g-1-py3-none-any.whl",
        ),
        ("my wheels/g.whl", "HERE/my%20wheels/g.whl"),
    ],
)
def test_a_source_is_taken_as_people_write_it(greenroom, given, written):
    Path("my wheels").mkdir()
    Path("my wheels/g.whl").touch()
    greenroom("init", "acme", "--from", given)
    assert requirement("acme") == [
        f"greenroom[testing] @ {written.replace('HERE', Path.cwd().as_uri())}"
    ]


@pytest.mark.parametrize("given", ["greenroom", "greenroom==1.0", "", "."])
def test_a_bare_name_is_never_a_source(greenroom, given):
    assert "--from" in greenroom.fails("init", "acme", "--from", given)
    assert not Path("acme").exists()


@pytest.mark.parametrize("recorded", [None, json.dumps({"url": "file:///gone/g.whl"})])
def test_a_copy_of_unknown_origin_asks_for_one(greenroom, monkeypatch, recorded):
    installed = SimpleNamespace(read_text=lambda _: recorded)
    monkeypatch.setattr(source, "distribution", lambda _: installed)
    assert "--from" in greenroom.fails("init", "acme")


@pytest.mark.parametrize("name", ["7up", "상점", "class", "json", "pydantic", "board", "a" * 41])
def test_a_name_that_could_not_work_is_refused(greenroom, name):
    assert "name" in greenroom.fails("init", name)
    assert not Path(name).exists()


def test_it_overwrites_nothing(greenroom):
    Path("acme").mkdir()
    Path("acme/README.md").write_text("Ours")
    assert "README.md already exists" in greenroom.fails("init", "acme")
    assert [path.name for path in Path("acme").iterdir()] == ["README.md"]


def test_the_template_is_greenrooms_with_the_projects_additions(greenroom):
    Path("greenroom.yaml").write_text(ADDITIONS)
    assert [greenroom.json("template")["changed"] for _ in range(2)] == [True, False]
    resources = made()["Resources"]

    def added(role):
        policy = resources[role]["Properties"]["Policies"][-1]
        statements = (
            policy["PolicyDocument"]["Statement"] if policy["PolicyName"] == "project" else []
        )
        return {each["Action"]: each["Resource"] for each in statements}

    assert resources.keys() == {*template()["Resources"], "PackLayer"}
    [secret] = added("McpRole")["ssm:GetParameter"]
    assert isinstance(secret, Intrinsic)
    assert secret["Sub"].endswith("/secrets/*/pack-orders_key")
    assert added("WorkerRole") == added("RestRole") | {
        "sns:Publish": Intrinsic(Sub="${AlarmTopic}")
    }
    assert (added("SlackRole"), added("ConnectionsRole")) == (added("McpRole"), {})
    variables = made()["Globals"]["Function"]["Environment"]["Variables"]
    assert (variables["RETRIES"], variables["TOPIC"]) == ("3", Intrinsic(Ref="AlarmTopic"))
    assert made()["Outputs"]["ExtraPacks"]["Value"] == variables["GREENROOM_PACKS"]
    assert made()["Parameters"]["Architecture"]["AllowedValues"] == ["x86_64"]


def test_a_build_from_an_outdated_template_mends_it_and_stops(greenroom):
    Path("greenroom.yaml").write_text(ADDITIONS)
    assert "Run `sam build` again" in greenroom.fails("build", "McpFunction", "out")
    greenroom("build", "McpFunction", "out")
    assert [path.name for path in Path("out").iterdir()] == ["handler.py"]


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("packs: [", "not valid YAML"),
        ("", "packs: Field required"),
        ("packs: [json]\nvaraibles: {}", "varaibles"),
        ("packs: [no_such_pack]", "not installed"),
        ("packs: [tests.testing.orders]\nvariables: {GREENROOM_TABLE: x}", "sets the variable"),
    ],
)
def test_a_mistake_in_the_projects_file_is_named(greenroom, text, sentence):
    Path("greenroom.yaml").write_text(text, "utf-8-sig")
    assert sentence in greenroom.fails("template")


@pytest.mark.parametrize("text", ["variables: !Ref All", "statements: {jobs: [!If [a, b, c]]}"])
def test_a_short_form_cannot_stand_for_a_whole_entry(tmp_path, text):
    (tmp_path / "greenroom.yaml").write_text(f"packs: [shop]\n{text}")
    with pytest.raises(Refusal, match="can stand only for a value"):
        Additions.read(tmp_path)


def test_a_pack_in_the_project_brings_its_commands(greenroom, monkeypatch):
    Path("greenroom.yaml").write_text("packs: [greeter]")
    Path("greeter.py").write_text(
        "import typer, greenroom, greenroom.extension as e\n"
        "pack = greenroom.Pack(extension='greeter')\n"
        "extension = e.Extension(commands='greeter:commands')\n"
        "commands = typer.Typer()\n"
        "commands.command('greet')(lambda: print('Hello'))\n"
    )
    monkeypatch.syspath_prepend(Path.cwd())
    assert greenroom("greet") == "Hello\n"
    del sys.modules["greeter"]


def test_the_version_is_the_same_everywhere_and_has_a_changelog_entry(capsys):
    assert (main(["--version"]), capsys.readouterr().out) == (0, f"greenroom {VERSION}\n")
    assert tomllib.loads((STACK / "pyproject.toml").read_text())["project"]["version"] == VERSION
    assert f"\n## {VERSION}\n" in (STACK / "CHANGELOG.md").read_text()
