"""A change set's steps, put together from its arguments, its cards and what has happened."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from greenroom.gate.model.calls import Outcome
from greenroom.gate.model.plans import StepCard
from greenroom.gate.model.proposal import Failure, ProposalStep, StepStatus
from greenroom.gate.policy.expressions import Evaluation
from greenroom.gate.values.canonical import canonical
from greenroom.gate.values.references import STEP, Reference, references_in, replaced
from greenroom.gate.values.sizes import TRUNCATED, fitted

MOST_STEPS = 50
# The arguments in which a reviewer's changes are kept: steps' numbers, and arguments by number.
DROP, EDIT = "drop", "edit"
# The argument in which an undo keeps its conflicts, what it leaves, and its earlier parts.
UNDO = "undo"
# The key of a step's card which says that earlier steps must run before it can be read.
NOT_YET_READ = "not_yet_read"
# What all the steps' results may take together, and again what later steps may take from them.
_RESULT_BYTES = 400_000

Json = dict[str, Any]


class SetStep(NamedTuple):
    number: int
    card: StepCard
    # With a reviewer's edits, and with its references as they were written.
    written: Json
    # The same, with a value for each reference that has one by now.
    arguments: Json
    outcome: Outcome | None

    @property
    def is_waiting(self) -> bool:
        return not (self.outcome or self.card.dropped_because)

    @property
    def unknown(self) -> tuple[tuple[str, ...], ...]:
        """What a rule cannot read yet. A path stops at a list."""
        places = [place for place, _ in references_in(self.arguments)]
        paths = [("arguments", *map(str, takewhile(_is_name, place))) for place in places]
        unread = paths or NOT_YET_READ in self.card.proposal_data
        return (*paths, ("proposal_data",)) if unread else ()

    def seen(self, error: Failure | None = None) -> ProposalStep:
        card, outcome = self.card, self.outcome
        observed = outcome.observed if outcome else None
        waiting: StepStatus = (
            "dropped" if card.dropped_because else "failed" if error else "waiting"
        )
        return ProposalStep.model_construct(
            number=self.number,
            tool=card.tool,
            status="executed" if outcome else waiting,
            **undo_of(card.proposal_data),
            arguments=self.written,
            summary=card.summary,
            proposal_data=card.proposal_data,
            dropped_because=card.dropped_because,
            result=outcome.result if outcome else None,
            observed=observed.changes if observed else None,
            as_predicted=observed.as_predicted if observed else None,
            error=error,
        )


def undo_of(card: Json) -> Json:
    return {"undoable": card.get("undoable") is True, "undo_reason": card.get("undo_reason")}


def written_in(arguments: Json) -> list[Json]:
    """Each step's arguments, with a reviewer's edits."""
    edits, steps = arguments.get(EDIT) or {}, arguments.get("steps", ())
    return [(it.get("arguments") or {}) | edits.get(str(n), {}) for n, it in enumerate(steps, 1)]


def steps_of(
    arguments: Json, cards: Sequence[StepCard], outcomes: Sequence[Outcome] = ()
) -> list[SetStep]:
    done = {each.number: each for each in outcomes}
    return [
        SetStep(number, card, written, resolved(written, outcomes), done.get(number))
        for number, (card, written) in enumerate(zip(cards, written_in(arguments), strict=False), 1)
    ]


def resolved(written: Json, outcomes: Sequence[Outcome]) -> Json:
    def value(reference: Reference) -> Any:
        outcome = next((each for each in outcomes if each.number == reference.step), None)
        found = outcome and outcome.values.get(reference.path)
        if outcome and found is None and TRUNCATED not in (outcome.result or {}):
            found = _search(reference.path, outcome.result)  # A later edit asks for it.
        return {STEP: reference.step, "path": reference.path} if found is None else found

    arguments: Json = replaced(written, value) if outcomes else written
    return arguments


def outcome_of(number: int, result: Any, steps: Sequence[SetStep]) -> Outcome:
    """A step's outcome as it is kept. References are read first, since a result may be cut."""
    paths = {
        it.path for step in steps for _, it in references_in(step.written) if it.step == number
    }
    room = _RESULT_BYTES // len(steps)
    values = {path: _search(path, result) for path in sorted(paths)}
    fits = len(canonical(values).encode()) <= room
    return Outcome(
        number=number,
        result=None if result is None else fitted(result, room),
        values=values if fits else {},
    )


def listed(numbers: Sequence[int]) -> str:
    """Such as "step 3", or "steps 1, 2 and 4 to 11"."""
    runs: list[list[int]] = []
    for number in sorted(numbers):
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    *rest, last = (
        part for run in runs for part in ([f"{run[0]} to {run[-1]}"] if run[2:] else map(str, run))
    )
    return f"step{'s' * (len(numbers) > 1)} {', '.join(rest)}{' and ' * bool(rest)}{last}"


def _is_name(key: str | int) -> bool:
    return isinstance(key, str)


def _search(path: str, result: Any) -> Any:
    """None if it finds nothing, or finds what a later step would take for another reference."""
    try:
        found = Evaluation().result(path, result)
        return None if any(references_in(found)) else found
    except Exception:  # JMESPath lets Python's own errors through.
        return None
