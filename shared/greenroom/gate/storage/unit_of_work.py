"""Committing staged records with their heads. This knows nothing of what the records mean."""

import secrets
from collections.abc import Iterable
from typing import Generic

from greenroom.base.aws.items import Write
from greenroom.base.aws.table import Conflict
from greenroom.gate.storage import guards
from greenroom.gate.storage.head import LANES, Head, Reach, position
from greenroom.gate.storage.view import V, View
from greenroom.gate.storage.workspace import Workspace


class OutOfReach(Conflict):
    """The commit needs more lanes' heads than it read, so it must start again with them."""


class UnitOfWork(Generic[V]):
    """Commits what its state has staged, on the condition that its heads have not moved."""

    def __init__(self, state: V, reach: Reach = Reach.LANE_0) -> None:
        self.state, state.reach = state, reach
        # Servers' clocks differ a little, and the log's must not run backwards.
        state.now = max(state.now, state.head.at)
        self.head = state.head.today(state.now)
        self.others: list[Head] = []
        if reach is Reach.ALL_LANES:
            self.others = state.get_many(Head.every()[1:])
            state.tick = max([state.tick, *((each.tick or 0) + 1 for each in self.others)])
        # For items that are not records.
        self.writes: list[Write] = []

    def commit(self) -> None:
        """Raises `Conflict` if anything that it rests on was committed since it was read."""
        state, head = self.state, self.head
        # A commit that paused every lane is sent even if it changes nothing, to end the pause.
        if state.reach is not Reach.ALL_LANES:
            if not (state.staged or self.writes):
                return
            held_until = (state.peek(Head.key()) or head).held_until
            if held_until and state.now < held_until:
                raise Conflict
        head.seq, head.at, head.held_until = head.seq + 1, state.now, None
        self._move_lanes()
        heads, raw = [head, *self.others], {write.key for write in self.writes}
        state.need(Reach.LANE_0 if raw else Reach.OWN_LANE)
        written = {*state.staged, *raw, *(each.ref.key for each in heads)}
        checks = {check.key: check for check in guards.checks(state, written)}
        if state.head.has_lanes and state.needs > state.reach:
            raise OutOfReach
        revision = secrets.randbits(48)
        for each in heads:
            guards.remember(state, each, checks, raw, revision)
        state.stage(heads)
        commit_staged(state, [*self.writes, *checks.values()], revision)

    def _move_lanes(self) -> None:
        state, head = self.state, self.head
        staged = state.staged.get(Workspace.key().key)
        if opening := not head.has_lanes and staged and Workspace.from_item(staged).lanes:
            head.lane = 0
            self.others = [Head(lane=lane, at=state.now) for lane in range(1, LANES)]
        if head.has_lanes:
            for each in (head, *self.others):
                each.tick = state.tick
        if opening or state.reach is Reach.ALL_LANES:
            head.settled = position(state.tick + 1) - 1


def commit_staged(state: View, others: Iterable[Write] = (), revision: int | None = None) -> None:
    revision = revision or secrets.randbits(48)
    if not (writes := [*guards.guarded_writes(state, revision), *others]):
        return
    state.sent = revision
    try:
        # In a lane, do not resend after a collision: the head has almost surely moved, and the
        # resend would be billed.
        state.table.commit(writes, wait=not state.lane)
    except Conflict as conflict:
        # If the items have our own revision, the first send succeeded and only its reply was lost.
        if not any(item and item.get("rev") == revision for item in conflict.found.values()):
            raise
