"""A lane's head: the item that orders its commits. Without `lanes`, there is only lane 0."""

import zlib
from datetime import date, datetime, timedelta
from decimal import Decimal
from enum import IntEnum
from typing import Any, Self

from pydantic import Field

from greenroom.base.aws.items import Key
from greenroom.gate.storage.records import Record, Ref

GENESIS = "0" * 64
LANES = 16
ROWS_A_COMMIT = 100
# The longest time between giving a commit its position and its being stored. Its request has timed
# out by then.
LANDING = timedelta(seconds=30)


class Reach(IntEnum):
    """Which lanes' heads a commit rewrites or checks. It cannot race commits in those lanes."""

    OWN_LANE = 0
    LANE_0 = 1
    ALL_LANES = 2


class Head(Record):
    """Every commit rewrites its lane's head, on the condition that the head is unchanged."""

    partition = "head"
    sparse = True
    laned = True

    seq: int = 0
    at: datetime
    rows: int = 0
    hash: str = GENESIS
    # Today's counts. A denied proposal is in `denials` only.
    proposals: int = 0
    denials: int = 0
    # What rules approved on that day, by agent type. Counting it here spares a write.
    automatic: dict[str, int] = Field(default_factory=dict)
    automatic_on: date | None = None
    # The present revisions of a few items that commits often read. See `guards`.
    revisions: dict[str, int] = Field(default_factory=dict)
    # Lane 0 only: other commits wait until then, for an export or a commit that needs every lane.
    held_until: datetime | None = None

    # The rest are set only in a workspace with lanes.
    lane: int | None = None
    # The time of its last commit in milliseconds, raised if need be so that it always increases.
    tick: int | None = None
    last_position: int | None = None
    # Lane 0 only: every commit at or below this position is stored already.
    settled: int | None = None
    # What this lane may still spend of each shared limit. See `limits/allowances.py`.
    allowances: dict[str, Decimal] | None = None
    checkpoint_due: datetime | None = None

    @classmethod
    def key(cls, **fields: Any) -> Ref[Self]:
        return Ref(cls, Key(cls.partition, str(fields.get("lane") or cls.sort)))

    @classmethod
    def every(cls) -> list[Ref[Self]]:
        return [cls.key(lane=lane) for lane in range(LANES)]

    @property
    def has_lanes(self) -> bool:
        return self.lane is not None

    @property
    def place(self) -> int:
        """The place of this lane's last audit row in the workspace's whole log."""
        return self.last_position or self.rows

    def today(self, now: datetime) -> Self:
        """A copy, whose counts start again if they are of an earlier day."""
        fresh = {} if self.at.date() == now.date() else {"proposals": 0, "denials": 0}
        return self.model_copy(update=fresh)


def lane_for(key: str) -> int:
    """Never lane 0, so that people do not wait behind a fleet of agents."""
    return 1 + zlib.crc32(key.encode(errors="replace")) % (LANES - 1)


def position(tick: int, lane: int = 0) -> int:
    """The place of a commit's first audit row among all lanes'. It fits a JavaScript number."""
    return (tick * LANES + lane) * ROWS_A_COMMIT


def tick_at(place: int) -> int:
    return place // ROWS_A_COMMIT // LANES


def lane_at(place: int) -> int:
    return place // ROWS_A_COMMIT % LANES
