"""Starting each attempt at a commit: reading the heads that it holds, and then the rest."""

from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from typing import Any, Generic

from greenroom.base.aws.table import Conflict
from greenroom.gate.storage.head import LANES, Head, Reach
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.records import Record, Ref
from greenroom.gate.storage.unit_of_work import commit_staged
from greenroom.gate.storage.view import V
from greenroom.gate.storage.workspace import Workspace

# How long a commit that gives way leaves the head to others.
_COURTESY_SECONDS = 0.1
# A hold runs out by itself, so a holder that dies stops nobody for long.
_SHORTEST_HOLD, _LONGEST_HOLD = timedelta(seconds=1), timedelta(seconds=8)


class Attempts(Generic[V]):
    def __init__(
        self,
        view: Callable[..., V],
        cache: dict[str, Any],
        caller: Principal,
        preload: Callable[[V], Iterable[Ref[Record]]],
        lane: int,
        *,
        give_way: bool,
    ) -> None:
        self._view, self._cache, self._caller, self._preload = view, cache, caller, preload
        self._lane, self._give_way = lane, give_way
        self.reach = Reach.OWN_LANE if lane else Reach.LANE_0
        self._last_seen = f"lanes#{caller.workspace.scope}"
        self._held_until: datetime | None = None
        self._hold_for = _SHORTEST_HOLD

    def open(self) -> V:
        if state := self._at_once():
            return state
        # The heads come first: whatever is read after them is at least as new.
        state = self._heads()
        if self._give_way and 0 <= (state.now - state.head.at).total_seconds() < _COURTESY_SECONDS:
            state.clock.sleep(_COURTESY_SECONDS)
            state = self._heads()
        state.load([Workspace.key(), *self._preload(state)])
        if state.lane:
            self._cache[self._last_seen] = state.seen[Workspace.key().key]
        return state

    def _at_once(self) -> V | None:
        """One batch, which shortens the time in which another commit can take the lane.

        That is safe while the workspace's own item is one that this container has seen before.
        The batch is then newer than any change to the limits, and all else in it is guarded.
        """
        known = self._cache.get(self._last_seen)
        if not known or self.reach is not Reach.OWN_LANE:
            return None
        state, own = self._view(self._caller, writing=True), Head.key(lane=self._lane)
        state.lane = self._lane
        state.load([own, Head.key(), Workspace.key(), *self._preload(state)])
        return state if state.seen[own.key] and state.seen[Workspace.key().key] == known else None

    def _heads(self) -> V:
        if self.reach is Reach.ALL_LANES:
            self._hold()
        lanes = ([0, self._lane], [0], range(LANES))[self.reach]
        state = self._view(self._caller, [Head.key(lane=n) for n in lanes], writing=True)
        if self.reach is Reach.OWN_LANE and all(state.seen.values()):
            state.lane = self._lane
        if self.reach is Reach.ALL_LANES and state.head.held_until != self._held_until:
            raise Conflict
        return state

    def _hold(self) -> None:
        """Pause the lanes: with busy agents, all their heads would never be still at once.

        No guarantee rests on the pause. It only gives this commit its turn.
        """
        state = self._view(self._caller, [Head.key(lane=lane) for lane in range(LANES)])
        # The lanes judge the pause by their own clocks, and an operator's may be behind them.
        now = max([state.now, *(head.at for head in state.heads()[1:])])
        if (until := state.head.held_until) and now < until:
            if until != self._held_until:
                raise Conflict
            return
        self._held_until = now + self._hold_for
        self._hold_for = min(2 * self._hold_for, _LONGEST_HOLD)
        state.stage([state.head.model_copy(update={"held_until": self._held_until})])
        commit_staged(state)
