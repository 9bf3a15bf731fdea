"""Reading a workspace, and changing it one commit at a time in each lane."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, Generic, TypeVar

from greenroom.base.aws.table import Conflict
from greenroom.base.errors import Busy
from greenroom.gate.storage.head import Head, Reach
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.records import Record, Ref
from greenroom.gate.storage.unit_of_work import OutOfReach, UnitOfWork
from greenroom.gate.storage.view import Container, V
from greenroom.gate.storage.workspace import Workspace

T = TypeVar("T")
Refs = Iterable[Ref[Record]]

# Before the first retry. A person's is short, so that a freeze gets ahead of the agents that it is
# to stop. A lane's is long, as all lanes' retries share the table's capacity.
_PERSONS_PAUSE, _PAUSE, _LANE_PAUSE, _COURTEOUS_PAUSE = 0.005, 0.02, 0.06, 0.1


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
        from greenroom.gate.storage.attempts import (
            Attempts,  # A read's cold start does not need it.
        )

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
