"""The steps from a workspace to its file, as they are found."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from greenroom.cli.configuration.source import Source
from greenroom.cli.configuration.steps import Session, Step
from greenroom.gate.context import Context


@dataclass
class Draft:
    source: Source
    rehearsal: Session
    prune: bool
    # The environment, or None if no secret may be sent anywhere.
    variables: Mapping[str, str] | None
    steps: list[Step] = field(default_factory=list)
    # The connections whose tools cannot be listed yet, each with what must happen first.
    waiting: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def add(
        self,
        subject: str,
        look: Callable[[Context], Any],
        run: Callable[[Session], object],
        *,
        prunes: bool = False,
    ) -> None:
        """Rehearse a step, and keep it if it changes its subject."""
        before = look(self.rehearsal.state())
        run(self.rehearsal)
        if (after := look(self.rehearsal.state())) != before:
            self.steps.append(Step(subject, look, run, before, after, prunes))

    def remove(
        self, subject: str, look: Callable[[Context], Any], run: Callable[[Session], object]
    ) -> None:
        if self.prune:
            self.add(subject, look, run, prunes=True)
        else:
            self.notes.append(f"The {subject} is not in the file. It stays, without --prune.")
