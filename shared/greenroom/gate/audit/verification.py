"""Checking each lane's hash chain, and naming the first row that breaks one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

from pydantic import Field

from greenroom.gate.audit import checkpoints
from greenroom.gate.audit.checkpoints import Mark
from greenroom.gate.audit.log import Entry, LaneEntry, Row, chain, unpacked
from greenroom.gate.audit.seals import SealedReasons
from greenroom.gate.storage.head import GENESIS, LANES, Head, lane_at
from greenroom.gate.storage.view import View
from greenroom.gate.values.arguments import Model
from greenroom.gate.values.canonical import plain

Fault = Literal["altered", "removed", "reordered", "shortened", "rewritten", "missing"]
Stored = Mapping[str, Any]

_SENTENCES: dict[Fault, str] = {
    "altered": "Row {row} was altered: it does not hash to its place in the chain.",
    "removed": "Row {row} was removed.",
    "reordered": "Row {row} was reordered: it comes later than it should.",
    "shortened": "The log was shortened: row {row} and any after it were removed.",
    "rewritten": "The log was rewritten at or before row {row}: its hash is not the one recorded.",
    "missing": "Lane {lane} is missing: its head was removed.",
}


class Verification(Model):
    ok: bool
    message: str
    # How many rows are intact and, if all are, each lane's last row and hash.
    rows: int
    checkpoint: str | None = None
    row: int | None = None
    lane: int | None = Field(None, exclude_if=lambda lane: lane is None)
    fault: Fault | None = None


class _Broken(Exception):
    def __init__(self, lane: int, row: int, fault: Fault) -> None:
        self.lane, self.row, self.fault = lane, row, fault


class _Chains:
    """Each lane's last intact row so far, and the hashes that checkpoints require of its rows."""

    def __init__(self, seals: dict[int, str]) -> None:
        self.last = [Mark(lane, 0, GENESIS) for lane in range(LANES)]
        self.laned = False
        self._seals = seals
        self._known: defaultdict[tuple[int, int], set[str]] = defaultdict(set)

    def expect(self, marks: Iterable[Mark]) -> None:
        for lane, row, hash in marks:
            if row:
                self._known[lane, row].add(hash)

    def add(self, lane: int, row: Stored, later: Iterator[tuple[int, Stored]]) -> None:
        number, previous = self.last[lane].row + 1, self.last[lane].hash
        if row.get("seq") != number or row["hash"] != chain(previous, row):
            rest = (each for its_lane, each in later if its_lane == lane)
            raise _Broken(lane, number, _diagnose(number, previous, row, rest))
        if self._seals.get(row.get("position", number), row["reason"]) != row["reason"]:
            raise _Broken(lane, number, "altered")
        if self._known.pop((lane, number), set()) - {row["hash"]}:
            raise _Broken(lane, number, "rewritten")
        self.last[lane] = Mark(lane, number, row["hash"])
        self.laned |= "lane" in row
        if row.get("checkpoint"):
            self.expect(checkpoints.read(row["checkpoint"]))

    def check_whole(self) -> None:
        for lane, _ in sorted(self._known):
            raise _Broken(lane, self.last[lane].row + 1, "shortened")


def verify(state: View, checkpoint: str | None = None) -> Verification:
    """Check every chain. One that was rewritten whole is caught only by an earlier checkpoint."""
    marks = [Mark.of(state.head), *(() if checkpoint is None else checkpoints.read(checkpoint))]
    kept = state.query(SealedReasons.within())
    chains = _Chains({at: reason.seal for each in kept for at, reason in each.reasons.items()})
    chains.expect(marks)
    try:
        for lane, row in (rows := _stored_rows(state, Entry)):
            chains.add(lane, row, rows)
        if chains.laned or state.head.has_lanes:
            _add_lanes(state, chains)
        chains.check_whole()
    except _Broken as broken:
        return _report(broken, sum(mark.row for mark in chains.last))
    count = sum(mark.row for mark in chains.last)
    message = f"All {count} rows{f' in {LANES} lanes' * state.head.has_lanes} are intact."
    checkpoint = checkpoints.written(chains.last)
    return Verification(ok=True, message=message, rows=count, checkpoint=checkpoint)


def _add_lanes(state: View, chains: _Chains) -> None:
    """The heads are read after lane 0, so they are no older than any checkpoint in it."""
    found = state.get_many(Head.key(lane=lane) for lane in range(1, LANES))
    heads = {head.lane: head for head in found}
    for lane in range(1, LANES):
        if lane not in heads:
            raise _Broken(lane, 1, "missing")
    chains.expect(map(Mark.of, found))
    reached = Counter({lane: heads[lane].rows for lane in range(1, LANES)})
    for lane, row in (rows := _stored_rows(state, LaneEntry)):
        # Stop at each lane's head: a later row may be stored at a place that was already read.
        if not lane or chains.last[lane].row < heads[lane].rows:
            chains.add(lane, row, rows)
        else:
            reached[lane] += 1
    if _past_its_head(state, reached):
        # A commit's rows can be readable a moment before its head is.
        state.clock.sleep(1)
        if lane := _past_its_head(state, reached):
            raise _Broken(lane, heads[lane].rows + 1, "altered")


def _past_its_head(state: View, reached: Counter[int]) -> int:
    """A lane with more rows than its head has counted by now, or else 0."""
    heads = View(state.store, state.caller).get_many(Head.key(lane=lane) for lane in reached)
    return next((head.lane or 0 for head in heads if head.rows < reached[head.lane or 0]), 0)


def _stored_rows(state: View, kind: type[Entry]) -> Iterator[tuple[int, Stored]]:
    """Rows as exported, each with its lane. One that was damaged beyond reading is empty."""
    for item in state.table.query(kind.key(seq=0).key, last="~"):
        laned = kind is LaneEntry and item["sk"].isdecimal()
        lane = lane_at(int(item["sk"])) if laned else 0
        try:
            for row in unpacked(item)["rows"]:
                yield lane, plain(Row.model_validate(row, extra="forbid"))
        except (ValueError, LookupError, TypeError):
            yield lane, {}


def _diagnose(number: int, previous: str, row: Stored, later: Iterator[Stored]) -> Fault:
    if row.get("seq", number) == number or row["hash"] == chain(previous, {**row, "seq": number}):
        return "altered"
    return "reordered" if any(each.get("seq") == number for each in later) else "removed"


def _report(broken: _Broken, intact: int) -> Verification:
    lane, row, fault = broken.lane, broken.row, broken.fault
    message = _SENTENCES[fault].format(row=f"{row} of lane {lane}" if lane else row, lane=lane)
    found = {"row": row, "lane": lane or None, "fault": fault}
    return Verification(ok=False, message=message, rows=intact, **found)
