"""Events, which are stored in a commit's audit entry and published to the event bus from there."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Event:
    """Something that a pack tells the event bus, such as `round.completed`. Keep it to ids."""

    name: str
    detail: dict[str, Any]
