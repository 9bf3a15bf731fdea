"""A pack's event. It is apart from the log, which a read's cold start should not import."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Event:
    """Something that a pack tells the event bus, such as `round.completed`. Keep it to ids."""

    name: str
    detail: dict[str, Any]
