"""What rides on an audit entry to the event bus."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Event:
    """Something that a pack tells the event bus, such as `round.completed`. Keep it to ids."""

    name: str
    detail: dict[str, Any]
