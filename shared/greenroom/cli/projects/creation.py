"""Writing a new project from the files under scaffold/."""

import json
import keyword
import re
import sys
from importlib.metadata import packages_distributions
from pathlib import Path

from greenroom.app import BUILT_IN
from greenroom.base.errors import Refusal
from greenroom.cli.projects.additions import Additions
from greenroom.cli.projects.template import write_template

SCAFFOLD = Path(__file__).with_name("scaffold")
# It also names a package, a workspace and a stack, so it keeps to what all three allow.
NAME = r"[a-z]([a-z0-9-]{0,38}[a-z0-9])?"


def create_project(folder: Path, source: str) -> list[Path]:
    """The folder's name is the project's. Returns the files that were written."""
    name = re.sub(r"[\s_.]+", "-", folder.resolve().name.lower())
    module = name.replace("-", "_")
    _check_name(name, module)
    # As JSON, it is a TOML string too.
    requirement = json.dumps(f"greenroom[testing] @ {source}", ensure_ascii=False)
    words = {"name": name, "module": module, "requirement": requirement}
    files = {
        folder / _destination(path, module): re.sub(
            f"@({'|'.join(words)})@", lambda found: words[found[1]], path.read_text("utf-8")
        )
        for path in sorted(SCAFFOLD.rglob("*.in"))
    }
    paths = [*files, folder / "template.yaml"]
    if taken := [path for path in paths if path.exists()]:
        raise Refusal("conflict", f"{taken[0]} already exists, so nothing was written.")
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    write_template(folder, Additions.read(folder), secrets=[])
    return paths


def _destination(path: Path, module: str) -> str:
    relative = path.relative_to(SCAFFOLD).with_suffix("").as_posix()
    return {"gitignore": ".gitignore"}.get(relative, relative.replace("NAME", module))


def _check_name(name: str, module: str) -> None:
    if not re.fullmatch(NAME, name):
        message = "A project's name is up to 40 letters, digits and -, and begins with a letter."
        raise Refusal("invalid_input", message)
    packs = [each.rpartition(".")[2] for each in BUILT_IN]
    # The last ones are modules beside the pack in a deployment, or in its tests.
    taken = {*sys.stdlib_module_names, *packages_distributions(), *packs, "greenroom"}
    if keyword.iskeyword(module) or module in {*taken, "handler", "cold_start", "pytest", "moto"}:
        message = f"{module} is already the name of a module or a pack. Try {name}-tools."
        raise Refusal("invalid_input", message)
