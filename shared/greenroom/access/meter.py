"""The rate limit: one conditional update counts a request and reads the item that it counts on."""

from greenroom.base.aws.items import Item, Key, Update
from greenroom.base.aws.table import Conflict, Table
from greenroom.base.clock import millis
from greenroom.base.errors import Refusal

_PREFIX = "minute"


class Exhausted(Refusal):
    def __init__(self, limit: int, wait: int, item: Item) -> None:
        message = f"The limit is {limit} a minute. Retry in {wait} s."
        super().__init__("rate_limited", message, retry_after=wait)
        self.item = item


class Meter:
    """Each clock minute has its own attribute, so a new minute needs no separate reset."""

    def __init__(self, table: Table, key: Key, limit: int, *, must_exist: bool) -> None:
        self._table, self._key, self.limit = table, key, limit
        self._exists = "attribute_exists(#data) AND " if must_exist else ""
        self._minutes: list[int] = []

    def spend(self, cost: int) -> Item | None:
        """The item, or None if it must exist and is gone."""
        now = self._table.aws.clock.now()
        minute = int(now.timestamp()) // 60
        counter = f"#{_PREFIX}{minute}"
        # Keep the previous minute's counter, because another server's clock may still be in it.
        old = ", ".join(f"#{_PREFIX}{each}" for each in self._minutes if each < minute - 1)
        fresh = f"attribute_not_exists({counter}) OR " if cost <= self.limit else ""
        room = f"{fresh}{counter} <= :room"
        try:
            item = self._table.write(
                Update(
                    self._key,
                    f"SET #used_at = :now ADD {counter} :cost" + (old and f" REMOVE {old}"),
                    condition=f"{self._exists}({room})" if self._exists else room,
                    values={"now": millis(now), "cost": cost, "room": self.limit - cost},
                )
            )
        except Conflict as conflict:
            if self._exists and not conflict.found[self._key]:
                return None
            raise Exhausted(self.limit, 60 - now.second, conflict.found[self._key] or {}) from None
        self.notice(item)
        return item

    def notice(self, item: Item) -> None:
        """Learn which minutes the item holds, so that the next update can remove the old ones."""
        self._minutes = [int(name[len(_PREFIX) :]) for name in item if name.startswith(_PREFIX)]
