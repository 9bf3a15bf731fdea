"""Installed outside the checkout, with none of the development dependencies."""

import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from tests.harness.running import running_dev
from tests.system.rehearsal.cloud import ROOT, STACK, TOOLS, running_cloud
from tests.system.rehearsal.journeys import over_mcp, play_round, sign_in

UV = shutil.which("uv") or TOOLS / "uv/bin/uv"
# It needs a library with native code, a variable and a permission, all of the project's own.
READS_A_SECRET = """
import os
import markupsafe

@pack.read(Input, Balance)
def greet(state, _):
    greeting = markupsafe.escape(os.environ['GREETING'])
    return Balance(customer=f"{greeting} {state.secret('crm_key')}")
"""


def run(*command, **options):
    subprocess.run(command, check=True, timeout=600, **options)


def wheel(folder):
    run(UV, "build", "--quiet", "--out-dir", folder, cwd=ROOT)
    [built] = folder.glob("*.whl")
    return built


def git_url(_):
    """Holds what is committed, so it also shows a file that was never added."""
    return f"git+{ROOT.as_uri()}"


def append(path, text):
    path.write_text(f"{path.read_text()}\n\n{text}")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Gives the `greenroom` program of a copy that was installed from this source."""

    @cache
    def install(source):
        folder = tmp_path_factory.mktemp(source.__name__)
        run(UV, "venv", "--quiet", "--python", sys.executable, folder / "home")
        run(UV, "pip", "install", "--quiet", "--python", folder / "home", source(folder))
        return folder / "home/bin/greenroom"

    return install


@pytest.fixture(scope="module")
def project(installed, tmp_path_factory):
    """Gives the folder of a project that such a copy made, with the README's tool and test."""

    @cache
    def create(source):
        folder = tmp_path_factory.mktemp("project") / "acme"
        run(installed(source), "init", "acme", cwd=folder.parent)
        readme = (folder / "README.md").read_text()
        tool, test = re.findall(r"```python\n(.*?)```", readme, re.DOTALL)
        append(folder / "src/acme/__init__.py", tool)
        append(folder / "tests/test_tools.py", test)
        return folder

    return create


@pytest.fixture(autouse=True)
def outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("PYTHONPATH", "VIRTUAL_ENV", "MAKEFLAGS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", f"{Path(UV).parent}{os.pathsep}{os.environ['PATH']}")


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_runs_a_round_and_serves_the_console(installed, source, tmp_path):
    with running_dev(tmp_path / "data", program=installed(source)) as running:
        play_round(running, "show")


@pytest.mark.parametrize("source", [wheel, git_url])
def test_a_new_project_has_a_tested_tool_of_its_own_by_following_its_readme(project, source):
    done = subprocess.run(["make", "test"], cwd=project(source), capture_output=True, text=True)

    assert done.returncode == 0, done.stdout + done.stderr
    assert "6 passed" in done.stdout


def test_a_project_is_built_and_deployed_and_its_tool_is_approved(project, tmp_path):
    folder = project(wheel)
    run(UV, "add", "--quiet", "markupsafe", cwd=folder)
    append(folder / "src/acme/__init__.py", READS_A_SECRET)
    for path, old, new in (
        ("src/acme/__init__.py", "Pack(", 'Pack(secrets=["crm_key"], '),
        ("greenroom.yaml", "variables: {}", "variables: {GREETING: <hello>}"),
    ):
        (folder / path).write_text((folder / path).read_text().replace(old, new, 1))
    run("make", "install", cwd=folder)
    run(TOOLS / "sam/bin/sam", "validate", "--lint", "--region", "us-east-1", cwd=folder)
    run(TOOLS / "sam/bin/sam", "build", cwd=folder)
    # The build cuts botocore down, and uv shares one copy of each file between its installs.
    (endpoints,) = folder.glob(".venv/lib/*/site-packages/botocore/data/endpoints.json")
    assert '"s3"' in endpoints.read_text()

    with running_cloud(tmp_path) as cloud:
        cloud.deploy(build=folder / ".aws-sam/build")
        own = [folder / ".venv/bin/greenroom", "--stack", STACK]
        run(*own, "workspace", "create", "shop", "--pack", "acme")
        run(*own, "secret", "set", "shop", "crm_key", input=b"made-up")
        # This process has no copy of the pack, like an operator's laptop.
        token = cloud.cli("token", "issue", "shop")["token"]
        held = over_mcp(cloud, token, "grant_credit", customer="sample", cents=500)["proposal_id"]
        assert [each["id"] for each in cloud.cli("inbox", "list", "shop")] == [held]
        path = f"/api/console/workspaces/shop/proposals/{held}/approve"
        cloud.http.post(path, json={}, headers=sign_in(cloud)).raise_for_status()

        assert over_mcp(cloud, token, "get_proposal", proposal_id=held)["status"] == "executed"
        assert over_mcp(cloud, token, "get_credit", customer="sample")["cents"] == 500
        assert over_mcp(cloud, token, "greet")["customer"] == "&lt;hello&gt; made-up"
