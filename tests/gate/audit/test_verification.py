"""The log is tampered with as someone with write access to the table could."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from greenroom import Refusal
from greenroom.base.aws.items import Delete, Put
from greenroom.gate.audit import log as audit
from greenroom.gate.audit.log import Entry
from greenroom.gate.audit.verification import verify
from greenroom.gate.storage.head import GENESIS, Head
from greenroom.gate.values.canonical import plain


class Log:
    """Eleven rows: a workspace, a token, and three commits that begin at rows 3, 6 and 9."""

    def __init__(self, world):
        self.world, self.owner = world, world.workspace("desk", ["notes"])
        self.agent = world.agent(self.owner, name="서기 “é”")
        self.table = world.gate.view(self.owner).table
        for _ in range(3):
            self.grow()

    def grow(self):
        self.world.clock.advance(milliseconds=1500)
        self.world.call(self.agent, "like", name="private words")

    def verify(self, checkpoint=None):
        return verify(self.world.gate.view(self.owner), checkpoint)

    def fault(self, checkpoint=None):
        found = self.verify(checkpoint)
        assert found.ok == (found.fault is None) == (found.checkpoint is not None)
        return found.row, found.fault

    def read(self, seq):
        return audit.unpacked(self.table.get(Entry.key(seq=seq).key))["rows"]

    def write(self, seq, rows):
        self.table.write(
            Put(Entry.key(seq=seq).key, {"data": json.dumps({"seq": seq, "rows": rows})})
        )

    def delete(self, seq):
        self.table.write(Delete(Entry.key(seq=seq).key))

    def reseal(self):
        """Hash every row again, and make the head agree."""
        state, previous = self.world.gate.view(self.owner), GENESIS
        for entry in list(state.query(Entry.within())):
            for row in entry.rows:
                previous = row.hash = audit.chain(previous, plain(row))
            self.table.write(Put(entry.ref.key, entry.to_item()))
        head = state.head.model_copy(update={"rows": row.seq, "hash": previous})
        self.table.write(Put(Head.key().key, head.to_item()))


@pytest.fixture
def log(world):
    return Log(world)


def test_a_checkpoint_holds_as_the_log_grows(log):
    first = log.verify()
    log.grow()
    later = log.verify(f" {first.checkpoint.upper()}\r\n")
    assert (first.ok, first.rows, later.ok, later.rows) == (True, 11, True, 14)


def test_a_change_to_any_field_names_its_row(log):
    before, row, after = log.read(6)
    changes = dict.fromkeys(audit.Row.model_fields, "x") | {"added": "x"}
    subtle = {"seq": 8, "v": 2, "at": "2030-01-01T00:00:00Z", "transition": "approved"}
    for name, value in [*changes.items(), *subtle.items()]:
        log.write(6, [before, row | {name: value}, after])
        assert log.fault() == (7, "altered"), name


def test_a_removed_row_is_named(log):
    log.write(6, log.read(6)[::2])
    assert log.fault() == (7, "removed")
    log.delete(1)
    assert log.fault() == (1, "removed")


def test_a_reordered_row_is_named(log):
    log.write(9, log.read(9)[::-1])
    assert log.fault() == (9, "reordered")
    third, sixth = log.read(3), log.read(6)
    log.write(3, sixth)
    log.write(6, third)
    assert log.fault() == (3, "reordered")


def test_only_a_checkpoint_shows_a_rewritten_log(log):
    checkpoint = log.verify().checkpoint
    log.write(6, [row | {"actor": "someone else"} for row in log.read(6)])
    log.reseal()
    assert (log.fault(), log.fault(checkpoint)) == ((None, None), (11, "rewritten"))


def test_a_shortened_log_is_shown_by_the_head_or_else_by_a_checkpoint(log):
    checkpoint = log.verify().checkpoint
    log.delete(9)
    assert log.fault() == (9, "shortened")
    log.reseal()
    assert (log.fault(), log.fault(checkpoint)) == ((None, None), (9, "shortened"))


@pytest.mark.parametrize("checkpoint", ["", "11", f"0:{GENESIS}", "11:abc"])
def test_a_malformed_checkpoint_is_refused(log, checkpoint):
    with pytest.raises(Refusal, match="ROW:HASH"):
        log.verify(checkpoint)


def test_the_manuals_script_checks_an_export(log):
    [script] = re.findall(
        r"```python\n(.*?)```", Path("docs/reviewers/audit.md").read_text(), re.DOTALL
    )
    export = "".join(f"{json.dumps(plain(row))}\n" for row in log.world.audit(log.owner))

    def check(text):
        command = [sys.executable, "-c", script]
        return subprocess.run(command, input=text, capture_output=True, text=True)

    assert "private words" not in export
    assert check(export).stdout.strip() == log.verify().checkpoint
    assert "Row 4 " in check(export.replace("auto_approved", "approved")).stderr
