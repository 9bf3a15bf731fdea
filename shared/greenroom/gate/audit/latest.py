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
    # With lanes: every commit below this place in the log is stored already.
    settled: int | None = None


def version(state: View) -> Version:
    """A number that rises whenever the workspace changes.

    A slow commit in one lane can be stored after a newer one in another. So the number keeps rising
    for a while after the newest row, and pollers look again.
    """
    if not state.head.has_lanes:
        return Version(state.head.seq)
    steps = millis(state.now - LANDING) // _STEP_MS
    settled = position(steps * _STEP_MS)
    newest = next(state.query(LaneEntry.within(), reverse=True, limit=1), None)
    if newest is None:
        return Version(state.head.seq, settled)
    last_step = newest.seq // position(_STEP_MS) + 1
    return Version(state.head.seq + newest.seq + min(steps, last_step), settled)
