import re
import subprocess
import sys
from pathlib import Path
from uuid import uuid4

import pytest

from greenroom import Refusal
from greenroom.app import App
from greenroom.base.config import Config
from greenroom.gate.tools.catalogue import BrokenPack

PACK = "from greenroom import *\npack = Pack()\n"
SETTINGS = f"{PACK}class S(Settings):"
RECORD = f"{PACK}class R(Record): partition = "
MISTAKES = {
    f"{PACK}pack.write(Input, Model, people_only=False)(print)": "write without a proposal",
    f"{PACK}pack.write(Input, Model, '')(print)": "write without a proposal",
    f"{PACK}class A(Input): a: 'list[A]'\npack.read(A, Model)(print)": "cannot be described",
    f"{PACK}class A(Input): a: type\npack.read(A, Model)(print)": "cannot be described",
    "def (": "failed to import. SyntaxError",
    "tools = []": "is not a pack: it needs `pack = Pack",
    f"{PACK}@pack.read(Input, Model)\ndef get_board(state, call): ...": "the tool get_board",
    f"{PACK}@pack.read(Input, Model)\ndef list_inbox(state, call): ...": "the tool list_inbox",
    f"{PACK}class J(Job): kind = 'expiry'\npack.job(J)(print)": "both declare the job expiry",
    f"{PACK}@pack.read(Input, Model)\ndef {'x' * 33}(state, call): ...": r"py:3\. .* over 32",
    f"{SETTINGS} name: str = ''\npack = Pack(settings=S)": "both declare the setting name",
    f"{SETTINGS} autoNext: int = 1\npack = Pack(settings=S)": "both declare the setting autoNext",
    f"{PACK}class A(Input): dry_run: bool\npack.write(A, Model)(print)": "the argument dry_run",
    f"{RECORD}'jobs'": r"py:3\. .*'jobs' .* same keys as one in greenroom.gate.model.jobs",
    f"{RECORD}'campaigns'": "same keys as one in greenroom.packs.outreach",
    f"{RECORD}'{{order_id}}'": "same keys",
    f"{RECORD}'he{{rest}}'": "same keys",
    f"{RECORD}'idea#mine'": "same keys",
    f"{RECORD}'receipt#{{number}}'": "same keys",
}
# In a process of its own, where nothing has been imported by another test.
CLAIMING = """
import sys, greenroom.app, greenroom.base.config, greenroom.gate.storage.records as records
greenroom.app.App(greenroom.base.config.Config("table")).check_packs()
for partition in sys.argv[1:]:
    try:
        records.claim_partition(partition, "ours")
        print(partition)
    except ValueError:
        pass
"""


@pytest.mark.parametrize(("source", "sentence"), MISTAKES.items())
def test_a_broken_pack_is_named_with_its_mistake(source, sentence, tmp_path, monkeypatch):
    module = f"pack_{uuid4().hex}"
    (tmp_path / f"{module}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(BrokenPack, match=f"{module}.*{sentence}"):
        App(Config("table", packs=(module,))).check_packs()


def test_every_partition_of_a_workspace_is_taken_before_a_pack_is_checked():
    source = "".join(path.read_text() for path in Path("shared/greenroom").rglob("*.py"))
    ours = re.findall(r'(?:partition = |Key\(f?)"(.+?)"', source)
    free = ["headlines", "jobs#open", "rounds#{id}"]
    taken = subprocess.check_output([sys.executable, "-c", CLAIMING, *ours, *free], text=True)
    outside_workspaces = ["workspaces", "grant#{id}", "links", "sessions", "remains"]
    outside_workspaces += ["sso", "sso-identities", "oauth-server"]
    assert len(ours) > 30
    assert sorted(taken.split()) == sorted([*free, *outside_workspaces])


def test_a_pack_cannot_take_the_place_of_another():
    with pytest.raises(BrokenPack, match="both called board"):
        App(Config("table", packs=("ours.board",)))


def test_a_refusal_with_a_code_of_its_own_goes_out_as_a_conflict():
    refusal = Refusal("out_of_stock", "None left.")
    body = {"error": "None left.", "code": "conflict", "details": {"code": "out_of_stock"}}
    assert (refusal.status, refusal.body) == (409, body)
