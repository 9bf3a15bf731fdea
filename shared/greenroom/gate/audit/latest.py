"""Seeing that a workspace has changed, without reading every lane's head."""

from typing import NamedTuple

from greenroom.base.clock import millis
from greenroom.gate.audit.log import LaneEntry
from greenroom.gate.storage.head import LANDING, position
from greenroom.gate.storage.view import View

_STEP_MS = 5000


class Version(NamedTuple):
    # It rises with every commit in lane 0, and with every row in another lane.
    seq: int
    # With lanes, the place below which nothing can still be added to a list.
    settled: int | None = None


def version(state: View) -> Version:
    """A slow commit can land behind a newer one, so it goes on rising until all have settled."""
    if not state.head.has_lanes:
        return Version(state.head.seq)
    steps = millis(state.now - LANDING) // _STEP_MS
    settled = position(steps * _STEP_MS)
    newest = next(state.query(LaneEntry.within(), reverse=True, limit=1), None)
    if newest is None:
        return Version(state.head.seq, settled)
    last_step = newest.seq // position(_STEP_MS) + 1
    return Version(state.head.seq + newest.seq + min(steps, last_step), settled)
