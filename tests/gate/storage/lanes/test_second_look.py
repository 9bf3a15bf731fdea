"""A commit in a lane that has waited for something outside is planned again before it is sent."""

import pytest

from greenroom.base.aws.table import Table
from greenroom.gate.storage.head import Reach


def writer_that_waits(lanes, needs=Reach.OWN_LANE):
    def writer(unit):
        lanes.append(unit.state.lane)
        unit.state.memo["answer"] = True
        unit.state.stage([unit.head])
        unit.state.need(needs)

    return writer


def test_an_error_after_it_was_sent_does_not_commit_it_twice(shop, monkeypatch):
    def apply_and_break(self, *writes, usual=Table.commit, **options):
        monkeypatch.undo()
        usual(self, *writes, **options)
        raise ConnectionResetError

    monkeypatch.setattr(Table, "commit", apply_and_break)
    shop.commits.clear()

    with pytest.raises(ConnectionResetError):
        shop.gate.write(shop.payer, writer_that_waits(lanes := []), lane=1)
    assert (lanes, len(shop.commits)) == ([1, 1], 1)


def test_one_that_needs_lane_0_goes_straight_there(shop):
    shop.gate.write(shop.payer, writer_that_waits(lanes := [], Reach.LANE_0), lane=1)

    assert lanes == [1, 0]
