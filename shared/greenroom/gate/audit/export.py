"""Reading the log out, so that the last row read is always a safe place to go on from."""

from bisect import bisect_left
from collections.abc import Iterator
from datetime import datetime
from itertools import takewhile
from typing import Any

from greenroom.base.clock import millis
from greenroom.base.errors import Refusal
from greenroom.gate.audit import log
from greenroom.gate.audit.log import Entry, Row
from greenroom.gate.storage.head import LANDING, position
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.storage import Storage
from greenroom.gate.storage.view import View

POLL_SECONDS = 5


def exported(store: Storage[Any], caller: Principal, since: int | datetime = 0) -> Iterator[Row]:
    """The rows so far, oldest first: those past the place `since`, or from that time on."""
    return _Cursor(store, caller, since).advance()


def followed(store: Storage[Any], caller: Principal, since: int | datetime = 0) -> Iterator[Row]:
    """As `exported`, and then each new row, without end."""
    cursor = _Cursor(store, caller, since)
    while True:
        yield from cursor.advance()
        store.aws.clock.sleep(POLL_SECONDS)


class _Cursor:
    def __init__(self, store: Storage[Any], caller: Principal, since: int | datetime) -> None:
        self._store, self._caller = store, caller
        state = store.view(caller)
        self._earliest = since if isinstance(since, datetime) else None
        self._place = _place_before(state, since) if isinstance(since, datetime) else since
        if not self._earliest and self._place > max(head.place for head in state.heads()):
            message = f"The cursor {since} is past the end of this workspace's log."
            raise Refusal("invalid_input", message)

    def advance(self) -> Iterator[Row]:
        state: View = self._store.view(self._caller)
        heads = state.heads()
        if (end := max(head.place for head in heads)) <= self._place:
            return iter(())
        # A slow commit in one lane could yet be stored behind a newer row of another.
        if state.head.has_lanes and end > (state.head.settled or 0):
            end = self._store.settle(self._caller)
            heads = self._store.view(self._caller).heads()
        # A commit's head can be readable a moment before its rows are.
        if state.now - max(head.at for head in heads) < LANDING:
            state.clock.sleep(1)
        rows = takewhile(lambda row: row.place <= end, log.rows(state, self._place))
        self._place, earliest = end, self._earliest
        return (row for row in rows if earliest is None or row.at >= earliest)


def _place_before(state: View, moment: datetime) -> int:
    """A place that no row from this moment on comes before, found without reading the log."""

    def first_after(place: int) -> Row | None:
        entries = state.query(Entry.within(), after=Entry.key(seq=place).key.sk, limit=1)
        return next((entry.rows[0] for entry in entries), None)

    def is_late_enough(place: int) -> bool:
        row = first_after(place)
        return row is None or row.position is not None or row.at >= moment

    # Rows from before there were lanes are in order of time. A later one's position is its time.
    place = bisect_left(range(state.head.rows), True, key=is_late_enough)
    row = first_after(place)
    if state.head.has_lanes and (row is None or row.position is not None):
        return max(place, position(millis(moment) - 1))
    return place
