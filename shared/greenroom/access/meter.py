"""One conditional update counts a request, notes its reads, and returns the item that holds both.

So neither the rate limit nor `after_reading` costs a request a call of its own.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from greenroom.base.aws.items import Item, Key, Update
from greenroom.base.aws.table import Conflict, Table
from greenroom.base.clock import millis
from greenroom.base.errors import Refusal
from greenroom.gate.policy.facts import ANY_TOOL, READS_KEPT
from greenroom.gate.storage.recent_reads import RecentReads

_MINUTE, _READ = "minute", "read "
# Every request rewrites the item, so past this many tools the oldest are kept as `ANY_TOOL`.
MOST_TOOLS = 64
# An update's expression holds 4 KB.
_MOST_REMOVED = 100


class Exhausted(Refusal):
    def __init__(self, limit: int, wait: int, item: Item) -> None:
        message = f"The limit is {limit} a minute. Retry in {wait} s."
        super().__init__("rate_limited", message, retry_after=wait)
        self.item = item


class _Read(NamedTuple):
    """An attribute whose name holds its time, so that removing an old read cannot hit a new one."""

    second: int
    tool: str

    @property
    def attribute(self) -> str:
        return f"{_READ}{self.second} {self.tool}"


class Counted(NamedTuple):
    item: Item
    reads: RecentReads


class Meter:
    """Each clock minute has its own attribute, so a new minute needs no separate reset."""

    def __init__(self, table: Table, key: Key, limit: int, *, must_exist: bool) -> None:
        self._table, self._key, self.limit = table, key, limit
        self._exists = "attribute_exists(#data) AND " if must_exist else ""
        self._minutes: list[int] = []
        self._reads: list[_Read] = []

    def spend(self, cost: int, reads: Collection[str] = ()) -> Counted | None:
        """None if the item must exist and is gone. `reads` are the tools that the request reads."""
        now = self._table.aws.clock.now()
        minute, second = int(now.timestamp()) // 60, int(now.timestamp())
        counter = f"#{_MINUTE}{minute}"
        fresh = f"attribute_not_exists({counter}) OR " if cost <= self.limit else ""
        room = f"{fresh}{counter} <= :room"
        announced = {_Read(second, tool) for tool in reads}
        dropped, folded = self._to_drop(second)
        added = {f"add{n}": each.attribute for n, each in enumerate(announced | folded)}
        gone = [each.attribute for each in dropped if each.attribute not in added.values()]
        # Keep the previous minute's counter, because another server's clock may still be in it.
        gone += [f"{_MINUTE}{each}" for each in self._minutes if each < minute - 1]
        removed = {f"old{n}": name for n, name in enumerate(gone)}
        additions = ", ".join([f"{counter} :cost", *(f"#{each} :one" for each in added)])
        removals = f" REMOVE {', '.join(f'#{each}' for each in removed)}" if removed else ""
        try:
            item = self._table.write(
                Update(
                    self._key,
                    f"SET #used_at = :now ADD {additions}{removals}",
                    condition=f"{self._exists}({room})" if self._exists else room,
                    values={"now": millis(now), "cost": cost, "room": self.limit - cost, "one": 1},
                    names=added | removed,
                )
            )
        except Conflict as conflict:
            if self._exists and not conflict.found[self._key]:
                return None
            raise Exhausted(self.limit, 60 - now.second, conflict.found[self._key] or {}) from None
        self.notice(item)
        earlier = Counter(dict(_reads_in(item))) - Counter(announced)
        times = {each.tool: each.second for each in sorted(earlier)}
        return Counted(item, RecentReads(times, reads, self._store_read))

    def notice(self, item: Item) -> None:
        """Learn what the item holds, so that the next update can remove what is old."""
        self._minutes = [int(name[len(_MINUTE) :]) for name in item if name.startswith(_MINUTE)]
        self._reads = sorted(read for read, _ in _reads_in(item))

    def _store_read(self, tool: str) -> None:
        self.spend(0, [tool])

    def _to_drop(self, second: int) -> tuple[list[_Read], set[_Read]]:
        """The reads that are outdated or too many, and the one that stands for the latter."""
        reads, since = self._reads, second - READS_KEPT.total_seconds()
        latest = {each.tool: each for each in reads if each.second >= since}
        surplus = sorted(each for each in latest.values() if each.tool != ANY_TOOL)[:-MOST_TOOLS]
        dropped = sorted({*reads} - {*latest.values()} | {*surplus})[:_MOST_REMOVED]
        return dropped, {_Read(surplus[-1].second, ANY_TOOL)} if surplus else set()


def _reads_in(item: Item) -> Iterator[tuple[_Read, int]]:
    """Each with the number of requests that made it in that second."""
    for name, count in item.items():
        if name.startswith(_READ):
            second, tool = name.removeprefix(_READ).split(" ", 1)
            yield _Read(int(second), tool), count
