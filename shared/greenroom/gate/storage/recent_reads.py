"""The tools that a token has read lately, which a rule's `after_reading` and each card use."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime


@dataclass
class RecentReads:
    """As the request found them when it was counted. `access/meter.py` stores them.

    A read is stored before it runs, so a call that its answer could have swayed always finds it.
    """

    # When each tool was last read, in epoch seconds.
    times: dict[str, int]
    # Reads that were stored with this request's count, and that it has yet to make.
    announced: Collection[str]
    store: Callable[[str], object]

    def add(self, tool: str, now: datetime) -> None:
        if tool not in self.announced:
            self.store(tool)
        self.times[tool] = int(now.timestamp())

    def ages(self, now: datetime) -> dict[str, int]:
        """In seconds, the newest first."""
        newest_first = sorted(self.times.items(), key=lambda each: -each[1])
        return {tool: max(0, int(now.timestamp()) - at) for tool, at in newest_first}
