"""Reading a workspace, and changing it one commit at a time in each lane."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, Generic, NamedTuple, TypeVar

from greenroom.base.aws.items import Item
from greenroom.base.aws.table import Conflict
from greenroom.base.clock import millis
from greenroom.base.errors import Busy
from greenroom.gate.storage.head import LANES, Head, Reach, tick_at
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.records import Record, Ref
from greenroom.gate.storage.unit_of_work import OutOfReach, UnitOfWork, commit_staged
from greenroom.gate.storage.view import Container, V, View
from greenroom.gate.storage.workspace import Workspace

T = TypeVar("T")
Refs = Iterable[Ref[Record]]
_HEAD = Head.key().key

# Seconds before the first retry. A person's pause is short, so that a freeze gets ahead of the
# agents that it is to stop. An agent's in a lane is long, as all lanes' retries share the table's
# capacity, and the outcome of a write that has been sent should get ahead of new ones.
_PERSONS_PAUSE, _PAUSE, _LANE_PAUSE, _COURTEOUS_PAUSE = 0.005, 0.02, 0.04, 0.1
# A commit with `give_way` waits this long after another, so that it cannot crowd others out.
_COURTESY_SECONDS = 0.1
# A hold on the lanes expires, so a request that dies while holding them blocks nobody for long.
_SHORTEST_HOLD, _LONGEST_HOLD = timedelta(seconds=1), timedelta(seconds=8)


class Storage(Container, Generic[V]):
    """`kind` is the class of its views, which lets the gate add its tools to them."""

    kind: type[V]

    def view(self, caller: Principal, preload: Refs = (), *, writing: bool = False) -> V:
        """A view that has read nothing but `preload`, not even the head."""
        state = self.kind(self, caller, writing=writing)
        state.load(preload)
        return state

    def read(self, caller: Principal, reader: Callable[[V], T], preload: Refs = ()) -> T:
        """Run `reader` on a view. The head and the workspace are read along with any `preload`."""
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
        after: V | None = None,
    ) -> T:
        """Commit what `writer` stages, running it again whenever another commit came first.

        It runs in `lane` if the workspace has lanes, unless it turns out to need more. `after` is
        the view of an earlier commit that had the same items, which may spare reading them.
        """
        refs = [] if callable(preload) else list(preload)
        wanted = preload if callable(preload) else lambda _: refs
        attempts = Attempts(self.view, self.cache, caller, wanted, lane, give_way, after)

        def commit(state: V, *, may_look_again: bool = True) -> T:
            # Without lanes, every commit is in lane 0.
            reach = attempts.reach if state.lane else max(attempts.reach, Reach.LANE_0)
            unit, fetched = UnitOfWork(state, reach), dict(state.memo)
            try:
                outcome = writer(unit)
                fits_lane = state.lane and state.needs is Reach.OWN_LANE
                if not (may_look_again and fits_lane and state.staged and state.memo != fetched):
                    unit.commit()
                    attempts.committed(state)
                    return outcome
            except OutOfReach:
                attempts.reach = state.needs
                raise
            # It waited for something outside, so its head has probably moved. A commit that fails
            # is billed, so it is planned again first, which now needs no wait.
            (again := attempts.open()).memo = state.memo
            try:
                return commit(again, may_look_again=False)
            finally:
                # `_retry` knows only the first view, and must not repeat a commit that was sent.
                state.sent = again.sent

        usual = _PERSONS_PAUSE if caller.role == "person" else _PAUSE
        usual = _LANE_PAUSE if lane and caller.role == "agent" else usual
        return self._retry(attempts.open, commit, _COURTEOUS_PAUSE if give_way else usual)

    def hold(self, caller: Principal, until: datetime | None) -> None:
        """Make commits wait, or with None let them go on. A hold runs out if its holder dies."""

        def hold_first(state: V) -> None:
            state.stage([state.head.model_copy(update={"held_until": until})])
            commit_staged(state)

        def move_others(state: V) -> None:
            # A commit in another lane may have read lane 0's head before the hold. This fails it.
            state.stage(state.heads()[1:])
            commit_staged(state)

        for step in (hold_first, move_others) if until else (hold_first,):
            self._retry(lambda: self.view(caller, writing=True), step)

    def settled(self, state: V, lag: timedelta) -> int:
        """A place up to which the log is final. A cursor that went past it could skip a commit."""
        if (settled := state.head.settled) is None:
            return state.head.rows
        if tick_at(settled) > millis(state.now - lag):
            return settled
        return self.settle(state.caller)

    def settle(self, caller: Principal) -> int:
        """Commit nothing in every lane, so that all later commits come after the place returned."""

        def settle(unit: UnitOfWork[V]) -> int:
            unit.state.need_every_head()
            unit.state.stage([unit.head])
            return unit.state.serial

        return self.write(caller, settle)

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
                        # Reads made before and after another commit can show a state that never
                        # existed. So if the head has moved, ignore the error and try again.
                        head = state.seen.get(key := Head.key(lane=state.lane).key)
                        # A commit that was sent may have been applied, so it is never retried.
                        if state.sent or head is None or head == state.table.get(key):
                            raise
        raise Busy


class LastCommit(NamedTuple):
    """This container's latest commit in a workspace without lanes."""

    revision: int
    head: Item | None
    # Whether the commit before it was this container's too, so that the next may well be.
    alone: bool


class Attempts(Generic[V]):
    """Opens the view for each attempt at a commit: it reads the heads first, and then the rest."""

    def __init__(
        self,
        view: Callable[..., V],
        cache: dict[str, Any],
        caller: Principal,
        preload: Callable[[V], Iterable[Ref[Record]]],
        lane: int,
        give_way: bool,
        after: V | None,
    ) -> None:
        self._view, self._cache, self._caller, self._preload = view, cache, caller, preload
        self._lane, self._give_way, self._after = lane, give_way, after
        self.reach = Reach.OWN_LANE if lane else Reach.LANE_0
        self._last_seen = f"lanes#{caller.workspace.scope}"
        self._last_commit = f"last-commit#{caller.workspace.scope}"
        self._may_guess = bool(lane or after)
        self._held_until: datetime | None = None
        self._hold_for = _SHORTEST_HOLD

    def open(self) -> V:
        if state := self._at_once() or self._from_last_commit():
            return state
        # Read the heads first, so that everything read afterwards is at least as new.
        state = self._heads()
        if self._give_way and 0 <= (state.now - state.head.at).total_seconds() < _COURTESY_SECONDS:
            state.clock.sleep(_COURTESY_SECONDS)
            state = self._heads()
        state.load([Workspace.key(), *self._preload(state)])
        if state.lane:
            self._cache[self._last_seen] = state.seen[Workspace.key().key]
        return state

    def committed(self, state: V) -> None:
        if state.sent and not state.head.has_lanes:
            last: LastCommit | None = self._cache.get(self._last_commit)
            alone = last is not None and last.revision == _head_revision(state)
            self._cache[self._last_commit] = LastCommit(state.sent, state.staged[_HEAD], alone)

    def _from_last_commit(self) -> V | None:
        """Guess that the head is as this container left it, and do not read it first.

        If so, nothing has been committed since, and any read is as new as the head. If not, the
        batch shows it, or else the head's condition fails the commit.
        """
        last: LastCommit | None = self._cache.get(self._last_commit)
        may_guess, self._may_guess = self._may_guess, False
        if not (may_guess and last and last.alone):
            return None
        state = self._view(self._caller, writing=True)
        # What to read can depend on the head.
        state.seen[_HEAD] = last.head
        refs = [Head.key(), Workspace.key(), *self._preload(state)]
        del state.seen[_HEAD]
        if self._after and self._after.sent == last.revision:
            state.take_over(self._after)
        state.load(refs)
        return state if _head_revision(state) == last.revision else None

    def _at_once(self) -> V | None:
        """Read the heads and the rest in one batch, which leaves other commits less time to race.

        That is safe only if the workspace's item is unchanged since this container last read it.
        The batch is then newer than any change to the limits, and the commit checks all else in it.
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
        """Pause the lanes, or busy agents would always move one of their heads before this commit.

        The pause only gives this commit its turn. No guarantee depends on it.
        """
        state = self._view(self._caller, Head.every())
        # Lanes compare the hold with their own clocks, and this machine's may be behind theirs.
        now = max([state.now, *(head.at for head in state.heads()[1:])])
        if (until := state.head.held_until) and now < until:
            if until != self._held_until:
                raise Conflict
            return
        self._held_until = now + self._hold_for
        self._hold_for = min(2 * self._hold_for, _LONGEST_HOLD)
        state.stage([state.head.model_copy(update={"held_until": self._held_until})])
        commit_staged(state)


def _head_revision(state: View) -> int | None:
    return (state.seen[_HEAD] or {}).get("rev")
