"""Telling a reviewer how a plan differs from the preview that they read."""

from typing import Any

from greenroom.base.errors import Refusal
from greenroom.gate.model.change_sets import NOT_YET_READ, steps_of
from greenroom.gate.model.plans import StepCard
from greenroom.gate.model.proposal import Preview
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.values.arguments import Model
from greenroom.gate.values.canonical import canonical, plain
from greenroom.gate.values.sizes import shortened

_LINES_SHOWN = 5


class Difference(Model):
    """Lines of `changes` that are gone from the preview, and lines that are new to it."""

    was: list[dict[str, Any]]
    now: list[dict[str, Any]]

    @classmethod
    def between(cls, old: Preview, new: Preview) -> "Difference":
        before, after = ({canonical(each): each for each in _lines(p)} for p in (old, new))
        return cls(
            was=[line for text, line in before.items() if text not in after],
            now=[line for text, line in after.items() if text not in before],
        )

    def __str__(self) -> str:
        sides = {"It showed": self.was, "Now": self.now}
        said = [f"{side}: {_spelt(lines)}." for side, lines in sides.items() if lines]
        return " ".join(said) or "Its order or its arguments have changed."


def changed_since_shown(
    proposal: StoredProposal, old: Preview | None, new: Preview, arguments: dict[str, Any]
) -> Refusal:
    """`old` is None if the reviewer read one that was never stored. `arguments` are `new`'s."""
    difference = Difference.between(old or Preview(summary="", proposal_data={}), new)
    message = (
        f"Nothing ran, because this would now do something else. {difference} Check the new "
        "preview, and go ahead again if it is right."
    )
    details = {"digest": new.digest, **new.model_dump(), **dict(difference)}
    if steps := steps_of(arguments, new.steps, proposal.payload.outcomes):
        details["steps"] = [plain(each.seen()) for each in steps]
    return Refusal("conflict", message, details=details, proposal_id=proposal.id)


def _lines(preview: Preview) -> list[dict[str, Any]]:
    if preview.steps:
        steps = enumerate(preview.steps, 1)
        return [*preview.changes, *(line for n, step in steps for line in _of_step(n, step))]
    if preview.snapshot:
        return [*preview.changes, *_facts(preview.proposal_data)]
    summary = [{"label": "Summary", "before": None, "after": preview.summary}]
    return preview.changes or (summary if preview.summary else [])


def _of_step(number: int, step: StepCard) -> list[dict[str, Any]]:
    card = step.proposal_data
    said = "Dropped" if step.dropped_because else f"{step.summary}. {card.get(NOT_YET_READ, '')}"
    facts = [{"label": "", "value": said.strip()}, *([] if step.dropped_because else _facts(card))]
    return [it | {"label": f"Step {number} {it['label'].lower()}".strip()} for it in facts]


def _facts(card: dict[str, Any]) -> list[dict[str, Any]]:
    """What a connected write's card says besides its changes."""
    kind, twin = card.get("preview_kind"), card.get("possible_duplicate_of")
    state = card.get("before") if kind == "context" else None
    facts = {"Kind of preview": kind, "Present state": state, "May repeat the proposal": twin}
    return [{"label": label, "value": it} for label, it in facts.items() if it is not None]


def _spelt(lines: list[dict[str, Any]]) -> str:
    def value(each: Any) -> str:
        return shortened(each if isinstance(each, str) else canonical(each), 80)

    def spelt(line: dict[str, Any]) -> str:
        if "value" in line:
            return f"{value(line['label'])}: {value(line['value'])}"
        return f"{value(line['label'])} {value(line['before'])} → {value(line['after'])}"

    shown = list(map(spelt, lines))
    more = [f"{len(shown) - _LINES_SHOWN} more"] if len(shown) > _LINES_SHOWN else []
    return "; ".join([*shown[:_LINES_SHOWN], *more])
