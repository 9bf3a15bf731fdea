"""Reading a workspace, and changing it one commit at a time in each lane."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, Generic, TypeVar

from greenroom.base.aws.table import Conflict
from greenroom.base.errors import Busy
from greenroom.gate.storage.head import LANES, Head, Reach
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.records import Record, Ref
from greenroom.gate.storage.unit_of_work import OutOfReach, UnitOfWork, commit_staged
from greenroom.gate.storage.view import Container, V
from greenroom.gate.storage.workspace import Workspace

T = TypeVar("T")
Refs = Iterable[Ref[Record]]

# Before the first retry. A person's is short, so that a freeze gets ahead of the agents that it is
# to stop. A lane's is long, as all lanes' retries share the table's capacity.
_PERSONS_PAUSE, _PAUSE, _LANE_PAUSE, _COURTEOUS_PAUSE = 0.005, 0.02, 0.06, 0.1
# How long a commit that gives way leaves the head to others.
_COURTESY_SECONDS = 0.1
# A hold runs out by itself, so a holder that dies stops nobody for long.
_SHORTEST_HOLD, _LONGEST_HOLD = timedelta(seconds=1), timedelta(seconds=8)


class Storage(Container, Generic[V]):
    """`kind` is the class of its views, which lets the gate add its tools to them."""

    kind: type[V]

    def view(self, caller: Principal, preload: Refs = (), *, writing: bool = False) -> V:
        """A state that has read nothing but `preload`, not even the head."""
        state = self.kind(self, caller, writing=writing)
        state.load(preload)
        return state

    def read(self, caller: Principal, reader: Callable[[V], T], preload: Refs = ()) -> T:
        """The head and the workspace come free with a preload; otherwise they load if used."""
        refs = [*preload]
        refs += [Head.key(), Workspace.key()] if refs else []
        return self._retry(lambda: self.view(caller, refs), reader)

    def write(
        self,
        caller: Principal,
        writer: Callable[[UnitOfWork[V]], T],
        preload: Refs | Callable[[V], Refs] = (),
        *,
        lane: int = 0,
        give_way: bool = False,
    ) -> T:
        """Commit what `writer` stages, running it again whenever another commit came first.

        It runs in `lane` if the workspace has lanes, unless it turns out to need more.
        """
        refs = [] if callable(preload) else list(preload)
        wanted = preload if callable(preload) else lambda _: refs
        attempts = Attempts(self.view, self.cache, caller, wanted, lane, give_way=give_way)

        def commit(state: V) -> T:
            # Without lanes, every commit is in lane 0.
            reach = attempts.reach if state.lane else max(attempts.reach, Reach.LANE_0)
            unit = UnitOfWork(state, reach)
            try:
                outcome = writer(unit)
                unit.commit()
            except OutOfReach:
                attempts.reach = state.needs
                raise
            return outcome

        usual = _PERSONS_PAUSE if caller.role == "person" else _PAUSE
        pause = _COURTEOUS_PAUSE if give_way else _LANE_PAUSE if lane else usual
        return self._retry(attempts.open, commit, pause)

    def _retry(
        self, open_state: Callable[[], V], use: Callable[[V], T], pause: float = _PAUSE
    ) -> T:
        memo: dict[str, Any] = {}
        with self.aws.clock.deadline():
            for _ in self.aws.clock.attempts(pause=pause):
                with suppress(Conflict):
                    state = open_state()
                    state.memo = memo
                    try:
                        return use(state)
                    except (Busy, Conflict):
                        raise
                    except Exception:
                        # Reads on both sides of a commit can show a state that never existed.
                        head = state.seen.get(key := Head.key(lane=state.lane).key)
                        # But a commit that was sent may have happened, and is not planned again.
                        if state.sent or head is None or head == state.table.get(key):
                            raise
        raise Busy


class Attempts(Generic[V]):
    """Opens the view for each attempt at a commit: it reads the heads first, and then the rest."""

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
