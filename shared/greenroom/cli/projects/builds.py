"""Building one function or layer of a project's template, when `sam build` asks for it."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from greenroom.base.errors import Refusal
from greenroom.cli.local.template import PACKAGE, STACK, template
from greenroom.cli.projects.additions import Additions
from greenroom.cli.projects.template import PACK_LAYER, code_folders


def build(resource: str, target: Path, additions: Additions, uv: str) -> None:
    source = Path("layers/packs") if resource == PACK_LAYER else code_folders().get(resource)
    if source is None:
        raise Refusal("not_found", f"template.yaml has no function or layer {resource}.")
    if source.parent.name == "functions":
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(source, target, ignore=ignore, dirs_exist_ok=True)
        return
    order = {
        "uv": uv,
        "layer": source.name,
        "target": str(target / "python"),
        "package": str(PACKAGE),
        **additions.model_dump(include={"packs", "services", "architecture"}),
    }
    # Bytecode and native modules are for Lambda's Python, so that is what runs the build.
    python = [uv, "run", "--no-project", "--python", _runtime(), "python", "-P"]
    command = [*python, "-m", "layers.project", json.dumps(order)]
    if subprocess.run(command, env=os.environ | {"PYTHONPATH": str(STACK)}).returncode:
        raise Refusal("failed", f"{resource} was not built. The lines above say why.")


def _runtime() -> str:
    """pyenv's copy if it has one. Given only a version, uv finds or fetches one."""
    version: str = template()["Globals"]["Function"]["Runtime"].removeprefix("python")
    if not shutil.which("pyenv"):
        return version
    found = subprocess.run(["pyenv", "prefix", version], capture_output=True, text=True)
    return found.stdout.strip() or version
