"""A pack that lists its modules imports them as calls need them, and behaves like any other."""

import sys
from importlib import import_module
from itertools import count
from pathlib import Path

import pytest

from greenroom.gate.tools.catalogue import BrokenPack, Catalogue

TOOL = """
from greenroom import Input, Plan
from {pack} import pack

@pack.write(Input, dict, {traits})
def {name}(state, _):
    return Plan()
"""
_serial = count()


@pytest.fixture
def split(tmp_path, monkeypatch):
    """Makes a pack with a module for each tool. Returns its name, and a catalogue that has it."""

    def make(**tools):
        (folder := tmp_path / (pack := f"split{next(_serial)}")).mkdir()
        modules = [f"{pack}.{name}" for name in tools]
        start = f"from greenroom import Pack\npack = Pack(modules={modules})"
        (folder / "__init__.py").write_text(start)
        for name, traits in tools.items():
            (folder / f"{name}.py").write_text(TOOL.format(pack=pack, name=name, traits=traits))
        monkeypatch.syspath_prepend(tmp_path)
        return pack, Catalogue([pack], core="greenroom.packs.inbox")

    return make


def test_a_call_imports_only_as_far_as_its_tool(split):
    pack, catalogue = split(one="'a'", two="'b'", three="'c'")
    assert catalogue.find([pack], "two").agent_type == "b"
    assert f"{pack}.three" not in sys.modules
    assert catalogue.agent_types([pack]) == ["a", "b", "c"]
    assert catalogue.find([pack], "four") is None


def test_the_order_is_the_lists_whichever_module_came_first(split):
    pack, _ = split(one="'a'", two="'a'", three="'a'")
    assert list(import_module(f"{pack}.three").pack.tools) == ["one", "two", "three"]


def test_a_listing_follows_later_declarations(split):
    pack, _ = split(one="'a'", two="'a'")
    tools = import_module(pack).pack.tools
    assert list(tools) == ["one", "two"]
    removed = tools.pop("one")
    assert list(tools) == ["two"]
    tools["one"] = removed
    assert list(tools) == ["one", "two"]


def test_a_write_with_no_proposal_is_refused_however_late_it_loads(split):
    pack, catalogue = split(one="'a'", two="people_only=False")
    for attempt in catalogue.check, *[lambda: catalogue.find([pack], "two")] * 2:
        with pytest.raises(BrokenPack, match="without a proposal"):
            attempt()


def test_the_check_names_the_line_of_a_module_that_fails(split):
    _, catalogue = split(one="'a'", two="missing")
    with pytest.raises(BrokenPack, match=r"two\.py:5\. NameError"):
        catalogue.check()


@pytest.mark.parametrize("name", ["board", "outreach"])
def test_a_built_in_pack_lists_every_module_that_declares_something(name):
    package = import_module(f"greenroom.packs.{name}")
    sources = Path(package.__file__).parent.rglob("*.py")
    declaring = {path.stem for path in sources if "\n@pack." in path.read_text()}
    assert {module.rpartition(".")[2] for module in package.pack.modules} == declaring
