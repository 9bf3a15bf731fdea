"""The calls that a connection has under way, so that a slow system holds up only its own.

A call holds two functions until it is answered, and a worker if it is a job's. So each first takes
a place in its connection's item, and goes ahead only if few enough came before it. The item is
updated outside any commit. A place runs out by itself, in case its function dies.
"""

import zlib
from contextlib import ExitStack, suppress
from datetime import timedelta
from typing import Literal, NamedTuple, Self
from uuid import uuid4

from greenroom.base.aws import function
from greenroom.base.aws.items import Item, Key, Update
from greenroom.base.clock import millis
from greenroom.base.errors import Busy
from greenroom.connections.records import Connection, Entry
from greenroom.gate.context import Context
from greenroom.gate.storage.records import claim_partition

# A request's read or its own send, a worker's send, and a request that waits for someone else's.
Use = Literal["read", "send", "job", "wait"]

# A write that is answered within this is quick, and a call that is not is overdue.
QUICK_SECONDS = 2
# A connection may have one call under way for every so many functions of the account's quota.
_FUNCTIONS_A_CALL = 5
# Whoever waits for a place holds a function too, so they give up once the calls ahead are this old.
# A request that would send or wait can leave the write to the worker, so it gives up at once.
_PATIENCE_MS = {"read": 1000, "job": 500}
_MARGIN_SECONDS = 5
_QUOTA_KEPT, _GUESS_KEPT = timedelta(hours=1), timedelta(minutes=1)
_QUICK, _QUICK_FOR = "quick ", timedelta(days=1)
# An update's expression holds 4 KB.
_MOST_REMOVED = 50
CROWDED = "It is slow to answer, and has as many calls under way as it may."
_PARTITION = "calls-under-way#{system}"

claim_partition(_PARTITION, __name__)


class Crowded(Exception):
    """The connection has as many calls under way as it may."""


class _Call(NamedTuple):
    """An attribute's name holds all of this, and its value the time at which it runs out."""

    since: int
    use: str
    id: str

    @property
    def attribute(self) -> str:
        return f"call {self.since} {self.use} {self.id}"


class Place:
    """Entering it raises `Crowded` if there is none. It is needed for `seconds` at most."""

    def __init__(self, state: Context, system: str, use: Use, seconds: float) -> None:
        self._state, self._seconds, self.is_held = state, seconds, False
        self._key = Key(_PARTITION.format(system=system))
        self._own = _Call(millis(state.clock.now()), use, uuid4().hex[:8])
        self._ahead: list[_Call] = []
        # When each write that is quick was last answered.
        self._quick: dict[str, int] = {}
        self._outdated: set[str] = set()
        self._was_quick: str | None = None

    def __enter__(self) -> Self:
        with ExitStack() as unless_taken:
            unless_taken.push(self)
            self._take()
            unless_taken.pop_all()
        self.is_held = True
        return self

    def __exit__(self, *_: object) -> None:
        self.is_held = False
        self._leave()

    @property
    def age(self) -> timedelta:
        return timedelta(milliseconds=millis(self._state.clock.now()) - self._own.since)

    @property
    def is_jammed(self) -> bool:
        """Whether so many writes were overdue that no worker may send another."""
        return not self.is_held and len(self._overdue_sends()) >= self._most_jobs

    def is_quick(self, entry: Entry) -> bool:
        """Whether this write was quick when last sent, within a day.

        While a send is overdue, that must have been a moment ago: a busy system has stragglers.
        """
        if (answered := self._quick.get(_mark(entry))) is None:
            return False
        return self._own.since - answered < QUICK_SECONDS * 1000 or not self._overdue_sends()

    def note(self, entry: Entry, *, quick: bool) -> None:
        self._was_quick = _mark(entry) if quick else None
        self._outdated |= set() if quick else {_mark(entry)}

    def _take(self) -> None:
        clock, own = self._state.clock, self._own
        until = own.since + round((self._seconds + _MARGIN_SECONDS) * 1000)
        values = {"until": until, "ttl": int((clock.now() + 2 * _QUICK_FOR).timestamp())}
        update = Update(
            self._key, "SET #own = :until, #ttl = :ttl", values=values, names={"own": own.attribute}
        )
        item = self._state.table.write(update)
        marks = {name for name in item if name.startswith(_QUICK)}
        lasts = _QUICK_FOR // timedelta(milliseconds=1)
        self._quick = {name: item[name] - lasts for name in marks if own.since < item[name]}
        self._outdated = marks - self._quick.keys()
        self._ahead = [each for each in _calls_in(item) if each != own]
        patience, pause = _PATIENCE_MS.get(own.use, 0), 0.02
        while blocking := self._blocking(item):
            left = blocking[-1].since + patience - millis(clock.now())
            # The second test holds even if the clock of a call ahead is ahead of ours.
            if left <= 0 or millis(clock.now()) >= own.since + patience:
                raise Crowded
            clock.sleep(min(pause := pause * 1.5, left / 1000))
            item = self._state.table.get(self._key) or {}

    def _leave(self) -> None:
        gone = [self._own.attribute, *sorted(self._outdated - {self._was_quick})[:_MOST_REMOVED]]
        names = {f"gone{n}": each for n, each in enumerate(gone)}
        expression, values = f"REMOVE {', '.join(f'#{each}' for each in names)}", {}
        if self._was_quick:
            expression, names = (
                f"SET #quick = :until {expression}",
                names | {"quick": self._was_quick},
            )
            values = {"until": millis(self._state.clock.now() + _QUICK_FOR)}
        with suppress(Busy):
            self._state.table.write(Update(self._key, expression, values=values, names=names))

    def _blocking(self, item: Item) -> list[_Call]:
        """The oldest calls ahead, if there are enough of them to fill a limit."""
        now, use = millis(self._state.clock.now()), self._own.use
        left = [each for each in self._ahead if each.attribute in item]
        self._outdated |= {each.attribute for each in left if item[each.attribute] <= now}
        self._ahead = [each for each in left if item[each.attribute] > now]
        # Those that wait are counted apart, or they would keep out the sends that they wait for.
        alike = [each for each in self._ahead if (each.use == "wait") == (use == "wait")]
        if len(alike) >= function.LEAST_QUOTA // _FUNCTIONS_A_CALL:
            share = _quota(self._state) // _FUNCTIONS_A_CALL
            if len(alike) >= share:
                return alike[:share]
        jobs = sorted({*(each for each in alike if each.use == "job"), *self._overdue_sends()})
        most = self._most_jobs
        return jobs[:most] if use == "job" and len(jobs) >= most else []

    @property
    def _most_jobs(self) -> int:
        return self._state.aws.config.workers // 2

    def _overdue_sends(self) -> list[_Call]:
        since = millis(self._state.clock.now()) - QUICK_SECONDS * 1000
        return [it for it in self._ahead if it.use in ("send", "job") and it.since < since]


def system_of(connection: Connection) -> str:
    """People's accounts on one server hang together, and their runners do not."""
    return connection.name if connection.target else connection.line


def may_wait(state: Context, system: str, held: ExitStack) -> bool:
    """Whether a request has room to wait for a worker or a runner. `held` then keeps its place."""
    with suppress(Crowded):
        held.enter_context(Place(state, system, "wait", state.clock.remaining()))
        return True
    return False


def _calls_in(item: Item) -> list[_Call]:
    names = (name.split(" ") for name in item if name.startswith("call "))
    return sorted(_Call(int(since), use, id) for _, since, use, id in names)


def _mark(entry: Entry) -> str:
    """Short, since every update is billed by the item's size."""
    return f"{_QUICK}{zlib.crc32(f'{entry.name} {entry.version}'.encode()):x}"


def _quota(state: Context) -> int:
    """Asked only once calls overlap. If Lambda does not say, it is taken to be the least."""
    now, cache = state.clock.now(), state.store.cache
    known, until = cache.get("function-quota", (None, now))
    if until <= now:
        known = function.quota(state.aws)
        cache["function-quota"] = known, now + (_QUOTA_KEPT if known else _GUESS_KEPT)
    return max(known or 0, function.LEAST_QUOTA)
