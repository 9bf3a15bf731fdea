"""Related writes, which a person reviews and approves as one."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Step:
    """A step's place in its set, counted from 1."""

    number: int

    def result(self, path: str) -> dict[str, Any]:
        """Stands for a value in this step's result, in a later step's arguments.

        `path` is JMESPath, such as `body.number`.
        """
        return {"$step": self.number, "path": path}


@dataclass
class ChangeSet:
    """`add` the writes in the order in which they should run, then give this to `propose`."""

    title: str
    justification: str | None = None
    steps: list[dict[str, Any]] = field(default_factory=list)

    def add(self, tool: str, arguments: Mapping[str, Any] | None = None) -> Step:
        # A copy, so that a loop can reuse one dictionary for all of its steps.
        self.steps.append({"tool": tool, "arguments": deepcopy(dict(arguments or {}))})
        return Step(len(self.steps))
