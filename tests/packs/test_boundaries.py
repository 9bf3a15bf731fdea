"""The built-in packs could move to a repository of their own, with no change to the core."""

import ast
import re
from importlib import import_module
from pathlib import Path

import pytest

from greenroom.app import BUILT_IN

PACKAGE = Path("shared/greenroom")
PUBLIC = ("greenroom", "greenroom.commands", "greenroom.dependencies", "greenroom.extension")
FOLDERS = {module: PACKAGE.parent / module.replace(".", "/") for module in BUILT_IN}


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            yield from ((node.module, each.name) for each in node.names)
        elif isinstance(node, ast.Import):
            yield from ((each.name, None) for each in node.names)


@pytest.mark.parametrize("pack", BUILT_IN)
def test_a_built_in_pack_imports_only_public_names(pack):
    public = {(module, name) for module in PUBLIC for name in import_module(module).__all__}
    used = {each for path in FOLDERS[pack].rglob("*.py") for each in imports(path)}
    ours = {each for each in used if each[0].startswith("greenroom")}

    assert ("greenroom", "Pack") in ours
    assert {each for each in ours - public if not each[0].startswith(pack)} == set()


def test_only_the_list_of_built_in_packs_names_them():
    words = re.compile(r"(?<![a-z])(board|outreach|influencer|twitch|ballot)", re.IGNORECASE)
    sources = [*PACKAGE.rglob("*.py"), *Path("functions").rglob("*.py"), Path("template.yaml")]
    core = [path for path in sources if not {*FOLDERS.values()} & {*path.parents}]

    naming = {
        (path.name, line.strip())
        for path in core
        for line in path.read_text().splitlines()
        if words.search(line)
    }

    assert naming == {("app.py", f"BUILT_IN = {BUILT_IN}".replace("'", '"'))}
